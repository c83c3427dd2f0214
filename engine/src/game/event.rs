//! The events of a log. Their serialised form is hashed: it grows only by fields that are left out
//! when unset, and by new types.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::Created;
use crate::json::read_object;
use crate::refusal::INVALID_FIELD;
use crate::{
    Action, Bot, Hash, OnTimeout, Outcome, PlayerId, Refusal, Seat, Seq, Timestamp, TitleId,
    Viewer, WonBy,
};

/// The version of the log's format that this engine writes, and the newest that it reads.
pub(crate) const LOG_FORMAT: u16 = 1;

/// A player or a bot took a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Joined {
    pub seat: Seat,
    /// The player who sat down. Absent for a bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub player: Option<PlayerId>,
    /// The bot that the host seated. Absent for a player.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub bot: Option<Bot>,
    pub caused_by: PlayerId,
    /// What the player added to the game's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub entropy: Option<String>,
}

/// A player who has a seat in an open game added to its key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EntropyAdded {
    pub caused_by: PlayerId,
    pub entropy: String,
}

/// The host reserved a free seat of an open game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Reserved {
    pub seat: Seat,
    /// The only player who may now take it.
    pub player: PlayerId,
    pub caused_by: PlayerId,
}

/// Why a seat became free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LeaveReason {
    /// Its player left.
    Left,
    /// The player that it was reserved for declined.
    Declined,
    /// The host removed its player, bot or reservation.
    Removed,
}

/// A seat of an open game became free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Left {
    pub seat: Seat,
    /// Who had the seat or its reservation. Absent for a bot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub player: Option<PlayerId>,
    pub reason: LeaveReason,
    pub caused_by: PlayerId,
}

/// The game started. Its outcomes are the set-up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Started {
    /// The host. Absent if the game started by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub caused_by: Option<PlayerId>,
    /// What the host added to the game's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub entropy: Option<String>,
}

/// Who chose an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum By {
    /// The seat's player.
    Player,
    /// The seat's bot, or one that stands in after a timeout or a resignation.
    Bot,
}

/// A seat took an action.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Acted {
    pub seat: Seat,
    pub by: By,
    pub action: Action,
}

/// A seat ran out of time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TimedOut {
    pub seat: Seat,
    /// The deadline that passed, with the credit counted.
    pub deadline: Timestamp,
    /// The time that was given back because the server was down, or the player was on holiday.
    pub credited_ms: u64,
    /// With `forfeit`, this event resigns the seat.
    pub on_timeout: OnTimeout,
}

/// A seat's player resigned. A bot plays on for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Resigned {
    pub seat: Seat,
    /// The seat's player or, with `claimed`, the player who claimed.
    pub caused_by: PlayerId,
    /// Another player had the seat resign, after 30 days of silence in a game with no clock. Absent
    /// otherwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub claimed: bool,
}

/// Why a game was aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AbortReason {
    /// Its host called it off.
    Host,
    /// It stayed open for too long or, with `by_operator`, the server's operator called it off.
    Expired,
}

/// The game was called off, and has no results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Aborted {
    pub reason: AbortReason,
    /// The host. Absent if the game expired.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub caused_by: Option<PlayerId>,
    /// The server's operator called the game off, perhaps during play. The `reason` is then
    /// `expired`. Absent otherwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_operator: bool,
}

/// What an event says, before the engine has made anything of it. This is all that is stored.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    Created(Box<Created>),
    Joined(Joined),
    Left(Left),
    Started(Started),
    Acted(Acted),
    TimedOut(TimedOut),
    Resigned(Resigned),
    Aborted(Aborted),
    Reserved(Reserved),
    EntropyAdded(EntropyAdded),
}

impl Entry {
    /// Reads a stored entry of a game of `title`. Only a `created` entry can be read with no title.
    ///
    /// # Errors
    ///
    /// The field that is unknown, missing or out of range.
    pub fn read(title: Option<TitleId>, mut fields: Map<String, Value>) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Actor {
            seat: Seat,
            by: By,
        }

        let kind = fields.remove("type").unwrap_or_default();
        match (kind.as_str(), title) {
            (Some("created"), _) => Created::read(fields).map(Box::new).map(Self::Created),
            (_, None) => refuse!(INVALID_FIELD, about "type", "a log begins with `created`"),
            (Some("acted"), Some(title)) => {
                let action = title.read_action(&fields.remove("action").unwrap_or_default())?;
                let Actor { seat, by } = read_object("", &fields.into())?;
                Ok(Self::Acted(Acted { seat, by, action }))
            }
            (Some("joined"), _) => read_object("", &fields.into()).map(Self::Joined),
            (Some("reserved"), _) => read_object("", &fields.into()).map(Self::Reserved),
            (Some("entropy_added"), _) => read_object("", &fields.into()).map(Self::EntropyAdded),
            (Some("left"), _) => read_object("", &fields.into()).map(Self::Left),
            (Some("started"), _) => read_object("", &fields.into()).map(Self::Started),
            (Some("timed_out"), _) => read_object("", &fields.into()).map(Self::TimedOut),
            (Some("resigned"), _) => read_object("", &fields.into()).map(Self::Resigned),
            (Some("aborted"), _) => read_object("", &fields.into()).map(Self::Aborted),
            _ => refuse!(INVALID_FIELD, about "type", "`type`: {kind} is no type of event"),
        }
    }
}

/// An entry with its position in the log, its outcomes and its hash.
///
/// It holds secrets, so it is not `Serialize`. Serialise the result of [`Event::seen_by`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    pub seq: Seq,
    pub at: Timestamp,
    pub entry: Entry,
    pub(crate) outcomes: Vec<Outcome>,
    /// The odds that its action's roll had. They are not hashed or exported.
    pub(crate) odds: Option<f64>,
    /// For the event that finished the game. It is not hashed or exported.
    pub(crate) won_by: Option<WonBy>,
    pub hash: Hash,
}

/// One step of a game's log. What the viewer may not know is `null`.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = Event)]
#[non_exhaustive]
pub struct SeenEvent {
    pub seq: Seq,
    pub at: Timestamp,
    #[serde(flatten)]
    pub entry: Entry,
    /// What the engine made of the event, in order.
    pub outcomes: Vec<Outcome>,
    /// The event's link in the hash chain.
    pub hash: Hash,
    /// The event in plain sentences, if `narrate` was asked for. No part of the record.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub narration: Option<Vec<String>>,
    /// Kept for the narration of the end.
    #[serde(skip)]
    pub(super) won_by: Option<WonBy>,
}

/// An event as it is hashed.
#[derive(Serialize)]
pub(crate) struct HashedFields<'a> {
    pub seq: Seq,
    pub at: Timestamp,
    #[serde(flatten)]
    pub entry: &'a Entry,
    pub outcomes: &'a [Outcome],
}

impl Event {
    /// The event with what `viewer` may not know taken out.
    pub fn seen_by(&self, viewer: Viewer) -> SeenEvent {
        let mut entry = self.entry.clone();
        match &mut entry {
            Entry::Acted(acted) => acted.action = acted.action.masked(acted.seat, viewer),
            Entry::Created(created) => {
                if let Some(fork) = created.fork.as_mut().filter(|fork| !viewer.knows(fork.seat)) {
                    fork.state = Value::Null;
                }
            }
            _ => {}
        }
        let outcomes = self.outcomes.iter().map(|outcome| outcome.masked(viewer)).collect();
        SeenEvent {
            seq: self.seq,
            at: self.at,
            entry,
            outcomes,
            hash: self.hash,
            narration: None,
            won_by: self.won_by,
        }
    }
}
