//! `fogwood abort`.

use std::fs;

use serde_json::{Value, json};

use super::damage::{back_up, change};
use super::{finished, printed, report, underway};
use crate::harness::{Client, Node, Scratch, Table, fogwood};

const LOSE_AN_EVENT: &str = "DELETE FROM events WHERE game_id = $id AND seq = 0";

fn open(host: &Client) -> Table {
    Table::of(vec![host.clone()], json!({"title": "dragonwood"}))
}

fn listed(player: &Client, path: &str) -> Value {
    let games = player.get(path).ok()["games"].take();
    games.as_array().unwrap().iter().map(|game| json!([game["id"], game["status"]])).collect()
}

#[test]
fn an_operator_aborts_games_and_their_followers_are_told() {
    let node = Node::start();
    let (playing, over) = (underway(&node, 3), finished(&node));
    let waiting = open(&playing.players[0]);
    let (before, stream) = (playing.game(), playing.players[1].stream(&playing.path("/stream")));

    let unknown = "00000000-0000-7000-8000-000000000000";
    assert!(printed(node.run(&["abort", &playing.id, unknown]), 2).1.contains("there is no game"));
    printed(node.run(&["abort"]), 2);
    assert_eq!(playing.game(), before);

    assert_eq!(
        printed(node.run(&["abort", &playing.id, &waiting.id, &over.id]), 0).0,
        format!("{}: aborted\n{}: aborted\n{}: already over\n", playing.id, waiting.id, over.id)
    );
    let told: Vec<_> = stream.map(|message| message.data).collect();
    let [.., event, end] = &told[..] else { panic!("{told:?}") };
    assert_eq!((&event["by_operator"], &end["reason"]), (&json!(true), &json!("game_over")));
    assert!(event["at"].as_str() > before["updated_at"].as_str());
    assert_eq!([&waiting, &over].map(|it| it.game()["status"].take()), ["aborted", "finished"]);
    assert!(node.database().query("SELECT kind FROM jobs").is_empty());
    report(&node, "audit", 0);

    let scratch = Scratch::new();
    let file = scratch.path().join("game.json");
    fs::write(&file, node.anonymous().get(&playing.path("/export")).text).unwrap();
    printed(fogwood().arg("verify").arg(file).output().unwrap(), 0);
}

#[test]
fn a_game_whose_head_alone_is_wrong_is_aborted_in_its_log() {
    let node = Node::start();
    let table = underway(&node, 3);
    change(&node, &table, "UPDATE games SET hash = sha256(hash) WHERE id = $id");
    report(&node, "audit", 1);
    printed(node.run(&["abort", &table.id]), 0);
    assert_eq!(table.game()["status"], "aborted");
}

#[test]
fn a_damaged_open_game_leaves_the_lobby_and_is_listed_as_aborted_until_it_is_restored() {
    let node = Node::start();
    let ada = node.register("Ada");
    let table = open(&ada);
    let restore = back_up(&node, &table);
    change(&node, &table, LOSE_AN_EVENT);
    report(&node, "audit", 1);
    assert_eq!(listed(&ada, "/v1/games?status=open"), json!([]));
    assert_eq!(listed(&ada, "/v1/me/games?status=open"), json!([[table.id, "open"]]));

    let said = printed(node.run(&["abort", &table.id]), 0).0;
    assert!(said.contains("listed as aborted") && said.contains("event 0 is missing"), "{said}");
    assert!(printed(node.run(&["abort", &table.id]), 0).0.contains("not listed as open"));
    report(&node, "rebuild", 1);
    assert_eq!(listed(&ada, "/v1/me/games?status=aborted"), json!([[table.id, "aborted"]]));
    ada.get(&table.path("/export")).problem(409, "log_damaged");

    node.database().tamper(&restore);
    report(&node, "audit", 0);
    assert_eq!(listed(&ada, "/v1/games?status=open"), json!([[table.id, "open"]]));
}

#[test]
fn a_damaged_game_does_not_use_up_its_hosts_quota() {
    let node = Node::builder().rate_limited().start();
    let ada = node.register("Ada");
    let table = open(&ada);
    node.database().tamper("CREATE TABLE copies AS SELECT gen_random_uuid() AS copy FROM generate_series(1, 99);
         INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
             SELECT copy, seed, invite, seq, hash, updated_at, waits, asked FROM copies, games;
         INSERT INTO listings SELECT copy, title, status, public, summary FROM copies, listings;
         INSERT INTO members SELECT copy, player_id, ended_at, seat, hosts, invited FROM copies, members",
    );
    ada.post("/v1/games", json!({"title": "dragonwood"})).problem(429, "quota_exceeded");
    change(&node, &table, LOSE_AN_EVENT);
    printed(node.run(&["audit", &table.id]), 1);
    open(&ada);
}
