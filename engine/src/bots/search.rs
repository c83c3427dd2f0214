//! The `search` bot: Monte Carlo over deals of what its seat cannot see.
//!
//! The actions that `greedy` rates highest are each played out on the same sampled deals, and the
//! half with the lower chances of winning is dropped until one is left.

use super::playout::Playouts;
use crate::tactics::{Shortlist, Tactics};
use crate::{Seat, Stream, Viewer};

const MAX_CANDIDATES: usize = 6;

/// What a point of an action's rating adds to the sum of its playouts. It decides between actions
/// that the playouts cannot tell apart, as when the game is as good as won.
const RATING_WEIGHT: f32 = 0.1;

struct Candidate<A> {
    action: A,
    rating: f32,
    /// The sum of its playouts' results.
    total: f32,
}

/// Best first.
struct Candidates<A> {
    list: Vec<Candidate<A>>,
    margin: f32,
}

impl<A> Shortlist<A> for Candidates<A> {
    fn threshold(&self) -> f32 {
        let rating = |at: usize| self.list.get(at).map_or(f32::NEG_INFINITY, |each| each.rating);
        (rating(0) - self.margin).max(rating(MAX_CANDIDATES - 1))
    }

    fn offer(&mut self, action: A, rating: f32) {
        let place = self.list.partition_point(|each| each.rating >= rating);
        self.list.insert(place, Candidate { action, rating, total: rating * RATING_WEIGHT });
        self.list.truncate(MAX_CANDIDATES);
        let threshold = self.threshold();
        self.list.retain(|each| each.rating >= threshold);
    }
}

pub(super) fn choose<T: Tactics>(table: &T, seat: Seat, rng: &mut Stream) -> Option<T::Action> {
    let (everyone, rng) = (Seat::all(table.seats()).collect(), Stream::new(rng.key(), 0));
    best(&mut Playouts::new(table, Viewer::Seat(seat), everyone, rng), seat, T::BUDGET)
}

/// The action that gives `seat` the best chance of winning, as far as `budget` actions can tell.
pub(crate) fn best<T: Tactics>(
    playouts: &mut Playouts<T>,
    seat: Seat,
    budget: u32,
) -> Option<T::Action> {
    let mut candidates = Candidates { list: Vec::new(), margin: T::SEARCH_MARGIN };
    playouts.table.rate(seat, &mut candidates);
    let mut candidates = candidates.list;
    let rounds = candidates.len().next_power_of_two().ilog2();
    for _ in 0..rounds {
        let limit = playouts.work + budget / rounds;
        while playouts.work < limit {
            let deal = playouts.deal();
            for candidate in &mut candidates {
                candidate.total += playouts.play(&deal, Some((seat, candidate.action)))[seat];
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|candidate| candidate.action)
}
