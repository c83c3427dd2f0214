//! Finding players by name. It finds only those whom the caller could meet in the archive, so
//! someone who plays only in private is found only by their own company.

use std::cmp::Reverse;
use std::collections::HashMap;

use fogwood_engine::PlayerId;
use uuid::Uuid;

use super::Lobby;
use crate::accounts::Player;
use crate::error::Result;

const MOST_CONSIDERED: i64 = 1000;
const GAMES_IN_PAGE: usize = 500;
const MOST_FOUND: usize = 10;

impl Lobby {
    /// Players whose name starts with `start`, and who have a seat in a game that `viewer` may see.
    /// Whole names come first, and then whoever has the newest such game.
    pub async fn find_players(&self, start: &str, viewer: Option<PlayerId>) -> Result<Vec<Player>> {
        let mut players = self.accounts.names_starting(start, MOST_CONSIDERED).await?;
        let ids = Vec::from_iter(players.iter().map(|player| player.id.uuid()));
        let (newest, whole) = (self.newest_games(ids, viewer).await?, start.to_lowercase());
        players.retain(|player| newest.contains_key(&player.id.uuid()));
        players.sort_by_cached_key(|Player { id, name, .. }| {
            (name.to_lowercase() != whole, Reverse(newest.get(&id.uuid())))
        });
        players.truncate(MOST_FOUND);
        Ok(players)
    }

    /// Each player's newest game that `viewer` may see. Each statement goes on from the next player,
    /// so at most one page of anyone's games is read.
    async fn newest_games(
        &self,
        mut players: Vec<Uuid>,
        viewer: Option<PlayerId>,
    ) -> Result<HashMap<Uuid, Uuid>> {
        let mut newest = HashMap::new();
        while !players.is_empty() {
            let query = sqlx::query_as(
                "SELECT m.player_id, m.game_id
                 FROM members m LEFT JOIN members v ON v.game_id = m.game_id AND v.player_id = $2
                 WHERE m.player_id = ANY ($1) AND m.seat IS NOT NULL AND NOT m.invited
                   AND (NOT m.private OR v.game_id IS NOT NULL)
                 ORDER BY m.player_id DESC, m.game_id DESC LIMIT $3",
            );
            // Citus refuses a join that a null makes false.
            let query = query.bind(&players).bind(viewer.map_or(Uuid::nil(), PlayerId::uuid));
            let page: Vec<(Uuid, Uuid)> = self.db.all(query.bind(GAMES_IN_PAGE as i64)).await?;
            let last = page.get(GAMES_IN_PAGE - 1).map(|&(player, _)| player);
            players.retain(|&player| Some(player) < last);
            newest.extend(page.into_iter().rev());
        }
        Ok(newest)
    }
}
