//! A player's Web Push subscriptions.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use fogwood_engine::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::accounts::Principal;
use crate::error::Result;
use crate::http::extract::{Body, NoQuery, Nothing};
use crate::http::views::{PreferencesRequest, QueuedDelivery, preferences};
use crate::notices::push::Subscription;
use crate::notices::{Channel, Channels, Digest, Kinds, Medium};

/// A browser's `PushSubscription`, as `JSON.stringify` writes it, and what to send to it.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PushRequest {
    /// HTTPS to a public address, unless the server allows others.
    #[schema(max_length = 2048)]
    endpoint: String,
    keys: PushKeysRequest,
    /// It is not needed, since the push service says when a subscription has ended.
    #[serde(rename = "expirationTime")]
    _expiration_time: Option<f64>,
    /// As `PreferencesRequest` lists them. By default, all.
    #[schema(value_type = Option<Vec<String>>)]
    kinds: Option<Kinds>,
    /// By default, each notice is sent at once.
    digest: Option<Digest>,
}

/// A subscription's keys, in base64url.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PushKeysRequest {
    p256dh: String,
    auth: String,
}

/// A subscription, without its keys.
#[derive(Serialize, ToSchema)]
pub struct PushSubscription {
    id: Uuid,
    endpoint: String,
    #[schema(value_type = Vec<String>)]
    kinds: Kinds,
    #[schema(required)]
    digest: Option<Digest>,
    created_at: Timestamp,
    /// Why it is sent nothing until it subscribes again, in words.
    #[schema(required)]
    disabled_reason: Option<String>,
}

impl From<Channel> for PushSubscription {
    fn from(row: Channel) -> Self {
        let (id, kinds, digest, created_at) =
            (row.id, row.kinds(), row.digest(), row.created_at.into());
        let (endpoint, disabled_reason) = (row.address, row.disabled_reason);
        Self { id, endpoint, kinds, digest, created_at, disabled_reason }
    }
}

/// Subscribe to push
///
/// Subscribe the browser with the `push_key` of `GET /v1/server`. It is then sent a `PushPayload` for
/// each notice, until the caller's token ends. The same endpoint again renews its subscription.
#[utoipa::path(tag = "notices", security(("token" = ["notices"])), request_body = PushRequest,
    responses((status = 201, description = "The subscription", body = PushSubscription)))]
#[post("/v1/me/push")]
pub async fn subscribe_to_push(
    channels: Data<Channels>,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    let PushRequest { endpoint, keys: PushKeysRequest { p256dh, auth }, kinds, digest, .. } =
        body.read()?;
    let (subscription, wishes) =
        (Subscription { endpoint, p256dh, auth }, preferences(&body, kinds, digest));
    let added = channels.subscribe(principal, subscription, wishes).await?;
    Ok(HttpResponse::Created().json(PushSubscription::from(added)))
}

/// A player's subscriptions, oldest first.
#[derive(Serialize, ToSchema)]
pub struct PushList {
    subscriptions: Vec<PushSubscription>,
}

/// List my push subscriptions
///
/// An app is shown only those that it added.
#[utoipa::path(tag = "notices", security(("token" = ["notices"])),
    responses((status = 200, description = "The subscriptions", body = PushList)))]
#[get("/v1/me/push")]
pub async fn list_push(
    channels: Data<Channels>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<PushList>> {
    let rows = channels.list(principal, Medium::Push).await?.into_iter();
    Ok(Json(PushList { subscriptions: rows.map(PushSubscription::from).collect() }))
}

/// The subscription in the path, if it is the caller's.
async fn own(channels: &Channels, request: &HttpRequest, principal: Principal) -> Result<Channel> {
    channels.find(principal, Medium::Push, request.match_info().query("push_id")).await
}

/// Choose what is pushed
#[utoipa::path(tag = "notices", security(("token" = ["notices"])), request_body = PreferencesRequest,
    responses((status = 200, description = "The subscription", body = PushSubscription)))]
#[patch("/v1/me/push/{push_id}")]
pub async fn change_push(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<PushSubscription>> {
    let PreferencesRequest { kinds, digest } = body.read()?;
    let (channel, wishes) =
        (own(&channels, &request, principal).await?, preferences(&body, kinds, digest));
    Ok(Json(channels.set_preferences(principal, channel, wishes).await?.into()))
}

/// Remove a push subscription
#[utoipa::path(tag = "notices", security(("token" = ["notices"])),
    responses((status = 204, description = "The subscription is removed")))]
#[delete("/v1/me/push/{push_id}")]
pub async fn remove_push(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    channels.remove(&own(&channels, &request, principal).await?).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Test a push subscription
#[utoipa::path(tag = "notices", security(("token" = ["notices"])),
    responses((status = 202, description = "The test is queued", body = QueuedDelivery)))]
#[post("/v1/me/push/{push_id}/test")]
pub async fn test_push(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    let id = channels.test(&own(&channels, &request, principal).await?).await?;
    Ok(HttpResponse::Accepted().json(QueuedDelivery { id }))
}
