//! The only write to a game: its events, its head and their side effects, in a shared commit.

mod statement;

use std::time::Instant;

use chrono::{DateTime, Utc};
use fogwood_engine::{Event, Game, GameId, Hash, Seq, Timestamp};
use serde_json::json;
use sqlx::PgConnection;
use uuid::Uuid;

use self::statement::Parts;
use super::batch::Statement;
use super::{Epoch, Keyed, Listing, Notice, Result, Secrets, Store, Waiting, column, json_text};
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
    pub listing: Option<Listing>,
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
        let (won, queued) = execute(connection, &batch).await?;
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

async fn execute(
    connection: &mut PgConnection,
    batch: &[&Append],
) -> sqlx::Result<(Vec<Uuid>, Vec<Uuid>)> {
    let time = DateTime::<Utc>::from;
    let (mut births, mut listings, mut events, mut notices) = (vec![], vec![], vec![], vec![]);
    for append in batch {
        let id = append.id.uuid();
        births.extend(append.birth.as_ref().map(|birth| {
            json!({
                "id": id, "seed": birth.secrets.seed.reveal(), "invite": birth.secrets.invite,
                "creation_key": birth.creation_key, "rematch_of": birth.rematch_of,
            })
        }));
        listings.extend(
            append.listing.as_ref().map(|listing| listing.record(id, append.head.updated_at)),
        );
        events.extend(append.events.iter().map(|event| (id, event)));
        notices.extend(append.notices.iter().map(|notice| (id, notice)));
    }
    let parts = Parts {
        births: !births.is_empty(),
        listings: !listings.is_empty(),
        notices: !notices.is_empty(),
    };
    let mut query = sqlx::query_as(parts.statement())
        .bind(column(batch, |append| append.id.uuid()))
        .bind(column(batch, |append| append.parent.0))
        .bind(column(batch, |append| append.epoch.map(|epoch| epoch.0)))
        .bind(column(batch, |append| append.head.seq.0 as i32))
        .bind(column(batch, |append| append.head.hash.0))
        .bind(column(batch, |append| time(append.head.updated_at)))
        .bind(column(batch, |append| append.head.waits.as_str()))
        .bind(column(batch, |append| append.head.asked))
        .bind(column(batch, |append| append.head.due_at.map(time)))
        .bind(column(&events, |(id, _)| *id))
        .bind(column(&events, |(_, event)| event.seq.0 as i32))
        .bind(column(&events, |(_, event)| time(event.at)))
        .bind(column(&events, |(_, event)| event.hash.0))
        .bind(column(&events, |(_, event)| event.entry.as_str()))
        .bind(column(&events, |(_, event)| event.keyed.map(|keyed| keyed.key)))
        .bind(column(&events, |(_, event)| event.keyed.map(|keyed| keyed.request)));
    if parts.any() {
        query = query
            .bind(json_text(&births))
            .bind(json_text(&listings))
            .bind(column(&notices, |(id, _)| *id))
            .bind(column(&notices, |(_, notice)| notice.player.uuid()))
            .bind(column(&notices, |(_, notice)| super::name_of(notice.kind)))
            .bind(column(&notices, |(_, notice)| notice.seq.0 as i32))
            .bind(column(&notices, |(_, notice)| time(notice.due_at)));
    }
    // The answer is read to its end, since the row arrives before the commit.
    query.fetch_all(connection).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
