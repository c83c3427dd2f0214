//! Creating, listing and reading games.

use actix_web::http::header::{self, EntityTag, Header, IfNoneMatch};
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{GameId, NewGame, PlayerId, Status, TitleId};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};

use super::Node;
use super::extract::{self, AnyPass, Body, Invite, Params};
use super::game::GameView;
use crate::error::{Error, Result};
use crate::identity::TokenDigest;
use crate::service::{GameSummary, Visit};
use crate::store::Filter;

/// Create a game
///
/// The caller is its host. If the host and the bots fill its seats, it has already started.
#[utoipa::path(tag = "games", security(("token" = [])), request_body = NewGame,
    responses((status = 201, description = "The new game", body = GameView)))]
#[post("/v1/games")]
pub async fn create_game(
    node: Data<Node>,
    token: TokenDigest,
    body: Result<Body>,
) -> Result<HttpResponse> {
    let (key, json) = match body.and_then(|mut body| Ok((body.key("create")?, body.json))) {
        Ok(read) => read,
        // A bad token is the first fault.
        Err(fault) => return node.service.authenticate(token).await.and(Err(fault)),
    };
    let visit = node.service.create(token, key, json, node.limits.games()).await?;
    Ok(created(&node, &visit))
}

pub(super) fn created(node: &Node, visit: &Visit) -> HttpResponse {
    HttpResponse::Created()
        .insert_header((header::LOCATION, format!("/v1/games/{}", visit.game().id())))
        .json(GameView::written(&node.service, visit))
}

/// Some games.
#[derive(Serialize, ToSchema)]
pub struct GameList {
    pub games: Vec<GameSummary>,
    /// The `cursor` of the next page. `null` on the last.
    #[schema(required, value_type = Option<String>)]
    pub next_cursor: Option<GameId>,
}

impl GameList {
    pub(super) async fn page(node: &Node, filter: Filter, limit: Option<u32>) -> Result<Self> {
        let limit = extract::within("limit", limit.unwrap_or(50), 1..=200)?;
        let viewer = filter.viewer;
        let (listed, next_cursor) = node.service.store.page(filter, limit).await?;
        let games =
            listed.into_iter().map(|listed| node.service.summarise(listed, viewer)).collect();
        Ok(Self { games, next_cursor })
    }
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
#[utoipa::path(tag = "games", security((), ("token" = [])), params(ListQuery),
    responses((status = 200, description = "A page of games", body = GameList)))]
#[get("/v1/games")]
pub async fn list_games(
    node: Data<Node>,
    request: HttpRequest,
    query: Params<ListQuery>,
) -> Result<Json<GameList>> {
    let ListQuery { status, title, player, host, limit, cursor } = query.0;
    let viewer = match extract::bearer(&request)? {
        Some(token) => Some(node.service.authenticate(token).await?.caller.id),
        None => None,
    };
    let filter =
        Filter { viewer, status, title, player, host, before: cursor, ..Filter::default() };
    GameList::page(&node, filter, limit).await.map(Json)
}

/// Get a game
///
/// Its `ETag` depends on nothing but the answer, so `If-None-Match` gives nothing away.
#[utoipa::path(tag = "games", security((), ("token" = [])),
    params(Invite, ("If-None-Match" = Option<String>, Header, nullable = false, description = "An `ETag` from earlier")),
    responses((status = 200, description = "The game", body = GameView, headers(("ETag" = String))),
              (status = 304, description = "The game is as `If-None-Match` has it")))]
#[get("/v1/games/{id}")]
pub async fn get_game(
    node: Data<Node>,
    request: HttpRequest,
    pass: AnyPass,
) -> Result<HttpResponse> {
    let visit = node.service.visit(&pass.0).await?;
    let body =
        serde_json::to_vec(&GameView::current(&node.service, &visit)).map_err(Error::internal)?;
    let mut response = tagged(&request, "application/json", body);
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, header::HeaderValue::from_static("private, no-cache"));
    headers.insert(header::VARY, header::HeaderValue::from_static("authorization"));
    Ok(response)
}

/// `body` with an `ETag` made from it, or 304 if the client has it already.
pub(super) fn tagged<B>(request: &HttpRequest, content_type: &str, body: B) -> HttpResponse
where
    B: AsRef<[u8]> + actix_web::body::MessageBody + 'static,
{
    let tag = EntityTag::new_strong(hex::encode(&Sha256::digest(&body)[..16]));
    let unchanged = match IfNoneMatch::parse(request) {
        Ok(IfNoneMatch::Any) => true,
        Ok(IfNoneMatch::Items(known)) => known.iter().any(|known| known.weak_eq(&tag)),
        Err(_) => false,
    };
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header(header::ETag(tag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    if unchanged { response.finish() } else { response.content_type(content_type).body(body) }
}
