//! What can happen in Adventure Land. Outcomes are hashed into logs, and never change.

use serde::Serialize;
use utoipa::ToSchema;

use super::cell::{Cell, Space};
use super::dice::Dice;
use super::map::Terrain;
use super::piece::{Piece, Values};
use super::sprite::Path;
use crate::{Seat, Viewer};

/// Something that happened in Adventure Land. `points` are those scored at once, and so are 0
/// in any adventure but `fellowship`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = AdventureLandOutcome)]
pub enum Outcome {
    /// A terrain card was turned. What it brings, if anything, follows.
    #[schema(examples(json!({"type": "terrain_card_turned", "cell": "D1", "terrain": "mountain"})))]
    TerrainCardTurned { cell: Cell, terrain: Terrain },
    /// Under `house`, all the terrain cards were shuffled into a new deck. They bring nothing more.
    #[schema(examples(json!({"type": "terrain_deck_shuffled"})))]
    TerrainDeckShuffled {},
    /// A gold, a companion, or a face-down herb or sword was put on a cell.
    #[schema(examples(json!({"type": "piece_placed", "cell": "D1", "piece": "sword"})))]
    PiecePlaced { cell: Cell, piece: Piece },
    /// A creature was put on a cell, face up.
    #[schema(examples(json!({"type": "creature_appeared", "cell": "H4", "strength": 3})))]
    CreatureAppeared { cell: Cell, strength: u8 },
    /// The water sprite travelled along the river.
    #[schema(examples(json!({"type": "sprite_moved", "from": "K4", "to": "J5",
        "path": ["K5", "J5"]})))]
    SpriteMoved {
        /// Absent the first time.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        from: Option<Cell>,
        to: Cell,
        /// The cells that it passed, in order, and then `to`.
        #[schema(value_type = Vec<Cell>)]
        path: Path,
    },
    /// The water sprite removed a party from the game.
    #[schema(examples(json!({"type": "party_swept_away", "seat": 1, "cell": "K5",
        "adventurers": 1, "companions": 2})))]
    PartySweptAway { seat: Seat, cell: Cell, adventurers: u8, companions: u8 },
    /// A party moved.
    #[schema(examples(json!({"type": "party_moved", "seat": 0, "from": "west-3", "to": "J3",
        "adventurers": 1, "companions": 0})))]
    PartyMoved { seat: Seat, from: Space, to: Cell, adventurers: u8, companions: u8 },
    /// A party ended its move on another of its seat's. The figures are those of the two together.
    #[schema(examples(json!({"type": "parties_merged", "seat": 0, "cell": "J3",
        "adventurers": 2, "companions": 3})))]
    PartiesMerged { seat: Seat, cell: Cell, adventurers: u8, companions: u8 },
    /// A turn ended with moves unmade.
    #[schema(examples(json!({"type": "moves_passed", "seat": 0, "moves": 1, "by_choice": true})))]
    MovesPassed {
        seat: Seat,
        moves: u8,
        /// False if the seat had no legal move.
        by_choice: bool,
    },
    /// A seat took the gold from a cell.
    #[schema(examples(json!({"type": "gold_taken", "seat": 0, "cell": "K5", "points": 2})))]
    GoldTaken { seat: Seat, cell: Cell, points: u8 },
    /// A seat took the herb from a cell.
    #[schema(examples(json!({"type": "herb_taken", "seat": 0, "cell": "A1", "value": 3,
        "points": 1})))]
    HerbTaken {
        seat: Seat,
        cell: Cell,
        /// `null` for all but that seat.
        #[schema(required)]
        value: Option<u8>,
        points: u8,
    },
    /// A seat took the sword from a cell.
    #[schema(examples(json!({"type": "sword_taken", "seat": 0, "cell": "D1", "bonus": null,
        "points": 1})))]
    SwordTaken {
        seat: Seat,
        cell: Cell,
        /// `null` for all but that seat.
        #[schema(required)]
        bonus: Option<u8>,
        points: u8,
    },
    /// The companion on a cell joined the party there.
    #[schema(examples(json!({"type": "companion_joined", "seat": 0, "cell": "J3",
        "companions": 2, "points": 2})))]
    CompanionJoined {
        seat: Seat,
        cell: Cell,
        /// How many the party now has.
        companions: u8,
        points: u8,
    },
    /// A party met a creature, in its own turn or in another seat's.
    #[schema(examples(json!({"type": "fight_started", "seat": 0, "cell": "H4", "strength": 2,
        "needed": 8})))]
    FightStarted {
        seat: Seat,
        cell: Cell,
        /// The party's: one for each figure.
        strength: u8,
        /// The creature's strength.
        needed: u8,
    },
    /// A seat committed swords to its fight, perhaps none, and rolled a die for each.
    #[schema(examples(json!({"type": "swords_committed", "seat": 0, "swords": [1], "dice": [2],
        "strength": 5, "needed": 8})))]
    SwordsCommitted {
        seat: Seat,
        /// Their bonuses, rising.
        #[schema(value_type = Vec<u16>)]
        swords: Values,
        #[schema(value_type = Vec<u16>)]
        dice: Dice,
        /// The party's, with the dice and the bonuses.
        strength: u8,
        needed: u8,
    },
    /// A seat spent a herb in its fight.
    #[schema(examples(json!({"type": "herb_spent", "seat": 0, "value": 2, "strength": 7,
        "needed": 8})))]
    HerbSpent { seat: Seat, value: u8, strength: u8, needed: u8 },
    /// A seat spent a gold in its fight, for 1 more strength.
    #[schema(examples(json!({"type": "gold_spent", "seat": 0, "strength": 8, "needed": 8})))]
    GoldSpent { seat: Seat, strength: u8, needed: u8 },
    /// A seat spent a gold in its fight, to roll a die again.
    #[schema(examples(json!({"type": "die_rerolled", "seat": 0, "die": 0, "was": 2, "face": 6,
        "strength": 9, "needed": 8})))]
    DieRerolled {
        seat: Seat,
        /// Which of the fight's dice, from 0.
        die: u8,
        was: u8,
        face: u8,
        strength: u8,
        needed: u8,
    },
    /// A seat beat a creature, and took it.
    #[schema(examples(json!({"type": "fight_won", "seat": 0, "cell": "H4", "creature": 8,
        "swords_spent": [1], "points": 4})))]
    FightWon {
        seat: Seat,
        cell: Cell,
        /// Its strength.
        creature: u8,
        /// The swords that left the game. Under `house`, none do.
        #[schema(value_type = Vec<u16>)]
        swords_spent: Values,
        points: u8,
    },
    /// A party lost its fight, and left the game. The creature stays.
    #[schema(examples(json!({"type": "fight_lost", "seat": 0, "cell": "H4", "creature": 8,
        "swords_spent": [1], "adventurers": 1, "companions": 1, "gave_up": false})))]
    FightLost {
        seat: Seat,
        cell: Cell,
        /// Its strength.
        creature: u8,
        /// The swords that left the game with the party.
        #[schema(value_type = Vec<u16>)]
        swords_spent: Values,
        adventurers: u8,
        companions: u8,
        /// False if the seat had no herb or gold left.
        gave_up: bool,
    },
    /// A seat has no party left, or none but on K10. Its turns are skipped from now on.
    #[schema(examples(json!({"type": "seat_out", "seat": 1})))]
    SeatOut { seat: Seat },
}

impl Outcome {
    pub(super) fn masked(mut self, viewer: Viewer) -> Self {
        match &mut self {
            Self::HerbTaken { seat, value, .. } | Self::SwordTaken { seat, bonus: value, .. } => {
                *value = value.filter(|_| viewer.knows(*seat));
            }
            Self::TerrainCardTurned { .. }
            | Self::TerrainDeckShuffled {}
            | Self::PiecePlaced { .. }
            | Self::CreatureAppeared { .. }
            | Self::SpriteMoved { .. }
            | Self::PartySweptAway { .. }
            | Self::PartyMoved { .. }
            | Self::PartiesMerged { .. }
            | Self::MovesPassed { .. }
            | Self::GoldTaken { .. }
            | Self::CompanionJoined { .. }
            | Self::FightStarted { .. }
            | Self::SwordsCommitted { .. }
            | Self::HerbSpent { .. }
            | Self::GoldSpent { .. }
            | Self::DieRerolled { .. }
            | Self::FightWon { .. }
            | Self::FightLost { .. }
            | Self::SeatOut { .. } => {}
        }
        self
    }
}
