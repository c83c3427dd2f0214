//! Makes the cluster, and starts and stops Postgres. The caller holds [`Lock::Control`].

use std::fs::{self, DirBuilder, File};
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::account::Account;
use super::binaries::Binaries;
use super::directory::{CLUSTER, Directory, socket_in};
use super::locks::Lock;
use super::{NAME, PATIENCE, POLL, PORT};

/// Given on the command line, where `postgresql.conf` cannot override them.
const SETTINGS: [&str; 7] = [
    "fsync=on",
    "synchronous_commit=on",
    "full_page_writes=on",
    "listen_addresses=",
    // Relative to the cluster, so that neither a path's length nor its commas matter.
    "unix_socket_directories=.",
    "unix_socket_permissions=0700",
    // An error's details quote rows, which may hold a seed.
    "log_error_verbosity=terse",
];

/// All that it takes to start Postgres on a directory.
pub struct Launcher {
    account: Account,
    binaries: Binaries,
    /// The data directory, by a path that the account can follow.
    data_dir: PathBuf,
}

impl Launcher {
    pub fn new(dir: &Directory, binaries: Option<&Path>) -> Result<Self> {
        let account = Account::for_cluster(&dir.cluster())?;
        let data_dir = dir.open_to(account)?;
        Ok(Self { account, binaries: Binaries::find(dir, binaries, account)?, data_dir })
    }

    /// Makes the cluster if there is none. It takes its name only once it is whole.
    pub fn initialise(&self, dir: &Directory) -> Result<()> {
        const DRAFT: &str = "postgres.initdb";
        if dir.cluster_version()?.is_some() {
            return Ok(());
        }
        // The `initdb` of a killed server may still be at work.
        let running = Lock::Postgres.take_within(dir, PATIENCE)?;
        let running = running.context("a Postgres is running here, though its data has gone")?;
        tracing::info!(data_dir = %dir.path().display(), "making a new database");
        let draft = dir.path().join(DRAFT);
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        DirBuilder::new().mode(0o700).create(&draft)?;
        self.account.take_ownership(&draft)?;

        let mut initdb = self.account.command(&self.binaries.initdb);
        initdb.arg("--pgdata").arg(self.data_dir.join(DRAFT)).args(["--username", NAME]);
        initdb.args(["--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"]);
        let output = initdb.arg("--data-checksums").stdin(running).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        fs::rename(&draft, dir.cluster())?;
        Ok(File::open(dir.path())?.sync_all()?)
    }

    /// Returns once a Postgres is ready, be it one that was running or one started here.
    pub fn ensure_running(&self, dir: &Directory) -> Result<()> {
        let log_start = fs::metadata(dir.log()).map_or(0, |log| log.len());
        let (mut launched, mut waiting_since) = (false, Instant::now());
        loop {
            match status(dir) {
                Status::Ready => return Ok(()),
                // Recovery takes as long as it takes.
                Status::Busy => waiting_since = Instant::now(),
                Status::Silent => {
                    if let Some(running) = Lock::Postgres.take_within(dir, Duration::ZERO)? {
                        if launched {
                            bail!("Postgres did not start:\n{}", log_since(dir, log_start)?.trim());
                        }
                        self.launch(dir, running).context("cannot start Postgres")?;
                        launched = true;
                    }
                }
            }
            ensure!(
                waiting_since.elapsed() < PATIENCE,
                "Postgres processes are running on {}, but do not answer: see {}",
                dir.cluster().display(),
                dir.log().display()
            );
            thread::sleep(POLL);
        }
    }

    fn launch(&self, dir: &Directory, running: File) -> Result<()> {
        remove_stale_files(dir)?;
        let log = File::options().append(true).create(true).mode(0o600).open(dir.log())?;
        let mut postgres = self.account.command(&self.binaries.postgres);
        postgres.arg("-D").arg(self.data_dir.join(CLUSTER)).args(["-p", &PORT.to_string()]);
        postgres.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        // In a group of its own it does not hear Ctrl-C, so the server can drain first.
        postgres.process_group(0).stdin(running).stdout(log.try_clone()?).stderr(log);
        let mut child = postgres.spawn()?;
        let pid = child.id();
        thread::spawn(move || child.wait());
        Ok(fs::write(Lock::Postgres.path(dir), pid.to_string())?)
    }
}

#[derive(PartialEq)]
pub enum Status {
    /// Nothing listens on the socket.
    Silent,
    /// Starting, recovering or stopping.
    Busy,
    Ready,
}

pub fn status(dir: &Directory) -> Status {
    const STATUS_LINE: usize = 7;
    // In this order, since a postmaster replaces a dead one's file before it listens.
    if !dir.socket_dir().is_ok_and(|dir| UnixStream::connect(socket_in(&dir)).is_ok()) {
        Status::Silent
    } else if pid_file_line(dir, STATUS_LINE).is_some_and(|status| status == "ready") {
        Status::Ready
    } else {
        Status::Busy
    }
}

/// Asks for a fast shutdown, and waits until every process has gone.
pub fn stop(dir: &Directory) -> Result<()> {
    // Only a postmaster that listens is known to be the process that its file names.
    if status(dir) != Status::Silent {
        let pid = pid_file_line(dir, 0).and_then(|pid| pid.parse().ok()).filter(|&pid| pid > 1);
        kill(Pid::from_raw(pid.context("postmaster.pid names no process")?), Signal::SIGINT)?;
    }
    Lock::Postgres.take_within(dir, PATIENCE)?.context("it is still running")?;
    Ok(())
}

/// Postgres will not start while the process in its lock files exists, even as a zombie or as a
/// stranger with the same id. With [`Lock::Postgres`] in hand, the one that Fogwood started is known
/// to be dead. The files of a Postgres that somebody else started are left for Postgres to judge.
fn remove_stale_files(dir: &Directory) -> Result<()> {
    let ours = fs::read_to_string(Lock::Postgres.path(dir))?;
    let socket_lock = socket_in(&dir.cluster()).with_added_extension("lock");
    for file in [socket_lock, dir.cluster().join("postmaster.pid")] {
        if fs::read_to_string(&file).is_ok_and(|text| text.lines().next() == Some(&ours)) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn pid_file_line(dir: &Directory, line: usize) -> Option<String> {
    let text = fs::read_to_string(dir.cluster().join("postmaster.pid")).ok()?;
    Some(text.lines().nth(line)?.trim().to_owned())
}

fn log_since(dir: &Directory, start: u64) -> Result<String> {
    let (mut log, mut text) = (File::open(dir.log())?, Vec::new());
    log.seek(SeekFrom::Start(start))?;
    log.read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
