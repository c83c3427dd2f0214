//! The built-in bots. Each title gives them its heuristics through [`Tactics`].

pub(crate) mod playout;
mod prospect;
pub(crate) mod search;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "training"))]
pub(crate) mod training;

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::tactics::Tactics;
use crate::{Action, Seat, Stream, Table, Viewer};

/// A built-in player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bot {
    /// Takes any legal action.
    Random,
    /// Takes the action that looks best now.
    Greedy,
    /// Plays its most promising actions out over many deals of what it cannot see.
    Search,
}

/// A table as one seat may know it: all that the seat cannot see has been dealt again. A bot is
/// given nothing else, so it cannot cheat.
pub struct Perspective {
    table: Table,
    seat: Seat,
    rng: Stream,
}

impl Perspective {
    /// The perspective of `seat`, if `table` waits on it. `rng` is the bot's own randomness.
    pub fn new(table: &Table, seat: Seat, rng: [u8; 32]) -> Option<Self> {
        let (mut table, mut rng) = (*table, Stream::new(rng, 0));
        table.redeal(Viewer::Seat(seat), &mut rng);
        table.waiting_on().contains(seat).then_some(Self { table, seat, rng })
    }
}

impl Bot {
    /// Every bot, weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Greedy, Self::Search];

    /// The bot's name as it is written on the wire.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Search => "search",
        }
    }

    /// The bot's action. The same perspective always gets the same one.
    pub fn choose(self, perspective: Perspective) -> Action {
        let Perspective { table, seat, mut rng } = perspective;
        self.choose_at(&table, seat, &mut rng, &mut Vec::new())
    }

    /// The bot's action for a seat that is waited on. No bot looks at what the seat cannot see, so a
    /// playout can skip the redeal. `scratch` saves it an allocation for each action.
    pub(crate) fn choose_at(
        self,
        table: &Table,
        seat: Seat,
        rng: &mut Stream,
        scratch: &mut Vec<Action>,
    ) -> Action {
        let choice = match self {
            Self::Random => {
                table.legal(seat, scratch);
                rng.pick(scratch).copied()
            }
            Self::Greedy => with_title!(table, state => state.best_action(seat).map(Action::from)),
            Self::Search => {
                with_title!(table, state => search::choose(state, seat, rng).map(Action::from))
            }
        };
        choice.expect("a seat that is waited on has a legal action")
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
