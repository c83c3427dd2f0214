//! Creating, forking and reading games.

use actix_web::http::header;
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{Bot, NewGame, PlayerId, Seat, Seq};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::accounts::Principal;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame};
use crate::http::etag::tagged;
use crate::http::extract::{Auth, Body, GamePath, Invite, Params};
use crate::http::views::{GameView, Include};
use crate::leagues::Ratings;
use crate::lobby::Lobby;

/// Create a game
///
/// The caller is its host. If the host and the bots fill its seats, it has already started.
#[utoipa::path(tag = "games", security(("token" = ["host"])), request_body = NewGame,
    responses((status = 201, description = "The new game", body = GameView)))]
#[post("/v1/games")]
pub async fn create_game(
    games: Data<Games>,
    lobby: Data<Lobby>,
    Principal { player, .. }: Principal,
    mut body: Body,
) -> Result<HttpResponse> {
    let game = games.into_inner().create(player, body.key("create")?, body.json).await?;
    created(&lobby, &game, player).await
}

pub(super) async fn created(
    lobby: &Lobby,
    new: &LoadedGame,
    player: PlayerId,
) -> Result<HttpResponse> {
    let view = GameView::written(lobby, new, player).await?;
    let location = format!("/v1/games/{}", new.game.id());
    Ok(HttpResponse::Created().insert_header((header::LOCATION, location)).json(view))
}

/// Where a fork starts, and who plays it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"at": 3, "seat": 0})))]
struct ForkRequest {
    /// The last event to keep. The game must have been in play after it.
    at: Seq,
    /// The caller's seat.
    seat: Seat,
    /// One for each other seat, in order. By default they are `search`.
    #[schema(min_items = 1, max_items = 3)]
    bots: Option<Vec<Bot>>,
}

/// Fork a game
///
/// A new game from the position after event `at` of one that is over. All that `seat` could not know
/// there is dealt again from a fresh seed. It has no clock, is never rated, and is private if its
/// parent is.
#[utoipa::path(tag = "record", security(("token" = ["host"])), params(Invite), request_body = ForkRequest,
    responses((status = 201, description = "The new game, in play", body = GameView)))]
#[post("/v1/games/{id}/fork")]
pub async fn fork(
    games: Data<Games>,
    lobby: Data<Lobby>,
    principal: Principal,
    path: GamePath,
    mut body: Body,
) -> Result<HttpResponse> {
    let parent = games.get(&Auth(Some(principal)).access(path, body.query.invite.take())).await?;
    let key = body.key("fork")?;
    let fields = body.read().map(|ForkRequest { at, seat, bots }| (at, seat, bots));
    let game = games.into_inner().fork(&parent, principal.player, key, fields).await?;
    created(&lobby, &game, principal.player).await
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GameQuery {
    /// `actions` adds what the caller may do now.
    #[param(example = "actions")]
    include: Option<String>,
    /// Adds `label` and `steps` to each action.
    narrate: Option<bool>,
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
    invite: Option<String>,
}

/// Get a game
///
/// Its `ETag` depends on nothing but the answer, so `If-None-Match` gives nothing away.
#[utoipa::path(tag = "games", security((), ("token" = ["read"])),
    params(GameQuery, ("If-None-Match" = Option<String>, Header, nullable = false, description = "An `ETag` from earlier")),
    responses((status = 200, description = "The game", body = GameView, headers(("ETag" = String))),
              (status = 304, description = "The game is as `If-None-Match` has it")))]
#[get("/v1/games/{id}")]
pub async fn get_game(
    (games, lobby, ratings): (Data<Games>, Data<Lobby>, Data<Ratings>),
    request: HttpRequest,
    Params(query): Params<GameQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let include = Include::read(query.include.as_deref(), &["actions"], query.narrate)?;
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let mut view = GameView::current(&lobby, &loaded, auth.player()).await?;
    view.actions = include.actions_if_asked(&loaded.game, auth.player());
    if let Some(player) = auth.player() {
        view.share = games.share_of(&loaded, player).await?;
    }
    view.rating_changes = ratings.changes(&loaded.game).await?;
    let body = serde_json::to_vec(&view).map_err(Error::internal)?;
    let mut response = tagged(&request, "application/json", body);
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, header::HeaderValue::from_static("private, no-cache"));
    headers
        .insert(header::VARY, header::HeaderValue::from_static("authorization, x-fogwood-token"));
    Ok(response)
}
