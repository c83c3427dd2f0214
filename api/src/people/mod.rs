//! Changes that reach across all that is stored of a player: recovery, a reset, a block and deletion.
//! It owns no table, and imports every other feature.

use std::sync::Arc;

use fogwood_engine::PlayerId;
use uuid::Uuid;

use crate::accounts::{Accounts, Credentials, Edit, Player, Principal};
use crate::chat::Chat;
use crate::error::{Code, Error, Result};
use crate::games::Games;
use crate::leagues::Tournaments;
use crate::lobby::Lobby;
use crate::notices::Channels;
use crate::record::Reviews;
use crate::threads::uncancelled;

pub struct People {
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub chat: Arc<Chat>,
    pub lobby: Arc<Lobby>,
    pub channels: Arc<Channels>,
    pub reviews: Arc<Reviews>,
    pub tournaments: Arc<Tournaments>,
}

impl People {
    /// Commits a recovery without the player's channels, since a thief may have added some. An
    /// address that the recovery has `proven` to be theirs stays.
    pub async fn finish_recovery(
        &self,
        (mut edit, credentials): (Edit, Credentials),
        proven: Option<Uuid>,
    ) -> Result<(Player, Credentials)> {
        self.channels.clear(&mut edit, proven).await?;
        Ok((edit.commit_everywhere().await?, credentials))
    }

    /// Takes away every way into an account, and its channels.
    pub async fn reset(&self, player: PlayerId) -> Result<Player> {
        let mut edit = self.accounts.edit(player).await?;
        edit.clear_credentials().await?;
        self.channels.clear(&mut edit, None).await?;
        edit.commit_everywhere().await
    }

    /// Blocks `other`, and declines their invitations.
    pub async fn block(&self, principal: Principal, other: PlayerId) -> Result<()> {
        if other == principal.player {
            return Err(Error::invalid_field("player", "you cannot block yourself"));
        }
        self.accounts.player(other).await?;
        let mut edit = self.accounts.edit_as(principal).await?;
        edit.block(other).await?;
        edit.commit().await?;
        for game in self.lobby.invitations(other, principal.player).await? {
            unless_damaged(self.games.decline(game, principal.player).await)?;
        }
        Ok(())
    }

    /// Deletes a player, at their own request or else the operator's.
    pub async fn delete(self: Arc<Self>, player: PlayerId, asks: Option<Principal>) -> Result<()> {
        uncancelled(async move {
            // Games come first, so that a player whom an outage interrupts can ask again.
            self.withdraw(player).await?;
            let mut edit = match asks {
                Some(principal) => self.accounts.edit_as(principal).await?,
                None => self.accounts.edit(player).await?,
            };
            self.channels.clear(&mut edit, None).await?;
            self.games.holidays.clear(&mut edit).await?;
            let imports = self.games.imports.remove(&mut edit, None).await?;
            self.reviews.remove(&mut edit, &imports).await?;
            self.games.clear_shares(&mut edit).await?;
            edit.erase().await?;
            edit.commit_everywhere().await?;
            // Until now they could still join a game, be invited to one, or talk.
            self.withdraw(player).await
        })
        .await
    }

    /// Takes a player and their messages out of every tournament and game.
    async fn withdraw(&self, player: PlayerId) -> Result<()> {
        self.tournaments.withdraw_everywhere(player).await?;
        for game in self.lobby.memberships(player, true).await? {
            unless_damaged(self.games.withdraw(game.id, player).await)?;
            self.games.erase_side_state(game.id, player).await?;
        }
        self.chat.erase(player).await
    }
}

/// Nothing can be done in a damaged game, and it must not hold up the others.
fn unless_damaged(outcome: Result<bool>) -> Result<()> {
    match outcome {
        Err(error) if !error.is(Code::LOG_DAMAGED) => Err(error),
        _ => Ok(()),
    }
}
