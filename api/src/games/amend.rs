//! Changes that no request about the game makes: an abort by the operator or a tournament, and a
//! player's withdrawal.

use fogwood_engine::{Entry, Game, GameId, PlayerId, Status};

use super::write::LOCKED_PAUSE;
use super::{Games, Listing, MOST_RACES, PendingAppend, too_many_races};
use crate::db;
use crate::error::Result;
use crate::json::json_text;

impl Games {
    /// False if the game is over already.
    pub async fn abort_by_operator(&self, id: GameId) -> Result<bool> {
        self.amend(id, |game| game.abort_by_operator().ok()).await
    }

    /// Calls a game off for its host, if the rules let them.
    pub async fn abort_for_host(&self, id: GameId) -> Result<bool> {
        self.amend(id, |game| game.abort(game.created().host).ok()).await
    }

    /// Takes a player out of a game: they resign, give up their seat, or call off an open game that
    /// they host. A game that they only organise plays on.
    pub async fn withdraw(&self, id: GameId, player: PlayerId) -> Result<bool> {
        self.amend(id, |game| match game.status() {
            Status::Open => game.abort(player).or_else(|_| game.leave(player, None)).ok(),
            _ => game.resign(player).ok(),
        })
        .await
    }

    /// Declines the seat that is reserved for a player, if there is one.
    pub async fn decline(&self, id: GameId, player: PlayerId) -> Result<bool> {
        let is_seated = |game: &Game| game.seat_of(player).is_some();
        self.amend(id, |game| game.leave(player, None).ok().filter(|_| !is_seated(game))).await
    }

    /// Appends what `decide` gives, and says whether it gave anything.
    async fn amend(&self, id: GameId, decide: impl Fn(&Game) -> Option<Entry>) -> Result<bool> {
        for races in 0..MOST_RACES {
            tokio::time::sleep(LOCKED_PAUSE * races).await;
            let loaded = self.load(id).await?;
            let Some(entry) = decide(&loaded.game) else { return Ok(false) };
            // Only a server pulses and so sets `self.clock`. A command asks the database for the time.
            let now = db::now(|query| self.db.first(query)).await?;
            let mut pending = PendingAppend { now, ..self.begin(loaded) };
            pending.record(entry)?;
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
                 WHERE game_id = $1 AND status IN ('open', 'playing') RETURNING game_id
             ),
             ended AS (
                 UPDATE members SET ended_at = now() FROM listed WHERE members.game_id = $1
             )
             SELECT FROM listed",
        );
        Ok(self.db.first::<()>(query.bind(id.uuid()).bind(summary)).await?.is_some())
    }
}
