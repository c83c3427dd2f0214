//! Reading stored games. Nothing here is `Serialize` or `Debug`: it is all secret.

use chrono::{DateTime, Utc};
use fogwood_engine::{GameId, Hash, Seed, Seq, Timestamp};
use uuid::Uuid;

use super::{Result, Store};

/// What stands beside a game's log.
#[derive(Clone)]
pub struct Secrets {
    pub seed: Seed,
    pub invite: String,
}

/// Digests of an `Idempotency-Key` with its player, and of the request that carried it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Keyed {
    pub key: Uuid,
    pub request: Uuid,
}

/// A row of the log, not yet checked.
pub struct StoredEvent {
    pub seq: Seq,
    pub at: Timestamp,
    pub hash: Hash,
    pub entry: String,
    pub keyed: Option<Keyed>,
}

pub(super) fn seq(stored: i32) -> Seq {
    Seq(stored.max(0) as u32)
}

/// Bytes of the wrong length become a hash that matches nothing, and fail the fold's checks.
pub(super) fn hash(stored: &[u8]) -> Hash {
    Hash(stored.try_into().unwrap_or_default())
}

impl Store {
    pub async fn secrets(&self, id: GameId) -> Result<Option<Secrets>> {
        let query = sqlx::query_as("SELECT seed, invite FROM games WHERE id = $1").bind(id.uuid());
        let row: Option<(Vec<u8>, String)> = self.first(query).await?;
        Ok(row.map(|(seed, invite)| Secrets { seed: Seed::from_bytes(hash(&seed).0), invite }))
    }

    /// The game's events from `first` to `last`, or to the end.
    pub async fn events(
        &self,
        id: GameId,
        first: Seq,
        last: Option<Seq>,
    ) -> Result<Vec<StoredEvent>> {
        type Row = (i32, DateTime<Utc>, Vec<u8>, String, Option<Uuid>, Option<Uuid>);
        crate::metrics::METRICS.log_reads.inc();
        // A time that no event can have is read as one that fails the hash, rather than the read.
        let query = sqlx::query_as(
            "SELECT seq, least(greatest(at, '1970-01-01Z'), '9999-01-01Z'), hash, entry::text,
                 key_digest, request_digest
             FROM events WHERE game_id = $1 AND seq BETWEEN $2 AND $3 ORDER BY seq",
        );
        let last = last.map_or(i64::MAX, |seq| seq.0.into());
        // A row that was put before the start is read too, so that it is found.
        let first = if first == Seq(0) { i64::MIN } else { first.0.into() };
        let rows: Vec<Row> = self.all(query.bind(id.uuid()).bind(first).bind(last)).await?;
        let event = |(number, at, digest, entry, key, request): Row| StoredEvent {
            seq: seq(number),
            at: at.into(),
            hash: hash(&digest),
            entry,
            keyed: key.zip(request).map(|(key, request)| Keyed { key, request }),
        };
        Ok(rows.into_iter().map(event).collect())
    }

    /// The game that was created with this key, or else the rematch of this game.
    pub async fn created_by(
        &self,
        key: Option<Uuid>,
        rematch_of: Option<GameId>,
    ) -> Result<Option<GameId>> {
        let query = sqlx::query_as(
            "SELECT id FROM games WHERE creation_key = $1
             UNION ALL SELECT id FROM games WHERE rematch_of = $2",
        );
        let row: Option<(Uuid,)> =
            self.first(query.bind(key).bind(rematch_of.map(GameId::uuid))).await?;
        Ok(row.map(|(id,)| id.into()))
    }

    /// Stops every node from serving a game whose log is bad from `first_bad`, or lets them again.
    pub async fn mark_damage(&self, id: GameId, first_bad: Option<Seq>) -> Result<()> {
        let query = sqlx::query_as("UPDATE games SET damaged_seq = $2 WHERE id = $1");
        self.run(query.bind(id.uuid()).bind(first_bad.map(|seq| seq.0 as i32))).await
    }

    /// Makes a head of the wrong length the zeros that it is read as, so that an append can move it.
    pub async fn blank_malformed_head(&self, id: GameId) -> Result<()> {
        let query =
            sqlx::query_as("UPDATE games SET hash = $2 WHERE id = $1 AND length(hash) <> 32");
        self.run(query.bind(id.uuid()).bind(Hash::default().0)).await
    }

    /// About how many games there are, for a progress bar.
    pub async fn count_games(&self) -> Result<u64> {
        let query = sqlx::query_as(
            "SELECT CASE WHEN reltuples > 1e6 THEN reltuples::bigint ELSE (SELECT count(*) FROM games) END
             FROM pg_class WHERE oid = 'games'::regclass",
        );
        Ok(self.first(query).await?.map_or(0, |(count,): (i64,)| count as u64))
    }

    /// A page of the ids of all that have a row or a log, rising.
    pub async fn game_ids(&self, after: Option<GameId>) -> Result<Vec<GameId>> {
        let query = sqlx::query_as(
            "(SELECT id FROM games WHERE id > $1 ORDER BY 1 LIMIT 1000)
             UNION (SELECT game_id FROM events WHERE game_id > $1 AND seq = 0 ORDER BY 1 LIMIT 1000)
             ORDER BY 1 LIMIT 1000",
        );
        let rows: Vec<(Uuid,)> =
            self.all(query.bind(after.map_or(Uuid::nil(), GameId::uuid))).await?;
        Ok(rows.into_iter().map(|(id,)| id.into()).collect())
    }
}
