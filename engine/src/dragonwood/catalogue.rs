//! Dragonwood's entry in the catalogue.

use serde::Serialize;
use utoipa::ToSchema;

use super::Options;
use super::card::{COLOURS, LADYBUGS, NUMBERS};
use super::dice::MAX_DICE;
use super::sets::{Attack, Pattern};
use super::version::NEWEST;
use super::wood::{Kind, WoodCard};
use crate::Ruleset;
use crate::catalogue::{About, Term};

pub(super) fn about() -> About {
    About {
        name: "Dragonwood",
        publisher: "Gamewright",
        summary: "Collect sets of cards to earn dice, and roll them to capture creatures.",
        min_seats: *NEWEST.seats.start(),
        max_seats: *NEWEST.seats.end(),
        rulesets: vec![
            Term::new(
                "house",
                "Strike with one number, Stomp with a run in one colour, Scream with any run. All 42 cards are in play.",
            ),
            Term::new(
                "rulebook",
                "As published: Strike with any run, Stomp with one number, Scream with one colour. Some cards stay in the box.",
            ),
        ],
        options: Options::info(),
        endings: vec![
            Term::new("dragons", "Both dragons are captured."),
            Term::new("deck", "The Dragonwood deck has run out."),
            Term::new(
                "passes",
                "The round after the last pass through the Adventure deck is complete.",
            ),
            Term::new("turn_cap", "A thousand turns have been played."),
        ],
        score_lines: vec![
            Term::new("creatures", "Creatures captured"),
            Term::new("most_creatures", "Bonus for the most creatures"),
        ],
    }
}

/// Dragonwood's cards.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DragonwoodComponents)]
pub struct Components {
    /// The Adventure deck has a card `{colour}-{number}` for each colour and number.
    colours: Vec<&'static str>,
    /// Numbers run from 1 to this.
    numbers: u8,
    ladybugs: u8,
    hand_limit: u8,
    most_dice: u8,
    /// The set that each attack takes, under each rule set.
    attacks: Vec<AttackInfo>,
    /// The Dragonwood deck, in table order.
    cards: Vec<CardInfo>,
}

/// The set that an attack takes.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DragonwoodAttackInfo)]
pub struct AttackInfo {
    ruleset: Ruleset,
    attack: Attack,
    pattern: Pattern,
    summary: &'static str,
}

/// What is printed on a card of the Dragonwood deck.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = DragonwoodCardInfo)]
pub struct CardInfo {
    id: WoodCard,
    name: &'static str,
    kind: Kind,
    copies: u8,
    points: u8,
    /// The total that a Strike must reach. `null` for an event.
    #[schema(required)]
    strike: Option<u8>,
    /// The total that a Stomp must reach. `null` for an event.
    #[schema(required)]
    stomp: Option<u8>,
    /// The total that a Scream must reach. `null` for an event.
    #[schema(required)]
    scream: Option<u8>,
    /// `null` for a plain creature.
    #[schema(required)]
    effect: Option<&'static str>,
}

impl Components {
    pub(super) fn new() -> Self {
        let attacks = [Ruleset::House, Ruleset::Rulebook].into_iter().flat_map(|ruleset| {
            Attack::ORDINARY.map(|attack| {
                let pattern = attack.pattern(ruleset);
                AttackInfo { ruleset, attack, pattern, summary: pattern.describe() }
            })
        });
        let cards = WoodCard::ALL.iter().map(|&id| {
            let face = id.face();
            let [strike, stomp, scream] =
                face.values.map(|value| (face.kind != Kind::Event).then_some(value));
            let effect = Some(face.effect).filter(|effect| !effect.is_empty());
            let (name, kind, copies, points) = (face.name, face.kind, face.copies, face.points);
            CardInfo { id, name, kind, copies, points, strike, stomp, scream, effect }
        });
        Self {
            colours: COLOURS.to_vec(),
            numbers: NUMBERS,
            ladybugs: LADYBUGS,
            hand_limit: NEWEST.hand_limit,
            most_dice: MAX_DICE,
            attacks: attacks.collect(),
            cards: cards.collect(),
        }
    }
}
