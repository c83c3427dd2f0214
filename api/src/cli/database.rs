//! Reaching the database, for the server and for the operator's commands.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::db::private::{self, Private, Role};
use crate::db::{self, Db, Target};
use crate::node::{Node, Settings};
use crate::record::Keys;

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Storage")]
pub(super) struct Database {
    /// Where the private Postgres and the signing key are kept [default: ~/.local/share/fogwood,
    /// or /var/lib/fogwood for root].
    #[arg(long, env = "FOGWOOD_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Use this Postgres rather than a private one: a URL or `key=value` pairs, as psql takes.
    /// DATABASE_URL is honoured too.
    #[arg(long, env = "FOGWOOD_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    #[command(flatten)]
    postgres: private::Options,
    /// The file of the key that signs receipts, which is made if it is missing [default:
    /// signing.key in the data directory].
    #[arg(long, env = "FOGWOOD_SIGNING_KEY", value_name = "FILE")]
    signing_key: Option<PathBuf>,
}

impl Database {
    /// Runs an operator's command.
    pub fn command<T>(&self, work: impl AsyncFnOnce(Node) -> Result<T>) -> Result<T> {
        self.with(Role::Command, async |db| work(Node::new(db, Settings::default())).await)
    }

    /// Runs `work` on the database, and afterwards lets go of a private Postgres.
    pub fn with<T>(&self, role: Role, work: impl AsyncFnOnce(Db) -> Result<T>) -> Result<T> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        if role == Role::Server {
            // Requests have threads of their own. These mostly wait for Postgres, and spare ones
            // would wake each other for every batch.
            runtime.worker_threads(crate::threads::cores().div_ceil(2));
        }
        runtime.enable_all().build()?.block_on(async {
            let (target, private) = match self.target(role)? {
                Some(target) => (target, None),
                None => {
                    let private = Private::start(&self.data_dir()?, &self.postgres, role).await?;
                    (private.target(), Some(private))
                }
            };
            let target = if role == Role::Command { target.reading_by_index() } else { target };
            let outcome = async {
                let opened = db::open(target, role == Role::Server).await;
                work(opened.context("cannot open the database")?).await
            };
            let outcome = outcome.await;
            if let Some(private) = private {
                private.stop().await;
            }
            outcome
        })
    }

    pub async fn keys(&self, db: &Db) -> Result<Keys> {
        let path = match &self.signing_key {
            Some(path) => path.clone(),
            None => self.data_dir()?.join("signing.key"),
        };
        Keys::open(db.clone(), &path).await
    }

    fn data_dir(&self) -> Result<PathBuf> {
        self.data_dir.clone().map_or_else(private::default_data_dir, Ok)
    }

    /// Neither an error nor a warning quotes the URL, which can hold a password.
    fn target(&self, role: Role) -> Result<Option<Target>> {
        let urls = [self.database_url.clone(), std::env::var("DATABASE_URL").ok()];
        let Some(url) = urls.into_iter().flatten().find(|url| !url.is_empty()) else {
            return Ok(None);
        };
        let (target, warnings) = Target::parse(&url).context(
            "the database URL (--database-url or DATABASE_URL) is malformed or not supported",
        )?;
        for warning in warnings {
            match role {
                Role::Server => tracing::warn!("{warning}"),
                Role::Command => eprintln!("warning: {warning}"),
            }
        }
        Ok(Some(target))
    }
}
