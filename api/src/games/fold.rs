//! From stored rows to a game, checking each event's hash on the way.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, GameId, Hash, Seq};
use serde::Serialize;
use utoipa::ToSchema;

use super::idempotency::{KeyDigests, UsedKeys};
use super::imports::Import;
use super::invite::Removals;
use super::log::{Secrets, StoredEvent};
use super::orders::HandActions;
use super::side_state::SideState;

/// How many of its latest events a cached game keeps, for followers that are nearly up to date.
const RECENT: usize = 16;

/// A game as its committed events make it.
#[derive(Clone)]
pub struct LoadedGame {
    pub game: Game,
    pub import: Option<Arc<Import>>,
    /// The invite that the game was created with.
    pub(super) first_invite: Arc<str>,
    pub(super) side: SideState,
    pub(super) keys: UsedKeys,
    pub(super) hand_actions: HandActions,
    pub(super) removals: Removals,
    /// The latest events. Straight after a whole log is folded, these are all of them.
    events: VecDeque<Arc<Event>>,
}

/// Where a stored log goes wrong. It never says what was expected, which could be a secret.
#[derive(Clone, Copy, Debug)]
pub struct Damage {
    pub seq: Seq,
    pub flaw: Flaw,
}

/// What is wrong with a stored event.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AuditFlaw)]
pub enum Flaw {
    Missing,
    Unreadable,
    Illegal,
    WrongHash,
    WrongHead,
    NoSeed,
}

impl Flaw {
    pub fn at(self, seq: Seq) -> Damage {
        Damage { seq, flaw: self }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flaw = match self.flaw {
            Flaw::Missing => "is missing",
            Flaw::Unreadable => "cannot be read",
            Flaw::Illegal => "breaks the rules, or does not fit the game's seed",
            Flaw::WrongHash => "does not match its hash",
            Flaw::WrongHead => "does not agree with the game's stored head",
            Flaw::NoSeed => "has no row in `games`, where its seed belongs",
        };
        write!(f, "event {} {flaw}", self.seq)
    }
}

impl LoadedGame {
    pub(super) fn new(game: Game, first_invite: Arc<str>) -> Self {
        let (side, keys, hand_actions, removals, events) = Default::default();
        Self { game, import: None, first_invite, side, keys, hand_actions, removals, events }
    }

    /// Folds a log from its start, showing `each` the game after every event.
    pub(super) fn from_start(
        id: GameId,
        secrets: &Secrets,
        rows: &[StoredEvent],
        mut each: impl FnMut(&Game),
    ) -> Result<Self, Damage> {
        let (first, rest) = rows.split_first().ok_or(Flaw::Missing.at(Seq(0)))?;
        let begun = Game::begin(secrets.seed, first.at, read(first, Seq(0), None)?);
        let (game, event) =
            begun.ok().filter(|(game, _)| game.id() == id).ok_or(Flaw::Illegal.at(Seq(0)))?;
        let mut loaded = Self::new(game, secrets.invite.as_str().into());
        loaded.accept(event, first)?;
        each(&loaded.game);
        loaded.extend(rest, each)?;
        Ok(loaded)
    }

    /// Folds the rows that follow those folded so far.
    pub(super) fn extend(
        &mut self,
        rows: &[StoredEvent],
        mut each: impl FnMut(&Game),
    ) -> Result<(), Damage> {
        for row in rows {
            let seq = self.game.seq().next();
            let entry = read(row, seq, Some(&self.game))?;
            let event = self.game.fold(row.at, entry).map_err(|_| Flaw::Illegal.at(seq))?;
            self.accept(event, row)?;
            each(&self.game);
        }
        Ok(())
    }

    fn accept(&mut self, event: Event, row: &StoredEvent) -> Result<(), Damage> {
        if event.hash != row.hash {
            return Err(Flaw::WrongHash.at(event.seq));
        }
        self.push(event, row.digests, row.ordered);
        Ok(())
    }

    /// Keeps an event that `game` has already folded.
    pub(super) fn push(&mut self, event: Event, digests: Option<KeyDigests>, ordered: bool) {
        if let Some(digests) = digests {
            self.keys.add(digests, event.seq);
        }
        self.hand_actions.note(&event, ordered);
        self.removals.note(&event);
        self.events.push_back(Arc::new(event));
    }

    pub fn latest(&self) -> &Arc<Event> {
        self.events.back().expect("a game has at least its `created` event")
    }

    /// The events from `first` on, if they are all in memory.
    pub fn events_from(&self, first: Seq) -> Option<impl Iterator<Item = &Arc<Event>>> {
        let skipped = first.0.checked_sub(self.events.front()?.seq.0)?;
        Some(self.events.iter().skip(skipped as usize))
    }

    /// Whether the log is known not to have an event with this `hash` at `seq`.
    pub fn has_lost(&self, seq: Seq, hash: Hash) -> bool {
        self.events_from(seq).is_some_and(|mut from| from.next().is_none_or(|it| it.hash != hash))
    }

    /// A copy with only its recent events.
    pub(super) fn trimmed(&self) -> Self {
        let old = self.events.len().saturating_sub(RECENT);
        Self {
            game: self.game.clone(),
            import: self.import.clone(),
            first_invite: Arc::clone(&self.first_invite),
            side: self.side.clone(),
            keys: self.keys.clone(),
            hand_actions: self.hand_actions.clone(),
            removals: self.removals.clone(),
            events: self.events.iter().skip(old).cloned().collect(),
        }
    }

    /// About how much memory this takes.
    pub(super) fn bytes(&self) -> usize {
        const EVENT: usize = 600;
        let beside = self.keys.bytes() + self.side.bytes() + self.hand_actions.bytes();
        size_of::<Self>() + self.events.len() * EVENT + beside
    }
}

fn read(row: &StoredEvent, seq: Seq, game: Option<&Game>) -> Result<Entry, Damage> {
    if row.seq != seq {
        return Err(Flaw::Missing.at(seq));
    }
    let fields = serde_json::from_str(&row.entry).map_err(|_| Flaw::Unreadable.at(seq))?;
    Entry::read(game.map(|game| game.settings().title), fields)
        .map_err(|_| Flaw::Unreadable.at(seq))
}
