//! A guest becomes an account, and is named by its handle.

use serde_json::json;

use super::*;
use crate::harness::together;

#[test]
fn a_guest_becomes_an_account_and_keeps_their_games_and_token() {
    let node = Node::start();
    let ada = node.register("Ada");
    let hosted = table(&[&ada], game());
    assert_eq!(ada.get("/v1/me").ok()["handle"], Value::Null);

    assert_eq!(set_account(&ada, "Ada_L-1", PASSWORD).ok()["handle"], "ada_l-1");
    assert_eq!(ada.get("/v1/me").ok()["handle"], "ada_l-1");
    let session = sign_in(&node.anonymous(), "ada_l-1", PASSWORD).expect(201);
    let games = ada.with_token(text(&session["token"])).get("/v1/me/games").ok();
    assert_eq!(column(&games["games"], "id"), json!([hosted.id]));
}

#[test]
fn a_handle_has_3_to_24_plain_characters() {
    let node = Node::start();
    for handle in ["", "ab", &"a".repeat(25), "ada l", "adä", "ada.l", "ada\0", "\u{212a}ate"] {
        let refusal = set_account(&node.register("Ada"), handle, PASSWORD);
        assert_eq!(refusal.problem(400, "invalid_field")["subject"], "handle");
    }
    for handle in ["a-_", &"a".repeat(24)] {
        set_account(&node.register("Ada"), handle, PASSWORD).ok();
    }
}

#[test]
fn one_of_those_who_race_for_a_handle_gets_it_whatever_its_case() {
    let node = Node::start();
    let (other, spellings) = (node.sibling(), ["ada", "ADA", "Ada", "adA"]);
    let players = [&node, &other, &node, &other].map(|node| node.register("Ada"));
    let mut replies = together(4, |i| set_account(&players[i], spellings[i], PASSWORD));
    replies.sort_by_key(|reply| reply.status);
    replies.remove(0).ok();
    for reply in replies {
        reply.problem(409, "handle_taken");
    }
    assert_eq!(node.database().query("SELECT player_id FROM passwords").len(), 1);
}

#[test]
fn a_handle_that_is_given_up_is_free_for_another() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    make_account(&ada, "first");
    change_account(&ada, "second", PASSWORD).ok();
    make_account(&ben, "first");
    let nobody = node.anonymous();
    assert_eq!(sign_in(&nobody, "first", PASSWORD).expect(201)["id"], ben.id);
    assert_eq!(sign_in(&nobody, "second", NEW_PASSWORD).expect(201)["id"], ada.id);
}

#[test]
fn a_seat_is_reserved_by_handle_and_logged_by_id() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    make_account(&ben, "ben-b");
    let reserve = |entry: Value| json!({"title": "dragonwood", "reserved": [entry]});

    let invited = table(&[&ada], reserve(json!({"seat": 1, "handle": "BEN-B"})));
    assert_eq!(column(&invited.game()["invited"], "id"), json!([ben.id]));
    let log = ada.get(&invited.path("/events")).text;
    assert!(log.contains(&ben.id) && !log.to_lowercase().contains("ben-b"), "{log}");
    assert_eq!(ben.post(&invited.path("/join"), json!({})).ok()["status"], "playing");

    let create = |entry| ada.post("/v1/games", reserve(entry));
    create(json!({"seat": 1, "handle": "nobody"})).problem(400, "unknown_player");
    create(json!({"seat": 1, "handle": "ben-b", "player": ben.id})).problem(400, "invalid_field");
}
