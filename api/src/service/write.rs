//! Appending to a game: decide on its newest state, commit, and on losing a race decide again.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, Hash, PlayerId, Seq, Status, Timestamp};

use super::cache::Assumed;
use super::{BotTurn, Folded, IdempotencyKey, Pass, Service, Visit, effects};
use crate::error::{Code, Error, Result};
use crate::metrics::METRICS;
use crate::store::{Append, Birth, Keyed, ListingRows, NewEvent, Topic};

/// Each lost race is another request's success, so this many in a row means a flood.
pub(super) const MOST_RACES: usize = 32;
/// Bounds the log of a game that people keep joining and leaving.
const MOST_LOBBY_EVENTS: Seq = Seq(1000);

/// A game with events that are not yet committed. Nobody is told of them.
pub struct Draft {
    /// What it was decided on, or for a new game what it starts as.
    base: Arc<Folded>,
    game: Box<Game>,
    pub(super) events: Vec<Event>,
    now: Timestamp,
    pub(super) keyed: Option<Keyed>,
    pub(super) birth: Option<Birth>,
    /// Set when it was made from the cache alone.
    assumed: Option<Assumed>,
}

/// What a request to write comes to.
enum Plan {
    Append(Draft),
    /// Its key was used before, by the request that ended with this event.
    Repeat(Seq),
}

impl Draft {
    pub(super) fn new(base: Arc<Folded>, now: Timestamp) -> Self {
        let game = base.game.clone();
        Self { base, game, events: Vec::new(), now, keyed: None, birth: None, assumed: None }
    }

    pub(super) fn assuming(self, assumed: Option<Assumed>) -> Self {
        Self { assumed, ..self }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn record(&mut self, entry: Entry) -> Result<()> {
        if matches!(entry, Entry::Joined(_)) && self.game().seq() >= MOST_LOBBY_EVENTS {
            return Err(
                Code::LOBBY_EXHAUSTED.because("seats have changed hands too often in this game")
            );
        }
        self.events.extend(self.game.record(self.now, entry)?);
        Ok(())
    }
}

impl Service {
    /// Appends what `decide` records for the caller, and gives the game just after it. A repeat of
    /// `key` appends nothing, and gives the game as it was then.
    ///
    /// The work runs in a task of its own, so a caller who hangs up cannot leave it half done.
    pub async fn write(
        self: &Arc<Self>,
        pass: Pass,
        key: Option<IdempotencyKey>,
        decide: impl Fn(&mut Draft, PlayerId) -> Result<()> + Send + Sync + 'static,
    ) -> Result<Visit> {
        let service = Arc::clone(self);
        let task = async move {
            // The first try goes by the cache, and the append confirms all that it took for granted.
            let mut recalled = service.cache.recall(&pass);
            for _ in 0..MOST_RACES {
                let (mut visit, assumed) = match recalled.take() {
                    Some((visit, assumed)) => (visit, Some(assumed)),
                    None => (service.load(&pass).await?, None),
                };
                let draft = match service.plan(&visit, &pass, key.as_ref(), &decide) {
                    Ok(Plan::Append(draft)) => draft.assuming(assumed),
                    // Nothing would confirm a refusal or a repeat.
                    _ if assumed.is_some() => continue,
                    Ok(Plan::Repeat(first)) => {
                        return Box::pin(service.wind_back(visit, first)).await;
                    }
                    Err(refusal) => return Err(refusal),
                };
                if let Some(newcomer) = visit.player().filter(|id| !visit.names.contains_key(id)) {
                    let name = Box::pin(service.store.names(&[newcomer])).await?;
                    Arc::make_mut(&mut visit.names).extend(name);
                }
                // A game that nobody else holds is advanced in place.
                drop(visit.folded);
                if let Some(folded) = service.commit(draft).await? {
                    return Ok(Visit::new(visit.caller, folded, visit.names));
                }
            }
            Err(too_many_races())
        };
        tokio::spawn(task).await.map_err(Error::internal)?
    }

    fn plan(
        &self,
        visit: &Visit,
        pass: &Pass,
        key: Option<&IdempotencyKey>,
        decide: impl Fn(&mut Draft, PlayerId) -> Result<()>,
    ) -> Result<Plan> {
        let player = visit.player().ok_or_else(Error::bad_token)?;
        let keyed = key.map(|key| key.scoped(player, Some(pass.game)));
        // Before anything can be refused: the first request may be why it would be.
        if let Some(first) = visit.folded.first_use(keyed).map_err(|it| visit.date(pass, it))? {
            return Ok(Plan::Repeat(first));
        }
        visit.admit(pass)?;
        let mut draft = Draft { keyed, ..self.draft(Arc::clone(&visit.folded)) };
        decide(&mut draft, player).map_err(|error| error.at(visit.game().seq()))?;
        Ok(Plan::Append(draft))
    }

    /// The visit as it would have been just after event `seq`.
    pub(super) async fn wind_back(&self, visit: Visit, seq: Seq) -> Result<Visit> {
        if seq == visit.game().seq() {
            return Ok(visit);
        }
        let folded = self.replay_to(&visit, seq).await?;
        let people: Vec<_> = effects::people(&folded.game).collect();
        Ok(Visit::new(visit.caller, folded, self.store.names(&people).await?.into()))
    }

    pub fn draft(&self, base: Arc<Folded>) -> Draft {
        Draft::new(base, self.clock.now())
    }

    /// Commits and publishes a draft, unless its game has moved on: `None` is a lost race.
    pub async fn commit(&self, draft: Draft) -> Result<Option<Arc<Folded>>> {
        let Draft { base, game, events, keyed, birth, assumed, .. } = draft;
        let epoch = assumed.map(|assumed| assumed.epoch);
        let before = birth.is_none().then_some(&*base.game);
        let (id, last) = (game.id(), game.seq());
        let key_of = |event: &Event| keyed.filter(|_| event.seq == last);
        let only_actions = events.iter().all(|event| matches!(event.entry, Entry::Acted(_)));
        let relisted = !only_actions || game.status() != Status::Playing;
        let mut notices = effects::notices(before, &game);
        let concerned: Vec<_> = if relisted {
            effects::people(&game).collect()
        } else {
            notices.iter().map(|notice| notice.player).collect()
        };
        // Notices are only for webhooks. A change of seats could bring in someone who has one.
        if only_actions && assumed.is_some_and(|assumed| !assumed.any_webhook) {
            notices.clear();
        }
        let append = Append {
            id,
            parent: before.map_or(Hash::default(), Game::hash),
            epoch,
            birth,
            head: effects::head(&game),
            events: events.iter().map(|event| NewEvent::new(event, key_of(event))).collect(),
            listing: relisted.then(|| ListingRows::new(&game, effects::anyone_left(before, &game))),
            notices,
        };
        let committed = match self.store.append(append).await {
            Ok(committed) => committed,
            Err(error) => return Err(Box::pin(self.failed_append(id, error)).await),
        };
        let Some(committed) = committed else {
            METRICS.lost_races.inc();
            return Ok(None);
        };
        METRICS.events.inc_by(events.len() as u64);
        let folded = self.cache.advance(base, epoch, |folded| {
            folded.game = game;
            for event in events {
                let keyed = key_of(&event);
                folded.note(Arc::new(event), keyed);
            }
        });

        self.hub.wake_for_commit(id, last);
        self.hint(Topic::Game(id));
        concerned.into_iter().for_each(|player| self.publish(Topic::Player(player)));
        if committed.queued_deliveries {
            self.deliveries_due.notify_one();
        }
        self.wake_bots(&folded.game);
        Ok(Some(folded))
    }

    /// Has this node's bots look at `game`, if it waits on one, and says whether it does.
    pub fn wake_bots(&self, game: &Game) -> bool {
        let waits_on_bot = game.waiting_on().iter().any(|seat| game.bot_at(seat).is_some());
        if waits_on_bot {
            let with_people = game.places().any(|(_, place)| place.holder.player().is_some());
            let _ = self.bot_turns.try_send(BotTurn { game: game.id(), with_people });
        }
        waits_on_bot
    }
}

pub(super) fn too_many_races() -> Error {
    Code::OVERLOADED.because("other requests kept changing the game first")
}
