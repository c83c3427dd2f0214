//! `fogwood export`: signed records, straight from the database.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use fogwood_engine::GameId;

use super::Verdict;
use super::database::Database;
use super::printable::printable;
use super::sweep::{failure, sweep};
use crate::error::{Code, Error};
use crate::node::Node;
use crate::record::{self, Keys};

#[derive(clap::Args)]
pub(super) struct Export {
    /// The games to write.
    #[arg(value_name = "ID", required_unless_present = "all", conflicts_with = "all")]
    games: Vec<GameId>,
    /// Write every game that is over, private ones too.
    #[arg(long, env = "FOGWOOD_ALL", value_parser = clap::builder::BoolishValueParser::new())]
    all: bool,
    /// Write each game as DIR/ID.json [default: a line each, on standard output].
    #[arg(long, short, env = "FOGWOOD_OUT", value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    database: Database,
}

/// The game's export as a line, unless it is not over yet.
async fn line(node: Node, keys: Arc<Keys>, id: GameId) -> Result<Option<Vec<u8>>, Error> {
    let loaded = match node.games.load(id).await {
        Err(error) if error.is(Code::NOT_FOUND) => {
            let damage = node.games.damage_of_missing(id).await?;
            return Err(Code::LOG_DAMAGED.because(damage.to_string()));
        }
        loaded => loaded?,
    };
    if !loaded.game.status().is_over() {
        return Ok(None);
    }
    let mut line = record::export_json(&node.games, &node.accounts, &keys.signer, &loaded).await?;
    line.push(b'\n');
    Ok(Some(line))
}

impl Export {
    pub fn run(self) -> Result<Verdict> {
        if let Some(folder) = &self.out {
            fs::create_dir_all(folder)
                .with_context(|| format!("--out: cannot create {}", folder.display()))?;
        }
        let (mut written, mut damaged) = (0u64, 0u64);
        self.database.command(async |node| {
            let keys = Arc::new(self.database.keys(&node.db).await?);
            let work = |id| line(node.clone(), Arc::clone(&keys), id);
            sweep(&node.games, &self.games, work, |id, line, progress| {
                match line {
                    Ok(Some(line)) => {
                        written += 1;
                        match &self.out {
                            Some(folder) => save(&folder.join(format!("{id}.json")), &line)?,
                            None => io::stdout().write_all(&line)?,
                        }
                    }
                    Ok(None) if self.all => {}
                    Ok(None) => bail!("game {id} is not over, so its seed is still secret"),
                    Err(error) if error.is(Code::LOG_DAMAGED) => {
                        damaged += 1;
                        progress.suspend(|| eprintln!("{id}: {error}"));
                    }
                    Err(error) if error.is(Code::INTERNAL) => {
                        damaged += 1;
                        let cause = printable(&error.for_operator());
                        progress.suspend(|| eprintln!("{id}: it cannot be read: {cause}"));
                    }
                    Err(error) => return Err(failure(id, &error)),
                }
                Ok(())
            })
            .await
        })?;
        eprintln!("{written} exported, {damaged} damaged.");
        Ok(if damaged == 0 { Verdict::Passed } else { Verdict::Failed })
    }
}

/// An export that is interrupted leaves no half of a file in place of a whole one.
fn save(path: &Path, line: &[u8]) -> Result<()> {
    let temporary = path.with_extension("part");
    let saved = fs::write(&temporary, line).and_then(|()| fs::rename(&temporary, path));
    saved.with_context(|| format!("cannot write {}", path.display()))
}
