//! Gives every request an id, a line in the log and a place in the metrics, and every answer the
//! headers that all share.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use actix_web::HttpResponse;
use actix_web::body::{self, BodySize, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;

use super::{METHODS, is_api};
use crate::error::{Code, Error};
use crate::http::base_path::BasePath;
use crate::http::extract::feature;
use crate::http::views::PROBLEM_TYPE;
use crate::metrics::{METRICS, RequestLabels};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Marks a refusal that keeps its own form: a page for a person, or OAuth's for its clients.
pub struct NotAProblem;

pub async fn observe(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let started = Instant::now();
    let id = request_id(&request);
    let is_api = is_api(&request);
    let method = METHODS.into_iter().find(|known| request.method() == known).unwrap_or("OTHER");
    let base_path = feature::<BasePath>(request.request()).clone();
    // Every GET route takes HEAD too. The connection leaves the body out.
    let is_head = request.method() == Method::HEAD;
    if is_head {
        request.head_mut().method = Method::GET;
    }
    let mut response = as_problem(next.call(request).await?.map_into_boxed_body());
    if is_head && response.response().body().size() == BodySize::Stream {
        // The connection would otherwise read the stream to its end.
        response = response.map_body(|_, _| body::None::new().boxed());
    }

    // Only what the server itself chose is logged. A path, query or detail can hold a secret.
    let (request, status) = (response.request(), response.status().as_u16());
    let route = request.match_pattern().unwrap_or_default();
    let game = request.match_info().get("id").filter(|_| route.starts_with("/v1/games/"));
    let game = game.filter(|id| id.parse::<uuid::fmt::Hyphenated>().is_ok());
    let is_consent_page = route == "/oauth/authorize";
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
    base_path.prefix_location(headers);
    // RFC 9700 forbids CORS on the authorization endpoint.
    if is_consent_page {
        headers.remove(header::ACCESS_CONTROL_ALLOW_ORIGIN);
    }
    headers.insert(REQUEST_ID, id);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if !headers.contains_key(header::CACHE_CONTROL) {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}

/// Turns the refusals of libraries, which are CORS and the API explorer, into problems too.
fn as_problem(response: ServiceResponse) -> ServiceResponse {
    let content_type = response.headers().get(header::CONTENT_TYPE);
    if !response.status().is_client_error()
        || content_type.is_some_and(|it| it == PROBLEM_TYPE)
        || response.response().extensions().contains::<NotAProblem>()
    {
        return response;
    }
    let error =
        match response.response().error().and_then(|it| it.as_error::<actix_cors::CorsError>()) {
            Some(fault) => Code::INVALID_HEADER.because(fault.to_string()),
            None => Error::no_such_page(),
        };
    response.into_response(HttpResponse::from_error(error))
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
