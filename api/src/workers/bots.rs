//! Plays the bots' seats, one decision at a time, on threads that yield to everything else.
//!
//! A turn that this node drops, or dies with, comes due again in the database. Should two nodes
//! play it, one loses the race.

use std::collections::HashSet;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use fogwood_engine::{By, GameId};
use tokio::sync::{Semaphore, mpsc, oneshot};

use crate::error::{Error, Result};
use crate::identity::random;
use crate::metrics::METRICS;
use crate::service::{BotTurn, Pass, Service};

const MOST_QUEUED: usize = 10_000;

struct Bots {
    service: Arc<Service>,
    thinkers: rayon::ThreadPool,
    /// Games without people queue apart, so that no number of them keeps a person waiting.
    with_people: Semaphore,
    without_people: Semaphore,
    queued: Mutex<HashSet<GameId>>,
}

pub(super) fn spawn(
    service: &Arc<Service>,
    mut turns: mpsc::Receiver<BotTurn>,
) -> anyhow::Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let thinkers = rayon::ThreadPoolBuilder::new()
        .num_threads(cores)
        .thread_name(|i| format!("bot-{i}"))
        .panic_handler(|_| tracing::error!("a bot panicked"))
        .start_handler(|_| {
            // Elsewhere this would lower the whole process, rather than the thread.
            if cfg!(target_os = "linux") {
                let _ = rustix::process::nice(10);
            }
        })
        .build()?;
    let bots = Arc::new(Bots {
        service: Arc::clone(service),
        thinkers,
        with_people: Semaphore::new(cores * 8),
        without_people: Semaphore::new(cores * 2),
        queued: Mutex::default(),
    });
    tokio::spawn(async move {
        while let Some(turn) = turns.recv().await {
            if bots.update_queue(|queued| {
                (turn.with_people || queued.len() < MOST_QUEUED) && queued.insert(turn.game)
            }) {
                tokio::spawn(Arc::clone(&bots).take(turn));
            }
        }
    });
    Ok(())
}

impl Bots {
    fn update_queue(&self, update: impl FnOnce(&mut HashSet<GameId>) -> bool) -> bool {
        let mut queued = self.queued.lock().unwrap_or_else(PoisonError::into_inner);
        let changed = update(&mut queued);
        METRICS.bot_backlog.set(queued.len() as i64);
        changed
    }

    async fn take(self: Arc<Self>, turn: BotTurn) {
        let lane = if turn.with_people { &self.with_people } else { &self.without_people };
        let _place = lane.acquire().await;
        self.update_queue(|queued| queued.remove(&turn.game));
        if !self.service.is_stopping()
            && let Err(error) = self.decide(turn.game).await
        {
            tracing::warn!(game = %turn.game, code = error.code, "a bot could not move");
        }
    }

    /// Whichever commit moves the game on, this one or a rival, queues its next bot.
    async fn decide(&self, id: GameId) -> Result<()> {
        let visit = self.service.load(&Pass::internal(id)).await?;
        let game = visit.game();
        let next = game
            .waiting_on()
            .iter()
            .find_map(|seat| Some((seat, game.bot_at(seat)?, game.perspective(seat, random())?)));
        let Some((seat, bot, perspective)) = next else { return Ok(()) };
        let (answer, choice) = oneshot::channel();
        self.thinkers.spawn_fifo(move || {
            let _ = answer.send(bot.choose(perspective));
        });
        let action = choice.await.map_err(Error::internal)?;
        let mut draft = self.service.draft(&visit);
        draft.record(game.act(seat, By::Bot, action, None)?)?;
        self.service.commit_own(&visit, draft).await.map(drop)
    }
}
