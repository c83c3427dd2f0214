//! Links that show a private game once it is over. Each of its people can have one.

use fogwood_engine::{GameId, PlayerId};
use uuid::Uuid;

use super::invite::{is_same_invite, new_invite};
use super::{Access, Games, LoadedGame};
use crate::accounts::Edit;
use crate::error::{Error, Result};

impl Games {
    /// The invite of the player's link to the game. It is made if they have none.
    pub async fn share(&self, game: GameId, player: PlayerId) -> Result<String> {
        self.require_sharer(game, player).await?;
        let query = sqlx::query_as(
            "INSERT INTO shares VALUES ($1, $2, $3)
             ON CONFLICT (game_id, player_id) DO UPDATE SET invite = shares.invite RETURNING invite",
        );
        let query = query.bind(game.uuid()).bind(player.uuid()).bind(new_invite());
        Ok(self.db.first(query).await?.map(|(invite,)| invite).unwrap_or_default())
    }

    pub async fn unshare(&self, game: GameId, player: PlayerId) -> Result<()> {
        self.require_sharer(game, player).await?;
        let query = sqlx::query_as("DELETE FROM shares WHERE game_id = $1 AND player_id = $2");
        Ok(self.db.run(query.bind(game.uuid()).bind(player.uuid())).await?)
    }

    async fn require_sharer(&self, game: GameId, player: PlayerId) -> Result<()> {
        let game = &self.get(&Access { game, player: Some(player), invite: None }).await?.game;
        let refused = |refusal| Error::from(refusal).at(game.seq());
        if game.created().host != player {
            game.require_seat(player).map_err(refused)?;
        }
        game.require_over().map_err(refused)
    }

    /// The invite of the player's link to the game, if they have one.
    pub async fn share_of(&self, loaded: &LoadedGame, player: PlayerId) -> Result<Option<String>> {
        if !loaded.game.involves(player) {
            return Ok(None);
        }
        let mut shares = self.shares_of(loaded).await?.into_iter();
        Ok(shares.find(|(owner, _)| *owner == player.uuid()).map(|(_, invite)| invite))
    }

    pub(super) async fn is_shared_by(&self, loaded: &LoadedGame, invite: &str) -> Result<bool> {
        Ok(self.shares_of(loaded).await?.iter().any(|(_, it)| is_same_invite(it, invite)))
    }

    async fn shares_of(&self, loaded: &LoadedGame) -> Result<Vec<(Uuid, String)>> {
        if !loaded.game.status().is_over() {
            return Ok(Vec::new());
        }
        let query = sqlx::query_as("SELECT player_id, invite FROM shares WHERE game_id = $1");
        Ok(self.db.all(query.bind(loaded.game.id().uuid())).await?)
    }

    /// The games that `player` has a link to.
    pub async fn shared_by(&self, player: PlayerId) -> Result<Vec<GameId>> {
        let query = sqlx::query_as("SELECT game_id FROM shares WHERE player_id = $1 ORDER BY 1");
        let rows: Vec<(Uuid,)> = self.db.all(query.bind(player.uuid())).await?;
        Ok(rows.into_iter().map(|(id,)| id.into()).collect())
    }

    pub async fn clear_shares(&self, edit: &mut Edit) -> Result<()> {
        let query = sqlx::query_as("DELETE FROM shares WHERE player_id = $1");
        Ok(edit.transaction.run(query.bind(edit.player.id.uuid())).await?)
    }
}
