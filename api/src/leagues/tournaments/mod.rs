//! Round robins and Swiss tournaments. `docs/tournaments.md` has their rules.
//!
//! Every change to one happens under the lock on its row. A round is stored with the ids of its
//! games, in the same commit as the job that creates them, and the append that ends a game stores
//! the job that records it. So a crash at any point neither loses nor doubles a game.

mod pairing;
mod progress;
mod requests;
mod rules;
mod settings;
mod standings;
mod store;

use std::sync::Arc;

use fogwood_engine::TournamentId;

pub(super) use progress::job_after;
pub use requests::{TournamentAccess, Write};
pub use rules::{Pairing, Tournament};
pub use settings::{NewTournament, TournamentFormat, TournamentGame};
pub use standings::{Standing, points};
pub use store::{Listed, TournamentFilter};

use super::Ratings;
use crate::accounts::Accounts;
use crate::db::Db;
use crate::games::Games;
use crate::jobs::Jobs;
use crate::live::Live;
use crate::locks::KeyedLocks;

pub struct Tournaments {
    pub db: Db,
    pub accounts: Arc<Accounts>,
    pub games: Arc<Games>,
    pub ratings: Arc<Ratings>,
    pub jobs: Arc<Jobs>,
    pub live: Arc<Live>,
    /// A rush to one tournament waits here, rather than on a connection each.
    pub locks: KeyedLocks<TournamentId>,
}
