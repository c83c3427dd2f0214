//! `fogwood players`: what an operator can do about a player.

use std::io::{self, Write};

use anyhow::{Result, anyhow};
use fogwood_engine::Timestamp;
use serde_json::json;

use super::Verdict;
use super::database::Database;
use super::player::{Player, describe};
use super::printable::printable;
use crate::accounts::{self, Accounts, Handle, Label, Name};
use crate::node::Node;

const MOST_FOUND: i64 = 100;

// Its flags can come before the action, or after it.
#[derive(clap::Args)]
#[command(mut_args = |flag| flag.global(true))]
pub(super) struct Players {
    #[command(subcommand)]
    action: Action,
    /// Report in JSON, a line for each player.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the players with this id, or whose handle or name starts so: up to 100 of each.
    Find { text: String },
    /// Give a player another name.
    Rename {
        #[command(flatten)]
        player: Player,
        name: String,
    },
    /// Refuse a player's tokens and password, until they are unbanned.
    Ban(Player),
    /// Let a banned player back in, with the tokens that they had.
    Unban(Player),
    /// Resign a player's games, and erase all that is stored of them. It cannot be undone.
    Delete(Player),
    /// Clear a player's password, recovery code, tokens, apps and channels.
    Reset(Player),
}

impl Players {
    pub fn run(self) -> Result<Verdict> {
        let (done, players) =
            self.database.command(async |node| Box::pin(self.action.run(&node)).await)?;
        for player in &players {
            let line = if self.json {
                let accounts::Player { id, name, handle, kind, banned, deleted, .. } = player;
                let created_at = Timestamp::from(player.created_at);
                printable(
                    &json!({"id": id, "name": name, "handle": handle, "kind": kind,
                        "created_at": created_at, "banned": banned, "deleted": deleted})
                    .to_string(),
                )
            } else {
                format!("{done}{}", describe(player))
            };
            writeln!(io::stdout(), "{line}")?;
        }
        if players.is_empty() {
            eprintln!("No player matches.");
            return Ok(Verdict::Failed);
        }
        Ok(Verdict::Passed)
    }
}

impl Action {
    /// Gives a word for what was done, and the players as they then are.
    async fn run(&self, node: &Node) -> Result<(&'static str, Vec<accounts::Player>)> {
        let Node { accounts, people, .. } = node;
        let (done, player) = match self {
            Self::Find { text } => return Ok(("", find(accounts, text).await?)),
            Self::Rename { player, name } => {
                let name = Label::try_from(name.clone())
                    .and_then(|label| Name::try_from(label).map_err(str::to_owned))
                    .map_err(|fault| anyhow!("the name {fault}"))?;
                let mut edit = accounts.edit(player.find(accounts).await?.id).await?;
                edit.rename(name).await?;
                ("Renamed ", edit.commit_everywhere().await?)
            }
            Self::Ban(player) | Self::Unban(player) => {
                let banned = matches!(self, Self::Ban(_));
                let mut edit = accounts.edit(player.find(accounts).await?.id).await?;
                edit.set_banned(banned).await?;
                (if banned { "Banned " } else { "Unbanned " }, edit.commit_everywhere().await?)
            }
            Self::Delete(player) => {
                let id = player.find(accounts).await?.id;
                people.clone().delete(id, None).await?;
                ("Deleted ", accounts::Player::clone(&*accounts.player(id).await?))
            }
            Self::Reset(player) => {
                let player = people.reset(player.find(accounts).await?.id).await?;
                eprintln!("They have no way in until `fogwood token` gives them one.");
                ("Reset ", player)
            }
        };
        Ok((done, vec![player]))
    }
}

async fn find(accounts: &Accounts, text: &str) -> Result<Vec<accounts::Player>> {
    if let Ok(id) = text.parse() {
        let found = accounts.players([id]).await?;
        return Ok(found.values().map(|player| accounts::Player::clone(player)).collect());
    }
    let mut found = match Handle::start(text.trim_start_matches('@')) {
        Ok(start) => accounts.handles_starting(&start, MOST_FOUND).await?,
        Err(_) => Vec::new(),
    };
    for player in accounts.names_starting(text, MOST_FOUND).await? {
        if found.iter().all(|other| other.id != player.id) {
            found.push(player);
        }
    }
    Ok(found)
}
