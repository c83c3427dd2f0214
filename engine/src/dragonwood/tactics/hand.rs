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

/// The numbers that are held at least once, twice, and so on, given those of each colour.
#[inline(always)]
fn times_held(colours: [u16; COLOURS.len()]) -> [u16; COLOURS.len()] {
    let mut held = [0; COLOURS.len()];
    for numbers in colours {
        for times in (1..held.len()).rev() {
            held[times] |= held[times - 1] & numbers;
        }
        held[0] |= numbers;
    }
    held
}

/// The numbers that would give `numbers` a run of more than `longest`.
fn lengthening(numbers: u16, longest: u8) -> u16 {
    let (numbers, longest) = (u32::from(numbers), usize::from(longest.min(MAX_DICE)));
    // At each index, the numbers that have a run of that length just below them, or just above.
    let [mut below, mut above] = [[u32::MAX; MAX_DICE as usize + 1]; 2];
    for length in 1..=longest {
        below[length] = below[length - 1] & numbers << length;
        above[length] = above[length - 1] & numbers >> length;
    }
    (0..=longest).fold(0, |all, length| all | below[length] & above[longest - length]) as u16
}

impl Pattern {
    /// The cards that would add a die to the largest set of `hand`, which has `longest` cards. Some
    /// of them may be in the hand.
    pub(super) fn outs(self, hand: Cards, longest: u8) -> Cards {
        let in_every_colour = |numbers| Cards::from_numbers([numbers; COLOURS.len()]);
        let colours: [u16; COLOURS.len()] =
            std::array::from_fn(|colour| hand.of_colour(colour as u8).numbers());
        match self {
            Self::Run => in_every_colour(lengthening(hand.numbers(), longest)),
            Self::RunInOneColour => Cards::from_numbers(colours.map(|it| lengthening(it, longest))),
            Self::OneColour => Cards::from_numbers(colours.map(|numbers| {
                if SHAPES[usize::from(numbers)][1].longest == longest { u16::MAX } else { 0 }
            })),
            Self::OneNumber => in_every_colour(match longest {
                0 => u16::MAX,
                _ => times_held(colours)[usize::from(longest) - 1],
            }),
        }
    }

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
                let held = times_held(colours);
                let longest = held.iter().map(|&numbers| u8::from(numbers != 0)).sum();
                Shape { longest, links: hand.len() - whole(held[0]).longest }
            }
        }
    }
}
