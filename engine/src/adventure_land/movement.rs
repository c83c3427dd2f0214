//! Moves: south or east, past anything but a creature or the sprite.

use super::action::{CELL_OCCUPIED, NO_PARTY_THERE, PATH_BLOCKED, WRONG_DIRECTION};
use super::cell::{Cell, Cells, Space};
use super::map::Terrain;
use super::options::Adventure;
use super::party::Party;
use super::{AdventureLand, Outcome};
use crate::{Log, Refusal, Ruleset, Seat};

/// What is in the way of one seat's parties.
#[derive(Clone, Copy)]
pub(super) struct Obstacles {
    /// No move passes these.
    barriers: Cells,
    /// No move ends on these.
    taken: Cells,
}

impl Obstacles {
    /// Where a party on `from` can move.
    #[inline]
    pub fn reach(self, from: Space) -> Cells {
        let [east, south] = from.lines();
        (east.as_far_as(self.barriers) | south.as_far_as(self.barriers)) - self.taken
    }
}

impl AdventureLand {
    #[inline]
    pub(super) fn creatures_on_board(&self) -> Cells {
        self.pieces & self.options.map.cells(Terrain::Fog)
    }

    #[inline]
    pub(super) fn obstacles(&self, seat: Seat) -> Obstacles {
        let sprite = self.sprite.map_or(Cells::NONE, Cells::from);
        let mut taken = self.occupied | sprite;
        if self.ruleset == Ruleset::Rulebook && self.options.adventure == Adventure::Magnificent {
            let own = self.players[seat].parties.iter().filter_map(|party| party.at.cell());
            taken = taken - own.collect::<Cells>();
        }
        Obstacles { barriers: self.creatures_on_board() | sprite, taken }
    }

    /// Offers each move that [`Self::check_move`] allows, once.
    #[inline]
    pub(super) fn moves(&self, seat: Seat, mut offer: impl FnMut(Space, Cell)) {
        let obstacles = self.obstacles(seat);
        for &Party { at: from, .. } in &self.players[seat].parties {
            from.visit(obstacles.reach(from), |to| offer(from, to));
        }
    }

    pub(super) fn can_move(&self, seat: Seat) -> bool {
        let obstacles = self.obstacles(seat);
        self.players[seat].parties.iter().any(|party| !obstacles.reach(party.at).is_empty())
    }

    /// The party that would make the move, if the move is legal.
    pub(super) fn check_move(&self, seat: Seat, from: Space, to: Cell) -> Result<Party, Refusal> {
        let Some(party) = self.party(seat, from) else {
            refuse!(NO_PARTY_THERE, about from, "you have no party on {from}");
        };
        let [east, south] = from.lines();
        let line = if east.has(to) { east } else { south };
        if !line.has(to) {
            refuse!(WRONG_DIRECTION, about to, "{to} is not straight south or east of {from}");
        }
        let Obstacles { barriers, taken } = self.obstacles(seat);
        if let Some(cell) = ((line.as_far_as(to.into()) - to) & barriers).first() {
            let what = if self.sprite == Some(cell) { "water sprite" } else { "creature" };
            refuse!(PATH_BLOCKED, about cell, "the {what} on {cell} bars the way to {to}");
        }
        if taken.has(to) {
            let what = if self.sprite == Some(to) { "the water sprite" } else { "another party" };
            refuse!(CELL_OCCUPIED, about to, "{what} is on {to}");
        }
        Ok(party)
    }

    /// Makes a legal move, which may leave a fight to decide.
    pub(super) fn make_move(&mut self, seat: Seat, party: Party, to: Cell, log: &mut Log) {
        let Party { at: from, adventurers, companions } = party;
        log.push(Outcome::PartyMoved { seat, from, to, adventurers, companions });
        if self.occupied.has(to)
            && let Some(host) = self.party_mut(seat, to)
        {
            host.adventurers += adventurers;
            host.companions += companions;
            let Party { adventurers, companions, .. } = *host;
            self.players[seat].parties.retain(|party| party.at != from);
            log.push(Outcome::PartiesMerged { seat, cell: to, adventurers, companions });
        } else if let Some(party) = self.party_mut(seat, from) {
            party.at = to.into();
        }
        self.occupied = (self.occupied | to) - from.cell().map_or(Cells::NONE, Cells::from);
        if self.pieces.has(to) {
            self.meet_piece(seat, to, log);
        }
    }
}
