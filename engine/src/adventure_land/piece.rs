//! The pieces that terrain cards bring, and the stacks that they come from.

use std::iter::repeat_n;
use std::ops::{Add, Index, IndexMut, Sub};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use crate::Ruleset;
use crate::pile::Pile;

/// Something that lies on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AdventureLandPieceKind)]
#[non_exhaustive]
pub enum Piece {
    Herb,
    Sword,
    Gold,
    Companion,
    Creature,
}

impl Piece {
    pub(super) const fn name(self) -> &'static str {
        ["herb", "sword", "gold", "companion", "creature"][self as usize]
    }
}

/// The values of some pieces of one kind. Gold and companions have the value 0.
pub(super) type Stack = Pile<u8, 30>;

/// For each kind, the pieces yet to be placed, the boxed ones included.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stacks([Stack; 5]);

impl Index<Piece> for Stacks {
    type Output = Stack;

    fn index(&self, piece: Piece) -> &Stack {
        &self.0[piece as usize]
    }
}

impl IndexMut<Piece> for Stacks {
    fn index_mut(&mut self, piece: Piece) -> &mut Stack {
        &mut self.0[piece as usize]
    }
}

pub(super) const SWORDS: Values = Values([7, 7, 7, 7, 0]);
pub(super) const HERBS: Values = Values([0, 0, 7, 7, 6]);

/// The strength of each creature, rising.
pub(super) const fn creatures(ruleset: Ruleset) -> [u8; 14] {
    match ruleset {
        Ruleset::House => [0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4],
        Ruleset::Rulebook => [8, 8, 8, 8, 10, 10, 10, 10, 12, 12, 12, 14, 14, 16],
    }
}

pub(super) const fn creature_points(strength: u8, ruleset: Ruleset) -> u8 {
    match ruleset {
        Ruleset::House => strength,
        Ruleset::Rulebook => strength / 2,
    }
}

/// How many companions, and how many swords, start in the box.
pub(super) const fn boxed(seats: u8) -> u8 {
    match seats {
        2 => 8,
        3 => 5,
        _ => 2,
    }
}

/// Some swords or some herbs, counted by value. They are written as a rising list of values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values([u8; 5]);

impl Values {
    pub(super) const NONE: Self = Self([0; 5]);

    pub(super) fn one(value: u8) -> Self {
        Self([0, 1, 2, 3, 4].map(|kind| u8::from(kind == value)))
    }

    pub(super) fn copies(self, value: u8) -> u8 {
        self.0.get(usize::from(value)).copied().unwrap_or(0)
    }

    /// How many pieces there are.
    pub fn len(self) -> u8 {
        self.0.into_iter().fold(0, u8::saturating_add)
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The fewest pieces that hold both these and `other`.
    pub(super) fn union(self, other: Self) -> Self {
        self + (other - self)
    }

    pub(super) fn sum(self) -> u8 {
        self.iter().fold(0, u8::saturating_add)
    }

    /// Each value that there is, once, rising.
    pub(super) fn distinct(self) -> impl Iterator<Item = u8> {
        (0..5).filter(move |&value| self.copies(value) > 0)
    }

    /// Their values, rising.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..).zip(self.0).flat_map(|(value, copies)| repeat_n(value, copies.into()))
    }
}

impl Add for Values {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|value| self.0[value].saturating_add(other.0[value])))
    }
}

impl Sub for Values {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|value| self.0[value].saturating_sub(other.0[value])))
    }
}

impl FromIterator<u8> for Values {
    fn from_iter<I: IntoIterator<Item = u8>>(values: I) -> Self {
        values.into_iter().map(Self::one).fold(Self::NONE, Add::add)
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let values = Vec::<u8>::deserialize(deserializer)?;
        match values.iter().find(|&&value| Self::one(value).is_empty()) {
            Some(value) => Err(D::Error::custom(format_args!("no piece has the value {value}"))),
            None => Ok(values.into_iter().collect()),
        }
    }
}
