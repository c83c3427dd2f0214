//! Playouts: each seat's chance of winning, some turns after a position, with `greedy` in every seat.
//!
//! Work is counted in actions played, never in time, so a busy machine gets the same answers.

use crate::seat::PerSeat;
use crate::tactics::Tactics;
use crate::{Chance, Seat, Seats, Stream, Viewer};

/// What setting a playout up and judging its end cost, in actions.
const OVERHEAD: u32 = 4;

/// One guess at all that a viewer cannot see, and at the dice to come.
pub(crate) struct Deal<T> {
    table: T,
    chance: Chance,
}

/// Plays one position out again and again. Nothing that it gives depends on what `viewer` cannot see.
pub(crate) struct Playouts<T> {
    /// The position, already dealt again.
    pub table: T,
    viewer: Viewer,
    /// The seats that can win: those that have not resigned.
    contenders: Seats,
    rng: Stream,
    /// A first guess at the chances, by which luck in points becomes luck in chances.
    guess: PerSeat<f32>,
    /// The actions played so far.
    pub work: u32,
}

impl<T: Tactics> Playouts<T> {
    /// [`Viewer::All`] sees every hand here, but no deck's order.
    pub fn new(table: &T, viewer: Viewer, contenders: Seats, mut rng: Stream) -> Self {
        let mut table = *table;
        table.redeal(viewer, &mut rng);
        Self { table, viewer, contenders, rng, guess: chances(&table, contenders), work: 0 }
    }

    pub fn deal(&mut self) -> Deal<T> {
        let mut table = self.table;
        table.redeal(self.viewer, &mut self.rng);
        Deal { table, chance: Chance::new(self.rng.key()) }
    }

    /// Each seat's chance at the end of one playout, which begins with `first` if that is given.
    ///
    /// The luck of the playout's own dice is taken off. That leaves the mean of many playouts as it
    /// is and makes it steadier, but one result can lie outside 0 to 1.
    pub fn play(&mut self, deal: &Deal<T>, first: Option<(Seat, T::Action)>) -> PerSeat<f32> {
        let (mut table, mut chance) = (deal.table, deal.chance.clone());
        let horizon = table.turn().number + T::HORIZON.next_multiple_of(table.seats().into());
        let greedy = |table: &T| {
            let seat =
                table.waiting_on().iter().next().filter(|_| table.turn().number < horizon)?;
            Some((seat, table.best_action(seat)?))
        };
        let mut luck = PerSeat::<f32>::default();
        let mut next = first.or_else(|| greedy(&table));
        while let Some((seat, action)) = next {
            luck[seat] += table.play_measuring_luck(seat, action, &mut chance);
            self.work += 1;
            next = greedy(&table);
        }
        self.work += OVERHEAD;
        let (end, scale) = (chances(&table, self.contenders), self.table.scale());
        let mean_luck: f32 = self.contenders.iter().map(|it| self.guess[it] * luck[it]).sum();
        PerSeat::from_fn(|seat| end[seat] - self.guess[seat] * (luck[seat] - mean_luck) / scale)
    }
}

/// Each seat's chance of winning, judged without playing on. Seats that share a win share its 1.
fn chances<T: Tactics>(table: &T, contenders: Seats) -> PerSeat<f32> {
    let mut weights = PerSeat::<f32>::default();
    if table.ending().is_some() {
        let standing = |seat| (table.score(seat, Viewer::All), table.tie_breaks(seat));
        let best = contenders.iter().map(standing).max();
        for seat in contenders.iter().filter(|&seat| Some(standing(seat)) == best) {
            weights[seat] = 1.0;
        }
    } else {
        contenders.iter().for_each(|seat| weights[seat] = table.expected_score(seat));
        let most = contenders.iter().map(|seat| weights[seat]).fold(f32::NEG_INFINITY, f32::max);
        let scale = table.scale();
        contenders.iter().for_each(|seat| weights[seat] = decay((most - weights[seat]) / scale));
    }
    let total: f32 = weights.0.iter().sum();
    PerSeat(weights.0.map(|weight| weight / total))
}

/// Nearly `exp(-x)`, which is not the same on every machine.
fn decay(x: f32) -> f32 {
    (0..6).fold(1.0 / (1.0 + x / 64.0), |power, _| power * power)
}
