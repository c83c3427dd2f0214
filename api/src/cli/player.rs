//! The player whom an operator's command is about.

use anyhow::{Result, bail};
use fogwood_engine::PlayerId;

use super::printable::printable;
use crate::accounts::Accounts;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Player {
    /// The player's id, or their exact name if nobody shares it.
    player: String,
}

impl Player {
    /// The player's id and name.
    pub async fn find(&self, accounts: &Accounts) -> Result<(PlayerId, String)> {
        let asked = printable(&self.player);
        // An id is never tried as a name, or anyone could name themselves after a mistyped one.
        if let Ok(id) = self.player.parse() {
            let Some(player) = accounts.names([id]).await?.pop_first() else {
                bail!("there is no player {asked}")
            };
            return Ok(player);
        }
        match accounts.players_named(&self.player).await?.as_slice() {
            [] => bail!("no player is named {asked}"),
            [(id, _)] => Ok((*id, self.player.clone())),
            namesakes => {
                let lines: Vec<_> =
                    namesakes.iter().map(|(id, at)| format!("  {id}, registered {at}")).collect();
                bail!(
                    "several players are named {asked}; give the id of one:\n{}",
                    lines.join("\n")
                )
            }
        }
    }
}
