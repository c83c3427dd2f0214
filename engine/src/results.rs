//! Final scores and ranks. `ScoreLine` and `SeatResult` are hashed into logs, and never change.

use serde::Serialize;
use utoipa::ToSchema;

use crate::Seat;

/// One line of a score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ScoreLine {
    /// One of the title's `score_lines`.
    pub kind: &'static str,
    /// Which one, where a kind comes more than once.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub subject: Option<String>,
    /// How many of the thing were counted.
    pub count: i32,
    /// What they are worth together.
    pub points: i32,
}

impl ScoreLine {
    pub(crate) fn new(kind: &'static str, count: i32, points: i32) -> Self {
        Self { kind, subject: None, count, points }
    }
}

/// How one seat finished.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct SeatResult {
    pub seat: Seat,
    pub score: i32,
    /// From 1. Level seats share a rank, and the ranks after them are skipped.
    pub rank: u8,
    /// A seat that resigned ranks below all that did not, and below those that resigned later.
    pub resigned: bool,
    /// The lines that add up to the score.
    pub lines: Vec<ScoreLine>,
}

/// What put the winner ahead, other than the scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WinReason {
    /// The other seat has the same score, and lost one of the title's tie-breaks.
    TieBreak,
    /// The other seat resigned.
    Resignation,
    /// The other seat ran out of time, and forfeited.
    Time,
}

/// Why a game was won, when its scores do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct WonBy {
    pub reason: WinReason,
    /// The seat that lost for this reason.
    pub over: Seat,
    /// What the winner has that the other seat lacks, in words, such as `more creatures`. Only for
    /// a tie-break.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub tie_break: Option<&'static str>,
}
