//! Telling players what has happened, on their channels: webhooks, mail and push. It owns
//! `channels`, `deliveries`, `held_notices`, `receiver_pauses`, `mail_links`, `mail_allowances` and
//! `push_key`, and imports `lobby`, `chat`, `games`, `accounts`, `jobs` and `db`.
//!
//! `triggers` says who is told what, `deliveries` makes a job of that for each channel, and `sender`
//! runs it. Only the wording and the transport differ, in `webhook`, `mail` and `push`.

mod channels;
mod deliveries;
mod digests;
mod guard;
mod health;
mod kinds;
pub mod mail;
mod news;
mod outcome;
mod pauses;
mod preferences;
pub mod push;
mod sender;
mod triggers;
pub mod webhook;

use fogwood_engine::{GameId, PlayerId, Seq, Timestamp};
use serde::{Deserialize, Serialize};

pub use channels::{Channel, Channels, Medium};
pub use deliveries::DeliveryRow;
pub use kinds::{Kinds, NoticeKind};
pub use preferences::{Digest, Preferences};
pub use sender::Sender;
pub use triggers::{follow_ups, of_message, of_nudge};

/// Something to tell a player. It is stored in jobs, so later releases must be able to read it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Notice {
    player: PlayerId,
    kind: NoticeKind,
    /// The event that caused it, if it is about a game.
    event: Option<(GameId, Seq)>,
    /// In the future, for a reminder that is not yet due.
    created_at: Timestamp,
    /// The player who caused it, if blocking them should stop it.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<PlayerId>,
    /// The id of the message that it tells of.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<u32>,
}

impl Notice {
    /// A notice about no game.
    fn new(player: PlayerId, kind: NoticeKind, created_at: Timestamp) -> Self {
        Self { player, kind, event: None, created_at, from: None, message: None }
    }
}

/// When to say that time is running out: with a quarter of it left.
fn reminder_time(clock: fogwood_engine::Clock, deadline: Timestamp) -> Timestamp {
    deadline.plus(-clock.millis() / 4)
}
