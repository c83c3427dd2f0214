//! What can happen in Dragonwood. Outcomes are hashed into logs, and never change.

use serde::Serialize;
use tinyvec::ArrayVec;
use utoipa::ToSchema;

use super::card::{Card, Cards};
use super::sets::Attack;
use super::wood::{Enhancements, OnceOnly, WoodCard};
use crate::{Seat, Viewer};

/// Why a card is discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodDiscardReason)]
pub enum DiscardReason {
    Miss,
    HandLimit,
    ThunderStorm,
}

/// The Lucky Mushroom's second roll of one die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = DragonwoodReroll)]
pub struct Reroll {
    /// Which of `dice`, from 0.
    pub(super) die: u8,
    /// Its new face, which stands.
    pub(super) face: u8,
}

/// Something that happened in Dragonwood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schema(as = DragonwoodOutcome)]
pub enum Outcome {
    /// A seat took an Adventure card into its hand.
    #[schema(examples(json!({"type": "card_drawn", "seat": 1, "card": "red-4"})))]
    CardDrawn {
        seat: Seat,
        /// `null` for all but that seat.
        #[schema(required)]
        card: Option<Card>,
    },
    /// A seat drew a ladybug, which goes to the discard pile and is replaced.
    #[schema(examples(json!({"type": "ladybug_drawn", "seat": 1, "replacements": 2})))]
    LadybugDrawn { seat: Seat, replacements: u8 },
    /// The last card of the Adventure deck was taken.
    #[schema(examples(json!({"type": "pass_ended", "passes": 1})))]
    PassEnded {
        /// How many passes are now over.
        passes: u16,
    },
    /// The discard pile was shuffled to make a new Adventure deck.
    #[schema(examples(json!({"type": "discards_shuffled", "size": 51})))]
    DiscardsShuffled { size: u8 },
    /// The last pass is over: after this turn, each seat has one more.
    #[schema(examples(json!({"type": "last_round_announced", "last_turn": 96})))]
    LastRoundAnnounced { last_turn: u16 },
    /// A seat rolled for a capture. Its cards go to the discard pile on a hit or a dragon spell,
    /// and otherwise stay in the hand.
    #[schema(examples(json!({"type": "attack_rolled", "seat": 0, "target": "fire_ants",
        "attack": "strike", "cards": ["red-4", "blue-4"], "use": [], "dice": [2, 3],
        "bonus": 2, "total": 7, "needed": 7, "hit": true})))]
    AttackRolled {
        seat: Seat,
        target: WoodCard,
        attack: Attack,
        #[schema(value_type = Vec<Card>)]
        cards: Cards,
        /// The once-only enhancements that left the game.
        #[serde(rename = "use")]
        #[schema(value_type = Vec<OnceOnly>)]
        spent: Enhancements,
        /// The faces as first rolled.
        #[schema(value_type = Vec<u16>)]
        dice: ArrayVec<[u8; 6]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        reroll: Option<Reroll>,
        /// What enhancements added.
        bonus: u8,
        /// The dice as they ended up, and the bonus.
        total: u8,
        needed: u8,
        hit: bool,
    },
    /// A seat took a card from the Landscape.
    #[schema(examples(json!({"type": "card_captured", "seat": 0, "card": "fire_ants", "points": 2})))]
    CardCaptured { seat: Seat, card: WoodCard, points: u8 },
    /// A seat put a card on the discard pile.
    #[schema(examples(json!({"type": "card_discarded", "seat": 0, "card": "red-4", "reason": "miss"})))]
    CardDiscarded { seat: Seat, card: Card, reason: DiscardReason },
    /// A creature or an enhancement joined the end of the Landscape.
    #[schema(examples(json!({"type": "card_revealed", "card": "hungry_bear"})))]
    CardRevealed { card: WoodCard },
    /// An event was turned during the `rulebook` set-up, and is shuffled back.
    #[schema(examples(json!({"type": "event_set_aside", "card": "quicksand"})))]
    EventSetAside { card: WoodCard },
    /// An event was turned. It is resolved, and leaves the game.
    #[schema(examples(json!({"type": "event_revealed", "card": "wind_storm"})))]
    EventRevealed { card: WoodCard },
    /// Quicksand took an enhancement from the Landscape.
    #[schema(examples(json!({"type": "card_sunk", "card": "silver_sword"})))]
    CardSunk { card: WoodCard },
    /// A seat picked its card for a wind storm. The card stays in the hand until all have picked.
    #[schema(examples(json!({"type": "gift_picked", "seat": 1, "card": null})))]
    GiftPicked {
        seat: Seat,
        /// `null` for all but that seat.
        #[schema(required)]
        card: Option<Card>,
    },
    /// A wind storm moved a card between two hands.
    #[schema(examples(json!({"type": "gift_passed", "seat": 1, "receiver": 0, "card": "blue-9"})))]
    GiftPassed {
        /// The giver.
        seat: Seat,
        receiver: Seat,
        /// `null` for all but the giver and the receiver.
        #[schema(required)]
        card: Option<Card>,
    },
}

impl Outcome {
    pub(super) fn masked(mut self, viewer: Viewer) -> Self {
        match &mut self {
            Self::CardDrawn { seat, card } | Self::GiftPicked { seat, card } => {
                *card = card.filter(|_| viewer.knows(*seat));
            }
            Self::GiftPassed { seat, receiver, card } => {
                *card = card.filter(|_| viewer.knows(*seat) || viewer.knows(*receiver));
            }
            Self::LadybugDrawn { .. }
            | Self::PassEnded { .. }
            | Self::DiscardsShuffled { .. }
            | Self::LastRoundAnnounced { .. }
            | Self::AttackRolled { .. }
            | Self::CardCaptured { .. }
            | Self::CardDiscarded { .. }
            | Self::CardRevealed { .. }
            | Self::EventSetAside { .. }
            | Self::EventRevealed { .. }
            | Self::CardSunk { .. } => {}
        }
        self
    }
}
