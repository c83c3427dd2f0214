//! What happens round every request: its id, CORS, the rate limits, metrics and the log.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::Data;

use super::{METHODS, Node, cors, problem};
use crate::error::Error;
use crate::metrics::{METRICS, RequestLabels};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub(super) async fn around(
    mut request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let id = request_id(&request);
    // The path as the router reads it, in which `/%761/` is `/v1/` too.
    let is_api = request.match_info().as_str().starts_with("/v1/");
    // Monitors ask for pages and health this way. The connection still leaves the body out.
    if request.method() == Method::HEAD && !is_api {
        request.head_mut().method = Method::GET;
    }
    let has_origin = request.headers().contains_key(header::ORIGIN);
    let answered = cors::preflight(request.head()).or_else(|| {
        let node = request.app_data::<Data<Node>>().filter(|_| is_api)?;
        node.limits.admit(request.request()).err().map(Err)
    });
    let mut response = match answered {
        None => problem::of_others(next.call(request).await?),
        Some(Ok(answer)) => request.into_response(answer),
        Some(Err(refusal)) => request.error_response(refusal),
    };

    // Only what the server itself chose is logged. A path, query or detail can hold a secret.
    let (request, status) = (response.request(), response.status().as_u16());
    let method = METHODS.into_iter().find(|known| request.method() == known).unwrap_or("OTHER");
    let route = request.match_pattern().unwrap_or_default();
    let game =
        request.match_info().get("id").filter(|id| id.parse::<uuid::fmt::Hyphenated>().is_ok());
    let code = response
        .response()
        .error()
        .and_then(|error| error.as_error::<Error>())
        .map(|error| error.code);
    let (elapsed, request_id) = (started.elapsed(), id.to_str().unwrap_or_default());
    let micros = elapsed.as_micros() as u64;
    if status >= 500 {
        tracing::warn!(request_id, method, route, game, status, code, micros, "request");
    } else if is_api {
        tracing::info!(request_id, method, route, game, status, code, micros, "request");
    }
    METRICS
        .requests
        .get_or_create(&RequestLabels { method, route, status })
        .observe(elapsed.as_secs_f64());

    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, id);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    let may_be_kept = headers.contains_key(header::CACHE_CONTROL);
    // A cache can hand a page the answer that someone without an origin was given.
    if has_origin || may_be_kept {
        cors::allow(headers);
    }
    if !may_be_kept {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}

/// The id that a proxy gave the request, if it is a plain one, or else a new one.
fn request_id(request: &ServiceRequest) -> HeaderValue {
    static SCRAMBLER: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let is_plain = |id: &&HeaderValue| {
        (1..=64).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
    };
    request.headers().get(REQUEST_ID).filter(is_plain).cloned().unwrap_or_else(|| {
        HeaderValue::try_from(hex::encode(
            SCRAMBLER.hash_one(COUNT.fetch_add(1, Ordering::Relaxed)).to_be_bytes(),
        ))
        .expect("hex digits make a header")
    })
}
