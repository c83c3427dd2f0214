//! How much a player may have at a time, even when their requests arrive together.

use fogwood_engine::PlayerId;

use crate::db;
use crate::error::{Code, Result};
use crate::locks::{KeyGuard, KeyedLocks};

#[derive(Clone, Copy)]
pub struct Quota {
    pub most: usize,
    /// In the plural.
    pub what: &'static str,
}

impl Quota {
    pub(super) fn check(self, has: usize) -> Result<()> {
        let Self { most, what } = self;
        if has >= most {
            let detail = format!("a player can have {most} {what} at a time");
            return Err(Code::QUOTA_EXCEEDED.because(detail));
        }
        Ok(())
    }
}

pub struct Quotas {
    pub enforced: bool,
    locks: KeyedLocks<PlayerId>,
}

impl Quotas {
    pub(super) fn new(enforced: bool) -> Self {
        Self { enforced, locks: KeyedLocks::default() }
    }

    /// Hold this from counting what the player has until one more is stored, in a task that a
    /// dropped request cannot cancel. Otherwise requests that arrive together would all find room.
    pub async fn lock(&self, player: PlayerId) -> db::Result<Option<KeyGuard<PlayerId>>> {
        if !self.enforced {
            return Ok(None);
        }
        Ok(Some(tokio::time::timeout(db::TIMEOUT * 2, self.locks.lock(player)).await?))
    }

    /// Refuses one more to a player who already `has` this many.
    pub fn check(&self, quota: Quota, has: usize) -> Result<()> {
        if self.enforced { quota.check(has) } else { Ok(()) }
    }
}
