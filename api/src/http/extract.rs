//! Reading a request: its token, game, query and body. Each fault becomes a problem that names it.

use std::future::{Ready, ready};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::http::header::HeaderName;
use actix_web::web::{self, Data};
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use fogwood_engine::{GameId, PlayerId};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{json_body, limits, query};
use crate::accounts::{Accounts, Principal};
use crate::error::{Code, Error, Result};
use crate::games::{Access, IdempotencyKey};

const MOST_WAIT_SECONDS: f64 = 120.0;
const MOST_KEY: usize = 255;
const IDEMPOTENCY_KEY: HeaderName = HeaderName::from_static("idempotency-key");

/// One of the features that the server was built with, for code that is no handler.
pub(super) fn feature<T: 'static>(request: &HttpRequest) -> &Data<T> {
    request.app_data().expect("every feature is registered with the app")
}

/// What the middleware made of the request's token.
pub(super) struct Authentication(pub Result<Option<Principal>>);

/// Who is calling, if the request has a token. A bad token is refused.
#[derive(Clone, Copy)]
pub struct Auth(pub Option<Principal>);

impl FromRequest for Auth {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let extensions = request.extensions();
        ready(extensions.get::<Authentication>().map_or(Ok(None), |it| it.0.clone()).map(Self))
    }
}

/// The same, for a route that needs a token.
impl FromRequest for Principal {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let missing = || {
            Code::UNAUTHORIZED
                .because("this needs a token, in `Authorization: Bearer` or `X-Fogwood-Token`")
        };
        ready(Auth::extract(request).into_inner().and_then(|auth| auth.0.ok_or_else(missing)))
    }
}

impl Auth {
    pub fn player(self) -> Option<PlayerId> {
        self.0.map(|principal| principal.player)
    }

    /// The caller's request to see `game`.
    pub fn access(self, GamePath(game): GamePath, invite: Option<String>) -> Access {
        Access { game, player: self.player(), invite }
    }
}

/// The game in the path.
#[derive(Clone, Copy)]
pub struct GamePath(pub GameId);

impl FromRequest for GamePath {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(request.match_info().query("id").parse().map(Self).map_err(|_| Error::no_such_game()))
    }
}

/// The id in a path's `name`. A malformed one is of no such `thing`.
pub(super) fn path_id<T: FromStr>(request: &HttpRequest, name: &str, thing: &str) -> Result<T> {
    let id = request.match_info().query(name).parse();
    id.map_err(|_| Code::NOT_FOUND.because(format!("there is no such {thing}")))
}

/// The query string, in which an unknown parameter is refused.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Params<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let query = query::read(request.query_string()).map(Self);
        ready(query.map_err(|error| invalid_query(&error.path().to_string(), error.inner())))
    }
}

/// A query or a body that has no fields.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// Refuses any query parameter, on a route that takes none.
pub type NoQuery = Params<Nothing>;

/// The query of a route that takes no other.
#[derive(serde::Deserialize, utoipa::IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Invite {
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
    pub invite: Option<String>,
}

pub(super) fn invalid_query(name: &str, fault: impl std::fmt::Display) -> Error {
    match name {
        "." => Code::INVALID_QUERY.because(fault.to_string()),
        _ => Code::INVALID_QUERY.because(format!("`{name}`: {fault}")).about(name),
    }
}

/// A query parameter, which is refused rather than clamped if it is out of range.
pub(super) fn within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(invalid_query(
        name,
        format_args!("must be from {} to {}, not {value}", range.start(), range.end()),
    ))
}

/// How many games to put on a page.
pub(super) fn page_size(limit: Option<u32>) -> Result<u32> {
    within("limit", limit.unwrap_or(50), 1..=200)
}

pub(super) fn wait(seconds: Option<f64>) -> Result<Duration> {
    within("wait", seconds.unwrap_or(0.0), 0.0..=MOST_WAIT_SECONDS)
        .map(|seconds| Duration::from_secs_f64(seconds.abs()))
}

/// A JSON body, whatever its content type claims. No body at all is `{}`. It comes with the query,
/// so that settings which stray there are refused rather than dropped.
pub struct Body<Query = Invite> {
    pub json: Value,
    pub query: Query,
    request: HttpRequest,
}

impl<Query> Body<Query> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(fogwood_engine::read_object("", &self.json)?)
    }

    /// The request's `Idempotency-Key`, quoted or bare. The name of the `operation` is stored with it.
    pub fn key(&mut self, operation: &str) -> Result<Option<IdempotencyKey>> {
        let mut values = self.request.headers().get_all(IDEMPOTENCY_KEY);
        let Some(value) = values.next() else { return Ok(None) };
        let key = value.to_str().unwrap_or_default();
        let quoted = key.strip_prefix('"').and_then(|key| key.strip_suffix('"'));
        let key = quoted
            .map_or_else(|| key.to_owned(), |key| key.replace("\\\"", "\"").replace("\\\\", "\\"));
        if !(1..=MOST_KEY).contains(&key.len()) || values.next().is_some() {
            let fault = format!(
                "`Idempotency-Key` must be given once, as 1 to {MOST_KEY} ASCII characters"
            );
            return Err(Code::INVALID_HEADER.because(fault).about("Idempotency-Key"));
        }
        Ok(Some(IdempotencyKey::new(key, operation, &mut self.json)))
    }
}

impl<Query: DeserializeOwned + 'static> FromRequest for Body<Query> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (payload, request) = (web::Payload::from_request(request, payload), request.clone());
        Box::pin(async move {
            let Params(query) = Params::extract(&request).await?;
            let bytes = read_body(payload.await.map_err(Error::internal)?).await?;
            // A slow body must not keep a revoked token alive.
            if let Ok(Auth(Some(principal))) = Auth::extract(&request).into_inner() {
                feature::<Accounts>(&request).authenticate(principal.token).await?;
            }
            Ok(Self { json: json_body::parse(&bytes)?, query, request })
        })
    }
}

/// All of a body, within the limits on its size and its time.
pub(super) async fn read_body(payload: web::Payload) -> Result<web::Bytes> {
    read_at_most(payload, limits::BODY_BYTES, limits::SLOW_WRITER).await
}

/// The same, for a route with limits of its own.
pub(super) async fn read_at_most(
    payload: web::Payload,
    bytes: usize,
    time: Duration,
) -> Result<web::Bytes> {
    tokio::time::timeout(time, payload.to_bytes_limited(bytes))
        .await
        .map_err(|_| Code::REQUEST_TIMEOUT.because("the body did not arrive in time"))?
        .map_err(|_| Code::TOO_LARGE.because(format!("a body has at most {bytes} bytes")))?
        .map_err(|error| Code::MALFORMED_JSON.because(format!("the body cannot be read: {error}")))
}
