//! What a check found wrong.

use std::fmt;

use serde::Serialize;

use super::strict::shorten;
use crate::Seq;

/// One of the things that verifying an export checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Check {
    /// The seed is the one that the game committed to.
    Commitment,
    /// An event is well formed, in its place, and written as the engine writes it.
    Form,
    /// The rules allowed an event.
    Rules,
    /// An event's outcomes follow from the seed and the rules.
    Outcomes,
    /// An event's hash follows from the event and those before it.
    Chain,
    /// The log reaches the game's end, and is the one that the export and its receipt name.
    Whole,
    /// The export's receipt is authentic.
    Signature,
    /// A trusted key signed the export.
    Key,
    /// A kept receipt is authentic, and for this game.
    Receipt,
    /// The log contains what a kept receipt signed.
    History,
}

/// A check that failed. Its texts may quote the export, unescaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    pub check: Check,
    /// The event at fault, where it is one event.
    pub seq: Option<Seq>,
    /// Where in the export, as `jq` writes it: `.events[7].outcomes[0].dice[1]`.
    pub path: Option<String>,
    /// What is wrong, in words.
    pub detail: String,
    pub expected: String,
    pub found: String,
}

impl Check {
    #[cold]
    pub(super) fn failed(
        self,
        detail: impl fmt::Display,
        expected: impl fmt::Display,
        found: impl fmt::Display,
    ) -> Box<Failure> {
        let [detail, expected, found] =
            [detail.to_string(), expected.to_string(), found.to_string()].map(|it| shorten(&it));
        Box::new(Failure { check: self, seq: None, path: None, detail, expected, found })
    }
}

impl Failure {
    /// Sets the failure's path in the export.
    pub(super) fn at(mut self: Box<Self>, path: &str) -> Box<Self> {
        self.path = Some(shorten(path));
        self
    }

    /// Attributes the failure to the event `seq`, and puts that event's path before its own.
    pub(super) fn in_event(mut self: Box<Self>, seq: Seq) -> Box<Self> {
        self.seq = Some(seq);
        let path = format!(".events[{seq}]{}", self.path.take().unwrap_or_default());
        self.at(&path)
    }
}
