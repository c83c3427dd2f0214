//! `export`, `audit`, `receipt`, `luck` and `/v1/keys`.

use std::fs;

use serde_json::{Value, json};

use super::{printed, report, resign, underway};
use crate::harness::{Chooser, Node, Scratch, Table, fogwood};

/// The report of `fogwood verify` on a game's export, against a kept receipt and its key.
#[track_caller]
fn verify(table: &Table, kept: &Value, trusted: &Value, status: i32) -> Value {
    let scratch = Scratch::new();
    let export = table.players[1].get(&table.path("/export"));
    fs::write(scratch.path().join("game.json"), export.text).unwrap();
    fs::write(scratch.path().join("kept.json"), kept.to_string()).unwrap();
    let mut command = fogwood();
    command.current_dir(scratch.path()).args(["verify", "--json", "game.json"]);
    command.args(["--receipt", "kept.json", "--key", trusted.as_str().unwrap()]);
    serde_json::from_str(&printed(command.output().unwrap(), status).0).unwrap()
}

#[test]
fn an_export_waits_for_the_end_and_then_holds_the_whole_log_and_every_receipt() {
    let node = Node::start();
    let (table, nobody) = (underway(&node, 6), node.anonymous());
    let (game, kept) = (table.game(), nobody.get(&table.path("/receipt")).ok());
    let head = json!({"ok": true, "seq": game["seq"], "hash": game["hash"]});
    assert_eq!(nobody.get(&table.path("/audit")).ok(), head);
    assert!(["id", "seq", "hash"].iter().all(|field| kept[field] == game[field]));
    assert_eq!(
        nobody.get(&table.path("/export")).problem(409, "game_not_over")["seq"],
        game["seq"]
    );

    resign(&table);
    let export = node.register("Reader").get(&table.path("/export")).ok();
    assert_eq!(export["players"].as_array().unwrap().len(), 2, "the reader is no part of it");
    assert_eq!((&export["format"], &export["id"]), (&json!("fogwood-game/1"), &game["id"]));
    assert_eq!(export["seed"], table.game()["seed"]);
    assert_eq!(export["events"], nobody.get(&table.path("/events")).ok()["events"]);
    assert_eq!(export["receipt"], nobody.get(&table.path("/receipt")).ok());
    let label = json!({"id": table.players[1].id, "name": "Player 1"});
    assert!(export["players"].as_array().unwrap().contains(&label));
    let key = &nobody.get("/v1/keys").ok()["keys"][0]["key"];
    assert_eq!(verify(&table, &kept, key, 0)["receipts_contained"], json!([kept]));
}

#[test]
fn a_kept_receipt_catches_an_operator_who_takes_moves_back_and_passes_every_audit() {
    let node = Node::start();
    let table = underway(&node, 6);
    let kept = table.players[0].get(&table.path("/receipt")).ok();
    node.database().tamper(
        "DELETE FROM events WHERE seq > 6;
         UPDATE games SET seq = 6, hash = events.hash FROM events WHERE game_id = id AND events.seq = 6",
    );
    let mut chooser = Chooser::new(2);
    for _ in 0..4 {
        table.step(&mut chooser).unwrap();
    }
    resign(&table);
    report(&node, "audit", 0);
    let failure = verify(&table, &kept, &kept["key"], 1)["failures"][0].take();
    assert_eq!((&failure["check"], &failure["seq"]), (&json!("history"), &kept["seq"]));
}

#[test]
fn a_key_outlasts_a_restart_and_stays_listed_once_it_is_retired() {
    let scratch = Scratch::new();
    let file = scratch.path().join("signing.key");
    let mut node = Node::builder().env("FOGWOOD_SIGNING_KEY", &file).start();
    let (table, nobody) = (underway(&node, 2), node.anonymous());
    let receipt = || nobody.get(&table.path("/receipt")).ok();
    let kept = receipt();
    node.restart();
    assert_eq!(receipt(), kept);

    fs::remove_file(&file).unwrap();
    node.restart();
    let (old, new) = (&kept["key"], &receipt()["key"]);
    let keys = nobody.get("/v1/keys").ok()["keys"].take();
    assert_eq!(
        keys.as_array().unwrap().iter().map(|it| &it["key"]).collect::<Vec<_>>(),
        [old, new]
    );
    resign(&table);
    assert_eq!(verify(&table, &kept, new, 0)["receipts_contained"], json!([kept]));
    assert_eq!(verify(&table, &kept, old, 1)["failures"][0]["check"], "key");
}

#[test]
fn luck_adds_up_the_odds_that_each_seat_was_quoted_and_the_dice_that_it_rolled() {
    let node = Node::start();
    let (table, mut chooser) = (underway(&node, 0), Chooser::new(1));
    let mut rolls: [Vec<(f64, Value)>; 2] = Default::default();
    for _ in 0..30 {
        let (player, body) = table.next_move(&mut chooser).unwrap();
        let listed = player.get(&table.path("/actions")).ok()["actions"].take();
        let entry = listed.as_array().unwrap().iter().find(|it| it["action"] == body["action"]);
        let roll = player.post(&table.path("/actions"), body).ok()["event"]["outcomes"][0].take();
        if let Some(odds) = entry.unwrap()["odds"].as_f64() {
            rolls[roll["seat"].as_u64().unwrap() as usize].push((odds, roll));
        }
    }

    let luck = node.anonymous().get(&table.path("/luck")).ok();
    assert_eq!(luck, table.players[0].get(&table.path("/luck")).ok());
    for (seat, rolls) in rolls.iter().enumerate() {
        let luck = &luck["seats"][seat];
        assert!(!rolls.is_empty());
        assert_eq!(luck["attempts"], rolls.len());
        assert_eq!(luck["successes"], rolls.iter().filter(|(_, roll)| roll["hit"] == true).count());
        let expected: f64 = rolls.iter().map(|(odds, _)| odds).sum();
        assert!((luck["expected_successes"].as_f64().unwrap() - expected).abs() < 1e-9);
        let dice = rolls.iter().flat_map(|(_, roll)| {
            roll["dice"].as_array().unwrap().iter().chain(roll["reroll"].get("face"))
        });
        assert_eq!(luck["dice"], dice.clone().count());
        for face in luck["faces"].as_array().unwrap() {
            assert_eq!(face["count"], dice.clone().filter(|&die| die == &face["face"]).count());
        }
    }
}

#[test]
fn a_node_that_has_not_cached_a_game_reads_its_log_once_to_serve_its_events() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let mut chooser = Chooser::new(1);
    // More events than the cache keeps of a game.
    (0..20).for_each(|_| drop(table.step(&mut chooser).unwrap()));
    table.players[0].post(&table.path("/resign"), json!({})).ok();
    for route in ["/events", "/export", "/luck"] {
        let cold = node.sibling();
        cold.anonymous().get(&table.path(route)).ok();
        assert_eq!(cold.metric("log_reads_total"), 1, "{route}");
    }
}
