//! Wakes this node's followers. It carries no data: a follower that is woken reads the log.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogwood_engine::GameId;
use tokio::sync::Notify;

use crate::metrics::METRICS;
use crate::store::Topic;

#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<HashMap<Topic, Followed>>>);

#[derive(Default)]
struct Followed {
    bells: Vec<Arc<Bell>>,
    /// What the latest poll found.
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
    pub fn subscribe(&self, topics: impl IntoIterator<Item = Topic>) -> Subscription {
        let subscription = Subscription {
            hub: self.clone(),
            topics: topics.into_iter().collect(),
            bell: Arc::default(),
        };
        let mut followed = self.lock();
        for &topic in &subscription.topics {
            followed.entry(topic).or_default().bells.push(Arc::clone(&subscription.bell));
        }
        METRICS.followers.inc();
        subscription
    }

    pub fn wake(&self, topic: Topic) {
        if let Some(followed) = self.lock().get(&topic) {
            followed.ring();
        }
    }

    /// Wakes the followers of a game that this node has just appended to.
    pub fn wake_for_commit(&self, game: GameId) {
        if let Some(followed) = self.lock().get(&Topic::Game(game)) {
            followed.bells.iter().for_each(|bell| bell.rung.notify_one());
        }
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
