//! How close a hand is to large sets.

use crate::dragonwood::card::Cards;
use crate::dragonwood::sets::Pattern;

/// The sets of one pattern in a hand.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The size of the largest.
    pub longest: u8,
    /// How many cards join on to another.
    pub links: u8,
}

impl Pattern {
    #[inline]
    pub(super) fn shape(self, hand: Cards) -> Shape {
        match self {
            Self::Run => runs(hand.numbers().into()),
            Self::RunInOneColour => runs(spaced(hand)),
            Self::OneNumber => {
                // The numbers that are held at least once, twice, and so on.
                let mut held = [0; 5];
                for row in rows(hand) {
                    for times in (1..held.len()).rev() {
                        held[times] |= held[times - 1] & row;
                    }
                    held[0] |= row;
                }
                let longest = held.iter().map(|&numbers| u8::from(numbers != 0)).sum();
                Shape { longest, links: hand.len() - held[0].count_ones() as u8 }
            }
            Self::OneColour => {
                let sizes = rows(hand).map(|row| row.count_ones() as u8);
                let links = sizes.iter().map(|size| size.saturating_sub(1)).sum();
                Shape { longest: sizes.into_iter().fold(0, u8::max), links }
            }
        }
    }
}

/// The numbers held in each colour.
fn rows(hand: Cards) -> [u16; 5] {
    [0, 1, 2, 3, 4].map(|colour| hand.of_colour(colour).numbers())
}

/// The colours side by side, with a gap so that no run leads from one into the next.
fn spaced(hand: Cards) -> u64 {
    rows(hand).into_iter().fold(0, |all, row| all << 13 | u64::from(row))
}

fn runs(mut starts: u64) -> Shape {
    let links = (starts & starts >> 1).count_ones() as u8;
    let mut longest = 0;
    while starts != 0 {
        starts &= starts >> 1;
        longest += 1;
    }
    Shape { longest, links }
}
