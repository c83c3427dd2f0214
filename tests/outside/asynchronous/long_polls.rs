//! `wait`, on actions and on events.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{TITLES, await_followers, column, list, resign, seq, settings};
use crate::harness::{Chooser, Client, Node, Reply, Table};

/// The answer to a long poll that is under way at `node` when `meanwhile` runs. It asks to wait for
/// longer than the client will, so only being woken can end it.
fn poll<T>(node: &Node, client: &Client, path: &str, meanwhile: impl FnOnce() -> T) -> Reply {
    await_followers(node, 0);
    thread::scope(|scope| {
        let answer = scope.spawn(|| client.at(node).get(&format!("{path}wait=120")));
        await_followers(node, 1);
        meanwhile();
        answer.join().unwrap()
    })
}

#[test]
fn a_long_poll_on_another_node_answers_when_there_is_news_for_it() {
    let node = Node::start();
    let other = node.sibling();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let (guest, mut chooser) = (&table.players[1], Chooser::new(1));

        let listed = poll(&other, guest, &table.path("/actions?"), || {
            while table.step(&mut chooser).unwrap()["game"]["waiting_on"] == json!([0]) {}
        });
        assert!(!list(&listed.body["actions"]).is_empty());
        assert_eq!(listed.ok(), guest.get(&table.path("/actions?wait=120")).ok());

        let head = seq(&table.game());
        let path = table.path(&format!("/events?after={head}&"));
        let news = poll(&other, &node.anonymous(), &path, || table.step(&mut chooser)).ok();
        assert_eq!(column(&news["events"], "seq"), json!([head + 1]));
    }
}

#[test]
fn a_long_poll_waits_through_the_lobby_and_ends_with_the_game() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({"auto_start": false})));
        let (host, guest, path) = (&table.players[0], &table.players[1], table.path("/actions?"));
        let first = poll(&node, host, &path, || host.post(&table.path("/start"), json!({})).ok());
        assert!(!list(&first.ok()["actions"]).is_empty());

        let last = poll(&node, guest, &path, || resign(&table, 0)).ok();
        assert_eq!((&last["status"], &last["actions"]), (&json!("finished"), &json!([])));
        let past_the_end = table.path(&format!("/events?wait=120&after={}", seq(&last)));
        assert_eq!(guest.get(&past_the_end).ok()["events"], json!([]));
    }
}

#[test]
fn a_long_poll_with_no_news_answers_empty_once_its_time_is_up() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({})));
    let head = seq(&table.game());
    for (name, query) in [("actions", String::new()), ("events", format!("&after={head}"))] {
        let began = Instant::now();
        let answer = table.players[1].get(&table.path(&format!("/{name}?wait=0.3{query}"))).ok();
        assert!(began.elapsed() >= Duration::from_millis(300));
        assert_eq!((&answer[name], seq(&answer)), (&json!([]), head));
        for wait in ["-1", "121", "NaN", "soon"] {
            let refusal = table.players[1].get(&table.path(&format!("/{name}?wait={wait}")));
            assert_eq!(refusal.problem(400, "invalid_query")["subject"], "wait");
        }
    }
}

#[test]
fn a_long_poll_is_refused_once_its_token_is_revoked() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[1], json!({})));
    let guest = &table.players[1];
    let answer = poll(&node.sibling(), guest, &table.path("/actions?"), || guest.revoke());
    answer.problem(401, "unauthorized");
}
