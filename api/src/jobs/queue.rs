//! The queue's statements. None costs more as other owners' backlogs grow. Each that writes names
//! one job, so that on Citus it commits on one worker.

use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::Timestamp;
use uuid::Uuid;

use super::{Job, Jobs, NewJob};
use crate::db::{Query, Result, Transaction};

/// How many jobs one look makes ready, and the most that it counts.
const MOST_PROMOTED: usize = 256;
const MOST_COUNTED: i64 = 10_000;
const JOBS_IN_PAGE: usize = 64;

/// A job's subject and slot.
type Key = (Uuid, Uuid);

/// Matches the job whose key is `$1` and `$2`, if it meets a condition and is not locked.
macro_rules! unlocked_if {
    ($condition:literal) => {
        concat!(
            " WHERE subject = $1 AND slot = (SELECT slot FROM jobs WHERE subject = $1 AND slot = $2 AND ",
            $condition,
            " FOR UPDATE SKIP LOCKED)"
        )
    };
}

/// Stores `job`. If its slot is taken, `replace` says which of the two stays.
fn insert(job: &NewJob, replace: bool) -> Query<'_, ()> {
    let query = sqlx::query_as(
        "INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, ready)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (subject, slot) DO UPDATE
         SET kind = $3, owner = $4, payload = $5, due_at = $6, ready = $7, claim = NULL, failures = 0,
             queued_at = excluded.queued_at
         WHERE $8",
    );
    let NewJob { subject, slot, kind, owner, payload, due_at, ready } = job;
    query
        .bind(subject)
        .bind(slot)
        .bind(kind)
        .bind(owner)
        .bind(payload)
        .bind(due_at)
        .bind(ready)
        .bind(replace)
}

impl Jobs {
    /// Stores a job that follows from no event. One that does is written by its append.
    pub async fn add(&self, job: NewJob) -> Result<()> {
        self.db.run(insert(&job, true)).await?;
        self.announce(&job);
        Ok(())
    }

    /// The same, unless its slot is taken.
    pub async fn add_if_absent(&self, job: NewJob) -> Result<()> {
        self.db.run(insert(&job, false)).await?;
        self.announce(&job);
        Ok(())
    }

    /// How often the job in this one's slot has failed, if there is one.
    pub async fn failures(&self, job: &NewJob) -> Result<Option<i32>> {
        let query = sqlx::query_as("SELECT failures FROM jobs WHERE subject = $1 AND slot = $2");
        Ok(self.db.first(query.bind(job.subject).bind(job.slot)).await?.map(|(count,)| count))
    }

    /// If the job in this one's slot waits for another owner's turn, gives it to this one's owner,
    /// provided that they have no other of its kind.
    pub async fn adopt_if_idle(&self, job: &NewJob) -> Result<()> {
        if !self.pending(&[&job.kind], job.owner, 1).await?.is_empty() {
            return Ok(());
        }
        let query = sqlx::query_as(
            "UPDATE jobs SET owner = $3 WHERE subject = $1 AND slot = $2 AND ready RETURNING true",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(job.owner);
        if self.db.first::<(bool,)>(query).await?.is_some() {
            self.announce(job);
        }
        Ok(())
    }

    /// Keeps a running job claimed `until` then.
    pub async fn extend(&self, job: &Job, until: Timestamp) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE jobs SET due_at = $4 WHERE subject = $1 AND slot = $2 AND claim = $3",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(job.claim);
        self.db.run(query.bind(DateTime::from(until))).await
    }

    /// Stores jobs with the change that they follow from. [`Jobs::announce`] them after its commit.
    pub async fn add_in(&self, transaction: &mut Transaction, jobs: &[NewJob]) -> Result<()> {
        for job in jobs {
            transaction.run(insert(job, true)).await?;
        }
        Ok(())
    }

    /// Commits a change with the jobs that follow from it.
    pub async fn commit_with(&self, mut transaction: Transaction, jobs: &[NewJob]) -> Result<()> {
        self.add_in(&mut transaction, jobs).await?;
        transaction.commit().await?;
        jobs.iter().for_each(|job| self.announce(job));
        Ok(())
    }

    /// The payloads of an owner's latest `most` jobs of these kinds.
    pub async fn pending(&self, kinds: &[&str], owner: Uuid, most: i64) -> Result<Vec<String>> {
        let query = sqlx::query_as(
            "SELECT payload FROM jobs
             WHERE kind = ANY ($1) AND ready IN (true, false) AND owner = $2 AND due_at IS NOT NULL
             ORDER BY queued_at DESC LIMIT $3",
        );
        let rows = self.db.all(query.bind(kinds).bind(owner).bind(most)).await?;
        Ok(rows.into_iter().map(|(payload,)| payload).collect())
    }

    /// Deletes all but an owner's latest `most` jobs of these kinds, and gives their payloads. One
    /// that is running is left to finish.
    pub async fn trim(&self, kinds: &[&str], owner: Uuid, most: i64) -> Result<Vec<String>> {
        let query = sqlx::query_as(
            "SELECT subject, slot FROM jobs WHERE kind = ANY ($1) AND ready IN (true, false) AND owner = $2
             ORDER BY queued_at DESC OFFSET $3",
        );
        let surplus: Vec<Key> = self.db.all(query.bind(kinds).bind(owner).bind(most)).await?;
        let mut payloads = Vec::new();
        for (subject, slot) in surplus {
            let sql =
                concat!("DELETE FROM jobs", unlocked_if!("claim IS NULL"), " RETURNING payload");
            let deleted = self.db.first(sqlx::query_as(sql).bind(subject).bind(slot)).await?;
            payloads.extend(deleted.map(|(payload,): (String,)| payload));
        }
        Ok(payloads)
    }

    /// Whether `job` is stored, and comes due at most `grace` after its `due_at`. One that is overdue
    /// may also be put off by a claim, or by the pause after its failures.
    pub async fn will_run(&self, job: &NewJob, grace: Duration) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT FROM jobs WHERE subject = $1 AND slot = $2 AND kind = $3 AND (ready OR due_at <= greatest(
                 $4 + $5, now() + interval '1 minute' + interval '1 s' * 2 ^ least(failures, 20)))",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(&job.kind).bind(job.due_at);
        Ok(self.db.first::<()>(query.bind(grace)).await?.is_some())
    }

    /// Makes the jobs that have been due longest ready, and says whether more may be due at `now`.
    pub(super) async fn promote(&self, kind: &str, now: Timestamp) -> Result<bool> {
        let now = DateTime::from(now);
        let query = sqlx::query_as(
            "SELECT subject, slot FROM jobs WHERE kind = $1 AND NOT ready AND due_at <= $2
             ORDER BY due_at LIMIT $3",
        );
        let due: Vec<Key> =
            self.db.all(query.bind(kind).bind(now).bind(MOST_PROMOTED as i64)).await?;
        let mut promoted = 0;
        for (subject, slot) in due {
            let query = sqlx::query_as(concat!(
                "UPDATE jobs SET ready = true, claim = NULL",
                unlocked_if!("NOT ready AND due_at <= $3"),
                " RETURNING true"
            ));
            promoted += self.db.all::<()>(query.bind(subject).bind(slot).bind(now)).await?.len();
        }
        Ok(promoted > MOST_PROMOTED / 2)
    }

    /// How many jobs are ready, up to a bound, and how many have been set aside.
    pub(super) async fn count(&self, kind: &str) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "SELECT (SELECT count(*) FROM (SELECT 1 FROM jobs WHERE kind = $1 AND ready LIMIT $2) it),
                 (SELECT count(*) FROM jobs WHERE kind = $1 AND NOT ready AND due_at IS NULL)",
        );
        Ok(self.db.first(query.bind(kind).bind(MOST_COUNTED)).await?.unwrap_or_default())
    }

    /// Claims the oldest ready job of each of the next `most` owners after `last`, but for those
    /// who are `busy`, and adds each to `claimed` at once. They come due again at `until`.
    pub(super) async fn claim(
        &self,
        kind: &str,
        (mut last, busy): (Option<Uuid>, Vec<Uuid>),
        most: usize,
        until: Timestamp,
        claimed: &mut Vec<Job>,
    ) -> Result<()> {
        loop {
            // Each page goes on from the next owner, past all the other jobs of the last.
            let query = sqlx::query_as(
                "SELECT owner, subject, slot FROM jobs WHERE kind = $1 AND ready AND owner >= $2
                 ORDER BY owner, due_at LIMIT $3",
            );
            let first = Uuid::from_u128(last.map_or(0, |last| last.as_u128().saturating_add(1)));
            let page: Vec<(Uuid, Uuid, Uuid)> =
                self.db.all(query.bind(kind).bind(first).bind(JOBS_IN_PAGE as i64)).await?;
            for &(owner, subject, slot) in &page {
                // An owner's next job is tried only if another node has taken the one before.
                if busy.contains(&owner) || claimed.last().is_some_and(|it| it.owner == owner) {
                    continue;
                }
                let query = sqlx::query_as(concat!(
                    "UPDATE jobs SET ready = false, claim = $4, due_at = $5",
                    unlocked_if!("kind = $3 AND ready"),
                    " RETURNING *"
                ));
                let query = query.bind(subject).bind(slot).bind(kind).bind(Uuid::new_v4());
                claimed.extend(self.db.first(query.bind(DateTime::from(until))).await?);
                if claimed.len() == most {
                    return Ok(());
                }
            }
            last = page.get(JOBS_IN_PAGE - 1).map(|&(owner, ..)| owner);
            if last.is_none() {
                return Ok(());
            }
        }
    }

    /// Deletes a job, unless it has been replaced or claimed again.
    pub(super) async fn finish(&self, job: &Job) -> Result<()> {
        let query =
            sqlx::query_as("DELETE FROM jobs WHERE subject = $1 AND slot = $2 AND claim = $3");
        self.db.run(query.bind(job.subject).bind(job.slot).bind(job.claim)).await
    }

    /// Gives a job back as a ready job of another kind, among which it keeps its age.
    pub(super) async fn change_kind(&self, job: &Job, kind: &str) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE jobs SET kind = $4, claim = NULL, ready = true, due_at = queued_at
             WHERE subject = $1 AND slot = $2 AND claim = $3",
        );
        self.db.run(query.bind(job.subject).bind(job.slot).bind(job.claim).bind(kind)).await?;
        self.wake(kind);
        Ok(())
    }

    /// Gives a job back, to run at `due_at` or else never, with its `failures` in a row.
    pub(super) async fn release(
        &self,
        job: &Job,
        due_at: Option<Timestamp>,
        (failures, cause): (i32, Option<&str>),
    ) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE jobs
             SET claim = NULL, due_at = $4, cause = $5, failures = $6
             WHERE subject = $1 AND slot = $2 AND claim = $3",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(job.claim);
        self.db.run(query.bind(due_at.map(DateTime::from)).bind(cause).bind(failures)).await
    }
}
