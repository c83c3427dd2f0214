//! A player's own games, as a list.

use std::str::FromStr;

use actix_web::get;
use actix_web::web::{Data, Json};
use fogwood_engine::{Status, TitleId};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::accounts::Principal;
use crate::budget::charged;
use crate::error::Result;
use crate::http::extract::{self, Params};
use crate::http::views::GameList;
use crate::lobby::{Filter, Lobby};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MyGamesQuery {
    /// The inbox: the games that wait on the caller, most urgent first.
    waiting: Option<bool>,
    status: Option<Status>,
    title: Option<TitleId>,
    /// 50 by default, except that the inbox is by default one page.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

/// List my games
///
/// Those that the caller hosts, plays in or is invited to, newest first. With `waiting=true`, those
/// that need a decision, an answer to an invitation, or their host's `start`: by deadline, then the
/// longest waiting.
#[utoipa::path(tag = "following", security(("token" = ["read"])), params(MyGamesQuery),
    responses((status = 200, description = "The games", body = GameList)))]
#[get("/v1/me/games")]
pub async fn list_my_games(
    lobby: Data<Lobby>,
    Principal { player, .. }: Principal,
    Params(query): Params<MyGamesQuery>,
) -> Result<Json<GameList>> {
    let MyGamesQuery { waiting, status, title, limit, cursor } = query;
    let filter = Filter { viewer: Some(player), mine: true, status, title, ..Filter::default() };
    let size = extract::page_size(limit)?;
    if waiting == Some(true) {
        let page = charged(lobby.inbox(player, filter, read_cursor(cursor)?, limit)).await?;
        return Ok(Json(page.into()));
    }
    let filter = Filter { before: read_cursor(cursor)?, ..filter };
    Ok(Json(charged(lobby.page(filter, size)).await?.into()))
}

fn read_cursor<T: FromStr>(cursor: Option<String>) -> Result<Option<T>> {
    let fault = |_| extract::invalid_query("cursor", "expected a `next_cursor` of this list");
    cursor.map(|text| text.parse().map_err(fault)).transpose()
}
