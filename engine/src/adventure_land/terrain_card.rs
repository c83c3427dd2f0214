//! Terrain cards, and what each brings to its cell.

use super::cell::Cell;
use super::map::Terrain;
use super::piece::{Piece, boxed};
use super::{AdventureLand, Log, Outcome};
use crate::pile::Pile;
use crate::{Chance, Ruleset};

impl AdventureLand {
    pub(super) fn shuffle_terrain_deck(&mut self, chance: &mut Chance) {
        let mut cards = Cell::all();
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
        self.stacks[piece].take()
    }

    /// How many of a piece are yet to be placed, without the boxed ones.
    pub(super) fn supply(&self, piece: Piece) -> u8 {
        let some_are_boxed = matches!(piece, Piece::Sword | Piece::Companion);
        self.stacks[piece].len().saturating_sub(boxed(self.seats) * u8::from(some_are_boxed))
    }
}
