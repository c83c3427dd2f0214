//! Applies the rate limits to an API request, and authenticates it.

use actix_web::HttpMessage;
use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header;
use actix_web::middleware::Next;

use super::is_api;
use crate::accounts::{Accounts, TokenDigest};
use crate::error::{Code, Result};
use crate::http::extract::{Authentication, feature};
use crate::http::limits::Limits;

pub async fn admit(
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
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
        request.extensions_mut().insert(Authentication(principal));
    }
    next.call(request).await
}

fn token(request: &ServiceRequest) -> Result<Option<TokenDigest>> {
    let Some(value) = request.headers().get(header::AUTHORIZATION) else { return Ok(None) };
    match value.to_str().ok().and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => {
            Ok(Some(TokenDigest::of(token.trim())))
        }
        _ => Err(Code::UNAUTHORIZED.because("`Authorization` must be `Bearer` and a token")),
    }
}
