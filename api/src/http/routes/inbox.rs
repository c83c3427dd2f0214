//! A player's own games: as a list, and as a stream.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{GameId, Status, TitleId};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::accounts::Principal;
use crate::error::Result;
use crate::http::extract::{self, NoQuery, Params};
use crate::http::follow::{Follower, Frames, Source};
use crate::http::views::GameList;
use crate::live::{Changes, Topic};
use crate::lobby::{Feed, Filter, Lobby};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MyGamesQuery {
    /// The inbox: all the games that wait on the caller, most urgent first, on one page.
    waiting: Option<bool>,
    status: Option<Status>,
    title: Option<TitleId>,
    /// 50 by default. Not with `waiting`.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before. Not with `waiting`.
    #[param(value_type = Option<String>)]
    cursor: Option<GameId>,
}

/// List my games
///
/// Those that the caller hosts, plays in or is invited to, newest first. With `waiting=true`, those
/// that need a decision or an answer to an invitation: by deadline, then the longest waiting.
#[utoipa::path(tag = "following", security(("token" = [])), params(MyGamesQuery),
    responses((status = 200, description = "The games", body = GameList)))]
#[get("/v1/me/games")]
pub async fn list_my_games(
    lobby: Data<Lobby>,
    Principal { player, .. }: Principal,
    Params(query): Params<MyGamesQuery>,
) -> Result<Json<GameList>> {
    let MyGamesQuery { waiting, status, title, limit, cursor: before } = query;
    let filter =
        Filter { viewer: Some(player), mine: true, status, title, before, ..Filter::default() };
    let (games, next_cursor) = match waiting {
        Some(true) if limit.is_some() || before.is_some() => {
            let fault = "the inbox is one page, so it takes no `limit` or `cursor`";
            return Err(extract::invalid_query("waiting", fault));
        }
        Some(true) => (lobby.inbox(player, filter).await?, None),
        _ => lobby.page(filter, extract::page_size(limit)?).await?,
    };
    Ok(Json(GameList { games, next_cursor }))
}

/// Follow my games
///
/// Server-sent events. Each unnamed message is a `PlayerMessage`. There is nothing to resume from,
/// since every connection begins with the inbox. The last message is named `end`, and is a
/// `StreamClosing`.
#[utoipa::path(tag = "following", security(("token" = [])),
    responses((status = 200, description = "The stream", body = String, content_type = "text/event-stream")))]
#[get("/v1/me/stream")]
pub async fn stream_my_games(
    lobby: Data<Lobby>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    let follower = Follower::new(&request, Some(principal), Topic::Player(principal.player))?;
    let ((feed, inbox), mut frames) = (lobby.open_feed(principal.player).await?, Frames::default());
    frames.push(None, &inbox)?;
    Ok(follower.stream(PlayerSource { lobby, feed }, frames))
}

struct PlayerSource {
    lobby: Data<Lobby>,
    feed: Feed,
}

impl Source for PlayerSource {
    async fn read(&mut self, changes: &mut Changes, frames: &mut Frames) -> Result<()> {
        while let Some((&game, &committed)) = changes.first_key_value() {
            for message in self.lobby.news(&mut self.feed, game, committed).await? {
                frames.push(None, &message)?;
            }
            changes.remove(&game);
        }
        Ok(())
    }
}
