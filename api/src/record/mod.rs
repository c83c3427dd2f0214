//! What lets anyone check and study a game: audits, exports, imports, signing keys, reviews and the
//! mirror. It owns `signing_keys` and `reviews`, and imports `games`, `accounts`, `jobs` and `db`.

pub mod audit;
mod export;
mod import;
mod keys;
pub mod mirror;
mod reviews;

pub use export::export_json;
pub use import::read_import;
pub use keys::Keys;
pub use reviews::{ReviewState, Reviews};
