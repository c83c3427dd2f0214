//! Listing and taking actions.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get, post};
use fogwood_engine::{Action, By, LegalAction, SeenEvent, Seq, Status};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::accounts::Principal;
use crate::error::{Error, Result};
use crate::games::{Games, PendingAppend, viewer};
use crate::http::extract::{self, Auth, Body, GamePath, Params};
use crate::http::follow::long_poll;
use crate::http::views::GameView;
use crate::lobby::Lobby;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ActionsQuery {
    /// Seconds to wait until there is something to do, or the game is over.
    #[param(minimum = 0, maximum = 120)]
    wait: Option<f64>,
    /// Leaves out the actions whose odds are lower. Those without odds stay.
    #[param(minimum = 0, maximum = 1)]
    min_odds: Option<f64>,
}

/// All that the caller may do now.
#[derive(Serialize, ToSchema)]
pub struct ActionList {
    /// The head of the log, to send as `expected_seq`.
    seq: Seq,
    status: Status,
    /// In no promised order. Empty unless the game waits on the caller.
    actions: Vec<LegalAction>,
}

/// List my legal actions
///
/// An action is accepted exactly when it is listed here, up to the order within its arrays.
#[utoipa::path(tag = "play", security(("token" = [])), params(ActionsQuery),
    responses((status = 200, description = "The legal actions", body = ActionList)))]
#[get("/v1/games/{id}/actions")]
pub async fn list_actions(
    games: Data<Games>,
    request: HttpRequest,
    principal: Principal,
    path: GamePath,
    Params(query): Params<ActionsQuery>,
) -> Result<Json<ActionList>> {
    let wait = extract::wait(query.wait)?;
    let min_odds = extract::within("min_odds", query.min_odds.unwrap_or(0.0), 0.0..=1.0)?;
    let access = Auth(Some(principal)).access(path, None);
    let loaded = long_poll(&request, Some(principal), (&games, &access), wait, |loaded| {
        let (game, seat) = (&loaded.game, loaded.game.require_seat(principal.player)?);
        Ok(game.waiting_on().contains(seat) && game.bot_at(seat).is_none())
    })
    .await?;
    let game = &loaded.game;
    let mut actions = game.legal_actions(game.require_seat(principal.player)?);
    actions.retain(|legal| legal.odds.is_none_or(|odds| odds >= min_odds));
    Ok(Json(ActionList { seq: game.seq(), status: game.status(), actions }))
}

/// An action to take.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"action": {"type": "reload"}, "expected_seq": 3})))]
struct ActRequest {
    #[schema(value_type = Action)]
    #[serde(rename = "action")]
    _action: IgnoredAny,
    /// The `seq` at which the action was chosen. With it, the action is `stale` if the seat's
    /// decision opened later, so a double click plays once.
    expected_seq: Option<Seq>,
}

/// An action that has been committed.
#[derive(Serialize, ToSchema)]
pub struct ActResponse {
    event: SeenEvent,
    /// The game just after the event.
    game: GameView,
}

/// Take an action
#[utoipa::path(tag = "play", security(("token" = [])), request_body = ActRequest,
    responses((status = 200, description = "The action is on disk", body = ActResponse)))]
#[post("/v1/games/{id}/actions")]
pub async fn act(
    games: Data<Games>,
    lobby: Data<Lobby>,
    Principal { player, .. }: Principal,
    GamePath(id): GamePath,
    mut body: Body,
) -> Result<Json<ActResponse>> {
    // A fault in the body counts only once the key has been checked.
    let (key, request, json) = (body.key("act")?, body.read::<ActRequest>(), body.json);
    let decide = move |pending: &mut PendingAppend| {
        let (game, request) = (pending.game(), request.as_ref().map_err(Error::clone)?);
        let seat = game.require_seat(player)?;
        let action = game.settings().title.read_action(&json["action"])?;
        pending.record(game.act(seat, By::Player, action, request.expected_seq)?)
    };
    let written = games.into_inner().write(id, (player, None), key, decide).await?;
    let event = written.latest().seen_by(written.game.sight(viewer(&written.game, Some(player))));
    Ok(Json(ActResponse { event, game: GameView::written(&lobby, &written, player).await? }))
}
