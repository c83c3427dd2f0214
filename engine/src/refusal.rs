//! Why something was refused. Codes are stable: clients branch on them.

use std::fmt;

/// The broad class of a [`Reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// An unknown field or value, or a value out of range.
    Invalid,
    /// Only someone else may do it.
    Forbidden,
    /// Not possible in the game's current state.
    Conflict,
    /// Against the title's rules.
    Illegal,
}

/// One kind of refusal.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// The stable code, such as `not_your_turn`.
    pub code: &'static str,
    /// Its class.
    pub fault: Fault,
    /// What the code means, in a sentence.
    pub meaning: &'static str,
}

/// Declares a constant for each reason, and `REASONS`, which lists them.
macro_rules! reasons {
    ($($name:ident = $fault:ident $code:literal $meaning:literal;)*) => {
        $(pub(crate) const $name: &$crate::Reason = &$crate::Reason {
            code: $code,
            fault: $crate::Fault::$fault,
            meaning: $meaning,
        };)*
        pub(crate) const REASONS: &[&$crate::Reason] = &[$($name),*];
    };
}

/// Returns a [`Refusal`] for `$reason`, with a formatted detail and optionally `about` a subject.
macro_rules! refuse {
    ($reason:expr, about $subject:expr, $($detail:tt)+) => {
        return Err($reason.because(format!($($detail)+)).about($subject))
    };
    ($reason:expr, $($detail:tt)+) => {
        return Err($reason.because(format!($($detail)+)))
    };
}

reasons! {
    INVALID_FIELD = Invalid "invalid_field" "A field is unknown, missing, of the wrong type or out of range.";
    NOT_HOST = Forbidden "not_host" "Only the host of the game or the tournament may do this.";
    NOT_SEATED = Forbidden "not_seated" "The caller has no seat in this game.";
    NOT_ORGANISER = Forbidden "not_organiser" "Once a game has started, only a host without a seat can abort it.";
    GAME_RATED = Forbidden "game_rated" "Once a rated game has started, only the operator can abort it.";
    ALREADY_JOINED = Conflict "already_joined" "The player already has a seat in this game.";
    ALREADY_STARTED = Conflict "already_started" "This can be done only while the game is open.";
    ALREADY_RESIGNED = Conflict "already_resigned" "The caller's seat has resigned.";
    BOT_IS_PLAYING = Conflict "bot_is_playing" "The seat ran out of time, and a bot is finishing its turn.";
    CLAIM_TOO_EARLY = Conflict "claim_too_early" "No seat has been silent for 30 days.";
    ENTROPY_ALREADY_ADDED = Conflict "entropy_already_added" "A player adds entropy to a game once.";
    GAME_FULL = Conflict "game_full" "No free seat is left.";
    GAME_HAS_CLOCK = Conflict "game_has_clock" "Only a game without a clock can be claimed.";
    GAME_NOT_FULL = Conflict "game_not_full" "A game cannot start with an empty seat.";
    GAME_NOT_OVER = Conflict "game_not_over" "This can be done only once the game is over.";
    GAME_OVER = Conflict "game_over" "The game has finished or was aborted.";
    HOST_CANNOT_LEAVE = Conflict "host_cannot_leave" "A host who plays aborts the game rather than leaving it.";
    NOBODY_AWAITED = Conflict "nobody_awaited" "The game is not waiting on any person but the caller.";
    NOT_STARTED = Conflict "not_started" "The game has not started.";
    NOT_YOUR_TURN = Conflict "not_your_turn" "The game is not waiting on the caller's seat.";
    OUT_OF_ORDER = Conflict "out_of_order" "The event cannot follow those before it.";
    SEAT_EMPTY = Conflict "seat_empty" "There is nobody to remove there.";
    SEAT_RESERVED = Conflict "seat_reserved" "The seat is reserved for another player.";
    SEAT_TAKEN = Conflict "seat_taken" "Someone else has the seat.";
    STALE = Conflict "stale" "`expected_seq` is before the seat's decision opened, or past the head.";
    WRONG_ACTION = Illegal "wrong_action" "The seat's decision calls for another type of action.";
}

impl Reason {
    #[cold]
    pub(crate) fn because(&'static self, detail: impl Into<String>) -> Refusal {
        Refusal(Box::new(Details { reason: self, detail: detail.into(), subject: None }))
    }
}

/// A request that was turned down and changed nothing.
///
/// Its text reveals nothing that is hidden from the caller.
#[derive(Debug, PartialEq, Eq)]
pub struct Refusal(Box<Details>);

#[derive(Debug, PartialEq, Eq)]
struct Details {
    reason: &'static Reason,
    detail: String,
    subject: Option<String>,
}

impl Refusal {
    /// The kind of refusal.
    pub fn reason(&self) -> &'static Reason {
        self.0.reason
    }

    /// The field, card or cell at fault, where there is one.
    pub fn subject(&self) -> Option<&str> {
        self.0.subject.as_deref()
    }

    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.subject = Some(subject.to_string());
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.detail)
    }
}

impl std::error::Error for Refusal {}
