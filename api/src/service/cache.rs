//! Folded games, and who was last seen in each. It is only ever a cache: the database must confirm
//! a game's head, and the epoch of its people, before anything rests on them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fogwood_engine::GameId;
use quick_cache::Weighter;

use super::{Bearer, Folded, Pass, Visit};
use crate::identity::TokenDigest;
use crate::store::{Caller, Epoch, Names, Probed};

/// About how much memory the games may take.
const BYTES: u64 = 32 << 20;
/// A game grows in place, and is weighed again after this many events.
const WEIGH_EVERY: u32 = 64;
/// About how many games that is.
const GAMES: usize = 3000;
const MOST_CALLERS: usize = 8;
const BEARERS: usize = 4096;

pub(super) struct Cache {
    games: quick_cache::sync::Cache<GameId, Slot, BySize>,
    /// Whoever was seen lately, so that creating or joining a game needs no read of their token.
    bearers: quick_cache::sync::Cache<TokenDigest, Bearer>,
}

#[derive(Clone)]
struct Slot {
    entry: Arc<Mutex<Entry>>,
    bytes: u32,
}

#[derive(Clone)]
struct BySize;

impl Weighter<GameId, Slot> for BySize {
    fn weight(&self, _: &GameId, slot: &Slot) -> u64 {
        slot.bytes.into()
    }
}

/// What a visit from the cache alone takes for granted, besides the game's head.
#[derive(Clone, Copy)]
pub(super) struct Assumed {
    pub epoch: Epoch,
    /// Whether any of the game's people may have a webhook.
    pub any_webhook: bool,
}

struct Entry {
    folded: Arc<Folded>,
    /// The epoch that this node's append of the latest event confirmed, if it did.
    committed_in: Option<Epoch>,
    people: Option<People>,
}

/// What the database said of some tokens and names, all in one epoch.
struct People {
    assumed: Assumed,
    callers: Vec<(TokenDigest, Caller)>,
    names: Arc<Names>,
}

impl Assumed {
    pub fn after(probed: &Probed) -> Option<Self> {
        Some(Self { epoch: probed.epoch?, any_webhook: probed.any_webhook })
    }
}

impl People {
    /// Adds someone who was seen elsewhere in the same epoch, if there is room.
    fn introduce(&mut self, bearer: Bearer) -> Option<()> {
        let theirs = bearer.assumed.filter(|theirs| theirs.epoch == self.assumed.epoch)?;
        let is_known = self.callers.iter().any(|(known, _)| *known == bearer.token);
        (!is_known && self.callers.len() < MOST_CALLERS).then(|| {
            self.assumed.any_webhook |= theirs.any_webhook;
            self.callers.push((bearer.token, bearer.caller));
            Arc::make_mut(&mut self.names).insert(bearer.caller.id, bearer.name);
        })
    }
}

impl Slot {
    fn lock(&self) -> MutexGuard<'_, Entry> {
        self.entry.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Entry {
    fn recall(&self, pass: &Pass) -> Option<(Visit, Assumed)> {
        let People { assumed, callers, names } = self.people.as_ref()?;
        let caller = match pass.token {
            Some(token) => Some(callers.iter().find(|(known, _)| *known == token)?.1),
            None => None,
        };
        let visit = Visit::new(caller, Arc::clone(&self.folded), Arc::clone(names));
        visit.names_everyone().then_some((visit, *assumed))
    }
}

impl Cache {
    pub fn new() -> Self {
        Self {
            games: quick_cache::sync::Cache::with_weighter(GAMES, BYTES, BySize),
            bearers: quick_cache::sync::Cache::new(BEARERS),
        }
    }

    pub fn game(&self, id: GameId) -> Option<Arc<Folded>> {
        self.games.get(&id).map(|slot| Arc::clone(&slot.lock().folded))
    }

    /// The visit that `pass` would make if nothing has changed elsewhere.
    pub fn recall(&self, pass: &Pass) -> Option<(Visit, Assumed)> {
        let slot = self.games.get(&pass.game)?;
        let mut entry = slot.lock();
        entry.recall(pass).or_else(|| {
            entry.people.as_mut()?.introduce(self.bearer(pass.token?)?)?;
            entry.recall(pass)
        })
    }

    /// The visit that `pass` would have made at the moment of this node's latest commit to the
    /// game, if that commit confirmed all of it.
    pub fn recall_as_committed(&self, pass: &Pass) -> Option<Visit> {
        let slot = self.games.get(&pass.game)?;
        let entry = slot.lock();
        let (visit, assumed) = entry.recall(pass)?;
        (Some(assumed.epoch) == entry.committed_in).then_some(visit)
    }

    /// Keeps a game whose events are all committed.
    pub fn keep(&self, folded: Folded) -> Arc<Folded> {
        self.advance(Arc::new(folded), None, |_| {})
    }

    /// Keeps what `step` makes of `base` with committed events, unless the cache is further on.
    pub fn advance(
        &self,
        mut base: Arc<Folded>,
        committed_in: Option<Epoch>,
        step: impl FnOnce(&mut Folded),
    ) -> Arc<Folded> {
        let id = base.game.id();
        let Some(slot) = self.games.get(&id) else {
            step(Arc::make_mut(&mut base));
            let entry = Entry { folded: Arc::clone(&base), committed_in, people: None };
            let bytes = base.bytes(WEIGH_EVERY);
            self.games.insert(id, Slot { entry: Arc::new(Mutex::new(entry)), bytes });
            return base;
        };
        let mut held = slot.lock();
        let before = held.folded.game.seq();
        let folded = if Arc::ptr_eq(&held.folded, &base) {
            // So that it is copied only if a reader has it too.
            drop(base);
            step(Arc::make_mut(&mut held.folded));
            Arc::clone(&held.folded)
        } else {
            step(Arc::make_mut(&mut base));
            base
        };
        let seq = folded.game.seq();
        if before < seq {
            (held.folded, held.committed_in) = (Arc::clone(&folded), committed_in);
        }
        drop(held);
        if before.0 / WEIGH_EVERY < seq.0 / WEIGH_EVERY {
            let _ = self.games.replace(id, Slot { bytes: folded.bytes(WEIGH_EVERY), ..slot }, true);
        }
        folded
    }

    /// Keeps what one read found out about the caller and the game's people.
    pub fn keep_people(&self, token: Option<TokenDigest>, visit: &Visit, assumed: Assumed) {
        if let Some((token, caller)) = token.zip(visit.caller)
            && let Some(name) = visit.names.get(&caller.id).cloned()
        {
            self.keep_bearer(Bearer { caller, name, token, assumed: Some(assumed) });
        }
        let Some(slot) = self.games.get(&visit.game().id()) else { return };
        let people = &mut slot.lock().people;
        let known = people.take().filter(|known| known.assumed.epoch == assumed.epoch);
        let mut callers = known.map(|known| known.callers).unwrap_or_default();
        if let Some((token, caller)) = token.zip(visit.caller)
            && callers.iter().all(|(known, _)| *known != token)
        {
            // A crowd of spectators must not push the players out.
            if visit.game().involves(caller.id) {
                callers.truncate(MOST_CALLERS - 1);
                callers.insert(0, (token, caller));
            } else if callers.len() < MOST_CALLERS {
                callers.push((token, caller));
            }
        }
        *people = Some(People { assumed, callers, names: Arc::clone(&visit.names) });
    }

    pub fn forget(&self, id: GameId) {
        self.games.remove(&id);
    }

    pub fn bearer(&self, token: TokenDigest) -> Option<Bearer> {
        self.bearers.get(&token)
    }

    pub fn keep_bearer(&self, bearer: Bearer) {
        self.bearers.insert(bearer.token, bearer);
    }

    pub fn forget_bearer(&self, token: TokenDigest) {
        self.bearers.remove(&token);
    }
}
