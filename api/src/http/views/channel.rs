//! What channels of every medium share: their preferences, and their deliveries.

use fogwood_engine::{GameId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::http::extract::Body;
use crate::notices::{DeliveryRow, Digest, Kinds, NoticeKind, Preferences};

/// What to change of a channel. What is left out stays as it is.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PreferencesRequest {
    /// Any of `your_turn`, `time_running_out`, `invited`, `game_over`, `ready_to_start`, `declined`,
    /// `timed_out` and `message`.
    #[schema(value_type = Option<Vec<String>>)]
    pub kinds: Option<Kinds>,
    /// `null` for each notice at once.
    pub digest: Option<Digest>,
}

/// The preferences in a request, whose `digest` may be `null` or left out.
pub fn preferences<Q>(body: &Body<Q>, kinds: Option<Kinds>, digest: Option<Digest>) -> Preferences {
    Preferences { kinds, digest: body.json.get("digest").map(|_| digest) }
}

/// A delivery that is on its way.
#[derive(Serialize, ToSchema)]
pub struct QueuedDelivery {
    pub id: Uuid,
}

/// What a delivery tells of. This list never grows.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = NoticeKind)]
enum FirstKind {
    YourTurn,
    TimeRunningOut,
    Invited,
    GameOver,
    Test,
}

impl From<NoticeKind> for FirstKind {
    fn from(kind: NoticeKind) -> Self {
        use NoticeKind::*;
        match kind {
            YourTurn | ReadyToStart | Message | Digest => Self::YourTurn,
            TimeRunningOut | TimedOut => Self::TimeRunningOut,
            Invited | Declined => Self::Invited,
            GameOver => Self::GameOver,
            Test | ConfirmAddress | ResetPassword => Self::Test,
        }
    }
}

/// A channel's latest hundred deliveries, newest first. They are kept for a week.
#[derive(Serialize, ToSchema)]
pub struct DeliveryList {
    pub deliveries: Vec<Delivery>,
}

/// One notice to one channel.
#[derive(Serialize, ToSchema)]
pub struct Delivery {
    /// The `webhook-id` header of every attempt.
    id: Uuid,
    /// The nearest of these to `kind`.
    #[serde(rename = "type")]
    nearest: FirstKind,
    /// One of the channel's `kinds`, or another such as `digest` or `test`.
    #[schema(value_type = String)]
    kind: NoticeKind,
    #[schema(required)]
    game: Option<GameId>,
    created_at: Timestamp,
    status: DeliveryStatus,
    attempts: u32,
    /// `null` unless it is pending.
    #[schema(required)]
    next_attempt_at: Option<Timestamp>,
    /// The HTTP status of the receiver's latest answer.
    #[schema(required)]
    last_status: Option<u16>,
    /// Why the latest attempt failed.
    #[schema(required)]
    last_error: Option<String>,
}

/// Whether a delivery has arrived. One that has `failed` is not tried again.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DeliveryStatus {
    Pending,
    Delivered,
    Failed,
}

impl From<DeliveryRow> for Delivery {
    fn from(row: DeliveryRow) -> Self {
        Self {
            id: row.id,
            nearest: row.kind.into(),
            kind: row.kind,
            game: row.game_id.map(GameId::from),
            created_at: row.created_at.into(),
            status: match (row.delivered, row.next_attempt_at) {
                (true, _) => DeliveryStatus::Delivered,
                (false, Some(_)) => DeliveryStatus::Pending,
                (false, None) => DeliveryStatus::Failed,
            },
            attempts: row.attempts as u32,
            next_attempt_at: row.next_attempt_at.map(Timestamp::from),
            last_status: row.last_status.map(|status| status as u16),
            last_error: row.last_error,
        }
    }
}
