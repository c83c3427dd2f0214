//! The queue's statements. None costs more as other owners' backlogs grow.

use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::Timestamp;
use uuid::Uuid;

use super::{Job, Jobs, NewJob};
use crate::db::{Query, Result, Transaction};

fn insert(job: &NewJob) -> Query<'_, ()> {
    let query = sqlx::query_as(
        "INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, ready)
         SELECT ($1::new_job).*
         ON CONFLICT (subject, slot) DO UPDATE
         SET (kind, owner, payload, due_at, ready, claim, failures, queued_at)
             = (excluded.kind, excluded.owner, excluded.payload, excluded.due_at, excluded.ready, NULL, 0, now())",
    );
    query.bind(job)
}

impl Jobs {
    /// Stores a job that follows from no event. One that does is written by its append.
    pub async fn add(&self, job: NewJob) -> Result<()> {
        self.db.run(insert(&job)).await?;
        self.announce(&job);
        Ok(())
    }

    /// The same, unless its slot is taken.
    pub async fn add_if_absent(&self, job: NewJob) -> Result<()> {
        let query = sqlx::query_as(
            "INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, ready)
             SELECT ($1::new_job).* ON CONFLICT DO NOTHING",
        );
        self.db.run(query.bind(&job)).await?;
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
        let query = sqlx::query_as(
            "UPDATE jobs SET owner = $4 WHERE subject = $1 AND slot = $2 AND ready AND NOT EXISTS (
                 SELECT FROM jobs
                 WHERE kind = $3 AND ready IN (true, false) AND owner = $4 AND due_at IS NOT NULL
             ) RETURNING true",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(&job.kind).bind(job.owner);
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
            transaction.run(insert(job)).await?;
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
            "WITH surplus AS (
                 SELECT subject, slot FROM jobs
                 WHERE kind = ANY ($1) AND ready IN (true, false) AND owner = $2
                 ORDER BY queued_at DESC OFFSET $3
             ),
             idle AS (
                 SELECT subject, slot FROM jobs JOIN surplus USING (subject, slot)
                 WHERE claim IS NULL FOR UPDATE OF jobs SKIP LOCKED
             )
             DELETE FROM jobs USING idle WHERE (jobs.subject, jobs.slot) = (idle.subject, idle.slot)
             RETURNING payload",
        );
        let rows = self.db.all(query.bind(kinds).bind(owner).bind(most)).await?;
        Ok(rows.into_iter().map(|(payload,)| payload).collect())
    }

    /// Whether `job` is stored, and comes due at most `grace` after its `due_at`. One that is overdue
    /// may also be put off by a claim, or by the pause after its failures.
    pub async fn will_run(&self, job: &NewJob, grace: Duration) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT FROM jobs JOIN (SELECT ($1::new_job).*) wanted USING (subject, slot, kind)
             WHERE jobs.ready OR jobs.due_at <= greatest(
                 wanted.due_at + $2, now() + interval '1 minute' + interval '1 s' * 2 ^ least(failures, 20))",
        );
        Ok(self.db.first::<()>(query.bind(job).bind(grace)).await?.is_some())
    }

    /// Makes the jobs that are due at `now` ready. Gives about how many are ready, up to a bound,
    /// and how many have been set aside.
    pub(super) async fn promote(&self, kind: &str, now: Timestamp) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "WITH due AS (
                 SELECT subject, slot FROM jobs WHERE kind = $1 AND NOT ready AND due_at <= $2
                 ORDER BY due_at LIMIT 5000 FOR UPDATE SKIP LOCKED
             ),
             promoted AS (
                 UPDATE jobs SET ready = true, claim = NULL FROM due
                 WHERE (jobs.subject, jobs.slot) = (due.subject, due.slot) RETURNING true
             )
             SELECT (SELECT count(*) FROM promoted)
                     + (SELECT count(*) FROM (SELECT FROM jobs WHERE kind = $1 AND ready LIMIT 10000) it),
                 (SELECT count(*) FROM jobs WHERE kind = $1 AND NOT ready AND due_at IS NULL)",
        );
        Ok(self.db.first(query.bind(kind).bind(DateTime::from(now))).await?.unwrap_or_default())
    }

    /// Claims the oldest ready job of each of the next `most` owners after `last`, but for those
    /// who are `busy`. The jobs come due again at `until`.
    pub(super) async fn claim(
        &self,
        kind: &str,
        (last, busy): (Option<Uuid>, Vec<Uuid>),
        most: usize,
        until: Timestamp,
    ) -> Result<Vec<Job>> {
        // `owners` steps through the index from one owner to the next, past all their other jobs.
        let query = sqlx::query_as(
            "WITH RECURSIVE owners (owner) AS (
                 (SELECT owner FROM jobs WHERE kind = $1 AND ready AND owner >= $2 ORDER BY owner LIMIT 1)
                 UNION ALL
                 SELECT (SELECT owner FROM jobs WHERE kind = $1 AND ready AND owner > owners.owner
                         ORDER BY owner LIMIT 1)
                 FROM owners WHERE owner IS NOT NULL
             ),
             chosen AS (
                 SELECT oldest.*
                 FROM (SELECT owner FROM owners WHERE owner <> ALL ($3) AND owner IS NOT NULL LIMIT $4) turn,
                     LATERAL (
                         SELECT subject, slot FROM jobs WHERE kind = $1 AND ready AND owner = turn.owner
                         ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
                     ) oldest
             )
             UPDATE jobs SET ready = false, claim = gen_random_uuid(), due_at = $5 FROM chosen
             WHERE (jobs.subject, jobs.slot) = (chosen.subject, chosen.slot)
             RETURNING jobs.*",
        );
        let first = Uuid::from_u128(last.map_or(0, |last| last.as_u128().wrapping_add(1)));
        let query = query.bind(kind).bind(first).bind(busy).bind(most as i64);
        self.db.all(query.bind(DateTime::from(until))).await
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

    /// Gives a job back, to run at `due_at` or else never. A `cause` counts as a failure.
    pub(super) async fn release(
        &self,
        job: &Job,
        due_at: Option<Timestamp>,
        cause: Option<&str>,
    ) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE jobs
             SET claim = NULL, due_at = $4, cause = $5, failures = failures + ($5 IS NOT NULL)::int
             WHERE subject = $1 AND slot = $2 AND claim = $3",
        );
        let query = query.bind(job.subject).bind(job.slot).bind(job.claim);
        self.db.run(query.bind(due_at.map(DateTime::from)).bind(cause)).await
    }
}
