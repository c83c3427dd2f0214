//! Creating games and rematches.

use std::sync::Arc;

use fogwood_engine::{Game, GameId, NewGame, PlayerId, Seed};
use serde_json::Value;
use uuid::Uuid;

use super::write::{MOST_RACES, too_many_races};
use super::{Bearer, Draft, Folded, IdempotencyKey, Pass, Service, Visit};
use crate::error::{Code, Error, Result};
use crate::identity::random;
use crate::store::{Birth, Keyed, Secrets};

/// How many games one player may host at a time.
#[derive(Clone, Copy)]
pub struct Quota {
    pub open: i64,
    pub unfinished: i64,
}

/// A request for a new game.
struct Order {
    bearer: Bearer,
    keyed: Option<Keyed>,
    rematch_of: Option<GameId>,
    quota: Option<Quota>,
    /// The game and its host. A refusal waits here until the key has been checked.
    game: Result<(NewGame, PlayerId)>,
}

impl Service {
    /// Creates the game that `body` proposes. A repeat of `key` gives that game as it was created.
    pub async fn create(
        self: &Arc<Self>,
        bearer: Bearer,
        key: Option<IdempotencyKey>,
        body: Value,
        quota: Option<Quota>,
    ) -> Result<Visit> {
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
        let bearer = self.authenticate(pass.token.ok_or_else(Error::bad_token)?).await?;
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
    async fn place(self: &Arc<Self>, order: Order) -> Result<(Visit, bool)> {
        let service = Arc::clone(self);
        let task = async move {
            for _ in 0..MOST_RACES {
                if let Some(answer) = service.find_placed(&order).await? {
                    return Ok(answer);
                }
                if let Some(visit) = service.try_to_create(&order).await? {
                    return Ok((visit, true));
                }
            }
            Err(too_many_races())
        };
        tokio::spawn(task).await.map_err(Error::internal)?
    }

    async fn find_placed(&self, order: &Order) -> Result<Option<(Visit, bool)>> {
        let key = order.keyed.map(|keyed| keyed.key);
        if key.is_none() && order.rematch_of.is_none() {
            return Ok(None);
        }
        let Some(id) = self.store.created_by(key, order.rematch_of).await? else { return Ok(None) };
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

    async fn try_to_create(&self, order: &Order) -> Result<Option<Visit>> {
        let (new, host) = order.game.clone()?;
        let guests = new.settings().reserved.iter().map(|reservation| reservation.player);
        let people: Vec<_> = guests.chain([host]).collect();
        let alone = Some(&order.bearer).filter(|bearer| people == [bearer.caller.id]);
        let names = match alone {
            Some(bearer) => [(host, bearer.name.clone())].into(),
            None => self.store.names(&people).await?,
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
        let Some(folded) = self.commit(draft).await? else { return Ok(None) };
        let visit = Visit::new(Some(order.bearer.caller), folded, names.into());
        // So that the host's first action needs no read.
        if let Some(&Bearer { token, assumed: Some(assumed), .. }) = alone {
            self.cache.keep_people(Some(token), &visit, assumed);
        }
        Ok(Some(visit))
    }

    async fn check_quota(&self, host: PlayerId, quota: Quota) -> Result<()> {
        let (open, unfinished) = self.store.count_hosted(host).await?;
        for (count, most, kind) in
            [(open, quota.open, "open"), (unfinished, quota.unfinished, "unfinished")]
        {
            if count >= most {
                return Err(Code::QUOTA_EXCEEDED
                    .because(format!("a player can host {most} {kind} games at a time")));
            }
        }
        Ok(())
    }
}
