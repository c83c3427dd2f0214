//! Before play: players, titles, and creating, finding, filling and starting games.

#![cfg(test)]

mod archive;
mod creating;
mod listing;
mod players;
mod private;
mod seats;
mod titles;

use serde_json::{Value, json};

use crate::harness::{Client, Node, Table};

fn people<const N: usize>(node: &Node) -> [Client; N] {
    std::array::from_fn(|number| node.register(["Ada", "Ben", "Cy", "Di"][number]))
}

/// Has `host` create a game of Dragonwood, which nobody joins yet.
#[track_caller]
fn open(host: &Client, mut settings: Value) -> Table {
    settings["title"] = json!("dragonwood");
    Table::of(vec![host.clone()], settings)
}

/// One field of each object in an array.
#[track_caller]
fn each(objects: &Value, field: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[field].clone()).collect()
}

#[track_caller]
fn ids(viewer: &Client, path: &str) -> Value {
    each(&viewer.get(path).ok()["games"], "id")
}

#[track_caller]
fn events(table: &Table) -> Value {
    table.players[0].get(&table.path("/events")).ok()["events"].take()
}

/// Checks the fields that `expected` has, and no others.
#[track_caller]
fn assert_has(found: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "`{field}` of {found}");
    }
}
