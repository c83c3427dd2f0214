//! The record of a game, which anyone can check.

pub(crate) mod chain;
mod export;
mod luck;
mod receipt;

pub use export::{Export, Label};
pub use luck::{FaceCount, Luck, SeatLuck};
pub use receipt::{PublicKey, Receipt, Signature, Signer};
