//! The app's side of OAuth. These routes take forms, and refuse in the RFCs' own form.

use actix_web::http::{StatusCode, header};
use actix_web::web::{Data, Json, Payload};
use actix_web::{HttpRequest, HttpResponse, get, post};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use utoipa::{IntoParams, ToSchema};

use super::consents::allowed_by;
use crate::accounts::oauth::{
    Authorization, DEVICE_GRANT, DEVICE_SECONDS, Failure, POLL_SECONDS, Parameters,
};
use crate::accounts::{Accounts, Scope};
use crate::error::Result;
use crate::http::extract::read_body;
use crate::http::limits::Limits;
use crate::http::middleware::NotAProblem;
use crate::http::pages::{self, Next};

/// The server's public URL, without a last slash. It never comes from a request's `Host`.
pub struct Issuer(pub String);

impl Issuer {
    pub fn of(public_url: &url::Url) -> Self {
        Self(public_url.as_str().trim_end_matches('/').to_owned())
    }
}

/// A refusal, as RFC 6749 has it.
#[derive(Serialize, ToSchema)]
struct OAuthError {
    /// Such as `invalid_grant` or `authorization_pending`.
    error: &'static str,
    error_description: String,
}

fn answer(outcome: Result<impl Serialize, Failure>) -> Result<HttpResponse> {
    match outcome {
        Ok(body) => Ok(HttpResponse::Ok().insert_header((header::PRAGMA, "no-cache")).json(body)),
        Err(Failure::Refused { error, description: error_description }) => {
            let mut refusal =
                HttpResponse::BadRequest().json(OAuthError { error, error_description });
            refusal.extensions_mut().insert(NotAProblem);
            Ok(refusal)
        }
        Err(Failure::Other(error)) => Err(error),
    }
}

async fn form(payload: Payload) -> Result<Parameters> {
    Ok(Parameters::read(&read_body(payload).await?))
}

/// The server's endpoints and what they take, as RFC 8414 has it.
#[derive(Serialize, ToSchema)]
pub struct OAuthMetadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    revocation_endpoint: String,
    device_authorization_endpoint: String,
    scopes_supported: Vec<Scope>,
    response_types_supported: Vec<&'static str>,
    response_modes_supported: Vec<&'static str>,
    grant_types_supported: Vec<&'static str>,
    code_challenge_methods_supported: Vec<&'static str>,
    token_endpoint_auth_methods_supported: Vec<&'static str>,
    revocation_endpoint_auth_methods_supported: Vec<&'static str>,
    authorization_response_iss_parameter_supported: bool,
}

/// Discover the OAuth endpoints
#[utoipa::path(tag = "oauth",
    responses((status = 200, description = "The metadata", body = OAuthMetadata)))]
#[get("/.well-known/oauth-authorization-server")]
pub async fn get_oauth_metadata(issuer: Data<Issuer>) -> Json<OAuthMetadata> {
    let endpoint = |name| format!("{}/oauth/{name}", issuer.0);
    Json(OAuthMetadata {
        issuer: issuer.0.clone(),
        authorization_endpoint: endpoint("authorize"),
        token_endpoint: endpoint("token"),
        revocation_endpoint: endpoint("revoke"),
        device_authorization_endpoint: endpoint("device_authorization"),
        scopes_supported: Scope::OF_APPS.into(),
        response_types_supported: vec!["code"],
        response_modes_supported: vec!["query"],
        grant_types_supported: vec!["authorization_code", DEVICE_GRANT],
        code_challenge_methods_supported: vec!["S256"],
        token_endpoint_auth_methods_supported: vec!["none"],
        revocation_endpoint_auth_methods_supported: vec!["none"],
        authorization_response_iss_parameter_supported: true,
    })
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it describes what `Authorization::read` reads")]
struct AuthorizeQuery {
    /// `code`.
    response_type: String,
    /// Any name for the app, in printable ASCII.
    #[param(min_length = 1, max_length = 255)]
    client_id: String,
    /// HTTPS, HTTP to loopback, or the app's own scheme with a dot in it.
    #[param(max_length = 2048)]
    redirect_uri: String,
    code_challenge: String,
    /// `S256`.
    code_challenge_method: String,
    /// With spaces between. `read` by default.
    scope: Option<String>,
    #[param(max_length = 2048)]
    state: Option<String>,
}

/// Ask a player to let an app in
///
/// Open this in the player's browser. It is sent back to `redirect_uri` only once the player has
/// chosen, so a faulty request is shown to the player instead.
#[utoipa::path(tag = "oauth", params(AuthorizeQuery),
    responses((status = 200, description = "The way to the consent page", body = String, content_type = "text/html"),
              (status = 400, description = "What is wrong with the request", body = String, content_type = "text/html")))]
#[get("/oauth/authorize")]
pub async fn authorize(request: HttpRequest) -> Result<HttpResponse> {
    match Authorization::read(request.query_string()).map(|asked| asked.consent()) {
        Ok(asked) => {
            let lead = format!("An app at {} asks to:", asked.host.unwrap_or_default());
            let allows = allowed_by(asked.scopes).into_iter().map(str::to_owned);
            let text = Vec::from_iter([lead].into_iter().chain(allows));
            let query = utf8_percent_encode(request.query_string(), NON_ALPHANUMERIC);
            let page = format!("/authorize?request={query}");
            Ok(pages::message(
                StatusCode::OK,
                "../",
                "Sign in with Fogwood",
                &text,
                Next::Open(&page),
            ))
        }
        Err(Failure::Refused { error, description }) => {
            let text = [
                "The app that sent you here has a fault, so nothing was shared with it.".to_owned(),
                format!("For its author: {error}: {description}."),
            ];
            let title = "This app cannot be let in";
            Ok(pages::message(StatusCode::BAD_REQUEST, "../", title, &text, Next::Stay))
        }
        Err(Failure::Other(error)) => Err(error),
    }
}

/// What a device asks for.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `Accounts::begin_device` reads")]
struct DeviceForm {
    client_id: String,
    /// With spaces between. `read` by default.
    scope: Option<String>,
}

/// What a device shows its player, and polls with.
#[derive(Serialize, ToSchema)]
struct DeviceAuthorization {
    device_code: String,
    user_code: String,
    verification_uri: String,
    verification_uri_complete: String,
    expires_in: u32,
    /// Seconds between polls.
    interval: u32,
}

/// Begin the device flow
///
/// For a program without a browser, as RFC 8628 has it.
#[utoipa::path(tag = "oauth",
    request_body(content = DeviceForm, content_type = "application/x-www-form-urlencoded"),
    responses((status = 200, description = "The codes", body = DeviceAuthorization),
              (status = 400, description = "A refusal", body = OAuthError)))]
#[post("/oauth/device_authorization")]
pub async fn authorize_device(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    issuer: Data<Issuer>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse> {
    let form = form(payload).await?;
    limits.admit_sign_in(&request)?;
    answer(accounts.begin_device(&form).await.map(|(device_code, user_code)| DeviceAuthorization {
        verification_uri: format!("{}/device", issuer.0),
        verification_uri_complete: format!("{}/#/device?code={user_code}", issuer.0),
        device_code,
        user_code,
        expires_in: DEVICE_SECONDS,
        interval: POLL_SECONDS,
    }))
}

/// A code with its `redirect_uri` and `code_verifier`, or a `device_code`.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `Accounts::exchange` reads")]
struct GrantForm {
    /// `authorization_code` or `urn:ietf:params:oauth:grant-type:device_code`.
    grant_type: String,
    client_id: String,
    code: Option<String>,
    redirect_uri: Option<String>,
    code_verifier: Option<String>,
    device_code: Option<String>,
}

/// An app's token.
#[derive(Serialize, ToSchema)]
struct AccessToken {
    access_token: String,
    /// `Bearer`.
    token_type: &'static str,
    /// A year, unless the token that allowed it expires sooner.
    expires_in: u32,
    scope: String,
}

/// Exchange a code for a token
///
/// An authorization code works once, and a second use revokes its token.
#[utoipa::path(tag = "oauth",
    request_body(content = GrantForm, content_type = "application/x-www-form-urlencoded"),
    responses((status = 200, description = "The token", body = AccessToken),
              (status = 400, description = "A refusal", body = OAuthError)))]
#[post("/oauth/token")]
pub async fn exchange_grant(accounts: Data<Accounts>, payload: Payload) -> Result<HttpResponse> {
    answer(accounts.exchange(&form(payload).await?).await.map(|(token, scopes)| {
        let life = token.expires_at.map_or(0, |end| end.millis() - token.created_at.millis());
        AccessToken {
            access_token: token.secret,
            token_type: "Bearer",
            expires_in: (life / 1000) as u32,
            scope: scopes.text(),
        }
    }))
}

/// A token to revoke.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it describes what `revoke_oauth_token` reads")]
struct RevocationForm {
    token: String,
}

/// Revoke an app's token
///
/// As RFC 7009 has it, an unknown token is no fault. An app is revoked with its last token.
#[utoipa::path(tag = "oauth",
    request_body(content = RevocationForm, content_type = "application/x-www-form-urlencoded"),
    responses((status = 200, description = "No node accepts the token"),
              (status = 400, description = "A refusal", body = OAuthError)))]
#[post("/oauth/revoke")]
pub async fn revoke_oauth_token(
    accounts: Data<Accounts>,
    payload: Payload,
) -> Result<HttpResponse> {
    match form(payload).await?.required("token") {
        Ok(token) => accounts.revoke_presented(token).await.map(|()| HttpResponse::Ok().finish()),
        Err(failure) => answer(Err::<(), _>(failure)),
    }
}
