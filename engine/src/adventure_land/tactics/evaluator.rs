//! What pieces and places are worth to one seat, from what that seat can see.

use tinyvec::ArrayVec;

use super::weights::*;
use crate::adventure_land::AdventureLand;
use crate::adventure_land::cell::Cells;
use crate::adventure_land::map::Terrain;
use crate::adventure_land::movement::Obstacles;
use crate::adventure_land::options::Adventure;
use crate::adventure_land::party::Party;
use crate::adventure_land::piece::{Piece, Values, boxed, creature_points};
use crate::adventure_land::scoring::{FIGURE_POINTS, FIND_POINTS, GOLD_POINTS};
use crate::{Ruleset, Seat};

/// What a face-down herb and a face-down sword show, on average.
const MEAN_HERB: f32 = 3.0;
const MEAN_BONUS: f32 = 1.5;

#[derive(Clone, Copy, Default)]
struct City {
    cells: Cells,
    own: u8,
    /// The figures of the seat's strongest rival there.
    rival: u8,
}

pub(super) struct Evaluator<'a> {
    pub game: &'a AdventureLand,
    pub seat: Seat,
    pub obstacles: Obstacles,
    /// The figures of the seat's largest party.
    pub largest: u8,
    /// The index into each [`Weight`] for this adventure and rule set.
    column: usize,
    /// The share of the game that is still to come.
    pub game_left: f32,
    /// The cells whose cards have not been turned. Their order is a secret, and is not used.
    pub unturned: Cells,
    /// What a figure outside the cities would cost if the game ended now.
    outside_penalty: f32,
    /// Empty unless cities score.
    cities: ArrayVec<[City; Terrain::City.cells() as usize]>,
}

impl<'a> Evaluator<'a> {
    pub fn new(game: &'a AdventureLand, seat: Seat) -> Self {
        let (map, adventure) = (&game.options.map, game.options.adventure);
        let supply = game.supply(Piece::Companion).max(game.supply(Piece::Sword));
        let (mut cities, mut outside_penalty) = (ArrayVec::new(), 0.0);
        if adventure == Adventure::Escape {
            outside_penalty = game.creatures_on_board().len().into();
            cities.extend(map.cities().map(|cells| {
                let rivals = game.all_seats().filter(|&other| other != seat);
                let rival = rivals.map(|other| game.figures_on(other, cells)).fold(0, u8::max);
                City { cells, own: game.figures_on(seat, cells), rival }
            }));
        }
        Self {
            game,
            seat,
            obstacles: game.obstacles(seat),
            largest: game.players[seat]
                .parties
                .iter()
                .map(|party| party.figures())
                .fold(0, u8::max),
            column: column(game),
            game_left: f32::from(supply) / f32::from(Terrain::City.cells() - boxed(game.seats)),
            unturned: game.terrain_deck.iter().collect(),
            outside_penalty,
            cities,
        }
    }

    fn weight(&self, weight: Weight) -> f32 {
        weight[self.column]
    }

    fn is(&self, adventure: Adventure) -> bool {
        self.game.options.adventure == adventure
    }

    /// The value of a sword or a herb in future fights. It falls to 0 in the game's last quarter.
    fn fighting_value(&self, weight: Weight) -> f32 {
        self.weight(weight) * (4.0 * self.game_left).min(1.0)
    }

    /// 1 where swords and herbs score their values at the end, and otherwise 0.
    fn held_items_score(&self) -> f32 {
        f32::from(u8::from(self.is(Adventure::Magnificent)))
    }

    /// What it costs to part with swords.
    pub fn swords(&self, swords: Values) -> f32 {
        let bonuses = f32::from(swords.sum());
        // A bonus adds to a die, which shows 3.5 on average.
        let strength = (3.5 * f32::from(swords.len()) + bonuses) / (3.5 + MEAN_BONUS);
        self.fighting_value(SWORD) * strength + self.held_items_score() * bonuses
    }

    /// What it costs to part with each point of a herb.
    pub fn herb(&self) -> f32 {
        self.fighting_value(HERB) + self.held_items_score()
    }

    /// What it costs to part with a gold.
    pub fn gold(&self) -> f32 {
        let points = if self.is(Adventure::Fellowship) { 0 } else { GOLD_POINTS };
        f32::from(points) + self.weight(GOLD)
    }

    /// What the seat's swords and herbs should add to its score.
    pub fn equipment_value(&self) -> f32 {
        let player = &self.game.players[self.seat];
        let herbs = f32::from(player.herbs.sum());
        let scored = self.held_items_score() * (herbs + f32::from(player.swords.sum()));
        self.swords(player.swords) + self.herb() * herbs - scored
    }

    /// What beating a creature gains.
    pub fn creature(&self, strength: u8) -> f32 {
        let points = f32::from(creature_points(strength, self.game.ruleset));
        points * (1.0 + self.held_items_score()) + self.weight(CREATURE)
    }

    /// What a piece that needs no fight gains, for a party that takes it.
    pub fn pickup_value(&self, piece: Piece, party: Party) -> f32 {
        let scores = self.is(Adventure::Fellowship) && self.game.ruleset == Ruleset::House;
        let at_once = f32::from(u8::from(scores) * FIND_POINTS);
        match piece {
            Piece::Herb => at_once + self.herb() * MEAN_HERB,
            Piece::Sword => {
                at_once + self.fighting_value(SWORD) + self.held_items_score() * MEAN_BONUS
            }
            Piece::Gold => f32::from(GOLD_POINTS) + self.weight(GOLD),
            Piece::Companion => self.companion(party),
            Piece::Creature => 0.0,
        }
    }

    fn companion(&self, party: Party) -> f32 {
        let points = match self.game.options.adventure {
            Adventure::Fellowship => f32::from(party.companions + 1),
            Adventure::Magnificent => self.largest_party_gain(party.figures() + 1),
            Adventure::Escape => 0.0,
        };
        points + self.weight(COMPANION)
    }

    /// What `magnificent` gives for having a party of this size.
    pub fn largest_party_gain(&self, figures: u8) -> f32 {
        f32::from(figures.saturating_sub(self.largest) * FIGURE_POINTS)
    }

    /// What losing a party costs, apart from its position. In `escape` that can be negative,
    /// since a lost party pays no penalty for being outside a city.
    pub fn loss_cost(&self, party: Party) -> f32 {
        let scores = self.is(Adventure::Magnificent) && party.figures() >= self.largest;
        let points = f32::from(u8::from(scores) * FIGURE_POINTS);
        let outside_penalty =
            self.weight(OUTSIDE_PENALTY) * self.outside_penalty * (1.0 - self.game_left);
        f32::from(party.figures()) * (points + self.weight(LOST_FIGURE) - outside_penalty)
    }

    /// What a party can expect to pick up from where it stands, minus the risk of losing it there.
    pub fn position_value(&self, party: Party) -> f32 {
        let (game, map) = (self.game, &self.game.options.map);
        let (ahead, in_line) = (party.at.ahead(), self.obstacles.reach(party.at) & game.pieces);
        let cities = map.cells(Terrain::City);
        let any = |cells: Cells| f32::from(u8::from(!cells.is_empty()));
        let companions = self.weight(AHEAD) * f32::from((ahead & cities & game.pieces).len())
            + self.weight(TO_COME)
                * self.game_left
                * f32::from((ahead & cities & self.unturned).len())
            + self.weight(IN_LINE) * any(in_line & cities);
        let potential = companions * self.companion(party)
            + self.weight(FIND_IN_LINE) * any(in_line - cities)
            + self.weight(ROOM) * self.game_left * f32::from(ahead.len());
        let danger = match party.at.cell() {
            Some(cell) if map.cells(Terrain::River).has(cell) => self.weight(RIVER),
            Some(cell) if (map.cells(Terrain::Fog) & self.unturned).has(cell) => self.weight(FOG),
            _ => 0.0,
        };
        let turns_to_use_it = (8.0 * self.game_left).min(1.0);
        (potential - danger * (potential + self.loss_cost(party))) * turns_to_use_it
    }

    /// What `escape` gives for a party that leaves as `from` and arrives as `to`.
    pub fn city_gain(&self, from: Party, to: Party) -> f32 {
        if self.cities.is_empty() {
            return 0.0;
        }
        let mut gain = 0.0;
        for city in &self.cities {
            let inside = |party: Party| {
                party.at.cell().filter(|&cell| city.cells.has(cell)).map_or(0, |_| party.figures())
            };
            let own = city.own - inside(from) + inside(to);
            if own != city.own {
                let points = self.weight(MAJORITY) * f32::from(city.cells.len());
                gain += points
                    * (self.city_share(own, city.rival) - self.city_share(city.own, city.rival))
                    + self.outside_penalty * (f32::from(own) - f32::from(city.own));
            }
        }
        // Early in the game, there is time to go in later.
        gain * (1.0 - self.game_left)
    }

    /// What `escape` should give for the cities, as the seat's figures stand.
    pub fn city_value(&self) -> f32 {
        let value = |it: &City| f32::from(it.cells.len()) * self.city_share(it.own, it.rival);
        self.cities.iter().map(value).sum()
    }

    /// How much of a city's points `own` figures should win. An early lead is less sure.
    fn city_share(&self, own: u8, rival: u8) -> f32 {
        let lead = f32::from(own) - f32::from(rival);
        0.5 * (f32::from(own.min(1)) + lead / (lead.abs() + 0.3 + 2.0 * self.game_left))
    }
}
