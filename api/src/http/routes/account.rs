//! A handle and a password: setting them, signing in, and recovering.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, post, put};
use fogwood_engine::PlayerId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::players::Registration;
use crate::accounts::{
    Accounts, Credentials, Handle, Label, NewAccount, Password, Player, Principal,
};
use crate::error::Result;
use crate::http::extract::{Body, Nothing};
use crate::http::limits::Limits;
use crate::people::People;

/// What to sign in with.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AccountRequest {
    /// It is kept in lower case.
    #[schema(value_type = String, pattern = "^[a-zA-Z0-9_-]{3,24}$")]
    handle: Handle,
    /// Any characters. One that is common or easy to guess is refused.
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 256)]
    password: Password,
    /// Needed once there is a password.
    #[schema(value_type = Option<String>, format = Password)]
    current_password: Option<Password>,
}

/// An account that has just been set.
#[derive(Serialize, ToSchema)]
pub struct Account {
    handle: String,
    /// It replaces any earlier one, and is shown only this once.
    recovery_code: String,
}

/// Set my handle and password
///
/// A guest becomes an account, and keeps their games and tokens.
#[utoipa::path(tag = "accounts", security(("token" = ["account"])), request_body = AccountRequest,
    responses((status = 200, description = "The account", body = Account)))]
#[put("/v1/me/account")]
pub async fn set_account(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<Account>> {
    let AccountRequest { handle, password, current_password } = body.read()?;
    let (from, name) = (limits.admit_sign_in(&request)?, handle.as_str().to_owned());
    let new = NewAccount { handle, password, current_password };
    let recovery_code = accounts.set_account(principal, new, from).await?;
    Ok(Json(Account { handle: name, recovery_code }))
}

/// Who is signing in.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SessionRequest {
    handle: String,
    #[schema(value_type = String, format = Password)]
    password: Password,
    /// For the token, such as the device's name.
    #[schema(value_type = Option<String>, min_length = 1, max_length = 64)]
    label: Option<Label>,
}

/// Sign in
///
/// A wrong handle and a wrong password get the same 401, in the same time. Wrong guesses are limited.
#[utoipa::path(tag = "accounts", request_body = SessionRequest,
    responses((status = 201, description = "The player, and a token with every scope", body = Registration)))]
#[post("/v1/sessions")]
pub async fn sign_in(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    request: HttpRequest,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    let SessionRequest { handle, password, label } = body.read()?;
    let (from, label) = (limits.admit_sign_in(&request)?, label.map(|label| label.0));
    let (player, token) = accounts.sign_in(&handle, password, label, from).await?;
    Ok(HttpResponse::Created().json(Registration { id: player.id, name: player.name, token }))
}

/// Whose account to recover.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct RecoveryRequest {
    handle: String,
    /// In any case, with or without its hyphens.
    recovery_code: String,
    /// The new password.
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 256)]
    password: Password,
}

/// An account that has just been recovered.
#[derive(Serialize, ToSchema)]
pub(super) struct Recovery {
    id: PlayerId,
    name: String,
    /// The player's only token. It is shown only this once.
    token: String,
    /// It replaces the old one, and is shown only this once.
    recovery_code: String,
}

/// Recover an account
///
/// Sets the password, revokes every token and app, and removes every channel of notices. If the
/// answer is lost, sign in with the new password, and set the account again for a new code.
#[utoipa::path(tag = "accounts", request_body = RecoveryRequest,
    responses((status = 201, description = "The player, and their new credentials", body = Recovery)))]
#[post("/v1/recoveries")]
pub async fn recover(
    accounts: Data<Accounts>,
    people: Data<People>,
    limits: Data<Limits>,
    request: HttpRequest,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    let RecoveryRequest { handle, recovery_code, password } = body.read()?;
    let from = limits.admit_sign_in(&request)?;
    let begun = accounts.recover(&handle, &recovery_code, password, from).await?;
    Ok(recovered(people.finish_recovery(begun, None).await?))
}

pub(super) fn recovered((player, credentials): (Player, Credentials)) -> HttpResponse {
    let (Player { id, name, .. }, Credentials { token, recovery_code }) = (player, credentials);
    HttpResponse::Created().json(Recovery { id, name, token, recovery_code })
}
