//! Playouts: each seat's chance of winning, found by playing a position on for one turn of every
//! seat. The prospects that the seats then have are the result.
//!
//! Work is counted in positions, never in time, so a busy machine gets the same answers.

use super::prospect::{Appraiser, Prospect, result};
use crate::seat::PerSeat;
use crate::tactics::Tactics;
use crate::{Chance, Seat, Seats, Stream, Viewer};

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
    /// The turn from which a seat's next prospect ends its playout.
    horizon: u16,
    /// The seats that play as `greedy` does. The others take the action with the best prospect.
    greedy: Seats,
    rng: Stream,
    appraiser: Appraiser<'static>,
}

impl<T: Tactics> Playouts<T> {
    /// `contenders` are the seats that have not resigned. [`Viewer::All`] sees every hand here, but
    /// no deck's order.
    pub fn new(table: &T, viewer: Viewer, contenders: Seats, mut rng: Stream) -> Self {
        let mut table = *table;
        table.redeal(viewer, &mut rng);
        let horizon = table.turn().number + u16::from(table.seats());
        let appraiser = Appraiser::new(table.network(), contenders);
        Self { table, viewer, horizon, greedy: Seats::NONE, rng, appraiser }
    }

    /// Has `seats` play as `greedy` does, which is cheaper.
    pub fn with_greedy(self, seats: Seats) -> Self {
        Self { greedy: seats, ..self }
    }

    /// The positions dealt, played and judged so far.
    pub fn work(&self) -> u32 {
        self.appraiser.work
    }

    pub fn deal(&mut self) -> Deal<T> {
        let mut table = self.table;
        table.redeal(self.viewer, &mut self.rng);
        self.appraiser.work += 1;
        Deal { table, chance: Chance::new(self.rng.key()) }
    }

    /// What `action` promises `seat` without any playout, if the title judges such actions.
    pub fn first_impression(&mut self, seat: Seat, action: T::Action) -> Option<f32> {
        self.appraiser.prospect(&self.table, seat, action).map(|prospect| prospect.chance)
    }

    /// The action that `seat` takes here when a playout is given no first action.
    pub fn expected_action(&mut self, seat: Seat) -> Option<T::Action> {
        self.appraiser.choose(&self.table, seat, T::WIDTH).map(|(action, _)| action)
    }

    /// The chances of the `wanted` seats by one playout, which begins with `first` if that is given.
    ///
    /// The luck of the playout's own dice is taken off. That leaves the mean of many playouts as it
    /// is and makes it steadier, but one result can lie outside 0 to 1.
    pub fn play(
        &mut self,
        deal: &Deal<T>,
        mut first: Option<(Seat, T::Action)>,
        mut wanted: Seats,
    ) -> PerSeat<f32> {
        let (mut table, mut chance) = (deal.table, deal.chance.clone());
        let rivals = (self.appraiser.contenders.iter().count() as f32 - 1.0).max(1.0);
        let mut chances = PerSeat::<f32>::default();
        while let Some((seat, action, prospect)) = self.next(&table, first.take()) {
            if let Some(prospect) = prospect
                && table.turn().number >= self.horizon
                && wanted.contains(seat)
            {
                chances[seat] += prospect.chance;
                wanted = wanted.without(seat);
                if wanted.is_empty() {
                    return chances;
                }
            }
            let before = table;
            table.play_unlogged(seat, action, &mut chance);
            self.appraiser.work += 1;
            let luck =
                prospect.map_or(0.0, |it| it.after(table.was_hit(&before, seat)) - it.chance);
            for other in wanted.iter() {
                chances[other] -= if other == seat { luck } else { -luck / rivals };
            }
        }
        let result = result(&table, self.appraiser.contenders);
        wanted.iter().for_each(|seat| chances[seat] += result[seat]);
        chances
    }

    fn next(
        &mut self,
        table: &T,
        given: Option<(Seat, T::Action)>,
    ) -> Option<(Seat, T::Action, Option<Prospect>)> {
        if let Some((seat, action)) = given {
            return Some((seat, action, self.appraiser.prospect(table, seat, action)));
        }
        let seat = table.waiting_on().iter().next()?;
        let width = if self.greedy.contains(seat) { 1 } else { T::WIDTH };
        let (action, prospect) = self.appraiser.choose(table, seat, width)?;
        Some((seat, action, prospect))
    }
}

/// The mean of some playouts' results, and how far it can be trusted.
#[derive(Default)]
pub(crate) struct Samples {
    pub count: u32,
    sum: f64,
    squares: f64,
}

impl Samples {
    pub fn add(&mut self, sample: f32) {
        let sample = f64::from(sample);
        self.count += 1;
        self.sum += sample;
        self.squares += sample * sample;
    }

    pub fn mean(&self) -> f64 {
        self.sum / f64::from(self.count)
    }

    /// It takes at least two samples.
    pub fn standard_error(&self) -> f64 {
        let count = f64::from(self.count);
        ((self.squares - self.sum * self.mean()).max(0.0) / (count - 1.0) / count).sqrt()
    }
}
