//! Keeping to quotas, even for requests that arrive together.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use fogwood_engine::PlayerId;
use tokio::sync::{Mutex, MutexGuard, TryLockError};

use super::Service;
use crate::error::{Code, Result};

/// How long a request queues for its turn.
const PATIENCE: Duration = Duration::from_secs(5);

/// How many games one player may host at a time.
#[derive(Clone, Copy)]
pub struct Quota {
    pub open: i64,
    pub unfinished: i64,
}

/// Held from counting what a player has until one more is stored, or requests that arrive together
/// would all find room. Where nobody is counted, there is nothing to hold.
type Turn<'a> = Option<MutexGuard<'a, ()>>;

/// Players share these by hash, so that there is no table to grow.
pub struct Turns {
    locks: [Mutex<()>; 256],
    hasher: RandomState,
}

impl Turns {
    pub(super) fn new() -> Self {
        Self { locks: std::array::from_fn(|_| Mutex::new(())), hasher: RandomState::new() }
    }

    pub async fn take(&self, counted: Option<PlayerId>) -> Result<Turn<'_>> {
        let Some(player) = counted else { return Ok(None) };
        let held = tokio::time::timeout(PATIENCE, self.of(player).lock()).await;
        held.map(Some).map_err(|_| Code::OVERLOADED.because("too many requests are queued for you"))
    }

    pub(super) fn try_take(&self, counted: Option<PlayerId>) -> Result<Turn<'_>, TryLockError> {
        counted.map(|player| self.of(player).try_lock()).transpose()
    }

    fn of(&self, player: PlayerId) -> &Mutex<()> {
        &self.locks[self.hasher.hash_one(player) as usize % self.locks.len()]
    }
}

impl Service {
    pub(super) async fn check_quota(&self, host: PlayerId, quota: Quota) -> Result<()> {
        let (open, unfinished) = self.store.count_hosted(host).await?;
        for (count, most, kind) in
            [(open, quota.open, "open"), (unfinished, quota.unfinished, "unfinished")]
        {
            if count >= most {
                return Err(Code::QUOTA_EXCEEDED
                    .because(format!("a player can host {most} {kind} games at a time")));
            }
        }
        Ok(())
    }
}
