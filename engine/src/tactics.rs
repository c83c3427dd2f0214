//! The heuristics that a title gives the bots.

use crate::outcome::TitleLog;
use crate::title::Title;
use crate::{Chance, Seat, Viewer};

/// A title's heuristics. Every value is in points of the final score.
///
/// The default methods use only the odds and the score. Use only `+`, `-`, `*`, `/` and `sqrt` on
/// floats: they give the same result on every machine, so a simulation can be repeated anywhere.
pub(crate) trait Tactics: Title {
    /// How many turns a playout looks ahead.
    const HORIZON: u16 = 4;
    /// How many actions one search may play, over all its playouts.
    const BUDGET: u32 = 1_000;
    /// How far an action may be rated below the best, and still be searched.
    const SEARCH_MARGIN: f32 = 1.0;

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

    /// A seat's score, plus the points that its position is expected to add.
    fn expected_score(&self, seat: Seat) -> f32 {
        self.score(seat, Viewer::All) as f32
    }

    /// The lead in expected score at which a seat is 2.7 times as likely to win as a rival. It
    /// shrinks as the game goes on, stays above 0, and depends only on what a spectator sees.
    fn scale(&self) -> f32 {
        4.0
    }

    /// Plays a legal action, and says how much better than expected its dice were for the seat.
    /// That is zero on average, so a search subtracts it to reduce variance.
    fn play_measuring_luck(
        &mut self,
        seat: Seat,
        action: Self::Action,
        chance: &mut Chance,
    ) -> f32 {
        self.play_unlogged(seat, action, chance);
        0.0
    }

    /// Plays a legal action, and keeps no record.
    fn play_unlogged(&mut self, seat: Seat, action: Self::Action, chance: &mut Chance) {
        let played = self.apply(seat, action, chance, &mut TitleLog::none());
        debug_assert!(played.is_ok(), "{action:?} was rated, but is not legal");
    }

    /// The first of the actions that are rated highest.
    fn best_action(&self, seat: Seat) -> Option<Self::Action> {
        let mut best = Best::above(f32::NEG_INFINITY);
        self.rate(seat, &mut best);
        best.action
    }
}

/// Collects the actions that are rated highest.
pub(crate) trait Shortlist<A> {
    /// The rating to beat. A title may skip any action that cannot beat it.
    fn threshold(&self) -> f32;

    fn offer(&mut self, action: A, rating: f32);
}

/// A shortlist of one.
pub(crate) struct Best<A> {
    action: Option<A>,
    rating: f32,
}

impl<A> Best<A> {
    pub fn above(rating: f32) -> Self {
        Self { action: None, rating }
    }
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
