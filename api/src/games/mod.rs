//! A game's log and its fold: loading, deciding, appending, and what time and the bots add. It owns
//! `games`, `events`, `listings`, `members`, `creation_keys`, `rematches`, `pulse`, `downtime`,
//! `stalls`, `holidays`, `shares` and `imports`, and imports `accounts`, `jobs`, `live` and `db`.

mod absence;
mod access;
mod amend;
mod append;
mod appender;
mod bots;
mod clock;
mod create;
mod damage;
mod fold;
mod guests;
mod holidays;
mod idempotency;
mod imports;
mod invite;
mod listing;
mod load;
mod log;
mod orders;
mod pulse;
mod schedule;
mod shares;
mod side_state;
mod stalls;
mod timer;
mod write;

use std::sync::Arc;

use fogwood_engine::{Event, Game, GameId};
use futures_util::future::BoxFuture;

pub use access::{Access, viewer};
pub use clock::Clock;
pub use create::Rematch;
pub use fold::{Damage, Flaw, LoadedGame};
pub use guests::ReservationRequest;
pub use holidays::{Calendar, Calendars, Holidays};
pub use idempotency::{IdempotencyKey, KeyDigests};
pub use imports::{ImportSummary, Imports, ListedImport, NewImport, Origin, is_import};
pub use invite::{is_same_invite, new_invite};
pub use listing::{Listing, Roster, Waiting, people};
pub use log::{Head, stored_hash, stored_seq};
pub use timer::Timer;
pub use write::{MOST_RACES, PendingAppend, too_many_races};

use self::appender::Appender;
use self::load::Cache;
use self::pulse::Pulse;
use crate::accounts::Accounts;
use crate::db::{Db, Lookup};
use crate::error::Result;
use crate::jobs::{Jobs, NewJob};
use crate::live::Live;

/// Gives the jobs that another feature wants written with an append. It is shown the game before the
/// append, unless that creates it, the game after, and the events that were decided.
/// Each job's `subject` must be that game.
pub type FollowUps = Box<
    dyn for<'a> Fn(Option<&'a Game>, &'a Game, &'a [Event]) -> BoxFuture<'a, Result<Vec<NewJob>>>
        + Send
        + Sync,
>;

pub struct Games {
    pub clock: Arc<Clock>,
    pub holidays: Holidays,
    pub imports: Imports,
    db: Db,
    heads: Lookup<GameId, Head>,
    cache: Cache,
    appender: Appender,
    pulse: Pulse,
    accounts: Arc<Accounts>,
    jobs: Arc<Jobs>,
    live: Arc<Live>,
    follow_ups: Vec<FollowUps>,
}

impl Games {
    /// `lookups` is the pool for reads by key.
    pub fn new(
        db: Db,
        lookups: &Db,
        accounts: Arc<Accounts>,
        jobs: Arc<Jobs>,
        live: Arc<Live>,
        follow_ups: Vec<FollowUps>,
    ) -> Self {
        let clock = Arc::new(Clock::new());
        Self {
            holidays: Holidays::new(db.clone(), lookups.clone(), Arc::clone(&clock)),
            imports: Imports { db: db.clone() },
            clock,
            // Citus needs the ids to plan this, so it cannot share the plans of `lookups`.
            heads: log::read_heads(db.separate_pool(1, "")),
            cache: Cache::new(),
            appender: Appender::new(&db, lookups),
            pulse: Pulse::new(&db),
            db,
            accounts,
            jobs,
            live,
            follow_ups,
        }
    }
}
