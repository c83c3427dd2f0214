//! Listing and revoking apps, and the webhooks that they add.

use serde_json::json;

use super::*;
use crate::asynchronous::receiver::{Hook, node_with_webhooks};

fn apps(player: &Client) -> Value {
    player.get("/v1/me/apps").ok()["apps"].take()
}

fn webhook_urls(client: &Client) -> Value {
    column(&client.get("/v1/me/webhooks").ok()["webhooks"], "url")
}

fn revoke(node: &Node, token: &str) -> Reply {
    let form = encode(&[("token", token), ("token_type_hint", "refresh_token")], &[]);
    post_form(&node.anonymous(), "/oauth/revoke", form)
}

#[test]
fn an_app_is_its_name_together_with_its_host() {
    let node = Node::start();
    let ada = node.register("Ada");
    admit(&node, &ada, &[("scope", "play")]);
    admit(&node, &ada, &[("scope", "host")]);
    admit(&node, &ada, &[("redirect_uri", "https://namesake.example/")]);
    let listed = apps(&ada);
    assert_eq!(column(&listed, "host"), json!(["buddy.example", "namesake.example"]));
    assert_eq!(column(&listed, "scopes"), json!([["play", "host"], ["read"]]));
}

#[test]
fn revoking_an_app_ends_its_tokens_streams_and_webhooks_and_no_others() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let [app, again] = [(); 2].map(|()| admit(&node, &ada, &[("scope", "notices")]));
    let (own, added) = (Hook::add(&ada), Hook::add(&app));
    app.post(&format!("{}/test", added.path), json!({})).expect(202);
    added.receiver.next();
    let stream = app.stream("/v1/me/stream");

    let path = format!("/v1/me/apps/{}", text(&apps(&ada)[0]["id"]));
    node.register("Ben").delete(&path).problem(404, "not_found");
    ada.delete(&path).expect(204);
    assert_refused(&app);
    assert_refused(&again);
    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");
    assert_eq!(webhook_urls(&ada), json!([own.receiver.url]));
    assert!(node.database().snapshot(&["apps", "deliveries"]).is_empty());
}

#[test]
fn an_app_sees_and_changes_only_the_webhooks_that_it_added() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let app = admit(&node, &ada, &[("scope", "notices")]);
    let (own, added) = (Hook::add(&ada), Hook::add(&app));
    assert_eq!(webhook_urls(&app), json!([added.receiver.url]));
    app.delete(&own.path).problem(404, "not_found");
    app.get(&format!("{}/deliveries", own.path)).problem(404, "not_found");
    let listed = ada.get("/v1/me/webhooks").ok();
    assert_eq!(column(&listed["webhooks"], "app_id"), json!([null, apps(&ada)[0]["id"]]));
}

#[test]
fn an_app_revokes_its_own_tokens_and_goes_with_the_last() {
    let node = node_with_webhooks();
    let ada = node.register("Ada");
    let [first, last] = [(); 2].map(|()| admit(&node, &ada, &[("scope", "notices")]));
    let added = Hook::add(&first);
    revoke(&node, &first.token).ok();
    assert_refused(&first);
    assert_eq!(webhook_urls(&last), json!([added.receiver.url]));

    revoke(&node, &last.token).ok();
    assert_eq!((apps(&ada), webhook_urls(&ada)), (json!([]), json!([])));
    revoke(&node, &last.token).ok();
    assert_eq!(oauth_error(revoke(&node, "")), "invalid_request");
}
