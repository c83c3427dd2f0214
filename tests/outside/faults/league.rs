//! Tournaments whose games end at once, so that faults fall between a game's end and the next round.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use super::caller::Caller;
use crate::harness::{Client, eventually};

/// Plays three rounds among four players, and gives the ids of the games.
pub fn play_swiss(
    caller: &mut Caller,
    players: &[Client; 4],
    ended: &AtomicUsize,
) -> BTreeSet<String> {
    let game = json!({"title": "dragonwood", "rated": true, "clock": {"turn_seconds": 3600}});
    let settings = json!({"name": "League", "format": "swiss", "rounds": 3, "game": game});
    let new = caller.insist(0, "POST", "/v1/tournaments", &settings.to_string());
    let path = format!("/v1/tournaments/{}", new["id"].as_str().unwrap());
    for player in 0..players.len() {
        caller.insist(player, "POST", &format!("{path}/join"), "{}");
    }
    let mut view = caller.insist(0, "POST", &format!("{path}/start"), "{}");
    let mut resigned = BTreeSet::new();
    while view["status"] == "playing" {
        for game in view["games"].as_array().unwrap() {
            let id = game["id"].as_str().unwrap();
            if resigned.insert(id.to_owned()) {
                let loser = players.iter().position(|it| game["players"][0] == it.id).unwrap();
                caller.insist(loser, "POST", &format!("/v1/games/{id}/resign"), "{}");
                ended.fetch_add(1, SeqCst);
            }
        }
        view = caller.insist(0, "GET", &format!("{path}?after={}&wait=1", view["version"]), "");
    }
    assert_eq!((resigned.len(), total(&view["standings"], "points")), (6, 6.0), "{view}");
    resigned
}

pub fn assert_counted_once(caller: &mut Caller, games: usize) {
    let seats = 2.0 * games as f64;
    let counted = eventually("every game is counted", || {
        let board = caller.insist(0, "GET", "/v1/leaderboards/dragonwood", "");
        Some(total(&board["people"], "games")).filter(|&counted| counted >= seats)
    });
    assert_eq!(counted, seats);
}

fn total(lines: &Value, field: &str) -> f64 {
    lines.as_array().unwrap().iter().map(|line| line[field].as_f64().unwrap()).sum()
}
