//! What a channel's attempts say of it: whether it is slow, and whether to stop sending to it.

use uuid::Uuid;

use super::outcome::Outcome;
use super::{Channel, Channels};
use crate::db::{self, Db, lease};
use crate::error::Result;

impl Channel {
    /// Disables it if its receiver is gone, or has failed for three days. That takes a dozen
    /// attempts too, so that the server's own downtime is not held against it.
    pub(super) async fn note(&self, db: &Db, outcome: &Outcome) -> db::Result<()> {
        let Some(error) = &outcome.error else { return self.note_success(db, outcome.slow).await };
        let query = sqlx::query_as(
            "UPDATE channels
             SET slow = $2, failures = failures + 1, failing_since = coalesce(failing_since, now()),
                 disabled_reason = coalesce(disabled_reason, CASE
                     WHEN $3 THEN $4
                     WHEN failures + 1 >= 12 AND failing_since < now() - interval '3 days'
                         THEN 'every attempt failed for three days'
                 END)
             WHERE id = $1",
        );
        db.run(query.bind(self.id).bind(outcome.slow).bind(outcome.gone).bind(error)).await
    }

    async fn note_success(&self, db: &Db, slow: bool) -> db::Result<()> {
        if self.failures == 0 && self.slow == slow {
            return Ok(());
        }
        let query = sqlx::query_as(
            "UPDATE channels SET slow = $2, failures = 0, failing_since = NULL WHERE id = $1",
        );
        db.run(query.bind(self.id).bind(slow)).await
    }
}

impl Channels {
    /// Gives a channel a fresh start, and returns once every node queues notices for it.
    pub async fn enable(&self, id: Uuid) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE channels SET disabled_reason = NULL, failures = 0, failing_since = NULL
             WHERE id = $1",
        );
        self.db.run(query.bind(id)).await?;
        lease::wait_out().await;
        Ok(())
    }
}
