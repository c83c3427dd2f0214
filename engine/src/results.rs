//! Final scores and ranks. These are hashed into logs, and their shape never changes.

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
