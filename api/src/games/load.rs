//! Loading a game: as it stands, from the cache and the log, or as it stood at an earlier event.

use std::sync::Arc;

use fogwood_engine::{Event, Game, GameId, Hash, Seq};
use quick_cache::Weighter;

use super::damage::log_damaged;
use super::log::Secrets;
use super::side_state::SideState;
use super::{Damage, Flaw, Games, Head, LoadedGame, is_import};
use crate::budget::charged;
use crate::error::{Code, Result};
use crate::threads::compute;

/// About how much memory the cache may take, and how many games that is.
const CACHE_BYTES: u64 = 32 << 20;
const CACHE_GAMES: usize = 3000;

/// Games whose events are all committed. Any of them may have moved on since, on another node.
pub(super) struct Cache(quick_cache::sync::Cache<GameId, Arc<LoadedGame>, ByBytes>);

#[derive(Clone)]
struct ByBytes;

impl Weighter<GameId, Arc<LoadedGame>> for ByBytes {
    fn weight(&self, _: &GameId, loaded: &Arc<LoadedGame>) -> u64 {
        loaded.bytes() as u64
    }
}

impl Cache {
    pub fn new() -> Self {
        Self(quick_cache::sync::Cache::with_weighter(CACHE_GAMES, CACHE_BYTES, ByBytes))
    }

    pub fn get(&self, id: GameId) -> Option<Arc<LoadedGame>> {
        self.0.get(&id)
    }

    /// Keeps a game, unless the cache is further on.
    pub fn keep(&self, loaded: Arc<LoadedGame>) {
        let game = &loaded.game;
        if self.0.peek(&game.id()).is_none_or(|kept| kept.game.seq() <= game.seq()) {
            self.0.insert(game.id(), loaded);
        }
    }

    pub fn forget(&self, id: GameId) {
        self.0.remove(&id);
    }
}

impl Games {
    /// The game as it stands, for the server's own use.
    pub async fn load(&self, id: GameId) -> Result<Arc<LoadedGame>> {
        self.load_since(id, None).await
    }

    /// The same, for a follower. If it was woken by this node's commit of event `committed`, the
    /// cache is new enough, since any later change wakes it again.
    pub async fn load_since(&self, id: GameId, committed: Option<Seq>) -> Result<Arc<LoadedGame>> {
        if is_import(id) {
            return Box::pin(self.imports.load(id)).await;
        }
        // Read the cache before the head, so that only a restore can put the cache ahead of it.
        let cached = self.cache.get(id);
        if let Some((cached, committed)) = cached.as_ref().zip(committed)
            && cached.game.seq() >= committed
        {
            return Ok(Arc::clone(cached));
        }
        let head = self.head(id).await?;
        if let Some(seq) = head.damaged {
            return Err(log_damaged(seq));
        }
        let mut candidates = cached.iter().cloned().chain(self.cache.get(id));
        match candidates.find(|it| it.game.hash() == head.hash && it.side.stored == head.side_state)
        {
            Some(current) => Ok(current),
            // Boxing keeps this large future out of the memory of each idle stream.
            None => Box::pin(self.catch_up(id, cached, head)).await,
        }
    }

    /// The same, for work that passes over a game which is damaged or gone. A damaged game gets its
    /// job back when it is found whole again.
    pub async fn load_if_whole(
        &self,
        id: GameId,
        committed: Option<Seq>,
    ) -> Result<Option<Arc<LoadedGame>>> {
        match self.load_since(id, committed).await {
            Err(error) if error.is(Code::LOG_DAMAGED) || error.is(Code::NOT_FOUND) => Ok(None),
            loaded => loaded.map(Some),
        }
    }

    async fn catch_up(
        &self,
        id: GameId,
        cached: Option<Arc<LoadedGame>>,
        Head { seq: last, hash, side_state, .. }: Head,
    ) -> Result<Arc<LoadedGame>> {
        let mut extended = None;
        if let Some(mut loaded) = cached.map(Arc::unwrap_or_clone) {
            let rows = self.stored_events(id, loaded.game.seq().next(), Some(last)).await?;
            if loaded.extend(&rows, |_| {}).is_ok() && loaded.game.hash() == hash {
                extended = Some(loaded);
            } else {
                // The log is damaged, or the database was restored from a backup.
                self.cache.forget(id);
            }
        }
        let mut loaded = match extended {
            Some(loaded) => loaded,
            None => {
                let secrets = self.secrets(id).await?;
                match self.fold_log(id, secrets, last, Some(hash), |_| {}).await? {
                    Ok(loaded) => loaded,
                    Err(damage) => {
                        self.quarantine(id, damage).await?;
                        return Err(log_damaged(damage.seq));
                    }
                }
            }
        };
        loaded.side = SideState::read(id, side_state);
        self.cache.keep(Arc::new(loaded.trimmed()));
        Ok(Arc::new(loaded))
    }

    /// The game just after event `at`, with the side state that it has now.
    pub async fn rewind(&self, loaded: &Arc<LoadedGame>, at: Seq) -> Result<Arc<LoadedGame>> {
        if at == loaded.game.seq() {
            return Ok(Arc::clone(loaded));
        }
        self.replay(loaded, at, |_| {}).await.map(Arc::new)
    }

    /// The same as its log has it, so that later events fold on it. An import is shown with other ids.
    pub async fn original_at(&self, loaded: &Arc<LoadedGame>, at: Seq) -> Result<Game> {
        Ok(match loaded.import {
            Some(_) => Box::pin(loaded.replay_original(at, |_| {})).await?.game,
            None => self.rewind(loaded, at).await?.game.clone(),
        })
    }

    /// Folds the stored log again up to `last`, showing `each` the game after every event.
    pub async fn replay(
        &self,
        loaded: &LoadedGame,
        last: Seq,
        each: impl FnMut(&Game) + Send + 'static,
    ) -> Result<LoadedGame> {
        if loaded.import.is_some() {
            let mut then = Box::pin(loaded.replay_original(last, each)).await?;
            then.game = loaded.as_shown(&then.game).into_owned();
            then.import.clone_from(&loaded.import);
            return Ok(then);
        }
        let game = &loaded.game;
        let secrets = Secrets { seed: *game.seed(), invite: loaded.first_invite.to_string() };
        let hash = (last == game.seq()).then(|| game.hash());
        if let Ok(mut then) = Box::pin(self.fold_log(game.id(), secrets, last, hash, each)).await? {
            then.side = loaded.side.clone();
            return Ok(then);
        }
        // The log is damaged, or a restore has changed it. Loading it afresh tells which.
        self.cache.forget(game.id());
        Box::pin(self.load(game.id())).await?;
        Err(Code::UNAVAILABLE.because("the game's log changed while it was being read"))
    }

    /// Up to `limit` of the game's events, from `first`.
    pub async fn events(
        &self,
        loaded: &Arc<LoadedGame>,
        first: Seq,
        limit: u32,
    ) -> Result<Vec<Arc<Event>>> {
        let take = |loaded: &LoadedGame| {
            Some(loaded.events_from(first)?.take(limit as usize).cloned().collect())
        };
        if let Some(events) = take(loaded) {
            return Ok(events);
        }
        let last = loaded.game.seq().min(Seq(first.0.saturating_add(limit - 1)));
        Ok(take(&self.replay(loaded, last, |_| {}).await?).unwrap_or_default())
    }

    /// Folds the log up to event `last`, which must have `hash` if that is known.
    async fn fold_log(
        &self,
        id: GameId,
        secrets: Secrets,
        last: Seq,
        hash: Option<Hash>,
        each: impl FnMut(&Game) + Send + 'static,
    ) -> Result<Result<LoadedGame, Damage>> {
        let folded = charged(async {
            let rows = self.stored_events(id, Seq(0), Some(last)).await?;
            compute(move || LoadedGame::from_start(id, &secrets, &rows, each)).await
        });
        Ok(match folded.await? {
            Ok(it) if it.game.seq() < last => Err(Flaw::Missing.at(it.game.seq().next())),
            Ok(it) if hash.is_some_and(|hash| hash != it.game.hash()) => {
                Err(Flaw::WrongHead.at(last))
            }
            folded => folded,
        })
    }
}
