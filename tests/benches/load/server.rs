//! The release binary as a child process, and what it and its Postgres use.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

pub struct Server {
    pub address: String,
    /// Its database.
    pub url: String,
    process: Child,
}

impl Server {
    /// The first node on `dir`, which runs the private Postgres with its usual settings.
    pub fn start(dir: &Path) -> Result<Self> {
        Self::launch(dir, "fogwood", false, false)
    }

    /// Another node on that Postgres, with an empty cache.
    pub fn join(dir: &Path, database: &str) -> Result<Self> {
        Self::launch(dir, database, true, false)
    }

    /// The same, with the default limits.
    pub fn join_with_limits(dir: &Path) -> Result<Self> {
        Self::launch(dir, "fogwood", true, true)
    }

    /// But for its `limits`, everything is as by default, each request logged too.
    fn launch(dir: &Path, database: &str, by_url: bool, limits: bool) -> Result<Self> {
        let url = format!(
            "postgres://fogwood@localhost/{database}?host={}",
            dir.join("data/postgres").display()
        );
        let binary =
            std::env::var_os("FOGWOOD_BENCH_BIN").unwrap_or(env!("CARGO_BIN_EXE_fogwood").into());
        let mut command = Command::new(binary);
        command
            .args(["--listen", "127.0.0.1:0", "--data-dir"])
            .arg(dir.join("data"))
            .args((!limits).then_some("--no-rate-limits"));
        command
            .env_remove("DATABASE_URL")
            .env("FOGWOOD_DATABASE_URL", if by_url { &url } else { "" });
        let log = dir.join("log");
        command
            .stdout(Stdio::piped())
            .stderr(File::options().create(true).append(true).open(&log)?);
        let mut server = Self { address: String::new(), url, process: command.spawn()? };
        let mut greeting = String::new();
        BufReader::new(server.process.stdout.as_mut().context("no output")?)
            .read_line(&mut greeting)?;
        let failure = || {
            format!("the server did not start: {}", fs::read_to_string(&log).unwrap_or_default())
        };
        server.address = greeting.trim().split_once("http://").with_context(failure)?.1.to_owned();
        Ok(server)
    }

    /// Runs statements, and gives the number in the last row, if there is one.
    pub async fn sql(&self, sql: &str) -> Result<f64> {
        let mut connection = PgConnection::connect(&self.url).await?;
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await?;
        connection.close().await?;
        Ok(rows.last().map_or(Ok(0.0), |row| row.try_get(0))?)
    }

    pub fn usage(&self) -> Usage {
        Usage::of(self.process.id())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = kill(Pid::from_raw(self.process.id().cast_signed()), Signal::SIGTERM);
        let _ = self.process.wait();
    }
}

/// What processes have used, as Linux tells it. Elsewhere it is all zero.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Shared pages are divided among those who share them.
    pub mib: f64,
}

impl Usage {
    pub fn of(pid: u32) -> Self {
        let read = |file| fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
        let (stat, memory) = (read("stat"), read("smaps_rollup"));
        let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
        let ticks: u64 =
            fields.skip(11).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum();
        let kib = memory
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok());
        Self { cpu: Duration::from_millis(ticks * 10), mib: kib.unwrap_or(0.0) / 1024.0 }
    }

    /// Every live process of the private Postgres on `dir`.
    pub fn of_postgres(dir: &Path) -> Self {
        let first_line =
            fs::read_to_string(dir.join("data/postgres/postmaster.pid")).unwrap_or_default();
        let pid = first_line.lines().next().unwrap_or_default();
        let children =
            fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
        let all = children
            .split_whitespace()
            .chain([pid])
            .filter_map(|pid| pid.parse().ok())
            .map(Self::of);
        all.fold(Self::default(), |sum, one| Self {
            cpu: sum.cpu + one.cpu,
            mib: sum.mib + one.mib,
        })
    }
}
