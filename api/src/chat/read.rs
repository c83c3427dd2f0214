//! Reading messages, and counting those that are unread.

use std::collections::HashMap;

use fogwood_engine::{Game, GameId, PlayerId};
use uuid::Uuid;

use super::{Chat, Message, Row, may_talk};
use crate::error::Result;

impl Chat {
    /// Up to `limit` of the messages after `after` that `reader` is shown, oldest first.
    pub async fn messages(
        &self,
        (game, reader): (&Game, PlayerId),
        after: u32,
        limit: u32,
    ) -> Result<Vec<Message>> {
        if !may_talk(game, reader) {
            return Ok(Vec::new());
        }
        let query = sqlx::query_as(
            "SELECT * FROM messages
             WHERE game_id = $1 AND id > $2 AND text IS NOT NULL AND player_id <> ALL ($3)
             ORDER BY id LIMIT $4",
        );
        let query = query.bind(game.id().uuid()).bind(i64::from(after));
        let query = query.bind(self.hidden_from(reader).await?).bind(i64::from(limit));
        Ok(self.db.all(query).await?.into_iter().filter_map(Row::message).collect())
    }

    /// The id of the last message that `reader` has read in a game, or 0.
    pub async fn last_read(&self, game: GameId, reader: PlayerId) -> Result<u32> {
        let query = sqlx::query_as(
            "SELECT last_id FROM messages_read WHERE game_id = $1 AND player_id = $2",
        );
        let row = self.db.first(query.bind(game.uuid()).bind(reader.uuid())).await?;
        Ok(row.map_or(0, |(id,): (i32,)| id as u32))
    }

    pub async fn mark_read(&self, game: GameId, reader: PlayerId, up_to: u32) -> Result<()> {
        if up_to <= self.last_read(game, reader).await? {
            return Ok(());
        }
        let query = sqlx::query_as(
            "INSERT INTO messages_read VALUES ($1, $2, $3) ON CONFLICT (game_id, player_id)
             DO UPDATE SET last_id = greatest(messages_read.last_id, $3)",
        );
        Ok(self.db.run(query.bind(game.uuid()).bind(reader.uuid()).bind(up_to as i32)).await?)
    }

    /// How many of other people's messages `reader` has yet to read, in those of `games` with any.
    pub async fn unread(&self, games: &[GameId], reader: PlayerId) -> Result<HashMap<GameId, u32>> {
        let query = sqlx::query_as(
            "SELECT m.game_id, m.player_id, count(*) FROM messages m
                 LEFT JOIN messages_read r ON r.game_id = m.game_id AND r.player_id = $2
             WHERE m.game_id = ANY ($1) AND m.id > coalesce(r.last_id, 0) AND m.text IS NOT NULL
                 AND m.player_id <> $2
             GROUP BY 1, 2",
        );
        let query =
            query.bind(Vec::from_iter(games.iter().map(|id| id.uuid()))).bind(reader.uuid());
        let rows: Vec<(Uuid, Uuid, i64)> = self.db.all(query).await?;
        let hidden = if rows.is_empty() { Vec::new() } else { self.hidden_from(reader).await? };
        let mut counts = HashMap::new();
        for (game, _, count) in rows.into_iter().filter(|(_, author, _)| !hidden.contains(author)) {
            *counts.entry(game.into()).or_default() += count as u32;
        }
        Ok(counts)
    }

    /// All that a player has said, by game.
    pub async fn said_by(&self, player: PlayerId) -> Result<Vec<(GameId, Message)>> {
        let query = sqlx::query_as(
            "SELECT * FROM messages WHERE player_id = $1 AND text IS NOT NULL ORDER BY game_id, id",
        );
        let rows: Vec<Row> = self.db.all(query.bind(player.uuid())).await?;
        Ok(rows.into_iter().filter_map(|row| Some((row.game_id, row.message()?))).collect())
    }
}
