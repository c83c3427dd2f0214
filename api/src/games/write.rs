//! How a game changes: load it, decide, append, and publish. Requests call `write`. Jobs and the
//! operator call its two halves, `begin` and `commit`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fogwood_engine::{Entry, Event, Game, GameId, PlayerId, Seq, Status, Timestamp};

use super::append::Append;
use super::idempotency::KeyDigests;
use super::side_state::SideState;
use super::{Access, Games, IdempotencyKey, LoadedGame, people, schedule};
use crate::error::{Code, Error, Result};
use crate::jobs::NewJob;
use crate::live::Topic;
use crate::metrics::METRICS;
use crate::threads::uncancelled;

/// Each lost race is another request's success, so this many in a row means a flood.
pub const MOST_RACES: u32 = 32;
/// How much longer a request pauses each time that it finds its game's row locked.
pub(super) const LOCKED_PAUSE: Duration = Duration::from_millis(2);
/// Bounds the log of a game that people keep joining and leaving.
const MOST_LOBBY_EVENTS: Seq = Seq(1000);

/// Events, and changes to the side state, that have been decided but not committed. Nobody is told
/// of them.
pub struct PendingAppend {
    /// The game that they were decided on, unless they create it.
    pub(super) parent: Option<Arc<LoadedGame>>,
    /// The game after them.
    pub(super) after: LoadedGame,
    pub(super) events: Vec<Event>,
    /// The events that standing orders add after those.
    pub(super) ordered: Vec<Event>,
    /// Jobs about this game that follow from no event.
    pub(super) jobs: Vec<NewJob>,
    /// Of the request's `Idempotency-Key`.
    pub(super) digests: Option<KeyDigests>,
    pub(super) now: Timestamp,
}

impl PendingAppend {
    pub(super) fn new(parent: Option<Arc<LoadedGame>>, after: LoadedGame, now: Timestamp) -> Self {
        let (events, ordered, jobs, digests) = Default::default();
        Self { parent, after, events, ordered, jobs, digests, now }
    }

    pub fn game(&self) -> &Game {
        &self.after.game
    }

    /// Has the engine accept or refuse `entry`.
    pub fn record(&mut self, entry: Entry) -> Result<()> {
        if matches!(entry, Entry::Joined(_) | Entry::Reserved(_))
            && self.game().seq() >= MOST_LOBBY_EVENTS
        {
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
                let head = (loaded.game.hash(), loaded.side.stored.clone());
                if tried.replace(head.clone()) == Some(head) {
                    tokio::time::sleep(LOCKED_PAUSE * races).await;
                } else {
                    stuck_since = Instant::now();
                }
                match self.prepare_append(Arc::clone(&loaded), &access, digests, &decide)? {
                    Decision::Repeat(first) => return self.repeat(&loaded, player, first).await,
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

    /// The game as `player` left it at event `first`. One who has since lost their seat must not
    /// learn a renewed invite from that.
    async fn repeat(
        &self,
        loaded: &Arc<LoadedGame>,
        player: PlayerId,
        first: Seq,
    ) -> Result<Arc<LoadedGame>> {
        let mut then = self.rewind(loaded, first).await?;
        if loaded.game.seat_of(player).is_none() && loaded.game.created().host != player {
            Arc::make_mut(&mut then).side = SideState::default();
        }
        Ok(then)
    }

    fn prepare_append(
        &self,
        loaded: Arc<LoadedGame>,
        access: &Access,
        digests: Option<KeyDigests>,
        decide: impl Fn(&mut PendingAppend) -> Result<()>,
    ) -> Result<Decision> {
        // Check the key first: a retried move is illegal now because it already succeeded.
        let first_use = loaded.first_use(digests);
        if let Some(first) = first_use.map_err(|error| access.add_seq(&loaded, error))? {
            return Ok(Decision::Repeat(first));
        }
        access.check(&loaded)?;
        loaded.require_own()?;
        let seq = loaded.game.seq();
        let mut pending = PendingAppend { digests, ..self.begin(loaded) };
        decide(&mut pending).map_err(|error| error.at(seq))?;
        // A key is kept on its request's last event, or in the side state if there is none.
        if let Some((player, digests)) = access.player.zip(digests)
            && pending.events.is_empty()
        {
            pending.after.side.add_key(player, digests);
        }
        Ok(Decision::Append(pending.into()))
    }

    /// Starts deciding, on a copy of the game.
    pub fn begin(&self, parent: Arc<LoadedGame>) -> PendingAppend {
        let after = parent.trimmed();
        PendingAppend::new(Some(parent), after, self.clock.now())
    }

    /// Plays any standing orders, appends and publishes. It gives the game just after the last event
    /// that was decided, or after the orders if none was. `None` means that nothing was written,
    /// because the game has moved on or its row is locked.
    pub async fn commit(&self, mut pending: PendingAppend) -> Result<Option<Arc<LoadedGame>>> {
        let before_orders = pending.play_orders()?.filter(|_| !pending.events.is_empty());
        pending.after.side.settle(&pending.after.game);
        let (before, game) = (pending.parent.as_ref().map(|it| &it.game), pending.game());
        let (id, last) = (game.id(), game.seq());
        let has_events = before.is_none_or(|before| before.seq() < last);
        let mut append = Append::of(&pending);
        append.set_job(before.and_then(schedule::job_of), schedule::job_of(game));
        for follow_ups in self.follow_ups.iter().filter(|_| has_events) {
            append.jobs.extend(follow_ups(before, game, &pending.events).await?);
        }
        append.jobs.append(&mut pending.jobs);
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

        let PendingAppend { mut after, events, ordered, digests, .. } = pending;
        METRICS.events.inc_by((events.len() + ordered.len()) as u64);
        let last_decided = events.last().map(|event| event.seq);
        for event in events {
            let digests = digests.filter(|_| Some(event.seq) == last_decided);
            after.push(event, digests, false);
        }
        let answer = before_orders.map(|game| {
            let mut then = after.clone();
            then.game = game;
            Arc::new(then)
        });
        ordered.into_iter().for_each(|event| after.push(event, None, true));
        let written = Arc::new(after);
        self.cache.keep(Arc::clone(&written));
        if has_events {
            for topic in people(&written.game).map(Topic::Player).chain([Topic::Game(id)]) {
                self.live.publish(topic, Some(id), Some(last));
            }
        } else if written.game.status() == Status::Open {
            // Those who follow by an invite that has been renewed must stop.
            self.live.publish(Topic::Game(id), Some(id), None);
        }
        append.jobs.iter().for_each(|job| self.jobs.announce(job));
        Ok(answer.or(Some(written)))
    }
}

pub fn too_many_races() -> Error {
    Code::OVERLOADED.because("the game is locked, or other requests kept changing it first")
}
