//! Creating, listing and reading games.

use actix_web::http::header;
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{GameId, NewGame, PlayerId, Status, TitleId};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::accounts::Principal;
use crate::budget::charged;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame};
use crate::http::etag::tagged;
use crate::http::extract::{self, Auth, Body, GamePath, Params};
use crate::http::views::{GameList, GameView, Include};
use crate::lobby::{Filter, Lobby};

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

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    status: Option<Status>,
    title: Option<TitleId>,
    /// Only games in which this player has a seat.
    player: Option<PlayerId>,
    /// Only games that this player hosts.
    host: Option<PlayerId>,
    /// 50 by default.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>)]
    cursor: Option<GameId>,
}

/// List games
///
/// The lobby and the archive, newest first: public games, and the caller's own private ones.
#[utoipa::path(tag = "games", security((), ("token" = ["read"])), params(ListQuery),
    responses((status = 200, description = "A page of games", body = GameList)))]
#[get("/v1/games")]
pub async fn list_games(
    lobby: Data<Lobby>,
    Params(query): Params<ListQuery>,
    auth: Auth,
) -> Result<Json<GameList>> {
    let ListQuery { status, title, player, host, limit, cursor: before } = query;
    let filter =
        Filter { viewer: auth.player(), status, title, player, host, before, ..Filter::default() };
    Ok(Json(charged(lobby.page(filter, extract::page_size(limit)?)).await?.into()))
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
    /// Shows a private game while it is open.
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
    games: Data<Games>,
    lobby: Data<Lobby>,
    request: HttpRequest,
    Params(query): Params<GameQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let include = Include::read(query.include.as_deref(), &["actions"], query.narrate)?;
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let mut view = GameView::current(&lobby, &loaded, auth.player()).await?;
    view.actions = include.actions_if_asked(&loaded.game, auth.player());
    let body = serde_json::to_vec(&view).map_err(Error::internal)?;
    let mut response = tagged(&request, "application/json", body);
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, header::HeaderValue::from_static("private, no-cache"));
    headers
        .insert(header::VARY, header::HeaderValue::from_static("authorization, x-fogwood-token"));
    Ok(response)
}
