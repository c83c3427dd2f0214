//! What tests from outside stand on: the real binary, a real Postgres, and a client that holds
//! every answer against the OpenAPI document. Whatever a test starts ends with it, pass or fail.
//!
//! ```text
//! let node = Node::start();
//! let table = Table::seat(&node, json!({"title": "dragonwood"}));
//! let nobody = node.anonymous();
//! nobody.get(&table.path("/export")).expect(409);
//! table.play_out(&mut Chooser::new(1));
//! let record = nobody.get(&table.path("/export")).ok();
//! ```
#![cfg(test)]

mod certificates;
mod citus;
mod client;
mod contract;
mod database;
mod node;
mod play;
mod postgres;
mod programs;
mod relay;
mod scratch;
mod stream;
mod together;
pub mod wire;

use std::thread::sleep;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

pub use certificates::Authority;
pub use client::{Client, Reply};
pub use contract::{DOCUMENT, validate};
pub use database::Database;
pub use node::{Builder, Node, fogwood, private_node};
pub use play::{Chooser, Table};
pub use postgres::{Postgres, succeed, unprivileged};
pub use programs::{download_postgres, postgres_program};
pub use relay::Relay;
pub use scratch::Scratch;
pub use stream::{Message, Stream};
pub use together::{together, until_a_race_is_lost};

/// How long to wait for something that should happen. It is long so that a busy machine passes.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Polls until `attempt` gives something, and fails the test if it never does.
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        sleep(Duration::from_millis(20));
    }
}

pub fn signal(process: u32, signal: Signal) {
    kill(Pid::from_raw(process.try_into().unwrap()), signal).ok();
}
