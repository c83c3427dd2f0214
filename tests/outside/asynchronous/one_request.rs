//! `POST …/actions?include=actions&wait=`: one request for each move.

use std::thread;

use serde_json::{Value, json};

use super::{TITLES, await_followers, column, events, game_when, list, resign, seq, settings};
use crate::harness::{Chooser, Client, Node, Table};

const MOVE: &str = "/actions?include=actions&wait=120";

/// Waits until seat 0's move is stored, and its request is waiting.
fn await_waiting(node: &Node, table: &Table) {
    game_when(table, "the move is stored", |game| game["waiting_on"] == json!([1]));
    await_followers(node, 1);
}

/// Plays a seat to the end, and gives the `seq` of every event that its answers held.
fn play(player: &Client, table: &Table, chooser: &mut Chooser) -> Vec<u64> {
    let mut last = player.get(&table.path("/actions?wait=120")).ok();
    let (mut head, mut seen) = (seq(&last), Vec::new());
    while let Some(action) = chooser.choose(&last) {
        let body = json!({"action": action, "expected_seq": head});
        last = player.post(&table.path(MOVE), body).ok();
        assert_eq!(last["event"]["action"], action);
        assert_eq!(last["event"]["seat"], last["game"]["you"]);
        seen.extend(list(&last["events"]).iter().map(seq));
        head = seq(&last["game"]);
    }
    assert_eq!(last["game"]["status"], "finished");
    seen
}

#[test]
fn a_whole_game_is_one_request_for_each_move_and_no_event_is_missed() {
    let node = Node::start();
    let other = node.sibling();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let (host, guest) = (&table.players[0], table.players[1].at(&other));
        let seen = thread::scope(|scope| {
            let guest = scope.spawn(|| play(&guest, &table, &mut Chooser::new(2)));
            [play(host, &table, &mut Chooser::new(1)), guest.join().unwrap()]
        });
        for seen in seen {
            assert_eq!(seen, Vec::from_iter(seen[0]..=seq(&table.game())));
        }
    }
}

/// A move of seat 0 after which the game waits on seat 1.
fn draw(node: &Node) -> (Table, Value) {
    let table = Table::seat(node, settings("dragonwood", json!({"ruleset": "rulebook"})));
    (table, json!({"action": {"type": "reload"}}))
}

#[test]
fn a_repeat_after_a_dropped_wait_plays_once_and_waits_again() {
    let mut node = Node::start();
    let (table, body) = draw(&node);
    let (ada, path) = (table.players[0].with_key("one"), table.path(MOVE));
    thread::scope(|scope| {
        let dropped = scope.spawn(|| ada.try_send("POST", &path, body.to_string()).is_err());
        await_waiting(&node, &table);
        node.kill();
        assert!(dropped.join().unwrap());
    });
    node.restart();
    let answer = thread::scope(|scope| {
        let answer = scope.spawn(|| ada.post(&path, body.clone()).ok());
        await_waiting(&node, &table);
        table.players[1].post(&table.path("/actions"), body.clone()).ok();
        answer.join().unwrap()
    });
    let log = events(&table);
    assert_eq!(answer["events"], json!(log[log.len() - 2..]));
    assert_eq!(column(&answer["events"], "seat"), json!([0, 1]));
    assert_eq!((&answer["event"], &answer["game"]), (&answer["events"][0], &table.game()));
    assert_eq!(answer["actions"], ada.get(&table.path("/actions")).ok()["actions"]);
}

#[test]
fn a_wait_ends_with_its_time_with_the_game_or_with_the_token_and_the_move_stands() {
    let node = Node::start();
    let (table, body) = draw(&node);
    let answer = table.players[0].post(&table.path("/actions?include=actions&wait=0.1"), body).ok();
    assert_eq!((&answer["actions"], &answer["events"]), (&json!([]), &json!([answer["event"]])));

    let ends: [(fn(&Table), _); 2] = [
        (|table| drop(resign(table, 1)), "finished"),
        (|table| table.players[0].revoke(), "playing"),
    ];
    for (end, status) in ends {
        let (table, body) = draw(&node);
        await_followers(&node, 0);
        let answer = thread::scope(|scope| {
            let answer = scope.spawn(|| table.players[0].post(&table.path(MOVE), body).ok());
            await_waiting(&node, &table);
            end(&table);
            answer.join().unwrap()
        });
        assert_eq!((&answer["game"]["status"], &answer["actions"]), (&json!(status), &json!([])));
    }
}

#[test]
fn a_bad_query_is_refused_before_the_move_is_played() {
    let node = Node::start();
    let (table, body) = draw(&node);
    let before = table.game();
    for (query, subject) in [("wait=121", "wait"), ("include=game", "include"), ("seat=0", "seat")]
    {
        let refusal =
            table.players[0].post(&table.path(&format!("/actions?{query}")), body.clone());
        assert_eq!(refusal.problem(400, "invalid_query")["subject"], subject);
    }
    assert_eq!(table.game(), before);
}
