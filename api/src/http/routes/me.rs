//! The caller: who they are, their name, and their deletion.

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, delete, get, patch};
use fogwood_engine::PlayerId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::players::NameRequest;
use crate::accounts::{Accounts, Name, Player, PlayerKind, Principal, Scope};
use crate::error::Result;
use crate::http::extract::{Body, NoQuery};
use crate::people::People;

/// A token's owner, and what the token allows.
#[derive(Serialize, ToSchema)]
#[schema(as = Player)]
pub struct Me {
    id: PlayerId,
    name: String,
    /// `null` for a guest.
    #[schema(required)]
    handle: Option<String>,
    kind: PlayerKind,
    /// With this, any token can revoke itself.
    token_id: Uuid,
    scopes: Vec<Scope>,
}

impl Me {
    fn new(player: Player, Principal { token_id, scopes, .. }: Principal) -> Self {
        let Player { id, name, handle, kind, .. } = player;
        Self { id, name, handle, kind, token_id, scopes: scopes.iter().collect() }
    }
}

/// Say who I am
#[utoipa::path(tag = "players", security(("token" = [])),
    responses((status = 200, description = "The token's owner", body = Me)))]
#[get("/v1/me")]
pub async fn get_me(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<Me>> {
    let player = accounts.player(principal.player).await?;
    Ok(Json(Me::new(Player::clone(&player), principal)))
}

/// The part of a [`NameRequest`] that can change.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rename {
    name: Name,
}

/// Change my name
///
/// Events name players by id, so the new name shows in old games too.
#[utoipa::path(tag = "players", security(("token" = ["account"])), request_body = NameRequest,
    responses((status = 200, description = "The renamed player", body = Me)))]
#[patch("/v1/me")]
pub async fn rename_me(
    accounts: Data<Accounts>,
    principal: Principal,
    body: Body,
) -> Result<Json<Me>> {
    let Rename { name } = body.read()?;
    let mut edit = accounts.edit_as(principal).await?;
    edit.rename(name).await?;
    Ok(Json(Me::new(edit.commit_everywhere().await?, principal)))
}

/// Delete me
///
/// Resigns the caller's games, calls off the open ones that they host, and erases their name,
/// handle, credentials, channels and messages. Old games still verify, and show `Deleted player`.
/// It cannot be undone.
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 204, description = "The player is deleted")))]
#[delete("/v1/me")]
pub async fn delete_me(
    people: Data<People>,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    people.into_inner().delete(principal.player, Some(principal)).await?;
    Ok(HttpResponse::NoContent().finish())
}
