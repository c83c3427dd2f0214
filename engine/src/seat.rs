//! Seats, turns and viewers.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

/// A place at the table, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(transparent)]
pub struct Seat(u8);

impl Seat {
    /// The most seats that any game has.
    pub const MOST: u8 = 4;

    /// The seat with this number, if a table can have it.
    pub const fn new(number: u8) -> Option<Self> {
        if number < Self::MOST { Some(Self(number)) } else { None }
    }

    /// The seat's number.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The seat's number, for indexing.
    pub const fn index(self) -> usize {
        (self.0 % Self::MOST) as usize
    }

    /// The seats of a table of `seats`, rising.
    pub fn all(seats: u8) -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..seats.min(Self::MOST)).map(Self)
    }

    /// The seat `steps` later in turn order at a table of `seats`, going round at most once.
    pub(crate) const fn after(self, steps: u8, seats: u8) -> Self {
        let seat = self.0 + steps;
        Self(if seat < seats { seat } else { seat - seats })
    }

    /// Every seat of a table of `seats` in turn order, from this one on.
    pub(crate) fn round(self, seats: u8) -> impl Iterator<Item = Self> {
        (0..seats).map(move |steps| self.after(steps, seats))
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Seat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = u8::deserialize(deserializer)?;
        Self::new(number).ok_or_else(|| {
            D::Error::custom(format_args!("no game has a seat {number}; seats count from 0"))
        })
    }
}

/// The turn under way. Set-up is turn 0, and belongs to the first seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Turn {
    /// Counts all seats' turns, from 1.
    pub number: u16,
    /// Whose turn it is. Other seats may still be waited on.
    pub seat: Seat,
}

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u8);

impl Seats {
    /// No seat.
    pub const NONE: Self = Self(0);

    /// Whether `seat` is in the set.
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    /// Whether the set is empty.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seats, rising.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let mut left = self;
        std::iter::from_fn(move || {
            let first = Seat::new(left.0.trailing_zeros() as u8)?;
            left = left.without(first);
            Some(first)
        })
    }

    pub(crate) const fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat.0))
    }
}

impl From<Seat> for Seats {
    fn from(seat: Seat) -> Self {
        Self(1 << seat.0)
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat.0))
    }
}

impl Serialize for Seats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// One value for each seat that a table can have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PerSeat<T>(pub [T; Seat::MOST as usize]);

impl<T> PerSeat<T> {
    pub fn from_fn(mut value: impl FnMut(Seat) -> T) -> Self {
        Self(std::array::from_fn(|number| value(Seat(number as u8))))
    }
}

impl<T> Index<Seat> for PerSeat<T> {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self.0[seat.index()]
    }
}

impl<T> IndexMut<Seat> for PerSeat<T> {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self.0[seat.index()]
    }
}

/// Who is looking at a game, which decides what is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// Sees what is public, and the seat's own secrets.
    Seat(Seat),
    /// Sees what is public.
    Spectator,
    /// Sees everything, the order of the decks included.
    All,
}

impl Viewer {
    /// Whether this viewer may know the secrets of `seat`.
    pub fn knows(self, seat: Seat) -> bool {
        self == Self::All || self == Self::Seat(seat)
    }
}
