//! Telling players what has happened: who is told what, and a folder for each channel. It owns
//! `webhooks`, `deliveries` and `receiver_pauses`, and imports `lobby`, `games`, `accounts` and
//! `jobs`.

mod triggers;
pub mod webhook;

use fogwood_engine::{GameId, PlayerId, Seq, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use triggers::follow_ups;

/// What a webhook is told of.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    YourTurn,
    TimeRunningOut,
    Invited,
    GameOver,
    Test,
}

/// Something to tell a player. It is stored in jobs, so later releases must be able to read it.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Notice {
    player: PlayerId,
    kind: NoticeKind,
    /// The event that caused it. Only a test has none.
    event: Option<(GameId, Seq)>,
    /// In the future, for a reminder that is not yet due.
    created_at: Timestamp,
}

/// When to say that time is running out: with a quarter of it left.
fn reminder_time(clock: fogwood_engine::Clock, deadline: Timestamp) -> Timestamp {
    deadline.plus(-clock.millis() / 4)
}
