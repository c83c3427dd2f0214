//! The rule sets that every title has.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Which version of a title's rules is in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ruleset {
    /// Fogwood's own specification.
    #[default]
    House,
    /// The game as it was published.
    Rulebook,
}
