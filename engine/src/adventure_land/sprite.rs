//! The water sprite, which travels the river and takes every party in its way.

use tinyvec::ArrayVec;

use super::cell::Cell;
use super::map::RIVER_LENGTH;
use super::party::Party;
use super::{AdventureLand, Log, Outcome};

/// The cells that the sprite passes, and then the one that it reaches.
pub(super) type Path = ArrayVec<[Cell; RIVER_LENGTH]>;

impl AdventureLand {
    pub(super) fn move_sprite(&mut self, to: Cell, log: &mut Log) {
        let from = self.sprite.replace(to);
        let river = self.options.map.river();
        let place = |cell| river.iter().position(|&other| other == cell);
        let path: Path = match (from.and_then(place), place(to)) {
            (Some(from), Some(to)) if from < to => river[from + 1..=to].iter().copied().collect(),
            (Some(from), Some(to)) => river[to..from].iter().rev().copied().collect(),
            _ => [to].into_iter().collect(),
        };
        log.push(Outcome::SpriteMoved { from, to, path });
        for cell in path {
            if let Some(seat) = self.occupant(cell) {
                let Party { adventurers, companions, .. } = self.remove_party(seat, cell);
                log.push(Outcome::PartySweptAway { seat, cell, adventurers, companions });
            }
        }
    }
}
