//! Running counts of what has been picked up, and of what has left the game.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::piece::Values;

/// All that a seat has ever picked up, which `fellowship` scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandCollected)]
#[non_exhaustive]
pub struct Collected {
    pub gold: u8,
    pub herbs: u8,
    pub swords: u8,
    pub companions: u8,
    /// For each companion, how many its party had once it had joined.
    pub companion_points: u16,
}

/// What has left the game, in fights or with the water sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandOutOfPlay)]
#[non_exhaustive]
pub struct OutOfPlay {
    pub adventurers: u8,
    pub companions: u8,
    pub gold: u8,
    /// Bonuses, rising.
    #[schema(value_type = Vec<u16>)]
    pub swords: Values,
    /// Values, rising.
    #[schema(value_type = Vec<u16>)]
    pub herbs: Values,
}
