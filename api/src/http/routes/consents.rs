//! The player's side of OAuth, which the consent page calls: what an app asks, and the answer.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Issuer;
use crate::accounts::oauth::Authorization;
use crate::accounts::{Accounts, Principal, Scope, Scopes};
use crate::error::{Error, Result};
use crate::http::extract::{Body, Nothing, Params, invalid_query};
use crate::http::limits::Limits;

const ONE_OF: &str = "give either `request` or `user_code`";

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ConsentQuery {
    /// The query with which an app opened `/oauth/authorize`.
    request: Option<String>,
    /// The code that a device shows, in any case, with or without its hyphen.
    user_code: Option<String>,
}

/// What an app asks for.
#[derive(Serialize, ToSchema)]
pub struct Consent {
    /// What it calls itself. Nobody has checked that.
    client_id: String,
    /// Where the player will be sent: a host, or the app's own scheme with a colon. `null` for a device.
    #[schema(required)]
    host: Option<String>,
    /// All that it would be allowed, in words for the player.
    allows: Vec<&'static str>,
}

/// All that `scopes` allow, in words.
pub(super) fn allowed_by(scopes: Scopes) -> Vec<&'static str> {
    Scope::OF_APPS.into_iter().filter(|&scope| scopes.allow(scope)).map(Scope::meaning).collect()
}

fn authorization(query: &str) -> Result<Authorization> {
    Authorization::read(query).map_err(|failure| failure.in_field("request"))
}

/// See what an app asks for
#[utoipa::path(tag = "oauth", security(("token" = ["account"])), params(ConsentQuery),
    responses((status = 200, description = "The request", body = Consent)))]
#[get("/v1/me/consents")]
pub async fn get_consent(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    http: HttpRequest,
    _: Principal,
    Params(ConsentQuery { request, user_code }): Params<ConsentQuery>,
) -> Result<Json<Consent>> {
    let asked = match (request, user_code) {
        (Some(query), None) => authorization(&query)?.consent(),
        (None, Some(code)) => accounts.device_consent(&code, limits.admit_sign_in(&http)?).await?,
        _ => return Err(invalid_query(".", ONE_OF)),
    };
    let allows = allowed_by(asked.scopes);
    Ok(Json(Consent { client_id: asked.client_id, host: asked.host, allows }))
}

/// A player's answer to an app, which is named by `request` or by `user_code`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConsentRequest {
    /// The query with which an app opened `/oauth/authorize`.
    request: Option<String>,
    /// The code that a device shows.
    user_code: Option<String>,
    allow: bool,
}

/// What follows an answer.
#[derive(Serialize, ToSchema)]
pub struct ConsentAnswer {
    /// Where to send the browser. `null` for a device, which learns the answer by polling.
    #[schema(required)]
    redirect_to: Option<String>,
}

/// Allow or refuse an app
///
/// The app can get no scope that the caller's token lacks, and no longer a life.
#[utoipa::path(tag = "oauth", security(("token" = ["account"])), request_body = ConsentRequest,
    responses((status = 200, description = "The answer is taken", body = ConsentAnswer)))]
#[post("/v1/me/consents")]
pub async fn answer_consent(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    issuer: Data<Issuer>,
    http: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<ConsentAnswer>> {
    let ConsentRequest { request, user_code, allow } = body.read()?;
    let from = limits.admit_sign_in(&http)?;
    let redirect_to = match (request, user_code) {
        (Some(query), None) => {
            let asked = authorization(&query)?;
            let code =
                if allow { Some(accounts.authorize(principal, &asked).await?) } else { None };
            Some(asked.answer(&issuer.0, code.as_deref()))
        }
        (None, Some(code)) => {
            accounts.answer_device(principal, &code, allow, from).await?;
            None
        }
        _ => return Err(Error::invalid_field("request", ONE_OF)),
    };
    Ok(Json(ConsentAnswer { redirect_to }))
}
