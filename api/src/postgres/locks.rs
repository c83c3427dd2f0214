//! The file locks by which processes share a data directory. The system frees a lock when its
//! holder dies, so none is ever stale, and neither a zombie nor a reused process id can mislead.

use std::fs::{DirBuilder, File, TryLockError};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::POLL;
use super::directory::Directory;

#[derive(Clone, Copy)]
pub enum Lock {
    /// Held by the one server.
    Server,
    /// Shared by every process that uses the database.
    Users,
    /// Held while deciding to start or stop Postgres, and while doing it.
    Control,
    /// Held by Postgres, whose processes all inherit it as their standard input. Its file has the
    /// id of the last postmaster that Fogwood started.
    Postgres,
}

impl Lock {
    pub fn path(self, dir: &Directory) -> PathBuf {
        dir.path().join("locks").join(match self {
            Self::Server => "server",
            Self::Users => "users",
            Self::Control => "control",
            Self::Postgres => "postgres",
        })
    }

    pub fn take(self, dir: &Directory) -> Result<File> {
        let file = self.open(dir)?;
        file.lock().with_context(|| self.failure(dir))?;
        Ok(file)
    }

    pub fn share(self, dir: &Directory) -> Result<File> {
        let file = self.open(dir)?;
        file.lock_shared().with_context(|| self.failure(dir))?;
        Ok(file)
    }

    /// `None` if another process still holds the lock after `patience`.
    pub fn take_within(self, dir: &Directory, patience: Duration) -> Result<Option<File>> {
        let (file, began) = (self.open(dir)?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::WouldBlock) if began.elapsed() < patience => sleep(POLL),
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error).context(self.failure(dir)),
            }
        }
    }

    fn open(self, dir: &Directory) -> Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let made = DirBuilder::new().recursive(true).mode(0o700).create(dir.path().join("locks"));
        made.and_then(|()| options.open(self.path(dir))).with_context(|| self.failure(dir))
    }

    fn failure(self, dir: &Directory) -> String {
        format!("cannot lock {}", self.path(dir).display())
    }
}
