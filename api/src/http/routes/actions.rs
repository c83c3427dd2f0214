//! Listing and taking actions.

use std::sync::Arc;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get, post};
use fogwood_engine::{Action, By, Game, PlayerId, Receipt, SeenEvent, Seq, Status};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::{IntoParams, ToSchema};

use crate::accounts::Principal;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame, PendingAppend, viewer};
use crate::http::extract::{self, Auth, Body, GamePath, Params};
use crate::http::follow::{Follower, long_poll};
use crate::http::views::{GameView, Include, ListedAction, after_write};
use crate::live::Topic;
use crate::lobby::Lobby;
use crate::record::Keys;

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
    /// Adds `label` and `steps` to each action.
    narrate: Option<bool>,
}

/// All that the caller may do now.
#[derive(Serialize, ToSchema)]
pub struct ActionList {
    /// The head of the log, to send as `expected_seq`.
    seq: Seq,
    status: Status,
    /// In no promised order. Empty unless the game waits on the caller.
    actions: Vec<ListedAction>,
}

/// List my legal actions
///
/// An action is accepted exactly when it is listed here, up to the order within its arrays.
#[utoipa::path(tag = "play", security(("token" = ["read"])), params(ActionsQuery),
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
    let ready = |loaded: &LoadedGame| must_decide(&loaded.game, principal.player);
    let loaded = long_poll(&request, Some(principal), (&games, &access), wait, ready).await?;
    let game = &loaded.game;
    let mut actions =
        Include::narration(query.narrate).list_actions(game, viewer(game, access.player));
    actions.retain(|legal| legal.odds.is_none_or(|odds| odds >= min_odds));
    Ok(Json(ActionList { seq: game.seq(), status: game.status(), actions }))
}

fn must_decide(game: &Game, player: PlayerId) -> Result<bool> {
    let seat = game.require_seat(player)?;
    Ok(game.waiting_on().contains(seat) && game.bot_at(seat).is_none())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ActQuery {
    /// `actions` adds what the caller may do next, and `receipt` the server's signature. For both,
    /// put a comma between.
    #[param(example = "actions")]
    include: Option<String>,
    /// Seconds to wait, once the action is stored, until the caller has something to do or the game
    /// is over. It adds `events`.
    #[param(minimum = 0, maximum = 120)]
    wait: Option<f64>,
    /// Adds `narration` to each event, and `label` and `steps` to each action.
    narrate: Option<bool>,
    /// Every route of a game takes it, so that a client can always send it.
    #[serde(rename = "invite")]
    #[param(ignore)]
    _invite: Option<String>,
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
    /// The caller's own.
    event: SeenEvent,
    /// The game just after the event, or with `wait` as it stands when the wait ends.
    game: GameView,
    /// With `include=actions`: what the caller may do in `game`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    actions: Option<Vec<ListedAction>>,
    /// With `wait`: every event after `expected_seq`, or else from the caller's own, up to `game`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    events: Option<Vec<SeenEvent>>,
    /// With `include=receipt`: the server's signature on the latest event of `game`, which covers
    /// every event before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    receipt: Option<Receipt>,
}

/// Take an action
///
/// With `include=actions&wait=30`, a whole game is one request for each of the caller's moves.
#[utoipa::path(tag = "play", security(("token" = ["play"])), params(ActQuery), request_body = ActRequest,
    responses((status = 200, description = "The action is on disk", body = ActResponse)))]
#[post("/v1/games/{id}/actions")]
pub async fn act(
    games: Data<Games>,
    lobby: Data<Lobby>,
    keys: Data<Keys>,
    request: HttpRequest,
    principal: Principal,
    path: GamePath,
    body: Body<ActQuery>,
) -> Result<Json<ActResponse>> {
    let ActQuery { include, wait, narrate, .. } = &body.query;
    let include = Include::read(include.as_deref(), &["actions", "receipt"], *narrate)?;
    let wait = wait.map(|seconds| extract::wait(Some(seconds))).transpose()?;
    let player = principal.player;
    // Following from before the write misses no change, so the wait can start from the cache.
    let follow = |_| Follower::new(&request, Some(principal), Topic::Game(path.0)).ok();
    let follower = wait.and_then(follow);
    let (written, expected_seq) = write_action(&games, player, path, body).await?;
    let sign = |loaded: &LoadedGame| include.receipt.then(|| keys.receipt(loaded));
    let answer = async {
        let mut own = include
            .show_events(&lobby, &written.game, Some(player), &[Arc::clone(written.latest())])
            .await?;
        let event = own.remove(0);
        let Some(wait) = wait else {
            let game = GameView::written(&lobby, &written, player).await?;
            let actions = include.actions_if_asked(&written.game, Some(player));
            let receipt = sign(&written);
            return Ok(ActResponse { event, game, actions, events: None, receipt });
        };
        let access = Auth(Some(principal)).access(path, None);
        let ready = |loaded: &LoadedGame| must_decide(&loaded.game, player);
        let (committed, deadline) = (Some(event.seq), Instant::now() + wait);
        let waited = match follower {
            Some(it) => it.wait_for((&games, &access), committed, deadline, ready).await.ok(),
            None => None,
        };
        // The action stands, so a wait that is refused or fails only ends early.
        let now = waited.unwrap_or_else(|| Arc::clone(&written));
        let first = expected_seq.map_or(event.seq, |seq| seq.next().min(event.seq));
        let events = games.events(&now, first, u32::MAX).await?;
        Ok(ActResponse {
            event,
            game: GameView::current(&lobby, &now, Some(player)).await?,
            actions: include.actions_if_asked(&now.game, Some(player)),
            events: Some(include.show_events(&lobby, &now.game, Some(player), &events).await?),
            receipt: sign(&now),
        })
    };
    answer.await.map(Json).map_err(after_write)
}

/// Gives the game just after the action, and the request's `expected_seq`.
async fn write_action(
    games: &Arc<Games>,
    player: PlayerId,
    GamePath(id): GamePath,
    mut body: Body<ActQuery>,
) -> Result<(Arc<LoadedGame>, Option<Seq>)> {
    // Report a bad body only after the key is checked, so that a reused key is named first.
    let (key, request, json) = (body.key("act")?, body.read::<ActRequest>(), body.json);
    let expected_seq = request.as_ref().ok().and_then(|request| request.expected_seq);
    let decide = move |pending: &mut PendingAppend| {
        let (game, request) = (pending.game(), request.as_ref().map_err(Error::clone)?);
        let seat = game.require_seat(player)?;
        let action = game.settings().title.read_action(&json["action"])?;
        pending.record(game.act(seat, By::Player, action, request.expected_seq)?)
    };
    Ok((Arc::clone(games).write(id, (player, None), key, decide).await?, expected_seq))
}
