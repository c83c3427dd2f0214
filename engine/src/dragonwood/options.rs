//! Dragonwood's options.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::version::{NEWEST, Version};
use crate::catalogue::{OptionInfo, OptionValues};
use crate::refusal::INVALID_FIELD;
use crate::title::required;
use crate::{Refusal, Ruleset};

/// A number that only the rulebook has.
struct RulebookOption {
    id: &'static str,
    summary: &'static str,
    range: fn(&Version) -> &RangeInclusive<u8>,
    /// For 2, 3 and 4 seats.
    defaults: [u8; 3],
}

const BOXED_CARDS: RulebookOption = RulebookOption {
    id: "boxed_cards",
    summary: "Dragonwood cards left in the box. More makes a shorter game.",
    range: |version| &version.boxed_cards,
    defaults: [12, 10, 8],
};

const DECK_PASSES: RulebookOption = RulebookOption {
    id: "deck_passes",
    summary: "Passes through the Adventure deck before the last round.",
    range: |version| &version.deck_passes,
    defaults: [2; 3],
};

impl RulebookOption {
    fn default(&self, ruleset: Ruleset, seats: u8) -> Option<u8> {
        (ruleset == Ruleset::Rulebook).then(|| self.defaults[usize::from(seats) - 2])
    }

    fn check(
        &self,
        given: Option<u8>,
        version: &Version,
        ruleset: Ruleset,
    ) -> Result<Option<u8>, Refusal> {
        let field = &format!("options.{}", self.id);
        if ruleset == Ruleset::House {
            if given.is_some() {
                refuse!(INVALID_FIELD, about field, "`{field}` belongs to the `rulebook` rule set");
            }
            return Ok(None);
        }
        let (value, range) = (required(self.id, given)?, (self.range)(version));
        if !range.contains(&value) {
            let (min, max) = (range.start(), range.end());
            refuse!(INVALID_FIELD, about field, "`{field}` is {min} to {max}, not {value}");
        }
        Ok(Some(value))
    }

    fn info(&self) -> OptionInfo {
        let (min, max) = (self.range)(NEWEST).clone().into_inner();
        let values = OptionValues::Integer { min, max, defaults: self.defaults.to_vec() };
        OptionInfo { id: self.id, summary: self.summary, rulesets: vec![Ruleset::Rulebook], values }
    }
}

/// The options of a new game of Dragonwood.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = DragonwoodChoices, examples(json!({"dragon_spell": true})))]
pub struct Choices {
    /// Allows a fourth attack, against dragons. Off by default.
    dragon_spell: Option<bool>,
    /// `rulebook` only: cards left in the box. By default 12, 10 or 8 for 2, 3 or 4 seats.
    #[schema(maximum = 20)]
    boxed_cards: Option<u8>,
    /// `rulebook` only: passes through the Adventure deck. 2 by default.
    #[schema(minimum = 1, maximum = 9)]
    deck_passes: Option<u8>,
}

/// The options of a game of Dragonwood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = DragonwoodOptions)]
pub struct Options {
    /// Whether the fourth attack is allowed.
    pub(super) dragon_spell: bool,
    /// Cards left in the box. Only under `rulebook`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub(super) boxed_cards: Option<u8>,
    /// Passes through the Adventure deck before the last round. Only under `rulebook`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub(super) deck_passes: Option<u8>,
}

impl Choices {
    pub(super) fn with_defaults(self, ruleset: Ruleset, seats: u8) -> Self {
        Self {
            dragon_spell: self.dragon_spell.or(Some(false)),
            boxed_cards: self.boxed_cards.or(BOXED_CARDS.default(ruleset, seats)),
            deck_passes: self.deck_passes.or(DECK_PASSES.default(ruleset, seats)),
        }
    }

    pub(super) fn check(self, version: &Version, ruleset: Ruleset) -> Result<Options, Refusal> {
        Ok(Options {
            dragon_spell: required("dragon_spell", self.dragon_spell)?,
            boxed_cards: BOXED_CARDS.check(self.boxed_cards, version, ruleset)?,
            deck_passes: DECK_PASSES.check(self.deck_passes, version, ruleset)?,
        })
    }
}

impl Options {
    pub(super) fn info() -> Vec<OptionInfo> {
        let dragon_spell = OptionInfo {
            id: "dragon_spell",
            summary: "Allows a fourth attack on dragons: a run of three in one colour, and two dice to reach 6.",
            rulesets: vec![Ruleset::House, Ruleset::Rulebook],
            values: OptionValues::Boolean { default: false },
        };
        vec![dragon_spell, BOXED_CARDS.info(), DECK_PASSES.info()]
    }
}
