//! A host who plays adds to the deal, after seeing the commitment.

use serde_json::json;

use super::export;
use crate::asynchronous::{resign, settings};
use crate::harness::{Node, Table};
use crate::record::verify;

#[test]
fn a_hosts_entropy_changes_the_deal_and_is_in_the_export() {
    let node = Node::start();
    let (ada, ben) = (node.register("Ada"), node.register("Ben"));
    let deal = |entropy: Option<&str>| {
        let table = Table::of(vec![ada.clone()], settings("dragonwood", json!({})));
        if let Some(entropy) = entropy {
            ada.post(&table.path("/entropy"), json!({"entropy": entropy})).ok();
        }
        ben.post(&table.path("/join"), json!({})).ok();
        let state = table.game()["state"].take();
        resign(&table, 0);
        (state, export(&table))
    };
    let [plain, first, again, other] = [None, Some("a\0🐉"), Some("a\0🐉"), Some("b")].map(deal);
    assert!(first.0 == again.0 && first.0 != plain.0 && first.0 != other.0);
    assert_eq!([&plain.1["format"], &first.1["format"]], ["fogwood-game/1", "fogwood-game/2"]);
    let last = verify(first.1.to_string()).report(0)["game"]["last_entropy"].take();
    assert_eq!(last, json!({"seq": 2, "player": ada.id, "text": "a\0🐉"}));
}

#[test]
fn each_player_adds_entropy_once_and_only_before_the_start() {
    let node = Node::start();
    let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| node.register(name));
    let table = Table::of(vec![ada.clone()], json!({"title": "dragonwood", "seats": 3}));
    let (path, body) = (table.path("/entropy"), json!({"entropy": "x"}));
    ada.post(&path, json!({"entropy": "x".repeat(1025)})).problem(400, "invalid_field");
    let first = ada.with_key("once").post(&path, body.clone()).ok();
    assert_eq!(ada.with_key("once").post(&path, body.clone()).ok(), first);
    ada.post(&path, body.clone()).problem(409, "entropy_already_added");
    ben.post(&table.path("/join"), body.clone()).ok();
    ben.post(&path, body.clone()).problem(409, "entropy_already_added");
    cy.post(&table.path("/join"), json!({})).ok();
    cy.post(&path, body).problem(409, "already_started");
}
