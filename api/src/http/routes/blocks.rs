//! The players whom the caller has blocked.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, put};
use fogwood_engine::{PlayerId, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use super::players::Player;
use crate::accounts::{Accounts, Principal};
use crate::error::Result;
use crate::http::extract::{Body, NoQuery, Nothing, path_id};
use crate::people::People;

/// A player's blocks, oldest first.
#[derive(Serialize, ToSchema)]
pub struct BlockList {
    blocks: Vec<Block>,
}

/// A player who is blocked.
#[derive(Serialize, ToSchema)]
pub(super) struct Block {
    player: Player,
    created_at: Timestamp,
}

pub(super) async fn blocks_of(accounts: &Accounts, player: PlayerId) -> Result<Vec<Block>> {
    let blocks = accounts.blocks(player).await?;
    let players = accounts.players(Vec::from_iter(blocks.iter().map(|&(id, _)| id))).await?;
    let view = |(id, created_at)| Some(Block { player: (&**players.get(&id)?).into(), created_at });
    Ok(blocks.into_iter().filter_map(view).collect())
}

/// List my blocks
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 200, description = "The blocks", body = BlockList)))]
#[get("/v1/me/blocks")]
pub async fn list_blocks(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<BlockList>> {
    Ok(Json(BlockList { blocks: blocks_of(&accounts, principal.player).await? }))
}

/// Block a player
///
/// They cannot invite the caller, join a game that the caller hosts, or reach the caller with a
/// notice or a message. Their open invitations are declined. Games that both are in play on.
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 204, description = "The player is blocked")))]
#[put("/v1/me/blocks/{player}")]
pub async fn block(
    people: Data<People>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    body.read::<Nothing>()?;
    people.block(principal, path_id(&request, "player", "player")?).await?;
    Ok(HttpResponse::NoContent().finish())
}

/// Unblock a player
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 204, description = "The player is not blocked")))]
#[delete("/v1/me/blocks/{player}")]
pub async fn unblock(
    accounts: Data<Accounts>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    let other = accounts.player(path_id(&request, "player", "player")?).await?;
    let mut edit = accounts.edit_as(principal).await?;
    edit.unblock(other.id).await?;
    edit.commit().await?;
    Ok(HttpResponse::NoContent().finish())
}
