//! The outcomes that all titles share, and the log that a title reports its outcomes to.

use serde::Serialize;
use utoipa::ToSchema;

use crate::catalogue::About;
use crate::prose::{count, list};
use crate::{Names, Seat, SeatResult, Turn, WinReason, WonBy};

/// An outcome that any title can have.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum CommonOutcome {
    /// The first seat was settled, and set-up begins.
    #[schema(examples(json!({"type": "first_seat_settled", "seat": 1, "by_lot": true})))]
    FirstSeatSettled {
        seat: Seat,
        /// False if the game's settings named the seat.
        by_lot: bool,
    },
    /// A seat's turn began.
    #[schema(examples(json!({"type": "turn_started", "seat": 0, "turn": 7})))]
    TurnStarted {
        seat: Seat,
        /// Counts all seats' turns, from 1.
        turn: u16,
    },
    /// The game finished.
    #[schema(examples(json!({"type": "game_ended", "ending": "dragons", "results": [
        {"seat": 0, "score": 13, "rank": 1, "resigned": false,
         "lines": [{"kind": "creatures", "count": 2, "points": 13}]},
        {"seat": 1, "score": 0, "rank": 2, "resigned": false,
         "lines": [{"kind": "creatures", "count": 0, "points": 0}]}]})))]
    GameEnded {
        /// One of the title's `endings`, or `resignation`.
        ending: &'static str,
        results: Vec<SeatResult>,
    },
}

impl CommonOutcome {
    /// The outcome in plain sentences. `about` gives the title's endings.
    pub(crate) fn narrate(
        &self,
        about: impl FnOnce() -> About,
        names: &Names,
        won_by: Option<WonBy>,
    ) -> String {
        match self {
            Self::FirstSeatSettled { seat, by_lot } => {
                format!("{} goes first{}.", &names[*seat], if *by_lot { ", by lot" } else { "" })
            }
            Self::TurnStarted { seat, turn } => format!("Turn {turn}: {}.", &names[*seat]),
            Self::GameEnded { ending, results } => {
                let endings = about().endings;
                let why = endings.iter().find(|term| term.id == *ending);
                let why = why.map_or("Too few are left playing.", |term| term.summary);
                let winners = results.iter().filter(|result| result.rank == 1);
                let verb = if winners.clone().count() == 1 { "wins" } else { "share the win" };
                let winners = list(winners.map(|result| &names[result.seat]));
                let scores = results.iter().map(|result| {
                    format!("{} has {}", &names[result.seat], count(result.score, "point"))
                });
                let how = won_by.map_or(String::new(), |won_by| how_it_was_won(won_by, names));
                format!("The game is over. {why} {winners} {verb}{how}: {}.", list(scores))
            }
        }
    }
}

/// The words that follow "Ada wins".
fn how_it_was_won(won_by: WonBy, names: &Names) -> String {
    let loser = &names[won_by.over];
    match (won_by.reason, won_by.tie_break) {
        (WinReason::TieBreak, Some(advantage)) => format!(" on a tie-break, with {advantage}"),
        (WinReason::TieBreak, None) => " on a tie-break".to_owned(),
        (WinReason::Resignation, _) => format!(" because {loser} resigned"),
        (WinReason::Time, _) => format!(" because {loser} ran out of time"),
    }
}

/// Where the rules of one title report their outcomes, of type `O`. A log can also drop them, which
/// makes a bot's playouts cheaper.
pub(crate) struct TitleLog<'a, O>(Option<&'a mut dyn Sink<O>>);

/// A list that takes a title's own outcomes and the common ones. It hides the list's item type,
/// the union of all titles' outcomes, so that no title depends on the others.
trait Sink<O> {
    fn push_own(&mut self, outcome: O);
    fn push_common(&mut self, outcome: CommonOutcome);
}

impl<O, Union: From<O> + From<CommonOutcome>> Sink<O> for Vec<Union> {
    fn push_own(&mut self, outcome: O) {
        self.push(outcome.into());
    }

    fn push_common(&mut self, outcome: CommonOutcome) {
        self.push(outcome.into());
    }
}

impl<'a, O> TitleLog<'a, O> {
    /// A log that appends to `outcomes`.
    pub fn to(outcomes: &'a mut Vec<impl From<O> + From<CommonOutcome>>) -> Self {
        Self(Some(outcomes))
    }

    /// A log that drops everything.
    pub fn none() -> Self {
        Self(None)
    }

    #[inline]
    pub fn push(&mut self, outcome: O) {
        if let Some(outcomes) = &mut self.0 {
            outcomes.push_own(outcome);
        }
    }

    pub fn turn_started(&mut self, turn: Turn) {
        if let Some(outcomes) = &mut self.0 {
            outcomes.push_common(CommonOutcome::TurnStarted { seat: turn.seat, turn: turn.number });
        }
    }
}
