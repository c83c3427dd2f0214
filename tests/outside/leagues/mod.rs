//! Ratings and tournaments.
#![cfg(test)]

mod counting;
mod entering;
mod rated_games;
mod rounds;

use serde_json::{Value, json};

use crate::harness::{Client, Node, Table, eventually};

/// A player with a handle and a password.
pub fn account(node: &Node, name: &str) -> Client {
    let player = node.register(name);
    let body = json!({"handle": format!("{name}_1"), "password": "maple kettle orbit walrus"});
    player.put("/v1/me/account", body).ok();
    player
}

/// `base`, with the fields of `changes`.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// Under `house`, a drawn seed could open with a storm, which waits on every seat.
fn clocked() -> Value {
    json!({"title": "dragonwood", "ruleset": "rulebook", "clock": {"turn_seconds": 3600}})
}

fn rated() -> Value {
    with(clocked(), json!({"rated": true}))
}

#[track_caller]
fn items(json: &Value) -> &[Value] {
    json.as_array().unwrap_or_else(|| panic!("{json} is no array"))
}

fn column(json: &Value, field: &str) -> Vec<Value> {
    items(json).iter().map(|item| item[field].clone()).collect()
}

/// Plays a rated game, which all but the first of `players` resign, the last of them first.
fn won_by_first(players: &[&Client]) -> Table {
    let players = Vec::from_iter(players.iter().copied().cloned());
    let table = Table::of(players.clone(), with(rated(), json!({"seats": players.len()})));
    for loser in players[1..].iter().rev() {
        loser.post(&table.path("/resign"), json!({})).ok();
    }
    table
}

#[track_caller]
fn changes(table: &Table) -> Value {
    eventually("the game is counted", || table.game().get("rating_changes").cloned())
}

/// A tournament, and those who have joined it.
struct Event {
    path: String,
    host: Client,
    players: Vec<Client>,
}

impl Event {
    #[track_caller]
    fn open(host: &Client, players: &[Client], changes: Value) -> Self {
        let settings = json!({"name": "Winter league", "format": "round_robin", "game": clocked()});
        let new = host.post("/v1/tournaments", with(settings, changes)).expect(201);
        let path = format!("/v1/tournaments/{}", new["id"].as_str().unwrap());
        for player in players {
            player.post(&format!("{path}/join"), json!({"invite": new["invite"]})).ok();
        }
        Self { path, host: host.clone(), players: players.to_vec() }
    }

    /// With a host who does not play, and `count` new players.
    #[track_caller]
    fn started(node: &Node, count: usize, changes: Value) -> Self {
        let players = Vec::from_iter((0..count).map(|at| node.register(&format!("Player {at}"))));
        let event = Self::open(&node.register("Host"), &players, changes);
        event.host.post(&event.at("/start"), json!({})).ok();
        event
    }

    fn at(&self, rest: &str) -> String {
        format!("{}{rest}", self.path)
    }

    #[track_caller]
    fn view(&self) -> Value {
        self.host.get(&self.path).ok()
    }

    /// The tournament once `ready` holds, by long polls.
    #[track_caller]
    fn when(&self, ready: impl Fn(&Value) -> bool) -> Value {
        let mut view = self.view();
        eventually("the tournament moves on", || {
            if !ready(&view) {
                view = self.host.get(&self.at(&format!("?after={}&wait=30", view["version"]))).ok();
            }
            ready(&view).then(|| view.clone())
        })
    }

    fn table(&self, game: &Value) -> Table {
        let find = |id: &Value| self.players.iter().find(|it| *id == it.id).unwrap().clone();
        let players = items(&game["players"]).iter().map(find).collect();
        Table { id: game["id"].as_str().unwrap().to_owned(), players }
    }

    /// Ends a game by resignations, so that whoever joined earlier ranks higher.
    fn decide(&self, game: &Value) {
        let seated =
            self.players.iter().filter(|it| items(&game["players"]).contains(&json!(it.id)));
        for loser in Vec::from_iter(seated)[1..].iter().rev() {
            loser.post(&self.table(game).path("/resign"), json!({})).ok();
        }
    }

    /// Decides every game that is left, and gives the finished tournament.
    #[track_caller]
    fn play_out(&self) -> Value {
        let mut decided = Vec::new();
        loop {
            let is_due =
                |game: &Value| game["status"] == "playing" && !decided.contains(&game["id"]);
            let view = self
                .when(|it| it["status"] == "finished" || items(&it["games"]).iter().any(is_due));
            if view["status"] == "finished" {
                return view;
            }
            let due = Vec::from_iter(items(&view["games"]).iter().filter(|game| is_due(game)));
            due.iter().for_each(|game| self.decide(game));
            decided.extend(due.iter().map(|game| game["id"].clone()));
        }
    }

    /// A field of the standings, for the players in order of joining.
    fn standing(&self, view: &Value, field: &str) -> Value {
        let line =
            |id: &str| items(&view["standings"]).iter().find(|it| it["player"] == id).unwrap();
        self.players.iter().map(|player| line(&player.id)[field].clone()).collect()
    }
}
