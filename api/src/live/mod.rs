//! Wakes streams and long polls when what they follow changes, on this node and on the others. It
//! imports `db`, and owns no table.
//!
//! A wake-up says which game changed and carries none of its data: the follower reads that itself.

mod hints;
mod subscription;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fogwood_engine::{GameId, PlayerId, Seq, TournamentId};
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use uuid::Uuid;

pub use subscription::{Changes, Subscription};

use self::subscription::Mailbox;
use crate::error::Result;
use crate::locks::lock;

/// A node can die between its commit and its hint, so what is followed is also polled.
const POLL: Duration = Duration::from_secs(3);
const TOPICS_IN_POLL: usize = 1000;

/// Something that can be followed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// Its log changed.
    Game(GameId),
    /// The log of one of their games changed.
    Player(PlayerId),
    /// Its version rose.
    Tournament(TournamentId),
    /// It was revoked.
    Token(Uuid),
}

impl Topic {
    pub fn game(self) -> Option<GameId> {
        if let Self::Game(id) = self { Some(id) } else { None }
    }

    pub fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }

    pub fn tournament(self) -> Option<TournamentId> {
        if let Self::Tournament(id) = self { Some(id) } else { None }
    }

    pub fn token(self) -> Option<Uuid> {
        if let Self::Token(id) = self { Some(id) } else { None }
    }
}

/// What a poll found. Followers are woken unless the poll before found the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Version {
    pub topic: Topic,
    pub game: Option<GameId>,
    pub value: i64,
}

#[derive(Default)]
pub struct Live {
    followers: Mutex<HashMap<Topic, Vec<Arc<Mailbox>>>>,
    /// What the other nodes have yet to be told.
    outbox: Mutex<HashSet<(Topic, Option<GameId>)>>,
    outbox_filled: Notify,
    stopping: AtomicBool,
}

impl Live {
    /// Wakes the followers of `topic` on every node. `committed` is the event that this node has
    /// just appended to `game`, if that is the change.
    pub fn publish(&self, topic: Topic, game: Option<GameId>, committed: Option<Seq>) {
        self.wake(topic, game, committed);
        lock(&self.outbox).insert((topic, game));
        self.outbox_filled.notify_one();
    }

    fn wake(&self, topic: Topic, game: Option<GameId>, committed: Option<Seq>) {
        for mailbox in lock(&self.followers).get(&topic).into_iter().flatten() {
            mailbox.deliver(topic, game, committed);
        }
    }

    /// Makes up for lost hints, for ever. `select` picks the followed topics of one kind, and
    /// `read` gives their versions. It is also told how long ago the last poll began.
    pub async fn poll<K: Clone, F: Future<Output = Result<Vec<Version>>>>(
        &self,
        select: impl Fn(Topic) -> Option<K>,
        read: impl Fn(Vec<K>, Duration) -> F,
    ) {
        let (mut known, mut last) = (HashSet::new(), Instant::now());
        'poll: loop {
            tokio::time::sleep(POLL).await;
            let keys: Vec<_> = lock(&self.followers).keys().filter_map(|&it| select(it)).collect();
            let (mut found, began) = (HashSet::new(), Instant::now());
            for keys in keys.chunks(TOPICS_IN_POLL) {
                let Ok(versions) = read(keys.to_vec(), last.elapsed()).await else {
                    continue 'poll;
                };
                found.extend(versions);
            }
            for changed in found.difference(&known) {
                self.wake(changed.topic, changed.game, None);
            }
            (known, last) = (found, began);
        }
    }

    /// Ends streams and long polls, so that the server can drain.
    pub fn stop(&self) {
        self.stopping.store(true, Ordering::SeqCst);
        lock(&self.followers).values().flatten().for_each(|mailbox| mailbox.ring());
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::SeqCst)
    }
}
