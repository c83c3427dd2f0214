//! Loading a game for someone: as it stands now, or as it stood at an earlier event.

use std::sync::Arc;

use fogwood_engine::{Event, Game, GameId, Hash, PlayerId, Seat, Seq, Status, Viewer, Visibility};
use sha2::{Digest, Sha256};

use super::Service;
use super::folding::{Damage, Flaw, Folded};
use crate::error::{Code, Error, Result};
use crate::identity::TokenDigest;
use crate::metrics::METRICS;
use crate::store::{Caller, Filter, Names, Roster, Secrets, Stand, Topic};

/// What a request shows in order to see a game.
#[derive(Clone)]
pub struct Pass {
    pub game: GameId,
    pub token: Option<TokenDigest>,
    pub invite: Option<String>,
}

impl Pass {
    /// For the server's own work, which goes through [`Service::load`].
    pub fn internal(game: GameId) -> Self {
        Self { game, token: None, invite: None }
    }
}

/// A game that is at least as new as the request, and who is looking at it.
pub struct Visit {
    pub caller: Option<Caller>,
    pub folded: Arc<Folded>,
    pub names: Names,
}

impl Visit {
    pub fn game(&self) -> &Game {
        &self.folded.game
    }

    pub fn player(&self) -> Option<PlayerId> {
        self.caller.map(|caller| caller.id)
    }

    pub fn seat(&self) -> Option<Seat> {
        self.game().seat_of(self.player()?)
    }

    /// Whose eyes the caller has, before the end of the game opens everything.
    pub fn viewer(&self) -> Viewer {
        self.seat().map_or(Viewer::Spectator, Viewer::Seat)
    }

    /// What to call each seat in prose.
    pub fn seat_names(&self) -> fogwood_engine::Names {
        let (players, _) = Roster::of(self.game()).introduce(&self.names);
        fogwood_engine::Names::new(|seat| {
            players.iter().find(|player| player.seat == seat).map(|player| player.name.clone())
        })
    }

    /// Adds the game's `seq` to `error`, for a caller who may still see the game.
    pub(super) fn date(&self, pass: &Pass, error: Error) -> Error {
        if self.admit(pass).is_ok() { error.at(self.game().seq()) } else { error }
    }

    /// Refuses a caller who may not see the game, just as if there were none.
    pub(super) fn admit(&self, pass: &Pass) -> Result<()> {
        let game = self.game();
        // Comparing digests takes the same time however much of an invite is right.
        let is_right =
            |invite: &String| Sha256::digest(invite) == Sha256::digest(&*self.folded.invite);
        let admitted = game.settings().visibility == Visibility::Public
            || self.player().is_some_and(|player| game.involves(player))
            || (game.status() == Status::Open && pass.invite.as_ref().is_some_and(is_right));
        if admitted { Ok(()) } else { Err(Error::no_such_game()) }
    }
}

impl Service {
    /// The owner of a token.
    pub async fn authenticate(&self, token: TokenDigest) -> Result<Caller> {
        self.store.probe(Some(token), None).await?.0.ok_or_else(Error::bad_token)
    }

    /// The game as it stands, if `pass` may see it.
    pub async fn visit(&self, pass: &Pass) -> Result<Visit> {
        let visit = self.load(pass).await?;
        visit.admit(pass)?;
        Ok(visit)
    }

    /// The game as it stands, whether or not `pass` may see it.
    pub async fn load(&self, pass: &Pass) -> Result<Visit> {
        // Taken before the probe, so that it cannot rightly be ahead of what the probe finds.
        let cached = self.cache.get(&pass.game);
        let (caller, stand) = self.probe(pass).await?;
        let folded = match (stand.damaged, cached) {
            (Some(seq), _) => Err(log_damaged(seq)),
            (None, Some(cached)) if cached.game.hash() == stand.hash => Ok(cached),
            // Boxed, since the future of every idle follower would otherwise have room for it.
            (None, cached) => Box::pin(self.catch_up(pass.game, cached, &stand)).await,
        };
        match folded {
            Ok(folded) => Ok(Visit { caller, folded, names: stand.names }),
            Err(error) if error.is(Code::LOG_DAMAGED) => {
                Box::pin(self.admit_by_listing(pass.game, caller)).await?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    pub(super) async fn probe(&self, pass: &Pass) -> Result<(Option<Caller>, Stand)> {
        let (caller, stand) = self.store.probe(pass.token, Some(pass.game)).await?;
        if pass.token.is_some() && caller.is_none() {
            return Err(Error::bad_token());
        }
        Ok((caller, stand.ok_or_else(Error::no_such_game)?))
    }

    /// Keeps a private game private when its log cannot say who is in it.
    async fn admit_by_listing(&self, id: GameId, caller: Option<Caller>) -> Result<()> {
        let filter =
            Filter { viewer: caller.map(|caller| caller.id), id: Some(id), ..Filter::default() };
        if self.store.list(&filter).await?.is_empty() { Err(Error::no_such_game()) } else { Ok(()) }
    }

    async fn catch_up(
        &self,
        id: GameId,
        cached: Option<Arc<Folded>>,
        stand: &Stand,
    ) -> Result<Arc<Folded>> {
        // Most often this node has committed the rest itself while the probe was out.
        if let Some(newer) = self.cache.get(&id).filter(|newer| newer.game.hash() == stand.hash) {
            return Ok(newer);
        }
        if let Some(cached) = cached {
            let rows = self.store.events(id, cached.game.seq().next(), Some(stand.seq)).await?;
            let mut folded = Folded::clone(&cached);
            if folded.extend(&rows, |_, _| {}).is_ok() && folded.game.hash() == stand.hash {
                return Ok(self.remember(folded));
            }
            // The log is damaged, or the database was restored from a backup.
            self.cache.invalidate(&id);
        }
        let secrets = self.store.secrets(id).await?.ok_or_else(Error::no_such_game)?;
        let folded = self.refold(id, &secrets, stand.seq, Some(stand.hash), |_, _| {}).await?;
        Ok(self.remember(folded))
    }

    /// Caches a game whose events are all committed.
    pub(super) fn remember(&self, folded: Folded) -> Arc<Folded> {
        let (id, folded) = (folded.game.id(), Arc::new(folded));
        if self.cache.get(&id).is_none_or(|cached| cached.game.seq() < folded.game.seq()) {
            self.cache.insert(id, Arc::clone(&folded));
        }
        folded
    }

    /// Folds the visited game's stored log up to `last`, showing `each` every step.
    pub async fn replay(
        &self,
        visit: &Visit,
        last: Seq,
        each: impl FnMut(&Game, &Arc<Event>),
    ) -> Result<Folded> {
        let game = visit.game();
        let secrets = Secrets { seed: *game.seed(), invite: visit.folded.invite.to_string() };
        Box::pin(self.refold(
            game.id(),
            &secrets,
            last,
            (last == game.seq()).then(|| game.hash()),
            each,
        ))
        .await
    }

    /// Up to `limit` of the visited game's events, from `first`.
    pub async fn events(&self, visit: &Visit, first: Seq, limit: u32) -> Result<Vec<Arc<Event>>> {
        if let Some(mut events) = visit.folded.recent_from(first) {
            events.truncate(limit as usize);
            return Ok(events);
        }
        let last = visit.game().seq().min(Seq(first.0.saturating_add(limit - 1)));
        let mut events = Vec::new();
        self.replay(visit, last, |_, event| {
            events.extend((event.seq >= first).then(|| Arc::clone(event)))
        })
        .await?;
        Ok(events)
    }

    async fn refold(
        &self,
        id: GameId,
        secrets: &Secrets,
        last: Seq,
        last_hash: Option<Hash>,
        each: impl FnMut(&Game, &Arc<Event>),
    ) -> Result<Folded> {
        let rows = self.store.events(id, Seq(0), Some(last)).await?;
        let damage = match Folded::from_start(id, secrets, &rows, each) {
            Ok(folded) if folded.game.seq() < last => Flaw::Missing.at(folded.game.seq().next()),
            Ok(folded) if last_hash.is_some_and(|hash| hash != folded.game.hash()) => {
                Flaw::WrongHead.at(last)
            }
            Ok(folded) => return Ok(folded),
            Err(damage) => damage,
        };
        self.quarantine(id, damage).await?;
        Err(log_damaged(damage.seq))
    }

    /// Stops every node from serving the game, until an audit finds it whole again.
    pub(super) async fn quarantine(&self, id: GameId, damage: Damage) -> Result<()> {
        tracing::error!(game = %id, %damage, "a stored log is damaged");
        METRICS.damaged_games.inc();
        self.cache.invalidate(&id);
        self.store.mark_damage(id, Some(damage.seq)).await?;
        self.publish(Topic::Game(id));
        Ok(())
    }
}

pub(super) fn log_damaged(seq: Seq) -> Error {
    Code::LOG_DAMAGED
        .because(format!(
            "this game's stored log is damaged from event {seq}; its `audit` says how"
        ))
        .at(seq)
}
