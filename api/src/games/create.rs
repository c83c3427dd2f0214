//! Creating games, forks, rematches and the games of a tournament.
//!
//! A key, or the game to be rematched, is unique across games, which an append cannot enforce. So
//! it first reserves an id, and every request that has it then tries to create the game of that id.
//! A rematch that is of no use to the one who asks gives up its reservation to a new one.

use std::sync::Arc;

use fogwood_engine::{Bot, Game, GameId, NewGame, PlayerId, Seat, Seed, Seq, Status};
use serde_json::Value;
use uuid::Uuid;

use super::idempotency::KeyDigests;
use super::invite::new_invite;
use super::{
    Access, Games, IdempotencyKey, LoadedGame, MOST_RACES, PendingAppend, people, too_many_races,
};
use crate::accounts::Quota;
use crate::error::{Code, Error, Result};
use crate::random::random;
use crate::threads::uncancelled;

const OPEN_GAMES: Quota = Quota { most: 100, what: "open games" };
const UNFINISHED_GAMES: Quota = Quota { most: 1000, what: "unfinished games" };

pub enum Rematch {
    /// By this request, or by an earlier one with its key.
    Created(Arc<LoadedGame>),
    /// Another request created it.
    Found(Arc<LoadedGame>),
}

/// What only one game may have.
#[derive(Clone, Copy)]
enum Unique {
    Key(Uuid),
    RematchOf(GameId),
}

struct Request {
    player: PlayerId,
    digests: Option<KeyDigests>,
    unique: Option<Unique>,
    /// The game and its host. A refusal is reported only after the key has been checked.
    proposal: Result<(NewGame, PlayerId)>,
    /// Whether the host's quotas can refuse it.
    counts: bool,
}

impl Request {
    /// Whether it asks for a rematch, and `existing` is one that its player cannot play in.
    fn replaces(&self, existing: &LoadedGame) -> Result<bool> {
        let game = &existing.game;
        Ok(matches!(self.unique, Some(Unique::RematchOf(_)))
            && existing.first_use(self.digests)?.is_none()
            && (game.status() == Status::Aborted || !game.involves(self.player)))
    }
}

impl Games {
    /// Creates the game that `body` proposes. A repeat of `key` gives that game as it was created.
    pub async fn create(
        self: Arc<Self>,
        player: PlayerId,
        key: Option<IdempotencyKey>,
        body: Value,
    ) -> Result<Arc<LoadedGame>> {
        let body = self.without_handles(body).await;
        let new = body.and_then(|body| Ok(NewGame::read(body)?));
        self.create_for(player, key.map(|key| key.digests(player, None)), new).await
    }

    /// Creates a fork of `parent` for `player`. `body` is the result of reading where it starts, the
    /// player's seat and the bots.
    pub async fn fork(
        self: Arc<Self>,
        parent: &Arc<LoadedGame>,
        player: PlayerId,
        key: Option<IdempotencyKey>,
        body: Result<(Seq, Seat, Option<Vec<Bot>>)>,
    ) -> Result<Arc<LoadedGame>> {
        let (head, digests) =
            (parent.game.seq(), key.map(|key| key.digests(player, Some(parent.game.id()))));
        // The key belongs to the parent, where another route may have used it.
        parent.first_use(digests).map_err(|error| error.at(head))?;
        let propose = async {
            let (at, seat, bots) = body?;
            parent.game.require_over()?;
            if at > head {
                return Err(Error::invalid_field("at", format!("the log ends at event {head}")));
            }
            Ok(self.rewind(parent, at).await?.game.fork(player, seat, bots.as_deref())?)
        };
        let new = propose.await.map_err(|error| error.at(head));
        self.create_for(player, digests, new).await
    }

    async fn create_for(
        self: Arc<Self>,
        player: PlayerId,
        digests: Option<KeyDigests>,
        new: Result<NewGame>,
    ) -> Result<Arc<LoadedGame>> {
        let unique = digests.map(|digests| Unique::Key(digests.key));
        let proposal = new.map(|new| (new, player));
        let request = Request { player, digests, unique, proposal, counts: true };
        let (Rematch::Created(game) | Rematch::Found(game)) = self.create_once(request).await?;
        Ok(game)
    }

    /// The rematch of a game: a new one, unless there is one that was not aborted and has a place for
    /// `player`. `body` is the result of reading the request's body.
    pub async fn rematch(
        self: Arc<Self>,
        game: GameId,
        player: PlayerId,
        key: Option<IdempotencyKey>,
        body: Result<()>,
    ) -> Result<Rematch> {
        let old = self.get(&Access { game, player: Some(player), invite: None }).await?;
        old.require_own()?;
        let (digests, seq) = (key.map(|key| key.digests(player, Some(game))), old.game.seq());
        // The key belongs to the old game, where another route may have used it.
        old.first_use(digests).map_err(|error| error.at(seq))?;
        let proposal =
            body.and_then(|()| old.game.rematch(player).map_err(|it| Error::from(it).at(seq)));
        let unique = Some(Unique::RematchOf(game));
        // People who played a game together can always play again. Any other game is too easily made.
        let players = old.game.places().filter(|(_, place)| place.holder.player().is_some());
        let counts = old.game.status() != Status::Finished || players.count() < 2;
        let request = Request { player, digests, unique, proposal, counts };
        match self.reserved_id(digests.map(|digests| Unique::Key(digests.key))).await? {
            Some(replaced) => self.answer_with(self.load(replaced).await?, &request).await,
            None => self.create_once(request).await,
        }
    }

    /// The game of this `id`, which is created unless it exists. A tournament makes its games so: its
    /// players have agreed to them, and its own limits stand in for the host's quotas.
    pub async fn create_if_missing(
        &self,
        id: GameId,
        host: PlayerId,
        new: NewGame,
        invite: &str,
    ) -> Result<Arc<LoadedGame>> {
        match self.load(id).await {
            Err(error) if error.is(Code::NOT_FOUND) => {}
            existing => return existing,
        }
        let now = self.clock.now();
        let (game, events) = Game::create(id, host, new, Seed::from_bytes(random()), now)?;
        let after = LoadedGame::new(game, invite.into());
        match self.commit(PendingAppend { events, ..PendingAppend::new(None, after, now) }).await? {
            Some(created) => Ok(created),
            None => self.load(id).await,
        }
    }

    async fn create_once(self: Arc<Self>, request: Request) -> Result<Rematch> {
        uncancelled(async move {
            let host = request.proposal.as_ref().map_or(request.player, |&(_, host)| host);
            let _lock = self.accounts.quotas.lock(host).await?;
            for _ in 0..MOST_RACES {
                let (mut reserved, mut replaced) = (self.reserved_id(request.unique).await?, None);
                if let Some(id) = reserved {
                    match self.load(id).await {
                        Ok(existing) if request.replaces(&existing)? => {
                            (reserved, replaced) = (None, Some(existing));
                        }
                        Ok(existing) => return self.answer_with(existing, &request).await,
                        Err(error) if error.is(Code::NOT_FOUND) => {}
                        Err(error) => return Err(error),
                    }
                }
                let id = reserved.unwrap_or_else(|| Uuid::now_v7().into());
                let pending = self.prepare(id, &request).await?;
                if (reserved.is_some() || self.reserve(request.unique, id, replaced).await?)
                    && let Some(created) = self.commit(pending).await?
                {
                    return Ok(Rematch::Created(created));
                }
            }
            Err(too_many_races())
        })
        .await
    }

    async fn answer_with(&self, existing: Arc<LoadedGame>, request: &Request) -> Result<Rematch> {
        if let Some(first) = existing.first_use(request.digests)? {
            return self.rewind(&existing, first).await.map(Rematch::Created);
        }
        request.proposal.as_ref().map_err(Error::clone)?;
        Ok(Rematch::Found(existing))
    }

    async fn prepare(&self, id: GameId, request: &Request) -> Result<PendingAppend> {
        let ((new, host), now) = (request.proposal.clone()?, self.clock.now());
        let (game, events) = Game::create(id, host, new, Seed::from_bytes(random()), now)?;
        for guest in people(&game) {
            self.accounts.check_guest(request.player, guest, "reserved").await?;
            if game.created().rated {
                self.accounts.require_account(guest).await?;
            }
            // An organiser stays the host of a rematch that one of the players asks for.
            if host != request.player {
                self.accounts.check_guest(host, guest, "reserved").await?;
            }
        }
        if self.accounts.quotas.enforced && request.counts {
            let (open, unfinished) = self.count_hosted(host).await?;
            self.accounts.quotas.check(OPEN_GAMES, open as usize)?;
            self.accounts.quotas.check(UNFINISHED_GAMES, unfinished as usize)?;
        }
        let after = LoadedGame::new(game, new_invite().into());
        Ok(PendingAppend {
            events,
            digests: request.digests,
            ..PendingAppend::new(None, after, now)
        })
    }

    async fn reserved_id(&self, unique: Option<Unique>) -> Result<Option<GameId>> {
        let query = match unique {
            None => return Ok(None),
            Some(Unique::Key(key)) => {
                sqlx::query_as("SELECT game_id FROM creation_keys WHERE key_digest = $1").bind(key)
            }
            Some(Unique::RematchOf(old)) => {
                sqlx::query_as("SELECT game_id FROM rematches WHERE rematch_of = $1")
                    .bind(old.uuid())
            }
        };
        Ok(self.db.first(query).await?.map(|(id,): (Uuid,)| id.into()))
    }

    /// Reserves `id`, in place of the rematch that is `replaced`. False if another request has
    /// reserved another id first.
    async fn reserve(
        &self,
        unique: Option<Unique>,
        id: GameId,
        replaced: Option<Arc<LoadedGame>>,
    ) -> Result<bool> {
        match unique {
            None => Ok(true),
            Some(Unique::Key(key)) => self.reserve_key(key, id).await,
            Some(Unique::RematchOf(old)) => {
                // A retry of the request that created the replaced game must still find it.
                if let Some(replaced) = &replaced
                    && let Some(digests) = replaced.keys.first()
                {
                    self.reserve_key(digests.key, replaced.game.id()).await?;
                }
                let query = sqlx::query_as(
                    "INSERT INTO rematches VALUES ($1, $2)
                     ON CONFLICT (rematch_of) DO UPDATE SET game_id = $2 WHERE rematches.game_id = $3
                     RETURNING true",
                );
                let replaced = replaced.map(|it| it.game.id().uuid());
                let query = query.bind(old.uuid()).bind(id.uuid()).bind(replaced);
                Ok(self.db.first::<()>(query).await?.is_some())
            }
        }
    }

    async fn reserve_key(&self, key: Uuid, id: GameId) -> Result<bool> {
        let query = sqlx::query_as(
            "INSERT INTO creation_keys VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true",
        );
        Ok(self.db.first::<()>(query.bind(key).bind(id.uuid())).await?.is_some())
    }
}
