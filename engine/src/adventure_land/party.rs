//! Parties: where they stand, what they pick up, and how they leave the game.

use super::cell::{Cell, Space};
use super::options::Adventure;
use super::piece::{Piece, Values};
use super::scoring::{FIND_POINTS, GOLD_POINTS};
use super::{AdventureLand, Log, Outcome};
use crate::{Ruleset, Seat};

/// One adventurer, or several once merged, with their companions.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Party {
    pub at: Space,
    pub adventurers: u8,
    pub companions: u8,
}

impl Party {
    pub fn figures(self) -> u8 {
        self.adventurers + self.companions
    }
}

impl AdventureLand {
    pub(super) fn party(&self, seat: Seat, at: impl Into<Space>) -> Option<Party> {
        let at = at.into();
        self.players[seat].parties.iter().copied().find(|party| party.at == at)
    }

    pub(super) fn party_mut(&mut self, seat: Seat, at: impl Into<Space>) -> Option<&mut Party> {
        let at = at.into();
        self.players[seat].parties.iter_mut().find(|party| party.at == at)
    }

    /// The seat whose party stands on `cell`.
    pub(super) fn occupant(&self, cell: Cell) -> Option<Seat> {
        if !self.occupied.has(cell) {
            return None;
        }
        self.all_seats().find(|&seat| self.party(seat, cell).is_some())
    }

    /// Takes a seat's party out of the game, and says what it was.
    pub(super) fn remove_party(&mut self, seat: Seat, cell: Cell) -> Party {
        let party = self.party(seat, cell).unwrap_or_default();
        self.players[seat].parties.retain(|other| other.at != cell.into());
        self.occupied = self.occupied - cell;
        self.out_of_play.adventurers += party.adventurers;
        self.out_of_play.companions += party.companions;
        party
    }

    /// The party of `seat` on `cell` takes or fights the piece there.
    pub(super) fn meet_piece(&mut self, seat: Seat, cell: Cell, log: &mut Log) {
        let (piece, value) = (self.options.map.terrain(cell).piece(), self.values[cell.index()]);
        let find_points = match self.ruleset {
            Ruleset::House => self.scored_at_once(FIND_POINTS),
            Ruleset::Rulebook => 0,
        };
        let player = &mut self.players[seat];
        match piece {
            Piece::Creature => return self.start_fight(seat, cell, log),
            Piece::Herb => {
                player.herbs = player.herbs + Values::one(value);
                player.taken.herbs += 1;
                log.push(Outcome::HerbTaken {
                    seat,
                    cell,
                    value: Some(value),
                    points: find_points,
                });
            }
            Piece::Sword => {
                player.swords = player.swords + Values::one(value);
                player.taken.swords += 1;
                let bonus = Some(value);
                log.push(Outcome::SwordTaken { seat, cell, bonus, points: find_points });
            }
            Piece::Gold => {
                player.gold += 1;
                player.taken.gold += 1;
                let points = self.scored_at_once(GOLD_POINTS);
                log.push(Outcome::GoldTaken { seat, cell, points });
            }
            Piece::Companion => self.add_companion(seat, cell, log),
        }
        self.remove_piece(cell);
    }

    fn add_companion(&mut self, seat: Seat, cell: Cell, log: &mut Log) {
        let Some(party) = self.party_mut(seat, cell) else { return };
        party.companions += 1;
        let companions = party.companions;
        let taken = &mut self.players[seat].taken;
        taken.companions += 1;
        taken.companion_points += u16::from(companions);
        let points = self.scored_at_once(companions);
        log.push(Outcome::CompanionJoined { seat, cell, companions, points });
    }

    pub(super) fn remove_piece(&mut self, cell: Cell) {
        self.pieces = self.pieces - cell;
        // Clear the value, so that equal positions compare equal.
        self.values[cell.index()] = 0;
    }

    /// `points` in `fellowship`, which scores during play, and otherwise 0.
    pub(super) fn scored_at_once(&self, points: u8) -> u8 {
        if self.options.adventure == Adventure::Fellowship { points } else { 0 }
    }
}
