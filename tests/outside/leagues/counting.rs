//! Each rated game counts once, in order of its end, and anyone can count again.

use std::fs;
use std::process::Output;

use super::*;
use crate::harness::{Scratch, fogwood, together};

const TABLES: [&str; 2] = ["ratings", "rating_changes"];

fn ratings_from(files: &[&str]) -> Output {
    let (scratch, mut command) = (Scratch::new(), fogwood());
    command.args(["ratings", "--json"]);
    for (number, text) in files.iter().enumerate() {
        let path = scratch.path().join(format!("{number}.jsonl"));
        fs::write(&path, text).unwrap();
        command.arg(path);
    }
    command.output().unwrap()
}

/// Waits until `games` have been counted, and holds the leaderboard to `fogwood ratings`.
#[track_caller]
fn assert_follows_from_export(node: &Node, games: usize) -> String {
    let nobody = node.anonymous();
    eventually("every game is counted", || {
        let busy = "SELECT FROM jobs WHERE kind = 'rating'";
        node.database().query(busy).is_empty().then_some(())
    });
    let export = nobody.get("/v1/leaderboards/dragonwood/export").text;
    let report: Value = serde_json::from_slice(&ratings_from(&[&export]).stdout).unwrap();
    assert_eq!(report["games"], games);
    let people = nobody.get("/v1/leaderboards/dragonwood").ok()["people"].take();
    for field in ["player", "name", "rating", "deviation", "games", "provisional"] {
        assert_eq!(column(&report["ratings"], field), column(&people, field), "{field}");
    }
    export
}

#[test]
fn a_game_shows_each_change_and_a_profile_its_history() {
    let node = Node::start();
    let [ada, ben, cy] = ["Ada", "Ben", "Cyd"].map(|name| account(&node, name));
    let tables = [won_by_first(&[&ada, &ben]), won_by_first(&[&cy, &ben, &ada])];
    let [first, second] = tables.each_ref().map(changes);
    let rounded = |changes, field| {
        Vec::from_iter(column(changes, field).iter().map(|it| it.as_f64().unwrap().round()))
    };
    assert_eq!(rounded(&first, "before"), [1500.0, 1500.0]);
    assert_eq!(rounded(&first, "after"), [1658.0, 1342.0]);
    assert_eq!(second[2]["before"], first[0]["after"]);

    let ratings = cy.get(&format!("/v1/players/{}", ada.id)).ok()["ratings"].take();
    assert_eq!(column(&ratings, "title"), ["dragonwood"]);
    let Value::Object(it) = &ratings[0] else { panic!("{ratings}") };
    assert_eq!((&it["rating"], &it["deviation"]), (&second[2]["after"], &second[2]["deviation"]));
    assert_eq!((&it["games"], &it["provisional"]), (&json!(2), &json!(true)));
    assert_eq!(column(&it["history"], "game"), tables.map(|table| table.id));
    assert_eq!(ada.get("/v1/me/data").ok()["ratings"], ratings);
}

#[test]
fn games_that_end_together_on_two_nodes_count_once_and_rebuild_gives_the_same() {
    let node = Node::start();
    let sibling = node.sibling();
    let [ada, ben, cy] = ["Ada", "Ben", "Cyd"].map(|name| account(&node, name));
    together(12, |number| {
        let there = if number % 2 == 0 { &node } else { &sibling };
        let winner = if number % 3 == 0 { &ben } else { &cy };
        won_by_first(&[&winner.at(there), &ada.at(there)]);
    });
    assert_follows_from_export(&node, 12);
    let people = ada.get("/v1/leaderboards/dragonwood").ok()["people"].take();
    assert_eq!((&people[0]["name"], &people[0]["provisional"]), (&json!("Ada"), &json!(false)));

    let before = node.database().snapshot(&TABLES);
    for harm in [
        "SELECT",
        "UPDATE ratings SET rating = 9000; UPDATE rating_changes SET rank = 1, rating = 0",
        "TRUNCATE ratings, rating_changes, rating_counts",
    ] {
        node.database().execute(harm).unwrap();
        assert!(node.run(&["rebuild"]).status.success());
        assert_eq!(node.database().snapshot(&TABLES), before, "{harm}");
    }
}

#[test]
fn a_game_that_is_counted_late_takes_its_place_by_its_end() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| account(&node, name));
    node.database().set_trigger(
        "BEFORE INSERT ON jobs FOR EACH ROW WHEN (NEW.kind = 'rating')",
        "NEW.due_at := now() + interval '1 day'; NEW.ready := false",
    );
    let early = won_by_first(&[&ada, &ben]);
    node.database().drop_trigger();
    let late = won_by_first(&[&ben, &ada]);
    assert_eq!(changes(&late)[0]["before"], 1500.0);

    node.database().execute("UPDATE jobs SET due_at = now() WHERE kind = 'rating'").unwrap();
    assert_follows_from_export(&node, 2);
    assert_eq!(changes(&early)[0]["before"], 1500.0);
    assert_eq!(changes(&late)[0]["before"], changes(&early)[1]["after"]);
}

#[test]
fn the_command_takes_exports_in_any_order_and_gives_nothing_if_one_is_forged() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| account(&node, name));
    won_by_first(&[&ada, &ben]);
    won_by_first(&[&ben, &ada]);
    let export = assert_follows_from_export(&node, 2);
    let unrated = Table::of(vec![ada.clone(), ben.clone()], clocked());
    ben.post(&unrated.path("/resign"), json!({})).ok();
    let unrated = ben.get(&unrated.path("/export")).text;

    let report =
        |files: &[&str]| serde_json::from_slice::<Value>(&ratings_from(files).stdout).unwrap();
    let lines = Vec::from_iter(export.lines());
    let mixed = report(&[lines[1], &unrated, &export]);
    assert_eq!(mixed, with(report(&[&export]), json!({"left_out": 1})));

    let forged = ratings_from(&[lines[0], &lines[1].replace(r#""rank":2"#, r#""rank":1"#)]);
    assert_eq!((forged.status.code(), &forged.stdout[..]), (Some(1), &b""[..]));
    assert!(String::from_utf8_lossy(&forged.stderr).contains("1.jsonl"), "{forged:?}");
}

#[test]
fn a_deleted_player_leaves_the_leaderboard_and_their_games_still_count() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| account(&node, name));
    let table = Table::of(vec![ada.clone(), ben.clone()], rated());
    ben.send("DELETE", "/v1/me", json!({"password": "maple kettle orbit walrus"}).to_string())
        .expect(204);
    let won = changes(&table)[0]["after"].clone();
    let people = ada.get("/v1/leaderboards/dragonwood").ok()["people"].take();
    assert_eq!(column(&people, "rating"), [won]);
}
