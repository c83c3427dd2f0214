//! The sets of Adventure cards that earn dice.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::card::Cards;
use super::dice::MAX_DICE;
use crate::Ruleset;

/// A way to attempt a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodAttack)]
#[non_exhaustive]
pub enum Attack {
    Strike,
    Stomp,
    Scream,
    DragonSpell,
}

impl Attack {
    /// The attacks that every card has a value for, in the order printed.
    pub(super) const ORDINARY: [Self; 3] = [Self::Strike, Self::Stomp, Self::Scream];

    pub(super) const fn pattern(self, ruleset: Ruleset) -> Pattern {
        match (ruleset, self) {
            (Ruleset::House, Self::Strike) | (Ruleset::Rulebook, Self::Stomp) => Pattern::OneNumber,
            (Ruleset::House, Self::Scream) | (Ruleset::Rulebook, Self::Strike) => Pattern::Run,
            (Ruleset::House, Self::Stomp) | (_, Self::DragonSpell) => Pattern::RunInOneColour,
            (Ruleset::Rulebook, Self::Scream) => Pattern::OneColour,
        }
    }

    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Strike => "Strike",
            Self::Stomp => "Stomp",
            Self::Scream => "Scream",
            Self::DragonSpell => "dragon spell",
        }
    }
}

/// What the cards of a set have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodPattern)]
pub enum Pattern {
    OneNumber,
    OneColour,
    Run,
    RunInOneColour,
}

/// Whether some cards form a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fit {
    /// They do, with or without the potion.
    Whole,
    /// They do if the potion fills the gap in their run, or is the only card.
    WithPotion,
}

impl Pattern {
    pub(super) const fn describe(self) -> &'static str {
        match self {
            Self::OneNumber => "cards of one number",
            Self::OneColour => "cards of one colour",
            Self::Run => "a run of consecutive numbers",
            Self::RunInOneColour => "a run of consecutive numbers in one colour",
        }
    }

    pub(super) fn fit(self, cards: Cards) -> Option<Fit> {
        let Some(first) = cards.first() else { return Some(Fit::WithPotion) };
        let one_colour = cards.of_colour(first.colour()) == cards;
        match self {
            Self::OneNumber => (cards.of_number(first.number()) == cards).then_some(Fit::Whole),
            Self::OneColour => one_colour.then_some(Fit::Whole),
            Self::Run => run_fit(cards),
            Self::RunInOneColour => run_fit(cards).filter(|_| one_colour),
        }
    }

    /// Offers each set of up to six cards in `hand` once, and with `potion` also those that need it.
    #[inline]
    pub(super) fn sets(self, hand: Cards, potion: bool, mut offer: impl FnMut(Cards, Fit)) {
        if potion {
            offer(Cards::NONE, Fit::WithPotion);
        }
        let mut rest = hand;
        while let Some(first) = rest.first() {
            let group = match self {
                Self::OneNumber => rest.of_number(first.number()),
                Self::OneColour | Self::RunInOneColour => rest.of_colour(first.colour()),
                Self::Run => rest,
            };
            rest = rest - group;
            if matches!(self, Self::OneNumber | Self::OneColour) {
                let sets = group.subsets().filter(|set| set.len() <= MAX_DICE);
                sets.for_each(|set| offer(set, Fit::Whole));
            } else {
                for lowest in group.iter() {
                    runs(group, lowest.into(), lowest.number(), Fit::Whole, potion, &mut offer);
                }
            }
        }
    }
}

fn run_fit(cards: Cards) -> Option<Fit> {
    let numbers = cards.numbers();
    let span = u16::BITS - numbers.leading_zeros() - numbers.trailing_zeros();
    let each_once = numbers.count_ones() == u32::from(cards.len());
    match span - numbers.count_ones() {
        0 if each_once => Some(Fit::Whole),
        1 if each_once => Some(Fit::WithPotion),
        _ => None,
    }
}

/// Offers `run`, which reaches `highest`, and every way to carry it upwards from `cards`.
fn runs(
    cards: Cards,
    run: Cards,
    highest: u8,
    fit: Fit,
    potion: bool,
    offer: &mut impl FnMut(Cards, Fit),
) {
    offer(run, fit);
    if run.len() == MAX_DICE {
        return;
    }
    for next in cards.of_number(highest + 1).iter() {
        runs(cards, run | next, highest + 1, fit, potion, offer);
    }
    if potion && fit == Fit::Whole {
        for next in cards.of_number(highest + 2).iter() {
            runs(cards, run | next, highest + 2, Fit::WithPotion, potion, offer);
        }
    }
}
