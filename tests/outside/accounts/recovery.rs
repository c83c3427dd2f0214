//! Getting an account back with its recovery code.

use std::thread;

use serde_json::json;

use super::*;
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::harness::{eventually, together};

#[test]
fn a_recovery_sets_the_password_and_ends_every_token_app_channel_and_pending_code() {
    let node = node_with_webhooks();
    let (ada, other) = (node.register("Ada"), node.sibling());
    let code = make_account(&ada, "ada");
    let (app, pending) = (admit(&node, &ada, &[]), code_for(&ada, &[]));
    Hook::add(&ada);
    let stream = ada.at(&other).stream("/v1/me/stream");

    let nobody = node.anonymous();
    let recovered = recover(&nobody, "Ada", &code.replace('-', " ").to_uppercase()).expect(201);
    assert_refused(&ada.at(&other));
    assert_refused(&app);
    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");
    assert_eq!(oauth_error(exchange(&node, &pending, &[])), "invalid_grant");
    let data = ada.with_token(text(&recovered["token"])).get("/v1/me/data").ok();
    assert_eq!(column(&data["tokens"], "current"), json!([true]));
    assert_eq!((&data["apps"], &data["webhooks"]), (&json!([]), &json!([])));

    sign_in(&nobody, "ada", PASSWORD).expect(401);
    sign_in(&nobody, "ada", NEW_PASSWORD).expect(201);
    recover(&nobody, "ada", &code).expect(401);
    recover(&nobody, "ada", text(&recovered["recovery_code"])).expect(201);
}

#[test]
fn a_refused_recovery_changes_nothing_and_does_not_tell_whether_the_handle_exists() {
    let node = Node::start();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let code = make_account(&ada, "ada");
    let refusal = recover(&nobody, "eve", &code).problem(401, "unauthorized");
    for wrong in ["", "0000-0000", &code[1..]] {
        assert_eq!(recover(&nobody, "ada", wrong).expect(401), refusal);
    }
    let weak = json!({"handle": "ada", "recovery_code": code, "password": "short"});
    nobody.post("/v1/recoveries", weak).problem(400, "weak_password");
    ada.get("/v1/me/tokens").ok();
    recover(&nobody, "ada", &code).expect(201);
}

#[test]
fn a_code_that_is_sent_to_two_nodes_at_once_works_once() {
    let node = Node::start();
    let (other, code) = (node.sibling(), make_account(&node.register("Ada"), "ada"));
    let clients = [node.anonymous(), other.anonymous()];
    let mut statuses = together(4, |i| recover(&clients[i % 2], "ada", &code).status);
    statuses.sort_unstable();
    assert_eq!(statuses, [201, 401, 401, 401]);
}

#[test]
fn no_token_that_is_made_during_a_recovery_survives_it() {
    let node = Node::start();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let code = make_account(&ada, "ada");
    let tokens = || node.database().query("SELECT id FROM tokens").len();
    thread::scope(|scope| {
        scope.spawn(|| while sign_in(&nobody, "ada", PASSWORD).status == 201 {});
        scope.spawn(|| while ada.post("/v1/me/tokens", json!({})).status == 201 {});
        eventually("tokens are being made", || (tokens() > 4).then_some(()));
        recover(&nobody, "ada", &code).expect(201);
    });
    assert_eq!(tokens(), 1);
}
