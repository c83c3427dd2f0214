//! Wakes this node's followers. It carries no data: a follower that is woken reads the log, or
//! after this node's own commit the cache.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogwood_engine::{GameId, Seq};
use tokio::sync::Notify;

use crate::metrics::METRICS;
use crate::store::Topic;

#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<HashMap<Topic, Followed>>>);

struct Followed {
    bells: Vec<Arc<Bell>>,
    /// What the latest poll found, or this node's latest commit made it.
    version: Option<i64>,
}

#[derive(Default)]
struct Bell {
    rung: Notify,
    /// It has rung for something besides this node's own commit to a game.
    news: AtomicBool,
}

/// Follows some topics until it is dropped.
pub struct Subscription {
    hub: Hub,
    topics: Vec<Topic>,
    bell: Arc<Bell>,
}

impl Hub {
    /// Whatever changes after this call wakes the subscription, so subscribe first and read second.
    pub fn subscribe(&self, topic: Topic) -> Subscription {
        let mut subscription =
            Subscription { hub: self.clone(), topics: Vec::new(), bell: Arc::default() };
        METRICS.followers.inc();
        subscription.add(topic);
        subscription
    }

    pub fn wake(&self, topic: Topic) {
        if let Some(followed) = self.lock().get(&topic) {
            followed.ring();
        }
    }

    /// Wakes the followers of a game to which this node has just appended event `seq`.
    pub fn wake_for_commit(&self, game: GameId, seq: Seq) {
        if let Some(followed) = self.lock().get_mut(&Topic::Game(game)) {
            followed.version = Some(seq.0.into());
            followed.bells.iter().for_each(|bell| bell.rung.notify_one());
        }
    }

    pub fn wake_all(&self) {
        self.lock().values().for_each(Followed::ring);
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.lock().keys().copied().collect()
    }

    /// Wakes the followers of each topic whose version is not what the last poll found.
    pub fn wake_changed(&self, versions: impl IntoIterator<Item = (Topic, i64)>) {
        let mut all = self.lock();
        for (topic, version) in versions {
            if let Some(followed) = all.get_mut(&topic)
                && followed.version.replace(version) != Some(version)
            {
                followed.ring();
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Topic, Followed>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Followed {
    fn ring(&self) {
        for bell in &self.bells {
            bell.news.store(true, Ordering::SeqCst);
            bell.rung.notify_one();
        }
    }
}

impl Subscription {
    /// Follows `topic` too. The next poll makes up for a change that came just before.
    pub fn add(&mut self, topic: Topic) {
        let unpolled = || Followed { bells: Vec::new(), version: topic.first_version() };
        self.hub.lock().entry(topic).or_insert_with(unpolled).bells.push(Arc::clone(&self.bell));
        self.topics.push(topic);
    }

    /// Waits until a topic may have changed since the last call.
    pub async fn woken(&self) {
        self.bell.rung.notified().await;
    }

    /// Whether it has been woken, since the last call, by what only the database can tell.
    pub fn take_news(&self) -> bool {
        self.bell.news.swap(false, Ordering::SeqCst)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut all = self.hub.lock();
        for topic in &self.topics {
            if let Some(followed) = all.get_mut(topic) {
                followed.bells.retain(|bell| !Arc::ptr_eq(bell, &self.bell));
                if followed.bells.is_empty() {
                    all.remove(topic);
                }
            }
        }
        METRICS.followers.dec();
    }
}
