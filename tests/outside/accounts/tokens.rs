//! Tokens that make tokens, expire, and show when they were used.

use serde_json::json;

use super::*;
use crate::asynchronous::{millis, now};
use crate::harness::eventually;

#[test]
fn a_token_cannot_make_one_with_more_scopes() {
    let node = Node::start();
    let parent = child(&node.register("Ada"), json!({"scopes": ["account", "play"]}));
    let make = |terms| parent.post("/v1/me/tokens", terms);
    make(json!({"scopes": ["play", "host"]})).problem(403, "insufficient_scope");
    assert_eq!(make(json!({})).expect(201)["scopes"], json!(["play", "account"]));
    assert_eq!(make(json!({"scopes": ["read"]})).expect(201)["scopes"], json!(["read"]));
    child(&parent, json!({})).post("/v1/games", game()).problem(403, "insufficient_scope");
}

#[test]
fn a_token_cannot_make_one_with_a_longer_life() {
    let node = Node::start();
    let ada = node.register("Ada");
    let made = ada.post("/v1/me/tokens", json!({"expires_in": 3600})).expect(201);
    let make = |terms| ada.with_token(text(&made["token"])).post("/v1/me/tokens", terms);
    make(json!({"expires_in": 3601})).problem(403, "insufficient_scope");
    assert_eq!(make(json!({})).expect(201)["expires_at"], made["expires_at"]);
    let shorter = make(json!({"expires_in": 60})).expect(201);
    assert!(millis(&shorter["expires_at"]) <= now() + 60_000);
    assert_eq!(ada.get("/v1/me/tokens").ok()["tokens"].as_array().unwrap().len(), 4);
}

#[test]
fn faulty_terms_are_refused() {
    let node = Node::start();
    let ada = node.register("Ada");
    for terms in [
        json!({"scopes": []}),
        json!({"scopes": ["admin"]}),
        json!({"expires_in": 0}),
        json!({"expires_in": -1}),
        json!({"expires_in": 315_360_001}),
    ] {
        ada.post("/v1/me/tokens", terms).problem(400, "invalid_field");
    }
}

#[test]
fn any_token_revokes_itself_and_only_account_revokes_another() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let path = |it: &Client| format!("/v1/me/tokens/{}", text(&it.get("/v1/me").ok()["token_id"]));
    let app = child(&ada, json!({"scopes": ["play", "host", "notices"]}));
    app.delete(&path(&ada)).problem(403, "insufficient_scope");
    ben.delete(&path(&ada)).problem(404, "not_found");
    app.delete(&path(&app)).expect(204);
    assert_refused(&app);
    ada.get("/v1/me").ok();
}

#[test]
fn expiry_ends_a_tokens_streams_and_long_polls() {
    let node = Node::start();
    let ada = node.register("Ada");
    let open = table(&[&ada], game());
    let made = ada.post("/v1/me/tokens", json!({"expires_in": 3})).expect(201);
    let brief = ada.with_token(text(&made["token"]));
    let streams = [brief.stream("/v1/me/stream"), brief.stream(&open.path("/stream"))];

    brief.get(&open.path("/actions?wait=120")).problem(401, "unauthorized");
    assert!(now() > millis(&made["expires_at"]) - 1000, "it was refused early");
    for stream in streams {
        let end = stream.last().unwrap().data;
        assert_eq!(end["reason"], "token_revoked");
        assert_eq!(end["detail"], "the token has expired");
    }
    eventually("the token is not listed", || {
        let listed = column(&ada.get("/v1/me/tokens").ok()["tokens"], "current");
        (listed == json!([true])).then_some(())
    });
    assert_refused(&brief);
}

#[test]
fn the_list_shows_a_tokens_scopes_app_and_last_use() {
    let node = Node::start();
    let ada = node.register("Ada");
    let app = admit(&node, &ada, &[("scope", "play")]);
    let listed = || ada.get("/v1/me/tokens").ok()["tokens"][1].take();
    let unused = listed();
    assert_eq!((&unused["scopes"], &unused["app"]), (&json!(["play"]), &json!(CLIENT_ID)));
    assert_eq!(unused["last_used_at"], Value::Null);

    app.get("/v1/me").ok();
    let used = eventually("it is noted", || Some(listed()).filter(|it| *it != unused));
    assert!((millis(&unused["created_at"])..=now()).contains(&millis(&used["last_used_at"])));
}
