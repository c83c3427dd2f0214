//! A game from creation to its end, as a fold over its events.
//!
//! `lobby`, `play` and `absence` turn a request into an [`Entry`] or refuse it. `fold` accepts an
//! entry only if they would have made it, so a live game and a replayed one follow the same rules.

mod absence;
mod competition;
mod created;
mod event;
mod fold;
mod fork;
mod import;
mod lobby;
mod narration;
mod orders;
mod play;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use absence::Silence;
pub use competition::{RatingRange, TournamentRound};
pub use created::Created;
pub(crate) use event::LOG_FORMAT;
pub use event::{
    AbortReason, Aborted, Acted, By, EntropyAdded, Entry, Event, Joined, LeaveReason, Left,
    Reserved, Resigned, SeenEvent, Started, TimedOut,
};
pub use fork::Fork;
pub use orders::{Orders, OrdersRequest, OrdersStop};
pub use settings::{Clock, NewGame, OnTimeout, Reservation, Settings, Visibility};
pub(crate) use settings::{check_seat_count, untagged_options};

use crate::chance::Key;
use crate::seat::PerSeat;
use crate::{
    Bot, Chance, GameId, Hash, PlayerId, Seat, SeatResult, Seats, Seed, Seq, State, Table,
    Timestamp, Turn, Viewer, WinReason, WonBy,
};

/// Where a game is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Its seats are being filled.
    Open,
    /// It has started.
    Playing,
    /// It has results.
    Finished,
    /// It was called off.
    Aborted,
}

impl Status {
    /// Whether the game has finished or was aborted. Nothing about it is then secret.
    pub fn is_over(self) -> bool {
        matches!(self, Self::Finished | Self::Aborted)
    }
}

/// Who has a seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holder {
    /// Anyone may take it.
    #[default]
    Nobody,
    /// Only this player may take it.
    ReservedFor(PlayerId),
    /// This player has taken it.
    Player(PlayerId),
    /// This bot has taken it.
    Bot(Bot),
}

impl Holder {
    /// The player who has the seat or its reservation.
    pub fn player(self) -> Option<PlayerId> {
        match self {
            Self::ReservedFor(player) | Self::Player(player) => Some(player),
            Self::Nobody | Self::Bot(_) => None,
        }
    }
}

/// A period in which the game waits on a seat. A clock limits its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Wait {
    /// The event that began it.
    pub seq: Seq,
    /// When that was.
    pub since: Timestamp,
}

/// Who has a seat, and what the game knows of it outside the title's rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    pub holder: Holder,
    /// The event that last reserved the seat, or else the first.
    pub reserved_at: Seq,
    /// The event at which the seat resigned.
    pub resigned: Option<Seq>,
    /// The latest action that the seat's own player chose.
    pub last_action: Option<Seq>,
    /// Set while the game waits on the seat.
    pub wait: Option<Wait>,
    /// The event that opened the seat's current decision: the start of its wait, or its own action.
    decision_opened: Seq,
    /// Whether its player has added to the key.
    added_entropy: bool,
    /// When it last acted.
    acted_at: Option<Timestamp>,
    /// Whether it resigned by running out of time.
    forfeited: bool,
    /// Whether it ran out of time in this turn.
    autoplay: bool,
}

/// The state of a game after the events so far. It holds the seed and every secret, so it is
/// neither `Serialize` nor `Debug`.
#[derive(Clone)]
pub struct Game {
    created: Arc<Created>,
    created_at: Timestamp,
    seed: Seed,
    key: Key,
    seq: Seq,
    at: Timestamp,
    hash: Hash,
    status: Status,
    places: PerSeat<Place>,
    /// Set once the game has started.
    dealt: Option<(Table, Chance)>,
    /// The ending and the results, once the game has finished.
    end: Option<(&'static str, Vec<SeatResult>)>,
}

impl Game {
    /// The game's id.
    pub fn id(&self) -> GameId {
        self.created.id
    }

    /// The game's first entry.
    pub fn created(&self) -> &Created {
        &self.created
    }

    /// The game's settings.
    pub fn settings(&self) -> &Settings {
        &self.created.settings
    }

    /// When the first event happened.
    pub fn created_at(&self) -> Timestamp {
        self.created_at
    }

    /// When the latest event happened.
    pub fn updated_at(&self) -> Timestamp {
        self.at
    }

    /// The latest event's place in the log.
    pub fn seq(&self) -> Seq {
        self.seq
    }

    /// The latest event's hash.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// Where the game is in its life.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The seed, which must not be shown until the game is over.
    pub fn seed(&self) -> &Seed {
        &self.seed
    }

    /// Each seat and its [`Place`], in seat order.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = (Seat, &Place)> + Clone {
        Seat::all(self.settings().seats).map(|seat| (seat, &self.places[seat]))
    }

    /// The seat that `player` has taken.
    pub fn seat_of(&self, player: PlayerId) -> Option<Seat> {
        self.seat_held_by(Holder::Player(player))
    }

    /// Whether `player` hosts the game, or has a seat or a reservation in it.
    pub fn involves(&self, player: PlayerId) -> bool {
        self.created.host == player
            || self.places().any(|(_, place)| place.holder.player() == Some(player))
    }

    /// The seats with a decision to make.
    pub fn waiting_on(&self) -> Seats {
        self.table_in_play().map_or(Seats::NONE, Table::waiting_on)
    }

    /// The turn under way, or the last one played, once the game has started.
    pub fn turn(&self) -> Option<Turn> {
        self.table().map(Table::turn)
    }

    /// The viewer to mask for: `viewer`, or [`Viewer::All`] once the game is over.
    pub fn sight(&self, viewer: Viewer) -> Viewer {
        if self.status.is_over() { Viewer::All } else { viewer }
    }

    /// The table as `viewer` sees it, once the game has started.
    pub fn state(&self, viewer: Viewer) -> Option<State> {
        self.table().map(|table| table.view(self.sight(viewer)))
    }

    /// Each seat's running score as `viewer` sees it, once the game has started.
    pub fn scores(&self, viewer: Viewer) -> Option<Vec<i32>> {
        let (table, viewer) = (self.table()?, self.sight(viewer));
        Some(self.places().map(|(seat, _)| table.score(seat, viewer)).collect())
    }

    /// How a finished game ended: one of its title's endings, or `resignation`.
    pub fn ending(&self) -> Option<&'static str> {
        self.end.as_ref().map(|(ending, _)| *ending)
    }

    /// A finished game's results, by seat.
    pub fn results(&self) -> Option<&[SeatResult]> {
        self.end.as_ref().map(|(_, results)| results.as_slice())
    }

    /// Why a finished game was won, if its scores do not say: the last opponent resigned or ran out
    /// of time, the winner took a tie-break, or a seat with as many points had resigned.
    pub fn won_by(&self) -> Option<WonBy> {
        let (table, results) = (self.table()?, self.results()?);
        let winner = results.iter().find(|result| result.rank == 1)?;
        let last_one_playing = results.iter().filter(|result| !result.resigned).count() == 1;
        table.won_by_tie_break(results).or_else(|| {
            let resigned = results.iter().filter(|result| result.resigned);
            let rivals = resigned.filter(|result| last_one_playing || result.score >= winner.score);
            let over = rivals.min_by_key(|result| result.rank)?.seat;
            let forfeited = self.places[over].forfeited;
            let reason = if forfeited { WinReason::Time } else { WinReason::Resignation };
            Some(WonBy { reason, over, tie_break: None })
        })
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        self.dealt.as_ref().map(|(table, _)| table)
    }

    pub(crate) fn dealt(&self) -> Option<&(Table, Chance)> {
        self.dealt.as_ref()
    }

    /// A copy with another seed and other hidden cards, which looks the same to `viewer`.
    #[cfg(test)]
    pub(crate) fn with_other_secrets(&self, viewer: Viewer, seed: [u8; 32]) -> Option<Self> {
        let mut table = *self.table()?;
        table.redeal(viewer, &mut crate::Stream::new(seed, 2));
        let (dealt, seed) = (Some((table, Chance::new(seed))), Seed::from_bytes(seed));
        Some(Self { seed, key: Key::new(&seed), dealt, ..self.clone() })
    }

    fn table_in_play(&self) -> Option<&Table> {
        self.table().filter(|_| self.status == Status::Playing)
    }

    fn seat_held_by(&self, holder: Holder) -> Option<Seat> {
        self.places().find(|(_, place)| place.holder == holder).map(|(seat, _)| seat)
    }
}
