//! Table talk, which stays outside a game's log so that it can be deleted. It owns `talks`,
//! `messages` and `messages_read`, and imports `games`, `accounts`, `jobs`, `live` and `db`.

mod follow;
mod read;
mod text;
mod write;

use std::sync::Arc;

use fogwood_engine::{Game, GameId, PlayerId, Seq, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

pub use follow::{Cursors, TalkChange};
pub use text::Text;

use crate::accounts::Accounts;
use crate::db::{Db, StoredTime};
use crate::error::{Error, Result};
use crate::games::{Access, Games, LoadedGame};
use crate::jobs::Jobs;
use crate::live::Live;

pub struct Chat {
    pub db: Db,
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub jobs: Arc<Jobs>,
    pub live: Arc<Live>,
}

/// Something that was said at a table.
#[derive(Clone, Serialize, ToSchema)]
pub struct Message {
    /// It rises within a game, from 1.
    pub id: u32,
    pub player: PlayerId,
    pub at: Timestamp,
    /// The game's latest event when it was said.
    pub seq: Seq,
    /// Plain text, which can have line feeds.
    pub text: String,
}

#[derive(sqlx::FromRow)]
struct Row {
    #[sqlx(try_from = "Uuid")]
    game_id: GameId,
    id: i32,
    #[sqlx(try_from = "Uuid")]
    player_id: PlayerId,
    at: StoredTime,
    seq: i32,
    text: Option<String>,
    version: i32,
    request_digest: Option<Uuid>,
}

impl Row {
    /// `None` once it is deleted.
    fn message(self) -> Option<Message> {
        let (id, seq, at) = (self.id as u32, Seq(self.seq as u32), self.at.into());
        Some(Message { id, player: self.player_id, at, seq, text: self.text? })
    }
}

/// The host and those who have taken a seat, once each.
pub fn talkers(game: &Game) -> impl Iterator<Item = PlayerId> {
    crate::games::people(game).filter(|&player| may_talk(game, player))
}

fn may_talk(game: &Game, player: PlayerId) -> bool {
    game.created().host == player || game.seat_of(player).is_some()
}

impl Chat {
    /// The game, if `player` may write and read its talk.
    pub async fn table(&self, game: GameId, player: PlayerId) -> Result<Arc<LoadedGame>> {
        let loaded = self.games.get(&Access { game, player: Some(player), invite: None }).await?;
        loaded.require_own()?;
        if loaded.game.created().host != player {
            loaded.game.require_seat(player).map_err(|it| Error::from(it).at(loaded.game.seq()))?;
        }
        Ok(loaded)
    }

    /// Whose messages `reader` is never shown.
    async fn hidden_from(&self, reader: PlayerId) -> Result<Vec<Uuid>> {
        Ok(self.accounts.blocks(reader).await?.into_iter().map(|(id, _)| id.uuid()).collect())
    }
}
