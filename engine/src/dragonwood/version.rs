//! The limits that belong to a rules version. Those of a released version never change.

use std::ops::RangeInclusive;

#[derive(PartialEq)]
pub(super) struct Version {
    pub number: u16,
    pub seats: RangeInclusive<u8>,
    pub hand_limit: u8,
    pub boxed_cards: RangeInclusive<u8>,
    pub deck_passes: RangeInclusive<u8>,
}

const FIRST: Version =
    Version { number: 1, seats: 2..=4, hand_limit: 9, boxed_cards: 0..=20, deck_passes: 1..=9 };

/// The version that new games get.
pub(super) const NEWEST: &Version = &FIRST;

const ALL: &[Version] = &[
    FIRST,
    // Lets the tests show that each game is read and folded by its own version.
    #[cfg(test)]
    Version { number: 2, seats: 2..=3, hand_limit: 6, boxed_cards: 0..=10, deck_passes: 1..=12 },
];

impl Version {
    pub fn find(number: u16) -> Option<&'static Self> {
        ALL.iter().find(|version| version.number == number)
    }

    /// A version that the caller has already found to exist.
    pub fn known(number: u16) -> &'static Self {
        Self::find(number).expect("an unknown version is refused before a title is asked to use it")
    }
}
