//! The Fogwood server and its commands. The rules are in the `fogwood-engine` crate.
//!
//! Fogwood's interface is its HTTP API and its command line, so this library has one item.

mod cli;
mod postgres;

pub use cli::run;
