//! How a title describes itself to clients.

use serde::Serialize;
use utoipa::ToSchema;

use crate::Ruleset;

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct About {
    pub name: &'static str,
    /// Who publishes the printed game. Fogwood is unofficial.
    pub publisher: &'static str,
    pub summary: &'static str,
    pub min_seats: u8,
    pub max_seats: u8,
    pub rulesets: Vec<Term>,
    pub options: Vec<OptionInfo>,
    /// How a game can end, besides by `resignation`.
    pub endings: Vec<Term>,
    /// The kinds of line in a score.
    pub score_lines: Vec<Term>,
}

/// An id, and what it means.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub(crate) struct Term {
    pub id: &'static str,
    pub summary: &'static str,
}

impl Term {
    pub const fn new(id: &'static str, summary: &'static str) -> Self {
        Self { id, summary }
    }
}

/// One field of a new game's `options`.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct OptionInfo {
    pub id: &'static str,
    pub summary: &'static str,
    /// The rule sets that have the option.
    pub rulesets: Vec<Ruleset>,
    pub values: OptionValues,
}

/// The values that an option takes.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum OptionValues {
    /// On or off.
    Boolean { default: bool },
    /// A whole number from `min` to `max`.
    Integer {
        min: u8,
        max: u8,
        /// The default for each number of seats, from `min_seats` up.
        #[schema(value_type = Vec<u16>)]
        defaults: Vec<u8>,
    },
    /// The id of one of `choices`.
    Choice { choices: Vec<Term>, default: &'static str },
    /// An array of strings, one for each row, of the same shape as `default`.
    Grid { letters: Vec<GridLetter>, default: Vec<&'static str> },
}

/// A letter that a grid is written in.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct GridLetter {
    pub letter: char,
    pub summary: &'static str,
    /// How many times a grid has it.
    pub count: u8,
}
