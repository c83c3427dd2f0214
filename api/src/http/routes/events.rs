//! A game's log: by the page, by long poll, and as a stream.

use std::sync::Arc;

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{Event, SeenEvent, Seq, Status};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Code, Error, Result};
use crate::games::{Access, Games, LoadedGame, viewer};
use crate::http::extract::{self, Auth, GamePath, Params};
use crate::http::follow::{EndReason, Follower, Frames, Source, long_poll};
use crate::http::views::seat_names;
use crate::live::{Changes, Topic};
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
    /// Shows a private game while it is open.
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

/// Reads a game's events as one caller sees them.
struct Reader {
    games: Data<Games>,
    lobby: Data<Lobby>,
    access: Access,
    narrate: bool,
    /// The last event that the caller has.
    after: Option<Seq>,
}

impl Reader {
    async fn next(&self, loaded: &Arc<LoadedGame>, limit: u32) -> Result<Vec<SeenEvent>> {
        let events = self.games.events(loaded, self.after.map_or(Seq(0), Seq::next), limit).await?;
        let game = &loaded.game;
        let names = if self.narrate { Some(seat_names(&self.lobby, game).await?) } else { None };
        let see = |event: &Arc<Event>| {
            let mut seen = event.seen_by(game.sight(viewer(game, self.access.player)));
            seen.narration = names.as_ref().map(|names| seen.narrate(game.settings().title, names));
            seen
        };
        Ok(events.iter().map(see).collect())
    }

    async fn send(&mut self, loaded: &Arc<LoadedGame>, frames: &mut Frames) -> Result<()> {
        for event in self.next(loaded, u32::MAX).await? {
            frames.push(Some(event.seq), &event)?;
            self.after = Some(event.seq);
        }
        if loaded.game.status().is_over() {
            frames.end(EndReason::GameOver);
        }
        Ok(())
    }
}

impl Source for Reader {
    async fn read(&mut self, changes: &mut Changes, frames: &mut Frames) -> Result<()> {
        if let Some(&committed) = changes.get(&self.access.game) {
            self.send(&self.games.get_since(&self.access, committed).await?, frames).await?;
            changes.clear();
        }
        Ok(())
    }
}

/// List a game's events
///
/// What the caller may not know is `null`. Once the game is over, nothing is.
#[utoipa::path(tag = "following", security((), ("token" = [])), params(EventsQuery),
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
    let reader = Reader { games, lobby, access, narrate: narrate == Some(true), after };
    let events = reader.next(&loaded, limit).await?;
    let (seq, status) = (loaded.game.seq(), loaded.game.status());
    let next_cursor = events.last().map(|last| last.seq).filter(|&last| last < seq);
    Ok(Json(EventList { seq, status, events, next_cursor }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StreamQuery {
    /// Only the events after this one. `Last-Event-ID` overrides it.
    after: Option<Seq>,
    /// Adds `narration` to each event.
    narrate: Option<bool>,
    /// Shows a private game while it is open.
    invite: Option<String>,
}

/// Follow a game
///
/// Server-sent events. Each unnamed message is one `Event`, whose `seq` is its `id`. The last
/// message is named `end`, and is a `StreamClosing`. Comments are heartbeats.
#[utoipa::path(tag = "following", security((), ("token" = [])),
    params(StreamQuery, ("Last-Event-ID" = Option<u32>, Header, nullable = false, description = "The last event received")),
    responses((status = 200, description = "The stream", body = String, content_type = "text/event-stream"),
              (status = 204, description = "The game is over, and the client has all its events")))]
#[get("/v1/games/{id}/stream")]
pub async fn stream_game(
    games: Data<Games>,
    lobby: Data<Lobby>,
    request: HttpRequest,
    Params(query): Params<StreamQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let (resumed, access) = (last_event_id(&request)?, auth.access(path, query.invite));
    let follower = Follower::new(&request, auth.0, Topic::Game(access.game))?;
    let loaded = games.get(&access).await?;
    let (after, head) = (resumed.or(query.after), loaded.game.seq());
    if loaded.game.status().is_over() && after >= Some(head) {
        return Ok(HttpResponse::NoContent().finish());
    }
    if resumed > Some(head) {
        return Err(bad_last_event_id().at(head));
    }
    extract::within("after", after.unwrap_or_default(), Seq(0)..=head).map_err(|it| it.at(head))?;
    let mut reader = Reader { games, lobby, access, narrate: query.narrate == Some(true), after };
    let mut frames = Frames::default();
    reader.send(&loaded, &mut frames).await?;
    Ok(follower.stream(reader, frames))
}

fn last_event_id(request: &HttpRequest) -> Result<Option<Seq>> {
    let Some(value) = request.headers().get("last-event-id").filter(|value| !value.is_empty())
    else {
        return Ok(None);
    };
    let seq = value.to_str().ok().and_then(|text| text.parse().ok());
    seq.map(|seq| Some(Seq(seq))).ok_or_else(bad_last_event_id)
}

fn bad_last_event_id() -> Error {
    Code::INVALID_HEADER
        .because("`Last-Event-ID` must be the `seq` of an event of this game")
        .about("Last-Event-ID")
}
