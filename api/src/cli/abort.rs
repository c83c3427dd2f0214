//! `fogwood abort`: calls games off for the operator.

use std::io::{self, Write};

use anyhow::Result;
use fogwood_engine::{GameId, Seq};

use super::Verdict;
use super::database::Database;
use super::sweep::{failure, sweep};
use crate::error::{self, Code};
use crate::games::Flaw;
use crate::node::Node;
use crate::record::audit::rebuild;

#[derive(clap::Args)]
pub(super) struct Abort {
    /// The games to abort, whether open or in play. Their seeds are then shown.
    #[arg(value_name = "ID", required = true)]
    games: Vec<GameId>,
    #[command(flatten)]
    database: Database,
}

/// Says what became of the game.
async fn abort(Node { games, tournaments, .. }: Node, id: GameId) -> error::Result<String> {
    // Rebuild first: a game whose log is whole can take the event, whatever was wrong with its head.
    let damage = match rebuild(&games, id).await {
        Ok(Ok(_)) if games.abort_by_operator(id).await? => return Ok("aborted".to_owned()),
        Ok(Ok(_)) => return Ok("already over".to_owned()),
        Ok(Err(damage)) => damage.to_string(),
        Err(error) if error.is(Code::INTERNAL) => {
            games.quarantine(id, Flaw::Unreadable.at(Seq(0))).await?;
            error.for_operator()
        }
        Err(error) => return Err(error),
    };
    tournaments.record_as_aborted(id).await?;
    let outcome = if games.list_as_aborted(id).await? {
        "listed as aborted"
    } else {
        "not listed as open or in play"
    };
    Ok(format!("{outcome}; its log is damaged, and was left as it is ({damage})"))
}

impl Abort {
    pub fn run(self) -> Result<Verdict> {
        self.database.command(async |node| {
            // Check every id first, so that a mistyped one leaves all the games alone.
            for &id in &self.games {
                node.games.head(id).await.map_err(|error| failure(id, &error))?;
            }
            let work = |id| abort(node.clone(), id);
            let mut verdict = Verdict::Passed;
            sweep(&node.games, &self.games, work, |id, outcome, progress| {
                let outcome = outcome.unwrap_or_else(|error| {
                    verdict = Verdict::Failed;
                    format!("FAILED: {}", error.for_operator())
                });
                Ok(progress.suspend(|| writeln!(io::stdout(), "{id}: {outcome}"))?)
            })
            .await?;
            Ok(verdict)
        })
    }
}
