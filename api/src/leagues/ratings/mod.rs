//! A rating for each title. `docs/ratings.md` has the method.

mod count;
mod model;
mod read;

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{Game, Status};
use uuid::Uuid;

use model::Holder;
pub use model::{RatedGame, Rating};
pub use read::{Leaderboard, RatingChange, TitleRating};

use crate::accounts::Accounts;
use crate::db::Db;
use crate::error::Result;
use crate::games::Games;
use crate::jobs::{Job, Jobs, NewJob, Next, Worker};

const SLOT: Uuid = Uuid::from_bytes(*b"counts a rating.");
/// A title is counted by one transaction at a time, so more would only wait.
const WORKER: Worker = Worker {
    kind: "rating",
    at_once: 1,
    for_one_owner: 1,
    lease: Duration::from_secs(5),
    poll: Duration::from_secs(1),
};

pub struct Ratings {
    pub db: Db,
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub jobs: Arc<Jobs>,
}

pub(super) fn job_after(game: &Game) -> Option<NewJob> {
    (game.created().rated && game.status() == Status::Finished).then(|| NewJob {
        subject: game.id().uuid(),
        slot: SLOT,
        kind: WORKER.kind.to_owned(),
        owner: game.created().host.uuid(),
        payload: String::new(),
        due_at: game.updated_at().into(),
        ready: true,
    })
}

impl Ratings {
    pub fn start_worker(self: &Arc<Self>) {
        let (ratings, clock) = (Arc::clone(self), Arc::clone(&self.games.clock));
        self.jobs.spawn(
            WORKER,
            move || clock.now(),
            move |job| Arc::clone(&ratings).count_game(job),
        );
    }

    async fn count_game(self: Arc<Self>, job: Job) -> Result<Next> {
        let game = &self.games.load(job.subject.into()).await?.game;
        self.enter(game).await?;
        while self.recount_page(game.settings().title).await? {
            self.jobs
                .extend(&job, self.games.clock.now().plus(WORKER.lease.as_millis() as i64))
                .await?;
        }
        Ok(Next::Done)
    }
}
