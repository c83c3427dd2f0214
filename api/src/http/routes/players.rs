//! Players and their tokens.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use fogwood_engine::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::accounts::{Accounts, Label, Name, Principal};
use crate::budget::charged;
use crate::error::{Code, Error, Result};
use crate::http::extract::{Auth, Body, NoQuery, Params};
use crate::http::limits::Limits;
use crate::lobby::Lobby;

/// What to call a player.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "Ada"})))]
struct NameRequest {
    /// It has something visible, and no control character. It need not be unique.
    #[schema(value_type = String, min_length = 1, max_length = 64)]
    name: Name,
}

/// A player who has just registered.
#[derive(Serialize, ToSchema)]
struct Registration {
    id: PlayerId,
    name: String,
    /// Send it as `Authorization: Bearer TOKEN` or in `X-Fogwood-Token`. It is shown only this once.
    token: String,
}

/// Register
///
/// `Idempotency-Key` is ignored, so a repeat makes another player.
#[utoipa::path(tag = "players", request_body = NameRequest,
    responses((status = 201, description = "The player, and their first token", body = Registration)))]
#[post("/v1/players")]
pub async fn register(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    request: HttpRequest,
    body: Body,
) -> Result<HttpResponse> {
    let Name(name) = body.read::<NameRequest>()?.name;
    limits.admit_registration(&request)?;
    let (id, token) = accounts.register(&name).await?;
    Ok(HttpResponse::Created().json(Registration { id, name, token }))
}

/// Someone who plays or hosts games.
#[derive(Serialize, ToSchema)]
pub struct Player {
    id: PlayerId,
    name: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FindQuery {
    /// A name or the start of one, in any case.
    #[param(value_type = String, min_length = 1, max_length = 64)]
    name: Label,
}

/// Up to ten players: whole names first, and then whoever has the newest game.
#[derive(Serialize, ToSchema)]
pub struct PlayerList {
    players: Vec<Player>,
}

/// Find players by name
///
/// Only those with a seat in a game that `GET /v1/games` lists for the caller, among the first
/// 1,000 names that match.
#[utoipa::path(tag = "players", security((), ("token" = [])), params(FindQuery),
    responses((status = 200, description = "The players", body = PlayerList)))]
#[get("/v1/players")]
pub async fn find_players(
    lobby: Data<Lobby>,
    Params(query): Params<FindQuery>,
    auth: Auth,
) -> Result<Json<PlayerList>> {
    let found = charged(lobby.find_players(&query.name.0, auth.player())).await?;
    let players = found.into_iter().map(|(id, name)| Player { id, name }).collect();
    Ok(Json(PlayerList { players }))
}

/// Say who I am
#[utoipa::path(tag = "players", security(("token" = [])),
    responses((status = 200, description = "The token's owner", body = Player)))]
#[get("/v1/me")]
pub async fn get_me(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<Player>> {
    let (id, name) =
        accounts.names([principal.player]).await?.pop_first().ok_or_else(Error::bad_token)?;
    Ok(Json(Player { id, name }))
}

/// Change my name
///
/// Events name players by id, so the new name shows in old games too.
#[utoipa::path(tag = "players", security(("token" = [])), request_body = NameRequest,
    responses((status = 200, description = "The renamed player", body = Player)))]
#[patch("/v1/me")]
pub async fn rename_me(
    accounts: Data<Accounts>,
    principal: Principal,
    body: Body,
) -> Result<Json<Player>> {
    let Name(name) = body.read::<NameRequest>()?.name;
    accounts.rename(principal.player, &name).await?;
    Ok(Json(Player { id: principal.player, name }))
}

/// A player's tokens, oldest first.
#[derive(Serialize, ToSchema)]
pub struct TokenList {
    tokens: Vec<TokenInfo>,
}

/// A token, without its secret.
#[derive(Serialize, ToSchema)]
struct TokenInfo {
    id: Uuid,
    #[schema(required)]
    label: Option<String>,
    created_at: Timestamp,
    /// Whether this request was made with it.
    current: bool,
}

/// List my tokens
#[utoipa::path(tag = "players", security(("token" = [])),
    responses((status = 200, description = "The tokens", body = TokenList)))]
#[get("/v1/me/tokens")]
pub async fn list_tokens(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<TokenList>> {
    let tokens = accounts.tokens(principal.player).await?.into_iter().map(|token| TokenInfo {
        id: token.id,
        label: token.label,
        created_at: token.created_at.into(),
        current: token.id == principal.token_id,
    });
    Ok(Json(TokenList { tokens: tokens.collect() }))
}

/// What a token is for.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    /// Such as the device or bot that will hold it.
    #[schema(value_type = Option<String>, min_length = 1, max_length = 64)]
    label: Option<Label>,
}

/// A token that has just been made.
#[derive(Serialize, ToSchema)]
struct NewToken {
    id: Uuid,
    /// It is shown only this once.
    token: String,
}

/// Add a token
///
/// `Idempotency-Key` is ignored, so a repeat makes another token.
#[utoipa::path(tag = "players", security(("token" = [])), request_body = Option<TokenRequest>,
    responses((status = 201, description = "The token", body = NewToken)))]
#[post("/v1/me/tokens")]
pub async fn add_token(
    accounts: Data<Accounts>,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    let label = body.read::<TokenRequest>()?.label.map(|label| label.0);
    let (id, token) =
        accounts.into_inner().add_token(principal.player, Some(principal.token), label).await?;
    Ok(HttpResponse::Created().json(NewToken { id, token }))
}

/// Revoke a token
///
/// By the time of the answer every node refuses it, and its streams end. A player who revokes their
/// last token can get another only from the operator.
#[utoipa::path(tag = "players", security(("token" = [])),
    responses((status = 204, description = "The token is revoked")))]
#[delete("/v1/me/tokens/{token_id}")]
pub async fn revoke_token(
    accounts: Data<Accounts>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    match request.match_info().query("token_id").parse() {
        Ok(id) if accounts.revoke_token(principal.player, id).await? => {
            Ok(HttpResponse::NoContent().finish())
        }
        _ => Err(Code::NOT_FOUND.because("you have no such token")),
    }
}
