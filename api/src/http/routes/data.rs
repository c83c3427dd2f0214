//! All that is stored about a player.

use actix_web::get;
use actix_web::web::{Data, Json};
use fogwood_engine::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::apps::{App, apps_of};
use super::blocks::{Block, blocks_of};
use super::players::Player;
use super::tokens::{TokenInfo, tokens_of};
use super::webhooks::{Delivery, Webhook};
use crate::accounts::Principal;
use crate::budget::charged;
use crate::error::Result;
use crate::http::extract::NoQuery;
use crate::lobby::Membership;
use crate::people::People;

/// All that is stored about a player, but for secrets and their hashes.
#[derive(Serialize, ToSchema)]
pub struct MyData {
    player: Player,
    created_at: Timestamp,
    /// `null` without a password.
    #[schema(required)]
    password_set_at: Option<Timestamp>,
    /// From how many networks the password has been given in 90 days. Only their digests are kept.
    known_networks: u32,
    tokens: Vec<TokenInfo>,
    apps: Vec<App>,
    blocks: Vec<Block>,
    webhooks: Vec<Webhook>,
    /// The latest of each webhook.
    deliveries: Vec<Delivery>,
    /// Oldest first. A game's own routes give its log, and its export once it is over.
    games: Vec<Membership>,
}

/// Get my data
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 200, description = "The data", body = MyData)))]
#[get("/v1/me/data")]
pub async fn get_my_data(
    people: Data<People>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<MyData>> {
    charged(gather(&people, principal)).await.map(Json)
}

async fn gather(people: &People, principal: Principal) -> Result<MyData> {
    let People { accounts, lobby, webhooks, .. } = people;
    let player = accounts.player(principal.player).await?;
    let (password_set_at, networks) = accounts.password_facts(&player).await?.unzip();
    let (hooks, mut deliveries) = (webhooks.list(principal).await?, Vec::new());
    for webhook in &hooks {
        deliveries.extend(webhooks.deliveries(webhook.id).await?.into_iter().map(Delivery::from));
    }
    Ok(MyData {
        player: Player::from(&*player),
        created_at: player.created_at.into(),
        password_set_at,
        known_networks: networks.unwrap_or_default() as u32,
        tokens: tokens_of(accounts, principal).await?,
        apps: apps_of(accounts, player.id).await?,
        blocks: blocks_of(accounts, player.id).await?,
        webhooks: hooks.into_iter().map(Webhook::from).collect(),
        deliveries,
        games: lobby.memberships(player.id, false).await?,
    })
}
