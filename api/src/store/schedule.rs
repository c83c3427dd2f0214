//! Time: the database's clock, the nodes' shared pulse, and the games that are due for attention.

use std::time::Duration;

use chrono::{DateTime, Utc};
use fogwood_engine::{GameId, Hash, Timestamp};
use uuid::Uuid;

use super::{Error, Result, Store};

/// A stretch of time in which no node could take a move.
#[derive(Clone, Copy)]
pub struct Downtime {
    pub began: Timestamp,
    pub ended: Timestamp,
}

impl Store {
    /// Notes that a node is running, and gives the database's time. A silence of more than
    /// `longest_gap` before it is recorded as downtime.
    pub async fn pulse(&self, longest_gap: Duration) -> Result<Timestamp> {
        // The commit need not wait for the disk: a pulse that is lost only lengthens the downtime.
        let query = sqlx::query_as(
            "WITH before AS MATERIALIZED (SELECT at FROM pulse FOR UPDATE),
             beat AS (
                 INSERT INTO pulse (at) SELECT greatest((SELECT at FROM before), clock_timestamp())
                 ON CONFLICT (only_row) DO UPDATE SET at = excluded.at
                 RETURNING at
             ),
             gap AS (
                 INSERT INTO downtime (began_at, ended_at)
                 SELECT before.at, beat.at FROM before, beat WHERE beat.at - before.at > $1
             )
             SELECT at, set_config('synchronous_commit', 'off', true) FROM beat",
        );
        let row: Option<(DateTime<Utc>, String)> = self.first(query.bind(longest_gap)).await?;
        row.map(|(now, _)| now.into())
            .ok_or_else(|| Error::Failed("the pulse has no row".to_owned()))
    }

    /// The downtime that ended after `after`, in order.
    pub async fn downtime(&self, after: Timestamp) -> Result<Vec<Downtime>> {
        let query = sqlx::query_as(
            "SELECT began_at, ended_at FROM downtime WHERE ended_at >= $1 ORDER BY ended_at",
        );
        let after = DateTime::<Utc>::from(after.plus(1));
        let rows: Vec<(DateTime<Utc>, DateTime<Utc>)> = self.all(query.bind(after)).await?;
        Ok(rows
            .into_iter()
            .map(|(began, ended)| Downtime { began: began.into(), ended: ended.into() })
            .collect())
    }

    /// Up to `most` games that were due at `now`. Other nodes leave them alone for `lease`.
    pub async fn claim_due(
        &self,
        now: Timestamp,
        lease: Duration,
        most: usize,
    ) -> Result<Vec<GameId>> {
        let query = sqlx::query_as(
            "UPDATE games SET due_at = now() + $2
             WHERE id = ANY (ARRAY(
                 SELECT id FROM games WHERE due_at <= $1 AND damaged_seq IS NULL
                 ORDER BY due_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
             RETURNING id",
        );
        let query = query.bind(DateTime::<Utc>::from(now)).bind(lease).bind(most as i64);
        Ok(self.all(query).await?.into_iter().map(|(id,): (Uuid,)| id.into()).collect())
    }

    /// Says when a game is next due, unless it has moved on from `head`.
    pub async fn reschedule(
        &self,
        id: GameId,
        head: Hash,
        due_at: Option<Timestamp>,
    ) -> Result<()> {
        let query = sqlx::query_as("UPDATE games SET due_at = $3 WHERE id = $1 AND hash = $2");
        self.run(query.bind(id.uuid()).bind(head.0).bind(due_at.map(DateTime::<Utc>::from))).await
    }

    /// Up to `most` open games in which nothing has happened since `since`.
    pub async fn idle_open_games(&self, since: Timestamp, most: usize) -> Result<Vec<GameId>> {
        let query = sqlx::query_as(
            "SELECT id FROM listings JOIN games ON id = game_id
             WHERE status = 'open' AND updated_at <= $1 AND damaged_seq IS NULL LIMIT $2",
        );
        let query = query.bind(DateTime::<Utc>::from(since)).bind(most as i64);
        Ok(self.all(query).await?.into_iter().map(|(id,): (Uuid,)| id.into()).collect())
    }
}
