//! The private Postgres, which Fogwood runs when it is given no database URL.
//!
//! All Fogwood processes on a data directory share one Postgres. The first process starts it, or
//! adopts one that a killed process left running. The last process to exit stops it.

mod binaries;
mod data_dir;
mod download;
mod handle;
mod locks;
mod log;
mod postmaster;
mod user;

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use nix::unistd::Uid;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection};
use tokio::task::spawn_blocking;

use super::Target;
use super::connect::APPLICATION_NAME;
use handle::Handle;

/// The name of both the superuser and the database.
const NAME: &str = "fogwood";
/// With no TCP, the port only names the socket.
const PORT: u16 = 5432;
/// How long to wait for Postgres to start or stop.
const TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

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

/// Where the private Postgres's programs come from.
#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct Options {
    /// The folder of the private Postgres's programs [default: searched for].
    #[arg(long, env = "FOGWOOD_POSTGRES_BIN", value_name = "DIR")]
    postgres_bin: Option<PathBuf>,
    /// Download the private Postgres's programs from here, instead of searching for them.
    #[arg(long, env = "FOGWOOD_POSTGRES_MIRROR", value_name = "URL", hide_env_values = true)]
    postgres_mirror: Option<String>,
}

/// The kind of process that opens the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The server, which creates the cluster and keeps Postgres running. A directory has only one.
    Server,
    /// Any other command. It never creates a cluster, so a mistyped path is an error.
    Command,
}

/// A running private Postgres. Dropping this does the same as [`Private::stop`], but blocks.
pub struct Private {
    options: PgConnectOptions,
    handle: Handle,
}

impl Private {
    /// Returns once the database accepts connections. This may restart the process, so call it
    /// before doing anything that must not happen twice.
    pub async fn start(data_dir: &Path, options: &Options, role: Role) -> Result<Self> {
        // sqlx always sends `PGOPTIONS`, and unsetting a variable needs `unsafe`. So run the same
        // command again without it.
        if env::var_os("PGOPTIONS").is_some() {
            let mut command = Command::new(env::current_exe()?);
            let error = command.args(env::args_os().skip(1)).env_remove("PGOPTIONS").exec();
            return Err(error).context("cannot restart without PGOPTIONS: unset it");
        }
        let (data_dir, options) = (data_dir.to_owned(), options.clone());
        let handle = spawn_blocking(move || Handle::acquire(&data_dir, &options, role)).await??;
        // Override the other `PG…` variables, which are meant for some other database.
        let options = PgConnectOptions::new_without_pgpass()
            .socket(&handle.socket_dir)
            .application_name(APPLICATION_NAME)
            .port(PORT)
            .ssl_mode(PgSslMode::Disable)
            .username(NAME)
            .database(NAME);
        ensure_database(&options).await.context("cannot open the private Postgres's database")?;
        Ok(Self { options, handle })
    }

    /// Where to connect, while `self` lives.
    pub fn target(&self) -> Target {
        Target::private(self.options.clone())
    }

    /// Stops Postgres, unless another process is using it.
    pub async fn stop(self) {
        if let Err(error) = spawn_blocking(move || drop(self.handle)).await {
            tracing::warn!(%error, "could not stop the private Postgres");
        }
    }
}

async fn ensure_database(options: &PgConnectOptions) -> sqlx::Result<()> {
    const RECOVERING: &str = "57P03";
    const NO_SUCH_DATABASE: &str = "3D000";
    const ALREADY_EXISTS: [&str; 2] = ["42P04", "23505"];
    let has_code = |error: &sqlx::Error, code: &str| {
        error.as_database_error().and_then(|error| error.code()).is_some_and(|found| found == code)
    };

    let started = Instant::now();
    loop {
        match options.connect().await {
            Ok(connection) => return connection.close().await,
            Err(error) if has_code(&error, NO_SUCH_DATABASE) => break,
            Err(error) if has_code(&error, RECOVERING) && started.elapsed() < TIMEOUT => {
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            Err(error) => return Err(error),
        }
    }
    let mut connection = options.clone().database("postgres").connect().await?;
    match sqlx::raw_sql("CREATE DATABASE fogwood").execute(&mut connection).await {
        Err(error) if !ALREADY_EXISTS.iter().any(|code| has_code(&error, code)) => Err(error),
        _ => connection.close().await,
    }
}
