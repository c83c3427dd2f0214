//! Terrain cards, and what each brings to its cell.

use tinyvec::ArrayVec;

use super::cell::{CELLS, Cell, Cells};
use super::map::Terrain;
use super::piece::{Piece, boxed};
use super::{AdventureLand, Outcome};
use crate::pile::Pile;
use crate::{Chance, Log, Ruleset};

pub(super) type TerrainCards = ArrayVec<[Cell; CELLS]>;

impl AdventureLand {
    pub(super) fn shuffle_terrain_deck(&mut self, chance: &mut Chance) {
        let mut cards: TerrainCards = Cells::ALL.iter().collect();
        chance.shuffle(&mut cards);
        self.terrain_deck = Pile::new(&cards);
    }

    /// Turns one of the turn's cards, which may leave a fight to decide.
    pub(super) fn turn_card(&mut self, chance: &mut Chance, log: &mut Log) {
        if self.terrain_deck.is_empty() && self.ruleset == Ruleset::House {
            self.shuffle_terrain_deck(chance);
            log.push(Outcome::TerrainDeckShuffled {});
        }
        let Some(cell) = self.terrain_deck.take() else {
            self.cards_left = 0;
            return;
        };
        let terrain = self.options.map.terrain(cell);
        self.cards_left -= u8::from(terrain != Terrain::Fog);
        log.push(Outcome::TerrainCardTurned { cell, terrain });

        let piece = terrain.piece();
        let Some(value) = self.take_from_stack(piece) else { return };
        self.pieces = self.pieces | cell;
        self.values[cell.index()] = value;
        log.push(match piece {
            Piece::Creature => Outcome::CreatureAppeared { cell, strength: value },
            _ => Outcome::PiecePlaced { cell, piece },
        });
        if let Some(seat) = self.occupant(cell) {
            self.meet_piece(seat, cell, log);
        }
        if terrain == Terrain::River {
            self.move_sprite(cell, log);
        }
    }

    /// The value of the next piece of a kind, if one can be placed. Each stack has a piece for
    /// each cell of its terrain, so a second pass through the deck finds nothing to place.
    fn take_from_stack(&mut self, piece: Piece) -> Option<u8> {
        if self.ruleset == Ruleset::House && self.supply(piece) == 0 {
            return None;
        }
        let plain = |left: &mut u8| {
            *left = left.checked_sub(1)?;
            Some(0)
        };
        match piece {
            Piece::Herb => self.stacks.herbs.take(),
            Piece::Sword => self.stacks.swords.take(),
            Piece::Creature => self.stacks.creatures.take(),
            Piece::Gold => plain(&mut self.stacks.gold),
            Piece::Companion => plain(&mut self.stacks.companions),
        }
    }

    /// How many of a piece are yet to be placed, without the boxed ones.
    pub(super) fn supply(&self, piece: Piece) -> u8 {
        match piece {
            Piece::Herb => self.stacks.herbs.len(),
            Piece::Sword => self.stacks.swords.len().saturating_sub(boxed(self.seats)),
            Piece::Creature => self.stacks.creatures.len(),
            Piece::Gold => self.stacks.gold,
            Piece::Companion => self.stacks.companions.saturating_sub(boxed(self.seats)),
        }
    }
}
