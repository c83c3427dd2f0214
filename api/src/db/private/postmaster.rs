//! Makes the cluster, and starts and stops Postgres. The caller holds [`Lock::Control`].

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::binaries::Binaries;
use super::data_dir::{CLUSTER, DataDir, socket_path};
use super::locks::Lock;
use super::user::SystemUser;
use super::{NAME, Options, POLL_INTERVAL, PORT, TIMEOUT, log};

/// Given on the command line, where `postgresql.conf` cannot override them.
const SETTINGS: &[&str] = &[
    "fsync=on",
    // On macOS, only this method flushes the drive's own cache.
    #[cfg(target_os = "macos")]
    "wal_sync_method=fsync_writethrough",
    "synchronous_commit=on",
    "full_page_writes=on",
    "listen_addresses=",
    // Relative to the cluster, so that neither a path's length nor its commas matter.
    "unix_socket_directories=.",
    "unix_socket_permissions=0700",
    // An error's details quote rows, which may hold a seed.
    "log_error_verbosity=terse",
];

/// The user, programs and path that Postgres is started with.
pub struct Launcher {
    user: SystemUser,
    binaries: Binaries,
    /// The data directory, by a path that `user` has access to.
    data_dir: PathBuf,
}

impl Launcher {
    pub fn new(dir: &DataDir, options: &Options) -> Result<Self> {
        let user = SystemUser::for_cluster(&dir.cluster())?;
        let data_dir = dir.grant_access(user)?;
        Ok(Self { user, binaries: Binaries::find(dir, options, user)?, data_dir })
    }

    /// Creates the cluster if there is none, under a temporary name until `initdb` has finished.
    pub fn initialise(&self, dir: &DataDir) -> Result<()> {
        const TEMP_NAME: &str = "postgres.initdb";
        if dir.cluster_version()?.is_some() {
            return Ok(());
        }
        // The `initdb` of a killed server may still be running.
        let lock = Lock::Postgres.try_lock_for(dir, TIMEOUT)?;
        let lock = lock.context("a Postgres is running here, though its data has gone")?;
        tracing::info!(data_dir = %dir.path().display(), "making a new database");
        let temp = dir.path().join(TEMP_NAME);
        if temp.exists() {
            fs::remove_dir_all(&temp)?;
        }
        DirBuilder::new().mode(0o700).create(&temp)?;
        self.user.chown(&temp)?;

        let mut initdb = self.user.command(&self.binaries.initdb);
        initdb.arg("--pgdata").arg(self.data_dir.join(TEMP_NAME)).args(["--username", NAME]);
        initdb.args(["--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"]);
        let output = initdb.arg("--data-checksums").stdin(lock).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
        fs::rename(&temp, dir.cluster())?;
        Ok(File::open(dir.path())?.sync_all()?)
    }

    /// Starts Postgres unless it is already running, and waits until it is ready.
    pub fn ensure_running(&self, dir: &DataDir) -> Result<()> {
        let log_start = fs::metadata(dir.log()).map_or(0, |log| log.len());
        let (mut launched, mut waiting_since) = (false, Instant::now());
        loop {
            match status(dir) {
                Status::Ready => return Ok(()),
                // Crash recovery has no time limit.
                Status::NotReady => waiting_since = Instant::now(),
                Status::Down => {
                    if let Some(lock) = Lock::Postgres.try_lock_for(dir, Duration::ZERO)? {
                        if launched {
                            let log = log::read_from(&dir.log(), log_start)?;
                            bail!(
                                "Postgres did not start:\n{}",
                                String::from_utf8_lossy(&log).trim()
                            );
                        }
                        self.launch(dir, lock).context("cannot start Postgres")?;
                        launched = true;
                    }
                }
            }
            ensure!(
                waiting_since.elapsed() < TIMEOUT,
                "Postgres processes are running on {}, but do not answer: see {}",
                dir.cluster().display(),
                dir.log().display()
            );
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn launch(&self, dir: &DataDir, lock: File) -> Result<()> {
        remove_stale_files(dir)?;
        let log = log::open(&dir.log())?;
        let mut postgres = self.user.command(&self.binaries.postgres);
        postgres.arg("-D").arg(self.data_dir.join(CLUSTER)).args(["-p", &PORT.to_string()]);
        postgres.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        // A separate process group keeps Ctrl-C from Postgres, so that requests can finish first.
        postgres.process_group(0).stdin(lock).stdout(log.try_clone()?).stderr(log);
        let mut child = postgres.spawn()?;
        let pid = child.id();
        thread::spawn(move || child.wait());
        Ok(fs::write(Lock::Postgres.path(dir), pid.to_string())?)
    }
}

#[derive(PartialEq)]
pub enum Status {
    /// Nothing listens on the socket.
    Down,
    /// Starting, recovering or stopping.
    NotReady,
    Ready,
}

pub fn status(dir: &DataDir) -> Status {
    const STATUS_LINE: usize = 7;
    // Check the socket first: until a postmaster listens, the pid file may be a dead one's.
    if !dir.socket_dir().is_ok_and(|dir| UnixStream::connect(socket_path(&dir)).is_ok()) {
        Status::Down
    } else if pid_file_line(dir, STATUS_LINE).is_some_and(|status| status == "ready") {
        Status::Ready
    } else {
        Status::NotReady
    }
}

/// Asks for a fast shutdown, and waits until every process has gone.
pub fn stop(dir: &DataDir) -> Result<()> {
    // Signal only a postmaster that is listening. Otherwise the pid may be another process's.
    if status(dir) != Status::Down {
        let pid = pid_file_line(dir, 0).and_then(|pid| pid.parse().ok()).filter(|&pid| pid > 1);
        kill(Pid::from_raw(pid.context("postmaster.pid names no process")?), Signal::SIGINT)?;
    }
    Lock::Postgres.try_lock_for(dir, TIMEOUT)?.context("it is still running")?;
    Ok(())
}

/// Removes the lock files of the last postmaster that Fogwood started. The caller holds
/// [`Lock::Postgres`], so that postmaster is dead, but Postgres would refuse to start if its pid is
/// a zombie or has been reused. Files with any other pid are left alone.
fn remove_stale_files(dir: &DataDir) -> Result<()> {
    let our_pid = fs::read_to_string(Lock::Postgres.path(dir))?;
    let socket_lock = socket_path(&dir.cluster()).with_added_extension("lock");
    for file in [socket_lock, dir.cluster().join("postmaster.pid")] {
        if fs::read_to_string(&file).is_ok_and(|text| text.lines().next() == Some(&our_pid)) {
            fs::remove_file(file)?;
        }
    }
    Ok(())
}

fn pid_file_line(dir: &DataDir, line: usize) -> Option<String> {
    let text = fs::read_to_string(dir.cluster().join("postmaster.pid")).ok()?;
    Some(text.lines().nth(line)?.trim().to_owned())
}
