//! Runs the jobs of one kind on this node.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::Timestamp;
use futures_util::FutureExt;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval};
use uuid::Uuid;

use super::{Job, Jobs};
use crate::db;
use crate::error::{Code, Error, Result};
use crate::locks::lock;
use crate::metrics::METRICS;

/// The pause after a failure doubles from one second, so a job is set aside after about nine hours.
const MOST_FAILURES: i32 = 15;
const MOST_IN_CLAIM: usize = 64;

/// How the jobs of one kind are run.
#[derive(Clone, Copy)]
pub struct Worker {
    pub kind: &'static str,
    /// How many run at a time on one node.
    pub at_once: usize,
    /// How many of those can be one owner's.
    pub for_one_owner: usize,
    /// Longer than any one run, unless that calls [`Jobs::extend`].
    pub lease: Duration,
    /// How often to look for jobs that have come due, or that another node has left.
    pub poll: Duration,
}

/// What becomes of a job that has run.
pub enum Next {
    Done,
    RunAt(Timestamp),
    /// Leaves it to the worker of this other kind.
    MoveTo(&'static str),
}

impl Jobs {
    /// Starts a worker. `now` is the time by which its jobs come due.
    pub fn spawn<F: Future<Output = Result<Next>> + Send + 'static>(
        self: &Arc<Self>,
        worker: Worker,
        now: impl Fn() -> Timestamp + Send + Sync + 'static,
        run: impl Fn(Job) -> F + Send + 'static,
    ) {
        let (jobs, now, waker) = (Arc::clone(self), Arc::new(now), Arc::<Notify>::default());
        lock(&self.wakers).insert(worker.kind, Arc::clone(&waker));
        tokio::spawn(async move {
            let (mut tasks, mut running) = (JoinSet::new(), Running::default());
            let mut poll = interval(worker.poll);
            poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                tokio::select! {
                    _ = poll.tick() => match jobs.look(worker.kind, now()).await {
                        Ok(Backlog::None) => continue,
                        Ok(Backlog::Ready) => {}
                        Ok(Backlog::MoreDue) => poll.reset_immediately(),
                        Err(error) => {
                            report(worker.kind, &error);
                            continue;
                        }
                    },
                    () = waker.notified() => {}
                    Some(ended) = tasks.join_next_with_id() => running.end(&ended),
                }
                while let Some(ended) = tasks.try_join_next_with_id() {
                    running.end(&ended);
                }
                let room = (worker.at_once - tasks.len()).min(MOST_IN_CLAIM);
                let until = now().plus(worker.lease.as_millis() as i64);
                let claimed = jobs.claim_in_turn(worker, &mut running, room, until).await;
                for job in claimed {
                    let (jobs, now, owner) = (Arc::clone(&jobs), Arc::clone(&now), job.owner);
                    let outcome = run(job.clone());
                    let task = tasks.spawn(async move {
                        let panicked = |_| Err(Error::internal("the job panicked"));
                        let outcome =
                            AssertUnwindSafe(outcome).catch_unwind().await.unwrap_or_else(panicked);
                        // If this fails too, the job comes due again when its lease ends.
                        let _ = jobs.settle(worker.kind, &job, outcome, now()).await;
                    });
                    running.owners.insert(task.id(), owner);
                    waker.notify_one();
                }
            }
        });
    }

    async fn look(&self, kind: &'static str, now: Timestamp) -> db::Result<Backlog> {
        let more_due = self.promote(kind, now).await?;
        let (ready, set_aside) = self.count(kind).await?;
        METRICS.jobs_ready.get_or_create(&[("kind", kind)]).set(ready);
        METRICS.jobs_set_aside.get_or_create(&[("kind", kind)]).set(set_aside);
        Ok(match ready {
            _ if more_due => Backlog::MoreDue,
            0 => Backlog::None,
            _ => Backlog::Ready,
        })
    }

    /// Goes on from the owner who was served last, and after the last owner from the first.
    async fn claim_in_turn(
        &self,
        worker: Worker,
        running: &mut Running,
        room: usize,
        until: Timestamp,
    ) -> Vec<Job> {
        let mut claimed = Vec::new();
        while room > 0 && claimed.is_empty() {
            let last = running.last_owner;
            let turn = (last, running.owners_with(worker.for_one_owner));
            if let Err(error) = self.claim(worker.kind, turn, room, until, &mut claimed).await {
                report(worker.kind, &error);
                break;
            }
            // A claim that left room has reached the last owner.
            let owners = claimed.iter().map(|job| job.owner);
            running.last_owner = owners.max().filter(|_| claimed.len() == room);
            if last.is_none() {
                break;
            }
        }
        claimed
    }

    async fn settle(
        &self,
        kind: &str,
        job: &Job,
        outcome: Result<Next>,
        now: Timestamp,
    ) -> db::Result<()> {
        match outcome {
            Ok(Next::Done) => self.finish(job).await,
            Ok(Next::RunAt(due_at)) => self.release(job, Some(due_at), (0, None)).await,
            Ok(Next::MoveTo(kind)) => self.change_kind(job, kind).await,
            // An outage is no fault of the job's, however long it lasts.
            Err(error) if error.is(Code::UNAVAILABLE) || error.is(Code::OVERLOADED) => {
                self.release(job, Some(now.plus(1000)), (job.failures, None)).await
            }
            Err(error) => {
                let retry = (job.failures < MOST_FAILURES).then(|| now.plus(1000 << job.failures));
                let (subject, code, set_aside) = (job.subject, error.code, retry.is_none());
                tracing::warn!(kind, %subject, code, set_aside, "a job failed");
                let cause = error.cause.as_deref().unwrap_or(code);
                self.release(job, retry, (job.failures + 1, Some(cause))).await
            }
        }
    }
}

/// What a look at the queue found.
enum Backlog {
    None,
    Ready,
    /// More jobs have come due than one look makes ready.
    MoreDue,
}

/// The pulse reports outages, so this tells only of a fault that will not pass.
fn report(kind: &str, error: &db::Error) {
    if matches!(error, db::Error::Failed(_)) {
        tracing::error!(kind, %error, "the queue of jobs cannot be read");
    }
}

/// Whose jobs a worker is running.
#[derive(Default)]
struct Running {
    owners: HashMap<tokio::task::Id, Uuid>,
    last_owner: Option<Uuid>,
}

impl Running {
    fn end(&mut self, ended: &Result<(tokio::task::Id, ()), tokio::task::JoinError>) {
        self.owners.remove(&ended.as_ref().map_or_else(|panicked| panicked.id(), |(id, ())| *id));
    }

    /// The owners with at least this many jobs running.
    fn owners_with(&self, jobs: usize) -> Vec<Uuid> {
        let mut counts = HashMap::<Uuid, usize>::new();
        self.owners.values().for_each(|&owner| *counts.entry(owner).or_default() += 1);
        counts.into_iter().filter(|&(_, count)| count >= jobs).map(|(owner, _)| owner).collect()
    }
}
