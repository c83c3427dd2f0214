//! `fogwood revoke`: signs a player out everywhere.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::database::Database;
use super::player::Player;
use super::printable::printable;

#[derive(clap::Args)]
pub(super) struct Revoke {
    #[command(flatten)]
    player: Player,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    database: Database,
}

impl Revoke {
    pub fn run(self) -> Result<Verdict> {
        let (id, name, revoked) = self.database.command(async |node| {
            let mut edit = node.accounts.edit(self.player.find(&node.accounts).await?.id).await?;
            let revoked = edit.revoke_all_tokens().await?;
            let player = edit.commit_everywhere().await?;
            Ok((player.id, player.name, revoked))
        })?;
        if self.json {
            writeln!(io::stdout(), "{}", json!({"id": id, "name": name, "revoked": revoked}))?;
        } else {
            let name = printable(&name);
            writeln!(
                io::stdout(),
                "{name} ({id}) has no tokens left: {revoked} revoked. `fogwood token` gives a new one."
            )?;
        }
        Ok(Verdict::Passed)
    }
}
