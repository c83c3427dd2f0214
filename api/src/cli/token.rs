//! `fogwood token`: rescues a player who has lost their token.

use std::io::{self, Write};

use anyhow::{Result, bail};
use fogwood_engine::PlayerId;
use serde_json::json;

use super::Verdict;
use super::database::Database;
use super::printable::printable;
use crate::accounts::Accounts;

#[derive(clap::Args)]
pub(super) struct Token {
    /// The player's id, or their exact name if nobody shares it.
    player: String,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    database: Database,
}

impl Token {
    pub fn run(self) -> Result<Verdict> {
        let (id, name, token) = self.database.command(async |node| {
            let (id, name) = self.find(&node.accounts).await?;
            let (_, token) = node.accounts.add_token(id, Some("from the operator".into())).await?;
            Ok((id, name, token))
        })?;
        if self.json {
            writeln!(io::stdout(), "{}", json!({"id": id, "name": name, "token": token}))?;
        } else {
            eprintln!(
                "A new token for {} ({id}). Their other tokens still work.",
                printable(&name)
            );
            writeln!(io::stdout(), "{token}")?;
        }
        Ok(Verdict::Passed)
    }

    async fn find(&self, accounts: &Accounts) -> Result<(PlayerId, String)> {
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
