//! Listing and taking actions.

use actix_web::http::header::ContentType;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{Action, By, LegalAction, SeenEvent, Seq, Status};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::extract::{self, Body, Params, SignedPass};
use super::game::GameView;
use super::{Node, sse};
use crate::error::{Error, Result};
use crate::service::{Draft, Visit};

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
    node: Data<Node>,
    request: HttpRequest,
    pass: SignedPass,
    query: Params<ActionsQuery>,
) -> Result<HttpResponse> {
    let wait = extract::wait(query.0.wait)?;
    let min_odds = extract::within("min_odds", query.0.min_odds.unwrap_or(0.0), 0.0..=1.0)?;
    let seat = |visit: &Visit| {
        Ok::<_, Error>(visit.game().require_seat(visit.player().ok_or_else(Error::bad_token)?)?)
    };
    let visit = sse::long_poll(&node, &request, &pass.0, wait, |visit| {
        let (game, seat) = (visit.game(), seat(visit)?);
        Ok(game.waiting_on().contains(seat) && game.bot_at(seat).is_none())
    })
    .await?;
    let game = visit.game();
    let mut actions = game.legal_actions(seat(&visit)?);
    actions.retain(|legal| legal.odds.is_none_or(|odds| odds >= min_odds));
    answer(&ActionList { seq: game.seq(), status: game.status(), actions })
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
pub async fn act(node: Data<Node>, pass: SignedPass, mut body: Body) -> Result<HttpResponse> {
    let (key, request) = (body.key("act")?, body.read::<ActRequest>());
    let json = body.json;
    let decide = move |draft: &mut Draft, player| {
        let (game, request) = (draft.game(), request.as_ref().map_err(Error::clone)?);
        let seat = game.require_seat(player)?;
        let action = game.settings().title.read_action(&json["action"])?;
        draft.record(game.act(seat, By::Player, action, request.expected_seq)?)
    };
    let visit = node.service.write(pass.0, key, decide).await?;
    let event = visit.folded.latest().seen_by(visit.game().sight(visit.viewer()));
    answer(&ActResponse { event, game: GameView::written(&node.service, &visit) })
}

/// These are the busiest answers, so they start with room rather than grow to it.
fn answer(body: &impl Serialize) -> Result<HttpResponse> {
    let mut json = Vec::with_capacity(8 << 10);
    serde_json::to_writer(&mut json, body).map_err(Error::internal)?;
    Ok(HttpResponse::Ok().insert_header(ContentType::json()).body(json))
}
