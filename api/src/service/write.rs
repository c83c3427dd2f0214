//! Appending to a game: decide on its newest state, commit, and on losing a race decide again.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, Hash, PlayerId, Seq, Status, Timestamp};

use super::{BotTurn, Folded, IdempotencyKey, Pass, Service, Visit, effects};
use crate::error::{Code, Error, Result};
use crate::metrics::METRICS;
use crate::store::{Append, Birth, Keyed, Listing, NewEvent, Topic};

/// Each lost race is another request's success, so this many in a row means a flood.
pub(super) const MOST_RACES: usize = 32;
/// Bounds the log of a game that people keep joining and leaving.
const MOST_LOBBY_EVENTS: Seq = Seq(1000);

/// A game with events that are not yet committed. Nobody is told of them.
pub struct Draft {
    pub(super) folded: Box<Folded>,
    pub(super) events: Vec<Event>,
    pub(super) now: Timestamp,
}

impl Draft {
    pub fn game(&self) -> &Game {
        &self.folded.game
    }

    pub fn record(&mut self, entry: Entry) -> Result<()> {
        if matches!(entry, Entry::Joined(_)) && self.game().seq() >= MOST_LOBBY_EVENTS {
            return Err(
                Code::LOBBY_EXHAUSTED.because("seats have changed hands too often in this game")
            );
        }
        self.events.extend(self.folded.game.record(self.now, entry)?);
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
            for _ in 0..MOST_RACES {
                let mut visit = service.load(&pass).await?;
                let (player, seq) =
                    (visit.player().ok_or_else(Error::bad_token)?, visit.game().seq());
                let keyed = key.as_ref().map(|key| key.scoped(player, Some(pass.game)));
                // Before anything can be refused: the first request may be why it would be.
                if let Some(first) =
                    visit.folded.first_use(keyed).map_err(|error| visit.date(&pass, error))?
                {
                    return Box::pin(service.wind_back(visit, first)).await;
                }
                visit.admit(&pass)?;
                let mut draft = service.draft(&visit);
                decide(&mut draft, player).map_err(|error| error.at(seq))?;
                if !visit.names.contains_key(&player) {
                    visit.names.extend(Box::pin(service.store.names(&[player])).await?);
                }
                if let Some(folded) = service.commit(Some(visit.game()), draft, keyed, None).await?
                {
                    return Ok(Visit { folded, ..visit });
                }
            }
            Err(too_many_races())
        };
        tokio::spawn(task).await.map_err(Error::internal)?
    }

    /// The visit as it would have been just after event `seq`.
    pub(super) async fn wind_back(&self, visit: Visit, seq: Seq) -> Result<Visit> {
        if seq == visit.game().seq() {
            return Ok(visit);
        }
        let folded = Arc::new(self.replay(&visit, seq, |_, _| {}).await?);
        let people: Vec<_> = effects::people(&folded.game).collect();
        Ok(Visit { caller: visit.caller, folded, names: self.store.names(&people).await? })
    }

    pub fn draft(&self, visit: &Visit) -> Draft {
        Draft {
            folded: Box::new(Folded::clone(&visit.folded)),
            events: Vec::new(),
            now: self.clock.now(),
        }
    }

    /// Commits the server's own draft, unless the game has moved on since `visit`.
    pub async fn commit_own(&self, visit: &Visit, draft: Draft) -> Result<bool> {
        Ok(self.commit(Some(visit.game()), draft, None, None).await?.is_some())
    }

    /// Commits and publishes a draft of `before`, or of a new game. `None` is a lost race.
    pub(super) async fn commit(
        &self,
        before: Option<&Game>,
        draft: Draft,
        keyed: Option<Keyed>,
        birth: Option<Birth>,
    ) -> Result<Option<Arc<Folded>>> {
        let Draft { mut folded, events, .. } = draft;
        let game = &folded.game;
        let (id, last) = (game.id(), game.seq());
        let key_of = |event: &Event| keyed.filter(|_| event.seq == last);
        let only_actions = events.iter().all(|event| matches!(event.entry, Entry::Acted(_)));
        let relisted = !only_actions || game.status() != Status::Playing;
        let notices = effects::notices(before, game);
        let concerned: Vec<_> = if relisted {
            effects::people(game).collect()
        } else {
            notices.iter().map(|notice| notice.player).collect()
        };
        let append = Append {
            id,
            parent: before.map_or(Hash::default(), Game::hash),
            birth,
            head: effects::head(game),
            events: events.iter().map(|event| NewEvent::new(event, key_of(event))).collect(),
            listing: relisted.then(|| Listing::of(game)),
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
        for event in events {
            let keyed = key_of(&event);
            folded.note(Arc::new(event), keyed);
        }
        let folded = self.remember(*folded);

        self.publish(Topic::Game(id));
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
