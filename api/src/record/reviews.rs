//! Reviews of games that are over. The first request for one queues a job, whose result is kept.

use std::sync::Arc;
use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::{Game, GameId, PlayerId, Review, Seq};
use sha2::{Digest, Sha256};
use tokio::sync::watch;
use tokio::time::sleep;
use uuid::Uuid;

use crate::accounts::{Accounts, Edit, Quota};
use crate::db::Db;
use crate::error::{Code, Error, Result};
use crate::games::{Games, LoadedGame};
use crate::jobs::{Job, Jobs, NewJob, Next, Worker};
use crate::json::json_text;
use crate::threads::{ThreadPool, cores, uncancelled};

const KIND: &str = "review";
/// A running job extends its lease at each heartbeat, so that a dead node's is soon taken over.
const LEASE: Duration = Duration::from_secs(8);
const HEARTBEAT: Duration = Duration::from_millis(500);
/// Reviews share the cores rather than queue for them, so a long one does not hold up a short one.
const JOBS_PER_CORE: usize = 4;
const NICENESS: i32 = 10;
/// After this many, requests are told of the failure. The job goes on being tried.
const MOST_FAILURES: i32 = 3;

const OF_A_PLAYER: Quota = Quota { most: 20, what: "reviews waiting" };
/// All who ask without a token count as this one player.
const ANONYMOUS: PlayerId = PlayerId::from_bytes([0; 16]);

pub enum ReviewState {
    /// As JSON.
    Done(String),
    /// How much is done, from 0 to 1.
    Pending(f64),
}

pub struct Reviews {
    pub db: Db,
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub jobs: Arc<Jobs>,
}

/// All that a review depends on. Another release may judge otherwise, and a restore can give a game
/// another end.
fn basis(game: &Game) -> String {
    format!("{} {}", env!("CARGO_PKG_VERSION"), game.hash())
}

impl Reviews {
    /// The review of a game that `asker` may see. If there is none yet, it is queued in their turn.
    pub async fn get(
        self: Arc<Self>,
        loaded: &LoadedGame,
        asker: Option<PlayerId>,
    ) -> Result<ReviewState> {
        let game = &loaded.game;
        game.require_over().map_err(|refusal| Error::from(refusal).at(game.seq()))?;
        let state = self.stored(game).await?;
        if matches!(state, ReviewState::Done(_)) {
            return Ok(state);
        }
        let job = NewJob {
            subject: game.id().uuid(),
            // A job that was set aside must not stand in the way of a later release's.
            slot: Uuid::from_slice(&Sha256::digest(basis(game))[..16]).map_err(Error::internal)?,
            kind: KIND.to_owned(),
            owner: asker.unwrap_or(ANONYMOUS).uuid(),
            payload: String::new(),
            due_at: DateTime::from(self.games.clock.now()),
            ready: true,
        };
        match self.jobs.failures(&job).await? {
            None => uncancelled(self.enqueue(job)).await?,
            Some(MOST_FAILURES..) => {
                let detail = "the server has failed to review this game, and its log has the cause";
                return Err(Code::REVIEW_FAILED.because(detail).at(game.seq()));
            }
            // Whoever asked first may have a long queue.
            Some(_) => self.jobs.adopt_if_idle(&job).await?,
        }
        Ok(state)
    }

    async fn stored(&self, game: &Game) -> Result<ReviewState> {
        let query = sqlx::query_as(
            "SELECT progress, review FROM reviews WHERE game_id = $1 AND basis = $2",
        );
        let row = self.db.first(query.bind(game.id().uuid()).bind(basis(game))).await?;
        let (progress, review): (f64, Option<String>) = row.unwrap_or_default();
        Ok(review.map_or(ReviewState::Pending(progress), ReviewState::Done))
    }

    async fn enqueue(self: Arc<Self>, job: NewJob) -> Result<()> {
        let quotas = &self.accounts.quotas;
        let _lock = quotas.lock(job.owner.into()).await?;
        let waiting = self.jobs.pending(&[KIND], job.owner, OF_A_PLAYER.most as i64).await?;
        quotas.check(OF_A_PLAYER, waiting.len()).map_err(|mut error| {
            if job.owner == ANONYMOUS.uuid() {
                error.detail = "too many reviews are waiting for callers without a token".into();
            }
            error
        })?;
        Ok(self.jobs.add_if_absent(job).await?)
    }

    /// Deletes the reviews of imports that `edit` has deleted.
    pub async fn remove(&self, edit: &mut Edit, imports: &[GameId]) -> Result<()> {
        let ids = Vec::from_iter(imports.iter().map(|id| id.uuid()));
        let query = sqlx::query_as("DELETE FROM reviews WHERE game_id = ANY ($1)");
        Ok(edit.transaction.run(query.bind(ids)).await?)
    }

    /// Computes reviews on this node.
    pub fn start(self: &Arc<Self>) -> anyhow::Result<()> {
        let at_once = cores() * JOBS_PER_CORE;
        let poll = Duration::from_secs(1);
        let worker = Worker { kind: KIND, at_once, for_one_owner: 1, lease: LEASE, poll };
        let threads = Arc::new(ThreadPool::with_threads(KIND, NICENESS, at_once)?);
        let (reviews, clock) = (Arc::clone(self), Arc::clone(&self.games.clock));
        self.jobs.spawn(
            worker,
            move || clock.now(),
            move |job| Arc::clone(&reviews).run(job, Arc::clone(&threads)),
        );
        Ok(())
    }

    async fn run(self: Arc<Self>, job: Job, threads: Arc<ThreadPool>) -> Result<Next> {
        let id = job.subject.into();
        if let Some(loaded) = self.games.load_if_whole(id, None).await?
            && loaded.game.status().is_over()
            && let ReviewState::Pending(_) = self.stored(&loaded.game).await?
        {
            let review = self.compute(&job, &loaded, &threads).await?;
            self.store(&loaded.game, 1.0, Some(review)).await?;
        }
        // An import may have been deleted meanwhile.
        if self.games.load_if_whole(id, None).await?.is_none() {
            let query = sqlx::query_as("DELETE FROM reviews WHERE game_id = $1");
            self.db.run(query.bind(job.subject)).await?;
        }
        Ok(Next::Done)
    }

    /// The review as JSON. Meanwhile it stores its progress, and keeps its claim on `job`.
    async fn compute(
        &self,
        job: &Job,
        loaded: &Arc<LoadedGame>,
        threads: &ThreadPool,
    ) -> Result<String> {
        let (report, progress) = watch::channel(0.0);
        let review = async {
            let game = self.games.original_at(loaded, loaded.game.seq()).await?;
            let events = self.games.events(loaded, Seq(0), u32::MAX).await?;
            let events = Vec::from_iter(events.into_iter().map(Arc::unwrap_or_clone));
            let report = move |done| _ = report.send(done);
            let review = move || Review::of(&game, &events, report).map(|it| json_text(&it));
            threads.run(review).await?.map_err(Error::internal)
        };
        let heartbeat = async {
            loop {
                sleep(HEARTBEAT).await;
                // A moment without the database is no reason to throw the work away.
                let (done, now) = (*progress.borrow(), self.games.clock.now());
                let _ = self.jobs.extend(job, now.plus(LEASE.as_millis() as i64)).await;
                let _ = self.store(&loaded.game, done, None).await;
            }
        };
        tokio::select! {
            review = review => review,
            never = heartbeat => never,
        }
    }

    /// On one basis, progress never goes back and a review is never replaced.
    async fn store(&self, game: &Game, progress: f64, review: Option<String>) -> Result<()> {
        let query = sqlx::query_as(
            "INSERT INTO reviews VALUES ($1, $2, $3, $4)
             ON CONFLICT (game_id) DO UPDATE SET (basis, progress, review) = ($2, $3, $4)
             WHERE reviews.basis <> $2 OR (reviews.review IS NULL AND reviews.progress <= $3)",
        );
        let query = query.bind(game.id().uuid()).bind(basis(game));
        Ok(self.db.run(query.bind(progress).bind(review)).await?)
    }
}
