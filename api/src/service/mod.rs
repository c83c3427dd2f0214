//! The game service: load a game, decide, append, publish.

mod archive;
mod cache;
mod clock;
mod create;
mod effects;
mod folding;
mod hub;
mod idempotency;
mod quota;
mod summary;
mod visit;
mod write;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fogwood_engine::GameId;
use tokio::sync::{Notify, mpsc};

pub use clock::reminder_time;
pub use folding::{Flaw, Folded};
pub use hub::Subscription;
pub use idempotency::IdempotencyKey;
pub use quota::Quota;
pub use summary::{Deadline, GameSummary, Invitee, SeatedPlayer};
pub use visit::{Bearer, Pass, Visit};
pub use write::Draft;

use self::cache::Cache;
use self::clock::Clock;
use self::hub::Hub;
use self::quota::Turns;
use crate::store::{Store, Topic};

/// Work that does not fit in its queue is not lost: the workers also poll for it.
const QUEUE: usize = 8192;

pub struct Service {
    pub store: Store,
    pub clock: Clock,
    pub hub: Hub,
    pub turns: Turns,
    /// Rung when a delivery has been queued.
    pub deliveries_due: Notify,
    cache: Cache,
    hints: mpsc::Sender<Topic>,
    bot_turns: mpsc::Sender<BotTurn>,
    stopping: AtomicBool,
}

/// A game that waits on a bot.
#[derive(Clone, Copy)]
pub struct BotTurn {
    pub game: GameId,
    /// Whether any person has a seat in it.
    pub with_people: bool,
}

/// What the service leaves for the workers to do.
pub struct Backlog {
    pub hints: mpsc::Receiver<Topic>,
    pub bot_turns: mpsc::Receiver<BotTurn>,
}

impl Service {
    pub fn new(store: Store) -> (Arc<Self>, Backlog) {
        let (hints, queued_hints) = mpsc::channel(QUEUE);
        let (bot_turns, queued_turns) = mpsc::channel(QUEUE);
        let service = Self {
            store,
            clock: Clock::new(),
            hub: Hub::default(),
            turns: Turns::new(),
            deliveries_due: Notify::new(),
            cache: Cache::new(),
            hints,
            bot_turns,
            stopping: AtomicBool::new(false),
        };
        (Arc::new(service), Backlog { hints: queued_hints, bot_turns: queued_turns })
    }

    /// Wakes the followers of `topic`, on this node and on the others.
    pub fn publish(&self, topic: Topic) {
        self.hub.wake(topic);
        self.hint(topic);
    }

    fn hint(&self, topic: Topic) {
        let _ = self.hints.try_send(topic);
    }

    /// Ends streams and long polls, so that the server can drain.
    pub fn stop(&self) {
        self.stopping.store(true, Ordering::SeqCst);
        self.hub.wake_all();
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::SeqCst)
    }
}
