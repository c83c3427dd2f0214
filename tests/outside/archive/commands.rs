//! What `export`, `audit` and `completions` print, and their exit statuses.

use std::fs;

use serde_json::{Value, json};

use super::{finished, printed, underway};
use crate::harness::{Database, Node, Scratch, Table, fogwood};

const MISSING: &str = "00000000-0000-7000-8000-000000000000";

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn export_writes_what_the_route_serves_and_all_is_every_game_that_is_over() {
    let node = Node::start();
    let (public, playing) = (finished(&node), underway(&node, 1));
    let settings = json!({"title": "adventure_land", "visibility": "private"});
    let private = Table::of(public.players[..1].to_vec(), settings);
    private.players[0].post(&private.path("/abort"), json!({})).ok();
    let served = [&public, &private].map(|table| table.players[0].get(&table.path("/export")).ok());

    assert_eq!(lines(&printed(node.run(&["export", &public.id]), 0).0), served[..1]);
    assert_eq!(lines(&printed(node.run(&["export", "--all"]), 0).0), served);
    let (out, err) = printed(node.run(&["export", &playing.id]), 2);
    assert!(out.is_empty() && err.contains("not over"), "{err}");

    let scratch = Scratch::new();
    let folder = scratch.path().join("archive");
    printed(node.run(&["export", "--all", "--out", folder.to_str().unwrap()]), 0);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(
        lines(&fs::read_to_string(folder.join(format!("{}.json", private.id))).unwrap()),
        served[1..]
    );
    printed(fogwood().arg("verify").arg(&folder).output().unwrap(), 0);
}

#[test]
fn a_damaged_game_is_named_and_fails_the_command_without_stopping_it() {
    let node = Node::start();
    let (damaged, whole) = (finished(&node), finished(&node));
    node.database()
        .tamper(&format!("DELETE FROM events WHERE game_id = '{}' AND seq = 5", damaged.id));

    let (out, err) = printed(node.run(&["export", "--all"]), 1);
    assert_eq!(lines(&out), [node.anonymous().get(&whole.path("/export")).ok()]);
    assert!(err.contains(&damaged.id) && err.contains("event 5"), "{err}");
    let expected = format!(
        "{}: DAMAGED: event 5 is missing\n1 whole (9 events), 1 damaged, 0 stale.\n",
        damaged.id
    );
    assert_eq!(printed(node.run(&["audit"]), 1).0, expected);
    printed(node.run(&["audit", &whole.id]), 0);
}

#[test]
fn the_commands_go_through_more_games_than_they_hold_at_once() {
    let node = Node::start();
    // Rows without a log are quick to make, and each is reported.
    node.database().tamper(
        "INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked, damaged_seq)
         SELECT gen_random_uuid(), '', '', 0, '', now(), '[]', 0, 0 FROM generate_series(1, 1001)",
    );
    let report = super::report(&node, "audit", 1);
    assert_eq!(
        (&report["games"], report["damaged"].as_array().unwrap().len()),
        (&json!(1001), 1001)
    );
}

#[test]
fn bad_usage_a_missing_game_or_a_database_that_was_never_used_exits_with_2() {
    let (node, unused) = (Node::start(), Database::new());
    for command in ["export", "audit", "rebuild"] {
        assert!(printed(node.run(&[command, "seven"]), 2).1.contains("seven"));
        assert_eq!(
            printed(node.run(&[command, MISSING]), 2).1,
            format!("error: there is no game {MISSING}\n")
        );
        let elsewhere =
            fogwood().args([command, MISSING]).env("DATABASE_URL", unused.url()).output();
        assert!(printed(elsewhere.unwrap(), 2).1.contains("no Fogwood server has ever used it"));
    }
    printed(node.run(&["export"]), 2);
    printed(node.run(&["export", "--all", MISSING]), 2);
    assert_eq!(super::report(&node, "audit", 0)["games"], 0);
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let completions = |shell| fogwood().args(["completions", shell]).output().unwrap();
    for shell in ["bash", "zsh", "fish"] {
        let script = printed(completions(shell), 0).0;
        assert!(
            ["verify", "rebuild", "database-url"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
    printed(completions("dos"), 2);
}
