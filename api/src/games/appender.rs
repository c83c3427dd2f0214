//! The only write to a game's log. Appends of different games share a commit, by one call of the
//! function `append` in `migrations/`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sqlx::FromRow;
use sqlx::postgres::PgRow;
use uuid::Uuid;

use super::append::Append;
use crate::db::{self, Batcher, Db, Placement, Query, WorkerId};
use crate::locks::lock;
use crate::metrics::METRICS;

/// A batch does not wait long for a lock that only one of its games may need.
const SHARED_LOCK_WAIT: &str = "50ms";
const ALONE_LOCK_WAIT: &str = "1s";

/// On Citus this reaches every worker.
const LOCK_TABLES: &str = "LOCK games, events, listings, members, jobs IN ROW EXCLUSIVE MODE";

pub(super) struct Appender {
    db: Db,
    placement: Placement,
    /// One for each worker, since a commit on two would need two phases. Plain Postgres has one.
    writers: Mutex<HashMap<Option<WorkerId>, Arc<Writer>>>,
    /// The latest append that the database could not take, until a probe finds that it could.
    refused: Mutex<Option<Arc<Append>>>,
}

struct Writer {
    shared: Batcher<Arc<Append>, Vec<Arc<Append>>>,
    alone: Db,
}

impl Appender {
    pub fn new(db: &Db, lookups: &Db) -> Self {
        let (writers, refused) = Default::default();
        Self { db: db.clone(), placement: Placement::new(lookups.clone()), writers, refused }
    }

    /// Whether `append` was committed. If not, it lost a race and none of it was written.
    pub async fn append(&self, append: &Arc<Append>) -> db::Result<bool> {
        let worker = self.placement.worker_of(append.head.id).await?;
        let new = || Arc::new(Writer::new(&self.db));
        let writer = Arc::clone(lock(&self.writers).entry(worker).or_insert_with(new));
        let outcome = writer.write(append).await;
        self.note_if_refused(&outcome, Some(append));
        outcome
    }

    /// Checks on `db` that an append could be stored now. Only one with rows finds a full disk, so
    /// it rehearses the last that was refused.
    pub async fn probe(&self, db: &Db) -> db::Result<()> {
        let refused = lock(&self.refused).take();
        let mut steps = vec![sqlx::query_as(LOCK_TABLES)];
        if let Some(append) = &refused {
            // The call skips a game that a retry has locked, and would then prove nothing.
            let lock_game = sqlx::query_as("SELECT FROM games WHERE id = $1 FOR NO KEY UPDATE");
            steps.push(lock_game.bind(append.head.id));
            steps.push(call(refused.as_slice(), ALONE_LOCK_WAIT));
        }
        let outcome = db.rehearse(steps).await;
        self.note_if_refused(&outcome, refused.as_ref());
        outcome?;
        self.placement.notice_distribution().await
    }

    fn note_if_refused<T>(&self, outcome: &db::Result<T>, append: Option<&Arc<Append>>) {
        if let (Err(db::Error::Refused(_) | db::Error::Unavailable(_)), Some(_)) = (outcome, append)
        {
            *lock(&self.refused) = append.cloned();
        }
    }
}

impl Writer {
    fn new(db: &Db) -> Self {
        let shared = db.writer();
        let shared = Batcher::spawn(move |batch| run(shared.clone(), batch, SHARED_LOCK_WAIT));
        Self { shared, alone: db.writer() }
    }

    async fn write(&self, append: &Arc<Append>) -> db::Result<bool> {
        let has_it = |committed: &[_]| committed.iter().any(|it| Arc::ptr_eq(it, append));
        match self.shared.submit(Arc::clone(append)).await {
            Ok(committed) => Ok(has_it(&committed)),
            // Nothing was written, and another game in the batch may be to blame.
            Err(db::Error::Failed(_) | db::Error::Refused(_) | db::Error::Locked(_)) => {
                let alone = run(self.alone.clone(), vec![Arc::clone(append)], ALONE_LOCK_WAIT);
                alone.await.map(|committed| has_it(&committed))
            }
            Err(error) => Err(error),
        }
    }
}

/// Gives the appends that were committed. Of several for one game, only the first can be.
async fn run(db: Db, mut batch: Vec<Arc<Append>>, lock_wait: &str) -> db::Result<Vec<Arc<Append>>> {
    batch.sort_by_key(|append| append.head.id);
    batch.dedup_by_key(|append| append.head.id);
    let started = Instant::now();
    let (written,): (Vec<Uuid>,) = db.first(call(&batch, lock_wait)).await?.unwrap_or_default();
    METRICS.commits.observe(started.elapsed().as_secs_f64());
    batch.retain(|append| written.contains(&append.head.id));
    Ok(batch)
}

fn call<'a, T: for<'r> FromRow<'r, PgRow>>(
    batch: &'a [Arc<Append>],
    lock_wait: &'a str,
) -> Query<'a, T> {
    sqlx::query_as("SELECT append($1, $2, $3, $4, $5, $6, $7)")
        .bind(batch.first().map(|append| append.head.id))
        .bind(lock_wait)
        .bind(Vec::from_iter(batch.iter().map(|append| &append.head)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.events)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.listing)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.members)))
        .bind(Vec::from_iter(batch.iter().flat_map(|append| &append.jobs)))
}
