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
const MOST_FOUND: usize = 10;

impl Lobby {
    /// Players whose name starts with `start`, and who have a seat in a game that `viewer` may see.
    /// Whole names come first, and then whoever has the newest such game.
    pub async fn find_players(&self, start: &str, viewer: Option<PlayerId>) -> Result<Vec<Player>> {
        let mut players = self.accounts.names_starting(start, MOST_CONSIDERED).await?;
        let query = sqlx::query_as(
            "SELECT player, newest.game_id FROM unnest($1::uuid[]) player, LATERAL (
                 SELECT game_id FROM members m JOIN listings l USING (game_id)
                 WHERE m.player_id = player AND m.seat IS NOT NULL AND NOT m.invited
                   AND (l.public OR EXISTS (
                       SELECT FROM members v WHERE v.game_id = l.game_id AND v.player_id = $2))
                 ORDER BY game_id DESC LIMIT 1
             ) newest",
        );
        let ids = Vec::from_iter(players.iter().map(|player| player.id.uuid()));
        let rows: Vec<(Uuid, Uuid)> =
            self.db.all(query.bind(ids).bind(viewer.map(PlayerId::uuid))).await?;
        let (newest, whole) = (HashMap::<_, _>::from_iter(rows), start.to_lowercase());
        players.retain(|player| newest.contains_key(&player.id.uuid()));
        players.sort_by_cached_key(|Player { id, name, .. }| {
            (name.to_lowercase() != whole, Reverse(newest.get(&id.uuid())))
        });
        players.truncate(MOST_FOUND);
        Ok(players)
    }
}
