//! `fogwood token`: rescues a player who has lost their token.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::database::Database;
use super::player::Player;
use super::printable::printable;
use crate::accounts::TokenTerms;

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
            let mut edit = node.accounts.edit(self.player.find(&node.accounts).await?.id).await?;
            let label = Some("from the operator".into());
            let token = edit.add_token(&TokenTerms { label, ..TokenTerms::default() }).await?;
            let player = edit.commit().await?;
            Ok((player.id, player.name, token.secret))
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
