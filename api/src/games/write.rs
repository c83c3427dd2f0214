//! How a game changes: load it, decide, append, and publish. Requests call `write`. Jobs and the
//! operator call its two halves, `begin` and `commit`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fogwood_engine::{Entry, Event, Game, GameId, PlayerId, Seq, Timestamp};

use super::append::Append;
use super::idempotency::KeyDigests;
use super::{Access, Games, IdempotencyKey, LoadedGame, people, schedule};
use crate::error::{Code, Error, Result, uncancelled};
use crate::live::Topic;
use crate::metrics::METRICS;

/// Each lost race is another request's success, so this many in a row means a flood.
pub const MOST_RACES: u32 = 32;
/// How much longer a request pauses each time that it finds its game's row locked.
const LOCKED_PAUSE: Duration = Duration::from_millis(2);
/// Bounds the log of a game that people keep joining and leaving.
const MOST_LOBBY_EVENTS: Seq = Seq(1000);

/// Events that have been decided but not committed. Nobody is told of them.
pub struct PendingAppend {
    /// The game that they were decided on, unless they create it.
    pub(super) parent: Option<Arc<LoadedGame>>,
    /// The game after them.
    pub(super) after: LoadedGame,
    pub(super) events: Vec<Event>,
    /// Of the request's `Idempotency-Key`.
    pub(super) digests: Option<KeyDigests>,
    pub(super) now: Timestamp,
}

impl PendingAppend {
    pub fn game(&self) -> &Game {
        &self.after.game
    }

    /// Has the engine accept or refuse `entry`.
    pub fn record(&mut self, entry: Entry) -> Result<()> {
        if matches!(entry, Entry::Joined(_)) && self.game().seq() >= MOST_LOBBY_EVENTS {
            let detail = "seats have changed hands too often in this game";
            return Err(Code::LOBBY_EXHAUSTED.because(detail));
        }
        self.events.extend(self.after.game.record(self.now, entry)?);
        Ok(())
    }
}

enum Decision {
    Append(Box<PendingAppend>),
    /// The key was used before, by the request that ended with this event.
    Repeat(Seq),
}

impl Games {
    /// Appends what `decide` records for `player`, and gives the game just after it. A repeat of
    /// `key` appends nothing, and gives the game as it was then.
    pub async fn write(
        self: Arc<Self>,
        game: GameId,
        (player, invite): (PlayerId, Option<String>),
        key: Option<IdempotencyKey>,
        decide: impl Fn(&mut PendingAppend) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Arc<LoadedGame>> {
        let access = Access { game, player: Some(player), invite };
        let digests = key.map(|key| key.digests(player, Some(game)));
        uncancelled(async move {
            // First try the cached game, which may be stale. An append is safe, since it checks the
            // head. A refusal or a repeat checks nothing, so it is decided again below.
            if let Some(cached) = self.cache.get(game)
                && let Ok(Decision::Append(pending)) =
                    self.prepare_append(cached, &access, digests, &decide)
                && let Some(written) = self.commit(*pending).await?
            {
                return Ok(written);
            }
            let (mut tried, mut stuck_since) = (None, Instant::now());
            for races in 0..MOST_RACES {
                let loaded = self.load_for(&access, None).await?;
                if tried.replace(loaded.game.hash()) == Some(loaded.game.hash()) {
                    tokio::time::sleep(LOCKED_PAUSE * races).await;
                } else {
                    stuck_since = Instant::now();
                }
                match self.prepare_append(Arc::clone(&loaded), &access, digests, &decide)? {
                    Decision::Repeat(first) => return self.rewind(&loaded, first).await,
                    Decision::Append(pending) => {
                        if let Some(written) = self.commit(*pending).await? {
                            return Ok(written);
                        }
                    }
                }
            }
            self.note_stall(game, stuck_since.elapsed()).await?;
            Err(too_many_races())
        })
        .await
    }

    fn prepare_append(
        &self,
        loaded: Arc<LoadedGame>,
        access: &Access,
        digests: Option<KeyDigests>,
        decide: impl Fn(&mut PendingAppend) -> Result<()>,
    ) -> Result<Decision> {
        // Check the key first: a retried move is illegal now because it already succeeded.
        let first_use = loaded.keys.first_use(digests);
        if let Some(first) = first_use.map_err(|error| access.add_seq(&loaded, error))? {
            return Ok(Decision::Repeat(first));
        }
        access.check(&loaded)?;
        let seq = loaded.game.seq();
        let mut pending = PendingAppend { digests, ..self.begin(loaded) };
        decide(&mut pending).map_err(|error| error.at(seq))?;
        Ok(Decision::Append(pending.into()))
    }

    /// Starts deciding, on a copy of the game.
    pub fn begin(&self, parent: Arc<LoadedGame>) -> PendingAppend {
        let (after, now) = (parent.trimmed(), self.clock.now());
        PendingAppend { parent: Some(parent), after, events: Vec::new(), digests: None, now }
    }

    /// Appends and publishes. `None` means that nothing was written, because the game has moved on
    /// or its row is locked.
    pub async fn commit(&self, pending: PendingAppend) -> Result<Option<Arc<LoadedGame>>> {
        let (before, game) = (pending.parent.as_ref().map(|it| &it.game), pending.game());
        let (id, last) = (game.id(), game.seq());
        let mut append = Append::of(&pending);
        append.set_job(before.and_then(schedule::job_of), schedule::job_of(game));
        for follow_ups in &self.follow_ups {
            append.jobs.extend(follow_ups(before, game, &pending.events).await?);
        }
        debug_assert!(append.jobs.iter().all(|job| job.subject == id.uuid()));
        let (append, began) = (Arc::new(append), Instant::now());
        match self.appender.append(&append).await {
            Ok(true) => {}
            Ok(false) => {
                METRICS.lost_races.inc();
                return Ok(None);
            }
            Err(error) => return Err(Box::pin(self.explain_failed_append(id, error, began)).await),
        }

        let PendingAppend { mut after, events, digests, .. } = pending;
        METRICS.events.inc_by(events.len() as u64);
        for event in events {
            let digests = digests.filter(|_| event.seq == last);
            after.push(event, digests);
        }
        let written = Arc::new(after);
        self.cache.keep(Arc::clone(&written));
        for topic in people(&written.game).map(Topic::Player).chain([Topic::Game(id)]) {
            self.live.publish(topic, Some(id), Some(last));
        }
        append.jobs.iter().for_each(|job| self.jobs.announce(job));
        Ok(Some(written))
    }
}

pub fn too_many_races() -> Error {
    Code::OVERLOADED.because("the game is locked, or other requests kept changing it first")
}
