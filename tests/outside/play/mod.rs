//! Playing over HTTP: whole games, races, retries and refusals.

#![cfg(test)]

mod caching;
mod decisions;
mod idempotency;
mod reading;
mod refusals;
mod whole_games;

use serde_json::{Value, json};

use crate::harness::{Client, Node, Table};

/// A game of Dragonwood that waits on seat 0 alone, since no `rulebook` game opens with an event.
fn duel(node: &Node) -> Table {
    let seed = format!("{:064}", 1);
    Table::seat(
        node,
        json!({"title": "dragonwood", "ruleset": "rulebook", "first_seat": 0, "seed": seed}),
    )
}

fn reload() -> Value {
    json!({"action": {"type": "reload"}})
}

fn listed(table: &Table, player: &Client, query: &str) -> Vec<Value> {
    let answer = player.get(&table.path(&format!("/actions{query}"))).ok();
    answer["actions"].as_array().unwrap().clone()
}
