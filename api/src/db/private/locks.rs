//! File locks that coordinate the processes on a data directory. The system releases a lock when
//! its holder dies, so unlike a pid file it is never stale.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::POLL_INTERVAL;
use super::data_dir::DataDir;

#[derive(Clone, Copy)]
pub enum Lock {
    /// Held by the server, to keep a second server out.
    Server,
    /// Shared by every process that uses the database.
    Users,
    /// Held while deciding to start or stop Postgres, and while doing it.
    Control,
    /// Held by every Postgres process, which inherits it as standard input. The file contains the
    /// pid of the last postmaster that Fogwood started.
    Postgres,
}

impl Lock {
    pub fn path(self, dir: &DataDir) -> PathBuf {
        dir.path().join("locks").join(match self {
            Self::Server => "server",
            Self::Users => "users",
            Self::Control => "control",
            Self::Postgres => "postgres",
        })
    }

    pub fn lock(self, dir: &DataDir) -> Result<File> {
        let file = self.open(dir)?;
        file.lock().with_context(|| self.error_message(dir))?;
        Ok(file)
    }

    pub fn lock_shared(self, dir: &DataDir) -> Result<File> {
        let file = self.open(dir)?;
        file.lock_shared().with_context(|| self.error_message(dir))?;
        Ok(file)
    }

    /// `None` if another process still holds the lock after `timeout`.
    pub fn try_lock_for(self, dir: &DataDir, timeout: Duration) -> Result<Option<File>> {
        let (file, started) = (self.open(dir)?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::WouldBlock) if started.elapsed() < timeout => {
                    sleep(POLL_INTERVAL)
                }
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => {
                    return Err(error).context(self.error_message(dir));
                }
            }
        }
    }

    fn open(self, dir: &DataDir) -> Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let made = DirBuilder::new().recursive(true).mode(0o700).create(dir.path().join("locks"));
        made.and_then(|()| options.open(self.path(dir))).with_context(|| self.error_message(dir))
    }

    fn error_message(self, dir: &DataDir) -> String {
        format!("cannot lock {}", self.path(dir).display())
    }
}
