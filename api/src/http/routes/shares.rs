//! Links that show a private game to others, once it is over.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, delete, post};
use serde::Serialize;
use utoipa::ToSchema;

use super::Issuer;
use crate::accounts::Principal;
use crate::error::Result;
use crate::games::Games;
use crate::http::extract::{Body, GamePath, NoQuery, Nothing};

/// A link to a game.
#[derive(Serialize, ToSchema)]
pub struct Share {
    /// Shows the game to anyone who gives it as `?invite=`.
    invite: String,
    /// The game's replay in the browser, with that invite.
    url: String,
}

/// Share a game
///
/// For the host or a player of a game that is over. Each has one link, which a repeat gives again. It
/// shows the game, and never its talk.
#[utoipa::path(tag = "record", security(("token" = ["host"])),
    responses((status = 200, description = "The link", body = Share)))]
#[post("/v1/games/{id}/share")]
pub async fn share(
    games: Data<Games>,
    site: Data<Issuer>,
    principal: Principal,
    GamePath(id): GamePath,
    body: Body<Nothing>,
) -> Result<Json<Share>> {
    body.read::<Nothing>()?;
    let invite = games.share(id, principal.player).await?;
    Ok(Json(Share { url: format!("{}/#/games/{id}/replay?invite={invite}", site.0), invite }))
}

/// Withdraw a link
///
/// The caller's own link to the game stops working. Sharing again makes a new one.
#[utoipa::path(tag = "record", security(("token" = ["host"])),
    responses((status = 204, description = "The caller has no link")))]
#[delete("/v1/games/{id}/share")]
pub async fn unshare(
    games: Data<Games>,
    principal: Principal,
    GamePath(id): GamePath,
    _: NoQuery,
) -> Result<HttpResponse> {
    games.unshare(id, principal.player).await?;
    Ok(HttpResponse::NoContent().finish())
}
