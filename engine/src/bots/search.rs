//! The `search` bot: Monte Carlo over deals of what its seat cannot see.
//!
//! The actions that `greedy` rates highest are each played out on the same sampled deals, with
//! `greedy` in every seat, and the worse half is dropped until one is left. Work is counted in
//! actions played, never in time, so a busy machine makes the same choice.

use crate::seat::PerSeat;
use crate::tactics::{Shortlist, Tactics};
use crate::{Chance, Seat, Stream, Viewer};

const MAX_CANDIDATES: usize = 6;

/// What winning is worth, in points, on top of the margin.
const WIN_BONUS: f32 = 4.0;

/// An action's rating counts as this many playouts, so that noise alone cannot outweigh it.
const RATING_WEIGHT: f32 = 16.0;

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

pub(super) fn choose<T: Tactics>(state: &T, seat: Seat, rng: &mut Stream) -> Option<T::Action> {
    let mut candidates = Candidates { list: Vec::new(), margin: T::SEARCH_MARGIN };
    state.rate(seat, &mut candidates);
    let mut candidates = candidates.list;
    let rounds = candidates.len().next_power_of_two().ilog2();
    for _ in 0..rounds {
        let mut work = 0;
        while work < T::BUDGET / rounds {
            let mut sample = *state;
            sample.redeal(Viewer::Seat(seat), rng);
            let chance = Chance::new(rng.key());
            for candidate in &mut candidates {
                candidate.total +=
                    play_out(sample, chance.clone(), seat, candidate.action, &mut work);
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|candidate| candidate.action)
}

/// How far `seat` is ahead of its strongest rival, some turns after taking `action`.
fn play_out<T: Tactics>(
    mut sample: T,
    mut chance: Chance,
    seat: Seat,
    action: T::Action,
    work: &mut u32,
) -> f32 {
    let seats = sample.seats();
    let horizon = sample.turn().number + T::HORIZON.next_multiple_of(seats.into());
    let mut dice_luck = PerSeat::<f32>::default();
    let mut next = Some((seat, action));
    while let Some((actor, action)) = next {
        dice_luck[actor] += sample.play_measuring_luck(actor, action, &mut chance);
        *work += 1;
        let actor = sample.waiting_on().iter().next().filter(|_| sample.turn().number < horizon);
        next = actor.and_then(|actor| Some((actor, sample.best_action(actor)?)));
    }
    let rivals = Seat::all(seats).filter(|&other| other != seat);
    let over = sample.ending().is_some();
    let rank_key = |seat| (sample.score(seat, Viewer::All), sample.tie_breaks(seat));
    let worth = |seat| {
        let points = if over { rank_key(seat).0 as f32 } else { sample.expected_score(seat) };
        points - dice_luck[seat]
    };
    let margin = worth(seat) - rivals.clone().map(worth).fold(f32::NEG_INFINITY, f32::max);
    if !over {
        return margin;
    }
    let win_or_loss = Some(rank_key(seat)).cmp(&rivals.map(rank_key).max());
    margin + WIN_BONUS * f32::from(win_or_loss as i8)
}
