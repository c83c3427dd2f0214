//! What the network is told of one seat's position. Of its rivals' swords and herbs it learns only
//! the number.

use tinyvec::ArrayVec;

use super::evaluator::Evaluator;
use crate::adventure_land::cell::{CELLS, COLUMNS, Cells, ROWS, Space};
use crate::adventure_land::map::Terrain;
use crate::adventure_land::options::Adventure;
use crate::adventure_land::party::Party;
use crate::adventure_land::piece::Piece;
use crate::adventure_land::{AdventureLand, Phase};
use crate::network::{Inputs, flag};
use crate::tactics::Description;
use crate::title::Title;
use crate::{Seat, Seats, Viewer};

/// The share of their estimated value that swords and herbs really add to a score.
const EQUIPMENT_DISCOUNT: f32 = 0.4;
/// What a companion on the board counts for in [`Routes`]. One that may yet come counts for less.
const COMPANION: u8 = 12;

/// For each cell, the most companions that one route to the south-east could collect from there.
struct Routes([u8; CELLS]);

impl Routes {
    fn new(waiting: Cells, to_come: Cells, share: u8) -> Self {
        let mut most = [0; CELLS];
        waiting.iter().for_each(|cell| most[cell.index()] = COMPANION);
        to_come.iter().for_each(|cell| most[cell.index()] = share);
        let mut south = [0; COLUMNS as usize];
        for row in most.as_chunks_mut::<{ COLUMNS as usize }>().0.iter_mut().rev() {
            let mut east = 0;
            for (cell, south) in row.iter_mut().zip(&mut south).rev() {
                east = *cell + east.max(*south);
                (*cell, *south) = (east, east);
            }
        }
        Self(most)
    }

    fn companions_from(&self, space: Space) -> f32 {
        let first_steps = space.lines().into_iter().filter_map(Cells::first);
        let most = first_steps.map(|cell| self.0[cell.index()]).fold(0, u8::max);
        f32::from(most) / f32::from(COMPANION)
    }
}

// The longest route, full of companions, must fit in a byte.
const _: () = assert!((COLUMNS + ROWS - 1).checked_mul(COMPANION).is_some());

/// One seat's parties.
struct Side<'a> {
    evaluator: Evaluator<'a>,
    /// The two that have the most to gain, best first.
    leaders: [(Party, f32); 2],
    /// Where any of them can move, and where they stand.
    reach: Cells,
    cells: Cells,
    position_value: f32,
}

pub(super) fn describe(game: &AdventureLand, seat: Seat, rivals: Seats) -> Description {
    let score = |other| game.score(other, Viewer::Seat(seat)) as f32;
    let mut ranked: ArrayVec<[(Seat, f32); 3]> =
        rivals.iter().map(|other| (other, score(other))).collect();
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let (rival, closest) = ranked.first().copied().unwrap_or_default();

    let evaluator = Evaluator::new(game, seat);
    let (companions, swords) = (game.supply(Piece::Companion), game.supply(Piece::Sword));
    let cities = game.options.map.cells(Terrain::City);
    let (waiting, to_come) = (cities & game.pieces, cities & evaluator.unturned);
    let share = COMPANION / 2 * companions.min(to_come.len()) / to_come.len().max(1);
    let routes = [Routes::new(waiting, Cells::NONE, 0), Routes::new(waiting, to_come, share)];
    let (own, other) =
        (Side::new(evaluator, &routes[1]), Side::new(Evaluator::new(game, rival), &routes[1]));

    let (more_points, equipment) = (score(seat) - closest, own.evaluator.equipment_value());
    let fight = fight_value(&own.evaluator);
    let lead = more_points + own.position_value - other.position_value
        + EQUIPMENT_DISCOUNT * equipment
        + fight;
    let supply = f32::from(companions.max(swords));
    let scale = (4.0 + 5.0 * supply).sqrt();
    let behind_closest = ranked.iter().skip(1).map(|it| 1.0 / (1.0 + (closest - it.1) / scale));
    let more = |count: fn(&AdventureLand, Seat) -> f32| {
        let more = count(game, seat) - count(game, rival);
        more / (more.abs() + 1.5)
    };

    let mut inputs = Inputs::new();
    inputs.extend([
        lead / 30.0,
        lead / (lead.abs() + scale),
        f32::from(game.seats - 2) / 2.0,
        behind_closest.sum(),
        f32::from(companions) / 11.0 - 1.0,
        f32::from(swords) / 11.0 - 1.0,
        2.0 / (2.0 + supply),
        flag(game.opens_a_round(seat.after(1, game.seats))),
        f32::from(game.moves_left),
        f32::from(game.creatures_on_board().len()) / 4.0,
        flag(matches!(game.phase, Phase::Fight(_))),
        fight / 4.0,
        equipment / 10.0,
        more(|game, seat| game.players[seat].gold.into()),
        more(|game, seat| game.players[seat].creatures.len() as f32),
        (own.evaluator.city_value() - other.evaluator.city_value()) / 10.0,
    ]);
    own.describe(&other, &routes, f32::from(game.moves_left), &mut inputs);
    other.describe(&own, &routes, 1.0 - f32::from(game.moves_left), &mut inputs);
    Description { lead, scale, inputs }
}

/// What the fight that the seat has just begun should gain, if it has begun one.
fn fight_value(evaluator: &Evaluator) -> f32 {
    let Phase::Fight(fight) = evaluator.game.phase else { return 0.0 };
    let party = evaluator.game.party(fight.seat, fight.cell);
    party.map_or(0.0, |party| evaluator.attack(party, fight.needed))
}

/// What `more` companions would score for a party under `fellowship`, or else add to its size.
fn growth(game: &AdventureLand, party: Party, more: f32) -> f32 {
    match game.options.adventure {
        Adventure::Fellowship => more * (f32::from(party.companions) + (more + 1.0) / 2.0),
        _ => 3.0 * (more + f32::from(party.figures() - 1)),
    }
}

impl<'a> Side<'a> {
    fn new(evaluator: Evaluator<'a>, routes: &Routes) -> Self {
        let game = evaluator.game;
        let mut leaders = [(Party::default(), -1.0); 2];
        let (mut reach, mut cells, mut position_value) = (Cells::NONE, Cells::NONE, 0.0);
        for &party in &game.players[evaluator.seat].parties {
            (reach, cells) = (reach | evaluator.obstacles.reach(party.at), cells | party.at);
            position_value += evaluator.position_value(party);
            let promise = growth(game, party, routes.companions_from(party.at));
            if promise > leaders[0].1 {
                leaders = [(party, promise), leaders[0]];
            } else if promise > leaders[1].1 {
                leaders[1] = (party, promise);
            }
        }
        Self { evaluator, leaders, reach, cells, position_value }
    }

    /// `next` is 1 if this side has the next move, and otherwise 0.
    fn describe(&self, rival: &Self, routes: &[Routes; 2], next: f32, inputs: &mut Inputs) {
        let Evaluator { game, seat, obstacles, unturned, game_left, largest, .. } = self.evaluator;
        let (player, map) = (&game.players[seat], &game.options.map);
        let cities = map.cells(Terrain::City);
        let (waiting, to_come) = (cities & game.pieces, cities & unturned);
        let count = |cells: Cells| f32::from(cells.len());
        let any = |cells: Cells| flag(!cells.is_empty());
        for (party, promise) in self.leaders {
            if party.figures() == 0 {
                inputs.extend([0.0; 9]);
                continue;
            }
            let (ahead, reach) = (party.at.ahead(), obstacles.reach(party.at));
            let (size, now) = (f32::from(party.figures()), routes[0].companions_from(party.at));
            let unsafe_cells = map.cells(Terrain::River) | map.cells(Terrain::Fog) & unturned;
            inputs.extend([
                size / 4.0 - 0.7,
                promise / 12.0 - 0.7,
                growth(game, party, now) / 8.0,
                size * count(ahead & waiting) / 12.0,
                size * count(ahead & to_come) * game_left / 20.0,
                size * count(ahead & waiting & rival.reach).min(3.0) / 6.0,
                size * any(reach & waiting) / 4.0,
                size * any(reach & waiting) * next / 4.0,
                promise * any(unsafe_cells & party.at.into()) / 10.0,
            ]);
        }
        let within = self.reach & game.pieces;
        let (gold, creatures) = (map.cells(Terrain::River), map.cells(Terrain::Fog));
        let strengths = (within & creatures).iter().map(|cell| game.values[cell.index()]);
        let room: f32 = player.parties.iter().map(|party| count(party.at.ahead())).sum();
        let outside = player.parties.iter().filter(|it| (cities & it.at.into()).is_empty());
        inputs.extend([
            self.position_value / 10.0 - 1.0,
            player.parties.len() as f32 / 5.0 - 1.5,
            room / 300.0 - 1.0,
            f32::from(largest) / 4.0 - 1.0,
            f32::from(outside.map(|party| party.figures()).sum::<u8>()) / 5.0 - 1.5,
            count(within & cities).min(3.0) / 2.0,
            count(within & gold).min(3.0) / 2.0,
            count(within - cities - gold - creatures).min(6.0) / 3.0 - 1.0,
            f32::from(strengths.fold(0, u8::max)).sqrt() / 2.0,
            count(self.cells & to_come) / 2.0,
            count(self.cells & unturned) / 3.0,
            count(self.cells & gold) / 2.0,
            f32::from(player.swords.len()).sqrt() - 1.5,
            f32::from(player.herbs.len()).sqrt() - 1.5,
        ]);
    }
}
