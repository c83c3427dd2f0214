//! How the bots play Adventure Land: a move is worth what it takes, as the adventure scores it,
//! less the ground that the party gives up, since nobody can go back.

mod fights;
mod outlook;
mod weights;

use self::outlook::Outlook;
use super::cell::{Cell, Cells};
use super::map::Terrain;
use super::options::Adventure;
use super::party::Party;
use super::piece::Piece;
use super::{Action, AdventureLand, Phase};
use crate::tactics::{Shortlist, Tactics};
use crate::title::Title;
use crate::{Ruleset, Seat, Viewer};

/// Swords and herbs are priced for choosing between them, and add less than that to a score.
const ARMS_YIELD: f32 = 0.4;

impl Tactics for AdventureLand {
    const HORIZON: u16 = 8;
    const BUDGET: u32 = 2_000;
    const DOUBT: f32 = 3.0;

    fn seats(&self) -> u8 {
        self.seats
    }

    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Action>) {
        let outlook = Outlook::new(self, seat);
        if let Phase::Fight(fight) = &self.phase {
            let offer = |action| shortlist.offer(action, outlook.fight(fight, action));
            return self.fight_actions(fight, offer);
        }
        if self.ruleset == Ruleset::Rulebook {
            shortlist.offer(Action::EndTurn {}, 0.0);
        }
        for &party in &self.players[seat].parties {
            let here = outlook.footing(party);
            for to in outlook.destinations(party).iter() {
                let rating = outlook.arrival(party, to) - here;
                shortlist.offer(Action::Move { from: party.at, to }, rating);
            }
        }
    }

    fn prospects(&self, seat: Seat) -> f32 {
        let outlook = Outlook::new(self, seat);
        let footing: f32 = self.players[seat].parties.iter().map(|&p| outlook.footing(p)).sum();
        self.score(seat, Viewer::All) as f32 + ARMS_YIELD * outlook.arms() + footing
    }
}

impl Outlook<'_> {
    /// The cells that a party has a reason to go to. There is one whenever it can move.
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

    /// What a party takes on `to`, and its footing there.
    fn arrival(&self, party: Party, to: Cell) -> f32 {
        let game = self.game;
        let mut arrived = Party { at: to.into(), ..party };
        let mut gain = 0.0;
        if game.pieces.has(to) {
            let piece = game.options.map.terrain(to).piece();
            gain = match piece {
                // Only a creature lies face up.
                Piece::Creature => self.attack(arrived, game.values[to.index()]),
                _ => self.find(piece, party),
            };
            arrived.companions += u8::from(piece == Piece::Companion);
        } else if game.occupied.has(to)
            && let Some(host) = game.party(self.seat, to)
        {
            arrived.adventurers += host.adventurers;
            arrived.companions += host.companions;
            gain = self.growth(arrived.figures()) - self.footing(host);
        }
        gain + self.footing(arrived) + self.shelter(party, arrived)
    }
}
