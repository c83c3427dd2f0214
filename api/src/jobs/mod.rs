//! The one queue of background work. It owns `jobs`, and imports `db`.
//!
//! A job waits until it is due, is then *ready*, and is claimed in its owner's turn. A claim is a
//! lease: if its node dies, the job comes due again. So a job may run twice, and must be idempotent.

mod queue;
mod worker;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use chrono::{DateTime, Utc};
use tokio::sync::Notify;
use uuid::Uuid;

pub use worker::{Next, Worker};

use crate::db::Db;
use crate::locks::lock;

/// A job to store. It replaces any other with its `subject` and `slot`.
#[derive(Clone, PartialEq, sqlx::Type)]
#[sqlx(type_name = "new_job")]
pub struct NewJob {
    /// The game that it is about, or else the tournament or the player.
    pub subject: Uuid,
    /// Tells a subject's jobs apart. Nil is taken by a game's own job.
    pub slot: Uuid,
    pub kind: String,
    /// Owners take turns.
    pub owner: Uuid,
    pub payload: String,
    pub due_at: DateTime<Utc>,
    /// Whether to run it at once.
    pub ready: bool,
}

/// A job that this node has claimed.
#[derive(Clone, sqlx::FromRow)]
pub struct Job {
    pub subject: Uuid,
    pub payload: String,
    slot: Uuid,
    owner: Uuid,
    claim: Uuid,
    failures: i32,
}

pub struct Jobs {
    db: Db,
    /// Wakes this node's worker of each kind.
    wakers: Mutex<HashMap<&'static str, Arc<Notify>>>,
}

impl Jobs {
    pub fn new(db: &Db) -> Self {
        // These commits need not wait for the disk: one that is lost only runs a job again.
        Self { db: db.separate_pool(2, "SET synchronous_commit = off"), wakers: Mutex::default() }
    }

    /// Tells this node's worker of a job that has just been committed.
    pub fn announce(&self, job: &NewJob) {
        if job.ready {
            self.wake(&job.kind);
        }
    }

    fn wake(&self, kind: &str) {
        if let Some(waker) = lock(&self.wakers).get(kind) {
            waker.notify_one();
        }
    }
}
