//! The only write to a game: its events, its head and their side effects, in a shared commit.

mod statement;

use std::time::Instant;

use fogwood_engine::{Event, Game, GameId, Hash, Seq, Timestamp};
use sqlx::PgConnection;
use uuid::Uuid;

use super::batch::Statement;
use super::{Epoch, Keyed, ListingRows, Notice, Result, Secrets, Store, Waiting, json_text};
use crate::metrics::METRICS;

/// What a game's row says of its latest event.
pub struct Head {
    seq: Seq,
    pub(super) hash: Hash,
    pub(super) updated_at: Timestamp,
    pub(super) waits: String,
    pub(super) asked: i16,
    pub(super) due_at: Option<Timestamp>,
}

impl Head {
    pub fn new(game: &Game, waits: &[Waiting], due_at: Option<Timestamp>) -> Self {
        let (seq, hash, updated_at) = (game.seq(), game.hash(), game.updated_at());
        Self {
            seq,
            hash,
            updated_at,
            waits: json_text(&waits),
            asked: Waiting::asked(waits),
            due_at,
        }
    }
}

/// What a new game's row holds besides its head.
pub struct Birth {
    pub secrets: Secrets,
    pub creation_key: Option<Uuid>,
    pub rematch_of: Option<GameId>,
}

pub struct NewEvent {
    seq: Seq,
    at: Timestamp,
    hash: Hash,
    entry: String,
    keyed: Option<Keyed>,
}

impl NewEvent {
    pub fn new(event: &Event, keyed: Option<Keyed>) -> Self {
        Self {
            seq: event.seq,
            at: event.at,
            hash: event.hash,
            entry: json_text(&event.entry),
            keyed,
        }
    }
}

pub struct Append {
    pub id: GameId,
    /// The stored head that this was decided on.
    pub parent: Hash,
    /// If it was decided without a probe, the epoch that it took for granted.
    pub epoch: Option<Epoch>,
    /// For a new game.
    pub birth: Option<Birth>,
    pub head: Head,
    pub events: Vec<NewEvent>,
    /// Where it has changed.
    pub listing: Option<ListingRows>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Copy)]
pub struct Committed {
    /// Whether a notice found a webhook to be delivered to.
    pub queued_deliveries: bool,
}

impl Store {
    /// Commits `append`. `None` means that it lost a race, and that nothing of it was written.
    pub async fn append(&self, append: Append) -> Result<Option<Committed>> {
        self.appends.submit(append).await
    }
}

pub(super) struct Appends;

impl Statement for Appends {
    type Input = Append;
    type Output = Option<Committed>;

    async fn run(
        connection: &mut PgConnection,
        inputs: &[Append],
    ) -> sqlx::Result<Vec<Self::Output>> {
        // In order of id, so that two nodes cannot deadlock. Of several for one game, all but the
        // first have lost their race.
        let mut batch: Vec<&Append> = inputs.iter().collect();
        batch.sort_by_key(|append| append.id);
        batch.dedup_by_key(|append| append.id);

        let started = Instant::now();
        let (won, queued) = statement::execute(connection, &batch).await?;
        METRICS.commits.observe(started.elapsed().as_secs_f64());

        let output = |append: &Append| {
            let sent = batch.binary_search_by_key(&append.id, |sent| sent.id);
            let id = append.id.uuid();
            (sent.is_ok_and(|at| std::ptr::eq(batch[at], append)) && won.contains(&id))
                .then(|| Committed { queued_deliveries: queued.contains(&id) })
        };
        Ok(inputs.iter().map(output).collect())
    }
}
