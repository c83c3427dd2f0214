//! What load balancers and monitoring ask.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, get};
use prometheus_client::encoding::prometheus_text;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Code, Error, Result};
use crate::games::Games;
use crate::live::Live;
use crate::metrics::METRICS;

/// A node that is well.
#[derive(Serialize, ToSchema)]
pub struct Health {
    /// `ok`.
    status: &'static str,
    /// The release of Fogwood.
    version: &'static str,
}

const WELL: Health = Health { status: "ok", version: env!("CARGO_PKG_VERSION") };

/// Check that the node runs
///
/// It does not ask the database.
#[utoipa::path(tag = "operations", responses((status = 200, description = "The node runs", body = Health)))]
#[get("/healthz")]
pub async fn get_health() -> Json<Health> {
    Json(WELL)
}

/// Check that the node can serve
///
/// 503 while the database is away or cannot store a move, or the node is stopping.
#[utoipa::path(tag = "operations", responses((status = 200, description = "The node can serve", body = Health)))]
#[get("/readyz")]
pub async fn get_readiness(games: Data<Games>, live: Data<Live>) -> Result<Json<Health>> {
    if live.is_stopping() {
        return Err(Code::UNAVAILABLE.because("this node is stopping"));
    }
    games.check_ready().await?;
    Ok(Json(WELL))
}

/// Get the node's metrics
#[utoipa::path(tag = "operations",
    responses((status = 200, description = "For Prometheus", body = String, content_type = "text/plain")))]
#[get("/metrics")]
pub async fn get_metrics() -> Result<HttpResponse> {
    let text = METRICS.text().map_err(Error::internal)?;
    Ok(HttpResponse::Ok().content_type(prometheus_text::CONTENT_TYPE).body(text))
}
