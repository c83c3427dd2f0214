//! The `created` event, and how a stored one is read.
//!
//! It is read as it was written: nothing gets one of today's defaults, and the limits are those of
//! its own rules version and log format. So a later release cannot change or refuse an old game.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::settings::{check_seat_count, untagged_options};
use super::{
    Clock, Fork, OnTimeout, RatingRange, Reservation, Settings, TournamentRound, Visibility,
};
use crate::json::{Object, read_object};
use crate::{Bot, GameId, Hash, PlayerId, Refusal, Ruleset, Seat, TitleId};

/// The game was created. Always the first event.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Created {
    /// The version of the log's format.
    pub format: u16,
    pub id: GameId,
    pub host: PlayerId,
    pub rules_version: u16,
    /// The SHA-256 of the seed.
    pub commitment: Hash,
    /// Whether the creator chose the seed, and so could foresee the game.
    pub seeded: bool,
    /// The game that this one is a rematch of.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rematch_of: Option<GameId>,
    /// Where the game starts, if it is a fork.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub fork: Option<Fork>,
    /// Whether it counts for ratings. Absent unless it does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_range: Option<RatingRange>,
    /// Only in a tournament. Its players are then seated without a request.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub tournament: Option<TournamentRound>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: u16,
    id: GameId,
    host: PlayerId,
    rules_version: u16,
    commitment: Hash,
    seeded: bool,
    rematch_of: Option<GameId>,
    fork: Option<Object<Fork>>,
    #[serde(default)]
    rated: bool,
    rating_range: Option<Object<RatingRange>>,
    tournament: Option<Object<TournamentRound>>,
    title: TitleId,
    seats: u8,
    ruleset: Ruleset,
    options: Map<String, Value>,
    first_seat: Option<Seat>,
    host_plays: bool,
    // A missing list is read as empty, so that a verifier can say what should have been there.
    #[serde(default)]
    reserved: Vec<Object<Reservation>>,
    #[serde(default)]
    bots: Vec<Bot>,
    visibility: Visibility,
    auto_start: bool,
    clock: Option<Object<StoredClock>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredClock {
    turn_seconds: u32,
    on_timeout: OnTimeout,
    #[serde(default)]
    holidays: bool,
}

impl Created {
    pub(super) fn read(fields: Map<String, Value>) -> Result<Self, Refusal> {
        let stored: Stored = read_object("", &fields.into())?;
        let Stored { format, id, host, rules_version, commitment, seeded, rematch_of, .. } = stored;
        let Stored { title, seats, ruleset, .. } = stored;
        check_seat_count(title, rules_version, seats)?;
        let options = untagged_options(title, stored.options)?;
        let settings = Settings {
            title,
            seats,
            ruleset,
            options: title.stored_options(&options, rules_version, ruleset)?,
            first_seat: stored.first_seat,
            host_plays: stored.host_plays,
            reserved: stored.reserved.into_iter().map(|Object(each)| each).collect(),
            bots: stored.bots,
            visibility: stored.visibility,
            auto_start: stored.auto_start,
            clock: stored.clock.map(
                |Object(StoredClock { turn_seconds, on_timeout, holidays })| Clock {
                    turn_seconds,
                    on_timeout,
                    holidays,
                },
            ),
        };
        settings.check_ranges()?;
        Ok(Self {
            format,
            id,
            host,
            rules_version,
            commitment,
            seeded,
            rematch_of,
            fork: stored.fork.map(|Object(fork)| fork),
            rated: stored.rated,
            rating_range: stored.rating_range.map(|Object(range)| range),
            tournament: stored.tournament.map(|Object(round)| round),
            settings,
        })
    }
}
