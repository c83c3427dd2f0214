//! Keeps Postgres running while any process holds a [`Handle`] to it. Everything here blocks.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::data_dir::{CLUSTER, DataDir};
use super::locks::Lock;
use super::postmaster::{self, Launcher, Status};
use super::{Options, Role, log};

/// A server that has just been killed may take this long to release its lock.
const SERVER_LOCK_TIMEOUT: Duration = Duration::from_secs(1);
const WATCH_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(3);

pub struct Handle {
    dir: Arc<DataDir>,
    pub socket_dir: PathBuf,
    users_lock: Option<File>,
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _server_lock: Option<File>,
}

impl Handle {
    pub fn acquire(data_dir: &Path, options: &Options, role: Role) -> Result<Self> {
        ensure!(
            role == Role::Server || !matches!(data_dir.join(CLUSTER).try_exists(), Ok(false)),
            "there is no database in {}: set the server's --data-dir or --database-url",
            data_dir.display()
        );
        let dir = Arc::new(DataDir::open(data_dir)?);
        let _server_lock = match role {
            Role::Command => None,
            Role::Server => {
                Some(Lock::Server.try_lock_for(&dir, SERVER_LOCK_TIMEOUT)?.with_context(|| {
                    format!("another Fogwood server is already using {}", dir.path().display())
                })?)
            }
        };
        let (socket_dir, users_lock) = (dir.socket_dir()?, Some(Lock::Users.lock_shared(&dir)?));
        let mut handle =
            Self { dir: dir.clone(), socket_dir, users_lock, watcher: None, _server_lock };

        // Declare this after `handle`, so that on an error it is released before `drop` needs it.
        let _control = Lock::Control.lock(&dir)?;
        if role == Role::Command && postmaster::status(&dir) == Status::Ready {
            return Ok(handle);
        }
        let launcher = Launcher::new(&dir, options)?;
        launcher
            .initialise(&dir)
            .with_context(|| format!("cannot make a database in {}", dir.path().display()))?;
        rotate_log(&dir);
        launcher.ensure_running(&dir)?;
        if role == Role::Server {
            let (stop, stopped) = mpsc::channel();
            handle.watcher = Some((stop, thread::spawn(move || watch(&dir, &launcher, &stopped))));
        }
        Ok(handle)
    }

    fn stop_if_last(&mut self) -> Result<()> {
        let _control = Lock::Control.lock(&self.dir)?;
        self.users_lock = None;
        match Lock::Users.try_lock_for(&self.dir, Duration::ZERO)? {
            Some(_exclusive) => postmaster::stop(&self.dir),
            None => Ok(()),
        }
    }
}

impl Drop for Handle {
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

fn rotate_log(dir: &DataDir) {
    if let Err(error) = log::rotate(&dir.log()) {
        tracing::warn!(%error, "could not rotate postgres.log");
    }
}

/// Rotates the log, and restarts Postgres if it dies. Returns when `stopped`'s sender is dropped.
fn watch(dir: &DataDir, launcher: &Launcher, stopped: &mpsc::Receiver<()>) {
    let check = || {
        let _control = Lock::Control.lock(dir)?;
        rotate_log(dir);
        let exited = Lock::Postgres.try_lock_for(dir, Duration::ZERO)?.is_some();
        if exited && postmaster::status(dir) == Status::Down {
            tracing::warn!("the private Postgres has stopped, so starting it again");
            launcher.ensure_running(dir)?;
        }
        anyhow::Ok(())
    };
    let mut pause = WATCH_INTERVAL;
    while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        pause = WATCH_INTERVAL;
        if let Err(error) = check() {
            tracing::error!(error = format!("{error:#}"), "could not start the private Postgres");
            pause = RETRY_INTERVAL;
        }
    }
}
