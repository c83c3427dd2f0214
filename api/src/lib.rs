//! The Fogwood server and its commands. The rules are in the `fogwood-engine` crate.
//!
//! Fogwood's interface is its HTTP API and its command line, so this library has one item.

mod cli;
mod cores;
mod error;
mod http;
mod identity;
mod logging;
mod metrics;
mod outbound;
mod postgres;
mod service;
mod signing;
mod store;
mod workers;

pub use cli::run;
