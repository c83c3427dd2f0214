//! Moves: south or east, past anything but a creature or the sprite.

use super::action::{CELL_OCCUPIED, NO_PARTY_THERE, PATH_BLOCKED, WRONG_DIRECTION};
use super::cell::{Cell, Cells, Space};
use super::map::Terrain;
use super::options::Adventure;
use super::party::Party;
use super::{Action, AdventureLand, Log, Outcome};
use crate::{Refusal, Ruleset, Seat};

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
            taken = self.players[seat].parties.iter().fold(taken, |taken, own| taken - own.at);
        }
        Obstacles { barriers: self.creatures_on_board() | sprite, taken }
    }

    /// Adds each move that [`Self::check_move`] allows, once: party by party, in cell order.
    #[inline]
    pub(super) fn list_moves<A: From<Action>>(&self, seat: Seat, actions: &mut Vec<A>) {
        let obstacles = self.obstacles(seat);
        for &Party { at: from, .. } in &self.players[seat].parties {
            actions.extend(obstacles.reach(from).iter().map(|to| Action::Move { from, to }.into()));
        }
    }

    #[inline]
    pub(super) fn can_move(&self, seat: Seat) -> bool {
        let obstacles = self.obstacles(seat);
        self.players[seat].parties.iter().any(|party| !obstacles.reach(party.at).is_empty())
    }

    /// Which of the seat's parties would make the move, if the move is legal.
    pub(super) fn check_move(&self, seat: Seat, from: Space, to: Cell) -> Result<usize, Refusal> {
        let Some(party) = self.players[seat].parties.iter().position(|party| party.at == from)
        else {
            refuse!(NO_PARTY_THERE, about from, "you have no party on {from}");
        };
        if self.obstacles(seat).reach(from).has(to) {
            return Ok(party);
        }
        Err(self.move_refusal(seat, from, to))
    }

    /// Why a party on `from` cannot reach `to`.
    #[cold]
    fn move_refusal(&self, seat: Seat, from: Space, to: Cell) -> Refusal {
        let [east, south] = from.lines();
        let line = if east.has(to) { east } else { south };
        if !line.has(to) {
            let detail = format!("{to} is not straight south or east of {from}");
            return WRONG_DIRECTION.because(detail).about(to);
        }
        let passed = line.as_far_as(to.into()) - to;
        if let Some(cell) = (passed & self.obstacles(seat).barriers).first() {
            let what = if self.sprite == Some(cell) { "water sprite" } else { "creature" };
            let detail = format!("the {what} on {cell} bars the way to {to}");
            return PATH_BLOCKED.because(detail).about(cell);
        }
        let what = if self.sprite == Some(to) { "the water sprite" } else { "another party" };
        CELL_OCCUPIED.because(format!("{what} is on {to}")).about(to)
    }

    /// Makes a legal move, which may leave a fight to decide.
    pub(super) fn make_move(&mut self, seat: Seat, party: usize, to: Cell, log: &mut Log) {
        let Party { at: from, adventurers, companions } = self.players[seat].parties[party];
        log.push(Outcome::PartyMoved { seat, from, to, adventurers, companions });
        if self.occupied.has(to)
            && let Some(host) = self.party_mut(seat, to)
        {
            host.adventurers += adventurers;
            host.companions += companions;
            let Party { adventurers, companions, .. } = *host;
            self.players[seat].parties.remove(party);
            log.push(Outcome::PartiesMerged { seat, cell: to, adventurers, companions });
        } else {
            self.players[seat].parties[party].at = to.into();
        }
        self.occupied = (self.occupied | to) - from;
        if self.pieces.has(to) {
            self.meet_piece(seat, to, log);
        }
    }
}
