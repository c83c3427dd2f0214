//! Reaching the database that a connection string names, as libpq would.
//!
//! Each new connection looks through the hosts again, so a node follows a failover by itself.

mod hosts;
mod parameters;
mod string;
mod tls;

use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Row};
use tokio::time::timeout;

use self::hosts::Host;
use self::parameters::Parameters;
use super::error::SESSION_MODE;

/// A migration that needs older nodes stopped finds them by this name, so it changes with each such
/// migration.
pub(super) const APPLICATION_NAME: &str = "fogwood/2";
/// How long each host has at the start, unless `connect_timeout` says.
const PATIENCE: Duration = Duration::from_secs(12);
/// How long each of several hosts has later. It is less than a statement's own time, so that a
/// silent host is passed over before the statement is given up.
const FAILOVER: Duration = Duration::from_secs(2);
/// Every statement is written for this level. A stricter one fails those that merely overlap.
const ISOLATION: &str = "SET default_transaction_isolation = 'read committed'";
const BY_INDEX: &str = "SET enable_seqscan = off";

/// Where the database is. It is not `Debug`, since it holds a password.
pub struct Target {
    hosts: Vec<Host>,
    /// The host to try first: the one that last worked, or the one after the last that failed.
    first: AtomicUsize,
    /// Whether a host that takes no writes is passed over. A lone one can still serve reads.
    must_write: bool,
    patience: Duration,
    by_index: bool,
}

/// A connection, and the settings that gave it.
type Opened<'a> = (PgConnection, &'a PgConnectOptions);

impl Target {
    /// From a URL or `key=value` pairs. Also gives a warning for each thing that is ignored.
    pub fn parse(text: &str) -> anyhow::Result<(Self, Vec<String>)> {
        let mut parameters = Parameters::new(string::parse(text)?)?;
        let hosts = Host::all(&mut parameters)?;
        let must_write = match parameters.get("target_session_attrs") {
            None | Some("any") => hosts.len() > 1,
            Some("read-write" | "primary") => true,
            Some(_) => bail!(
                "`target_session_attrs` must be any, read-write or primary, since Fogwood writes"
            ),
        };
        let seconds = parameters.get("connect_timeout").map(|it| it.trim().parse::<i32>());
        let patience = match seconds.transpose().context("`connect_timeout` is not a number")? {
            Some(seconds @ 1..) => Duration::from_secs(seconds.unsigned_abs().into()).max(FAILOVER),
            _ => PATIENCE,
        };
        let target = Self { hosts, first: 0.into(), must_write, patience, by_index: false };
        Ok((target, parameters.warnings))
    }

    pub(super) fn private(options: PgConnectOptions) -> Self {
        let hosts = vec![Host::new("the private Postgres".to_owned(), vec![options])];
        Self { hosts, first: 0.into(), must_write: false, patience: PATIENCE, by_index: false }
    }

    /// Has statements read even a small table by its index, so that a corrupt page fails only those
    /// that need its rows.
    pub fn reading_by_index(self) -> Self {
        Self { by_index: true, ..self }
    }

    /// A process's first connection. It waits longer, and refuses a pooler that will not do.
    pub(super) async fn connect_first(&self) -> anyhow::Result<PgConnection> {
        let (mut connection, options) =
            self.search(self.patience, true).await.map_err(anyhow::Error::msg)?;
        let checked = timeout(self.patience, keeps_sessions(&mut connection, options)).await;
        if !checked.context("a second connection got no answer: is a pooler's pool full?")?? {
            bail!("its connections do not keep their sessions: {SESSION_MODE}");
        }
        connection.execute(ISOLATION).await?;
        Ok(connection)
    }

    pub(super) async fn connect(&self) -> sqlx::Result<PgConnection> {
        let (mut connection, _) = self.reconnect().await?;
        connection.execute(ISOLATION).await?;
        if self.by_index {
            connection.execute(BY_INDEX).await?;
        }
        Ok(connection)
    }

    /// Settings that work at present, for a listener, which sqlx must connect by itself.
    pub(super) async fn working_options(&self) -> sqlx::Result<PgConnectOptions> {
        let (connection, options) = self.reconnect().await?;
        connection.close().await?;
        Ok(options.clone())
    }

    async fn reconnect(&self) -> sqlx::Result<Opened<'_>> {
        let patience = if self.hosts.len() > 1 { FAILOVER } else { self.patience };
        let found = self.search(patience, self.must_write).await;
        found.map_err(|failures| std::io::Error::other(failures).into())
    }

    /// Tries each host once. An error says what was wrong with each.
    async fn search(&self, patience: Duration, must_write: bool) -> Result<Opened<'_>, String> {
        let (first, mut failures) = (self.first.load(Ordering::Relaxed), Vec::new());
        let in_turn = self.hosts.iter().enumerate().cycle().skip(first).take(self.hosts.len());
        for (index, host) in in_turn {
            let silent = || Err("it did not answer in time".to_owned());
            match timeout(patience, try_host(host, must_write)).await.unwrap_or_else(|_| silent()) {
                Ok(opened) => {
                    self.first.store(index, Ordering::Relaxed);
                    return Ok(opened);
                }
                Err(failure) => {
                    self.first.store(index + 1, Ordering::Relaxed);
                    failures.push(format!("{}: {failure}", host.name));
                }
            }
        }
        Err(failures.join("; "))
    }
}

async fn try_host(host: &Host, must_write: bool) -> Result<Opened<'_>, String> {
    let (mut connection, options) = open(host).await?;
    if must_write {
        let check = "SELECT pg_is_in_recovery(), current_setting('transaction_read_only')::boolean";
        let row = connection.fetch_one(check).await.map_err(|error| describe(&error))?;
        let (standby, read_only): (bool, bool) = (row.get(0), row.get(1));
        if standby || read_only {
            let _ = connection.close().await;
            return Err(if standby { "it is a standby" } else { "it is read-only" }.to_owned());
        }
    }
    Ok((connection, options))
}

/// Connects with or without TLS, in the order that `sslmode` gives.
async fn open(host: &Host) -> Result<Opened<'_>, String> {
    static PLAIN_TEXT: Once = Once::new();
    let mut failures = Vec::new();
    for options in &host.attempts {
        match options.connect().await {
            Ok(connection) => {
                if let (Some(cause), PgSslMode::Disable) = (failures.pop(), options.get_ssl_mode())
                {
                    let warn = || tracing::warn!(cause, "TLS to Postgres failed: using plain text");
                    PLAIN_TEXT.call_once(warn);
                }
                return Ok((connection, options));
            }
            Err(error) => {
                failures.push(describe(&error));
                if !tls::other_mode_may_work(&error) {
                    break;
                }
            }
        }
    }
    failures.dedup();
    Err(failures.join(", and then "))
}

fn describe(error: &sqlx::Error) -> String {
    let message = match error {
        sqlx::Error::Database(fault) => fault.message().to_owned(),
        sqlx::Error::Io(io) => io.to_string(),
        other => other.to_string(),
    };
    tls::advice(&message).map_or(message.clone(), |advice| format!("{advice} ({message})"))
}

/// Whether each of two connections has a backend of its own. In transaction mode, a pooler gives
/// either the same one to both or several to each. Nothing is prepared, so nothing is left behind.
async fn keeps_sessions(one: &mut PgConnection, options: &PgConnectOptions) -> sqlx::Result<bool> {
    async fn backend(connection: &mut PgConnection) -> sqlx::Result<i32> {
        connection.fetch_one("SELECT pg_backend_pid()").await?.try_get(0)
    }
    let mut other = options.connect().await?;
    let before = (backend(one).await?, backend(&mut other).await?);
    let (others, ones) = (backend(&mut other).await?, backend(one).await?);
    other.close().await?;
    Ok(before == (ones, others) && ones != others)
}
