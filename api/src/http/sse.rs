//! Server-sent events, and what streams share with long polls.
//!
//! A stream reads the log only when its client has taken what was sent, so nothing piles up for a
//! slow reader, and an idle one holds neither a game nor a database connection.

use std::convert::Infallible;
use std::io::Write;
use std::pin::Pin;
use std::time::Duration;

use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use fogwood_engine::Seq;
use serde::Serialize;
use tokio::time::{Instant, Sleep, sleep_until};
use utoipa::ToSchema;

use super::Node;
use super::limits::FollowerPlace;
use crate::error::{Code, Error, Result};
use crate::service::{Pass, Subscription, Visit};
use crate::store::{Caller, Topic};

const HEARTBEAT: Duration = Duration::from_secs(10);
/// How soon a stream tries again while the database is away.
const RETRY: Duration = Duration::from_millis(500);

/// The last message of a stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StreamClosing {
    /// The stream is over. The message is named `end`, and has no `id`.
    End { reason: EndReason },
}

/// Why a stream ended. Only after `restarting` is there any use in connecting again.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    GameOver,
    Restarting,
    TokenRevoked,
    NoLongerVisible,
    LogDamaged,
}

/// Messages to send.
#[derive(Default)]
pub(super) struct Frames {
    text: Vec<u8>,
    ended: bool,
}

impl Frames {
    pub fn push(&mut self, id: Option<Seq>, data: &impl Serialize) -> Result<()> {
        self.text.reserve(1024);
        if let Some(id) = id {
            writeln!(self.text, "id: {id}").map_err(Error::internal)?;
        }
        self.text.extend_from_slice(b"data: ");
        serde_json::to_writer(&mut self.text, data).map_err(Error::internal)?;
        self.text.extend_from_slice(b"\n\n");
        Ok(())
    }

    pub fn end(&mut self, reason: EndReason) {
        self.text.extend_from_slice(b"event: end\n");
        let _ = self.push(None, &StreamClosing::End { reason });
        self.ended = true;
    }
}

/// Where a stream's messages come from.
pub(super) trait Source: 'static {
    /// Adds whatever is new since the last call. Without `news`, that is only what this node has
    /// itself committed to a game.
    async fn read(&mut self, node: &Node, frames: &mut Frames, news: bool) -> Result<()>;
}

/// A client that waits for something to change.
pub(super) struct Follower {
    subscription: Subscription,
    /// Kept from wait to wait, since putting a timer off is much cheaper than making one.
    alarm: Pin<Box<Sleep>>,
    _place: FollowerPlace,
}

impl Follower {
    /// Follows what `subscription` does, and the revocation of the caller's token.
    pub fn new(
        node: &Node,
        request: &HttpRequest,
        caller: Option<Caller>,
        mut subscription: Subscription,
    ) -> Result<Self> {
        let place = node.limits.follower(request, caller.map(|caller| caller.id))?;
        if let Some(caller) = caller {
            subscription.add(Topic::Token(caller.token_id));
        }
        Ok(Self { subscription, alarm: Box::pin(sleep_until(Instant::now())), _place: place })
    }

    /// Whether something may have changed before `deadline` passed or the node began to stop.
    async fn woken_by(&mut self, node: &Node, deadline: Instant) -> bool {
        // A node that stops later wakes all its followers.
        if node.service.is_stopping() {
            return false;
        }
        self.alarm.as_mut().reset(deadline);
        tokio::select! {
            biased;
            () = self.subscription.woken() => !node.service.is_stopping(),
            () = &mut self.alarm => false,
        }
    }
}

/// The game as soon as it is `ready` or over, or else as it stands after `wait`.
pub(super) async fn long_poll(
    node: &Node,
    request: &HttpRequest,
    pass: &Pass,
    wait: Duration,
    ready: impl Fn(&Visit) -> Result<bool>,
) -> Result<Visit> {
    let deadline = Instant::now() + wait;
    let (mut follower, mut out_of_time) = (None, wait.is_zero());
    loop {
        let visit = node.service.visit(pass).await?;
        let ready = ready(&visit).map_err(|error| error.at(visit.game().seq()))?;
        if ready || out_of_time || visit.game().status().is_over() {
            return Ok(visit);
        }
        let caller = visit.caller;
        drop(visit);
        match &mut follower {
            // The game is read again before the first wait.
            None => {
                let subscription = node.service.hub.subscribe(Topic::Game(pass.game));
                follower = Some(Follower::new(node, request, caller, subscription)?);
            }
            Some(follower) => {
                out_of_time = !follower.woken_by(node, deadline).await || Instant::now() >= deadline
            }
        }
    }
}

struct Stream<S> {
    node: Data<Node>,
    follower: Follower,
    source: S,
    /// Whether the source has to be read before waiting again.
    behind: bool,
    /// Whether that read has to ask the database.
    news: bool,
    ended: bool,
}

pub(super) fn respond(node: Data<Node>, follower: Follower, source: impl Source) -> HttpResponse {
    let stream = Stream { node, follower, source, behind: true, news: false, ended: false };
    let body = futures_util::stream::unfold(stream, |mut stream| async move {
        let bytes = stream.next().await?;
        Some((Ok::<_, Infallible>(bytes), stream))
    });
    // The first bytes push the head through proxies, and tell a browser how soon to reconnect.
    let opening = futures_util::stream::iter([Ok(Bytes::from_static(b"retry: 1000\n\n"))]);
    HttpResponse::Ok()
        .content_type("text/event-stream")
        .insert_header(("cache-control", "no-store, no-transform"))
        .insert_header(("x-accel-buffering", "no"))
        .streaming(futures_util::StreamExt::chain(opening, body))
}

impl<S: Source> Stream<S> {
    async fn next(&mut self) -> Option<Bytes> {
        if self.ended {
            return None;
        }
        let heartbeat = Instant::now() + HEARTBEAT;
        let mut frames = Frames::default();
        while frames.text.is_empty() {
            if self.behind {
                self.news |= self.follower.subscription.take_news();
                match Box::pin(self.source.read(&self.node, &mut frames, self.news)).await {
                    Ok(()) => (self.behind, self.news) = (false, false),
                    Err(error) if error.is(Code::UNAUTHORIZED) => {
                        frames.end(EndReason::TokenRevoked)
                    }
                    Err(error) if error.is(Code::NOT_FOUND) => {
                        frames.end(EndReason::NoLongerVisible)
                    }
                    Err(error) if error.is(Code::LOG_DAMAGED) => frames.end(EndReason::LogDamaged),
                    Err(_) => self.news = true,
                }
                if !frames.text.is_empty() {
                    break;
                }
            }
            let until = if self.behind { Instant::now() + RETRY } else { heartbeat };
            self.behind |= self.follower.woken_by(&self.node, until).await;
            if self.node.service.is_stopping() {
                frames.end(EndReason::Restarting);
            } else if Instant::now() >= heartbeat {
                frames.text.extend_from_slice(b": heartbeat\n\n");
            }
        }
        self.ended = frames.ended;
        Some(frames.text.into())
    }
}
