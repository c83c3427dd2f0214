//! Adventure Land's entry in the catalogue.

use serde::Serialize;
use utoipa::ToSchema;

use super::Options;
use super::cell::{COLUMNS, ROWS, Space};
use super::dice::MAX_DICE;
use super::map::{DEFAULT_MAP, Terrain};
use super::piece::{HERBS, Piece, SWORDS, Values, boxed, creature_points, creatures};
use super::turn::{CARDS_PER_TURN, MOVES_PER_TURN};
use crate::Ruleset;
use crate::catalogue::{About, Term};

pub(super) const SEAT_COLOURS: [&str; 4] = ["black", "green", "violet", "orange"];

pub(super) fn about() -> About {
    About {
        name: "Adventure Land",
        publisher: "HABA",
        summary: "Lead adventurers south and east, to gather companions and treasure and to fight the creatures of the fog.",
        min_seats: 2,
        max_seats: 4,
        rulesets: vec![
            Term::new(
                "house",
                "Creatures have a strength of 0 to 4, a won fight keeps its swords, and both moves must be made.",
            ),
            Term::new(
                "rulebook",
                "As published: creatures have a strength of 8 to 16, swords are used up, and moves may be passed.",
            ),
        ],
        options: Options::info(),
        endings: vec![
            Term::new("no_moves", "No party can move."),
            Term::new(
                "supplies",
                "The companions and the swords have run out, and the round is complete.",
            ),
        ],
        score_lines: vec![
            Term::new("creatures", "Creatures beaten"),
            Term::new("companions", "Companions who joined"),
            Term::new("gold", "Gold"),
            Term::new("herbs", "Herbs"),
            Term::new("swords", "Swords"),
            Term::new("largest_party", "Figures in the largest party"),
            Term::new("most_creatures", "Place for the most creatures"),
            Term::new("most_gold", "Place for the most gold"),
            Term::new("city", "Place for the most figures in a city"),
            Term::new("outside_cities", "Figures outside the cities"),
        ],
    }
}

/// Adventure Land's board and pieces.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AdventureLandComponents)]
pub struct Components {
    /// Lettered from A in the west.
    columns: u8,
    /// Numbered from 1 in the north.
    rows: u8,
    /// The default map, a string for each row. A game's own map is in its state.
    map: Vec<&'static str>,
    /// The legend of a map.
    terrains: Vec<TerrainInfo>,
    /// By seat.
    seat_colours: Vec<&'static str>,
    /// For each number of seats.
    setups: Vec<SetupInfo>,
    /// The bonus of every sword, rising.
    #[schema(value_type = Vec<u16>)]
    swords: Values,
    /// The value of every herb, rising.
    #[schema(value_type = Vec<u16>)]
    herbs: Values,
    /// For each rule set, by rising strength.
    creatures: Vec<CreatureInfo>,
    /// Fog cards do not count.
    cards_per_turn: u8,
    moves_per_turn: u8,
    /// A fight rolls a die for each sword, up to this many.
    most_dice: u8,
}

/// One kind of cell.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AdventureLandTerrainInfo)]
pub struct TerrainInfo {
    id: Terrain,
    /// How a map writes it.
    letter: char,
    /// What its terrain card brings.
    piece: Piece,
    /// How many such cells a map has, and how many such pieces there are.
    count: u8,
}

/// What depends on the number of seats.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AdventureLandSetupInfo)]
pub struct SetupInfo {
    seats: u8,
    /// Every seat starts with an adventurer on each.
    start_spaces: Vec<Space>,
    /// In the supply.
    companions: u8,
    /// In the supply.
    swords: u8,
    /// How many companions, and how many swords, are in the box.
    boxed: u8,
}

/// The creatures of one strength.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AdventureLandCreatureInfo)]
pub struct CreatureInfo {
    ruleset: Ruleset,
    strength: u8,
    points: u8,
    copies: u8,
}

impl Components {
    pub(super) fn new() -> Self {
        let terrains = Terrain::ALL.map(|id| TerrainInfo {
            id,
            letter: id.letter(),
            piece: id.piece(),
            count: id.cells(),
        });
        let setups = (2..=4).map(|seats| SetupInfo {
            seats,
            start_spaces: Space::starts(seats).collect(),
            companions: Terrain::City.cells() - boxed(seats),
            swords: SWORDS.len() - boxed(seats),
            boxed: boxed(seats),
        });
        let mut kinds = Vec::new();
        for ruleset in [Ruleset::House, Ruleset::Rulebook] {
            kinds.extend(creatures(ruleset).chunk_by(u8::eq).map(|alike| CreatureInfo {
                ruleset,
                strength: alike[0],
                points: creature_points(alike[0], ruleset),
                copies: alike.len() as u8,
            }));
        }
        Self {
            columns: COLUMNS,
            rows: ROWS,
            map: DEFAULT_MAP.into(),
            terrains: terrains.into(),
            seat_colours: SEAT_COLOURS.into(),
            setups: setups.collect(),
            swords: SWORDS,
            herbs: HERBS,
            creatures: kinds,
            cards_per_turn: CARDS_PER_TURN,
            moves_per_turn: MOVES_PER_TURN,
            most_dice: MAX_DICE,
        }
    }
}
