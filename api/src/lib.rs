//! The Fogwood server and its commands. The rules are in the `fogwood-engine` crate.
//!
//! Fogwood's interface is its HTTP API and its command line, so this library has one item.
//! `docs/architecture.md` says what each folder is for.

mod accounts;
mod budget;
mod chat;
mod cli;
mod db;
mod error;
mod games;
mod http;
mod jobs;
mod json;
mod leagues;
mod live;
mod lobby;
mod locks;
mod logging;
mod metrics;
mod node;
mod notices;
mod outbound;
mod people;
mod random;
mod record;
mod scope;
mod threads;

pub use cli::run;
