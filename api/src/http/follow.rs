//! Waiting for a change: long polls, and server-sent events.
//!
//! A stream reads only when its client has taken what was sent, so nothing piles up for a slow
//! reader, and an idle one holds neither a game nor a database connection.

use std::convert::Infallible;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use actix_web::web::{Bytes, Data};
use actix_web::{HttpRequest, HttpResponse};
use fogwood_engine::Seq;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use tokio::time::Instant;
use utoipa::ToSchema;

use super::extract::feature;
use super::limits::{FollowerPlace, Limits};
use crate::accounts::{Accounts, Principal};
use crate::budget::{self, Budget, charged};
use crate::error::{Code, Error, Result};
use crate::games::{Access, Games, LoadedGame};
use crate::live::{Changes, Live, Subscription, Topic};

const HEARTBEAT: Duration = Duration::from_secs(10);
/// How soon a stream tries again while the database is away.
const RETRY: Duration = Duration::from_millis(500);
/// A stream with much to say stops reading at this size, until its client has taken that.
const CHUNK_BYTES: usize = 64 << 10;

/// The last message of a stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum StreamClosing {
    /// The stream is over. The message is named `end`, and has no `id`.
    End {
        reason: EndReason,
        /// For people to read, where the reason does not say it all.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        detail: Option<&'static str>,
    },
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
        if let Some(id) = id {
            writeln!(self.text, "id: {id}").map_err(Error::internal)?;
        }
        self.text.extend_from_slice(b"data: ");
        serde_json::to_writer(&mut self.text, data).map_err(Error::internal)?;
        self.text.extend_from_slice(b"\n\n");
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.text.len() >= CHUNK_BYTES
    }

    pub fn end(&mut self, reason: EndReason) {
        self.close(reason, None);
    }

    /// Ends a stream that has sent events which the log no longer has.
    pub fn end_rewound(&mut self, reason: EndReason) {
        let detail = "the database was restored, and has lost events that were sent: read afresh";
        self.close(reason, Some(detail));
    }

    fn close(&mut self, reason: EndReason, detail: Option<&'static str>) {
        self.text.extend_from_slice(b"event: end\n");
        let _ = self.push(None, &StreamClosing::End { reason, detail });
        self.ended = true;
    }
}

/// Where a stream's messages come from.
pub(super) trait Source: 'static {
    /// Adds whatever is new until `frames` is full, and removes each of the `changes` once it has dealt with it.
    async fn read(&mut self, changes: &mut Changes, frames: &mut Frames) -> Result<()>;
}

/// A client that waits for something to change, or for its token to be revoked or to expire.
pub(super) struct Follower {
    subscription: Subscription,
    accounts: Data<Accounts>,
    principal: Option<Principal>,
    _place: FollowerPlace,
}

impl Follower {
    /// Make this first, and read what it follows second.
    pub fn new(request: &HttpRequest, principal: Option<Principal>, topic: Topic) -> Result<Self> {
        let _place = feature::<Limits>(request).follower(request, principal.map(|it| it.player))?;
        let topics = principal.map(|it| Topic::Token(it.token_id)).into_iter().chain([topic]);
        let subscription = feature::<Live>(request).subscribe(topics.collect());
        Ok(Self { subscription, accounts: Data::clone(feature(request)), principal, _place })
    }

    /// Waits until something changes, `deadline` passes or the token expires.
    async fn wait(&self, deadline: Instant) {
        let expires = self.principal.and_then(|principal| principal.expires);
        self.subscription.wait(expires.map_or(deadline, |end| end.min(deadline))).await;
    }

    fn token_has_ended(&self) -> bool {
        self.subscription.token_revoked() || self.principal.is_some_and(|it| it.has_expired())
    }

    /// Call this between reading and answering, so that a revoked token is told nothing newer.
    async fn check_token(&self) -> Result<()> {
        match self.principal {
            Some(_) if self.token_has_ended() => Err(Error::bad_token()),
            Some(principal) => self.accounts.authenticate(principal.token).await.map(drop),
            None => Ok(()),
        }
    }

    /// The game as soon as it is `ready` or over, or else as it stands at `deadline`. If this node
    /// has `committed` an event since the follower was made, the database need not be asked.
    pub async fn wait_for(
        self,
        (games, access): (&Games, &Access),
        committed: Option<Seq>,
        deadline: Instant,
        ready: impl Fn(&LoadedGame) -> Result<bool>,
    ) -> Result<Arc<LoadedGame>> {
        let mut changes = Changes::from([(access.game, committed)]);
        loop {
            self.subscription.take_changes(&mut changes);
            let loaded = games.get_since(access, changes.remove(&access.game).flatten()).await?;
            self.check_token().await?;
            if is_done(&loaded, deadline, &ready)? || self.subscription.is_stopping() {
                return Ok(loaded);
            }
            let seen = loaded.game.seq();
            drop(loaded);
            self.wait(deadline).await;
            // A wake-up can be for a change that has been seen. Only the last look must be fresh.
            changes.insert(access.game, (Instant::now() < deadline).then_some(seen));
        }
    }

    /// What `read` gives as soon as it is `ready`, or else at `deadline`.
    pub async fn wait_until<T>(
        self,
        deadline: Instant,
        read: impl AsyncFn() -> Result<T>,
        ready: impl Fn(&T) -> bool,
    ) -> Result<T> {
        loop {
            let found = read().await?;
            self.check_token().await?;
            if ready(&found) || Instant::now() >= deadline || self.subscription.is_stopping() {
                return Ok(found);
            }
            drop(found);
            self.wait(deadline).await;
        }
    }

    /// Answers with `frames`, and then with what `source` makes of `changes` and of later ones.
    pub fn stream(self, source: impl Source, frames: Frames, changes: Changes) -> HttpResponse {
        let stream = Stream { follower: self, payer: budget::payer(), source, frames, changes };
        let body = stream::unfold(Some(stream), |stream| async move {
            let mut stream = stream?;
            let Frames { text, ended } = stream.next().await;
            Some((Bytes::from(text), (!ended).then_some(stream)))
        });
        // The first bytes push the head through proxies, and tell a browser how soon to reconnect.
        let opening = stream::iter([Bytes::from_static(b"retry: 1000\n\n")]);
        HttpResponse::Ok()
            .content_type("text/event-stream")
            .insert_header(("cache-control", "no-store, no-transform"))
            .insert_header(("x-accel-buffering", "no"))
            .streaming(opening.chain(body).map(Ok::<_, Infallible>))
    }
}

/// [`Follower::wait_for`], but a request that need not wait does not count as a follower.
pub(super) async fn long_poll(
    request: &HttpRequest,
    principal: Option<Principal>,
    (games, access): (&Games, &Access),
    wait: Duration,
    ready: impl Fn(&LoadedGame) -> Result<bool>,
) -> Result<Arc<LoadedGame>> {
    let (deadline, loaded) = (Instant::now() + wait, games.get(access).await?);
    if is_done(&loaded, deadline, &ready)? {
        return Ok(loaded);
    }
    drop(loaded);
    let follower = Follower::new(request, principal, Topic::Game(access.game))?;
    follower.wait_for((games, access), None, deadline, ready).await
}

fn is_done(
    loaded: &LoadedGame,
    deadline: Instant,
    ready: impl Fn(&LoadedGame) -> Result<bool>,
) -> Result<bool> {
    let ready = ready(loaded).map_err(|error| error.at(loaded.game.seq()))?;
    Ok(ready || loaded.game.status().is_over() || Instant::now() >= deadline)
}

struct Stream<S> {
    follower: Follower,
    payer: Option<Arc<Budget>>,
    source: S,
    /// Read, but not yet sent.
    frames: Frames,
    /// Not yet read.
    changes: Changes,
}

impl<S: Source> Stream<S> {
    async fn next(&mut self) -> Frames {
        let heartbeat = Instant::now() + HEARTBEAT;
        loop {
            let until = match Box::pin(budget::paid_by(self.payer.clone(), self.read())).await {
                Ok(()) if self.frames.text.is_empty() => heartbeat,
                Ok(()) => return std::mem::take(&mut self.frames),
                Err(_) if self.follower.principal.is_some_and(|it| it.has_expired()) => {
                    let mut frames = Frames::default();
                    frames.close(EndReason::TokenRevoked, Some("the token has expired"));
                    return frames;
                }
                Err(error) if error.is(Code::UNAUTHORIZED) || error.is(Code::BANNED) => {
                    return end(EndReason::TokenRevoked);
                }
                Err(error) if error.is(Code::NOT_FOUND) => return end(EndReason::NoLongerVisible),
                Err(error) if error.is(Code::LOG_DAMAGED) => return end(EndReason::LogDamaged),
                Err(_) => Instant::now() + RETRY,
            };
            self.follower.wait(until).await;
            if self.follower.subscription.is_stopping() {
                return end(EndReason::Restarting);
            }
            if Instant::now() >= heartbeat {
                return Frames { text: b": heartbeat\n\n".into(), ended: false };
            }
        }
    }

    async fn read(&mut self) -> Result<()> {
        // What is left over comes first, so that busy games cannot starve the others.
        self.read_changes().await?;
        if self.frames.text.is_empty() {
            self.follower.subscription.take_changes(&mut self.changes);
            self.read_changes().await?;
        }
        if self.frames.text.is_empty() && !self.follower.token_has_ended() {
            return Ok(());
        }
        self.follower.check_token().await
    }

    async fn read_changes(&mut self) -> Result<()> {
        if !self.frames.text.is_empty() || self.changes.is_empty() {
            return Ok(());
        }
        charged(self.source.read(&mut self.changes, &mut self.frames)).await
    }
}

fn end(reason: EndReason) -> Frames {
    let mut frames = Frames::default();
    frames.end(reason);
    frames
}
