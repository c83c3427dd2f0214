//! Playing by correspondence: standing orders, holidays, and a way on from every point in a game.

#![cfg(test)]

mod absence;
mod accounts;
mod backdate;
mod holidays;
mod invitations;
mod orders;
mod rematches;

use std::io::Write;
use std::process::Stdio;

use fogwood_engine::Timestamp;
use serde_json::{Value, json};

use crate::asynchronous::now;
use crate::harness::{Client, Node, Reply, Table, fogwood};

const DAY: i64 = 24 * 60 * 60;

pub fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::from_millis(now() + seconds * 1000)
}

fn people<const N: usize>(node: &Node) -> [Client; N] {
    std::array::from_fn(|index| node.register(["Ada", "Bo", "Cy", "Di"][index]))
}

/// Posts no fields to one of the game's routes.
#[track_caller]
fn ask(player: &Client, table: &Table, route: &str) -> Reply {
    player.post(&table.path(route), json!({}))
}

/// The export of a game that is over, which `fogwood verify` must accept.
#[track_caller]
fn verified_export(table: &Table) -> Value {
    let export = table.players[0].get(&table.path("/export"));
    let mut verify = fogwood();
    let verify = verify.args(["verify", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut verify = verify.spawn().unwrap();
    verify.stdin.take().unwrap().write_all(export.text.as_bytes()).unwrap();
    let report = verify.wait_with_output().unwrap();
    assert!(report.status.success(), "{report:?}");
    export.ok()
}
