//! The games that wait on a player.

use fogwood_engine::PlayerId;

use super::{Filter, GameSummary, Listed, Lobby};
use crate::error::Result;

impl Lobby {
    /// Those of the player's games that pass `filter` and wait on them, most urgent first.
    pub async fn inbox(&self, player: PlayerId, filter: Filter) -> Result<Vec<GameSummary>> {
        let filter = Filter { viewer: Some(player), mine: true, waiting: true, ..filter };
        self.inbox_from(player, self.list(&filter).await?).await
    }

    /// By deadline, and then those without one by how long they have waited.
    pub(super) async fn inbox_from(
        &self,
        player: PlayerId,
        mut games: Vec<Listed>,
    ) -> Result<Vec<GameSummary>> {
        let (time, now) = (&self.games.clock, self.games.clock.now());
        games.retain(|listed| listed.invites(player) || listed.wait_on(player).is_some());
        games.sort_by_cached_key(|listed| {
            let wait = listed.wait_on(player).map(|waiting| waiting.wait);
            let deadline =
                listed.listing.clock.zip(wait).map(|(clock, wait)| time.deadline(clock, wait, now));
            let since = wait.map_or(listed.listing.created_at, |wait| wait.since);
            (deadline.is_none(), deadline, since, listed.id)
        });
        self.summaries(games, Some(player)).await
    }
}
