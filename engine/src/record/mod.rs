//! The record of a game, which anyone can check.
//!
//! `export` and `receipt` write it. Checking it takes four steps: `documents` splits a file into
//! JSON documents, `envelope` parses one as an export, `replay` plays its log again, and `verify`
//! checks the signatures and reports.

pub(crate) mod chain;
mod documents;
mod envelope;
mod export;
mod failure;
mod luck;
mod punctuation;
mod receipt;
mod replay;
mod strict;
mod unreadable;
mod verify;

pub use documents::{Document, Documents};
pub use export::{Export, Label};
pub use failure::{Check, Failure};
pub use luck::{FaceCount, Luck, SeatLuck};
pub use receipt::{PublicKey, Receipt, Signature, Signer};
pub use strict::parse_json;
pub use unreadable::Unreadable;
pub use verify::{Entropy, Trust, Verification};
