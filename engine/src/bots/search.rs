//! The `search` bot: Monte Carlo over deals of what its seat cannot see.
//!
//! The actions with the best prospects are each played out on the same sampled deals, and each is dropped
//! once it has fallen behind by more than noise. A clear decision therefore costs little.

use std::iter::zip;

use super::playout::{Playouts, Samples};
use super::prospect::shortlist;
use crate::tactics::Tactics;
use crate::{Seat, Seats, Stream, Viewer};

/// How many of the actions that are rated highest get a first impression, and how many of those are
/// played out.
const MAX_APPRAISED: usize = 24;
const MAX_CANDIDATES: usize = 6;
/// An action is not played out if its first impression is this far below the best.
const MAX_GAP: f32 = 0.05;
/// How many playouts a first impression counts for.
const IMPRESSION_WEIGHT: f32 = 20.0;
/// A candidate is dropped once so many standard errors would not put it `NEGLIGIBLE` ahead.
const STANDARD_ERRORS: f32 = 2.0;
const NEGLIGIBLE: f32 = 0.0005;
/// How many deals are played between one comparison of the candidates and the next.
const BATCH: usize = 8;

struct Candidate<A> {
    action: A,
    first_impression: f32,
    /// Its chance of winning in each deal so far.
    results: Vec<f32>,
}

impl<A> Candidate<A> {
    fn chance(&self) -> f32 {
        let total = IMPRESSION_WEIGHT * self.first_impression + self.results.iter().sum::<f32>();
        total / (IMPRESSION_WEIGHT + self.results.len() as f32)
    }

    /// Whether more deals might show it to be better than `leader`, by enough to matter.
    fn may_overtake(&self, leader: &Self) -> bool {
        let mut gaps = Samples::default();
        zip(&self.results, &leader.results).for_each(|(own, best)| gaps.add(own - best));
        self.chance() + STANDARD_ERRORS * gaps.standard_error() as f32
            > leader.chance() + NEGLIGIBLE
    }
}

pub(super) fn choose<T: Tactics>(table: &T, seat: Seat, rng: &mut Stream) -> Option<T::Action> {
    let everyone: Seats = Seat::all(table.seats()).collect();
    let playouts = Playouts::new(table, Viewer::Seat(seat), everyone, Stream::new(rng.key(), 0));
    best(&mut playouts.with_greedy(everyone.without(seat)), seat, T::BUDGET)
}

/// The action that gives `seat` the best chance of winning, as far as `budget` positions can tell.
pub(crate) fn best<T: Tactics>(
    playouts: &mut Playouts<T>,
    seat: Seat,
    budget: u32,
) -> Option<T::Action> {
    let limit = playouts.work() + budget;
    let mut candidates = candidates(playouts, seat);
    while candidates.len() > 1 && playouts.work() < limit {
        for _ in 0..BATCH {
            let deal = playouts.deal();
            for Candidate { action, results, .. } in &mut candidates {
                results.push(playouts.play(&deal, Some((seat, *action)), seat.into())[seat]);
            }
        }
        candidates.sort_by(|a, b| b.chance().total_cmp(&a.chance()));
        let mut others = candidates.split_off(1);
        others.retain(|other| other.may_overtake(&candidates[0]));
        candidates.append(&mut others);
    }
    candidates.first().map(|candidate| candidate.action)
}

/// The actions that are worth playing out, best first.
fn candidates<T: Tactics>(playouts: &mut Playouts<T>, seat: Seat) -> Vec<Candidate<T::Action>> {
    let mut candidates: Vec<_> = shortlist(&playouts.table, seat, MAX_APPRAISED)
        .map(|action| (action, playouts.first_impression(seat, action).unwrap_or(0.0)))
        .collect();
    candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = candidates.first().map_or(0.0, |best| best.1 - MAX_GAP);
    let promising = candidates.into_iter().take(MAX_CANDIDATES).take_while(|it| it.1 >= least);
    promising
        .map(|(action, first_impression)| Candidate {
            action,
            first_impression,
            results: Vec::new(),
        })
        .collect()
}
