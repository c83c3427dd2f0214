//! The record of a game, which anyone can check.
//!
//! `export` and `receipt` write it. To check it, `documents` cuts a file into JSON documents,
//! `envelope` opens one as an export, `refold` plays its log again, and `verify` draws the
//! conclusions. `verbatim` is a short cut through the middle two.

pub(crate) mod chain;
mod documents;
mod envelope;
mod export;
mod failure;
mod luck;
mod marks;
mod receipt;
mod refold;
mod strict;
mod unreadable;
mod utf16;
mod verbatim;
mod verify;

pub use documents::{Document, Documents};
pub use export::{Export, Label};
pub use failure::{Check, Failure};
pub use luck::{FaceCount, Luck, SeatLuck};
pub use receipt::{PublicKey, Receipt, Signature, Signer};
pub use strict::parse_json;
pub use unreadable::Unreadable;
pub use verify::{Entropy, Trust, Verification};
