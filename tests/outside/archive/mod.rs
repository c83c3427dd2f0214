//! The record's routes, and the operator's commands on the database of a running server.

#![cfg(test)]

mod abort;
mod commands;
mod corruption;
mod damage;
mod rebuild;
mod revoke;
mod routes;

use std::process::Output;

use serde_json::{Value, json};

use crate::harness::{Chooser, Node, Table};

/// A seeded game of Dragonwood that is this many moves in. Its first move is event 4.
fn underway(node: &Node, moves: usize) -> Table {
    let settings = json!({"title": "dragonwood", "ruleset": "rulebook", "seed": "1".repeat(64)});
    let (table, mut chooser) = (Table::seat(node, settings), Chooser::new(1));
    for _ in 0..moves {
        table.step(&mut chooser).unwrap();
    }
    table
}

fn resign(table: &Table) {
    assert_eq!(table.players[0].post(&table.path("/resign"), json!({})).ok()["status"], "finished");
}

fn finished(node: &Node) -> Table {
    let table = underway(node, 4);
    resign(&table);
    table
}

/// What a command printed, on both its outputs. It must have had this exit status.
#[track_caller]
fn printed(output: Output, status: i32) -> (String, String) {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The JSON report of `audit` or `rebuild` on every game.
#[track_caller]
fn report(node: &Node, command: &str, status: i32) -> Value {
    let report: Value =
        serde_json::from_str(&printed(node.run(&[command, "--json"]), status).0).unwrap();
    assert_eq!(report["ok"], status == 0);
    report
}
