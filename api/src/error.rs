//! Every way that a request can fail, with its stable code. `docs/errors.md` lists them.

use std::time::Duration;

use fogwood_engine::{Fault, Reason, Refusal, Seq};

use crate::db;
use crate::json::name_of;
use crate::scope::Scope;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A kind of failure.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    pub status: u16,
    pub name: &'static str,
    pub meaning: &'static str,
}

macro_rules! codes {
    ($($constant:ident = $status:literal $name:literal $meaning:literal;)*) => {
        impl Code {
            $(pub const $constant: &Self =
                &Self { status: $status, name: $name, meaning: $meaning };)*

            /// Every code, the engine's included.
            pub fn all() -> impl Iterator<Item = Self> {
                let own = [$(Self { ..*Self::$constant }),*];
                own.into_iter().chain(fogwood_engine::reasons().map(Self::from))
            }
        }
    };
}

codes! {
    MALFORMED_JSON = 400 "malformed_json" "The body is not JSON, has a key twice, or is nested too deeply.";
    INVALID_QUERY = 400 "invalid_query" "A query parameter is unknown, malformed or out of range.";
    INVALID_HEADER = 400 "invalid_header" "A header, such as `Idempotency-Key` or `Last-Event-ID`, is malformed or out of range.";
    INVALID_HOLIDAY = 400 "invalid_holiday" "A holiday would end in the past, or would pass the year's allowance.";
    INVALID_WEBHOOK_URL = 400 "invalid_webhook_url" "A webhook's URL, or a push endpoint, is not HTTPS to a public address.";
    UNKNOWN_PLAYER = 400 "unknown_player" "A seat is reserved for a player who does not exist, or has been deleted.";
    WEAK_PASSWORD = 400 "weak_password" "A new password is too short, too long, or too easy to guess.";
    INVALID_AUTHORIZATION = 400 "invalid_authorization" "An app's OAuth request is malformed, or asks for what no app may have.";
    UNAUTHORIZED = 401 "unauthorized" "The token is missing, unknown, expired or revoked, or a handle and its password or recovery code do not match.";
    INSUFFICIENT_SCOPE = 403 "insufficient_scope" "The token lacks a scope that the request needs, or would be outlived by the token that it asks for.";
    WRONG_PASSWORD = 403 "wrong_password" "`current_password` is missing or wrong.";
    WRONG_REGISTRATION_CODE = 403 "wrong_registration_code" "This server needs a `registration_code`, and it is missing or wrong.";
    BANNED = 403 "banned" "The operator has banned the player. Their tokens work again if that is undone.";
    ACCOUNT_REQUIRED = 403 "account_required" "Rated games are for players with a handle and a password, not for guests.";
    RATING_OUT_OF_RANGE = 403 "rating_out_of_range" "The caller's rating is outside the `rating_range` that was asked for.";
    NOT_ENTERED = 403 "not_entered" "The player has not joined this tournament.";
    NOT_AUTHOR = 403 "not_author" "Only its author or the host can delete a message.";
    BLOCKED = 403 "blocked" "One of the two players has blocked the other.";
    VIEW_FORBIDDEN = 403 "view_forbidden" "Until a game is over, it can be seen only as oneself or as a spectator.";
    NOT_FOUND = 404 "not_found" "There is no such thing, or the caller may not see it.";
    METHOD_NOT_ALLOWED = 405 "method_not_allowed" "The route does not take this method.";
    REQUEST_TIMEOUT = 408 "request_timeout" "The body took too long to arrive.";
    HANDLE_TAKEN = 409 "handle_taken" "Another player has the handle.";
    MAIL_UNAVAILABLE = 409 "mail_unavailable" "This server sends no mail.";
    LOG_DAMAGED = 409 "log_damaged" "The game's stored log fails its audit. Only the operator can restore it.";
    ALREADY_NUDGED = 409 "already_nudged" "The caller has nudged in this game within the last day.";
    GAME_IMPORTED = 409 "game_imported" "An imported game cannot be changed, talked in or rematched.";
    REVIEW_FAILED = 409 "review_failed" "The server has failed several times to review the game. It goes on trying for some hours.";
    GAME_IN_TOURNAMENT = 409 "game_in_tournament" "A tournament's game is aborted only with the tournament.";
    TOURNAMENT_FULL = 409 "tournament_full" "The tournament has as many players as its format takes.";
    TOURNAMENT_STARTED = 409 "tournament_started" "A tournament can be joined only while it is open.";
    TOURNAMENT_OVER = 409 "tournament_over" "The tournament has finished or was aborted.";
    TOO_FEW_PLAYERS = 409 "too_few_players" "A tournament cannot start with fewer players than one game has seats.";
    LOBBY_EXHAUSTED = 409 "lobby_exhausted" "Seats have changed hands too often. Create a new game.";
    TOO_LARGE = 413 "too_large" "The body is too large.";
    IDEMPOTENCY_KEY_REUSED = 422 "idempotency_key_reused" "The `Idempotency-Key` was used for another request.";
    INVALID_EXPORT = 422 "invalid_export" "The file to import is not one export, or does not verify.";
    RATE_LIMITED = 429 "rate_limited" "Too many requests from this token or address, or too many wrong guesses.";
    QUOTA_EXCEEDED = 429 "quota_exceeded" "The player has too many games, streams, tokens, blocks, messages, channels, imports, tournaments or reviews waiting.";
    INTERNAL = 500 "internal" "A fault in the server. Its log has the request's id.";
    UNAVAILABLE = 503 "unavailable" "The database is away. A write may or may not have been stored: retry it with the same `Idempotency-Key`.";
    OVERLOADED = 503 "overloaded" "The server has too much to do, and did nothing with the request.";
}

impl Code {
    pub fn because(&self, detail: impl Into<String>) -> Error {
        let retry_after = match self.status {
            429 => Some(60),
            503 => Some(1),
            _ => None,
        };
        let (status, code, detail) = (self.status, self.name, detail.into());
        let (subject, seq, cause) = (None, None, None);
        Error { status, code, detail, subject, seq, retry_after, challenge: Challenge::Bare, cause }
    }
}

impl From<&'static Reason> for Code {
    fn from(reason: &'static Reason) -> Self {
        let status = match reason.fault {
            Fault::Invalid => 400,
            Fault::Forbidden => 403,
            Fault::Conflict => 409,
            Fault::Illegal => 422,
        };
        Self { status, name: reason.code, meaning: reason.meaning }
    }
}

/// A failed request. Its detail is for the caller alone, and is never logged: it can name a card
/// in their hand.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Error {
    pub status: u16,
    pub code: &'static str,
    pub detail: String,
    pub subject: Option<String>,
    pub seq: Option<Seq>,
    /// In seconds.
    pub retry_after: Option<u32>,
    pub challenge: Challenge,
    /// For the operator, and never for the caller.
    pub cause: Option<Box<str>>,
}

/// What `WWW-Authenticate` says of a token, as RFC 6750 has it.
#[derive(Clone, Copy, Debug)]
pub enum Challenge {
    Bare,
    /// A token was sent and refused.
    InvalidToken,
    /// The token lacks this scope.
    Scope(Scope),
}

impl Error {
    pub fn no_such_player() -> Self {
        Code::NOT_FOUND.because("there is no such player")
    }

    pub fn no_such_game() -> Self {
        Code::NOT_FOUND.because("there is no such game, or it is private")
    }

    pub fn no_such_tournament() -> Self {
        Code::NOT_FOUND.because("there is no such tournament, or it is private")
    }

    pub fn no_such_page() -> Self {
        Code::NOT_FOUND.because("there is no such page")
    }

    pub fn bad_token() -> Self {
        let error = Code::UNAUTHORIZED.because("the token is unknown, expired or revoked");
        Self { challenge: Challenge::InvalidToken, ..error }
    }

    pub fn needs_scope(scope: Scope) -> Self {
        let detail = format!("this needs a token with the scope `{}`", name_of(scope));
        Self { challenge: Challenge::Scope(scope), ..Code::INSUFFICIENT_SCOPE.because(detail) }
    }

    pub fn banned() -> Self {
        Code::BANNED.because("the operator has banned this player")
    }

    /// A fault of a field that its type alone does not show. The code is the engine's.
    pub fn invalid_field(field: &str, fault: impl std::fmt::Display) -> Self {
        let code = Code { status: 400, name: "invalid_field", meaning: "" };
        code.because(format!("`{field}`: {fault}")).about(field)
    }

    /// The code is the engine's.
    pub fn not_host(what: &str) -> Self {
        let code = Code { status: 403, name: "not_host", meaning: "" };
        code.because(format!("only the host can {what}"))
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!(%cause, "internal fault");
        let error = Code::INTERNAL.because("the server met a fault of its own");
        Self { cause: Some(cause.to_string().into()), ..error }
    }

    /// What went wrong, with the cause that a caller is never told.
    pub fn for_operator(&self) -> String {
        self.cause.as_deref().unwrap_or(&self.detail).to_owned()
    }

    pub fn is(&self, code: &Code) -> bool {
        self.code == code.name
    }

    pub fn about(self, subject: impl Into<String>) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    /// Says where the game's log stood.
    pub fn at(self, seq: Seq) -> Self {
        Self { seq: Some(seq), ..self }
    }

    pub fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait.as_secs() as u32 + 1), ..self }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let error = Code::from(refusal.reason()).because(refusal.to_string());
        Self { subject: refusal.subject().map(str::to_owned), ..error }
    }
}

impl From<db::Error> for Error {
    fn from(error: db::Error) -> Self {
        match error {
            db::Error::Unavailable(_)
            | db::Error::Interrupted(_)
            | db::Error::Refused(_)
            | db::Error::Locked(_) => {
                let cause = Some(error.to_string().into());
                Self { cause, ..Code::UNAVAILABLE.because("the database is not answering") }
            }
            db::Error::Overloaded => {
                Code::OVERLOADED.because("too many requests are waiting for the database")
            }
            db::Error::Failed(cause) => Self::internal(cause),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_lists_exactly_the_codes_that_exist() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/errors.md"))
                .unwrap();
        let listed: Vec<_> = manual
            .lines()
            .filter(|line| line.starts_with("| 4") || line.starts_with("| 5"))
            .collect();
        let mut codes: Vec<_> = Code::all().collect();
        codes.sort_by_key(|code| code.name);
        assert!(
            codes.windows(2).all(|pair| pair[0].name != pair[1].name),
            "a code is declared twice"
        );
        codes.sort_by_key(|code| code.status);
        let rows: Vec<_> = codes
            .iter()
            .map(|code| format!("| {} | `{}` | {} |", code.status, code.name, code.meaning))
            .collect();
        assert!(listed == rows, "docs/errors.md should list:\n{}", rows.join("\n"));
    }
}
