//! Making sure that a synchronous standby has what a node is about to tell of.
//!
//! A commit that waits for a standby becomes visible if that wait is cancelled or Postgres restarts,
//! although a failover would lose it. The log is replicated in order, so a later commit that does
//! reach the standby confirms it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Batcher, Db, Error, Result, TIMEOUT};
use crate::locks::lock;

/// A commit that took longer than this may have returned only because its wait was cancelled.
pub(super) const PROMPT: Duration = Duration::from_millis(100);

/// Commits a message that changes no table. Postgres does not notice that the client of a waiting
/// commit has gone, so this also ends the earlier confirmations that were given up.
const CONFIRM: &str = "SELECT pg_logical_emit_message(true, 'fogwood', '')::text, (
    SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
    WHERE wait_event = 'SyncRep' AND query = current_query() AND usename = current_user
        AND query_start < now() - interval '3 s')";

const STALLED: &str = "its synchronous standby does not confirm commits";

pub(super) struct Standby {
    configured: AtomicBool,
    /// When the latest confirmation failed, if it did.
    failed_at: Arc<Mutex<Option<Instant>>>,
    confirmations: Batcher<(), ()>,
}

impl Standby {
    /// `db` is a pool for confirmations alone.
    pub fn new(db: Db) -> Self {
        let failed_at = Arc::<Mutex<_>>::default();
        let shared = Arc::clone(&failed_at);
        let confirmations = Batcher::spawn(move |_| {
            let (db, failed_at) = (db.clone(), Arc::clone(&shared));
            async move {
                let began = Instant::now();
                let mut outcome = db.run(sqlx::query_as(CONFIRM)).await;
                if outcome.is_ok() && began.elapsed() > PROMPT {
                    outcome = db.run(sqlx::query_as(CONFIRM)).await;
                }
                *lock(&failed_at) = outcome.is_err().then(Instant::now);
                outcome
            }
        });
        Self { configured: AtomicBool::default(), failed_at, confirmations }
    }

    pub fn set_configured(&self, configured: bool) {
        self.configured.store(configured, Relaxed);
    }

    /// Refuses a statement while the standby is stalled, since each write would leave a process
    /// waiting in Postgres.
    pub fn admit(&self) -> Result<()> {
        // A node's pulse confirms again well within this time.
        let is_recent = |failure: Instant| failure.elapsed() < TIMEOUT * 2;
        if self.configured.load(Relaxed) && lock(&self.failed_at).is_some_and(is_recent) {
            return Err(Error::Refused(STALLED.to_owned()));
        }
        Ok(())
    }

    /// Returns once the standby, if there is one, has all that was visible before this call.
    pub async fn confirm(&self) -> Result<()> {
        if self.configured.load(Relaxed) {
            let confirmed = self.confirmations.submit(()).await;
            confirmed.map_err(|error| Error::Unavailable(format!("{STALLED} ({error})")))?;
        }
        Ok(())
    }
}
