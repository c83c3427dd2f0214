//! The caller's holiday.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, delete, get, put};
use fogwood_engine::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::accounts::{Accounts, Principal};
use crate::error::Result;
use crate::games::{Calendar, Games};
use crate::http::extract::{Body, NoQuery, Nothing};

/// When to come back.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct HolidayRequest {
    until: Timestamp,
}

/// A player's holiday, and what is left of their allowance.
#[derive(Serialize, ToSchema)]
pub struct Holiday {
    /// When the holiday began. `null` unless one is under way.
    #[schema(required)]
    since: Option<Timestamp>,
    /// When it ends. `null` unless one is under way.
    #[schema(required)]
    until: Option<Timestamp>,
    /// 21 days, less the holidays of the last 365 and all of the one that is under way.
    #[schema(minimum = 0)]
    remaining_seconds: i64,
}

impl Holiday {
    fn of(calendar: &Calendar, now: Timestamp) -> Self {
        let (since, until) = calendar.at(now).map(|span| (span.began, span.ended)).unzip();
        Self { since, until, remaining_seconds: calendar.seconds_left(now).max(0) }
    }
}

/// Go on holiday
///
/// From now, the caller's clocks stand still in every game that has `clock.holidays`. If they are on
/// holiday already, this moves its end.
#[utoipa::path(tag = "players", security(("token" = ["play"])), request_body = HolidayRequest,
    responses((status = 200, description = "The holiday", body = Holiday)))]
#[put("/v1/me/holiday")]
pub async fn take_holiday(
    games: Data<Games>,
    accounts: Data<Accounts>,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<Holiday>> {
    let HolidayRequest { until } = body.read()?;
    let calendar = games.holidays.take(accounts.edit_as(principal).await?, until).await?;
    Ok(Json(Holiday::of(&calendar, games.clock.now())))
}

/// Get my holiday
#[utoipa::path(tag = "players", security(("token" = ["read"])),
    responses((status = 200, description = "The holiday", body = Holiday)))]
#[get("/v1/me/holiday")]
pub async fn get_holiday(
    games: Data<Games>,
    _: NoQuery,
    Principal { player, .. }: Principal,
) -> Result<Json<Holiday>> {
    let calendar = games.holidays.calendar(player).await?;
    Ok(Json(Holiday::of(&calendar, games.clock.now())))
}

/// End my holiday
///
/// The caller's clocks run again, and the time that was not taken goes back to their allowance.
#[utoipa::path(tag = "players", security(("token" = ["play"])),
    responses((status = 204, description = "The caller is not on holiday")))]
#[delete("/v1/me/holiday")]
pub async fn end_holiday(
    games: Data<Games>,
    accounts: Data<Accounts>,
    _: NoQuery,
    principal: Principal,
) -> Result<HttpResponse> {
    games.holidays.end(accounts.edit_as(principal).await?).await?;
    Ok(HttpResponse::NoContent().finish())
}
