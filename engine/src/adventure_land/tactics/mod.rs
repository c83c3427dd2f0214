//! How the bots play Adventure Land: a move is worth the points of what it picks up, plus the
//! change in the value of the party's position. Position matters because no party can move back.

mod description;
mod evaluator;
mod fights;
mod weights;

use self::evaluator::Evaluator;
use super::cell::{Cell, Cells};
use super::map::Terrain;
use super::options::Adventure;
use super::party::Party;
use super::piece::Piece;
use super::{Action, AdventureLand, Log, Phase};
use crate::network::Network;
use crate::tactics::{Description, Shortlist, Tactics};
use crate::{Ruleset, Seat, Seats};

/// In the order of a [`weights::Weight`].
static NETWORKS: [Network; 6] = [
    Network::read(include_bytes!("networks/house-fellowship.bin")),
    Network::read(include_bytes!("networks/rulebook-fellowship.bin")),
    Network::read(include_bytes!("networks/house-magnificent.bin")),
    Network::read(include_bytes!("networks/rulebook-magnificent.bin")),
    Network::read(include_bytes!("networks/house-escape.bin")),
    Network::read(include_bytes!("networks/rulebook-escape.bin")),
];

impl Tactics for AdventureLand {
    const BUDGET: u32 = 15_000;
    const WIDTH: usize = 10;
    const MARGIN: f32 = 6.0;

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

    fn foresee(&self, seat: Seat, action: Action, _: bool) -> Option<Self> {
        let mut after = *self;
        match action {
            Action::Move { from, to } => {
                let party = self.players[seat].parties.iter().position(|it| it.at == from)?;
                // The seat cannot see a face-down piece before it moves, so it expects a middling one.
                match self.options.map.terrain(to).piece() {
                    Piece::Herb if self.pieces.has(to) => after.values[to.index()] = 3,
                    Piece::Sword if self.pieces.has(to) => after.values[to.index()] = 2,
                    _ => {}
                }
                after.moves_left -= 1;
                after.make_move(seat, party, to, &mut Log::none());
            }
            Action::EndTurn {} => after.moves_left = 0,
            _ => return None,
        }
        Some(after)
    }

    fn describe(&self, seat: Seat, _: Action, rivals: Seats) -> Description {
        description::describe(self, seat, rivals)
    }

    fn network(&self) -> &'static Network {
        &NETWORKS[weights::column(self)]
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
