//! The heuristics that a title gives the bots.

use crate::network::{Inputs, Network};
use crate::outcome::TitleLog;
use crate::title::Title;
use crate::{Chance, Seat, Seats, Viewer};

/// A title's heuristics. Every value is in points of the final score.
///
/// The default methods use only the odds and the score. Use only `+`, `-`, `*`, `/` and `sqrt` on
/// floats: they give the same result on every machine, so a simulation can be repeated anywhere.
pub(crate) trait Tactics: Title {
    /// How many positions one search may play or judge, over all its playouts.
    const BUDGET: u32 = 1_000;
    /// How many of the actions that are rated highest a playout chooses from.
    const WIDTH: usize = 1;
    /// How far an action may be rated below the best, and still be considered.
    const MARGIN: f32 = 1.0;

    /// How many seats the table has.
    fn seats(&self) -> u8;

    /// Offers at least one legal action of a seat that is waited on, rated by what it should gain.
    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Self::Action>) {
        let mut actions = Vec::new();
        self.legal(seat, &mut actions);
        for action in actions {
            shortlist.offer(action, self.odds(seat, action).unwrap_or(0.5) as f32);
        }
    }

    /// The table after a legal action, before any card is drawn or turned. It shows `seat` nothing
    /// new. If the action has odds, `hit` says how its roll went. `None` at a decision that is left to
    /// the ratings.
    fn foresee(&self, _seat: Seat, _action: Self::Action, _hit: bool) -> Option<Self> {
        None
    }

    /// Whether the roll of the action that `seat` took at `before` was a hit.
    fn was_hit(&self, _before: &Self, _seat: Seat) -> bool {
        true
    }

    /// Sums up a table that [`Self::foresee`] gave for `action`, from what `seat` can see.
    fn describe(&self, seat: Seat, _action: Self::Action, rivals: Seats) -> Description {
        let score = |other| self.score(other, Viewer::Seat(seat));
        let lead = score(seat) - rivals.iter().map(score).max().unwrap_or(0);
        Description { lead: lead as f32, scale: 4.0, inputs: Inputs::new() }
    }

    /// What was learned, under this table's rules, about the inputs of a [`Description`].
    fn network(&self) -> &'static Network {
        &Network::UNTRAINED
    }

    /// Plays a legal action, and keeps no record.
    fn play_unlogged(&mut self, seat: Seat, action: Self::Action, chance: &mut Chance) {
        let played = self.apply(seat, action, chance, &mut TitleLog::none());
        debug_assert!(played.is_ok(), "{action:?} was rated, but is not legal");
    }

    /// The first of the actions that are rated highest.
    fn best_action(&self, seat: Seat) -> Option<Self::Action> {
        let mut best = Best { action: None, rating: f32::NEG_INFINITY };
        self.rate(seat, &mut best);
        best.action
    }
}

/// How one seat stands.
pub(crate) struct Description {
    /// A first guess at its final lead over its closest rival. The network's output is added to it.
    pub lead: f32,
    /// The lead at which a seat is 2.7 times as likely to win as to lose. It is above 0, and shrinks
    /// as the game goes on.
    pub scale: f32,
    pub inputs: Inputs,
}

/// Collects the actions that are rated highest.
pub(crate) trait Shortlist<A> {
    /// The rating to beat. A title may skip any action that cannot beat it.
    fn threshold(&self) -> f32;

    fn offer(&mut self, action: A, rating: f32);

    /// Names an offered action that deserves a closer look however it is rated.
    fn keep(&mut self, _action: A) {}
}

/// A shortlist of one.
struct Best<A> {
    action: Option<A>,
    rating: f32,
}

impl<A> Shortlist<A> for Best<A> {
    fn threshold(&self) -> f32 {
        self.rating
    }

    fn offer(&mut self, action: A, rating: f32) {
        if rating > self.rating {
            *self = Self { action: Some(action), rating };
        }
    }
}
