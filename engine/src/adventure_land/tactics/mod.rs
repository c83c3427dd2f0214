//! How the bots play Adventure Land: a move is worth the points of what it picks up, plus the
//! change in the value of the party's position. Position matters because no party can move back.

mod evaluator;
mod fights;
mod weights;

use self::evaluator::Evaluator;
use super::cell::{Cell, Cells};
use super::map::Terrain;
use super::options::Adventure;
use super::party::Party;
use super::piece::Piece;
use super::{Action, AdventureLand, Phase};
use crate::tactics::{Shortlist, Tactics};
use crate::title::Title;
use crate::{Ruleset, Seat, Viewer};

/// The share of their estimated value that swords and herbs really add to a score.
const EQUIPMENT_DISCOUNT: f32 = 0.4;

impl Tactics for AdventureLand {
    const HORIZON: u16 = 8;
    const BUDGET: u32 = 2_000;
    const SEARCH_MARGIN: f32 = 3.0;

    fn seats(&self) -> u8 {
        self.seats
    }

    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Action>) {
        let evaluator = Evaluator::new(self, seat);
        if let Phase::Fight(fight) = &self.phase {
            let offer = |action| shortlist.offer(action, evaluator.fight(fight, action));
            return self.fight_actions(fight, offer);
        }
        if self.ruleset == Ruleset::Rulebook {
            shortlist.offer(Action::EndTurn {}, 0.0);
        }
        for &party in &self.players[seat].parties {
            let here = evaluator.position_value(party);
            for to in evaluator.destinations(party).iter() {
                let rating = evaluator.arrival_value(party, to) - here;
                shortlist.offer(Action::Move { from: party.at, to }, rating);
            }
        }
    }

    fn expected_score(&self, seat: Seat) -> f32 {
        let evaluator = Evaluator::new(self, seat);
        let position_value: f32 =
            self.players[seat].parties.iter().map(|&p| evaluator.position_value(p)).sum();
        self.score(seat, Viewer::All) as f32
            + EQUIPMENT_DISCOUNT * evaluator.equipment_value()
            + position_value
    }

    fn scale(&self) -> f32 {
        let supply = self.supply(Piece::Companion).max(self.supply(Piece::Sword));
        (4.0 + 5.0 * f32::from(supply)).sqrt()
    }
}

impl Evaluator<'_> {
    /// The destinations that are worth rating. There is at least one if the party can move.
    fn destinations(&self, party: Party) -> Cells {
        let (game, reach) = (self.game, self.obstacles.reach(party.at));
        // A party with companions is worth a move that only lines it up for the next.
        if party.companions > 0 && party.figures() == self.largest {
            return reach;
        }
        let mut wanted = game.pieces | game.occupied;
        if game.options.adventure == Adventure::Escape {
            wanted = wanted | game.options.map.cells(Terrain::City);
        }
        let shortest: Cells =
            party.at.lines().iter().filter_map(|&line| (line & reach).first()).collect();
        reach & wanted | shortest
    }

    /// The value of what a party picks up on `to`, plus the value of its position there.
    fn arrival_value(&self, party: Party, to: Cell) -> f32 {
        let game = self.game;
        let mut arrived = Party { at: to.into(), ..party };
        let mut gain = 0.0;
        if game.pieces.has(to) {
            let piece = game.options.map.terrain(to).piece();
            gain = match piece {
                // Only a creature lies face up.
                Piece::Creature => self.attack(arrived, game.values[to.index()]),
                _ => self.pickup_value(piece, party),
            };
            arrived.companions += u8::from(piece == Piece::Companion);
        } else if game.occupied.has(to)
            && let Some(host) = game.party(self.seat, to)
        {
            arrived.adventurers += host.adventurers;
            arrived.companions += host.companions;
            gain = self.largest_party_gain(arrived.figures()) - self.position_value(host);
        }
        gain + self.position_value(arrived) + self.city_gain(party, arrived)
    }
}
