//! Adventure cards. Their names are hashed into logs, and never change.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) const COLOURS: [&str; 5] = ["red", "orange", "yellow", "green", "blue"];
pub(super) const NUMBERS: u8 = 12;
pub(super) const LADYBUGS: u8 = 4;

macro_rules! names {
    ($($colour:literal),*) => {
        [$(
            concat!($colour, "-1"), concat!($colour, "-2"), concat!($colour, "-3"),
            concat!($colour, "-4"), concat!($colour, "-5"), concat!($colour, "-6"),
            concat!($colour, "-7"), concat!($colour, "-8"), concat!($colour, "-9"),
            concat!($colour, "-10"), concat!($colour, "-11"), concat!($colour, "-12"),
        )* "ladybug"]
    };
}

/// In card order.
const NAMES: [&str; 61] = names!("red", "orange", "yellow", "green", "blue");

/// The colour of an Adventure card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Colour {
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
}

/// An Adventure card, by its place in card order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Card(u8);

string_schema!(Card as "DragonwoodCard", "An Adventure card.", enum_values(NAMES));

impl Card {
    pub(super) const LADYBUG: Self = Self(60);

    /// The card's colour and its number, from 1 to 12. A ladybug has neither.
    pub fn face(self) -> Option<(Colour, u8)> {
        let colours = [Colour::Red, Colour::Orange, Colour::Yellow, Colour::Green, Colour::Blue];
        Some((*colours.get(usize::from(self.colour()))?, self.number()))
    }

    /// The colour's place in [`COLOURS`].
    pub(super) const fn colour(self) -> u8 {
        self.0 / NUMBERS
    }

    /// From 1 to 12.
    pub(super) const fn number(self) -> u8 {
        self.0 % NUMBERS + 1
    }

    const fn name(self) -> &'static str {
        NAMES[self.0 as usize]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Card {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        NAMES.iter().position(|known| *known == name).map(|at| Self(at as u8)).ok_or_else(|| {
            D::Error::custom(format_args!("unknown card {name:?}; cards are written like `red-4`"))
        })
    }
}

/// A set of cards, which iterates in card order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cards(u64);

impl Cards {
    pub(super) const NONE: Self = Self(0);
    /// Every card but the ladybugs.
    pub(super) const NUMBERED: Self = Self((1 << 60) - 1);
    const ONE_COLOUR: u64 = (1 << NUMBERS) - 1;
    const ONE_NUMBER: u64 = 1 | 1 << 12 | 1 << 24 | 1 << 36 | 1 << 48;

    /// How many cards there are.
    pub const fn len(self) -> u8 {
        self.0.count_ones() as u8
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) const fn has(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    pub(super) const fn first(self) -> Option<Card> {
        if self.is_empty() { None } else { Some(Card(self.0.trailing_zeros() as u8)) }
    }

    pub(super) const fn of_colour(self, colour: u8) -> Self {
        Self(self.0 & Self::ONE_COLOUR << (colour * NUMBERS))
    }

    /// None, for a number past 12.
    pub(super) const fn of_number(self, number: u8) -> Self {
        if number > NUMBERS { Self::NONE } else { Self(self.0 & Self::ONE_NUMBER << (number - 1)) }
    }

    /// The cards that have these numbers in each colour, with bit 0 for the number 1.
    pub(super) fn from_numbers(colours: [u16; COLOURS.len()]) -> Self {
        let add = |bits, &numbers| bits << NUMBERS | u64::from(numbers) & Self::ONE_COLOUR;
        Self(colours.iter().rev().fold(0, add))
    }

    /// The numbers that occur, with bit 0 for the number 1.
    pub(super) const fn numbers(self) -> u16 {
        let bits = self.0;
        ((bits | bits >> 12 | bits >> 24 | bits >> 36 | bits >> 48) & Self::ONE_COLOUR) as u16
    }

    /// The cards, in card order.
    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let card = self.first()?;
            self.0 &= self.0 - 1;
            Some(card)
        })
    }

    /// Every subset but the empty one.
    pub(super) fn subsets(self) -> impl Iterator<Item = Self> {
        let mut subset = 0u64;
        std::iter::from_fn(move || {
            subset = subset.wrapping_sub(self.0) & self.0;
            (subset != 0).then_some(Self(subset))
        })
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Self {
        Self(1 << card.0)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards.into_iter().fold(Self::NONE, |set, card| set | card)
    }
}

impl<T: Into<Self>> BitOr<T> for Cards {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl BitAnd for Cards {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<T: Into<Self>> Sub<T> for Cards {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}

impl Serialize for Cards {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Cards {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Vec::<Card>::deserialize(deserializer)?.into_iter().collect())
    }
}
