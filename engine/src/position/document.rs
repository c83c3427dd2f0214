//! A position made from the API's game document.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Position;
use crate::game::{check_seat_count, untagged_options};
use crate::refusal::NOT_STARTED;
use crate::seat::PerSeat;
use crate::title::{Served, require_possible};
use crate::{Chance, Refusal, Ruleset, Seat, Seed, Seq, Status, Table, TitleId, read_object};

/// The fields that are needed beside `state`. The others are ignored.
#[derive(Deserialize)]
struct GameDocument {
    title: TitleId,
    seats: u8,
    ruleset: Ruleset,
    options: Map<String, Value>,
    rules_version: u16,
    status: Status,
    waiting_on: Vec<Seat>,
    #[serde(default)]
    players: Vec<SeatedPlayer>,
    ending: Option<String>,
    results: Option<Vec<Ranked>>,
}

#[derive(Deserialize)]
struct SeatedPlayer {
    seat: Seat,
    #[serde(default)]
    resigned: bool,
}

#[derive(Deserialize)]
struct Ranked {
    seat: Seat,
    rank: u8,
}

impl Position {
    /// A position that agrees with a game as the API served it, to a seat or to a spectator. What
    /// they could not see, and the dice to come, follow from `seed`.
    ///
    /// # Errors
    ///
    /// `not_started` for a game with no table yet. `invalid_field` for a document that is malformed,
    /// or whose `state` no game can have.
    pub fn from_view(game: &Value, seed: Seed) -> Result<Self, Refusal> {
        let document: GameDocument = read_object("", game)?;
        let GameDocument { title, seats, ruleset, rules_version, status, .. } = document;
        if status == Status::Open || game.get("state") == Some(&Value::Null) {
            refuse!(NOT_STARTED, "the game has not started");
        }
        check_seat_count(title, rules_version, seats)?;
        let resigned = document.resigned();
        let options = untagged_options(title, document.options)?;
        let options = title.stored_options(&options, rules_version, ruleset)?;
        let waiting_on = document.waiting_on.into_iter().collect();
        let ending = document.ending.and_then(|ending| {
            title.about().endings.iter().map(|term| term.id).find(|&id| id == ending)
        });
        let served = Served { rules_version, ruleset, seats, waiting_on, ending };
        let (table, viewer) = Table::from_view(&game["state"], &options, served)?;
        let waits = !waiting_on.is_empty() && table.waiting_on() == waiting_on;
        require_possible(waits || status.is_over(), "this `phase` and `waiting_on`")?;
        let mut position =
            Self { title, seats, table, chance: Chance::new([0; 32]), status, resigned };
        position.redeal(viewer, seed);
        Ok(position)
    }
}

impl GameDocument {
    /// Only the results say who resigned first. Until there are any, such seats rank by score.
    fn resigned(&self) -> PerSeat<Option<Seq>> {
        let mut resigned = PerSeat::default();
        for player in self.players.iter().filter(|player| player.resigned) {
            let result = self.results.iter().flatten().find(|result| result.seat == player.seat);
            resigned[player.seat] =
                Some(Seq(result.map_or(0, |result| u8::MAX - result.rank).into()));
        }
        resigned
    }
}
