//! One process's share in a running Postgres. Everything here blocks.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Role;
use super::directory::{CLUSTER, Directory};
use super::locks::Lock;
use super::postmaster::{self, Launcher, Status};

/// A server that has just been killed may take this long to let go of its lock.
const HANDOVER: Duration = Duration::from_secs(1);
const WATCH_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_secs(3);

pub struct Lease {
    dir: Arc<Directory>,
    socket_dir: PathBuf,
    share: Option<File>,
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _server: Option<File>,
}

impl Lease {
    pub fn take(data_dir: &Path, binaries: Option<&Path>, role: Role) -> Result<Self> {
        ensure!(
            role == Role::Server || !matches!(data_dir.join(CLUSTER).try_exists(), Ok(false)),
            "there is no database in {}: set the server's --data-dir or --database-url",
            data_dir.display()
        );
        let dir = Arc::new(Directory::open(data_dir)?);
        let server = match role {
            Role::Command => None,
            Role::Server => Some(Lock::Server.take_within(&dir, HANDOVER)?.with_context(|| {
                format!("another Fogwood server is already using {}", dir.path().display())
            })?),
        };
        let (socket_dir, share) = (dir.socket_dir()?, Some(Lock::Users.share(&dir)?));
        let mut lease =
            Self { dir: dir.clone(), socket_dir, share, watcher: None, _server: server };

        // Taken after `lease` is made, so that an error frees it before `drop` asks for it again.
        let _control = Lock::Control.take(&dir)?;
        if role == Role::Command && postmaster::status(&dir) == Status::Ready {
            return Ok(lease);
        }
        let launcher = Launcher::new(&dir, binaries)?;
        launcher
            .initialise(&dir)
            .with_context(|| format!("cannot make a database in {}", dir.path().display()))?;
        launcher.ensure_running(&dir)?;
        if role == Role::Server {
            let (stop, stopped) = mpsc::channel();
            lease.watcher = Some((stop, thread::spawn(move || watch(&dir, &launcher, &stopped))));
        }
        Ok(lease)
    }

    pub fn socket_dir(&self) -> &Path {
        &self.socket_dir
    }

    fn stop_if_last(&mut self) -> Result<()> {
        let _control = Lock::Control.take(&self.dir)?;
        self.share = None;
        match Lock::Users.take_within(&self.dir, Duration::ZERO)? {
            Some(_alone) => postmaster::stop(&self.dir),
            None => Ok(()),
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((stop, watcher)) = self.watcher.take() {
            drop(stop);
            watcher.join().ok();
        }
        if let Err(error) = self.stop_if_last() {
            tracing::warn!(error = format!("{error:#}"), "could not stop the private Postgres");
        }
    }
}

/// Starts Postgres again whenever it dies, until the sender of `stopped` is dropped.
fn watch(dir: &Directory, launcher: &Launcher, stopped: &mpsc::Receiver<()>) {
    let revive = || {
        let _control = Lock::Control.take(dir)?;
        let gone = Lock::Postgres.take_within(dir, Duration::ZERO)?.is_some();
        if gone && postmaster::status(dir) == Status::Silent {
            tracing::warn!("the private Postgres has stopped, so starting it again");
            launcher.ensure_running(dir)?;
        }
        anyhow::Ok(())
    };
    let mut pause = WATCH_EVERY;
    while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        pause = WATCH_EVERY;
        if let Err(error) = revive() {
            tracing::error!(error = format!("{error:#}"), "could not start the private Postgres");
            pause = RETRY_AFTER;
        }
    }
}
