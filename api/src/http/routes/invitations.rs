//! Whom the host of an open game lets in.

use actix_web::post;
use actix_web::web::Data;
use fogwood_engine::{PlayerId, Seat};
use serde::Deserialize;
use utoipa::ToSchema;

use super::lifecycle::{Answer, Change};
use crate::accounts::{Accounts, Handle};
use crate::error::Result;
use crate::http::extract::{Body, Nothing};
use crate::http::views::GameView;

/// Which seat to reserve, and for whom. They are named by `player` or by `handle`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReserveRequest {
    player: Option<PlayerId>,
    #[schema(value_type = Option<String>, pattern = "^[a-zA-Z0-9_-]{3,24}$")]
    handle: Option<Handle>,
    /// By default the lowest free one.
    seat: Option<Seat>,
}

/// Reserve a seat
///
/// For the host of an open game. The player is invited just as by `reserved` at its creation.
#[utoipa::path(tag = "games", security(("token" = ["host"])), request_body = ReserveRequest,
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/reserve")]
pub async fn reserve(change: Change, accounts: Data<Accounts>, body: Body) -> Answer {
    // A refusal of the guest is reported last, so that only the host learns of it.
    let guest: Result<PlayerId> = async {
        let ReserveRequest { player, handle, .. } = body.read()?;
        let field = if handle.is_some() { "handle" } else { "player" };
        let guest = change.games.guest(player, handle, field).await?;
        accounts.check_guest(change.player, guest, field).await.map(|()| guest)
    }
    .await;
    let account = match guest {
        Ok(guest) => accounts.require_account(guest).await,
        Err(_) => Ok(()),
    };
    change
        .write(body, "reserve", move |pending, host, request: &ReserveRequest| {
            pending.game().require_host(host, "reserve a seat")?;
            if pending.game().created().rated {
                account.clone()?;
            }
            pending.record(pending.game().reserve(host, guest.clone()?, request.seat)?)
        })
        .await
}

/// Renew the invite
///
/// For the host of an open game. The old invite stops working, and everyone keeps their seat or
/// their reservation.
#[utoipa::path(tag = "games", security(("token" = ["host"])),
    responses((status = 200, description = "The game, with its new `invite`", body = GameView)))]
#[post("/v1/games/{id}/invite")]
pub async fn renew_invite(change: Change, body: Body) -> Answer {
    change.write(body, "invite", |pending, host, _: &Nothing| pending.renew_invite(host)).await
}
