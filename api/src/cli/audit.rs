//! `fogwood audit` and `fogwood rebuild`: folding every stored log again.

use std::io::{self, Write};

use anyhow::Result;
use fogwood_engine::{GameId, Seq};
use serde::Serialize;

use super::Verdict;
use super::database::Database;
use super::printable::printable;
use super::sweep::{failure, sweep};
use crate::error::Code;
use crate::games::Flaw;
use crate::node::Node;
use crate::record::audit::{audit, rebuild};

#[derive(clap::Args)]
pub(super) struct Audit {
    /// The games to go through [default: all].
    #[arg(value_name = "ID")]
    games: Vec<GameId>,
    /// Report in JSON.
    #[arg(long, env = "FOGWOOD_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
    #[command(flatten)]
    database: Database,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Check,
    Rebuild,
}

#[derive(Default, Serialize)]
struct Report {
    ok: bool,
    games: u64,
    events: u64,
    damaged: Vec<Damaged>,
    /// Games whose log is whole, but whose listing, head or job is not what the log gives.
    stale: Vec<GameId>,
    /// Games with a row that the database cannot give, such as one on a corrupt page.
    unreadable: Vec<Unreadable>,
}

#[derive(Serialize)]
struct Unreadable {
    id: GameId,
    cause: String,
}

#[derive(Serialize)]
struct Damaged {
    id: GameId,
    seq: Seq,
    flaw: Flaw,
    detail: String,
}

enum Finding {
    Whole { head: Seq, stale: bool },
    Damaged(Damaged),
}

async fn examine(node: Node, id: GameId, mode: Mode) -> crate::error::Result<Finding> {
    let Node { games, ratings, tournaments, .. } = node;
    let audit = match mode {
        Mode::Check => audit(&games, id).await,
        Mode::Rebuild => rebuild(&games, id).await,
    };
    let audit = match audit {
        Err(error) if error.is(Code::NOT_FOUND) => Err(games.damage_of_missing(id).await?),
        audit => audit?,
    };
    Ok(match audit {
        Ok(game) => {
            if mode == Mode::Rebuild {
                ratings.enter(&game).await?;
                tournaments.record(&game).await?;
            }
            let stale = mode == Mode::Check && games.is_stale(&game).await?;
            Finding::Whole { head: game.seq(), stale }
        }
        Err(damage) => Finding::Damaged(Damaged {
            id,
            seq: damage.seq,
            flaw: damage.flaw,
            detail: damage.to_string(),
        }),
    })
}

impl Audit {
    pub fn run(self, mode: Mode) -> Result<Verdict> {
        let mut report = Report::default();
        self.database.command(async |node| {
            let work = |id| examine(node.clone(), id, mode);
            sweep(&node.games, &self.games, work, |id, finding, _| {
                report.games += 1;
                match finding {
                    Ok(Finding::Whole { head, stale }) => {
                        report.events += u64::from(head.0) + 1;
                        report.stale.extend(stale.then_some(id));
                    }
                    Ok(Finding::Damaged(damaged)) => report.damaged.push(damaged),
                    Err(error) if error.is(Code::INTERNAL) => {
                        report.unreadable.push(Unreadable { id, cause: error.for_operator() });
                    }
                    Err(error) => return Err(failure(id, &error)),
                }
                Ok(())
            })
            .await?;
            if mode == Mode::Rebuild {
                node.ratings.recount_all().await?;
            }
            Ok(())
        })?;
        report.ok =
            report.damaged.is_empty() && report.stale.is_empty() && report.unreadable.is_empty();
        if self.json {
            writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?;
        } else {
            report.print(mode)?;
        }
        Ok(if report.ok { Verdict::Passed } else { Verdict::Failed })
    }
}

impl Report {
    fn print(&self, mode: Mode) -> io::Result<()> {
        let mut out = io::stdout().lock();
        for Damaged { id, detail, .. } in &self.damaged {
            writeln!(out, "{id}: DAMAGED: {detail}")?;
        }
        for Unreadable { id, cause } in &self.unreadable {
            writeln!(out, "{id}: UNREADABLE: {}", printable(cause))?;
        }
        for id in &self.stale {
            writeln!(
                out,
                "{id}: STALE: its listing or job differs from its log; `fogwood rebuild` mends it"
            )?;
        }
        let (damaged, stale) = (self.damaged.len() + self.unreadable.len(), self.stale.len());
        let (whole, events) = (self.games - damaged as u64, self.events);
        match mode {
            Mode::Check => {
                writeln!(out, "{whole} whole ({events} events), {damaged} damaged, {stale} stale.")
            }
            Mode::Rebuild => writeln!(out, "{whole} rebuilt ({events} events), {damaged} damaged."),
        }
    }
}
