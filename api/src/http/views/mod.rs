//! The wire types that several routes share. One that a single route uses is beside that route.

mod channel;
mod game;
mod include;
mod orders;
mod problem;
mod standings_csv;
mod tournament;

pub use channel::{Delivery, DeliveryList, PreferencesRequest, QueuedDelivery, preferences};
pub use game::{GameList, GameView, after_write};
pub use include::{Include, ListedAction, Snapshot};
pub use orders::OrdersView;
pub use problem::{PROBLEM_TYPE, Problem};
pub use standings_csv::standings_csv;
pub use tournament::{TournamentSummary, TournamentView};
