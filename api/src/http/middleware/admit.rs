//! Applies the rate limits to an API request, authenticates it, checks its scope, and says who pays for it.

use actix_web::HttpMessage;
use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderValue};
use actix_web::middleware::Next;

use super::is_api;
use crate::accounts::{Accounts, Principal, Scopes, TOKEN_PREFIX, TokenDigest};
use crate::budget::paid_by;
use crate::error::{Error, Result};
use crate::http::extract::{Authentication, feature};
use crate::http::limits::Limits;
use crate::http::openapi::scopes_of;

pub async fn admit(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let mut payer = None;
    if is_api(&request) {
        let (token, head) = (token(&request), request.request());
        if let Err(refusal) = feature::<Limits>(head).admit(head, token.clone().ok().flatten()) {
            return Ok(request.error_response(refusal));
        }
        // A bad token is refused only by the routes that ask who is calling.
        let principal = match token {
            Ok(Some(token)) => feature::<Accounts>(head).authenticate(token).await.map(Some),
            other => other.map(|_| None),
        };
        let player = principal.as_ref().ok().and_then(|it| Some(it.as_ref()?.player));
        payer = feature::<Limits>(head).budget(head, player);
        let principal = match principal {
            Ok(Some(principal)) => match within_scope(&request, principal) {
                Ok(principal) => Ok(principal),
                Err(refusal) => return Ok(request.error_response(refusal)),
            },
            other => other,
        };
        request.extensions_mut().insert(Authentication(principal));
    }
    paid_by(payer, async { next.call(request).await }).await
}

/// Holds a token to the scopes that the route has in the OpenAPI document. A route that declares
/// nothing is never given a token that lacks any scope, so forgetting to declare opens nothing.
fn within_scope(request: &ServiceRequest, principal: Principal) -> Result<Option<Principal>> {
    if principal.scopes == Scopes::ALL {
        return Ok(Some(principal));
    }
    match scopes_of(request.method().as_str(), request.match_info().as_str()) {
        None => Ok(None),
        Some(any_of @ [first, ..]) if !any_of.iter().any(|&it| principal.scopes.allow(it)) => {
            Err(Error::needs_scope(*first))
        }
        Some(_) => Ok(Some(principal)),
    }
}

/// `X-Fogwood-Token` comes first, since a proxy may have its own use for `Authorization`. For the
/// same reason, a scheme other than `Bearer` is ignored.
fn token(request: &ServiceRequest) -> Result<Option<TokenDigest>> {
    fn text(value: &HeaderValue) -> &str {
        value.to_str().unwrap_or_default()
    }
    if let Some(own) = request.headers().get("x-fogwood-token").map(text) {
        return Ok(Some(TokenDigest::of(after_bearer(own).unwrap_or(own))));
    }
    for value in request.headers().get_all(header::AUTHORIZATION).map(text) {
        if let Some(token) = after_bearer(value) {
            return Ok(Some(TokenDigest::of(token)));
        }
        // Ignoring a token that was plainly meant for us would serve its owner as a spectator.
        if value.split(' ').any(|word| word.starts_with(TOKEN_PREFIX)) {
            let detail = "`Authorization` must have `Bearer` before the token".to_owned();
            return Err(Error { detail, ..Error::bad_token() });
        }
    }
    Ok(None)
}

fn after_bearer(value: &str) -> Option<&str> {
    let (scheme, token) = value.split_once(' ').unwrap_or((value, ""));
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
