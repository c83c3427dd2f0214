//! A player's own games: as a list, and as a stream.

use std::collections::HashMap;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{GameId, PlayerId, Seq, Status, Timestamp, TitleId};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Node;
use super::extract::{self, NoQuery, Params};
use super::games::GameList;
use super::sse::{self, Follower, Frames, Source};
use crate::error::Result;
use crate::identity::TokenDigest;
use crate::service::GameSummary;
use crate::store::{Caller, Filter, Listed, Topic};

/// A game's end is stamped before it is committed, by at most this long.
const COMMIT_LAG_MS: i64 = 15_000;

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
    node: Data<Node>,
    caller: Caller,
    query: Result<Params<MyGamesQuery>>,
) -> Result<Json<GameList>> {
    let MyGamesQuery { waiting, status, title, limit, cursor } = query?.0;
    let waiting = waiting == Some(true);
    let filter = Filter {
        viewer: Some(caller.id),
        mine: true,
        waiting,
        status,
        title,
        before: cursor,
        ..Filter::default()
    };
    if !waiting {
        return GameList::page(&node, filter, limit).await.map(Json);
    }
    if limit.is_some() || cursor.is_some() {
        return Err(extract::invalid_query(
            "waiting",
            "the inbox is one page, so it takes no `limit` or `cursor`",
        ));
    }
    let games = node.service.inbox(caller.id, node.service.store.list(&filter).await?);
    Ok(Json(GameList { games, next_cursor: None }))
}

/// A message of a player's stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PlayerMessage {
    /// Always the first message: the games that wait on the player, most urgent first.
    Inbox { games: Vec<GameSummary> },
    /// A seat is reserved for the player.
    Invited { game: GameSummary },
    /// One of the player's games started.
    GameStarted { game: GameSummary },
    /// A turn, or a decision outside their turn, waits on the player. It may take several actions.
    YourTurn { game: GameSummary },
    /// One of the player's games finished, or was aborted.
    GameOver { game: GameSummary },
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
    node: Data<Node>,
    request: HttpRequest,
    token: TokenDigest,
    caller: Caller,
    _: NoQuery,
) -> Result<HttpResponse> {
    let subscription = node.service.hub.subscribe(Topic::Player(caller.id));
    let follower = Follower::new(&node, &request, Some(caller), subscription)?;
    let source = PlayerSource { token, read_at: node.service.clock.now(), told: None };
    Ok(sse::respond(node, follower, source))
}

/// There is no sequence across games, so this compares the player's games with what it last saw.
struct PlayerSource {
    token: TokenDigest,
    read_at: Timestamp,
    told: Option<HashMap<GameId, Standing>>,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    invited: bool,
    started: bool,
    wait: Option<Seq>,
    over: bool,
}

impl Standing {
    fn of(listed: &Listed, player: PlayerId) -> Self {
        let status = listed.listing.status;
        Self {
            invited: listed.invites(player),
            started: matches!(status, Status::Playing | Status::Finished),
            wait: listed.wait_on(player).map(|waiting| waiting.wait.seq),
            over: status.is_over(),
        }
    }
}

impl Source for PlayerSource {
    async fn read(&mut self, node: &Node, frames: &mut Frames, _: bool) -> Result<()> {
        let (service, read_at) = (&node.service, node.service.clock.now());
        let player = service.authenticate(self.token).await?.caller.id;
        let live_after = Some(self.read_at.plus(-COMMIT_LAG_MS));
        let games = service
            .store
            .list(&Filter { viewer: Some(player), mine: true, live_after, ..Filter::default() })
            .await?;
        self.read_at = read_at;
        let standings =
            games.iter().map(|listed| (listed.id, Standing::of(listed, player))).collect();
        let Some(told) = self.told.replace(standings) else {
            return frames
                .push(None, &PlayerMessage::Inbox { games: service.inbox(player, games) });
        };
        for listed in games.into_iter().rev() {
            let (was, is) =
                (told.get(&listed.id).copied().unwrap_or_default(), Standing::of(&listed, player));
            let news: [(bool, fn(_) -> _); 4] = [
                (is.invited && !was.invited, |game| PlayerMessage::Invited { game }),
                (is.started && !was.started, |game| PlayerMessage::GameStarted { game }),
                (is.wait > was.wait, |game| PlayerMessage::YourTurn { game }),
                (is.over && !was.over, |game| PlayerMessage::GameOver { game }),
            ];
            if news.iter().any(|&(happened, _)| happened) {
                let game = service.summarise(listed, Some(player));
                for (_, message) in news.iter().filter(|(happened, _)| *happened) {
                    frames.push(None, &message(game.clone()))?;
                }
            }
        }
        Ok(())
    }
}
