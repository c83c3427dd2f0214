//! A player's webhooks, and how their deliveries have fared.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use fogwood_engine::{GameId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::accounts::Principal;
use crate::error::{Code, Result};
use crate::http::extract::{Body, NoQuery, Nothing};
use crate::notices::NoticeKind;
use crate::notices::webhook::{self, Format, Webhooks};

/// Where to send notices.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct WebhookRequest {
    /// HTTPS to a public address, unless the server allows others.
    #[schema(max_length = 2048)]
    url: String,
    /// `json` by default.
    format: Option<Format>,
}

/// A webhook that has just been added.
#[derive(Serialize, ToSchema)]
struct NewWebhook {
    id: Uuid,
    url: String,
    format: Format,
    /// Checks signatures, with any Standard Webhooks library. It is shown only this once.
    secret: String,
}

/// Add a webhook
///
/// It is told when a game waits on the caller, their time is running out, they are invited, or a
/// game of theirs is over. `Idempotency-Key` is ignored, so a repeat makes another webhook.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])), request_body = WebhookRequest,
    responses((status = 201, description = "The webhook", body = NewWebhook)))]
#[post("/v1/me/webhooks")]
pub async fn add_webhook(
    webhooks: Data<Webhooks>,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    let WebhookRequest { url, format } = body.read()?;
    let format = format.unwrap_or_default();
    let (id, secret) = webhooks.add(principal, url.clone(), format).await?;
    Ok(HttpResponse::Created().json(NewWebhook { id, url, format, secret }))
}

/// A player's webhooks, oldest first.
#[derive(Serialize, ToSchema)]
pub struct WebhookList {
    webhooks: Vec<Webhook>,
}

/// A webhook, without its secret.
#[derive(Serialize, ToSchema)]
pub(super) struct Webhook {
    id: Uuid,
    url: String,
    format: Format,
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

impl From<webhook::Webhook> for Webhook {
    fn from(row: webhook::Webhook) -> Self {
        Self {
            id: row.id,
            url: row.url,
            format: row.format,
            created_at: row.created_at.into(),
            disabled: row.disabled_reason.is_some(),
            disabled_reason: row.disabled_reason,
            app_id: row.app_id,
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
    webhooks: Data<Webhooks>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<WebhookList>> {
    let rows = webhooks.list(principal).await?.into_iter();
    Ok(Json(WebhookList { webhooks: rows.map(Webhook::from).collect() }))
}

/// The webhook in the path, if it is the caller's.
async fn own(
    webhooks: &Webhooks,
    request: &HttpRequest,
    principal: Principal,
) -> Result<webhook::Webhook> {
    let asked = request.match_info().query("webhook_id").parse().ok();
    let mut rows = webhooks.list(principal).await?.into_iter();
    rows.find(|row| Some(row.id) == asked)
        .ok_or_else(|| Code::NOT_FOUND.because("you have no such webhook"))
}

/// Remove a webhook
///
/// Its pending deliveries are dropped.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 204, description = "The webhook is removed")))]
#[delete("/v1/me/webhooks/{webhook_id}")]
pub async fn remove_webhook(
    webhooks: Data<Webhooks>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    webhooks.remove(&own(&webhooks, &request, principal).await?).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Enable a webhook
///
/// A disabled webhook is sent notices again. Those that it missed are not made up for.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 200, description = "The webhook", body = Webhook)))]
#[post("/v1/me/webhooks/{webhook_id}/enable")]
pub async fn enable_webhook(
    webhooks: Data<Webhooks>,
    request: HttpRequest,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    webhooks.enable(own(&webhooks, &request, principal).await?.id).await?;
    Ok(HttpResponse::Ok().json(Webhook::from(own(&webhooks, &request, principal).await?)))
}

/// A delivery that is on its way.
#[derive(Serialize, ToSchema)]
struct QueuedDelivery {
    id: Uuid,
}

/// Test a webhook
///
/// Queues a `test` delivery, whose fate the webhook's deliveries then show. It fails unsent if the
/// webhook is disabled.
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 202, description = "The test is queued", body = QueuedDelivery)))]
#[post("/v1/me/webhooks/{webhook_id}/test")]
pub async fn test_webhook(
    webhooks: Data<Webhooks>,
    request: HttpRequest,
    principal: Principal,
    body: Body,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    let webhook = own(&webhooks, &request, principal).await?;
    let id = webhooks.test(principal.player, webhook.id).await?;
    Ok(HttpResponse::Accepted().json(QueuedDelivery { id }))
}

/// A webhook's latest hundred deliveries, newest first. They are kept for a week.
#[derive(Serialize, ToSchema)]
pub struct DeliveryList {
    deliveries: Vec<Delivery>,
}

/// One notice to one webhook.
#[derive(Serialize, ToSchema)]
pub(super) struct Delivery {
    /// The `webhook-id` header of every attempt.
    id: Uuid,
    #[serde(rename = "type")]
    kind: NoticeKind,
    #[schema(required)]
    game: Option<GameId>,
    created_at: Timestamp,
    status: DeliveryStatus,
    attempts: u32,
    /// `null` unless it is pending.
    #[schema(required)]
    next_attempt_at: Option<Timestamp>,
    /// The HTTP status of the receiver's latest answer.
    #[schema(required)]
    last_status: Option<u16>,
    /// Why the latest attempt failed.
    #[schema(required)]
    last_error: Option<String>,
}

/// Whether a delivery has arrived. One that has `failed` is not tried again.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DeliveryStatus {
    Pending,
    Delivered,
    Failed,
}

impl From<webhook::DeliveryRow> for Delivery {
    fn from(row: webhook::DeliveryRow) -> Self {
        Self {
            id: row.id,
            kind: row.kind,
            game: row.game_id.map(GameId::from),
            created_at: row.created_at.into(),
            status: match (row.delivered, row.next_attempt_at) {
                (true, _) => DeliveryStatus::Delivered,
                (false, Some(_)) => DeliveryStatus::Pending,
                (false, None) => DeliveryStatus::Failed,
            },
            attempts: row.attempts as u32,
            next_attempt_at: row.next_attempt_at.map(Timestamp::from),
            last_status: row.last_status.map(|status| status as u16),
            last_error: row.last_error,
        }
    }
}

/// List a webhook's deliveries
#[utoipa::path(tag = "webhooks", security(("token" = ["notices"])),
    responses((status = 200, description = "The deliveries", body = DeliveryList)))]
#[get("/v1/me/webhooks/{webhook_id}/deliveries")]
pub async fn list_deliveries(
    webhooks: Data<Webhooks>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<DeliveryList>> {
    let rows = webhooks.deliveries(own(&webhooks, &request, principal).await?.id).await?;
    Ok(Json(DeliveryList { deliveries: rows.into_iter().map(Delivery::from).collect() }))
}
