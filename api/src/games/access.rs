//! Who may see a game, and through whose eyes.

use std::sync::Arc;

use fogwood_engine::{Game, GameId, PlayerId, Seq, Status, Viewer, Visibility};

use super::{Games, LoadedGame};
use crate::error::{Code, Error, Result};

/// A request to see a game.
#[derive(Clone)]
pub struct Access {
    pub game: GameId,
    /// `None` without a token.
    pub player: Option<PlayerId>,
    pub invite: Option<String>,
}

/// Whose eyes `player` has, until the end of the game opens everything.
pub fn viewer(game: &Game, player: Option<PlayerId>) -> Viewer {
    player.and_then(|player| game.seat_of(player)).map_or(Viewer::Spectator, Viewer::Seat)
}

impl Access {
    /// Refuses a caller who may not see the game, just as if there were none.
    pub(super) fn check(&self, loaded: &LoadedGame) -> Result<()> {
        let game = &loaded.game;
        let admits = |invite| loaded.admits(self.player, invite);
        // The games of a tournament have its invite, which goes on showing them.
        let takes_invite = game.status() == Status::Open || game.created().tournament.is_some();
        let may_see = game.settings().visibility == Visibility::Public
            || self.player.is_some_and(|player| game.involves(player))
            || (takes_invite && self.invite.as_deref().is_some_and(admits));
        if may_see { Ok(()) } else { Err(Error::no_such_game()) }
    }

    /// Adds the game's `seq` to `error`, if the caller may see the game.
    pub(super) fn add_seq(&self, loaded: &LoadedGame, error: Error) -> Error {
        if self.check(loaded).is_ok() { error.at(loaded.game.seq()) } else { error }
    }
}

impl Games {
    /// The game as it stands, if the caller may see it.
    pub async fn get(&self, access: &Access) -> Result<Arc<LoadedGame>> {
        self.get_since(access, None).await
    }

    /// The same, as [`Games::load_since`] loads it.
    pub async fn get_since(
        &self,
        access: &Access,
        committed: Option<Seq>,
    ) -> Result<Arc<LoadedGame>> {
        let loaded = self.load_for(access, committed).await?;
        match (access.check(&loaded), &access.invite) {
            (Err(_), Some(invite)) if Box::pin(self.is_shared_by(&loaded, invite)).await? => {}
            (checked, _) => checked?,
        }
        Ok(loaded)
    }

    /// Loads a game without yet checking access to it. A damaged log cannot say who is in its game,
    /// so the listing decides who is told of the damage.
    pub(super) async fn load_for(
        &self,
        access: &Access,
        committed: Option<Seq>,
    ) -> Result<Arc<LoadedGame>> {
        match self.load_since(access.game, committed).await {
            Err(error) if error.is(Code::LOG_DAMAGED) => {
                let listed = self.is_listed_for(access.game, access.player).await?;
                Err(if listed { error } else { Error::no_such_game() })
            }
            loaded => loaded,
        }
    }
}
