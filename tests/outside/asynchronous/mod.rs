//! Playing a turn a day: learning that it is one's turn, and never being stuck behind anyone.

#![cfg(test)]

mod bots;
mod clocks;
mod deliveries;
mod game_stream;
mod inbox;
mod including;
mod jobs;
mod leaving;
mod long_polls;
mod notices;
mod one_request;
mod player_stream;
mod receipts;
pub mod receiver;
mod rematch;
mod restores;
pub mod scene;
mod webhook_health;
mod whole_game;

use std::time::{SystemTime, UNIX_EPOCH};

use chrono::DateTime;
use serde_json::{Value, json};

use crate::harness::{Client, Node, Table, eventually};

pub const TITLES: [&str; 2] = ["dragonwood", "adventure_land"];

/// Settings under which seat 0 begins and no storm comes early, with `more` on top.
pub fn settings(title: &str, more: Value) -> Value {
    let mut settings = json!({"title": title, "first_seat": 0, "seed": format!("{:064x}", 8)});
    settings.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    settings
}

pub fn clock(seconds: u32, on_timeout: &str) -> Value {
    json!({"turn_seconds": seconds, "on_timeout": on_timeout})
}

pub fn list(json: &Value) -> &[Value] {
    json.as_array().unwrap_or_else(|| panic!("{json} is no array"))
}

/// One field of each item of an array.
pub fn column(json: &Value, field: &str) -> Value {
    list(json).iter().map(|item| item[field].clone()).collect()
}

pub fn seq(json: &Value) -> u64 {
    json["seq"].as_u64().unwrap()
}

pub fn millis(time: &Value) -> i64 {
    DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp_millis()
}

/// In milliseconds, by this machine's clock, which is the database's too.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis().try_into().unwrap()
}

/// The whole log, as the host sees it.
pub fn events(table: &Table) -> Vec<Value> {
    list(&table.players[0].get(&table.path("/events")).ok()["events"]).to_vec()
}

pub fn events_of_type(table: &Table, kind: &str) -> Vec<Value> {
    events(table).into_iter().filter(|event| event["type"] == kind).collect()
}

/// The game, once `holds` is true of it.
#[track_caller]
pub fn game_when(table: &Table, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
    eventually(what, || Some(table.game()).filter(&holds))
}

#[track_caller]
pub fn resign(table: &Table, seat: usize) -> Value {
    table.players[seat].post(&table.path("/resign"), json!({})).ok()
}

#[track_caller]
pub fn assert_audit_passes(table: &Table) {
    let audit = table.players[0].get(&table.path("/audit")).ok();
    assert_eq!(audit["ok"], true, "{audit}");
}

pub fn inbox(player: &Client) -> Value {
    player.get("/v1/me/games?waiting=true").ok()["games"].take()
}

/// The same player, with a token of its own.
fn other_device(player: &Client) -> Client {
    let added = player.post("/v1/me/tokens", json!({})).expect(201);
    player.with_token(added["token"].as_str().unwrap())
}

#[track_caller]
fn await_followers(node: &Node, count: u64) {
    eventually(&format!("{count} follow"), || (node.metric("followers") == count).then_some(()));
}

/// Kills the only node, and starts it again after this many milliseconds.
fn be_down(node: &mut Node, millis: u64) {
    node.kill();
    std::thread::sleep(std::time::Duration::from_millis(millis));
    node.restart();
}
