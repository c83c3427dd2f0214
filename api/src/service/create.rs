//! Creating games and rematches.

use std::sync::Arc;

use fogwood_engine::{Game, GameId, NewGame, PlayerId, Seed};
use serde_json::Value;
use uuid::Uuid;

use super::write::{MOST_RACES, too_many_races};
use super::{Bearer, Draft, Folded, IdempotencyKey, Pass, Quota, Service, Visit};
use crate::error::{Code, Error, Result};
use crate::identity::{TokenDigest, random};
use crate::store::{Birth, Keyed, Names, Secrets};

/// A request for a new game.
struct Order {
    /// As [`Service::presume`] gives it.
    bearer: Bearer,
    keyed: Option<Keyed>,
    rematch_of: Option<GameId>,
    quota: Option<Quota>,
    /// The game and its host. A refusal waits here until the key has been checked.
    game: Result<(NewGame, PlayerId)>,
}

impl Order {
    /// The host, if their games are to be counted.
    fn counted(&self) -> Option<PlayerId> {
        self.quota.and(self.game.as_ref().ok()).map(|&(_, host)| host)
    }
}

impl Service {
    /// Creates the game that `body` proposes. A repeat of `key` gives that game as it was created.
    pub async fn create(
        self: &Arc<Self>,
        token: TokenDigest,
        key: Option<IdempotencyKey>,
        body: Value,
        quota: Option<Quota>,
    ) -> Result<Visit> {
        let bearer = self.presume(token).await?;
        let keyed = key.map(|key| key.scoped(bearer.caller.id, None));
        let game = NewGame::read(body).map(|new| (new, bearer.caller.id)).map_err(Error::from);
        Ok(self.place(Order { bearer, keyed, rematch_of: None, quota, game }).await?.0)
    }

    /// The one rematch of a game, and whether this request created it. A `fault` in the request's
    /// body counts only after its key.
    pub async fn rematch(
        self: &Arc<Self>,
        pass: &Pass,
        key: Option<IdempotencyKey>,
        fault: Option<Error>,
        quota: Option<Quota>,
    ) -> Result<(Visit, bool)> {
        let bearer = self.presume(pass.token.ok_or_else(Error::bad_token)?).await?;
        let (visit, caller) = (self.visit(pass).await?, bearer.caller);
        let keyed = key.map(|key| key.scoped(caller.id, Some(pass.game)));
        // The key belongs to the old game, where another route may have used it.
        visit.folded.first_use(keyed).map_err(|error| visit.date(pass, error))?;
        let refused = |refusal| Error::from(refusal).at(visit.game().seq());
        let game = fault.map_or_else(|| visit.game().rematch(caller.id).map_err(refused), Err);
        let rematch_of = Some(pass.game);
        self.place(Order { bearer, keyed, rematch_of, quota, game }).await
    }

    /// Runs in a task of its own, like every write.
    async fn place(self: &Arc<Self>, mut order: Order) -> Result<(Visit, bool)> {
        let service = Arc::clone(self);
        let task = async move {
            if let Some(visit) = service.try_presumed(&order).await? {
                return Ok((visit, true));
            }
            order.bearer = service.authenticate(order.bearer.token).await?;
            let _turn = service.turns.take(order.counted()).await?;
            for _ in 0..MOST_RACES {
                if let Some(answer) = service.find_placed(&order).await? {
                    return Ok(answer);
                }
                let (draft, names) = service.prepare(&order).await?;
                if let Some(visit) = service.fulfil(&order, draft, names).await? {
                    return Ok((visit, true));
                }
            }
            Err(too_many_races())
        };
        tokio::spawn(task).await.map_err(Error::internal)?
    }

    /// The usual case, a new order, without a read of its token: the append confirms the bearer.
    async fn try_presumed(&self, order: &Order) -> Result<Option<Visit>> {
        let assumed @ Some(_) = order.bearer.assumed else { return Ok(None) };
        // It does not queue, or behind a silent database each request would wait out the last.
        let Ok(_turn) = self.turns.try_take(order.counted()) else { return Ok(None) };
        if self.placed(order).await?.is_some() {
            return Ok(None);
        }
        match self.prepare(order).await {
            Ok((draft, names)) => self.fulfil(order, draft.assuming(assumed), names).await,
            // Nothing would confirm a refusal.
            Err(refusal) if refusal.status < 500 => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The game that an earlier request made with the same key, or as the same rematch.
    async fn placed(&self, order: &Order) -> Result<Option<GameId>> {
        let key = order.keyed.map(|keyed| keyed.key);
        if key.is_none() && order.rematch_of.is_none() {
            return Ok(None);
        }
        Ok(self.store.created_by(key, order.rematch_of).await?)
    }

    async fn find_placed(&self, order: &Order) -> Result<Option<(Visit, bool)>> {
        let Some(id) = self.placed(order).await? else { return Ok(None) };
        let pass = Pass::internal(id);
        let mut visit = self.load(&pass).await?;
        visit.caller = Some(order.bearer.caller);
        if let Some(first) = visit.folded.first_use(order.keyed)? {
            return Ok(Some((self.wind_back(visit, first).await?, true)));
        }
        order.game.as_ref().map_err(Error::clone)?;
        visit.admit(&pass)?;
        Ok(Some((visit, false)))
    }

    /// The ordered game, and the names of its people.
    async fn prepare(&self, order: &Order) -> Result<(Draft, Names)> {
        let (new, host) = order.game.clone()?;
        let guests = new.settings().reserved.iter().map(|reservation| reservation.player);
        let people: Vec<_> = guests.chain([host]).collect();
        let names = if people == [order.bearer.caller.id] {
            [(host, order.bearer.name.clone())].into()
        } else {
            self.store.names(&people).await?
        };
        if let Some(stranger) = people.iter().find(|player| !names.contains_key(player)) {
            return Err(Code::UNKNOWN_PLAYER
                .because(format!("`reserved`: there is no player {stranger}"))
                .about("reserved"));
        }
        let now = self.clock.now();
        let (game, events) =
            Game::create(Uuid::now_v7().into(), host, new, Seed::from_bytes(random()), now)?;
        if let Some(quota) = order.quota {
            self.check_quota(host, quota).await?;
        }
        let secrets = Secrets { seed: *game.seed(), invite: hex::encode(random::<16>()) };
        let mut draft = Draft::new(Arc::new(Folded::new(game, &secrets.invite)), now);
        let birth = Birth {
            secrets,
            creation_key: order.keyed.map(|keyed| keyed.key),
            rematch_of: order.rematch_of,
        };
        (draft.events, draft.keyed, draft.birth) = (events, order.keyed, Some(birth));
        Ok((draft, names))
    }

    async fn fulfil(&self, order: &Order, draft: Draft, names: Names) -> Result<Option<Visit>> {
        let Some(folded) = self.commit(draft).await? else { return Ok(None) };
        let Bearer { caller, token, assumed, .. } = order.bearer;
        let visit = Visit::new(Some(caller), folded, names.into());
        // So that the host's first action needs no read.
        if let Some(assumed) = assumed.filter(|_| visit.names.keys().eq([&caller.id])) {
            self.cache.keep_people(Some(token), &visit, assumed);
        }
        Ok(Some(visit))
    }
}
