//! `include=receipt`: each receipt signs the event that its answer or message tells of.

use fogwood_engine::Receipt;
use serde_json::{Value, json};

use super::{events, resign, seq, settings};
use crate::harness::{Chooser, Node, Table};

#[track_caller]
fn assert_signs(receipt: &Value, table: &Table, seq: u64) {
    let receipt: Receipt = serde_json::from_value(receipt.clone()).unwrap();
    assert!(receipt.is_authentic());
    let event = &events(table)[seq as usize];
    assert_eq!(
        json!([receipt.id, receipt.seq, receipt.hash]),
        json!([table.id, seq, event["hash"]])
    );
}

#[test]
fn a_move_is_answered_with_a_receipt_for_the_game_beside_it() {
    let node = Node::start();
    let table = Table::seat(&node, settings("dragonwood", json!({"bots": ["greedy"]})));
    let mut chooser = Chooser::new(1);
    assert!(table.step(&mut chooser).unwrap().get("receipt").is_none());

    let (player, body) = table.next_move(&mut chooser).unwrap();
    let (keyed, path) = (player.with_key("once"), table.path("/actions?include=receipt"));
    let answer = keyed.post(&path, body.clone()).ok();
    assert_signs(&answer["receipt"], &table, seq(&answer["event"]));

    let (player, next) = table.next_move(&mut chooser).unwrap();
    let waited = player.post(&format!("{path},actions&wait=30"), next).ok();
    assert!(seq(&waited["game"]) > seq(&waited["event"]));
    assert_signs(&waited["receipt"], &table, seq(&waited["game"]));
    assert_eq!(keyed.post(&path, body).ok()["receipt"], answer["receipt"]);
}

#[test]
fn each_message_of_a_stream_has_the_receipt_of_its_own_event() {
    let node = Node::start();
    let (ada, bo) = (node.register("Ada"), node.register("Bo"));
    let (asked, plain) =
        (bo.stream("/v1/me/stream?include=events,receipt"), bo.stream("/v1/me/stream"));
    let mut asked = asked.map(|message| message.data).skip(1);
    let mut messages = Vec::new();
    let mut read_up_to = |kind: &str| {
        while messages.last().is_none_or(|last: &Value| last["type"] != kind) {
            messages.push(asked.next().unwrap());
        }
    };
    let invitation = json!({"reserved": [{"seat": 1, "player": bo.id}], "first_seat": 1});
    let table = Table::of(vec![ada], settings("dragonwood", invitation));
    read_up_to("invited");
    bo.post(&table.path("/join"), json!({})).ok();
    read_up_to("your_turn");
    resign(&table, 0);
    read_up_to("game_over");
    assert!(messages.iter().any(|message| message["type"] == "game_started"));
    for message in &messages {
        let told = message.get("event").unwrap_or(&message["game"]);
        assert_signs(&message["receipt"], &table, seq(told));
    }
    let mut plain = plain.take_while(|message| message.data["type"] != "game_over");
    assert!(plain.all(|message| message.data.get("receipt").is_none()));

    let sent = |query| node.anonymous().stream(&table.path(query)).filter(|it| it.id.is_some());
    for query in ["/stream?include=receipt", "/stream?include=game,receipt"] {
        let signed = sent(query).map(|it| assert_signs(&it.data["receipt"], &table, seq(&it.data)));
        assert_eq!(signed.count(), events(&table).len());
    }
    assert!(sent("/stream?include=game").all(|message| message.data.get("receipt").is_none()));
}
