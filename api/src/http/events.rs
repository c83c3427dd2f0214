//! A game's log: by the page, by long poll, and as a stream.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{SeenEvent, Seq, Status};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Node;
use super::extract::{self, Params};
use super::sse::{self, EndReason, Follower, Frames, Source};
use crate::error::{Code, Result};
use crate::service::{Pass, Visit};
use crate::store::Topic;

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

async fn seen_after(
    node: &Node,
    visit: &Visit,
    after: Option<Seq>,
    limit: u32,
    narrate: bool,
) -> Result<Vec<SeenEvent>> {
    let events = node.service.events(visit, after.map_or(Seq(0), Seq::next), limit).await?;
    let (viewer, names) = (visit.game().sight(visit.viewer()), narrate.then(|| visit.seat_names()));
    let see = |event: &std::sync::Arc<fogwood_engine::Event>| {
        let mut seen = event.seen_by(viewer);
        seen.narration =
            names.as_ref().map(|names| seen.narrate(visit.game().settings().title, names));
        seen
    };
    Ok(events.iter().map(see).collect())
}

/// List a game's events
///
/// What the caller may not know is `null`. Once the game is over, nothing is.
#[utoipa::path(tag = "following", security((), ("token" = [])), params(EventsQuery),
    responses((status = 200, description = "The events, in order", body = EventList)))]
#[get("/v1/games/{id}/events")]
pub async fn list_events(
    node: Data<Node>,
    request: HttpRequest,
    query: Params<EventsQuery>,
) -> Result<Json<EventList>> {
    let EventsQuery { after, limit, wait, narrate, invite } = query.0;
    let limit = extract::within("limit", limit.unwrap_or(MOST_EVENTS), 1..=MOST_EVENTS)?;
    let (wait, pass) = (extract::wait(wait)?, extract::pass(&request, invite)?);
    let visit = sse::long_poll(&node, &request, &pass, wait, |visit| {
        let head = visit.game().seq();
        extract::within("after", after.unwrap_or_default(), Seq(0)..=head)?;
        Ok(after < Some(head))
    })
    .await?;
    let events = seen_after(&node, &visit, after, limit, narrate == Some(true)).await?;
    let (seq, status) = (visit.game().seq(), visit.game().status());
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
    node: Data<Node>,
    request: HttpRequest,
    query: Params<StreamQuery>,
) -> Result<HttpResponse> {
    let StreamQuery { after, narrate, invite } = query.0;
    let (resumed, pass) = (last_event_id(&request)?, extract::pass(&request, invite)?);
    let subscription = node.service.hub.subscribe(Topic::Game(pass.game));
    let visit = node.service.visit(&pass).await?;
    let (after, head) = (resumed.or(after), visit.game().seq());
    if visit.game().status().is_over() && after >= Some(head) {
        return Ok(HttpResponse::NoContent().finish());
    }
    if resumed > Some(head) {
        return Err(bad_last_event_id().at(head));
    }
    extract::within("after", after.unwrap_or_default(), Seq(0)..=head)
        .map_err(|error| error.at(head))?;
    let follower = Follower::new(&node, &request, visit.caller, subscription)?;
    let source = GameSource { pass, first: Some(visit), after, narrate: narrate == Some(true) };
    Ok(sse::respond(node, follower, source))
}

fn last_event_id(request: &HttpRequest) -> Result<Option<Seq>> {
    let Some(value) = request.headers().get("last-event-id").filter(|value| !value.is_empty())
    else {
        return Ok(None);
    };
    let seq = value.to_str().ok().and_then(|text| text.parse().ok());
    seq.map(|seq| Some(Seq(seq))).ok_or_else(bad_last_event_id)
}

fn bad_last_event_id() -> crate::error::Error {
    Code::INVALID_HEADER
        .because("`Last-Event-ID` must be the `seq` of an event of this game")
        .about("Last-Event-ID")
}

struct GameSource {
    pass: Pass,
    /// The visit that opened the stream, until its events have been sent.
    first: Option<Visit>,
    /// The last event sent.
    after: Option<Seq>,
    narrate: bool,
}

impl Source for GameSource {
    async fn read(&mut self, node: &Node, frames: &mut Frames, news: bool) -> Result<()> {
        let first = self.first.take();
        let at_hand = || first.or_else(|| node.service.visit_as_committed(&self.pass));
        let visit = match (!news).then(at_hand).flatten() {
            Some(visit) => visit,
            None => Box::pin(node.service.visit(&self.pass)).await?,
        };
        for event in seen_after(node, &visit, self.after, u32::MAX, self.narrate).await? {
            frames.push(Some(event.seq), &event)?;
            self.after = Some(event.seq);
        }
        if visit.game().status().is_over() {
            frames.end(EndReason::GameOver);
        }
        Ok(())
    }
}
