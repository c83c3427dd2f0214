//! An operator's abort: an event if the log is whole, and otherwise a change to the listing alone.

use fogwood_engine::{GameId, Status};

use super::{Games, Listing, MOST_RACES, PendingAppend, too_many_races};
use crate::db::{StoredTime, json_text};
use crate::error::{Error, Result};

impl Games {
    /// False if the game is over already.
    pub async fn abort_by_operator(&self, id: GameId) -> Result<bool> {
        for _ in 0..MOST_RACES {
            let loaded = self.load(id).await?;
            if loaded.game.status().is_over() {
                return Ok(false);
            }
            // Only a server pulses and so sets `self.clock`. A command asks the database for the time.
            let now = self.db.first::<(StoredTime,)>(sqlx::query_as("SELECT now()")).await?;
            let (now,) = now.ok_or_else(|| Error::internal("the database gave no time"))?;
            let mut pending = PendingAppend { now: now.into(), ..self.begin(loaded) };
            pending.record(pending.game().abort_by_operator()?)?;
            if self.commit(pending).await?.is_some() {
                return Ok(true);
            }
        }
        Err(too_many_races())
    }

    /// Lists a damaged game as aborted, until its log is found whole again. False unless it was
    /// listed as open or in play.
    pub async fn list_as_aborted(&self, id: GameId) -> Result<bool> {
        let query = sqlx::query_as("SELECT summary FROM listings WHERE game_id = $1");
        let stored: Option<(String,)> = self.db.first(query.bind(id.uuid())).await?;
        let listing = stored.and_then(|(summary,)| serde_json::from_str(&summary).ok());
        let summary = listing.map(|it| json_text(&Listing { status: Status::Aborted, ..it }));
        let query = sqlx::query_as(
            "WITH damaged AS (
                 UPDATE games SET waits = '[]', asked = 0 WHERE id = $1 AND damaged_seq IS NOT NULL
                 RETURNING id
             ),
             listed AS (
                 UPDATE listings SET status = 'aborted', summary = coalesce($2, summary) FROM damaged
                 WHERE game_id = damaged.id AND status IN ('open', 'playing') RETURNING game_id
             ),
             ended AS (
                 UPDATE members SET ended_at = now() FROM listed WHERE members.game_id = listed.game_id
             )
             SELECT FROM listed",
        );
        Ok(self.db.first::<()>(query.bind(id.uuid()).bind(summary)).await?.is_some())
    }
}
