//! The only write to a game: its events, its head and what is derived from them. Appends of
//! different games share a commit. The statement is `append.sql`.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use chrono::{DateTime, Utc};
use fogwood_engine::{Entry, Game, Hash, Status, Visibility};
use uuid::Uuid;

use super::side_state::StoredSideState;
use super::{Listing, PendingAppend, Waiting, people};
use crate::db::{self, Batcher, Db, Query, json_text};
use crate::jobs::NewJob;
use crate::locks::lock;
use crate::metrics::METRICS;

/// Planning the statement takes longer than running it, so it is planned once. A batch does not
/// wait for a lock that only one of its games may need.
const SHARED: &str = "SET plan_cache_mode = force_generic_plan; SET lock_timeout = '50ms'";
const ALONE: &str = "SET plan_cache_mode = force_generic_plan; SET lock_timeout = '1s'";

/// All the rows of one append.
pub(super) struct Append {
    game: Option<NewGame>,
    pub head: NewHead,
    events: Vec<NewEvent>,
    pub listing: Option<NewListing>,
    pub members: Vec<NewMember>,
    pub jobs: Vec<NewJob>,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_game")]
struct NewGame {
    id: Uuid,
    seed: [u8; 32],
    invite: String,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_head")]
pub(super) struct NewHead {
    id: Uuid,
    /// The hash of the head that the append was decided on.
    parent: Option<[u8; 32]>,
    seq: i32,
    hash: [u8; 32],
    updated_at: DateTime<Utc>,
    waits: String,
    /// A bit for each seat whose own player must decide.
    asked: i16,
    ends_job: bool,
    /// The side state that the append was decided on.
    parent_side_state: Option<String>,
    side_state: Option<String>,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_event")]
struct NewEvent {
    game_id: Uuid,
    seq: i32,
    at: DateTime<Utc>,
    hash: [u8; 32],
    entry: String,
    key_digest: Option<Uuid>,
    request_digest: Option<Uuid>,
    ordered: bool,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_listing")]
pub(super) struct NewListing {
    game_id: Uuid,
    title: String,
    status: String,
    public: bool,
    summary: String,
    ruleset: String,
    seats: i16,
    created_at: DateTime<Utc>,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_member")]
pub(super) struct NewMember {
    game_id: Uuid,
    player_id: Uuid,
    ended_at: Option<DateTime<Utc>>,
    seat: Option<i16>,
    hosts: bool,
    invited: bool,
    won: bool,
}

impl Append {
    pub fn of(pending: &PendingAppend) -> Self {
        let (game, id) = (pending.game(), pending.game().id().uuid());
        let parent =
            pending.parent.as_ref().map(|parent| (parent.game.hash(), &parent.side.stored));
        let mut append = Self::new(game, parent, &pending.after.side.stored);
        if pending.parent.is_none() {
            let (seed, invite) = (game.seed().reveal().0, pending.after.first_invite.to_string());
            append.game = Some(NewGame { id, seed, invite });
        }
        let last_asked = pending.events.last().map(|event| event.seq);
        for event in pending.events.iter().chain(&pending.ordered) {
            let digests = pending.digests.filter(|_| Some(event.seq) == last_asked);
            append.events.push(NewEvent {
                game_id: id,
                seq: event.seq.0 as i32,
                at: event.at.into(),
                hash: event.hash.0,
                entry: json_text(&event.entry),
                key_digest: digests.map(|digests| digests.key),
                request_digest: digests.map(|digests| digests.request),
                ordered: Some(event.seq) > last_asked,
            });
        }
        let only_actions = pending.events.iter().all(|it| matches!(it.entry, Entry::Acted(_)));
        if !only_actions || game.status() != Status::Playing {
            append.add_listing(game);
        }
        append
    }

    /// An append of no events, which writes everything that is derived from `game` again.
    pub fn rewriting(game: &Game, side: &StoredSideState) -> Self {
        let mut append = Self::new(game, Some((game.hash(), side)), side);
        append.add_listing(game);
        append
    }

    /// Replaces the game's own job, unless it stays the same.
    pub fn set_job(&mut self, old: Option<NewJob>, new: Option<NewJob>) {
        self.head.ends_job = old.is_some() && new.is_none();
        self.jobs.extend(new.filter(|new| new.ready || Some(new) != old.as_ref()));
    }

    fn new(game: &Game, parent: Option<(Hash, &StoredSideState)>, side: &StoredSideState) -> Self {
        let waits = Waiting::all(game);
        let asked = waits.iter().filter(|it| !it.bot).map(|it| 1 << it.seat.number()).sum();
        let head = NewHead {
            id: game.id().uuid(),
            parent: parent.map(|(hash, _)| hash.0),
            seq: game.seq().0 as i32,
            hash: game.hash().0,
            updated_at: game.updated_at().into(),
            waits: json_text(&waits),
            asked,
            ends_job: false,
            parent_side_state: parent.and_then(|(_, side)| side.as_deref()).map(str::to_owned),
            side_state: side.as_deref().map(str::to_owned),
        };
        Self { game: None, head, events: vec![], listing: None, members: vec![], jobs: vec![] }
    }

    fn add_listing(&mut self, game: &Game) {
        let (game_id, listing) = (game.id().uuid(), Listing::of(game));
        self.members.extend(people(game).map(|player| {
            let occupant = listing.roster.find(player);
            let mut results = game.results().into_iter().flatten();
            NewMember {
                game_id,
                player_id: player.uuid(),
                ended_at: listing.status.is_over().then(|| game.updated_at().into()),
                seat: occupant.map(|occupant| occupant.seat.number().into()),
                hosts: player == listing.host,
                invited: occupant.is_some_and(|occupant| occupant.invited),
                won: results.any(|it| it.rank == 1 && Some(it.seat) == game.seat_of(player)),
            }
        }));
        self.listing = Some(NewListing {
            game_id,
            title: listing.title.as_str().to_owned(),
            status: db::name_of(listing.status),
            public: listing.visibility == Visibility::Public,
            summary: json_text(&listing),
            ruleset: db::name_of(listing.ruleset),
            seats: listing.seats.into(),
            created_at: listing.created_at.into(),
        });
    }
}

pub(super) struct Appender {
    shared: Batcher<Arc<Append>, Vec<Arc<Append>>>,
    alone: Db,
    /// The latest append that the database could not take, until a probe finds that it could.
    refused: Mutex<Option<Arc<Append>>>,
}

impl Appender {
    pub fn new(db: &Db) -> Self {
        let shared = db.writer(SHARED);
        Self {
            shared: Batcher::spawn(move |batch| run_batch(shared.clone(), batch)),
            alone: db.writer(ALONE),
            refused: Mutex::default(),
        }
    }

    /// Whether `append` was committed. If not, it lost a race and none of it was written.
    pub async fn append(&self, append: &Arc<Append>) -> db::Result<bool> {
        let has_it = |committed: &[_]| committed.iter().any(|it| Arc::ptr_eq(it, append));
        let outcome = match self.shared.submit(Arc::clone(append)).await {
            Ok(committed) => Ok(has_it(&committed)),
            // Nothing was written, and another game in the batch may be to blame.
            Err(db::Error::Failed(_) | db::Error::Refused(_) | db::Error::Locked(_)) => {
                run_batch(self.alone.clone(), vec![Arc::clone(append)]).await.map(|it| has_it(&it))
            }
            Err(error) => Err(error),
        };
        self.note_if_refused(&outcome, Some(append));
        outcome
    }

    /// Checks on `db` that an append could be stored now. An empty one finds locked tables, but only
    /// one with rows finds a full disk, so it rehearses the last that was refused.
    pub async fn probe(&self, db: &Db) -> db::Result<()> {
        let refused = lock(&self.refused).take();
        // The statement skips a game that a retry has locked, and would then prove nothing.
        let lock_game = sqlx::query_as("SELECT FROM games WHERE id = $1 FOR NO KEY UPDATE")
            .bind(refused.as_ref().map(|append| append.head.id));
        let outcome = db.rehearse(lock_game, statement(refused.as_slice())).await;
        self.note_if_refused(&outcome, refused.as_ref());
        outcome
    }

    fn note_if_refused<T>(&self, outcome: &db::Result<T>, append: Option<&Arc<Append>>) {
        if let (Err(db::Error::Refused(_) | db::Error::Unavailable(_)), Some(_)) = (outcome, append)
        {
            *lock(&self.refused) = append.cloned();
        }
    }
}

/// Gives the appends that were committed. Of several for one game, only the first can be.
async fn run_batch(db: Db, mut batch: Vec<Arc<Append>>) -> db::Result<Vec<Arc<Append>>> {
    batch.sort_by_key(|append| append.head.id);
    batch.dedup_by_key(|append| append.head.id);
    let started = Instant::now();
    let (won,) = db.first(statement(&batch)).await?.unwrap_or_default();
    METRICS.commits.observe(started.elapsed().as_secs_f64());
    batch.retain(|append| won.contains(&append.head.id));
    Ok(batch)
}

fn statement(batch: &[Arc<Append>]) -> Query<'_, (Vec<Uuid>,)> {
    sqlx::query_as(include_str!("append.sql"))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.game)))
        .bind(Vec::from_iter(batch.iter().map(|append| &append.head)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.events)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.listing)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.members)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.jobs)))
}
