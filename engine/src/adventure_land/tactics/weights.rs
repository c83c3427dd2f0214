//! What the bots believe things are worth, in points. The figures were found by self-play.

use crate::Ruleset;
use crate::adventure_land::AdventureLand;

/// For `fellowship`, `magnificent` and `escape`, each under `house` and then `rulebook`.
pub(super) type Weight = [f32; 6];

/// The index into each [`Weight`] for a game's adventure and rule set.
pub(super) fn column(game: &AdventureLand) -> usize {
    2 * game.options.adventure as usize + usize::from(game.ruleset == Ruleset::Rulebook)
}

/// A sword's use in fights to come, at the start of a game.
pub(super) const SWORD: Weight = [0.81, 1.7, 1.6, 2.2, 2.5, 6.6];
/// Each point of a herb's use in fights to come, at the start of a game.
pub(super) const HERB: Weight = [0.029, 0.26, 0.18, 0.23, 0.061, 1.4];
/// A gold, on top of its points.
pub(super) const GOLD: Weight = [0.15, 0.66, 0.25, 0.13, 5.0, 9.8];
/// A creature beaten, on top of its points.
pub(super) const CREATURE: Weight = [0.32, 0.29, 0.21, 0.22, 5.1, 23.8];
/// A companion, on top of its points.
pub(super) const COMPANION: Weight = [1.4, 1.3, 0.002, 0.53, 1.4, 0.003];
/// A figure that is lost with its party, on top of its points.
pub(super) const LOST_FIGURE: Weight = [1.0, 0.59, 0.5, 0.77, 0.97, 0.18];

/// Each cell that a party could still reach, at the start of a game.
pub(super) const ROOM: Weight = [0.0, 0.0, 0.019, 0.036, 0.01, 0.037];
/// The share of its prize that a companion is worth while it waits south-east of a party.
pub(super) const AHEAD: Weight = [0.1, 0.12, 0.11, 0.089, 0.048, 0.059];
/// The same for a companion that has yet to be placed.
pub(super) const TO_COME: Weight = [0.05, 0.05, 0.029, 0.002, 0.12, 0.016];
/// The same for a companion that is one move away.
pub(super) const IN_LINE: Weight = [0.091, 0.12, 0.012, 0.016, 0.059, 0.12];
/// Having any other piece one move away.
pub(super) const FIND_IN_LINE: Weight = [0.32, 0.14, 0.55, 0.32, 0.29, 0.046];
/// The share of a party that is written off while it stands in the river.
pub(super) const RIVER: Weight = [0.084, 0.065, 0.18, 0.42, 0.081, 0.14];
/// The same for a fog cell whose creature has yet to come.
pub(super) const FOG: Weight = [0.052, 0.15, 0.038, 0.15, 0.05, 0.19];

/// In `escape`, the share of its cost outside the cities that a lost party saves.
pub(super) const OUTSIDE_PENALTY: Weight = [0.0, 0.0, 0.0, 0.0, 0.58, 0.46];
/// In `escape`, the share of a city's points that a lead in it is worth.
pub(super) const MAJORITY: Weight = [0.0, 0.0, 0.0, 0.0, 0.8, 0.49];
