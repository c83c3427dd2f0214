//! Fogwood's deterministic engine: the rules of each title, a game's state as a fold over its
//! events, the hash chain that makes the log checkable, and the bots.
//!
//! Nothing here does I/O, reads a clock or asks the operating system for randomness. The same
//! seed and the same entries always give the same game.
//!
//! ```
//! use fogwood_engine::{By, Game, GameId, NewGame, PlayerId, Seed, Status, Timestamp};
//!
//! let (ada, ben) = (PlayerId::from_bytes([1; 16]), PlayerId::from_bytes([2; 16]));
//! let now = Timestamp::from_millis(0);
//! let proposal = NewGame::read(serde_json::json!({"title": "dragonwood"}))?;
//! let id = GameId::from_bytes([3; 16]);
//! let (mut game, _) = Game::create(id, ada, proposal, Seed::from_bytes([7; 32]), now)?;
//! game.record(now, game.join(ben, None, None)?)?;
//! assert_eq!(game.status(), Status::Playing);
//!
//! let seat = game.waiting_on().iter().next().expect("a game in play waits on someone");
//! let first = game.legal_actions(seat)[0].action;
//! let events = game.record(now, game.act(seat, By::Player, first, None)?)?;
//! assert_eq!(events[0].hash, game.hash());
//! # Ok::<(), fogwood_engine::Refusal>(())
//! ```
//!
//! A bot or a search needs no log and no players. It plays on a [`Position`].

// Imports run one way: `record`, `position`, `review` → `game` → `bots`, `legal` → `table` →
// `titles` (the register) → each title's folder → `tactics` → `title` (the contract) → `outcome` →
// `catalogue` → the small shared types. The one exception is `record::chain`, which `game` uses to
// hash its events.

#[macro_use]
mod refusal;
#[macro_use]
mod schema;
#[macro_use]
mod titles;

pub mod adventure_land;
mod bots;
mod catalogue;
mod chance;
#[cfg(test)]
mod conformance;
pub mod dragonwood;
mod game;
mod ids;
mod json;
mod legal;
mod menu;
mod names;
mod network;
mod outcome;
mod pile;
mod position;
mod prose;
mod record;
mod results;
mod review;
mod ruleset;
mod seat;
mod table;
mod tactics;
mod time;
mod title;

#[cfg(feature = "training")]
#[doc(hidden)]
pub use bots::training::train;
pub use bots::{Bot, Perspective};
pub use chance::{Chance, Seed, Stream};
pub use game::{
    AbortReason, Aborted, Acted, By, Clock, Created, EntropyAdded, Entry, Event, Fork, Game,
    Holder, Joined, LeaveReason, Left, NewGame, OnTimeout, Orders, OrdersRequest, OrdersStop,
    Place, RatingRange, Reservation, Reserved, Resigned, SeenEvent, Settings, Silence, Started,
    Status, TimedOut, TournamentRound, Visibility, Wait,
};
pub use ids::{GameId, Hash, PlayerId, Seq, TournamentId};
pub use json::read_object;
pub use legal::{LabelledAction, LegalAction};
pub use names::Names;
pub use position::Position;
pub use record::{
    Check, Document, Documents, Entropy, Export, FaceCount, Failure, Label, Luck, PublicKey,
    Receipt, SeatLuck, Signature, Signer, Trust, Unreadable, Verification, parse_json,
};
pub use refusal::{Fault, Reason, Refusal};
pub use results::{ScoreLine, SeatResult, WinReason, WonBy};
pub use review::{Review, ReviewChances, ReviewDecision, ReviewSeat, ReviewVerdict};
pub use ruleset::Ruleset;
pub use seat::{Seat, Seats, Turn, Viewer};
pub use time::Timestamp;
pub use titles::{Action, Log, Options, Outcome, State, Table, TitleId, TitleInfo, reasons};
