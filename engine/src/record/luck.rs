//! How each seat's dice have fallen, against how they were expected to.

use serde::Serialize;
use utoipa::ToSchema;

use crate::title::Roll;
use crate::{Entry, Event, Game, Outcome, Seat, Seq};

/// Each seat's luck so far. It rests only on rolls that everyone saw.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Luck {
    /// The latest event that is counted.
    pub seq: Seq,
    /// By rising seat.
    pub seats: Vec<SeatLuck>,
}

/// One seat's rolls.
///
/// Each p-value is exact and two-sided: twice the chance that the same rolls, made again with fair
/// dice, would come out at least this far to the same side, and at most 1. Fair dice give a
/// p-value under 0.05 up to one time in twenty.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct SeatLuck {
    pub seat: Seat,
    /// How many of its actions rolled dice.
    pub attempts: u32,
    /// The sum of those actions' odds.
    pub expected_successes: f64,
    pub successes: u32,
    /// How unusual the number of successes is.
    #[schema(minimum = 0, maximum = 1)]
    pub successes_p_value: f64,
    /// How many dice it rolled, second rolls included.
    pub dice: u32,
    /// How often each face came up, by rising face.
    pub faces: Vec<FaceCount>,
    /// What that many dice add up to on average.
    pub expected_total: f64,
    /// What its dice added up to.
    pub total: u32,
    /// How unusual that total is.
    #[schema(minimum = 0, maximum = 1)]
    pub total_p_value: f64,
}

/// How often a seat rolled one face.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct FaceCount {
    pub face: u8,
    pub expected: f64,
    pub count: u32,
    /// How unusual the count is.
    #[schema(minimum = 0, maximum = 1)]
    pub p_value: f64,
}

impl Luck {
    /// The luck in `game`, whose whole log is `events`.
    pub fn of(game: &Game, events: &[Event]) -> Self {
        let die = game.settings().title.die();
        let seats = game.places().map(|(seat, _)| {
            let rolls: Vec<_> = events.iter().filter_map(|event| roll_of(seat, event)).collect();
            SeatLuck::of(seat, die, &rolls)
        });
        Self { seq: game.seq(), seats: seats.collect() }
    }
}

/// The roll that `seat` made in `event`, and its odds.
fn roll_of(seat: Seat, event: &Event) -> Option<(f64, Roll)> {
    let odds = event.odds?;
    let own = matches!(&event.entry, Entry::Acted(acted) if acted.seat == seat);
    Some((odds, event.outcomes.iter().filter(|_| own).find_map(Outcome::roll)?))
}

impl SeatLuck {
    fn of(seat: Seat, die: [u8; 6], rolls: &[(f64, Roll)]) -> Self {
        let shown = || rolls.iter().flat_map(|(_, roll)| roll.faces.iter().copied());
        let successes = rolls.iter().filter(|(_, roll)| roll.success).count() as u32;
        let (dice, total) = (shown().count() as u32, shown().map(u32::from).sum());
        let share = |face| die.iter().filter(|&&side| side == face).count() as f64 / 6.0;
        let one_die: Vec<f64> = (0..=die[5]).map(share).collect();
        let faces = (0..=die[5]).filter(|face| die.contains(face)).map(|face| {
            let (chance, count) = (share(face), shown().filter(|&it| it == face).count() as u32);
            let p_value = p_value(count, shown().map(|_| [1.0 - chance, chance]));
            FaceCount { face, expected: chance * f64::from(dice), count, p_value }
        });
        Self {
            seat,
            attempts: rolls.len() as u32,
            // An empty `sum` of floats is -0.
            expected_successes: rolls.iter().fold(0.0, |sum, (odds, _)| sum + odds),
            successes,
            successes_p_value: p_value(
                successes,
                rolls.iter().map(|&(odds, _)| [1.0 - odds, odds]),
            ),
            dice,
            faces: faces.collect(),
            expected_total: die.map(f64::from).iter().sum::<f64>() * f64::from(dice) / 6.0,
            total,
            total_p_value: p_value(total, shown().map(|_| &one_die)),
        }
    }
}

/// Totals less likely than this are dropped as they arise. The rest span a width that grows as the
/// square root of the number of terms, so a game of any length is cheap.
const NEGLIGIBLE: f64 = 1e-40;

/// The two-sided p-value of `observed` as the sum of independent `terms`, each given as its
/// chances of being 0, 1, 2 and so on.
fn p_value(observed: u32, terms: impl Iterator<Item = impl AsRef<[f64]>>) -> f64 {
    // `chances[i]` is the chance that the terms so far add up to `least + i`.
    let (mut least, mut chances, mut next) = (0, vec![1.0], Vec::new());
    for term in terms {
        let term = term.as_ref();
        next.clear();
        next.resize(chances.len() + term.len(), 0.0);
        for (value, chance) in term.iter().enumerate() {
            for (sum, before) in next[value..].iter_mut().zip(&chances) {
                *sum += before * chance;
            }
        }
        let first = next.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or_default();
        let last = next.iter().rposition(|&chance| chance > NEGLIGIBLE).unwrap_or_default();
        least += first as u32;
        chances.clear();
        chances.extend_from_slice(&next[first..=last]);
    }
    let tail = |keeps: fn(&u32, &u32) -> bool| {
        let kept = (least..).zip(&chances).filter(|(sum, _)| keeps(sum, &observed));
        kept.fold(0.0, |tail, (_, chance)| tail + chance)
    };
    (2.0 * f64::min(tail(u32::le), tail(u32::ge))).min(1.0)
}

#[cfg(test)]
mod tests {
    use std::iter::repeat_n;

    use super::*;

    fn assert_close(found: f64, expected: f64) {
        assert!((found - expected).abs() <= expected * 1e-9, "{found} is not {expected}");
    }

    #[test]
    fn p_values_are_the_known_fractions() {
        let coins = |n| repeat_n([0.5, 0.5], n);
        assert_close(p_value(0, coins(0)), 1.0);
        assert_close(p_value(5, coins(10)), 1.0);
        assert_close(p_value(9, coins(10)), 22.0 / 1024.0);
        assert_close(p_value(1, coins(10)), 22.0 / 1024.0);
        assert_close(p_value(100, coins(100)), 2f64.powi(-99));
        assert_close(p_value(0, [[0.1, 0.9], [0.2, 0.8], [1.0, 0.0]].into_iter()), 0.04);
    }

    #[test]
    fn dropping_negligible_totals_leaves_a_long_game_exact() {
        let n = 4000;
        // The chance of `k` heads, by the binomial formula.
        let heads = |k: u32| {
            let ways: f64 = (1..=k).map(|i| (f64::from(n - k + i) / f64::from(i)).ln()).sum();
            (ways - f64::from(n) * 2f64.ln()).exp()
        };
        let expected = 2.0 * (0..=1900).map(heads).sum::<f64>();
        assert_close(p_value(1900, repeat_n([0.5, 0.5], n as usize)), expected);
    }

    #[test]
    fn a_seat_is_compared_with_the_faces_of_its_die() {
        let roll = |odds, faces: &[u8], success| (odds, Roll { faces: faces.to_vec(), success });
        let rolls = [roll(0.25, &[4, 4], true), roll(0.5, &[4], true)];
        let luck = SeatLuck::of(Seat::default(), [1, 2, 2, 3, 3, 4], &rolls);
        assert_eq!((luck.attempts, luck.successes, luck.dice, luck.total), (2, 2, 3, 12));
        assert_eq!((luck.expected_successes, luck.expected_total), (0.75, 7.5));
        assert_close(luck.successes_p_value, 0.25);
        assert_close(luck.total_p_value, 2.0 / 216.0);
        let faces: Vec<_> = luck.faces.iter().map(|it| (it.face, it.expected, it.count)).collect();
        assert_eq!(faces, [(1, 0.5, 0), (2, 1.0, 0), (3, 1.0, 0), (4, 0.5, 3)]);
        assert_close(luck.faces[1].p_value, 16.0 / 27.0);
    }
}
