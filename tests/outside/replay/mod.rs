//! What can be done with a game that is over: review, fork, share, import and export it.

#![cfg(test)]

mod archive;
mod entropy;
mod forks;
mod imports;
mod reviews;
mod shares;

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::asynchronous::{resign, settings};
use crate::harness::{Chooser, Client, Node, Table, eventually};

/// A game that seat 1 has resigned after this many moves.
fn played(node: &Node, title: &str, more: Value, moves: usize) -> Table {
    let (table, mut chooser) = (Table::seat(node, settings(title, more)), Chooser::new(1));
    (0..moves).for_each(|_| drop(table.step(&mut chooser).unwrap()));
    resign(&table, 1);
    table
}

fn private() -> Value {
    json!({"visibility": "private"})
}

/// The game that an answer gives, with its one player.
fn table_of(game: &Value, player: &Client) -> Table {
    Table { id: game["id"].as_str().unwrap().to_owned(), players: vec![player.clone()] }
}

fn export(table: &Table) -> Value {
    table.players[0].get(&table.path("/export")).ok()
}

#[track_caller]
fn import(player: &Client, export: &Value) -> Table {
    table_of(&player.post("/v1/imports", export.clone()).expect(201), player)
}

/// Asks for a review until it is done. It runs at low priority, so asking without a pause slows it.
#[track_caller]
fn await_review(client: &Client, path: &str) -> Value {
    eventually("the review is done", || {
        let reply = client.get(path);
        if reply.status == 202 {
            sleep(Duration::from_millis(250));
            return None;
        }
        Some(reply.ok())
    })
}

fn review(table: &Table) -> Value {
    await_review(&table.players[0], &table.path("/review"))
}
