//! A tournament's settings: as its host proposes them, and as they are kept.

use fogwood_engine::{
    Clock, NewGame, Options, RatingRange, Refusal, Ruleset, TitleId, TournamentId, Visibility,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use utoipa::ToSchema;

use super::Pairing;
use crate::accounts::Name;
use crate::error::{Error, Result};

const MOST_ROUNDS: u16 = 20;
/// The settings of a game that a tournament decides, and why.
const DECIDED: [(&str, &str); 6] = [
    ("seed", "each game of a tournament draws its own"),
    ("first_seat", "the tournament assigns it"),
    ("reserved", "the tournament seats its players"),
    ("bots", "the tournament seats its players"),
    ("host_plays", "a host who wants to play joins the tournament"),
    ("auto_start", "the games of a tournament start by themselves"),
];

/// Who meets whom.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentFormat {
    /// Everyone meets everyone, in one round. Up to 20 players.
    RoundRobin,
    /// Each round pairs players with like scores. Up to 256 players.
    Swiss,
}

impl TournamentFormat {
    pub fn most_players(self) -> usize {
        match self {
            Self::RoundRobin => 20,
            Self::Swiss => 256,
        }
    }
}

/// The tournament to create.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TournamentRequest, examples(json!({
    "name": "Winter league", "format": "swiss", "rounds": 5,
    "game": {"title": "dragonwood", "clock": {"turn_seconds": 86400}},
})))]
pub struct NewTournament {
    #[schema(value_type = String, min_length = 1, max_length = 64)]
    name: Name,
    format: TournamentFormat,
    /// Only for a Swiss, which needs it.
    #[schema(minimum = 1, maximum = 20)]
    rounds: Option<u16>,
    /// It needs a `clock`, and takes no `seed`, `first_seat`, `reserved`, `bots`, `host_plays` or
    /// `auto_start`. Its `rating_range` is asked of those who join the tournament.
    #[schema(value_type = NewGame)]
    game: Map<String, Value>,
    /// A private tournament is seen and joined by its invite, and its games are private too unless
    /// they are rated or `game` says otherwise. By default, as its games are.
    visibility: Option<Visibility>,
}

/// The settings of each game of a tournament.
#[derive(Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TournamentGame {
    pub title: TitleId,
    pub seats: u8,
    ruleset: Ruleset,
    #[schema(value_type = Options)]
    options: Value,
    visibility: Visibility,
    clock: Clock,
    pub rated: bool,
    /// Only if the tournament asks for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_range: Option<RatingRange>,
}

impl TournamentGame {
    pub(super) fn new_game(&self, id: TournamentId, pairing: &Pairing) -> Result<NewGame> {
        let Pairing { round, ref players, ref byes, .. } = *pairing;
        let unrated = NewGame::read(json!(Self { rated: false, ..self.clone() }))?;
        Ok(unrated.in_tournament(id, round, self.rated, players, byes))
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: String,
    pub format: TournamentFormat,
    pub rounds: u16,
    pub visibility: Visibility,
    pub game: TournamentGame,
}

impl NewTournament {
    pub(super) fn check(self) -> Result<Settings> {
        let Self { name: Name(name), format, rounds, mut game, visibility } = self;
        let rounds = match (format, rounds) {
            (TournamentFormat::RoundRobin, None) => Ok(1),
            (TournamentFormat::RoundRobin, Some(_)) => {
                Err("only a Swiss takes it: a round robin plays all its games at once".to_owned())
            }
            (TournamentFormat::Swiss, Some(rounds @ 1..=MOST_ROUNDS)) => Ok(rounds),
            (TournamentFormat::Swiss, _) => Err(format!("a Swiss needs 1 to {MOST_ROUNDS}")),
        };
        let rounds = rounds.map_err(|fault| Error::invalid_field("rounds", fault))?;
        game.retain(|_, value| !value.is_null());
        if let Some((field, why)) = DECIDED.iter().find(|(field, _)| game.contains_key(*field)) {
            return Err(Error::invalid_field(
                &format!("game.{field}"),
                format!("leave it out: {why}"),
            ));
        }
        if game.get("rated") != Some(&json!(true)) {
            game.entry("visibility").or_insert(json!(visibility));
        }
        let new = NewGame::read(game.into()).map_err(in_game)?;
        let settings = new.settings();
        let clock = settings.clock.ok_or_else(|| {
            Error::invalid_field("game.clock", "a tournament needs one, so that every round ends")
        })?;
        let visibility = visibility.unwrap_or(settings.visibility);
        if visibility == Visibility::Public && settings.visibility != visibility {
            return Err(Error::invalid_field(
                "game.visibility",
                "a public tournament's games are public",
            ));
        }
        let game = TournamentGame {
            title: settings.title,
            seats: settings.seats,
            ruleset: settings.ruleset,
            options: json!(settings.options),
            visibility: settings.visibility,
            clock,
            rated: new.is_rated(),
            rating_range: new.rating_range(),
        };
        Ok(Settings { name, format, rounds, visibility, game })
    }
}

fn in_game(refusal: Refusal) -> Error {
    let error = Error::from(refusal);
    let subject = error.subject.as_ref().map_or("game".to_owned(), |field| format!("game.{field}"));
    Error { detail: format!("in `game`, {}", error.detail), ..error }.about(subject)
}
