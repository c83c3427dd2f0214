//! Loading a game for someone: as it stands now, or as it stood at an earlier event.

use std::sync::Arc;

use fogwood_engine::{Event, Game, GameId, Hash, PlayerId, Seat, Seq, Status, Viewer, Visibility};
use sha2::{Digest, Sha256};

use super::Service;
use super::cache::Assumed;
use super::folding::{Damage, Flaw, Folded};
use crate::error::{Code, Error, Result};
use crate::identity::TokenDigest;
use crate::metrics::METRICS;
use crate::store::{Caller, Epoch, Filter, Names, Probe, Probed, Roster, Secrets, Stand, Topic};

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

/// The owner of a token, as one read of the database found them.
#[derive(Clone)]
pub struct Bearer {
    pub caller: Caller,
    pub name: String,
    pub(super) token: TokenDigest,
    pub(super) assumed: Option<Assumed>,
}

/// A game that is at least as new as the request, and who is looking at it.
pub struct Visit {
    pub caller: Option<Caller>,
    pub folded: Arc<Folded>,
    /// Of the game's people, and perhaps of others who have looked at it.
    pub names: Arc<Names>,
    /// Whether the whole stored log was folded for this very visit.
    refolded: bool,
}

impl Visit {
    pub(super) fn new(caller: Option<Caller>, folded: Arc<Folded>, names: Arc<Names>) -> Self {
        Self { caller, folded, names, refolded: false }
    }

    pub(super) fn names_everyone(&self) -> bool {
        super::effects::people(self.game()).all(|player| self.names.contains_key(&player))
    }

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
    pub async fn authenticate(&self, token: TokenDigest) -> Result<Bearer> {
        let probe = Probe { owner_of: Some(token), ..Probe::default() };
        let mut probed = self.store.probe(probe).await?;
        let Some(caller) = probed.caller else {
            self.cache.forget_bearer(token);
            return Err(Error::bad_token());
        };
        let name = probed.names.remove(&caller.id).unwrap_or_default();
        let bearer = Bearer { caller, name, token, assumed: Assumed::after(&probed) };
        self.cache.keep_bearer(bearer.clone());
        Ok(bearer)
    }

    /// The owner of a token as this node last saw them, for a write that will confirm it.
    pub(super) async fn presume(&self, token: TokenDigest) -> Result<Bearer> {
        match self.cache.bearer(token) {
            Some(bearer) => Ok(bearer),
            None => self.authenticate(token).await,
        }
    }

    /// The game as it stands, if `pass` may see it.
    pub async fn visit(&self, pass: &Pass) -> Result<Visit> {
        let visit = self.load(pass).await?;
        visit.admit(pass)?;
        Ok(visit)
    }

    /// The game as this node's latest commit left it. It needs no read, but may have moved on since,
    /// so it serves only a follower that would be woken again.
    pub fn visit_as_committed(&self, pass: &Pass) -> Option<Visit> {
        self.cache.recall_as_committed(pass).filter(|visit| visit.admit(pass).is_ok())
    }

    /// The game as it stands, whether or not `pass` may see it.
    pub async fn load(&self, pass: &Pass) -> Result<Visit> {
        // The cache is always read before a probe, so that it cannot rightly be ahead of it.
        if let Some((mut visit, assumed)) = self.cache.recall(pass) {
            let (stand, epoch) = self.stand(pass.game).await?;
            if epoch == Some(assumed.epoch) {
                match self.bring_up_to(&stand, pass.game, Some(visit.folded)).await {
                    Ok(folded) => {
                        visit.folded = folded;
                        if visit.names_everyone() {
                            return Ok(visit);
                        }
                    }
                    Err(error) if !error.is(Code::LOG_DAMAGED) => return Err(error),
                    Err(_) => {}
                }
            }
        }
        // Boxed, since the future of every idle follower would otherwise have room for it.
        Box::pin(self.load_with_people(pass)).await
    }

    async fn load_with_people(&self, pass: &Pass) -> Result<Visit> {
        let (id, cached) = (pass.game, self.cache.game(pass.game));
        let probe = Probe { owner_of: pass.token, head_of: Some(id), names_in: Some(id) };
        let probed = self.store.probe(probe).await?;
        let (assumed, Probed { caller, stand, names, .. }) = (Assumed::after(&probed), probed);
        if pass.token.is_some() && caller.is_none() {
            return Err(Error::bad_token());
        }
        let (stand, refolded) = (stand.ok_or_else(Error::no_such_game)?, cached.is_none());
        let folded = self.bring_up_to(&stand, id, cached).await;
        if folded.as_ref().is_err_and(|error| error.is(Code::LOG_DAMAGED)) {
            self.admit_by_listing(id, caller).await?;
        }
        let visit = Visit { caller, folded: folded?, names: Arc::new(names), refolded };
        if let Some(assumed) = assumed {
            self.cache.keep_people(pass.token, &visit, assumed);
        }
        Ok(visit)
    }

    /// Where the game stands, and in which epoch.
    pub(super) async fn stand(&self, id: GameId) -> Result<(Stand, Option<Epoch>)> {
        let probe = Probe { head_of: Some(id), ..Probe::default() };
        let Probed { stand, epoch, .. } = self.store.probe(probe).await?;
        Ok((stand.ok_or_else(Error::no_such_game)?, epoch))
    }

    async fn bring_up_to(
        &self,
        stand: &Stand,
        id: GameId,
        cached: Option<Arc<Folded>>,
    ) -> Result<Arc<Folded>> {
        match (stand.damaged, cached) {
            (Some(seq), _) => Err(log_damaged(seq)),
            (None, Some(cached)) if cached.game.hash() == stand.hash => Ok(cached),
            (None, cached) => Box::pin(self.catch_up(id, cached, stand)).await,
        }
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
        if let Some(cached) = cached {
            // Most often this node has committed the rest itself while the probe was out.
            if let Some(newer) = self.cache.game(id).filter(|it| it.game.hash() == stand.hash) {
                return Ok(newer);
            }
            let rows = self.store.events(id, cached.game.seq().next(), Some(stand.seq)).await?;
            let mut folded = Folded::clone(&cached);
            if folded.extend(&rows, |_, _| {}).is_ok() && folded.game.hash() == stand.hash {
                return Ok(self.cache.keep(folded));
            }
            // The log is damaged, or the database was restored from a backup.
            self.cache.forget(id);
        }
        let secrets = self.store.secrets(id).await?.ok_or_else(Error::no_such_game)?;
        let folded = self.refold(id, &secrets, stand.seq, Some(stand.hash), |_, _| {}).await?;
        Ok(self.cache.keep(folded))
    }

    /// The visited game just after event `at`, as the stored log has it.
    pub async fn replay_to(&self, visit: &Visit, at: Seq) -> Result<Arc<Folded>> {
        if visit.refolded && at == visit.game().seq() {
            return Ok(Arc::clone(&visit.folded));
        }
        self.replay(visit, at, |_, _| {}).await.map(Arc::new)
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
        self.cache.forget(id);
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
