//! Forks: games that start from what one seat knew at some point of another game. This is a stable
//! encoding, specified in `docs/rules/chance.md`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Created, Game, NewGame, Reservation, Settings};
use crate::refusal::INVALID_FIELD;
use crate::title::{Served, require_possible};
use crate::{Bot, Chance, GameId, PlayerId, Refusal, Seat, Seq, State, Table, Viewer};

/// Where a fork starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Fork {
    /// The game that it is a fork of.
    pub of: GameId,
    /// The last event of that game that it keeps.
    pub at: Seq,
    /// The seat whose knowledge it keeps.
    pub seat: Seat,
    /// The seats that had a decision to make.
    pub waiting_on: Vec<Seat>,
    /// The table as that seat saw it. `null` for other viewers, until the fork is over.
    // It is kept as it was written, since it is hashed and a view can gain fields.
    #[schema(required, value_type = Option<State>)]
    pub(super) state: Value,
}

impl Game {
    /// A game that starts where this one stands, with `player` at `seat` and `bots` in the other
    /// seats, in order. By default they are `search`. It has no clock.
    ///
    /// It shows what `seat` knew, so make one only from a game that has since ended.
    ///
    /// # Errors
    ///
    /// The game is not in play, there is no such seat, or `bots` does not fill the others.
    pub fn fork(
        &self,
        player: PlayerId,
        seat: Seat,
        bots: Option<&[Bot]>,
    ) -> Result<NewGame, Refusal> {
        let Some(table) = self.table_in_play() else {
            refuse!(INVALID_FIELD, about "at", "`at`: the game was not in play after event {}", self.seq);
        };
        self.settings().check_seat("seat", seat)?;
        let others = usize::from(self.settings().seats - 1);
        let bots = bots.map_or_else(|| vec![Bot::Search; others], <[_]>::to_vec);
        if bots.len() != others {
            refuse!(INVALID_FIELD, about "bots", "`bots` must list {others}, one for each other seat");
        }
        let settings = Settings {
            first_seat: None,
            host_plays: true,
            reserved: vec![Reservation { seat, player }],
            bots,
            auto_start: true,
            clock: None,
            ..self.settings().clone()
        };
        let fork = Fork {
            of: self.id(),
            at: self.seq,
            seat,
            waiting_on: table.waiting_on().iter().collect(),
            state: json!(table.view(Viewer::Seat(seat))),
        };
        let rules_version = self.created.rules_version;
        Ok(NewGame { rules_version, fork: Some(fork), ..NewGame::of(settings) })
    }
}

impl Fork {
    /// A table that agrees with all that the seat knew. `chance` deals the rest.
    pub(super) fn deal(&self, created: &Created, chance: &mut Chance) -> Result<Table, Refusal> {
        let Settings { title, ruleset, seats, ref options, .. } = created.settings;
        created.settings.check_seat("fork.seat", self.seat)?;
        require_possible(self.state["title"] == title.as_str(), "another `title`")?;
        let (rules_version, waiting_on) =
            (created.rules_version, self.waiting_on.iter().copied().collect());
        let served = Served { rules_version, ruleset, seats, waiting_on, ending: None };
        let (mut table, viewer) = Table::from_view(&self.state, options, served)?;
        let own = Viewer::Seat(self.seat);
        require_possible(table.view(own) == table.view(viewer), "this view from `fork.seat`")?;
        let waits = !waiting_on.is_empty() && table.waiting_on() == waiting_on;
        require_possible(waits, "this `phase` and `waiting_on`")?;
        table.redeal(own, chance.shuffles());
        Ok(table)
    }
}
