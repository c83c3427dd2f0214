//! What a token allows.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db;
use crate::json::name_of;

/// Something that a token may be allowed to do. `play`, `host` and `notices` include `read`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Read,
    Play,
    Host,
    Notices,
    Account,
}

impl Scope {
    /// Those that an app may ask for.
    pub const OF_APPS: [Self; 4] = [Self::Read, Self::Play, Self::Host, Self::Notices];
    const ALL: [Self; 5] = [Self::Read, Self::Play, Self::Host, Self::Notices, Self::Account];

    /// What it allows, in the words that a player is asked to agree to.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Read => "See your games and your inbox as you do, your cards included",
            Self::Play => "Join and leave games, move, resign and talk as you",
            Self::Host => "Create games in your name, and run them",
            Self::Notices => "Be told when something happens in your games",
            Self::Account => {
                "Change your name, password, mail address, tokens, apps and blocks, \
                read your data and delete your account"
            }
        }
    }
}

/// The scopes that a token was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scopes(u8);

impl Scopes {
    /// Every scope, those of later releases too.
    pub const ALL: Self = Self(u8::MAX);

    pub fn allow(self, scope: Scope) -> bool {
        let reads = || self.iter().any(|held| held != Scope::Account);
        self.0 & 1 << scope as u8 != 0 || (scope == Scope::Read && reads())
    }

    pub fn iter(self) -> impl Iterator<Item = Scope> {
        Scope::ALL.into_iter().filter(move |&scope| self.0 & 1 << scope as u8 != 0)
    }

    /// As OAuth writes them.
    pub fn text(self) -> String {
        Vec::from_iter(self.iter().map(name_of)).join(" ")
    }

    pub fn stored(self) -> Option<Vec<String>> {
        (self != Self::ALL).then(|| self.iter().map(name_of).collect())
    }
}

impl Default for Scopes {
    fn default() -> Self {
        Self::ALL
    }
}

impl FromIterator<Scope> for Scopes {
    fn from_iter<I: IntoIterator<Item = Scope>>(scopes: I) -> Self {
        Self(scopes.into_iter().fold(0, |bits, scope| bits | 1 << scope as u8))
    }
}

/// Reads [`Scopes::stored`]. A name that this release does not know allows nothing.
impl From<Option<Vec<String>>> for Scopes {
    fn from(names: Option<Vec<String>>) -> Self {
        names.map_or(Self::ALL, |names| names.into_iter().flat_map(db::named).collect())
    }
}
