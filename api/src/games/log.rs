//! Reading stored games. Nothing here is `Serialize` or `Debug`: it is all secret.

use fogwood_engine::{GameId, Hash, Seed, Seq, Timestamp};
use uuid::Uuid;

use super::Games;
use super::idempotency::KeyDigests;
use super::side_state::StoredSideState;
use crate::db::{self, Db, Lookup, StoredTime};
use crate::error::{Error, Result};
use crate::live::{Topic, Version};
use crate::metrics::METRICS;

/// Where a stored log ends, as its game's row says.
#[derive(Clone)]
pub struct Head {
    pub seq: Seq,
    pub hash: Hash,
    /// The first bad event, if one has been found.
    pub damaged: Option<Seq>,
    pub(super) side_state: StoredSideState,
}

/// What is stored beside a game's log.
pub(super) struct Secrets {
    pub seed: Seed,
    pub invite: String,
}

/// A row of the log, not yet checked.
pub(super) struct StoredEvent {
    pub seq: Seq,
    pub at: Timestamp,
    pub hash: Hash,
    pub entry: String,
    pub digests: Option<KeyDigests>,
    /// It was played from standing orders.
    pub ordered: bool,
}

pub fn stored_seq(stored: i32) -> Seq {
    Seq(stored.max(0) as u32)
}

/// Bytes of the wrong length become a hash that matches nothing, and fail the fold's checks.
pub fn stored_hash(stored: &[u8]) -> Hash {
    Hash(stored.try_into().unwrap_or_default())
}

pub(super) fn read_heads(db: Db) -> Lookup<GameId, Head> {
    Lookup::spawn(move |games: Vec<GameId>| {
        let (db, ids) = (db.clone(), Vec::from_iter(games.into_iter().map(GameId::uuid)));
        async move {
            // Given short arrays and a large table, Postgres plans the statement again each time.
            let query = match ids[..] {
                [id] => sqlx::query_as(
                    "SELECT id, seq, hash, damaged_seq, side_state FROM games WHERE id = $1",
                )
                .bind(id),
                _ => sqlx::query_as(
                    "SELECT id, seq, hash, damaged_seq, side_state FROM games WHERE id = ANY ($1)",
                )
                .bind(ids),
            };
            type Row = (Uuid, i32, Vec<u8>, Option<i32>, Option<String>);
            let rows: Vec<Row> = db.all(query).await?;
            let heads = rows.into_iter().map(|(id, last, bytes, damaged, side_state)| {
                let (damaged, side_state) = (damaged.map(stored_seq), side_state.map(Into::into));
                (
                    id.into(),
                    Head { seq: stored_seq(last), hash: stored_hash(&bytes), damaged, side_state },
                )
            });
            Ok(heads.collect())
        }
    })
}

impl Games {
    pub async fn head(&self, id: GameId) -> Result<Head> {
        let found = self.heads.get(&[id]).await?.pop();
        found.map(|(_, head)| head).ok_or_else(Error::no_such_game)
    }

    /// Checks that the database answers.
    pub async fn ping(&self) -> Result<()> {
        Ok(self.heads.get(&[]).await.map(drop)?)
    }

    pub(super) async fn secrets(&self, id: GameId) -> Result<Secrets> {
        let query = sqlx::query_as("SELECT seed, invite FROM games WHERE id = $1").bind(id.uuid());
        let (seed, invite): (Vec<u8>, _) =
            self.db.first(query).await?.ok_or_else(Error::no_such_game)?;
        Ok(Secrets { seed: Seed::from_bytes(stored_hash(&seed).0), invite })
    }

    /// The game's events from `first` to `last`, or to the end.
    pub(super) async fn stored_events(
        &self,
        id: GameId,
        first: Seq,
        last: Option<Seq>,
    ) -> Result<Vec<StoredEvent>> {
        type Row = (i32, StoredTime, Vec<u8>, String, Option<Uuid>, Option<Uuid>, bool);
        METRICS.log_reads.inc();
        let query = sqlx::query_as(
            "SELECT seq, at, hash, entry::text, key_digest, request_digest, ordered
             FROM events WHERE game_id = $1 AND seq BETWEEN $2 AND $3 ORDER BY seq",
        );
        let last = last.map_or(i64::MAX, |seq| seq.0.into());
        // Rows with a negative `seq` are read too, so that the fold reports them.
        let first = if first == Seq(0) { i64::MIN } else { first.0.into() };
        let rows: Vec<Row> = self.db.all(query.bind(id.uuid()).bind(first).bind(last)).await?;
        let event = |(number, at, bytes, entry, key, request, ordered): Row| StoredEvent {
            seq: stored_seq(number),
            at: at.into(),
            hash: stored_hash(&bytes),
            entry,
            digests: key.zip(request).map(|(key, request)| KeyDigests { key, request }),
            ordered,
        };
        Ok(rows.into_iter().map(event).collect())
    }

    /// For [`Live::poll`](crate::live::Live::poll): the heads of the followed games.
    pub async fn versions(&self, games: Vec<GameId>) -> Result<Vec<Version>> {
        let version = |(id, head): (GameId, Head)| Version {
            topic: Topic::Game(id),
            game: Some(id),
            value: head.damaged.map_or(head.seq.0.into(), |_| -1),
        };
        Ok(self.heads.get(&games).await?.into_iter().map(version).collect())
    }

    /// About how many games there are, for a progress bar.
    pub async fn count(&self) -> Result<u64> {
        let query = sqlx::query_as(
            "SELECT CASE WHEN reltuples > 1e6 THEN reltuples::bigint ELSE (SELECT count(*) FROM games) END
             FROM pg_class WHERE oid = 'games'::regclass",
        );
        Ok(self.db.first(query).await?.map_or(0, |(count,): (i64,)| count as u64))
    }

    /// A page of the ids of all games that have a row or a log, rising. If a corrupt page hides
    /// some, they come from a table that can still be read.
    pub async fn ids(&self, after: Option<GameId>) -> Result<Vec<GameId>> {
        let read = async |sql: &'static str| {
            let query = sqlx::query_as(sql).bind(after.map_or(Uuid::nil(), GameId::uuid));
            self.db.all::<(Uuid,)>(query).await
        };
        let of_rows = read("SELECT id FROM games WHERE id > $1 ORDER BY 1 LIMIT 1000").await;
        let of_logs =
            read("SELECT game_id FROM events WHERE game_id > $1 AND seq = 0 ORDER BY 1 LIMIT 1000");
        let mut ids = match (of_rows, of_logs.await) {
            (Ok(of_rows), Ok(of_logs)) => [of_rows, of_logs].concat(),
            // A lost connection says nothing of the table, so it must not hide any game.
            (Err(error), _) | (_, Err(error)) if !matches!(error, db::Error::Failed(_)) => {
                return Err(error.into());
            }
            (Ok(ids), Err(_)) | (Err(_), Ok(ids)) => ids,
            (Err(error), Err(_)) => {
                let sql = "SELECT game_id FROM listings WHERE game_id > $1 ORDER BY 1 LIMIT 1000";
                read(sql).await.map_err(|_| error)?
            }
        };
        ids.sort_unstable();
        ids.dedup();
        Ok(ids.into_iter().take(1000).map(|(id,)| id.into()).collect())
    }
}
