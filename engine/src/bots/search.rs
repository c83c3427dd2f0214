//! The `search` bot: Monte Carlo over deals of what its seat cannot see.
//!
//! The actions that `greedy` rates highest are each played out in the same imagined worlds, with
//! `greedy` in every seat, and the worse half is dropped until one is left. Work is counted in
//! actions played, never in time, so a busy machine makes the same choice.

use crate::seat::PerSeat;
use crate::tactics::{Shortlist, Tactics};
use crate::{Chance, Seat, Stream, Viewer};

const MOST_CANDIDATES: usize = 6;

/// What winning is worth, in points, on top of the margin.
const VICTORY: f32 = 4.0;

/// For how many playouts an action's rating counts, so that noise alone does not overrule it.
const TRUST: f32 = 16.0;

struct Candidate<A> {
    action: A,
    rating: f32,
    /// The sum of its playouts' results.
    total: f32,
}

/// Best first.
struct Candidates<A> {
    list: Vec<Candidate<A>>,
    doubt: f32,
}

impl<A> Shortlist<A> for Candidates<A> {
    fn bar(&self) -> f32 {
        let rating = |at: usize| self.list.get(at).map_or(f32::NEG_INFINITY, |each| each.rating);
        (rating(0) - self.doubt).max(rating(MOST_CANDIDATES - 1))
    }

    fn offer(&mut self, action: A, rating: f32) {
        let place = self.list.partition_point(|each| each.rating >= rating);
        self.list.insert(place, Candidate { action, rating, total: rating * TRUST });
        self.list.truncate(MOST_CANDIDATES);
        let bar = self.bar();
        self.list.retain(|each| each.rating >= bar);
    }
}

pub(super) fn choose<T: Tactics>(state: &T, seat: Seat, luck: &mut Stream) -> Option<T::Action> {
    let mut candidates = Candidates { list: Vec::new(), doubt: T::DOUBT };
    state.rate(seat, &mut candidates);
    let mut candidates = candidates.list;
    let rounds = candidates.len().next_power_of_two().ilog2();
    for _ in 0..rounds {
        let mut work = 0;
        while work < T::BUDGET / rounds {
            let mut world = *state;
            world.redeal(Viewer::Seat(seat), luck);
            let chance = Chance::new(luck.key());
            for candidate in &mut candidates {
                candidate.total +=
                    play_out(world, chance.clone(), seat, candidate.action, &mut work);
            }
        }
        candidates.sort_by(|a, b| b.total.total_cmp(&a.total));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    candidates.first().map(|candidate| candidate.action)
}

/// How far `seat` is ahead of its strongest rival, some turns after taking `action`.
fn play_out<T: Tactics>(
    mut world: T,
    mut chance: Chance,
    seat: Seat,
    action: T::Action,
    work: &mut u32,
) -> f32 {
    let seats = world.seats();
    let horizon = world.turn().number + T::HORIZON.next_multiple_of(seats.into());
    let mut windfalls = PerSeat::<f32>::default();
    let mut next = Some((seat, action));
    while let Some((actor, action)) = next {
        windfalls[actor] += world.try_out(actor, action, &mut chance);
        *work += 1;
        let actor = world.waiting_on().iter().next().filter(|_| world.turn().number < horizon);
        next = actor.and_then(|actor| Some((actor, world.favourite(actor)?)));
    }
    let rivals = Seat::all(seats).filter(|&other| other != seat);
    let over = world.ending().is_some();
    let standing = |seat| (world.score(seat, Viewer::All), world.tie_breaks(seat));
    let worth = |seat| {
        let points = if over { standing(seat).0 as f32 } else { world.prospects(seat) };
        points - windfalls[seat]
    };
    let margin = worth(seat) - rivals.clone().map(worth).fold(f32::NEG_INFINITY, f32::max);
    if !over {
        return margin;
    }
    let verdict = Some(standing(seat)).cmp(&rivals.map(standing).max());
    margin + VICTORY * f32::from(verdict as i8)
}
