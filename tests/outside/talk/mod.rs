//! Table talk.
#![cfg(test)]

mod following;
mod writing;

use serde_json::{Value, json};

use crate::harness::{Client, Node, Table};

fn table(node: &Node) -> Table {
    Table::seat(node, json!({"title": "dragonwood", "ruleset": "rulebook", "first_seat": 0}))
}

#[track_caller]
fn say(player: &Client, table: &Table, text: &str) -> Value {
    player.post(&table.path("/messages"), json!({"text": text})).expect(201)
}

/// The texts that `player` is given for this query.
#[track_caller]
fn texts(player: &Client, table: &Table, query: &str) -> Vec<String> {
    let listed = player.get(&table.path(&format!("/messages{query}"))).ok();
    let messages = listed["messages"].as_array().unwrap().iter();
    messages.map(|message| message["text"].as_str().unwrap().to_owned()).collect()
}

fn path_of(table: &Table, message: &Value) -> String {
    table.path(&format!("/messages/{}", message["id"]))
}
