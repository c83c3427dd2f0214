//! A game's log as a stream.

use std::collections::VecDeque;
use std::sync::Arc;

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{Event, Game, Hash, SeenEvent, Seq};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::budget::charged;
use crate::chat::{Chat, Cursors};
use crate::error::{Code, Error, Result};
use crate::games::{Access, Games, LoadedGame};
use crate::http::extract::{self, Auth, GamePath, Params};
use crate::http::follow::{EndReason, Follower, Frames, Source};
use crate::http::views::{GameView, Include, Snapshot};
use crate::live::{Changes, Topic};
use crate::lobby::Lobby;
use crate::record::Keys;

/// How many events a stream holds while it catches up.
const MOST_BACKLOG: u32 = 500;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StreamQuery {
    /// Only the events after this one. `Last-Event-ID` overrides it.
    after: Option<Seq>,
    /// Any of `game`, `actions`, `receipt` and `messages`, with commas between. The first three add
    /// those of `Snapshot` to each event. With `messages`, the host and the players are also sent
    /// a `TalkChange` for all that has been said, and for what is said until the stream ends.
    #[param(example = "game,actions")]
    include: Option<String>,
    /// Adds `narration` to each event, and `label` and `steps` to each action.
    narrate: Option<bool>,
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
    invite: Option<String>,
}

/// Follow a game
///
/// Server-sent events. Each unnamed message is one `Event`, whose `seq` is its `id`. The last
/// message is named `end`, and is a `StreamClosing`. Comments are heartbeats.
#[utoipa::path(tag = "following", security((), ("token" = ["read"])),
    params(StreamQuery, ("Last-Event-ID" = Option<u32>, Header, nullable = false, description = "The last event received")),
    responses((status = 200, description = "The stream", body = String, content_type = "text/event-stream"),
              (status = 204, description = "The game is over, and the client has all its events")))]
#[get("/v1/games/{id}/stream")]
pub async fn stream_game(
    games: Data<Games>,
    lobby: Data<Lobby>,
    chat: Data<Chat>,
    request: HttpRequest,
    Params(query): Params<StreamQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let offered = ["game", "actions", "receipt", "messages"];
    let include = Include::read(query.include.as_deref(), &offered, query.narrate)?;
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
    let talk =
        access.player.filter(|_| include.messages).map(|it| (chat, Cursors::from_start(it).into()));
    let (backlog, keys) = (VecDeque::new(), Data::<Keys>::clone(extract::feature(&request)));
    let mut source = GameSource {
        games,
        lobby,
        keys,
        access,
        include,
        after,
        hash: None,
        backlog,
        then: None,
        talk,
    };
    let mut frames = Frames::default();
    let changes = charged(source.send(&loaded, &mut frames)).await?;
    Ok(follower.stream(source, frames, changes))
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

#[derive(Serialize)]
struct Message {
    #[serde(flatten)]
    event: SeenEvent,
    #[serde(flatten)]
    snapshot: Snapshot,
}

struct GameSource {
    games: Data<Games>,
    lobby: Data<Lobby>,
    keys: Data<Keys>,
    access: Access,
    include: Include,
    /// The last event that the client has, and its hash once that has been read.
    after: Option<Seq>,
    hash: Option<Hash>,
    /// The events that follow it.
    backlog: VecDeque<Arc<Event>>,
    /// For snapshots: the game as of the event that is being sent.
    then: Option<Box<Game>>,
    /// With `include=messages`.
    talk: Option<(Data<Chat>, Box<Cursors>)>,
}

impl Source for GameSource {
    async fn read(&mut self, changes: &mut Changes, frames: &mut Frames) -> Result<()> {
        if let Some(&committed) = changes.get(&self.access.game) {
            let committed = committed.and(committed.max(self.after));
            let loaded = self.games.get_since(&self.access, committed).await?;
            *changes = self.send(&loaded, frames).await?;
        }
        Ok(())
    }
}

impl GameSource {
    /// Sends the events up to the head of `loaded`. If they do not fit, it gives the change that
    /// will send the rest.
    async fn send(&mut self, loaded: &Arc<LoadedGame>, frames: &mut Frames) -> Result<Changes> {
        let (game, player) = (&loaded.game, self.access.player);
        while !frames.is_full() {
            if self.backlog.is_empty() && !self.refill(loaded).await? {
                // Connecting again with `Last-Event-ID` would skip events, so this is no restart.
                frames.end_rewound(EndReason::LogDamaged);
                return Ok(Changes::new());
            }
            let Some(event) = self.backlog.front().cloned() else {
                self.backlog.shrink_to_fit();
                if let Some((chat, cursors)) = &mut self.talk {
                    let (changes, more) = Box::pin(chat.changes(game, cursors)).await?;
                    changes.iter().try_for_each(|change| frames.push(None, change))?;
                    if more {
                        continue;
                    }
                }
                if game.status().is_over() {
                    frames.end(EndReason::GameOver);
                }
                return Ok(Changes::new());
            };
            let snapshot = self.snapshot(loaded, &event).await?;
            let one = std::slice::from_ref(&event);
            let seen = self.include.show_events(&self.lobby, game, player, one).await?.remove(0);
            frames.push(Some(event.seq), &Message { event: seen, snapshot })?;
            (self.after, self.hash) = (Some(event.seq), Some(event.hash));
            self.backlog.pop_front();
        }
        Ok(Changes::from([(game.id(), Some(game.seq()))]))
    }

    /// False if the log no longer has the last event that was sent.
    async fn refill(&mut self, loaded: &Arc<LoadedGame>) -> Result<bool> {
        let first = self.after.unwrap_or_default();
        let mut events = VecDeque::from(self.games.events(loaded, first, MOST_BACKLOG).await?);
        if self.after.is_some() {
            let stored = events.pop_front().map(|event| event.hash);
            if stored.is_none() || self.hash.or(stored) != stored {
                return Ok(false);
            }
            self.hash = stored;
        }
        self.backlog = events;
        Ok(true)
    }

    async fn snapshot(&mut self, loaded: &Arc<LoadedGame>, event: &Event) -> Result<Snapshot> {
        let Self { include, access: Access { player, .. }, .. } = *self;
        let receipt = include.receipt.then(|| self.keys.receipt_at(loaded, event)).flatten();
        if !(include.game || include.actions) {
            return Ok(Snapshot { game: None, actions: None, receipt });
        }
        let then = match self.then.take() {
            Some(mut game) if game.seq().next() == event.seq => {
                game.fold(event.at, event.entry.clone()).map_err(Error::internal)?;
                game
            }
            _ => Box::new(self.games.original_at(loaded, event.seq).await?),
        };
        let then = &*loaded.as_shown(self.then.insert(then));
        let game = match include.game {
            true => Some(GameView::then(&self.lobby, (then, loaded), player).await?),
            false => None,
        };
        Ok(Snapshot { game, actions: include.actions_if_asked(then, player), receipt })
    }
}
