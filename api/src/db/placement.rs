//! Which of a distributed database's workers holds a game. The database decides, and is asked each
//! time. An answer that a rebalance has outdated only makes one commit slower.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use uuid::Uuid;

use super::{Db, Lookup, Result};

pub type WorkerId = i32;

pub struct Placement {
    is_distributed: AtomicBool,
    workers: Lookup<Uuid, Option<WorkerId>>,
}

impl Placement {
    pub fn new(db: Db) -> Self {
        let workers = Lookup::spawn(move |games: Vec<Uuid>| {
            let db = db.clone();
            async move {
                let query = sqlx::query_as("SELECT id, worker_of(id) FROM unnest($1::uuid[]) id");
                db.all(query.bind(games)).await.map(HashMap::from_iter)
            }
        });
        Self { is_distributed: AtomicBool::default(), workers }
    }

    /// `None`, at no cost, until the database has been seen to be distributed.
    pub async fn worker_of(&self, game: Uuid) -> Result<Option<WorkerId>> {
        if self.is_distributed.load(Relaxed) { self.ask(game).await } else { Ok(None) }
    }

    /// A database can be distributed while nodes run on it.
    pub async fn notice_distribution(&self) -> Result<()> {
        self.is_distributed.store(self.ask(Uuid::nil()).await?.is_some(), Relaxed);
        Ok(())
    }

    async fn ask(&self, game: Uuid) -> Result<Option<WorkerId>> {
        Ok(self.workers.get(&[game]).await?.pop().and_then(|(_, worker)| worker))
    }
}
