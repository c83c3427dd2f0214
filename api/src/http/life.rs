//! A game's life: its seats, its start and its end.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, post};
use fogwood_engine::{Bot, PlayerId, Seat};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use super::Node;
use super::extract::{Body, Invite, Nothing, Params, SignedPass};
use super::game::GameView;
use crate::error::Result;
use crate::service::{Draft, Pass};

type Answer = Result<Json<GameView>>;

/// Appends what `decide` makes of the request's body, and answers with the game.
async fn write<T: DeserializeOwned + Send + Sync + 'static>(
    node: &Node,
    pass: Pass,
    mut body: Body,
    operation: &str,
    decide: fn(&mut Draft, PlayerId, &T) -> Result<()>,
) -> Answer {
    let (key, fields) = (body.key(operation)?, body.read::<T>());
    let decide = move |draft: &mut Draft, player| {
        decide(draft, player, fields.as_ref().map_err(Clone::clone)?)
    };
    let visit = node.service.write(pass, key, decide).await?;
    Ok(Json(GameView::written(&node.service, &visit)))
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
#[utoipa::path(tag = "games", security(("token" = [])), params(Invite), request_body = Option<JoinRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/join")]
pub async fn join(node: Data<Node>, pass: SignedPass, query: Params<Invite>, body: Body) -> Answer {
    // The rest of the body is judged only after the `Idempotency-Key`.
    let invite = body.json["invite"].as_str().map(str::to_owned).or(query.0.invite);
    write(&node, Pass { invite, ..pass.0 }, body, "join", |draft, player, request: &JoinRequest| {
        draft.record(draft.game().join(player, request.seat, request.entropy.clone())?)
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
#[utoipa::path(tag = "games", security(("token" = [])), request_body = Option<LeaveRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/leave")]
pub async fn leave(node: Data<Node>, pass: SignedPass, body: Body) -> Answer {
    write(&node, pass.0, body, "leave", |draft, player, request: &LeaveRequest| {
        draft.record(draft.game().leave(player, request.seat)?)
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
}

/// Fill seats with bots
///
/// For the host of an open game. Either all the bots are seated, or none is.
#[utoipa::path(tag = "games", security(("token" = [])), request_body = Option<BotsRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/bots")]
pub async fn add_bots(node: Data<Node>, pass: SignedPass, body: Body) -> Answer {
    write(&node, pass.0, body, "bots", |draft, host, request: &BotsRequest| {
        let entries = draft.game().seat_bots(host, request.bots.as_deref())?;
        entries.into_iter().try_for_each(|entry| draft.record(entry))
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
#[utoipa::path(tag = "games", security(("token" = [])), request_body = Option<StartRequest>,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/start")]
pub async fn start(node: Data<Node>, pass: SignedPass, body: Body) -> Answer {
    write(&node, pass.0, body, "start", |draft, host, request: &StartRequest| {
        draft.record(draft.game().start(host, request.entropy.clone())?)
    })
    .await
}

/// Abort a game
///
/// For its host. Once it has started, only for a host without a seat. The seed is then shown.
#[utoipa::path(tag = "games", security(("token" = [])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/abort")]
pub async fn abort(node: Data<Node>, pass: SignedPass, body: Body) -> Answer {
    write(&node, pass.0, body, "abort", |draft, host, _: &Nothing| {
        draft.record(draft.game().abort(host)?)
    })
    .await
}

/// Resign
///
/// The seat ranks below all that play on, and a bot plays for it. The game ends when only one seat,
/// or no person, is left.
#[utoipa::path(tag = "games", security(("token" = [])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/resign")]
pub async fn resign(node: Data<Node>, pass: SignedPass, body: Body) -> Answer {
    write(&node, pass.0, body, "resign", |draft, player, _: &Nothing| {
        draft.record(draft.game().resign(player)?)
    })
    .await
}

/// Ask for a rematch
///
/// A game that is over has one rematch, with the same settings, a fresh seed, and the same seats
/// reserved for the same players. The first to ask hosts it and is seated, unless the game had an
/// organiser, who stays its host. The others `join` it.
#[utoipa::path(tag = "games", security(("token" = [])),
    responses((status = 201, description = "The new game", body = GameView),
              (status = 200, description = "The rematch that was asked for earlier", body = GameView)))]
#[post("/v1/games/{id}/rematch")]
pub async fn rematch(node: Data<Node>, pass: SignedPass, mut body: Body) -> Result<HttpResponse> {
    let (key, fault) = (body.key("rematch")?, body.read::<Nothing>().err());
    Ok(match node.service.rematch(&pass.0, key, fault, node.limits.games()).await? {
        (visit, true) => super::games::created(&node, &visit),
        (visit, false) => HttpResponse::Ok().json(GameView::current(&node.service, &visit)),
    })
}
