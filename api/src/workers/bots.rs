//! Plays the bots' seats, one decision at a time, on threads that yield to everything else.
//!
//! A turn that this node drops, or dies with, comes due again in the database. Should two nodes
//! play it, one loses the race.

use std::collections::HashMap;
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
    /// Games without people queue and think apart, so that no number of them keeps a person waiting.
    with_people: Lane,
    without_people: Lane,
    /// The games that a task is seeing to, and whether each has been woken since it last looked.
    /// With one task to a game, a slow decision that comes due again is not thought out twice.
    queued: Mutex<HashMap<GameId, bool>>,
}

struct Lane {
    places: Semaphore,
    thinkers: rayon::ThreadPool,
}

impl Lane {
    fn new(places_for_each_core: usize, niceness: i32) -> anyhow::Result<Self> {
        let cores = crate::cores::count();
        let thinkers = rayon::ThreadPoolBuilder::new()
            .num_threads(cores)
            .thread_name(|i| format!("bot-{i}"))
            .panic_handler(|_| tracing::error!("a bot panicked"))
            .start_handler(move |_| {
                // Elsewhere this would lower the whole process, rather than the thread.
                if cfg!(target_os = "linux") {
                    let _ = rustix::process::nice(niceness);
                }
            })
            .build()?;
        Ok(Self { places: Semaphore::new(cores * places_for_each_core), thinkers })
    }
}

pub(super) fn spawn(
    service: &Arc<Service>,
    mut turns: mpsc::Receiver<BotTurn>,
) -> anyhow::Result<()> {
    let bots = Arc::new(Bots {
        service: Arc::clone(service),
        with_people: Lane::new(8, 5)?,
        without_people: Lane::new(2, 12)?,
        queued: Mutex::default(),
    });
    tokio::spawn(async move {
        while let Some(turn) = turns.recv().await {
            if bots.update_queue(|queued| {
                (turn.with_people || queued.len() < MOST_QUEUED)
                    && queued.insert(turn.game, true).is_none()
            }) {
                tokio::spawn(Arc::clone(&bots).see_to(turn));
            }
        }
    });
    Ok(())
}

impl Bots {
    fn update_queue<T>(&self, update: impl FnOnce(&mut HashMap<GameId, bool>) -> T) -> T {
        let mut queued = self.queued.lock().unwrap_or_else(PoisonError::into_inner);
        let result = update(&mut queued);
        METRICS.bot_backlog.set(queued.len() as i64);
        result
    }

    async fn see_to(self: Arc<Self>, BotTurn { game, with_people }: BotTurn) {
        let lane = if with_people { &self.with_people } else { &self.without_people };
        let leave_unless_woken = |queued: &mut HashMap<_, bool>| {
            queued.get(&game) == Some(&false) && queued.remove(&game).is_some()
        };
        while !self.update_queue(leave_unless_woken) {
            let _place = lane.places.acquire().await;
            self.update_queue(|queued| queued.insert(game, false));
            if !self.service.is_stopping()
                && let Err(error) = self.decide(game, lane).await
            {
                tracing::warn!(%game, code = error.code, "a bot could not move");
            }
        }
    }

    /// Whichever commit moves the game on, this one or a rival, queues its next bot.
    async fn decide(&self, id: GameId, lane: &Lane) -> Result<()> {
        let visit = self.service.load(&Pass::internal(id)).await?;
        let game = visit.game();
        let next = game
            .waiting_on()
            .iter()
            .find_map(|seat| Some((seat, game.bot_at(seat)?, game.perspective(seat, random())?)));
        let Some((seat, bot, perspective)) = next else { return Ok(()) };
        let (answer, choice) = oneshot::channel();
        lane.thinkers.spawn_fifo(move || {
            let _ = answer.send(bot.choose(perspective));
        });
        let action = choice.await.map_err(Error::internal)?;
        let mut draft = self.service.draft(visit.folded);
        draft.record(draft.game().act(seat, By::Bot, action, None)?)?;
        self.service.commit(draft).await.map(drop)
    }
}
