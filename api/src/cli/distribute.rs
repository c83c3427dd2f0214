//! `fogwood distribute`: moves the games of a database on a Citus coordinator to its workers.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};

use super::Verdict;
use super::database::Database;
use crate::db::distribute::{Coordinator, Table, WorkerNode};
use crate::db::private::Role;

#[derive(clap::Args)]
pub(super) struct Distribute {
    /// How many shards to split the games into, which is the most workers that can share them.
    /// Lists of games ask every shard.
    #[arg(long, env = "FOGWOOD_SHARDS", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..=256))]
    shards: u16,
    /// Say what would be done, and distribute nothing.
    #[arg(long, env = "FOGWOOD_DRY_RUN", value_parser = clap::builder::BoolishValueParser::new())]
    dry_run: bool,
    #[command(flatten)]
    database: Database,
}

impl Distribute {
    pub fn run(self) -> Result<Verdict> {
        self.database.with(Role::Command, async |db| {
            let mut coordinator = Coordinator::connect(&db).await?;
            let (workers, tables) = (coordinator.workers().await?, coordinator.tables().await?);
            check(&workers)?;
            let to_copy = Vec::from_iter(tables.iter().filter(|table| !table.is_distributed));
            let to_free = Vec::from_iter(tables.iter().filter(|table| table.local_size.is_some()));
            self.print_plan(&workers, &to_copy, &to_free)?;
            if self.dry_run {
                return Ok(Verdict::Passed);
            }
            let copied = coordinator.distribute(&to_copy, self.shards).await;
            copied.context("the tables could not be distributed, and it is safe to try again")?;
            // A table that was empty can have been written to since.
            for table in coordinator.tables().await?.iter().filter(|it| it.local_size.is_some()) {
                let freed = coordinator.free_local_rows(table).await;
                freed.context(
                    "the tables are distributed, but run this again to free the coordinator's disk",
                )?;
            }
            writeln!(io::stdout(), "The database is distributed.")?;
            Ok(Verdict::Passed)
        })
    }

    fn print_plan(
        &self,
        workers: &[WorkerNode],
        to_copy: &[&Table],
        to_free: &[&Table],
    ) -> io::Result<()> {
        let mut out = io::stdout().lock();
        let addresses = Vec::from_iter(workers.iter().map(|worker| &*worker.address));
        writeln!(out, "Workers: {}", addresses.join(", "))?;
        if to_copy.iter().any(|table| table.name == "games") {
            writeln!(out, "Shards: {}", self.shards)?;
        }
        if !to_copy.is_empty() {
            writeln!(
                out,
                "To copy to the workers, while moves are refused and clocks stand still:"
            )?;
        }
        for Table { name, key, local_size, .. } in to_copy {
            writeln!(out, "  {name:14} by {key:11} {}", local_size.as_deref().unwrap_or("empty"))?;
        }
        if !to_free.is_empty() {
            let names = Vec::from_iter(to_free.iter().map(|table| &*table.name)).join(", ");
            writeln!(out, "To delete from the coordinator, once the workers have them: {names}")?;
        }
        Ok(())
    }
}

fn check(workers: &[WorkerNode]) -> Result<()> {
    if workers.is_empty() {
        bail!("the cluster has no workers: add them with `citus_add_node`");
    }
    for WorkerNode { address, is_durable } in workers {
        match is_durable {
            None => bail!("the worker at {address} does not answer"),
            Some(false) => eprintln!(
                "warning: the worker at {address} has fsync or synchronous_commit off, so a crash can lose acknowledged moves"
            ),
            Some(true) => {}
        }
    }
    Ok(())
}
