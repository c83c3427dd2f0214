//! From stored rows to a game, checking each event's hash on the way.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, GameId, Seq};
use serde::Serialize;
use utoipa::ToSchema;

use super::idempotency::Keys;
use crate::error::Result;
use crate::store::{Keyed, Secrets, StoredEvent};

/// How many of its latest events a folded game keeps, for followers that are nearly up to date.
const RECENT: usize = 8;

/// A game as committed events make it.
#[derive(Clone)]
pub struct Folded {
    /// Boxed, so that a commit swaps in its draft's without a copy.
    pub game: Box<Game>,
    pub invite: Arc<str>,
    keys: Keys,
    recent: VecDeque<Arc<Event>>,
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
    pub(super) fn at(self, seq: Seq) -> Damage {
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

impl Folded {
    pub(super) fn new(game: Game, invite: &str) -> Self {
        Self {
            game: game.into(),
            invite: invite.into(),
            keys: Keys::default(),
            recent: VecDeque::new(),
        }
    }

    /// Folds a log from its start, showing `each` every event and the game just after it.
    pub(super) fn from_start(
        id: GameId,
        secrets: &Secrets,
        rows: &[StoredEvent],
        mut each: impl FnMut(&Game, &Arc<Event>),
    ) -> Result<Self, Damage> {
        let (first, rest) = rows.split_first().ok_or(Flaw::Missing.at(Seq(0)))?;
        let begun = Game::begin(secrets.seed, first.at, read(first, Seq(0), None)?);
        let (game, event) =
            begun.ok().filter(|(game, _)| game.id() == id).ok_or(Flaw::Illegal.at(Seq(0)))?;
        let mut folded = Self::new(game, &secrets.invite);
        folded.accept(event, first, &mut each)?;
        folded.extend(rest, each)?;
        Ok(folded)
    }

    /// Folds the rows that follow those folded so far.
    pub(super) fn extend(
        &mut self,
        rows: &[StoredEvent],
        mut each: impl FnMut(&Game, &Arc<Event>),
    ) -> Result<(), Damage> {
        for row in rows {
            let seq = self.game.seq().next();
            let entry = read(row, seq, Some(&self.game))?;
            let event = self.game.fold(row.at, entry).map_err(|_| Flaw::Illegal.at(seq))?;
            self.accept(event, row, &mut each)?;
        }
        Ok(())
    }

    fn accept(
        &mut self,
        event: Event,
        row: &StoredEvent,
        each: &mut impl FnMut(&Game, &Arc<Event>),
    ) -> Result<(), Damage> {
        if event.hash != row.hash {
            return Err(Flaw::WrongHash.at(event.seq));
        }
        let event = Arc::new(event);
        each(&self.game, &event);
        self.note(event, row.keyed);
        Ok(())
    }

    /// Notes an event that `game` has already taken.
    pub(super) fn note(&mut self, event: Arc<Event>, keyed: Option<Keyed>) {
        if let Some(keyed) = keyed {
            self.keys.add(keyed, event.seq);
        }
        if self.recent.len() == RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back(event);
    }

    pub fn latest(&self) -> &Event {
        self.recent.back().expect("a game has at least its `created` event")
    }

    /// The events from `first` on, if they are all at hand.
    pub(super) fn recent_from(&self, first: Seq) -> Option<Vec<Arc<Event>>> {
        let at_hand = self.recent.front().is_some_and(|oldest| oldest.seq <= first);
        at_hand.then(|| self.recent.iter().filter(|event| event.seq >= first).cloned().collect())
    }

    /// The last event of the request that first used this key, if one has.
    pub(super) fn first_use(&self, keyed: Option<Keyed>) -> Result<Option<Seq>> {
        keyed.map_or(Ok(None), |keyed| self.keys.first_use(keyed))
    }

    /// About how much memory this takes, with room for `more` events.
    pub(super) fn bytes(&self, more: u32) -> u32 {
        const EVENT: usize = 600;
        (size_of::<Game>() + RECENT * EVENT + self.keys.bytes(more)) as u32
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
