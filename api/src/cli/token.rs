//! `fogwood token`: rescues a player who has lost their token.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::database::Database;
use super::player::Player;
use super::printable::printable;

#[derive(clap::Args)]
pub(super) struct Token {
    #[command(flatten)]
    player: Player,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    database: Database,
}

impl Token {
    pub fn run(self) -> Result<Verdict> {
        let (id, name, token) = self.database.command(async |node| {
            let (id, name) = self.player.find(&node.accounts).await?;
            let label = Some("from the operator".into());
            let (_, token) = node.accounts.add_token(id, None, label).await?;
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
}
