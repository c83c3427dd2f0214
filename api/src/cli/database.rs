//! Reaching the database, for the server and for the operator's commands.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use sqlx::postgres::PgConnectOptions;

use crate::db::private::{self, Private, Role};
use crate::db::{self, Db};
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
    /// Use this Postgres rather than a private one. DATABASE_URL is honoured too.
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
            let (options, private) = match self.url()? {
                Some(options) => (options, None),
                None => {
                    let private = Private::start(&self.data_dir()?, &self.postgres, role).await?;
                    (private.options(), Some(private))
                }
            };
            let outcome = async {
                let opened = db::open(options, role == Role::Server).await;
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

    /// An error never quotes the URL, which can hold a password.
    fn url(&self) -> Result<Option<PgConnectOptions>> {
        let urls = [self.database_url.clone(), std::env::var("DATABASE_URL").ok()];
        let Some(url) = urls.into_iter().flatten().find(|url| !url.is_empty()) else {
            return Ok(None);
        };
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            bail!("the database URL (--database-url or DATABASE_URL) must begin with postgres://");
        }
        url.parse().map(Some).map_err(|error| anyhow!("the database URL is malformed: {error}"))
    }
}
