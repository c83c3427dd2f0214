//! What a stream has yet to tell of table talk.

use std::collections::HashMap;
use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::{Game, GameId, PlayerId, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Chat, Message, Row, may_talk};
use crate::db::COMMIT_LAG_MS;
use crate::error::Result;
use crate::live::{Topic, Version};

const COMMIT_LAG: Duration = Duration::from_millis(COMMIT_LAG_MS as u64);
const MOST_IN_READ: usize = 50;

/// With `include=messages`: a change to a game's table talk. It has no `id` in the stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TalkChange {
    /// Someone has said something, perhaps the caller.
    Message { game_id: GameId, message: Message },
    /// A message was deleted.
    MessageDeleted { game_id: GameId, message_id: u32 },
}

/// How far a stream has told each game's talk.
pub struct Cursors {
    reader: PlayerId,
    /// Changes up to this time are no news.
    horizon: Timestamp,
    versions: HashMap<GameId, i32>,
}

impl Cursors {
    /// For a stream that tells all that has been said.
    pub fn from_start(reader: PlayerId) -> Self {
        Self { reader, horizon: Timestamp::from_millis(0), versions: HashMap::new() }
    }
}

impl Chat {
    /// For a stream that tells what is said in any of the reader's games from now on.
    pub async fn cursors_from_now(&self, reader: PlayerId) -> Result<Cursors> {
        let horizon = self.games.clock.now().plus(-COMMIT_LAG_MS);
        let lately = self.versions_for(vec![reader], COMMIT_LAG).await?;
        let versions = lately.into_iter().filter_map(|it| Some((it.game?, it.value as i32)));
        Ok(Cursors { reader, horizon, versions: versions.collect() })
    }

    /// Some of the changes that `cursors` has not passed, and whether there may be more.
    pub async fn changes(
        &self,
        game: &Game,
        cursors: &mut Cursors,
    ) -> Result<(Vec<TalkChange>, bool)> {
        let game_id = game.id();
        if !may_talk(game, cursors.reader) {
            return Ok((Vec::new(), false));
        }
        let query = sqlx::query_as(
            "SELECT * FROM messages WHERE game_id = $1 AND version > $2 AND changed_at > $3
             ORDER BY version LIMIT $4",
        );
        let told = cursors.versions.get(&game_id).copied().unwrap_or_default();
        let query = query.bind(game_id.uuid()).bind(told).bind(DateTime::from(cursors.horizon));
        let rows: Vec<Row> = self.db.all(query.bind(MOST_IN_READ as i64)).await?;
        let Some(last) = rows.last().map(|row| row.version) else { return Ok((Vec::new(), false)) };
        let (hidden, more) = (self.hidden_from(cursors.reader).await?, rows.len() == MOST_IN_READ);
        cursors.versions.insert(game_id, last);
        let change = |row: Row| {
            let deleted = TalkChange::MessageDeleted { game_id, message_id: row.id as u32 };
            row.message().map_or(deleted, |message| TalkChange::Message { game_id, message })
        };
        let shown = rows.into_iter().filter(|row| !hidden.contains(&row.player_id.uuid()));
        Ok((shown.map(change).collect(), more))
    }

    /// For [`Live::poll`](crate::live::Live::poll): the followed games' talks that have changed in
    /// the last `window`.
    pub async fn versions(&self, games: Vec<GameId>, window: Duration) -> Result<Vec<Version>> {
        let query = sqlx::query_as(
            "SELECT game_id, version FROM talks WHERE game_id = ANY ($1) AND changed_at > now() - $2",
        );
        let query = query.bind(Vec::from_iter(games.into_iter().map(GameId::uuid)));
        let version = |(game, version): (Uuid, i32)| Version {
            topic: Topic::Game(game.into()),
            game: Some(game.into()),
            value: version.into(),
        };
        Ok(self.db.all(query.bind(lagged(window))).await?.into_iter().map(version).collect())
    }

    /// The same, for the games of the followed players.
    pub async fn versions_for(
        &self,
        players: Vec<PlayerId>,
        window: Duration,
    ) -> Result<Vec<Version>> {
        let query = sqlx::query_as(
            "SELECT player_id, game_id, version FROM talks JOIN members USING (game_id)
             WHERE player_id = ANY ($1) AND changed_at > now() - $2",
        );
        let query = query.bind(Vec::from_iter(players.into_iter().map(PlayerId::uuid)));
        let version = |(player, game, version): (Uuid, Uuid, i32)| Version {
            topic: Topic::Player(player.into()),
            game: Some(game.into()),
            value: version.into(),
        };
        Ok(self.db.all(query.bind(lagged(window))).await?.into_iter().map(version).collect())
    }
}

/// In whole seconds, since an interval has no nanoseconds.
fn lagged(window: Duration) -> Duration {
    Duration::from_secs(window.as_secs() + 1) + COMMIT_LAG
}
