//! A player's webhooks, and how their deliveries have fared.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post};
use fogwood_engine::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::accounts::Principal;
use crate::error::Result;
use crate::http::extract::{Body, NoQuery, Nothing};
use crate::http::views::{Delivery, DeliveryList, PreferencesRequest, QueuedDelivery, preferences};
use crate::notices::webhook::Format;
use crate::notices::{Channel, Channels, Digest, Kinds, Medium};

/// Where to send notices.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    /// HTTPS to a public address, unless the server allows others.
    #[schema(max_length = 2048)]
    url: String,
    /// `json` by default.
    format: Option<Format>,
    /// As `PreferencesRequest` lists them. By default `your_turn`, `time_running_out`, `invited` and
    /// `game_over`.
    #[schema(value_type = Option<Vec<String>>)]
    kinds: Option<Kinds>,
    /// By default, each notice is sent at once.
    digest: Option<Digest>,
}

/// A webhook that has just been added.
#[derive(Serialize, ToSchema)]
struct NewWebhook {
    id: Uuid,
    url: String,
    format: Format,
    #[schema(value_type = Vec<String>)]
    kinds: Kinds,
    #[schema(required)]
    digest: Option<Digest>,
    /// Checks signatures, with any Standard Webhooks library. It is shown only this once.
    secret: String,
}

/// Add a webhook
///
/// `Idempotency-Key` is ignored, so a repeat makes another webhook.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])), request_body = WebhookRequest,
    responses((status = 201, description = "The webhook", body = NewWebhook)))]
#[post("/v1/me/webhooks")]
pub async fn add_webhook(
    channels: Data<Channels>,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    let WebhookRequest { url, format, kinds, digest } = body.read()?;
    let (format, wishes) = (format.unwrap_or_default(), preferences(&body, kinds, digest));
    let (added, secret) = channels.add_webhook(principal, (&url, format), wishes).await?;
    let (id, kinds, digest) = (added.id, added.kinds(), added.digest());
    Ok(HttpResponse::Created().json(NewWebhook { id, url, format, kinds, digest, secret }))
}

/// A player's webhooks, oldest first.
#[derive(Serialize, ToSchema)]
pub struct WebhookList {
    webhooks: Vec<Webhook>,
}

/// A webhook, without its secret.
#[derive(Serialize, ToSchema)]
pub struct Webhook {
    id: Uuid,
    url: String,
    format: Format,
    #[schema(value_type = Vec<String>)]
    kinds: Kinds,
    #[schema(required)]
    digest: Option<Digest>,
    created_at: Timestamp,
    /// Its receiver is gone or kept failing, and is sent nothing until it is enabled again.
    disabled: bool,
    /// Why it is disabled, in words.
    #[schema(required)]
    disabled_reason: Option<String>,
    /// The app that added it, with which it ends.
    #[schema(required)]
    app_id: Option<Uuid>,
}

impl From<Channel> for Webhook {
    fn from(row: Channel) -> Self {
        Self {
            id: row.id,
            format: row.format,
            kinds: row.kinds(),
            digest: row.digest(),
            created_at: row.created_at.into(),
            disabled: row.disabled_reason.is_some(),
            disabled_reason: row.disabled_reason,
            app_id: row.app_id,
            url: row.address,
        }
    }
}

/// List my webhooks
///
/// An app is shown only those that it added.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 200, description = "The webhooks", body = WebhookList)))]
#[get("/v1/me/webhooks")]
pub async fn list_webhooks(
    channels: Data<Channels>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<WebhookList>> {
    let rows = channels.list(principal, Medium::Webhook).await?.into_iter();
    Ok(Json(WebhookList { webhooks: rows.map(Webhook::from).collect() }))
}

/// The webhook in the path, if it is the caller's.
async fn own(channels: &Channels, request: &HttpRequest, principal: Principal) -> Result<Channel> {
    channels.find(principal, Medium::Webhook, request.match_info().query("webhook_id")).await
}

/// Choose what a webhook is sent
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])), request_body = PreferencesRequest,
    responses((status = 200, description = "The webhook", body = Webhook)))]
#[patch("/v1/me/webhooks/{webhook_id}")]
pub async fn change_webhook(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<Webhook>> {
    let PreferencesRequest { kinds, digest } = body.read()?;
    let (webhook, wishes) =
        (own(&channels, &request, principal).await?, preferences(&body, kinds, digest));
    Ok(Json(channels.set_preferences(principal, webhook, wishes).await?.into()))
}

/// Remove a webhook
///
/// Its pending deliveries are dropped.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 204, description = "The webhook is removed")))]
#[delete("/v1/me/webhooks/{webhook_id}")]
pub async fn remove_webhook(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    channels.remove(&own(&channels, &request, principal).await?).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Enable a webhook
///
/// A disabled webhook is sent notices again. Those that it missed are not made up for.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 200, description = "The webhook", body = Webhook)))]
#[post("/v1/me/webhooks/{webhook_id}/enable")]
pub async fn enable_webhook(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    channels.enable(own(&channels, &request, principal).await?.id).await?;
    Ok(HttpResponse::Ok().json(Webhook::from(own(&channels, &request, principal).await?)))
}

/// Test a webhook
///
/// Queues a `test` delivery, whose fate the webhook's deliveries then show. It fails unsent if the
/// webhook is disabled.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 202, description = "The test is queued", body = QueuedDelivery)))]
#[post("/v1/me/webhooks/{webhook_id}/test")]
pub async fn test_webhook(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    let webhook = own(&channels, &request, principal).await?;
    let id = channels.test(&webhook).await?;
    Ok(HttpResponse::Accepted().json(QueuedDelivery { id }))
}

/// List a webhook's deliveries
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 200, description = "The deliveries", body = DeliveryList)))]
#[get("/v1/me/webhooks/{webhook_id}/deliveries")]
pub async fn list_deliveries(
    channels: Data<Channels>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<DeliveryList>> {
    let rows = channels.deliveries(own(&channels, &request, principal).await?.id).await?;
    Ok(Json(DeliveryList { deliveries: rows.into_iter().map(Delivery::from).collect() }))
}
