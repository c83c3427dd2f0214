//! A game's log, by the page and by long poll.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get};
use fogwood_engine::{SeenEvent, Seq, Status};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::Result;
use crate::games::Games;
use crate::http::extract::{self, Auth, GamePath, Params};
use crate::http::follow::long_poll;
use crate::http::views::Include;
use crate::lobby::Lobby;

/// More than any game that is played out has.
const MOST_EVENTS: u32 = 5000;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct EventsQuery {
    /// Only the events after this one. By default, from the first.
    after: Option<Seq>,
    /// 5,000 by default.
    #[param(minimum = 1, maximum = 5000)]
    limit: Option<u32>,
    /// Seconds to wait until there is an event, or the game is over.
    #[param(minimum = 0, maximum = 120)]
    wait: Option<f64>,
    /// Adds `narration` to each event.
    narrate: Option<bool>,
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
    invite: Option<String>,
}

/// A stretch of a game's log.
#[derive(Serialize, ToSchema)]
pub struct EventList {
    /// The head of the log.
    seq: Seq,
    status: Status,
    events: Vec<SeenEvent>,
    /// The `after` of the next page. `null` if this one reaches the head.
    #[schema(required)]
    next_cursor: Option<Seq>,
}

/// List a game's events
///
/// What the caller may not know is `null`. Once the game is over, nothing is.
#[utoipa::path(tag = "following", security((), ("token" = ["read"])), params(EventsQuery),
    responses((status = 200, description = "The events, in order", body = EventList)))]
#[get("/v1/games/{id}/events")]
pub async fn list_events(
    games: Data<Games>,
    lobby: Data<Lobby>,
    request: HttpRequest,
    Params(query): Params<EventsQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<EventList>> {
    let EventsQuery { after, limit, wait, narrate, invite } = query;
    let limit = extract::within("limit", limit.unwrap_or(MOST_EVENTS), 1..=MOST_EVENTS)?;
    let (wait, access) = (extract::wait(wait)?, auth.access(path, invite));
    let loaded = long_poll(&request, auth.0, (&games, &access), wait, |loaded| {
        let head = loaded.game.seq();
        extract::within("after", after.unwrap_or_default(), Seq(0)..=head)?;
        Ok(after < Some(head))
    })
    .await?;
    let events = games.events(&loaded, after.map_or(Seq(0), Seq::next), limit).await?;
    let include = Include::narration(narrate);
    let events = include.show_events(&lobby, &loaded.game, access.player, &events).await?;
    let (seq, status) = (loaded.game.seq(), loaded.game.status());
    let next_cursor = events.last().map(|last| last.seq).filter(|&last| last < seq);
    Ok(Json(EventList { seq, status, events, next_cursor }))
}
