//! A finished game as a file. This is a stable encoding, specified in `docs/record.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Receipt, Signer};
use crate::{Entry, Event, Game, GameId, Hash, PlayerId, Refusal, SeenEvent, Viewer};

/// A version of the export. Each is the one before, with more optional fields and types of event.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    First,
    Second,
}

impl Format {
    pub const fn name(self) -> &'static str {
        match self {
            Self::First => "fogwood-game/1",
            Self::Second => "fogwood-game/2",
        }
    }

    pub fn find(name: &str) -> Option<Self> {
        [Self::First, Self::Second].into_iter().find(|format| format.name() == name)
    }

    /// The oldest format that can hold `events`. An export gets that one, so that as many checkers
    /// as possible can read it, and the others ask for a newer release.
    pub fn needed_for(events: &[Event]) -> Self {
        let needs = |event: &Event| match &event.entry {
            Entry::Aborted(aborted) if aborted.by_operator => Self::Second,
            Entry::Created(created) if created.settings.clock.is_some_and(|it| it.holidays) => {
                Self::Second
            }
            Entry::Created(created) if created.fork.is_some() || created.rated => Self::Second,
            Entry::Created(created)
                if created.rating_range.is_some() || created.tournament.is_some() =>
            {
                Self::Second
            }
            Entry::Resigned(resigned) if resigned.claimed => Self::Second,
            Entry::Reserved(_) | Entry::EntropyAdded(_) => Self::Second,
            _ => Self::First,
        };
        events.iter().map(needs).max().unwrap_or(Self::First)
    }
}

/// The whole record of a game that is over, which `fogwood verify` checks offline.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Export {
    /// `fogwood-game/1`, or `fogwood-game/2` for a game that uses anything which the first
    /// release lacked, such as a fork.
    pub format: &'static str,
    pub id: GameId,
    /// The secret that every shuffle and die followed from.
    pub seed: Hash,
    /// The players' names. No hash or signature covers them.
    pub players: Vec<Label>,
    /// The whole log, with nothing masked.
    pub events: Vec<SeenEvent>,
    /// The server's signature on the last event.
    pub receipt: Receipt,
}

/// What a player was called when a game was exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = PlayerLabel)]
#[non_exhaustive]
pub struct Label {
    pub id: PlayerId,
    pub name: String,
}

impl Export {
    /// The record of `game`, whose whole log is `events`.
    ///
    /// # Errors
    ///
    /// The game is not over, so its seed is still secret.
    pub fn new(
        game: &Game,
        events: &[Event],
        names: BTreeMap<PlayerId, String>,
        signer: &Signer,
    ) -> Result<Self, Refusal> {
        game.require_over()?;
        Ok(Self {
            format: Format::needed_for(events).name(),
            id: game.id(),
            seed: game.seed().reveal(),
            players: names.into_iter().map(|(id, name)| Label { id, name }).collect(),
            events: events.iter().map(|event| event.seen_by(Viewer::All)).collect(),
            receipt: signer.receipt(game),
        })
    }
}
