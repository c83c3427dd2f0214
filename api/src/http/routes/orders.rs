//! A player's standing orders in one game.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, delete, get, put};
use fogwood_engine::OrdersRequest;

use crate::accounts::Principal;
use crate::error::{Error, Result};
use crate::games::{Games, PendingAppend};
use crate::http::extract::{Auth, Body, GamePath, Invite, Params};
use crate::http::views::OrdersView;

/// Give standing orders
///
/// Whenever the game waits on the caller in their own turn, the server plays the next action at once
/// and sends no turn notice. That can be now, so a retry needs `Idempotency-Key` or `expected_seq`.
#[utoipa::path(tag = "play", security(("token" = ["play"])), request_body = OrdersRequest,
    responses((status = 200, description = "The orders, without any that were played at once", body = OrdersView)))]
#[put("/v1/games/{id}/orders")]
pub async fn give_orders(
    games: Data<Games>,
    Principal { player, .. }: Principal,
    GamePath(game): GamePath,
    mut body: Body,
) -> Result<Json<OrdersView>> {
    let (key, request) = (body.key("orders")?, body.json);
    let decide = move |pending: &mut PendingAppend| pending.give_orders(player, &request);
    let written = games.into_inner().write(game, (player, None), key, decide).await?;
    Ok(Json(OrdersView::of(&written, player)))
}

/// Get my standing orders
///
/// Nobody else can see them.
#[utoipa::path(tag = "play", security(("token" = ["play"])),
    responses((status = 200, description = "The orders", body = OrdersView)))]
#[get("/v1/games/{id}/orders")]
pub async fn get_orders(
    games: Data<Games>,
    _: Params<Invite>,
    principal: Principal,
    path: GamePath,
) -> Result<Json<OrdersView>> {
    let loaded = games.get(&Auth(Some(principal)).access(path, None)).await?;
    let game = &loaded.game;
    game.require_seat(principal.player).map_err(|refusal| Error::from(refusal).at(game.seq()))?;
    Ok(Json(OrdersView::of(&loaded, principal.player)))
}

/// Cancel my standing orders
#[utoipa::path(tag = "play", security(("token" = ["play"])),
    responses((status = 204, description = "No order stands, and none will be played")))]
#[delete("/v1/games/{id}/orders")]
pub async fn cancel_orders(
    games: Data<Games>,
    _: Params<Invite>,
    Principal { player, .. }: Principal,
    GamePath(game): GamePath,
) -> Result<HttpResponse> {
    let decide = move |pending: &mut PendingAppend| pending.cancel_orders(player);
    games.into_inner().write(game, (player, None), None, decide).await?;
    Ok(HttpResponse::NoContent().finish())
}
