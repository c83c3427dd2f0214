//! What lets anyone check a game: audits, exports, and the keys that sign them. It owns
//! `signing_keys`, and imports `games` and `accounts`.

pub mod audit;
mod export;
mod import;
mod keys;
pub mod mirror;

pub use export::{export, export_json};
pub use import::read_import;
pub use keys::Keys;
