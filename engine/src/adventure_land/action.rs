//! What a seat can do, and why it can be refused. Actions are hashed into logs, and never change.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::cell::{Cell, Space};
use super::piece::{HERBS, SWORDS, Values};

reasons! {
    CELL_OCCUPIED = Illegal "cell_occupied" "Adventure Land: a move may not end on the water sprite or on another party.";
    HERB_NOT_HELD = Illegal "herb_not_held" "Adventure Land: the seat holds no herb of that value.";
    INVALID_MAP = Invalid "invalid_map" "Adventure Land: the `map` option breaks a rule for maps.";
    MUST_MOVE = Illegal "must_move" "Adventure Land: under the `house` rules a seat that can move may not end its turn.";
    NO_GOLD = Illegal "no_gold" "Adventure Land: the seat has no gold to pay with.";
    NO_PARTY_THERE = Illegal "no_party_there" "Adventure Land: the seat has no party where the move starts.";
    NO_SUCH_DIE = Illegal "no_such_die" "Adventure Land: the fight has no die with that number.";
    PATH_BLOCKED = Illegal "path_blocked" "Adventure Land: a move may not pass a creature or the water sprite.";
    SWORD_NOT_HELD = Illegal "sword_not_held" "Adventure Land: the seat does not hold the swords that it names.";
    TOO_MANY_SWORDS = Illegal "too_many_swords" "Adventure Land: a fight takes at most three swords.";
    WRONG_DIRECTION = Illegal "wrong_direction" "Adventure Land: a move is a straight line, south or east.";
}

/// Something that a seat does in Adventure Land.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = AdventureLandAction)]
#[non_exhaustive]
pub enum Action {
    /// Moves a party in a straight line, south or east.
    #[schema(examples(json!({"type": "move", "from": "west-3", "to": "J3"})))]
    Move { from: Space, to: Cell },
    /// Passes up the turn's remaining moves. Only under `rulebook`.
    #[schema(examples(json!({"type": "end_turn"})))]
    EndTurn {},
    /// Commits none to three swords to the fight, and rolls a die for each.
    #[schema(examples(json!({"type": "fight", "swords": [1, 3]})))]
    Fight {
        /// Their bonuses, each from 0 to 3, in any order.
        #[serde(deserialize_with = "swords")]
        #[schema(value_type = Vec<u16>)]
        swords: Values,
    },
    /// Spends a herb, to add its value to the party's strength.
    #[schema(examples(json!({"type": "spend_herb", "value": 4})))]
    SpendHerb {
        #[serde(deserialize_with = "herb")]
        #[schema(minimum = 2, maximum = 4)]
        value: u8,
    },
    /// Spends a gold, to add 1 to the party's strength.
    #[schema(examples(json!({"type": "spend_gold"})))]
    SpendGold {},
    /// Spends a gold, to roll one die again. The new face stands.
    #[schema(examples(json!({"type": "reroll", "die": 0})))]
    Reroll {
        /// Which of the fight's dice, from 0.
        die: u8,
    },
    /// Loses the fight without spending any more.
    #[schema(examples(json!({"type": "give_up"})))]
    GiveUp {},
}

fn swords<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Values, D::Error> {
    let read = |bonus| match SWORDS.copies(bonus) {
        0 => Err(D::Error::custom(format_args!("`swords` are bonuses of 0 to 3, not {bonus}"))),
        _ => Ok(bonus),
    };
    Vec::deserialize(deserializer)?.into_iter().map(read).collect()
}

fn herb<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    match u8::deserialize(deserializer)? {
        value if HERBS.copies(value) > 0 => Ok(value),
        value => Err(D::Error::custom(format_args!("a herb's `value` is 2 to 4, not {value}"))),
    }
}
