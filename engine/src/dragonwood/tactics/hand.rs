//! How close a hand is to large sets.

use super::evaluator::Evaluator;
use crate::dragonwood::card::{COLOURS, Cards, NUMBERS};
use crate::dragonwood::dice::MAX_DICE;
use crate::dragonwood::sets::Pattern;

/// The cards of a set, and what playing them takes from the hand's worth.
type Priced = (Cards, f32);

/// The sets of one pattern in a hand, which are priced only when they are wanted.
pub(super) struct Sets<'a> {
    pattern: Pattern,
    hand: Cards,
    evaluator: &'a Evaluator,
    pub longest: u8,
    /// By size, without the potion and with it.
    priced: [[Option<Option<Priced>>; MAX_DICE as usize + 1]; 2],
}

impl<'a> Sets<'a> {
    #[inline]
    pub fn new(pattern: Pattern, hand: Cards, evaluator: &'a Evaluator) -> Self {
        Self {
            pattern,
            hand,
            evaluator,
            longest: pattern.shape(hand).longest,
            priced: Default::default(),
        }
    }

    /// The set of `size` cards that leaves the best hand.
    pub fn cheapest(&mut self, size: u8, potion: bool) -> Option<Priced> {
        let Self { pattern, hand, evaluator, .. } = *self;
        *self.priced[usize::from(potion)][usize::from(size)].get_or_insert_with(|| {
            let mut best: Option<Priced> = None;
            pattern.sets(hand, potion, |cards, _| {
                if cards.len() == size {
                    let left = evaluator.hand(hand - cards);
                    if best.is_none_or(|(_, most)| left > most) {
                        best = Some((cards, left));
                    }
                }
            });
            best.map(|(cards, left)| (cards, evaluator.hand(hand) - left))
        })
    }
}

/// A summary of a hand's sets of one pattern.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The size of the largest.
    pub longest: u8,
    /// How many cards join on to another.
    pub links: u8,
}

impl Shape {
    const EMPTY: Self = Self { longest: 0, links: 0 };

    /// The shape of separate groups of cards, taken together.
    fn of_all(groups: [Self; COLOURS.len()]) -> Self {
        groups.into_iter().fold(Self::EMPTY, |all, group| Self {
            longest: all.longest.max(group.longest),
            links: all.links + group.links,
        })
    }
}

/// For each choice of numbers: the shape of its runs, and of all of it as one set.
static SHAPES: [[Shape; 2]; 1 << NUMBERS] = {
    let mut shapes = [[Shape::EMPTY; 2]; 1 << NUMBERS];
    let mut numbers = 1;
    while numbers < shapes.len() {
        // Taking the top off every run leaves a smaller choice, whose shape is known.
        let (linked, size) = (numbers & numbers >> 1, numbers.count_ones() as u8);
        shapes[numbers] = [
            Shape { longest: shapes[linked][0].longest + 1, links: linked.count_ones() as u8 },
            Shape { longest: size, links: size - 1 },
        ];
        numbers += 1;
    }
    shapes
};

impl Pattern {
    #[inline(always)]
    pub(super) fn shape(self, hand: Cards) -> Shape {
        let runs = |numbers| SHAPES[usize::from(numbers)][0];
        let whole = |numbers| SHAPES[usize::from(numbers)][1];
        let colours = std::array::from_fn(|colour| hand.of_colour(colour as u8).numbers());
        match self {
            Self::Run => runs(hand.numbers()),
            Self::RunInOneColour => Shape::of_all(colours.map(runs)),
            Self::OneColour => Shape::of_all(colours.map(whole)),
            Self::OneNumber => {
                // The numbers that are held at least once, twice, and so on.
                let mut held = [0; COLOURS.len()];
                for numbers in colours {
                    for times in (1..held.len()).rev() {
                        held[times] |= held[times - 1] & numbers;
                    }
                    held[0] |= numbers;
                }
                let longest = held.iter().map(|&numbers| u8::from(numbers != 0)).sum();
                Shape { longest, links: hand.len() - whole(held[0]).longest }
            }
        }
    }
}
