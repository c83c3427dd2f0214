//! What an action promises its seat, as a network judges it without playing on.

use crate::network::Network;
use crate::seat::PerSeat;
use crate::tactics::{Description, Shortlist, Tactics};
use crate::{Seat, Seats, Viewer};

/// A seat's chance of winning after an action.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    /// The mean of `branches`, by their odds.
    pub chance: f32,
    /// After a miss and after a hit. They are equal if the action rolls nothing.
    branches: [f32; 2],
}

impl Prospect {
    pub fn after(self, hit: bool) -> f32 {
        self.branches[usize::from(hit)]
    }
}

/// Judges actions by what their seat can see.
pub(super) struct Appraiser<'a> {
    network: &'a Network,
    /// The seats that can win: those that have not resigned.
    pub contenders: Seats,
    /// The positions judged so far.
    pub work: u32,
}

impl<'a> Appraiser<'a> {
    pub fn new(network: &'a Network, contenders: Seats) -> Self {
        Self { network, contenders, work: 0 }
    }

    /// `None` at a decision that the title leaves to its ratings, and for a seat that has resigned.
    pub fn prospect<T: Tactics>(
        &mut self,
        table: &T,
        seat: Seat,
        action: T::Action,
    ) -> Option<Prospect> {
        let mut branch = |hit| {
            let after =
                table.foresee(seat, action, hit).filter(|_| self.contenders.contains(seat))?;
            self.work += 1;
            if after.ending().is_some() {
                return Some(result(&after, self.contenders)[seat]);
            }
            let rivals = self.contenders.without(seat);
            let Description { lead, scale, inputs } = after.describe(seat, action, rivals);
            Some(logistic((lead + self.network.output(&inputs)) / scale))
        };
        let hit = branch(true)?;
        let odds = table.odds(seat, action).unwrap_or(1.0) as f32;
        let miss = if odds < 1.0 { branch(false)? } else { hit };
        Some(Prospect { chance: odds * hit + (1.0 - odds) * miss, branches: [miss, hit] })
    }

    /// Of the `width` actions that are rated highest, the one with the best prospect.
    pub fn choose<T: Tactics>(
        &mut self,
        table: &T,
        seat: Seat,
        width: usize,
    ) -> Option<(T::Action, Option<Prospect>)> {
        let appraised =
            shortlist(table, seat, width).map(|it| (it, self.prospect(table, seat, it)));
        let chance = |prospect: Option<Prospect>| prospect.map(|it| it.chance);
        appraised.reduce(|best, next| if chance(next.1) > chance(best.1) { next } else { best })
    }
}

/// Up to `width` of the actions that are rated highest, best first, and then any that the title
/// keeps. A `width` of 1 gives only the action of `greedy`.
pub(super) fn shortlist<T: Tactics>(
    table: &T,
    seat: Seat,
    width: usize,
) -> impl Iterator<Item = T::Action> + use<T> {
    let list = Vec::with_capacity(width + 1);
    let mut highest = Highest { list, kept: None, width, margin: T::MARGIN };
    table.rate(seat, &mut highest);
    let (threshold, Highest { mut list, kept, .. }) = (highest.threshold(), highest);
    list.retain(|it| it.1 >= threshold);
    let kept = kept.filter(|&kept| width > 1 && list.iter().all(|it| it.0 != kept));
    list.into_iter().map(|(action, _)| action).chain(kept)
}

/// Actions and their ratings, best first.
struct Highest<A> {
    list: Vec<(A, f32)>,
    kept: Option<A>,
    width: usize,
    margin: f32,
}

impl<A> Shortlist<A> for Highest<A> {
    fn threshold(&self) -> f32 {
        let rating = |at: usize| self.list.get(at).map_or(f32::NEG_INFINITY, |it| it.1);
        (rating(0) - self.margin).max(rating(self.width - 1))
    }

    fn offer(&mut self, action: A, rating: f32) {
        if rating > self.threshold() {
            let place = self.list.partition_point(|it| it.1 >= rating);
            self.list.insert(place, (action, rating));
            self.list.truncate(self.width);
        }
    }

    fn keep(&mut self, action: A) {
        self.kept = Some(action);
    }
}

/// Each seat's share of the win, at a table that has ended.
pub(super) fn result<T: Tactics>(table: &T, contenders: Seats) -> PerSeat<f32> {
    let standing = |seat| (table.score(seat, Viewer::All), table.tie_breaks(seat));
    let best = contenders.iter().map(standing).max();
    let winners: Seats = contenders.iter().filter(|&seat| Some(standing(seat)) == best).collect();
    let share = 1.0 / winners.iter().count() as f32;
    PerSeat::from_fn(|seat| if winners.contains(seat) { share } else { 0.0 })
}

/// Nearly `1 / (1 + exp(-x))`. The real `exp` is not the same on every machine.
pub(super) fn logistic(x: f32) -> f32 {
    let decay = (0..6).fold(1.0 / (1.0 + x.abs() / 64.0), |power, _| power * power);
    if x < 0.0 { decay / (1.0 + decay) } else { 1.0 / (1.0 + decay) }
}
