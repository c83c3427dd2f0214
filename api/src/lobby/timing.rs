//! A game's clock as it is shown: each deadline, and who is on holiday.

use fogwood_engine::{Clock, Game, PlayerId, Seat, Status, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Lobby, SeatedPlayer};
use crate::error::Result;
use crate::games::{Calendars, Waiting};

/// When a seat runs out of time.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Deadline {
    pub seat: Seat,
    /// By the database's clock. Downtime puts it off, and so does a holiday if the clock allows them.
    pub at: Timestamp,
}

/// Whether holidays matter to a game.
pub(super) fn has_holidays(clock: Option<Clock>, status: Status) -> bool {
    clock.is_some_and(|clock| clock.holidays) && !status.is_over()
}

impl Lobby {
    /// Marks the `players` of `game` who were on holiday at `as_of`, and gives its deadlines as they
    /// were known then.
    pub async fn show_clock_of(
        &self,
        game: &Game,
        players: &mut [SeatedPlayer],
        as_of: Timestamp,
    ) -> Result<Vec<Deadline>> {
        let (clock, status) = (game.settings().clock, game.status());
        let people = players.iter().filter_map(|it| it.id).filter(|_| has_holidays(clock, status));
        let calendars = self.games.holidays.calendars(people).await?;
        Ok(self.show_clock((clock, status), &Waiting::all(game), players, &calendars, as_of))
    }

    /// The same, with the calendars already read.
    pub(super) fn show_clock(
        &self,
        (clock, status): (Option<Clock>, Status),
        waits: &[Waiting],
        players: &mut [SeatedPlayer],
        calendars: &Calendars,
        as_of: Timestamp,
    ) -> Vec<Deadline> {
        for player in players.iter_mut().filter(|it| has_holidays(clock, status) && !it.resigned) {
            let holiday = calendars.of(player.id).and_then(|calendar| calendar.at(as_of));
            player.holiday_until = holiday.map(|holiday| holiday.ended);
        }
        let Some(clock) = clock else { return Vec::new() };
        let deadline = |&Waiting { seat, wait, .. }: &Waiting| {
            let player = players.iter().find(|it| it.seat == seat).and_then(|it| it.id);
            Deadline {
                seat,
                at: self.games.clock.deadline(clock, wait, calendars.of(player), as_of),
            }
        };
        waits.iter().map(deadline).collect()
    }

    pub fn now(&self) -> Timestamp {
        self.games.clock.now()
    }

    /// When `player` may claim `game`, as that was known at `as_of`.
    pub fn claim_time(&self, game: &Game, player: PlayerId, as_of: Timestamp) -> Option<Timestamp> {
        self.games.clock.claim_time(game, player, as_of)
    }
}
