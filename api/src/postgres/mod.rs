//! The private Postgres, which Fogwood runs when it is given no database URL.
//!
//! Every Fogwood process on a data directory shares one Postgres. The first in starts it, or adopts
//! one that a killed process left, and the last out stops it.

mod account;
mod binaries;
mod directory;
mod lease;
mod locks;
mod postmaster;

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nix::unistd::Uid;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection};
use tokio::task::spawn_blocking;

use lease::Lease;

/// The name of both the superuser and the database.
const NAME: &str = "fogwood";
/// With no TCP, the port only names the socket.
const PORT: u16 = 5432;
/// How long Postgres may take over something that it normally does at once.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// Where data is kept unless a setting says otherwise.
pub fn default_data_dir() -> Result<PathBuf> {
    // Root's home is closed to the unprivileged user that Postgres runs as.
    if Uid::effective().is_root() {
        return Ok("/var/lib/fogwood".into());
    }
    let xdg = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|dir| dir.is_absolute());
    let base = xdg.or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(base.context("there is no home directory to keep data in: set --data-dir")?.join(NAME))
}

/// What a process wants the database for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The directory's one server, which makes the cluster and keeps Postgres running.
    Server,
    /// Any other command. It needs a cluster to exist, so that a mistyped path is an error.
    Command,
}

/// One process's use of the private Postgres. Dropping it is [`Private::stop`], but blocks.
pub struct Private {
    options: PgConnectOptions,
    lease: Lease,
}

impl Private {
    /// Returns once the database takes connections.
    pub async fn start(data_dir: &Path, binaries: Option<&Path>, role: Role) -> Result<Self> {
        let (data_dir, binaries) = (data_dir.to_owned(), binaries.map(Path::to_owned));
        let lease = spawn_blocking(move || Lease::take(&data_dir, binaries.as_deref(), role));
        let lease = lease.await??;
        // Each of these would otherwise be taken from a `PG…` variable meant for another database.
        let options = PgConnectOptions::new_without_pgpass()
            .socket(lease.socket_dir())
            .port(PORT)
            .ssl_mode(PgSslMode::Disable)
            .username(NAME)
            .database(NAME);
        ensure_database(&options).await.context("cannot open the private Postgres's database")?;
        Ok(Self { options, lease })
    }

    /// How to connect, for as long as `self` lives.
    pub fn options(&self) -> PgConnectOptions {
        self.options.clone()
    }

    /// Stops Postgres, unless another process is using it.
    pub async fn stop(self) {
        if let Err(error) = spawn_blocking(move || drop(self.lease)).await {
            tracing::warn!(%error, "could not stop the private Postgres");
        }
    }
}

async fn ensure_database(options: &PgConnectOptions) -> sqlx::Result<()> {
    const RECOVERING: &str = "57P03";
    const NO_SUCH_DATABASE: &str = "3D000";
    const MADE_BY_ANOTHER: [&str; 2] = ["42P04", "23505"];
    let is = |error: &sqlx::Error, code: &str| {
        error.as_database_error().and_then(|error| error.code()).is_some_and(|found| found == code)
    };

    let began = Instant::now();
    loop {
        match options.connect().await {
            Ok(connection) => return connection.close().await,
            Err(error) if is(&error, NO_SUCH_DATABASE) => break,
            Err(error) if is(&error, RECOVERING) && began.elapsed() < PATIENCE => {
                tokio::time::sleep(POLL).await;
            }
            Err(error) => return Err(error),
        }
    }
    let mut connection = options.clone().database("postgres").connect().await?;
    match sqlx::raw_sql("CREATE DATABASE fogwood").execute(&mut connection).await {
        Err(error) if !MADE_BY_ANOTHER.iter().any(|code| is(&error, code)) => Err(error),
        _ => connection.close().await,
    }
}
