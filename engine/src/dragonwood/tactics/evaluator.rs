//! What cards are worth in points, given how much of the game is left.

use crate::Ruleset;
use crate::dragonwood::Dragonwood;
use crate::dragonwood::card::Cards;
use crate::dragonwood::sets::Attack;
use crate::dragonwood::wood::{Enhancements, Kind, WoodCard};

/// Found by self-play. Arrays are for a Strike, a Stomp and a Scream.
struct Weights {
    /// Any card in the hand.
    card: f32,
    /// Each card that joins on to another.
    link: [f32; 3],
    /// Each card in the largest set.
    longest: [f32; 3],
    /// A reload, with room in the hand and without. The first is more than a card, since a set
    /// that waits can grow.
    reload: [f32; 2],
    /// A lasting +2 to one attack, for each turn left.
    weapon: [f32; 3],
    /// The unicorn, the cloak and the mushroom, for each turn left.
    charm: [f32; 3],
    /// The bunny, the bolt and the potion.
    once: [f32; 3],
    /// Any creature, on top of its points.
    creature: f32,
    /// Over how many final turns a hand's value falls to 0.
    endgame_turns: f32,
}

const HOUSE: Weights = Weights {
    card: 0.5,
    link: [0.01, 0.08, 0.12],
    longest: [0.05, 0.13, 0.2],
    reload: [1.42, -0.45],
    weapon: [0.05, 0.1, 0.085],
    charm: [0.09, 0.185, 0.1],
    once: [1.15, 1.9, 1.5],
    creature: 0.25,
    endgame_turns: 10.0,
};

const RULEBOOK: Weights = Weights {
    card: 0.68,
    link: [0.01, 0.02, 0.03],
    longest: [0.07, 0.1, 0.18],
    reload: [1.7, -0.4],
    weapon: [0.07, 0.14, 0.11],
    charm: [0.1, 0.225, 0.115],
    once: [1.0, 2.0, 1.0],
    creature: 0.75,
    endgame_turns: 1.0,
};

/// After so many turns every prize grows with each turn, so that a game cannot stall on a
/// Landscape that nobody wants.
const STALL_TURN: u16 = 110;
const STALL_BONUS_PER_TURN: f32 = 0.08;

/// The current values of cards. They depend only on public information.
pub(super) struct Evaluator {
    ruleset: Ruleset,
    hand_limit: u8,
    weights: &'static Weights,
    /// The turns that each seat has left after this one.
    pub turns_left: f32,
    /// From 1 down to 0 in the last turn: the share of their worth that unplayed cards keep.
    pub hand_discount: f32,
    pub stall_bonus: f32,
}

impl Evaluator {
    pub fn new(game: &Dragonwood) -> Self {
        let weights = if game.ruleset == Ruleset::House { &HOUSE } else { &RULEBOOK };
        let turns_left = turns_left(game) / f32::from(game.seats);
        let hand_discount = (turns_left / weights.endgame_turns).min(1.0);
        let stall_bonus =
            f32::from(game.turn.number.saturating_sub(STALL_TURN)) * STALL_BONUS_PER_TURN;
        let (ruleset, hand_limit) = (game.ruleset, game.version.hand_limit);
        Self { ruleset, hand_limit, weights, turns_left, hand_discount, stall_bonus }
    }

    /// The least that a card in the hand is worth.
    pub fn card(&self) -> f32 {
        self.weights.card * self.hand_discount
    }

    pub fn hand(&self, hand: Cards) -> f32 {
        let Weights { card, link, longest, .. } = self.weights;
        let mut value = card * f32::from(hand.len());
        for (i, attack) in Attack::ORDINARY.into_iter().enumerate() {
            let shape = attack.pattern(self.ruleset).shape(hand);
            value +=
                link[i] * f32::from(shape.links) + longest[i] * f32::from(shape.longest.max(1));
        }
        value * self.hand_discount
    }

    pub fn reload(&self, hand: Cards) -> f32 {
        self.weights.reload[usize::from(hand.len() >= self.hand_limit)] * self.hand_discount
    }

    /// What capturing a card gains.
    pub fn prize(&self, card: WoodCard) -> f32 {
        let value = match card.kind() {
            Kind::Creature => f32::from(card.face().points) + self.weights.creature,
            _ => self.enhancement(card),
        };
        value + self.stall_bonus
    }

    /// What the bonus for the most creatures should come to, for a seat with this `lead` in them.
    pub fn bonus(&self, lead: f32) -> f32 {
        let uncertainty = 0.1 + 0.15 * self.turns_left;
        if self.ruleset == Ruleset::House { 0.0 } else { 2.7 * lead / (lead.abs() + uncertainty) }
    }

    pub fn enhancements(&self, held: Enhancements) -> f32 {
        held.iter().map(|card| self.enhancement(card)).sum()
    }

    pub fn enhancement(&self, card: WoodCard) -> f32 {
        let Weights { weapon, charm, once, .. } = self.weights;
        match card {
            WoodCard::SilverSword => weapon[0] * self.turns_left,
            WoodCard::BucketOfSpinach => weapon[1] * self.turns_left,
            WoodCard::GhostDisguise => weapon[2] * self.turns_left,
            WoodCard::MagicalUnicorn => charm[0] * self.turns_left,
            WoodCard::CloakOfDarkness => charm[1] * self.turns_left,
            WoodCard::LuckyMushroom => charm[2] * self.turns_left,
            WoodCard::FriendlyBunny => once[0] * self.hand_discount,
            WoodCard::LightningBolt => once[1] * self.hand_discount,
            _ => once[2] * self.hand_discount,
        }
    }
}

/// A guess at the turns to come after this one, counting all seats'.
pub(super) fn turns_left(game: &Dragonwood) -> f32 {
    const TURNS_PER_CAPTURE: f32 = 3.2;
    const TURNS_PER_DRAW: f32 = 1.3;
    const DRAWS_PER_PASS: f32 = 52.0;
    if let Some(last_turn) = game.last_turn {
        return f32::from(
            (last_turn - game.turn.number) / u16::from(game.seats) * u16::from(game.seats),
        );
    }
    let by_captures = f32::from(game.wood_deck.len() + 1) * TURNS_PER_CAPTURE;
    let Some(passes) = game.options.deck_passes else { return by_captures };
    let later_passes = f32::from(passes) - f32::from(game.passes) - 1.0;
    let draws = f32::from(game.adventure_deck.len()) + later_passes * DRAWS_PER_PASS;
    (draws * TURNS_PER_DRAW + f32::from(game.seats)).min(by_captures + 4.0 * TURNS_PER_CAPTURE)
}
