//! Times in which one game could not take a move: its rows were locked, or its log was damaged.

use std::time::Duration;

use fogwood_engine::GameId;

use super::Games;
use super::clock::Span;
use crate::error::Result;

impl Games {
    /// Notes that the game has been stuck for the last `time`. Its stall runs from the first such
    /// note to the last one at the same event.
    pub(super) async fn note_stall(&self, id: GameId, time: Duration) -> Result<()> {
        let query = sqlx::query_as(
            "INSERT INTO stalls (game_id, seq, began_at, ended_at)
             SELECT id, seq, now() - $2 * interval '1 s', now() FROM games WHERE id = $1
             ON CONFLICT (game_id, seq) DO UPDATE SET ended_at = excluded.ended_at",
        );
        Ok(self.db.run(query.bind(id.uuid()).bind(time.as_secs_f64())).await?)
    }

    pub(super) async fn stalls(&self, id: GameId) -> Result<Vec<Span>> {
        let query = sqlx::query_as("SELECT began_at, ended_at FROM stalls WHERE game_id = $1");
        Ok(self.db.all(query.bind(id.uuid())).await?)
    }
}
