//! `fogwood revoke`.

use std::thread;

use serde_json::{Value, json};

use super::printed;
use crate::harness::{Client, Node, eventually};

/// The same player with a new token, unless their present one is refused.
fn renewed(player: &Client) -> Option<Client> {
    let reply = player.post("/v1/me/tokens", json!({}));
    (reply.status != 401).then(|| player.with_token(reply.expect(201)["token"].as_str().unwrap()))
}

#[test]
fn an_operator_revokes_all_of_one_players_tokens() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let phone = renewed(&ada).unwrap();
    let stream = phone.stream("/v1/me/stream");

    let report = printed(node.run(&["revoke", "Ada", "--json"]), 0).0;
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!(report, json!({"id": ada.id, "name": "Ada", "revoked": 2}));
    for device in [&ada, &phone] {
        device.get("/v1/me").problem(401, "unauthorized");
    }
    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");
    ben.get("/v1/me").ok();

    assert!(printed(node.run(&["revoke", &ada.id]), 0).0.contains("0 revoked"));
    assert!(printed(node.run(&["revoke", "Eve"]), 2).1.contains("no player is named Eve"));
    let token = printed(node.run(&["token", "Ada"]), 0).0;
    assert_eq!(ada.with_token(token.trim()).get("/v1/me").ok()["id"], ada.id);
}

#[test]
fn a_token_that_is_made_during_the_revocation_is_revoked_too() {
    let node = Node::start();
    let ada = node.register("Ada");
    let tokens = || node.database().query("SELECT id FROM tokens").len();
    thread::scope(|scope| {
        // Each token makes the next, and the first keeps making more, until they are refused.
        scope.spawn(|| std::iter::successors(Some(ada.clone()), renewed).count());
        scope.spawn(|| while renewed(&ada).is_some() {});
        eventually("tokens are being made", || (tokens() > 4).then_some(()));
        printed(node.run(&["revoke", "Ada"]), 0);
    });
    assert_eq!(tokens(), 0);
}
