//! The review of a game that is over: what each choice gave up, and what luck gave.
//!
//! `docs/review.md` has the method. A review is no part of the record, and a later release may judge
//! differently.

mod judge;
mod summary;
#[cfg(test)]
mod tests;

use serde::Serialize;
use utoipa::ToSchema;

use self::judge::Judge;
use crate::refusal::OUT_OF_ORDER;
use crate::seat::PerSeat;
use crate::{Acted, Action, By, Entry, Event, Game, Refusal, Seat, Seq, Table};

const MAX_TURNING_POINTS: usize = 5;
/// The least that a turning point moves some seat's chance.
const TURNING_SWING: f64 = 0.05;

/// Why a game went as it did. Every figure is an estimated chance of winning, to four decimals. All
/// lists are empty if the game never started.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Review {
    /// One for each `acted` event, in order.
    pub decisions: Vec<ReviewDecision>,
    /// One for each event from `started` on, in order. In a finished game, the last is the result.
    pub chances: Vec<ReviewChances>,
    /// By seat.
    pub seats: Vec<ReviewSeat>,
    /// The events that moved the chances most: at most five, rising.
    #[schema(max_items = 5)]
    pub turning_points: Vec<Seq>,
}

/// One action, judged only by what its seat could know then.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ReviewDecision {
    /// The `acted` event. The choice was made at the table after the event before it.
    pub seq: Seq,
    pub seat: Seat,
    pub by: By,
    pub played: Action,
    /// The best action found. It is `played` exactly when `loss` is 0.
    pub best: Action,
    /// `played` in one line, as a list of legal actions labels it.
    pub played_label: String,
    /// The same for `best`.
    pub best_label: String,
    /// The chance of winning that `played` gave up against `best`.
    #[schema(minimum = 0, maximum = 1)]
    pub loss: f64,
    /// How far sampling alone may have put `loss` out: two standard errors.
    #[schema(minimum = 0)]
    pub noise: f64,
    pub verdict: ReviewVerdict,
}

/// How bad an action was. It is `fine` unless its loss exceeds the noise, and is then `doubtful`
/// from a loss of 0.02, a `mistake` from 0.05 and a `blunder` from 0.12.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReviewVerdict {
    Fine,
    Doubtful,
    Mistake,
    Blunder,
}

/// Each seat's chance of winning after one event, for someone who sees every hand but no deck's order.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ReviewChances {
    pub seq: Seq,
    /// By seat. They add up to 1: a win that two seats share counts a half for each.
    pub chances: Vec<f64>,
}

/// One seat's whole game.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct ReviewSeat {
    pub seat: Seat,
    /// The sum of its decisions' losses. Chances can be given up again and again, so it can exceed 1.
    #[schema(minimum = 0)]
    pub loss: f64,
    /// The chance of winning that the deal, the draws and everyone's dice gave it or, if negative,
    /// took from it.
    pub luck: f64,
    /// One sentence, addressed to the seat as "You".
    pub summary: String,
}

impl Review {
    /// Reviews `game`, whose whole log is `events`. That takes seconds, so `progress` is told after
    /// each event how much is done, from 0 to 1. The same game always gets the same review.
    ///
    /// # Errors
    ///
    /// `game_not_over`, or the rule that `events` break.
    pub fn of(game: &Game, events: &[Event], progress: impl FnMut(f64)) -> Result<Self, Refusal> {
        Self::with_effort(game, events, judge::EFFORT, progress)
    }

    fn with_effort(
        game: &Game,
        events: &[Event],
        effort: u32,
        mut progress: impl FnMut(f64),
    ) -> Result<Self, Refusal> {
        game.require_over()?;
        let [first, rest @ ..] = events else {
            refuse!(OUT_OF_ORDER, "a log begins with `created`");
        };
        progress(0.0);
        let (mut replay, _) = Game::begin(*game.seed(), first.at, first.entry.clone())?;
        let mut reviewer = Reviewer { effort, ..Reviewer::default() };
        for (done, event) in (1u32..).zip(rest) {
            let before = replay.table().copied();
            replay.fold(event.at, event.entry.clone())?;
            reviewer.add(before.as_ref(), &event.entry, &replay);
            progress(f64::from(done) / rest.len() as f64);
        }
        if replay.hash() != game.hash() {
            refuse!(OUT_OF_ORDER, "the events are not the game's whole log");
        }
        Ok(reviewer.finish(game, events))
    }
}

/// A review in the making.
#[derive(Default)]
struct Reviewer {
    effort: u32,
    review: Review,
    /// After the latest event.
    chances: PerSeat<f64>,
    luck: PerSeat<f64>,
    /// For each event, the most that it moved a seat's chance.
    swings: Vec<(f64, Seq)>,
}

impl Reviewer {
    /// Adds the event that made `game` out of the table `before`.
    fn add(&mut self, before: Option<&Table>, entry: &Entry, game: &Game) {
        let Some(table) = game.table() else { return };
        let (seq, seats) = (game.seq(), game.settings().seats);
        let playing = game.places().filter(|(_, place)| place.resigned.is_none());
        let contenders = playing.map(|(seat, _)| seat).collect();
        let judge = Judge::new(contenders, self.review.decisions.len(), self.effort);
        let chances = match (game.results(), entry) {
            (Some(results), _) => {
                let winners = results.iter().filter(|result| result.rank == 1);
                let share = 1.0 / winners.clone().count() as f64;
                let mut chances = PerSeat::default();
                winners.for_each(|result| chances[result.seat] = share);
                chances
            }
            (None, Entry::Aborted(_)) => self.chances,
            (None, Entry::TimedOut(it)) if contenders.contains(it.seat) => self.chances,
            (None, _) => with_title!(table, table => judge.chances(table)),
        };
        match (before, entry) {
            // Luck is whatever moved the chances, other than the choice.
            (Some(before), Entry::Acted(acted)) => {
                let chosen = self.add_decision(&judge, before, seq, acted);
                for seat in Seat::all(seats) {
                    self.luck[seat] += chances[seat] - self.chances[seat] - chosen[seat];
                }
            }
            // A fork's position was chosen, and not dealt.
            (None, _) if table.turn().number <= 1 => {
                self.luck = PerSeat::from_fn(|seat| chances[seat] - 1.0 / f64::from(seats));
            }
            _ => {}
        }
        if before.is_some() {
            let moved = Seat::all(seats).map(|seat| (chances[seat] - self.chances[seat]).abs());
            self.swings.push((moved.fold(0.0, f64::max), seq));
        }
        self.chances = chances;
        let chances = rounded_shares(&chances.0[..seats.into()]);
        self.review.chances.push(ReviewChances { seq, chances });
    }

    /// Judges an action, and says how far choosing it moved each seat's chance.
    fn add_decision(
        &mut self,
        judge: &Judge,
        table: &Table,
        seq: Seq,
        acted: &Acted,
    ) -> PerSeat<f64> {
        let Acted { seat, by, action: played } = *acted;
        let judged = with_title!(table, table => judge.decision(table, seat, played));
        let (loss, noise) = (rounded(judged.loss.clamp(0.0, 1.0)), rounded(judged.noise));
        let best = if loss > 0.0 { judged.best } else { played };
        let listed = table.labelled_actions(seat);
        let [played_label, best_label] = [played, best].map(|action| {
            let found = listed.iter().find(|it| it.action == action);
            found.map(|it| it.label.clone()).unwrap_or_default()
        });
        self.review.decisions.push(ReviewDecision {
            seq,
            seat,
            by,
            played,
            best,
            played_label,
            best_label,
            loss,
            noise,
            verdict: ReviewVerdict::of(loss, noise),
        });
        judged.shift
    }

    fn finish(self, game: &Game, events: &[Event]) -> Review {
        let Self { mut review, luck, mut swings, .. } = self;
        if review.chances.is_empty() {
            return review;
        }
        let mut losses = PerSeat::<f64>::default();
        review.decisions.iter().for_each(|decision| losses[decision.seat] += decision.loss);
        review.seats.extend(game.places().map(|(seat, _)| ReviewSeat {
            seat,
            loss: rounded(losses[seat]),
            luck: rounded(luck[seat]),
            summary: summary::sentence(game, events, seat, &losses, luck[seat]),
        }));
        swings.retain(|&(swing, _)| swing >= TURNING_SWING);
        swings.sort_by(|a, b| b.0.total_cmp(&a.0));
        review.turning_points.extend(swings.iter().take(MAX_TURNING_POINTS).map(|&(_, seq)| seq));
        review.turning_points.sort_unstable();
        review
    }
}

impl ReviewVerdict {
    fn of(loss: f64, noise: f64) -> Self {
        match loss {
            _ if loss <= noise => Self::Fine,
            0.12.. => Self::Blunder,
            0.05.. => Self::Mistake,
            0.02.. => Self::Doubtful,
            _ => Self::Fine,
        }
    }
}

/// To four decimals. Adding 0 turns -0 into 0.
fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4 + 0.0
}

/// Rounds `shares` so that they still add up to 1. The largest takes up the difference.
fn rounded_shares(shares: &[f64]) -> Vec<f64> {
    let mut shares: Vec<f64> = shares.iter().copied().map(rounded).collect();
    let missing = 1.0 - shares.iter().sum::<f64>();
    if let Some(largest) = shares.iter_mut().max_by(|a, b| a.total_cmp(b)) {
        *largest = rounded(*largest + missing);
    }
    shares
}
