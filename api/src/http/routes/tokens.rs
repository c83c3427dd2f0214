//! A player's tokens.

use std::ops::RangeInclusive;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use fogwood_engine::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::accounts::{Accounts, Label, Principal, Scope, Scopes, Token, TokenTerms};
use crate::error::{Code, Error, Result};
use crate::http::extract::{Body, NoQuery};

/// Up to ten years.
const SECONDS: RangeInclusive<u32> = 1..=315_360_000;

/// A player's tokens, oldest first.
#[derive(Serialize, ToSchema)]
pub struct TokenList {
    tokens: Vec<TokenInfo>,
}

/// A token, without its secret.
#[derive(Serialize, ToSchema)]
pub(super) struct TokenInfo {
    id: Uuid,
    #[schema(required)]
    label: Option<String>,
    created_at: Timestamp,
    /// Whether this request was made with it.
    current: bool,
    scopes: Vec<Scope>,
    /// The `client_id` of the app that holds it.
    #[schema(required)]
    app: Option<String>,
    #[schema(required)]
    expires_at: Option<Timestamp>,
    /// To within a minute.
    #[schema(required)]
    last_used_at: Option<Timestamp>,
}

pub(super) async fn tokens_of(accounts: &Accounts, principal: Principal) -> Result<Vec<TokenInfo>> {
    let tokens = accounts.tokens(principal.player).await?;
    let apps = accounts.apps(principal.player).await?;
    let info = |token: Token| TokenInfo {
        id: token.id,
        label: token.label,
        created_at: token.created_at.into(),
        current: token.id == principal.token_id,
        scopes: token.scopes.iter().collect(),
        app: apps.iter().find(|app| Some(app.id) == token.app_id).map(|app| app.client_id.clone()),
        expires_at: token.expires_at.map(Timestamp::from),
        last_used_at: token.last_used_at.map(Timestamp::from),
    };
    Ok(tokens.into_iter().map(info).collect())
}

/// List my tokens
#[utoipa::path(tag = "players", security(("token" = ["account"])),
    responses((status = 200, description = "The tokens that have not expired", body = TokenList)))]
#[get("/v1/me/tokens")]
pub async fn list_tokens(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<TokenList>> {
    Ok(Json(TokenList { tokens: tokens_of(&accounts, principal).await? }))
}

/// What a token is for.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    /// Such as the device or bot that will hold it.
    #[schema(value_type = Option<String>, min_length = 1, max_length = 64)]
    label: Option<Label>,
    /// By default, those of the caller's token.
    #[schema(min_items = 1)]
    scopes: Option<Vec<Scope>>,
    /// In seconds. By default it expires when the caller's token does, if ever.
    #[schema(minimum = 1, maximum = 315_360_000)]
    expires_in: Option<u32>,
}

/// A token that has just been made.
#[derive(Serialize, ToSchema)]
struct NewToken {
    id: Uuid,
    /// It is shown only this once.
    token: String,
    scopes: Vec<Scope>,
    #[schema(required)]
    expires_at: Option<Timestamp>,
}

/// Add a token
///
/// It can have no more scopes than the caller's, and no longer a life. `Idempotency-Key` is ignored,
/// so a repeat makes another token.
#[utoipa::path(tag = "players", security(("token" = ["account"])), request_body = Option<TokenRequest>,
    responses((status = 201, description = "The token", body = NewToken)))]
#[post("/v1/me/tokens")]
pub async fn add_token(
    accounts: Data<Accounts>,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    let TokenRequest { label, scopes, expires_in: seconds } = body.read()?;
    if scopes.as_ref().is_some_and(Vec::is_empty) {
        return Err(Error::invalid_field("scopes", "must list at least one scope"));
    }
    if let Some(seconds) = seconds.filter(|seconds| !SECONDS.contains(seconds)) {
        let fault = format!("must be from 1 to {} (ten years), not {seconds}", SECONDS.end());
        return Err(Error::invalid_field("expires_in", fault));
    }
    let scopes = scopes.map_or(principal.scopes, Scopes::from_iter);
    scopes.iter().try_for_each(|scope| principal.require(scope))?;
    let mut edit = accounts.edit_as(principal).await?;
    let terms = TokenTerms { label: label.map(|label| label.0), scopes, seconds };
    let made = edit.add_token(&terms).await?;
    edit.commit().await?;
    let (id, token, expires_at) = (made.id, made.secret, made.expires_at);
    let scopes = scopes.iter().collect();
    Ok(HttpResponse::Created().json(NewToken { id, token, scopes, expires_at }))
}

/// Revoke a token
///
/// Any token can revoke itself. Revoking another needs the scope `account`. By the time of the answer
/// every node refuses it, and its streams end. A guest who revokes their last token can get another
/// only from the operator.
#[utoipa::path(tag = "players", security(("token" = [])),
    responses((status = 204, description = "The token is revoked")))]
#[delete("/v1/me/tokens/{token_id}")]
pub async fn revoke_token(
    accounts: Data<Accounts>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    let id = request.match_info().query("token_id").parse().ok();
    if id != Some(principal.token_id) {
        principal.require(Scope::Account)?;
    }
    let no_such_token = || Code::NOT_FOUND.because("you have no such token");
    let (id, mut edit) = (id.ok_or_else(no_such_token)?, accounts.edit_as(principal).await?);
    let existed = edit.revoke_token(id).await?;
    // A repeat waits too, since the first request may have been cut off before its wait.
    edit.commit_everywhere().await?;
    if existed { Ok(HttpResponse::NoContent().finish()) } else { Err(no_such_token()) }
}
