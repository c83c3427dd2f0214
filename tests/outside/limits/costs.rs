//! Costly work is charged to the client that asks for it.

use serde_json::json;

use super::{allow_many_connections, assert_refusal, limited};
use crate::harness::wire::{Wire, request};
use crate::harness::{Chooser, Node, Table, eventually};

/// An open game in which a guest has sat down and left this many times.
fn restless(node: &Node, times: usize) -> Table {
    let table = Table::of(vec![node.register("Host")], json!({"title": "dragonwood", "seats": 3}));
    let guest = node.register("Guest");
    for time in 0..times {
        guest.post(&table.path("/join"), json!({"entropy": format!("{time:01000}")})).ok();
        guest.post(&table.path("/leave"), json!({})).ok();
    }
    table
}

#[test]
fn a_flood_of_costly_reads_waits_in_its_own_queue_and_is_then_refused() {
    allow_many_connections();
    let node = limited(&[]);
    let (long, other) = (restless(&node, 200), Table::seat(&node, json!({"title": "dragonwood"})));
    let routes = ["/audit", "/replay?at=400", "/scores", "/luck", "/events"];
    let refusal = eventually("some of the flood is refused", || {
        let send = |route: &&str| {
            Wire::send(node.address(), &request(&format!("GET {}", long.path(route)), "", &[], ""))
        };
        let flood = Vec::from_iter(routes.repeat(160).iter().map(send));
        other.step(&mut Chooser::new(1)).unwrap();
        assert_eq!(other.players[0].get(&long.path("/audit")).ok()["ok"], true);
        let answers = Vec::from_iter(flood.into_iter().map(|mut wire| wire.answer()));
        assert!(answers.iter().all(|answer| [200, 429].contains(&answer.status)));
        answers.into_iter().find(|answer| answer.status == 429)
    });
    assert_refusal(&refusal, "rate_limited", "costly work");
    node.anonymous().get(&other.path("")).ok();
}

#[test]
fn an_open_game_with_a_long_past_is_read_from_the_cache() {
    let node = Node::start();
    let table = restless(&node, 499);
    let cold = node.sibling();
    let before = cold.metric("log_reads_total");
    for _ in 0..5 {
        cold.anonymous().get(&table.path("")).ok();
    }
    assert_eq!(cold.metric("log_reads_total"), before + 1);
}
