//! A game's settings: as a creator proposes them, and as the log keeps them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::{Fork, RatingRange, TournamentRound};
use crate::json::{Object, read_object};
use crate::outcome::CommonOutcome;
use crate::refusal::INVALID_FIELD;
use crate::title::Setup;
use crate::{Bot, Chance, Log, Options, PlayerId, Refusal, Ruleset, Seat, Seed, Table, TitleId};

/// Who may see a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Visibility {
    /// Anyone, even without a token.
    #[default]
    Public,
    /// Its host, its players, those with a reserved seat and, while it is open, the invited.
    Private,
}

/// What becomes of a seat that runs out of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnTimeout {
    /// The `greedy` bot makes its decisions for the rest of the turn.
    #[default]
    Autoplay,
    /// It resigns.
    Forfeit,
}

/// A time limit for each turn, and for each decision outside a seat's own turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Clock {
    /// From 1 second to 30 days.
    #[schema(minimum = 1, maximum = 2_592_000)]
    pub turn_seconds: u32,
    #[serde(default)]
    pub on_timeout: OnTimeout,
    /// Whether a player's holiday stops their clock. Absent unless it does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holidays: bool,
}

impl Clock {
    /// The limit of log format 1.
    const MAX_SECONDS: u32 = 30 * 24 * 60 * 60;

    /// The time allowed, in milliseconds.
    pub fn millis(self) -> i64 {
        i64::from(self.turn_seconds) * 1000
    }
}

/// A seat that only one player may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Reservation {
    pub seat: Seat,
    pub player: PlayerId,
}

/// The settings of a game to create. Only `title` is required.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = NewGame)]
struct NewGameRequest {
    title: TitleId,
    /// 2 by default.
    #[schema(minimum = 2, maximum = 4)]
    seats: Option<u8>,
    /// `house` by default.
    ruleset: Option<Ruleset>,
    options: Option<Map<String, Value>>,
    /// Who plays the first turn. Drawn by lot by default.
    first_seat: Option<Seat>,
    /// 64 hex digits that decide every shuffle and die. The game then shows `seeded: true`, since
    /// its creator can foresee it.
    #[schema(value_type = Option<String>, pattern = "^[0-9a-fA-F]{64}$")]
    seed: Option<Seed>,
    /// By default the host takes seat 0, or the seat reserved for them. With `false` the host is an
    /// organiser, who sees what a spectator sees.
    host_plays: Option<bool>,
    /// Seats that only the named players may take.
    #[schema(value_type = Option<Vec<Reservation>>)]
    reserved: Option<Vec<Object<Reservation>>>,
    /// Bots to take the last seats that are not reserved, in order.
    bots: Option<Vec<Bot>>,
    /// `public` by default.
    visibility: Option<Visibility>,
    /// By default the game starts when its seats are full. With `false`, when its host says so.
    auto_start: Option<bool>,
    /// No clock by default.
    #[schema(value_type = Option<Clock>)]
    clock: Option<Object<Clock>>,
    /// Whether it counts for ratings. A rated game is for accounts, and is public. It has a clock, a
    /// drawn seed, the default options and a first seat by lot.
    rated: Option<bool>,
    #[schema(value_type = Option<RatingRange>)]
    rating_range: Option<Object<RatingRange>>,
}

/// A game's settings, with their defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Settings {
    pub title: TitleId,
    pub seats: u8,
    pub ruleset: Ruleset,
    pub options: Options,
    /// Absent if it is drawn by lot.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub first_seat: Option<Seat>,
    pub host_plays: bool,
    /// The seats reserved at creation. A game leaves out those that have since been given up.
    pub reserved: Vec<Reservation>,
    /// The bots that were seated when the game was created.
    pub bots: Vec<Bot>,
    pub visibility: Visibility,
    pub auto_start: bool,
    /// Absent if there is no time limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub clock: Option<Clock>,
}

/// A game that is ready to be created.
#[derive(Clone, Debug)]
pub struct NewGame {
    pub(super) settings: Settings,
    /// The seed, if the creator chose it.
    pub(super) seed: Option<Seed>,
    pub(super) rules_version: u16,
    pub(super) rematch_of: Option<crate::GameId>,
    pub(super) fork: Option<Fork>,
    pub(super) rated: bool,
    pub(super) rating_range: Option<RatingRange>,
    pub(super) tournament: Option<TournamentRound>,
}

impl NewGame {
    /// A game with these settings, under the newest rules version.
    pub(super) fn of(settings: Settings) -> Self {
        let rules_version = settings.title.rules_version();
        let (seed, rematch_of, fork, rated, rating_range, tournament) = Default::default();
        Self { settings, seed, rules_version, rematch_of, fork, rated, rating_range, tournament }
    }

    /// Reads a creator's request, and fills in the defaults.
    ///
    /// # Errors
    ///
    /// The field that is unknown or out of range, or the title's rule that the options break.
    pub fn read(json: Value) -> Result<Self, Refusal> {
        let request: NewGameRequest = read_object("", &json)?;
        let title = request.title;
        let seats = request.seats.unwrap_or_else(|| title.about().min_seats);
        check_seat_count(title, title.rules_version(), seats)?;
        let ruleset = request.ruleset.unwrap_or_default();
        // Options are served with a tag, and may be posted back as they came.
        let options = untagged_options(title, request.options.unwrap_or_default())?;
        let settings = Settings {
            title,
            seats,
            ruleset,
            options: title.new_options(&options, ruleset, seats)?,
            first_seat: request.first_seat,
            host_plays: request.host_plays.unwrap_or(true),
            reserved: request.reserved.into_iter().flatten().map(|each| each.0).collect(),
            bots: request.bots.unwrap_or_default(),
            visibility: request.visibility.unwrap_or_default(),
            auto_start: request.auto_start.unwrap_or(true),
            clock: request.clock.map(|clock| clock.0),
        };
        settings.check_ranges()?;
        let new = Self {
            seed: request.seed,
            rated: request.rated.unwrap_or_default(),
            rating_range: request.rating_range.map(|range| range.0),
            ..Self::of(settings)
        };
        new.check_competition()?;
        Ok(new)
    }

    /// The settings that the game will have.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}

impl utoipa::PartialSchema for NewGame {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        NewGameRequest::schema()
    }
}

impl ToSchema for NewGame {
    fn schemas(schemas: &mut Vec<(String, utoipa::openapi::RefOr<utoipa::openapi::Schema>)>) {
        NewGameRequest::schemas(schemas);
    }
}

impl Settings {
    /// Sets up a table for these settings under the newest rules version, outside any log.
    pub fn deal(&self, chance: &mut Chance, log: &mut Log) -> Table {
        self.deal_version(self.title.rules_version(), chance, log)
    }

    pub(super) fn deal_version(
        &self,
        rules_version: u16,
        chance: &mut Chance,
        log: &mut Log,
    ) -> Table {
        let first_seat = self.first_seat.unwrap_or_else(|| chance.lot(self.seats));
        let by_lot = self.first_seat.is_none();
        log.push(CommonOutcome::FirstSeatSettled { seat: first_seat, by_lot });
        let setup = Setup { rules_version, ruleset: self.ruleset, seats: self.seats, first_seat };
        Table::set_up(setup, &self.options, chance, log)
    }

    pub(super) fn check_seat(&self, field: &str, seat: Seat) -> Result<(), Refusal> {
        if seat.number() >= self.seats {
            let last = self.seats - 1;
            refuse!(INVALID_FIELD, about field, "`{field}`: the seats are 0 to {last}, not {seat}");
        }
        Ok(())
    }

    /// The limits of log format 1. Stored games are held to them too, so they never tighten: a
    /// stricter limit for new games belongs in [`NewGame::read`].
    pub(super) fn check_ranges(&self) -> Result<(), Refusal> {
        if let Some(seat) = self.first_seat {
            self.check_seat("first_seat", seat)?;
        }
        for (i, reservation) in self.reserved.iter().enumerate() {
            self.check_seat("reserved", reservation.seat)?;
            let clashes = |earlier: &Reservation| {
                earlier.seat == reservation.seat || earlier.player == reservation.player
            };
            if self.reserved[..i].iter().any(clashes) {
                refuse!(INVALID_FIELD, about "reserved", "`reserved` names a seat or a player twice");
            }
        }
        if let Some(Clock { turn_seconds, .. }) = self.clock
            && !(1..=Clock::MAX_SECONDS).contains(&turn_seconds)
        {
            refuse!(
                INVALID_FIELD, about "clock.turn_seconds",
                "`clock.turn_seconds` is 1 to {} (30 days), not {turn_seconds}", Clock::MAX_SECONDS
            );
        }
        Ok(())
    }
}

/// Checks that `title` has this rules version, and that the version allows so many seats.
pub(crate) fn check_seat_count(
    title: TitleId,
    rules_version: u16,
    seats: u8,
) -> Result<(), Refusal> {
    let Some(range) = title.seat_range(rules_version) else {
        refuse!(INVALID_FIELD, about "rules_version", "rules version {rules_version} is unknown");
    };
    if !range.contains(&seats) {
        let (name, min, max) = (title.name(), range.start(), range.end());
        refuse!(INVALID_FIELD, about "seats", "`seats`: {name} takes {min} to {max}, not {seats}");
    }
    Ok(())
}

/// `options` without its `title` tag, which must be the game's title if it is there.
pub(crate) fn untagged_options(
    title: TitleId,
    mut options: Map<String, Value>,
) -> Result<Value, Refusal> {
    if options.remove("title").is_some_and(|tag| tag != title.as_str()) {
        refuse!(INVALID_FIELD, about "options.title", "`options.title` must be `{title}`");
    }
    Ok(options.into())
}
