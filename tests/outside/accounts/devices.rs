//! OAuth's device flow.

use std::thread;

use serde_json::json;

use super::*;
use crate::harness::eventually;

pub const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:device_code";

fn ask(node: &Node, changes: &[(&str, &str)]) -> Reply {
    let form = encode(&[("client_id", CLIENT_ID), ("scope", "play")], changes);
    post_form(&node.anonymous(), "/oauth/device_authorization", form)
}

#[track_caller]
pub fn begin(node: &Node) -> Value {
    ask(node, &[]).ok()
}

pub fn poll(node: &Node, device: &Value, changes: &[(&str, &str)]) -> Reply {
    let code = text(&device["device_code"]);
    let sound = [("grant_type", GRANT_TYPE), ("client_id", CLIENT_ID), ("device_code", code)];
    post_form(&node.anonymous(), "/oauth/token", encode(&sound, changes))
}

pub fn choose(player: &Client, device: &Value, allow: bool) -> Reply {
    player.post("/v1/me/consents", json!({"user_code": device["user_code"], "allow": allow}))
}

#[test]
fn a_device_waits_until_its_player_types_its_code_and_then_gets_one_token() {
    let node = Node::start();
    let (ada, device) = (node.register("Ada"), begin(&node));
    assert_eq!((&device["expires_in"], &device["interval"]), (&json!(600), &json!(5)));
    assert_eq!(oauth_error(poll(&node, &device, &[])), "authorization_pending");

    let typed = text(&device["user_code"]).replace('-', "").to_lowercase();
    let asked = ada.get(&format!("/v1/me/consents?user_code={typed}")).ok();
    assert_eq!((&asked["client_id"], &asked["host"]), (&json!(CLIENT_ID), &Value::Null));
    assert_eq!(choose(&ada, &device, true).ok()["redirect_to"], Value::Null);
    choose(&node.register("Ben"), &device, true).problem(404, "not_found");

    let granted = poll(&node, &device, &[]).ok();
    assert_eq!(oauth_error(poll(&node, &device, &[])), "invalid_grant");
    let me = ada.with_token(text(&granted["access_token"])).get("/v1/me").ok();
    assert_eq!((&me["id"], &me["scopes"]), (&json!(ada.id), &json!(["play"])));
}

#[test]
fn a_device_that_polls_too_often_is_told_to_slow_down() {
    let node = Node::start();
    let device = begin(&node);
    let next = || oauth_error(poll(&node, &device, &[]));
    assert_eq!([next(), next()], ["authorization_pending", "slow_down"]);
    node.database().execute("UPDATE grants SET polled_at = polled_at - interval '5 s'").unwrap();
    assert_eq!(next(), "authorization_pending");
}

#[test]
fn a_device_learns_that_it_was_refused_or_has_expired() {
    let node = Node::start();
    let (ada, refused, late) = (node.register("Ada"), begin(&node), begin(&node));
    choose(&ada, &refused, false).ok();
    choose(&ada, &refused, true).problem(404, "not_found");
    assert_eq!(oauth_error(poll(&node, &refused, &[])), "access_denied");

    let pass_time = "UPDATE grants SET expires_at = expires_at - interval '10 min'";
    node.database().execute(pass_time).unwrap();
    choose(&ada, &late, true).problem(404, "not_found");
    assert_eq!(oauth_error(poll(&node, &late, &[])), "expired_token");
}

#[test]
fn a_device_never_gets_account_and_its_user_code_alone_gets_no_token() {
    let node = Node::start();
    assert_eq!(oauth_error(ask(&node, &[("scope", "account")])), "invalid_scope");
    assert_eq!(oauth_error(ask(&node, &[("client_id", "")])), "invalid_request");
    let device = begin(&node);
    choose(&node.register("Ada"), &device, true).ok();
    let user_code = text(&device["user_code"]);
    for change in [("device_code", user_code), ("client_id", "Another")] {
        assert_eq!(oauth_error(poll(&node, &device, &[change])), "invalid_grant");
    }
    assert_eq!(oauth_error(exchange(&node, &user_code.replace('-', ""), &[])), "invalid_grant");
    poll(&node, &device, &[]).ok();
}

#[test]
fn two_polls_that_overlap_give_one_token_and_it_works() {
    let node = Node::start();
    let (ada, device) = (node.register("Ada"), begin(&node));
    choose(&ada, &device, true).ok();
    let held = node.database().hold("SELECT FROM players FOR UPDATE");
    let mut replies = thread::scope(|scope| {
        let polls = [(); 2].map(|()| scope.spawn(|| poll(&node, &device, &[])));
        let waiting = "SELECT pid FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("both wait", || (node.database().query(waiting).len() == 2).then_some(()));
        drop(held);
        polls.map(|poll| poll.join().unwrap())
    });
    replies.sort_by_key(|reply| reply.status);
    let [first, second] = replies;
    assert_eq!(oauth_error(second), "invalid_grant");
    ada.with_token(text(&first.ok()["access_token"])).get("/v1/me").ok();
}
