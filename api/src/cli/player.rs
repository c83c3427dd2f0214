//! The player whom an operator's command is about.

use anyhow::{Result, bail};
use fogwood_engine::Timestamp;

use super::printable::printable;
use crate::accounts::{self, Accounts};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Player {
    /// The player's id, their handle, or their exact name if nobody shares it.
    player: String,
}

impl Player {
    pub async fn find(&self, accounts: &Accounts) -> Result<accounts::Player> {
        let asked = printable(&self.player);
        // An id is never tried as a name, or anyone could name themselves after a mistyped one.
        if let Ok(id) = self.player.parse() {
            return match accounts.players([id]).await?.get(&id) {
                Some(player) if player.deleted => bail!("player {asked} has been deleted"),
                Some(player) => Ok(accounts::Player::clone(player)),
                None => bail!("there is no player {asked}"),
            };
        }
        // Anyone can take a name that is another's handle, so neither is preferred.
        let mut found = accounts.players_named(&self.player).await?;
        let owner = accounts.owner_of_typed(self.player.trim_start_matches('@')).await?;
        if let Some(owner) = owner.filter(|&id| found.iter().all(|player| player.id != id)) {
            found.insert(0, accounts::Player::clone(&*accounts.player(owner).await?));
        }
        if found.len() > 1 {
            let lines = Vec::from_iter(found.iter().map(|it| format!("  {}", describe(it))));
            bail!("several players are named {asked}; give the id of one:\n{}", lines.join("\n"));
        }
        found.pop().map_or_else(|| bail!("no player is named {asked}"), Ok)
    }
}

/// A player on one line. Their name comes last, since it can be any text.
pub(super) fn describe(player: &accounts::Player) -> String {
    let mut facts = vec![format!("registered {}", Timestamp::from(player.created_at))];
    facts.extend(player.handle.as_ref().map(|handle| format!("@{handle}")));
    facts.extend((player.kind == accounts::PlayerKind::Bot).then(|| "bot".to_owned()));
    facts.extend(player.banned.then(|| "banned".to_owned()));
    format!("{}, {}: {}", player.id, facts.join(", "), printable(&player.name))
}
