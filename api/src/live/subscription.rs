//! One follower's view of what has changed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use fogwood_engine::{GameId, Seq};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout_at};

use super::{Live, Topic};
use crate::locks::lock;
use crate::metrics::METRICS;

/// The games that have changed. Each has the event that this node last appended to it, or `None`
/// if it changed in some other way, and so has to be read from the database.
pub type Changes = BTreeMap<GameId, Option<Seq>>;

#[derive(Default)]
pub(super) struct Mailbox {
    contents: Mutex<Contents>,
    filled: Notify,
}

#[derive(Default)]
struct Contents {
    changes: Changes,
    token_revoked: bool,
}

fn note(changes: &mut Changes, game: GameId, committed: Option<Seq>) {
    let known = changes.entry(game).or_insert(committed);
    *known = known.zip(committed).map(|(known, new)| known.max(new));
}

impl Mailbox {
    pub fn deliver(&self, topic: Topic, game: Option<GameId>, committed: Option<Seq>) {
        let mut contents = lock(&self.contents);
        contents.token_revoked |= matches!(topic, Topic::Token(_));
        if let Some(game) = game {
            note(&mut contents.changes, game, committed);
        }
        self.ring();
    }

    pub fn ring(&self) {
        self.filled.notify_one();
    }
}

/// Follows some topics until it is dropped.
pub struct Subscription {
    live: Arc<Live>,
    topics: Vec<Topic>,
    mailbox: Arc<Mailbox>,
}

impl Live {
    /// Whatever changes after this call wakes the subscription, so subscribe first and read second.
    pub fn subscribe(self: &Arc<Self>, topics: Vec<Topic>) -> Subscription {
        let (mailbox, mut followers) = (Arc::<Mailbox>::default(), lock(&self.followers));
        for &topic in &topics {
            followers.entry(topic).or_default().push(Arc::clone(&mailbox));
        }
        METRICS.followers.inc();
        Subscription { live: Arc::clone(self), topics, mailbox }
    }
}

impl Subscription {
    /// Waits until something changes, `deadline` passes or the node begins to stop.
    pub async fn wait(&self, deadline: Instant) {
        if !self.is_stopping() {
            let _ = timeout_at(deadline, self.mailbox.filled.notified()).await;
        }
    }

    /// Adds what has changed since the last call to `changes`.
    pub fn take_changes(&self, changes: &mut Changes) {
        for (game, committed) in std::mem::take(&mut lock(&self.mailbox.contents).changes) {
            note(changes, game, committed);
        }
    }

    pub fn token_revoked(&self) -> bool {
        lock(&self.mailbox.contents).token_revoked
    }

    pub fn is_stopping(&self) -> bool {
        self.live.is_stopping()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut followers = lock(&self.live.followers);
        for topic in &self.topics {
            if let Some(mailboxes) = followers.get_mut(topic) {
                mailboxes.retain(|mailbox| !Arc::ptr_eq(mailbox, &self.mailbox));
                if mailboxes.is_empty() {
                    followers.remove(topic);
                }
            }
        }
        METRICS.followers.dec();
    }
}
