//! What any table can be asked, whatever its title: whose turn it is, the scores and the ranks.

use crate::title::Title;
use crate::{
    ScoreLine, Seat, SeatResult, Seats, Seq, Stream, Table, Turn, Viewer, WinReason, WonBy,
};

impl Table {
    /// The seats with a decision to make; none, once the game has ended.
    pub fn waiting_on(&self) -> Seats {
        with_title!(self, state => state.waiting_on())
    }

    /// The turn under way.
    pub fn turn(&self) -> Turn {
        with_title!(self, state => state.turn())
    }

    /// How the rules ended the game, if they have.
    pub fn ending(&self) -> Option<&'static str> {
        with_title!(self, state => state.ending())
    }

    /// A seat's score if the game ended now, without the points that `viewer` cannot see.
    pub fn score(&self, seat: Seat, viewer: Viewer) -> i32 {
        with_title!(self, state => state.score(seat, viewer))
    }

    /// Scores and ranks a table of `seats` as it stands. `resigned` says when a seat resigned.
    pub(crate) fn rank(
        &self,
        seats: u8,
        resigned: impl Fn(Seat) -> Option<Seq>,
    ) -> Vec<SeatResult> {
        let standing = |seat| {
            let played_until = resigned(seat).unwrap_or(Seq(u32::MAX));
            (played_until, self.score(seat, Viewer::All), self.tie_breaks(seat))
        };
        let result = |seat| {
            let ahead = Seat::all(seats).filter(|&other| standing(other) > standing(seat));
            SeatResult {
                seat,
                score: self.score(seat, Viewer::All),
                rank: 1 + ahead.count() as u8,
                resigned: resigned(seat).is_some(),
                lines: self.score_lines(seat),
            }
        };
        Seat::all(seats).map(result).collect()
    }

    /// The tie-break that separates the winner from the next seat still playing, if one does.
    pub(crate) fn won_by_tie_break(&self, results: &[SeatResult]) -> Option<WonBy> {
        let winner = results.iter().find(|result| result.rank == 1)?;
        let losers = results.iter().filter(|result| result.rank > 1 && !result.resigned);
        let next = losers.min_by_key(|result| result.rank).filter(|it| it.score == winner.score)?;
        let (won, lost) = (self.tie_breaks(winner.seat), self.tie_breaks(next.seat));
        let deciding = won.iter().zip(lost).position(|(&won, lost)| won != lost)?;
        let tie_break = with_title!(self, state => state.tie_break_names()).get(deciding).copied();
        Some(WonBy { reason: WinReason::TieBreak, over: next.seat, tie_break })
    }

    pub(crate) fn score_lines(&self, seat: Seat) -> Vec<ScoreLine> {
        with_title!(self, state => state.score_lines(seat))
    }

    pub(crate) fn tie_breaks(&self, seat: Seat) -> [i32; 2] {
        with_title!(self, state => state.tie_breaks(seat))
    }

    /// Deals again all that `viewer` cannot see, which for [`Viewer::All`] is nothing.
    pub(crate) fn redeal(&mut self, viewer: Viewer, rng: &mut Stream) {
        if viewer != Viewer::All {
            with_title!(self, state => state.redeal(viewer, rng));
        }
    }

    #[cfg(test)]
    pub(crate) fn pieces(&self) -> Vec<String> {
        with_title!(self, state => state.pieces())
    }
}
