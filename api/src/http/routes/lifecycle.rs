//! A game's life: its seats, its start and its end.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::web::{Data, Json};
use actix_web::{FromRequest, HttpRequest, HttpResponse, post};
use fogwood_engine::{Bot, Entry, GameId, PlayerId, Seat};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::games::created;
use crate::accounts::{Principal, Scope};
use crate::error::{Code, Error, Result};
use crate::games::{Access, Games, PendingAppend, Rematch};
use crate::http::extract::{Body, GamePath, Invite, Nothing, Params, feature};
use crate::http::views::GameView;
use crate::leagues::Ratings;
use crate::lobby::Lobby;

pub(super) type Answer = Result<Json<GameView>>;

/// A player's request to change the game in the path.
pub struct Change {
    pub(super) games: Data<Games>,
    pub(super) lobby: Data<Lobby>,
    pub(super) player: PlayerId,
    pub(super) game: GameId,
    invite: Option<String>,
}

impl FromRequest for Change {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let (games, lobby) = (Data::clone(feature(request)), Data::clone(feature(request)));
        ready(Principal::extract(request).into_inner().and_then(|Principal { player, .. }| {
            let GamePath(game) = GamePath::extract(request).into_inner()?;
            Ok(Self { games, lobby, player, game, invite: None })
        }))
    }
}

impl Change {
    /// Appends what `decide` makes of the request's body, and answers with the game.
    pub(super) async fn write<T: DeserializeOwned + Send + Sync + 'static>(
        self,
        mut body: Body,
        operation: &str,
        decide: impl Fn(&mut PendingAppend, PlayerId, &T) -> Result<()> + Send + Sync + 'static,
    ) -> Answer {
        let Self { games, lobby, player, game, invite } = self;
        let (key, fields) = (body.key(operation)?, body.read::<T>());
        let decide = move |pending: &mut PendingAppend| {
            decide(pending, player, fields.as_ref().map_err(Clone::clone)?)
        };
        let written = games.into_inner().write(game, (player, invite), key, decide).await?;
        GameView::written(&lobby, &written, player).await.map(Json)
    }
}

/// How to join.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct JoinRequest {
    /// Needed for a private game, unless a seat is reserved for the caller.
    #[serde(rename = "invite")]
    _invite: Option<String>,
    /// By default the caller's reserved seat, or the lowest free one.
    seat: Option<Seat>,
    /// Any string. It goes into the game's key, so that the server cannot have picked the deal.
    #[schema(max_length = 1024)]
    entropy: Option<String>,
}

/// Join a game
///
/// If this fills the seats of a game that starts by itself, the answer is already `playing`.
#[utoipa::path(tag = "games", security(("token" = ["play"])), params(Invite), request_body = Option<JoinRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/join")]
pub async fn join(
    change: Change,
    ratings: Data<Ratings>,
    query: Params<Invite>,
    body: Body,
) -> Answer {
    // The rest of the body is judged only after the `Idempotency-Key`.
    let invite = body.json["invite"].as_str().map(str::to_owned).or(query.0.invite);
    let access = Access { game: change.game, player: Some(change.player), invite: invite.clone() };
    let eligibility = async {
        let game = &change.games.get(&access).await?.game;
        change.games.check_eligibility(game, change.player).await?;
        let range = game.created().rating_range.filter(|_| !game.involves(change.player));
        ratings.check_range(range, game.settings().title, change.player).await
    };
    let eligibility = eligibility.await;
    Change { invite, ..change }
        .write(body, "join", move |pending, player, request: &JoinRequest| {
            eligibility.clone()?;
            pending.record(pending.game().join(player, request.seat, request.entropy.clone())?)
        })
        .await
}

/// What to add to a game's key.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EntropyRequest {
    /// Any string that the server cannot foresee.
    #[schema(max_length = 1024)]
    entropy: String,
}

/// Add entropy
///
/// For a player of an open game who was seated without any, as its host is. Send it after seeing the
/// game's `commitment`, so that the server cannot have picked the deal.
#[utoipa::path(tag = "games", security(("token" = ["play"]), ("token" = ["host"])), request_body = EntropyRequest,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/entropy")]
pub async fn add_entropy(change: Change, body: Body) -> Answer {
    change
        .write(body, "entropy", |pending, player, request: &EntropyRequest| {
            pending.record(pending.game().add_entropy(player, request.entropy.clone())?)
        })
        .await
}

/// Whose seat to free. By default the caller's own.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LeaveRequest {
    /// For the host: the seat whose player, bot or reservation to remove.
    seat: Option<Seat>,
}

/// Leave an open game
///
/// Gives up the caller's seat, or declines the one reserved for them. The host can free any seat.
/// One's own seat needs the scope `play`, and another's `host`.
#[utoipa::path(tag = "games", security(("token" = ["play"]), ("token" = ["host"])), request_body = Option<LeaveRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/leave")]
pub async fn leave(change: Change, principal: Principal, body: Body) -> Answer {
    if body.json["seat"].is_null() {
        principal.require(Scope::Play)?;
    }
    change
        .write(body, "leave", move |pending, player, request: &LeaveRequest| {
            let entry = pending.game().leave(player, request.seat)?;
            let is_own = matches!(&entry, Entry::Left(left) if left.player == Some(player));
            principal.require(if is_own { Scope::Play } else { Scope::Host })?;
            pending.record(entry)
        })
        .await
}

/// The bots to seat.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"bots": ["greedy"]})))]
struct BotsRequest {
    /// They take the last free seats, in order. By default, `greedy` takes every free seat.
    #[schema(min_items = 1)]
    bots: Option<Vec<Bot>>,
    /// The seat for a single bot, which is `greedy` unless `bots` names another.
    seat: Option<Seat>,
}

/// Fill seats with bots
///
/// For the host of an open game. Either all the bots are seated, or none is.
#[utoipa::path(tag = "games", security(("token" = ["host"])), request_body = Option<BotsRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/bots")]
pub async fn add_bots(change: Change, body: Body) -> Answer {
    change
        .write(body, "bots", |pending, host, request: &BotsRequest| {
            let (game, bots) = (pending.game(), request.bots.as_deref());
            let entries = match request.seat {
                Some(seat) => vec![game.seat_bot_at(host, bots, seat)?],
                None => game.seat_bots(host, bots)?,
            };
            entries.into_iter().try_for_each(|entry| pending.record(entry))
        })
        .await
}

/// How to start.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StartRequest {
    /// Any string. It goes into the game's key, so that the server cannot have picked the deal.
    #[schema(max_length = 1024)]
    entropy: Option<String>,
}

/// Start a game
///
/// For the host of a full game that was created with `auto_start: false`.
#[utoipa::path(tag = "games", security(("token" = ["host"])), request_body = Option<StartRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/start")]
pub async fn start(change: Change, body: Body) -> Answer {
    change
        .write(body, "start", |pending, host, request: &StartRequest| {
            pending.record(pending.game().start(host, request.entropy.clone())?)
        })
        .await
}

/// Abort a game
///
/// For its host. Once it has started, only for a host without a seat, and not if it is rated or in a
/// tournament. The seed is then shown.
#[utoipa::path(tag = "games", security(("token" = ["host"])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/abort")]
pub async fn abort(change: Change, body: Body) -> Answer {
    change
        .write(body, "abort", |pending, host, _: &Nothing| {
            let entry = pending.game().abort(host)?;
            if pending.game().created().tournament.is_some() {
                let detail = "abort the whole tournament, or withdraw one of this game's players";
                return Err(Code::GAME_IN_TOURNAMENT.because(detail));
            }
            pending.record(entry)
        })
        .await
}

/// Resign
///
/// The seat ranks below all that play on, and a bot plays for it. The game ends when only one seat,
/// or no person, is left.
#[utoipa::path(tag = "games", security(("token" = ["play"])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/resign")]
pub async fn resign(change: Change, body: Body) -> Answer {
    change
        .write(body, "resign", |pending, player, _: &Nothing| {
            pending.record(pending.game().resign(player)?)
        })
        .await
}

/// Ask for a rematch
///
/// A game that is over has one rematch at a time, with the same settings, a fresh seed, and the same
/// seats reserved for the same players. The first to ask hosts it and is seated, unless the game had
/// an organiser, who stays its host. The others `join` it. If it was aborted, or no longer has a
/// place for the caller, there is a new one.
#[utoipa::path(tag = "games", security(("token" = ["host"])),
    responses((status = 201, description = "The new game", body = GameView),
              (status = 200, description = "The rematch that was asked for earlier", body = GameView)))]
#[post("/v1/games/{id}/rematch")]
pub async fn rematch(change: Change, mut body: Body) -> Result<HttpResponse> {
    let Change { games, lobby, player, game, .. } = change;
    let (key, fields) = (body.key("rematch")?, body.read::<Nothing>().map(drop));
    match games.into_inner().rematch(game, player, key, fields).await? {
        Rematch::Created(new) => created(&lobby, &new, player).await,
        Rematch::Found(old) => {
            Ok(HttpResponse::Ok().json(GameView::current(&lobby, &old, Some(player)).await?))
        }
    }
}
