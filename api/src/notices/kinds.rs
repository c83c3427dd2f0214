//! The kinds of notice, and those that a channel has chosen.

use serde::{Deserialize, Serialize};

use crate::db;
use crate::json::name_of;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    YourTurn,
    TimeRunningOut,
    Invited,
    GameOver,
    ReadyToStart,
    Declined,
    TimedOut,
    Message,
    // The rest are about no one game, and cannot be chosen.
    Test,
    Digest,
    ConfirmAddress,
    ResetPassword,
}

impl TryFrom<String> for NoticeKind {
    type Error = db::Error;

    fn try_from(name: String) -> db::Result<Self> {
        db::named(name)
    }
}

const CHOICES: [NoticeKind; 8] = {
    use NoticeKind::*;
    [YourTurn, TimeRunningOut, Invited, GameOver, ReadyToStart, Declined, TimedOut, Message]
};

/// A set of the kinds that can be chosen.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Kinds(u16);

impl Kinds {
    pub(super) const ALL: Self = Self(u16::MAX);
    /// Those of the first release, which are all that a webhook gets unless it asks.
    pub(super) const FIRST_FOUR: Self = Self(0b1111);

    pub(super) fn has(self, kind: NoticeKind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    /// A name that this release does not know is left out.
    pub(super) fn stored(names: &[String]) -> Self {
        let kinds = names.iter().cloned().flat_map(NoticeKind::try_from);
        Self(kinds.fold(0, |bits, kind| bits | 1 << kind as u16))
    }
}

impl TryFrom<Vec<String>> for Kinds {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let choices = CHOICES.map(name_of);
        match names.iter().find(|name| !choices.contains(name)) {
            Some(unknown) => Err(format!("can have `{}`, not `{unknown}`", choices.join("`, `"))),
            None => Ok(Self::stored(&names)),
        }
    }
}

impl From<Kinds> for Vec<String> {
    fn from(kinds: Kinds) -> Self {
        CHOICES.into_iter().filter(|&kind| kinds.has(kind)).map(name_of).collect()
    }
}
