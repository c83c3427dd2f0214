//! Whom the host of an open game lets in, and how the host learns that it is full.

use serde_json::{Value, json};

use super::{ask, people, verified_export};
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::asynchronous::{TITLES, column, inbox, resign, settings};
use crate::harness::{Client, Node, Reply, Table};

fn private(host: &Client, seats: u8) -> (Table, Value) {
    let more = json!({"visibility": "private", "seats": seats});
    let table = Table::of(vec![host.clone()], settings(TITLES[0], more));
    let invite = table.game()["invite"].take();
    (table, invite)
}

fn join(guest: &Client, table: &Table, invite: &Value) -> Reply {
    guest.post(&table.path("/join"), json!({"invite": invite}))
}

#[test]
fn a_removed_player_cannot_use_the_invite_that_others_still_can() {
    let mut node = Node::start();
    let [ada, bo, cy, di] = people(&node);
    let (table, invite) = private(&ada, 4);
    join(&bo, &table, &invite).ok();
    ada.post(&table.path("/leave"), json!({"seat": 1})).ok();
    join(&bo, &table, &invite).problem(404, "not_found");
    node.restart();
    join(&bo, &table, &invite).problem(404, "not_found");
    bo.get(&table.path(&format!("?invite={}", invite.as_str().unwrap()))).problem(404, "not_found");

    join(&cy, &table, &invite).ok();
    ask(&cy, &table, "/leave").ok();
    join(&cy, &table, &invite).ok();
    join(&di, &table, &invite).ok();
    ada.post(&table.path("/reserve"), json!({"player": bo.id})).ok();
    assert_eq!(ask(&bo, &table, "/join").ok()["status"], "playing");
}

#[test]
fn a_renewed_invite_replaces_the_old_one_on_every_node() {
    let node = Node::start();
    let ([ada, bo, cy, di], other) = (people(&node), node.sibling());
    let (table, old) = private(&ada, 4);
    let keyed = bo.with_key("join");
    join(&keyed, &table, &old).ok();
    join(&cy, &table, &old).ok();
    ada.post(&table.path("/leave"), json!({"seat": 1})).ok();
    let path = table.path(&format!("/stream?after=3&invite={}", old.as_str().unwrap()));
    let mut watcher = di.at(&other).stream(&path);
    assert_eq!(watcher.next().unwrap().data["type"], "left");

    let renewed = ask(&ada.with_key("renew"), &table, "/invite").ok();
    let new = &renewed["invite"];
    assert!(*new != old && renewed["seq"] == 4);
    join(&di.at(&other), &table, &old).problem(404, "not_found");
    assert_eq!(watcher.next().unwrap().data["reason"], "no_longer_visible");
    assert_eq!(ask(&ada.at(&other).with_key("renew"), &table, "/invite").ok(), renewed);
    assert_eq!(cy.get(&table.path("")).ok()["invite"], *new);
    assert_eq!(join(&keyed, &table, &old).ok()["invite"], old);

    assert!(node.run(&["rebuild"]).status.success());
    join(&di.at(&other), &table, new).ok();
    assert_eq!(join(&bo, &table, new).ok()["status"], "playing");
    ask(&ada, &table, "/invite").problem(409, "already_started");
}

#[test]
fn a_declined_seat_can_be_reserved_for_someone_who_is_then_invited() {
    let node = node_with_webhooks();
    let [ada, bo, cy] = people(&node);
    let more = json!({"reserved": [{"seat": 1, "player": bo.id}]});
    let table = Table::of(vec![ada.clone()], settings(TITLES[1], more));
    let reserve = |body: Value| ada.post(&table.path("/reserve"), body);
    reserve(json!({"player": cy.id})).problem(409, "game_full");
    ask(&bo, &table, "/leave").ok();
    reserve(json!({"player": table.id})).problem(400, "unknown_player");
    reserve(json!({"player": cy.id, "seat": 0})).problem(409, "seat_taken");

    let (hook, mut stream) = (Hook::add(&cy), cy.stream("/v1/me/stream"));
    assert_eq!(stream.next().unwrap().data["games"], json!([]));
    for declines in [true, false] {
        let game = reserve(json!({"player": cy.id, "seat": 1})).ok();
        assert_eq!(column(&game["invited"], "id"), json!([cy.id]));
        assert_eq!(hook.expect("invited")["seq"], game["seq"]);
        assert_eq!(stream.next().unwrap().data["type"], "invited");
        assert_eq!(column(&inbox(&cy), "id"), json!([table.id]));
        bo.post(&table.path("/join"), json!({"seat": 1})).problem(409, "seat_reserved");
        ask(&cy, &table, if declines { "/leave" } else { "/join" }).ok();
    }
    let told = ada.get(&table.path("/events?after=2&limit=1&narrate=true")).ok();
    assert_eq!(told["events"][0]["narration"], json!(["The host reserves seat 1 for Cy."]));
    resign(&table, 0);
    assert_eq!(verified_export(&table)["format"], "fogwood-game/2");
}

#[test]
fn a_full_game_is_in_its_hosts_inbox_until_it_starts() {
    let node = Node::start();
    let [ada, bo, cy] = people(&node);
    let more = json!({"auto_start": false, "host_plays": false, "reserved": [{"seat": 1, "player": cy.id}]});
    let table = Table::of(vec![ada.clone(), bo.clone()], settings(TITLES[0], more));
    assert_eq!(inbox(&ada), json!([]));
    ask(&cy, &table, "/join").ok();
    assert_eq!(column(&inbox(&ada), "id"), json!([table.id]));
    assert_eq!(ada.stream("/v1/me/stream").next().unwrap().data["games"], inbox(&ada));
    assert_eq!(inbox(&bo), json!([]));
    ask(&ada, &table, "/start").ok();
    assert_eq!(inbox(&ada), json!([]));
}
