//! Players who keep the others waiting, and the way out of a game that has no clock.

use super::{Entry, Game, Resigned};
use crate::refusal::*;
use crate::{PlayerId, Seat, Timestamp};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// Another person whom the game waits on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Silence {
    pub seat: Seat,
    pub player: PlayerId,
    /// When the wait began, or when they last acted if that is later.
    pub since: Timestamp,
}

impl Silence {
    /// How long a silence must last before a claim. Stored claims are held to it, so it never grows.
    pub const CLAIM_AFTER_MS: i64 = 30 * DAY_MS;
}

impl Game {
    /// The people who keep `player` waiting, the longest silent first. There is at least one.
    ///
    /// # Errors
    ///
    /// The player has no seat or has resigned, the game is not in play, or it waits on no other
    /// person.
    pub fn silences(&self, player: PlayerId) -> Result<Vec<Silence>, Refusal> {
        let own = self.require_playing_seat(player)?;
        let others = self.places().filter(|&(seat, _)| seat != own && self.bot_at(seat).is_none());
        let mut silences = Vec::from_iter(others.filter_map(|(seat, place)| {
            let since = Some(place.wait?.since).max(place.acted_at)?;
            Some(Silence { seat, player: place.holder.player()?, since })
        }));
        if silences.is_empty() {
            refuse!(NOBODY_AWAITED, "the game is not waiting on any other person");
        }
        silences.sort_by_key(|silence| silence.since);
        Ok(silences)
    }

    /// Has `seat` resign at the request of `player`, at the time `at`. The game is then exported as
    /// `fogwood-game/2`.
    ///
    /// # Errors
    ///
    /// The seat is not one of the player's [`Game::silences`], the game has a clock, or the silence
    /// is shorter than 30 days.
    pub fn claim(&self, player: PlayerId, seat: Seat, at: Timestamp) -> Result<Entry, Refusal> {
        let Some(silence) = self.silences(player)?.into_iter().find(|it| it.seat == seat) else {
            refuse!(NOBODY_AWAITED, "seat {seat} is not keeping you waiting");
        };
        if self.settings().clock.is_some() {
            refuse!(GAME_HAS_CLOCK, "the game has a clock, which deals with a seat that is late");
        }
        if at < silence.since.plus(Silence::CLAIM_AFTER_MS) {
            let days = (at.millis() - silence.since.millis()).max(0) / DAY_MS;
            refuse!(
                CLAIM_TOO_EARLY,
                "seat {seat} has been silent for {days} of the 30 days that a claim takes"
            );
        }
        Ok(Entry::Resigned(Resigned { seat, caused_by: player, claimed: true }))
    }
}
