//! Folded games, and who was last seen in each. It is only ever a cache: the database must confirm
//! a game's head, and the epoch of its people, before anything rests on them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogwood_engine::GameId;
use moka::policy::EvictionPolicy;

use super::{Folded, Pass, Visit, effects};
use crate::identity::TokenDigest;
use crate::store::{Caller, Epoch, Names};

/// About how much memory the games may take.
const BYTES: u64 = 32 << 20;
/// A game grows in place, and is weighed again after this many events.
const WEIGH_EVERY: u32 = 64;
const MOST_CALLERS: usize = 8;

pub(super) struct Cache(moka::sync::Cache<GameId, Arc<Mutex<Entry>>>);

struct Entry {
    folded: Arc<Folded>,
    /// The epoch that this node's append of the latest event confirmed, if it did.
    committed_in: Option<Epoch>,
    people: Option<People>,
}

/// What the database said of some tokens and names, all in one epoch.
struct People {
    epoch: Epoch,
    callers: Vec<(TokenDigest, Caller)>,
    names: Arc<Names>,
}

fn lock(entry: &Mutex<Entry>) -> MutexGuard<'_, Entry> {
    entry.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Entry {
    fn recall(&self, pass: &Pass) -> Option<(Visit, Epoch)> {
        let People { epoch, callers, names } = self.people.as_ref()?;
        let caller = match pass.token {
            Some(token) => Some(callers.iter().find(|(known, _)| *known == token)?.1),
            None => None,
        };
        let visit = Visit::new(caller, Arc::clone(&self.folded), Arc::clone(names));
        visit.names_everyone().then_some((visit, *epoch))
    }
}

impl Cache {
    pub fn new() -> Self {
        let cache = moka::sync::Cache::builder().eviction_policy(EvictionPolicy::lru());
        let weigh = |_: &_, entry: &Arc<_>| lock(entry).folded.bytes(WEIGH_EVERY);
        Self(cache.weigher(weigh).max_capacity(BYTES).build())
    }

    pub fn game(&self, id: GameId) -> Option<Arc<Folded>> {
        self.0.get(&id).map(|entry| Arc::clone(&lock(&entry).folded))
    }

    /// The visit that `pass` would make if nothing has changed elsewhere, and the epoch that says so.
    pub fn recall(&self, pass: &Pass) -> Option<(Visit, Epoch)> {
        lock(&*self.0.get(&pass.game)?).recall(pass)
    }

    /// The visit that `pass` would have made at the moment of this node's latest commit to the
    /// game, if that commit confirmed all of it.
    pub fn recall_as_committed(&self, pass: &Pass) -> Option<Visit> {
        let entry = self.0.get(&pass.game)?;
        let entry = lock(&entry);
        entry.recall(pass).filter(|&(_, epoch)| Some(epoch) == entry.committed_in).map(|it| it.0)
    }

    /// Keeps a game whose events are all committed.
    pub fn keep(&self, folded: Folded, committed_in: Option<Epoch>) -> Arc<Folded> {
        let (id, seq, folded) = (folded.game.id(), folded.game.seq(), Arc::new(folded));
        let Some(entry) = self.0.get(&id) else {
            let entry = Entry { folded: Arc::clone(&folded), committed_in, people: None };
            self.0.insert(id, Arc::new(Mutex::new(entry)));
            return folded;
        };
        let mut held = lock(&entry);
        let before = held.folded.game.seq();
        if before < seq {
            (held.folded, held.committed_in) = (Arc::clone(&folded), committed_in);
        }
        drop(held);
        if before.0 / WEIGH_EVERY < seq.0 / WEIGH_EVERY {
            self.0.insert(id, entry);
        }
        folded
    }

    /// Keeps what one read found out in `epoch` about the caller and the game's people.
    pub fn keep_people(&self, pass: &Pass, visit: &Visit, epoch: Epoch) {
        let Some(entry) = self.0.get(&pass.game) else { return };
        let people = &mut lock(&entry).people;
        let known = people.take().filter(|known| known.epoch == epoch);
        let mut callers = known.map(|known| known.callers).unwrap_or_default();
        if let Some((token, caller)) = pass.token.zip(visit.caller)
            && callers.iter().all(|(known, _)| *known != token)
        {
            // A crowd of spectators must not push the players out.
            if effects::people(visit.game()).any(|player| player == caller.id) {
                callers.truncate(MOST_CALLERS - 1);
                callers.insert(0, (token, caller));
            } else if callers.len() < MOST_CALLERS {
                callers.push((token, caller));
            }
        }
        *people = Some(People { epoch, callers, names: Arc::clone(&visit.names) });
    }

    pub fn forget(&self, id: GameId) {
        self.0.invalidate(&id);
    }
}
