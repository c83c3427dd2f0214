//! What a seat can do, and why it can be refused. Actions are hashed into logs, and never change.

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::card::{Card, Cards};
use super::sets::Attack;
use super::wood::{Enhancements, OnceOnly, WoodCard};
use crate::json::unmasked;

reasons! {
    CARD_NOT_IN_HAND = Illegal "card_not_in_hand" "Dragonwood: the seat does not hold the card.";
    DUPLICATE_CARD = Illegal "duplicate_card" "Dragonwood: a card or an enhancement is named twice.";
    ENHANCEMENT_NOT_ALLOWED = Illegal "enhancement_not_allowed" "Dragonwood: no enhancement helps against an enhancement, or with a dragon spell.";
    ENHANCEMENT_NOT_HELD = Illegal "enhancement_not_held" "Dragonwood: the seat does not hold the enhancement.";
    NO_CARDS = Illegal "no_cards" "Dragonwood: an attempt needs a card or the potion.";
    NOT_A_DRAGON = Illegal "not_a_dragon" "Dragonwood: a dragon spell works only on a dragon.";
    NOT_A_SET = Illegal "not_a_set" "Dragonwood: the cards do not form the set that the attack asks for.";
    SPELL_NOT_ENABLED = Illegal "spell_not_enabled" "Dragonwood: the game was created without the `dragon_spell` option.";
    TARGET_NOT_IN_LANDSCAPE = Illegal "target_not_in_landscape" "Dragonwood: the target is not in the Landscape.";
    TOO_MANY_DICE = Illegal "too_many_dice" "Dragonwood: an attempt rolls at most six dice.";
}

/// Something that a seat does in Dragonwood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[schema(as = DragonwoodAction)]
#[non_exhaustive]
pub enum Action {
    /// Draws one Adventure card, as the whole turn.
    #[schema(examples(json!({"type": "reload"})))]
    Reload {},
    /// Plays a set of cards for dice, to capture a card of the Landscape.
    #[schema(examples(json!({"type": "capture", "target": "fire_ants", "attack": "strike",
        "cards": ["red-4", "blue-4"], "use": []})))]
    Capture {
        target: WoodCard,
        attack: Attack,
        /// From the hand, in any order.
        #[schema(value_type = Vec<Card>)]
        cards: NamedCards,
        /// The once-only enhancements to spend, in any order.
        #[serde(default, rename = "use")]
        #[schema(value_type = Vec<OnceOnly>)]
        spend: NamedEnhancements,
    },
    /// Discards a card: after a miss, over the hand limit, or in a thunder storm.
    #[schema(examples(json!({"type": "discard", "card": "red-4"})))]
    Discard { card: Card },
    /// Picks the card to give away in a wind storm.
    #[schema(examples(json!({"type": "give", "card": "red-4"})))]
    Give {
        /// Must be given. In an event it is `null` for all but the giver.
        #[serde(deserialize_with = "unmasked")]
        #[schema(required)]
        card: Option<Card>,
    },
}

/// The cards that an action names. A repeated card is recorded here and refused by the rules, since
/// the JSON is well formed. The struct is packed because hundreds are listed at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "Cards")]
#[repr(Rust, packed)]
pub struct NamedCards {
    pub(super) set: Cards,
    pub(super) repeated: bool,
}

impl NamedCards {
    /// The cards, each once, in card order.
    pub fn iter(self) -> impl Iterator<Item = Card> {
        Cards::from(self).iter()
    }
}

impl From<Cards> for NamedCards {
    fn from(set: Cards) -> Self {
        Self { set, repeated: false }
    }
}

impl From<NamedCards> for Cards {
    fn from(named: NamedCards) -> Self {
        named.set
    }
}

impl<'de> Deserialize<'de> for NamedCards {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = Vec::<Card>::deserialize(deserializer)?;
        let set: Cards = named.iter().copied().collect();
        Ok(Self { set, repeated: usize::from(set.len()) < named.len() })
    }
}

/// The enhancements that an action names, with a repeat noted as for [`NamedCards`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct NamedEnhancements {
    pub(super) set: Enhancements,
    #[serde(skip)]
    pub(super) repeated: bool,
}

impl NamedEnhancements {
    /// The enhancements, each once, in table order.
    pub fn iter(self) -> impl Iterator<Item = WoodCard> {
        self.set.iter()
    }
}

impl From<Enhancements> for NamedEnhancements {
    fn from(set: Enhancements) -> Self {
        Self { set, repeated: false }
    }
}

impl<'de> Deserialize<'de> for NamedEnhancements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let named = Vec::<OnceOnly>::deserialize(deserializer)?;
        let set = named.iter().fold(Enhancements::NONE, |set, &card| set.with(card.into()));
        Ok(Self { set, repeated: set.iter().count() < named.len() })
    }
}
