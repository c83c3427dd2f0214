//! How the bots play Adventure Land: take the best piece in reach, and fight only with the means.

use super::cell::{Cell, Space};
use super::dice::MOST_DICE;
use super::map::Terrain;
use super::options::Adventure;
use super::piece::Piece;
use super::{Action, AdventureLand};
use crate::Seat;
use crate::bots::{Shortlist, Tactics};
use crate::title::Title;

impl Tactics for AdventureLand {
    fn seats(&self) -> u8 {
        self.seats
    }

    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Action>) {
        self.legal(seat, |action| {
            let odds = self.odds(seat, action).unwrap_or(0.0) as f32;
            let rating = match action {
                Action::Move { from, to } => self.rate_move(seat, from, to),
                Action::Fight { swords } => 10.0 * odds - 0.3 * f32::from(swords.len()),
                Action::Reroll { .. } => odds,
                Action::SpendHerb { .. } => 0.9,
                Action::SpendGold {} => 0.4,
                Action::EndTurn {} | Action::GiveUp {} => 0.0,
            };
            shortlist.offer(action, rating);
        });
    }
}

impl AdventureLand {
    fn rate_move(&self, seat: Seat, from: Space, to: Cell) -> f32 {
        let (map, player) = (&self.options.map, &self.players[seat]);
        let figures = self.party(seat, from).map_or(0, |party| party.figures());
        let (strength, might) =
            (self.values[to.index()], figures + 4 * player.swords.len().min(MOST_DICE));
        let prize = match self.pieces.has(to).then(|| map.terrain(to).piece()) {
            None => 0.0,
            Some(Piece::Herb | Piece::Sword) => 1.5,
            Some(Piece::Gold) => 2.0,
            Some(Piece::Companion) => 1.0 + f32::from(figures),
            Some(Piece::Creature) if might >= strength => 3.0,
            Some(Piece::Creature) => -9.0,
        };
        let shelter = |cell| match map.terrain(cell) {
            Terrain::City if self.options.adventure == Adventure::Escape => 2.0,
            Terrain::River => -0.7,
            _ => 0.0,
        };
        prize + f32::from(figures) * (shelter(to) - from.cell().map_or(0.0, shelter))
            - 0.005 * to.index() as f32
    }
}
