//! After the start: acting, running out of time, and resigning.

use super::{Acted, By, Entry, Game, Holder, Resigned, Status, TimedOut};
use crate::refusal::*;
use crate::{Action, Bot, LabelledAction, LegalAction, Perspective, PlayerId, Seat, Seq, Table};

impl Game {
    /// All that the player at `seat` may do now: nothing, while a bot plays for them.
    pub fn legal_actions(&self, seat: Seat) -> Vec<LegalAction> {
        self.table_for_player(seat).map_or(Vec::new(), |table| table.legal_actions(seat))
    }

    /// [`Game::legal_actions`], each with a label and with the menu steps that lead to it.
    pub fn labelled_actions(&self, seat: Seat) -> Vec<LabelledAction> {
        self.table_for_player(seat).map_or(Vec::new(), |table| table.labelled_actions(seat))
    }

    /// The table, if the game is in play and no bot decides for `seat`.
    fn table_for_player(&self, seat: Seat) -> Option<&Table> {
        self.table_in_play().filter(|_| self.bot_at(seat).is_none())
    }

    /// The bot that decides for `seat` now: its own, or `greedy` after a timeout or a resignation.
    pub fn bot_at(&self, seat: Seat) -> Option<Bot> {
        let place = &self.places[seat];
        match place.holder {
            Holder::Bot(bot) => Some(bot),
            _ => (place.autoplay || place.resigned.is_some()).then_some(Bot::Greedy),
        }
    }

    /// What a bot at `seat` may know, if the game waits on it. `rng` is the bot's own
    /// randomness, and must not come from the game's seed.
    pub fn perspective(&self, seat: Seat, rng: [u8; 32]) -> Option<Perspective> {
        Perspective::new(self.table_in_play()?, seat, rng)
    }

    /// Takes `action` for `seat`. The title's rules are checked later, by [`Game::record`].
    ///
    /// # Errors
    ///
    /// The game is not in play, the decision is not `by`'s to make, or it is not the one that was
    /// open at `expected_seq`.
    pub fn act(
        &self,
        seat: Seat,
        by: By,
        action: Action,
        expected_seq: Option<Seq>,
    ) -> Result<Entry, Refusal> {
        self.require_playing()?;
        self.require_fresh(seat, expected_seq)?;
        let place = &self.places[seat];
        if by == By::Player && place.resigned.is_some() {
            refuse!(ALREADY_RESIGNED, "seat {seat} has resigned");
        }
        if place.wait.is_none() {
            refuse!(NOT_YOUR_TURN, "the game is not waiting on seat {seat}");
        }
        match (by, self.bot_at(seat)) {
            (By::Player, Some(_)) => refuse!(BOT_IS_PLAYING, "a bot is deciding for seat {seat}"),
            (By::Bot, None) => refuse!(OUT_OF_ORDER, "no bot decides for seat {seat}"),
            _ => Ok(Entry::Acted(Acted { seat, by, action })),
        }
    }

    /// Checks that the seat's latest decision had opened by `expected_seq`.
    pub(super) fn require_fresh(
        &self,
        seat: Seat,
        expected_seq: Option<Seq>,
    ) -> Result<(), Refusal> {
        let (opened, head) = (self.places[seat].decision_opened, self.seq);
        match expected_seq {
            Some(seq) if seq > head => {
                refuse!(STALE, "`expected_seq` is {seq}, but the log only reaches {head}");
            }
            Some(seq) if seq < opened => {
                refuse!(STALE, "`expected_seq` is {seq}, but seat {seat} has moved on at {opened}");
            }
            _ => Ok(()),
        }
    }

    /// Times out `seat`, whose deadline was extended by `credited_ms`. [`Game::record`] checks
    /// that the deadline has passed.
    ///
    /// # Errors
    ///
    /// No clock is running for the seat.
    pub fn time_out(&self, seat: Seat, credited_ms: u64) -> Result<Entry, Refusal> {
        self.require_playing()?;
        let (Some(clock), Some(wait), None) =
            (self.settings().clock, self.places[seat].wait, self.bot_at(seat))
        else {
            refuse!(OUT_OF_ORDER, "no clock is running for seat {seat}");
        };
        let deadline = wait.since.plus(clock.millis().saturating_add_unsigned(credited_ms));
        Ok(Entry::TimedOut(TimedOut { seat, deadline, credited_ms, on_timeout: clock.on_timeout }))
    }

    /// Resigns the seat of `player`.
    ///
    /// # Errors
    ///
    /// The player has no seat or has resigned already, or the game is not in play.
    pub fn resign(&self, player: PlayerId) -> Result<Entry, Refusal> {
        let seat = self.require_playing_seat(player)?;
        Ok(Entry::Resigned(Resigned { seat, caused_by: player, claimed: false }))
    }

    /// The seat of `player`, who must still be playing.
    pub(super) fn require_playing_seat(&self, player: PlayerId) -> Result<Seat, Refusal> {
        let seat = self.require_seat(player)?;
        self.require_playing()?;
        if self.places[seat].resigned.is_some() {
            refuse!(ALREADY_RESIGNED, "seat {seat} has resigned");
        }
        Ok(seat)
    }

    /// The seat of `player`.
    ///
    /// # Errors
    ///
    /// They have none.
    pub fn require_seat(&self, player: PlayerId) -> Result<Seat, Refusal> {
        self.seat_of(player).ok_or_else(|| NOT_SEATED.because("you have no seat in this game"))
    }

    /// Checks that the game is over, so that its record can be shown.
    ///
    /// # Errors
    ///
    /// It is not.
    pub fn require_over(&self) -> Result<(), Refusal> {
        if !self.status.is_over() {
            refuse!(GAME_NOT_OVER, "the game is not over yet");
        }
        Ok(())
    }

    fn require_playing(&self) -> Result<(), Refusal> {
        self.require_not_over()?;
        if self.status == Status::Open {
            refuse!(NOT_STARTED, "the game has not started");
        }
        Ok(())
    }
}
