//! The rows of an append: a game's events, its head and what is derived from them.

use chrono::{DateTime, Utc};
use fogwood_engine::{Entry, Game, Hash, Status, Visibility};
use uuid::Uuid;

use super::side_state::StoredSideState;
use super::{Listing, PendingAppend, Waiting, people};
use crate::jobs::NewJob;
use crate::json::{json_text, name_of};

/// All the rows of one append.
pub(super) struct Append {
    pub head: NewHead,
    pub events: Vec<NewEvent>,
    pub listing: Option<NewListing>,
    pub members: Vec<NewMember>,
    pub jobs: Vec<NewJob>,
}

#[derive(sqlx::Type)]
#[sqlx(type_name = "new_head")]
pub(super) struct NewHead {
    pub id: Uuid,
    /// This and `invite` are set only if the append creates the game.
    seed: Option<[u8; 32]>,
    invite: Option<String>,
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
pub(super) struct NewEvent {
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
    private: bool,
    /// The title, if the game counts in the player's profile.
    tally: Option<String>,
}

impl Append {
    pub fn of(pending: &PendingAppend) -> Self {
        let (game, id) = (pending.game(), pending.game().id().uuid());
        let parent =
            pending.parent.as_ref().map(|parent| (parent.game.hash(), &parent.side.stored));
        let mut append = Self::new(game, parent, &pending.after.side.stored);
        if pending.parent.is_none() {
            append.head.seed = Some(game.seed().reveal().0);
            append.head.invite = Some(pending.after.first_invite.to_string());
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
            seed: None,
            invite: None,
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
        Self { head, events: vec![], listing: None, members: vec![], jobs: vec![] }
    }

    fn add_listing(&mut self, game: &Game) {
        let (game_id, listing) = (game.id().uuid(), Listing::of(game));
        let public = listing.visibility == Visibility::Public;
        // A fork can start from a position that is won.
        let counts = public && listing.status == Status::Finished && listing.fork_of.is_none();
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
                private: !public,
                tally: (counts && occupant.is_some()).then(|| listing.title.as_str().to_owned()),
            }
        }));
        self.listing = Some(NewListing {
            game_id,
            title: listing.title.as_str().to_owned(),
            status: name_of(listing.status),
            public,
            summary: json_text(&listing),
            ruleset: name_of(listing.ruleset),
            seats: listing.seats.into(),
            created_at: listing.created_at.into(),
        });
    }
}
