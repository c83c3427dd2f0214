//! What players ask of a tournament.

use std::sync::Arc;

use fogwood_engine::{GameId, PlayerId, Status, TournamentId, Visibility};
use uuid::Uuid;

use super::store::use_key;
use super::{NewTournament, Tournament, Tournaments};
use crate::accounts::{Principal, Quota};
use crate::error::{Code, Error, Result};
use crate::games::{IdempotencyKey, is_same_invite, new_invite};
use crate::json::json_text;
use crate::threads::uncancelled;

const QUOTA: Quota = Quota { most: 20, what: "unfinished tournaments" };

/// A request to see a tournament.
pub struct TournamentAccess {
    pub id: TournamentId,
    /// `None` without a token.
    pub player: Option<PlayerId>,
    pub invite: Option<String>,
}

/// A change that a player asks for. Each does nothing if it has been done already.
#[derive(Clone, Copy)]
pub enum Write {
    Join,
    /// Of the caller, or of the player whom the host names.
    Leave(PlayerId),
    Start,
    Abort,
}

impl Tournaments {
    /// The tournament, if the caller may see it.
    pub async fn get(&self, access: &TournamentAccess) -> Result<Tournament> {
        let tournament = self.load(access.id).await?;
        let may_see = tournament.settings.visibility == Visibility::Public
            || access.player.is_some_and(|player| tournament.involves(player))
            || access.invite.as_ref().is_some_and(|it| is_same_invite(it, &tournament.invite));
        if may_see { Ok(tournament) } else { Err(Error::no_such_tournament()) }
    }

    /// Creates a tournament, unless `key` has done so. `request` is the result of reading the body.
    pub async fn create(
        &self,
        host: Principal,
        key: Option<IdempotencyKey>,
        request: Result<NewTournament>,
    ) -> Result<Tournament> {
        let mut settings = request.and_then(NewTournament::check);
        if settings.as_ref().is_ok_and(|it| it.game.rated) {
            settings = self.accounts.require_account(host.player).await.and(settings);
        }
        let (id, key) = (Uuid::now_v7(), key.map(|key| key.digests(host.player, None)));
        let mut edit = self.accounts.edit_as(host).await?;
        if let Some(first) = use_key(&mut edit.transaction, key, id.into()).await? {
            drop(edit);
            return self.load(first).await;
        }
        let settings = settings?;
        let query = sqlx::query_as(
            "SELECT count(*) FROM tournaments WHERE host = $1 AND status IN ('open', 'playing')",
        );
        let hosted = edit.transaction.first(query.bind(host.player.uuid())).await?;
        edit.check_quota(QUOTA, hosted.map_or(0, |(count,)| count))?;
        let query = sqlx::query_as("INSERT INTO tournaments VALUES ($1, $2, $3, $4, $5, $6)")
            .bind(id)
            .bind(host.player.uuid())
            .bind(settings.visibility == Visibility::Public)
            .bind(settings.game.title.as_str())
            .bind(json_text(&settings))
            .bind(new_invite());
        edit.transaction.run(query).await?;
        edit.commit().await?;
        self.load(id.into()).await
    }

    /// Makes a change for `player`, and gives the tournament once its games show it. `write` is the
    /// result of reading the request's body.
    pub async fn write(
        self: Arc<Self>,
        id: TournamentId,
        (player, invite): (PlayerId, Option<String>),
        key: Option<IdempotencyKey>,
        write: Result<Write>,
    ) -> Result<Tournament> {
        let tournament = self.get(&TournamentAccess { id, player: Some(player), invite }).await?;
        let eligibility = match write {
            Ok(Write::Join) => self.check_eligibility(&tournament, player).await,
            _ => Ok(()),
        };
        // A key belongs to the tournament in the path, as it does to a game.
        let key = key.map(|key| key.digests(player, Some(GameId::from(id.uuid()))));
        let decide = move |tournament: &mut Tournament| match write? {
            Write::Join => tournament.join(player, eligibility),
            Write::Leave(leaver) => tournament.leave(player, leaver),
            Write::Start => tournament.start(player),
            Write::Abort => tournament.abort(player),
        };
        uncancelled(async move {
            self.change(id, key, decide).await?;
            self.reconcile(id).await?;
            self.load(id).await
        })
        .await
    }

    async fn check_eligibility(&self, tournament: &Tournament, player: PlayerId) -> Result<()> {
        let game = &tournament.settings.game;
        if self.accounts.has_blocked(tournament.host, player).await? {
            return Err(Code::BLOCKED.because("you cannot join this host's tournaments"));
        }
        if game.rated {
            self.accounts.require_account(player).await?;
        }
        let range = game.rating_range.filter(|_| player != tournament.host);
        self.ratings.check_range(range, game.title, player).await
    }

    /// Takes a player out of every tournament, and calls off the open ones that they host. Those in
    /// play go on without their host.
    pub async fn withdraw_everywhere(&self, player: PlayerId) -> Result<()> {
        for id in self.of_player(player).await? {
            let withdraw = move |tournament: &mut Tournament| match tournament.status {
                Status::Open if tournament.host == player => tournament.abort(player),
                Status::Open | Status::Playing if tournament.is_active(player) => {
                    tournament.leave(player, player)
                }
                _ => Ok(()),
            };
            self.change(id, None, withdraw).await?;
        }
        Ok(())
    }
}
