//! The estimates behind a review, all made by playouts.

use crate::bots::playout::{Playouts, Samples};
use crate::bots::search;
use crate::seat::PerSeat;
use crate::tactics::Tactics;
use crate::{Action, Seat, Seats, Stream, Viewer};

/// How many positions may be played or judged to choose a decision's best action. As many again
/// measure it, and a quarter as many find the chances after it.
pub(super) const EFFORT: u32 = 8_000;

/// After so many decisions the effort falls with the square of their number. All the rest together
/// then cost about as much as these, however many there are.
const FULL_EFFORT_DECISIONS: u64 = 200;

/// The fewest deals from which noise is estimated.
const MIN_DEALS: u32 = 16;

/// The key of all that a review draws, which so owes nothing to the game's seed.
const KEY: [u8; 32] = *b"fogwood/review/playouts/deals/v1";

/// Judges one moment of a game. It knows nothing of what came later.
pub(super) struct Judge {
    contenders: Seats,
    /// How many decisions came before.
    moment: u64,
    effort: u32,
}

pub(super) struct Judgement {
    pub best: Action,
    /// Negative if the played action did better than `best` on the deals that measured them.
    pub loss: f64,
    pub noise: f64,
    /// What the played action did to each seat's chance, against the action that
    /// [`Judge::chances`] had expected.
    pub shift: PerSeat<f64>,
}

impl Judge {
    /// `contenders` are the seats that have not resigned.
    pub fn new(contenders: Seats, earlier_decisions: usize, effort: u32) -> Self {
        let moment = earlier_decisions as u64;
        let (full, late) = (FULL_EFFORT_DECISIONS, moment.max(FULL_EFFORT_DECISIONS));
        let effort = (u64::from(effort) * full / late * full / late) as u32;
        Self { contenders, moment, effort }
    }

    fn playouts<T: Tactics>(&self, table: &T, viewer: Viewer) -> Playouts<T> {
        let stream = 2 * self.moment + u64::from(viewer == Viewer::All);
        Playouts::new(table, viewer, self.contenders, Stream::new(KEY, stream))
    }

    /// Each seat's chance of winning, with every hand seen and every deck shuffled.
    pub fn chances<T: Tactics>(&self, table: &T) -> PerSeat<f64> {
        let (mut playouts, mut sums) = (self.playouts(table, Viewer::All), Sums::default());
        while playouts.work() <= self.effort / 4 {
            let deal = playouts.deal();
            sums.add(playouts.play(&deal, None, self.contenders));
        }
        sums.shares(self.contenders)
    }

    /// Judges a legal action by what `seat` could know.
    pub fn decision<T: Tactics>(&self, table: &T, seat: Seat, played: Action) -> Judgement
    where
        Action: From<T::Action>,
    {
        let judgement =
            Judgement { best: played, loss: 0.0, noise: 0.0, shift: PerSeat::default() };
        if !self.contenders.contains(seat) {
            return judgement;
        }
        let mut playouts = self.playouts(table, Viewer::Seat(seat));
        let mut legal = Vec::<T::Action>::new();
        playouts.table.legal(seat, &mut legal);
        let (Some(played), Some(best), Some(expected)) = (
            legal.into_iter().find(|&action| Action::from(action) == played),
            search::best(&mut playouts, seat, self.effort),
            playouts.expected_action(seat),
        ) else {
            return judgement;
        };
        if played == best && played == expected {
            return judgement;
        }
        // These deals are new. On those that chose `best`, its good luck would count as loss.
        let limit = playouts.work() + self.effort;
        let mut losses = Samples::default();
        let (mut after_played, mut after_expected) = (Sums::default(), Sums::default());
        while playouts.work() < limit || losses.count < MIN_DEALS {
            let deal = playouts.deal();
            let mut after = |action| playouts.play(&deal, Some((seat, action)), self.contenders);
            let of_played = after(played);
            let of_best = if best == played { of_played } else { after(best) };
            let of_expected = match expected {
                _ if expected == played => of_played,
                _ if expected == best => of_best,
                _ => after(expected),
            };
            losses.add(of_best[seat] - of_played[seat]);
            after_played.add(of_played);
            after_expected.add(of_expected);
        }
        let [reached, expected] =
            [after_played, after_expected].map(|it| it.shares(self.contenders));
        Judgement {
            best: best.into(),
            loss: losses.mean(),
            noise: 2.0 * losses.standard_error(),
            shift: PerSeat::from_fn(|seat| reached[seat] - expected[seat]),
        }
    }
}

/// Each seat's results over some playouts.
#[derive(Default)]
struct Sums(PerSeat<f64>);

impl Sums {
    fn add(&mut self, chances: PerSeat<f32>) {
        self.0 = PerSeat::from_fn(|seat| self.0[seat] + f64::from(chances[seat]));
    }

    /// Each seat judges its own chance, so the chances add up to 1 only once they are scaled.
    fn shares(&self, contenders: Seats) -> PerSeat<f64> {
        let least = |seat| if contenders.contains(seat) { f64::MIN_POSITIVE } else { 0.0 };
        let sums = PerSeat::from_fn(|seat| self.0[seat].max(least(seat)));
        let total: f64 = sums.0.iter().sum();
        PerSeat(sums.0.map(|sum| sum / total))
    }
}
