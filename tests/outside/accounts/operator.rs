//! `fogwood players`, and `--registration-code`.

use serde_json::json;

use super::*;
use crate::asynchronous::receiver::{Hook, node_with_webhooks};

/// The lines of the report of `fogwood players`, which must have had this exit status.
#[track_caller]
fn players(node: &Node, args: &[&str], status: i32) -> Value {
    let output = node.run(&[&["players"], args, &["--json"]].concat());
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    let report = String::from_utf8(output.stdout).unwrap();
    report.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

#[test]
fn the_operator_finds_a_player_by_id_handle_or_name_and_renames_them() {
    let node = Node::start();
    let [ada, _] = ["Ada", "Ben"].map(|name| node.register(name));
    make_account(&ada, "countess");
    for asked in [&ada.id, "@COUNT", "ad"] {
        assert_eq!(column(&players(&node, &["find", asked], 0), "id"), json!([ada.id]));
    }
    assert_eq!(players(&node, &["find", "Eve"], 1), json!([]));

    players(&node, &["rename", "countess", " "], 2);
    players(&node, &["rename", "countess", "Augusta"], 0);
    assert_eq!(ada.get("/v1/me").ok()["name"], "Augusta");
}

#[test]
fn a_name_that_is_anothers_handle_picks_neither_player() {
    let node = Node::start();
    let [ada, namesake] = ["Ada", "countess"].map(|name| node.register(name));
    make_account(&ada, "countess");
    players(&node, &["delete", "countess"], 2);
    for player in [ada, namesake] {
        player.get("/v1/me/tokens").ok();
    }
}

#[test]
fn a_ban_closes_every_way_in_until_it_is_lifted() {
    let node = Node::start();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let code = make_account(&ada, "ada");
    let (pending, stream) = (code_for(&ada, &[]), ada.stream("/v1/me/stream"));
    assert_eq!(players(&node, &["ban", "ada"], 0)[0]["banned"], true);

    ada.get("/v1/me").problem(403, "banned");
    sign_in(&nobody, "ada", PASSWORD).problem(403, "banned");
    sign_in(&nobody, "ada", NEW_PASSWORD).problem(401, "unauthorized");
    recover(&nobody, "ada", &code).problem(403, "banned");
    assert_eq!(oauth_error(exchange(&node, &pending, &[])), "invalid_grant");
    assert_eq!(stream.last().unwrap().data["reason"], "token_revoked");

    players(&node, &["unban", "ada"], 0);
    ada.get("/v1/me").ok();
    sign_in(&nobody, "ada", PASSWORD).expect(201);
}

#[test]
fn a_reset_clears_every_credential_and_channel_and_a_new_token_sets_a_password() {
    let node = node_with_webhooks();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let (code, app) = (make_account(&ada, "ada"), admit(&node, &ada, &[]));
    Hook::add(&ada);
    players(&node, &["reset", &ada.id], 0);
    assert_refused(&ada);
    assert_refused(&app);
    sign_in(&nobody, "ada", PASSWORD).expect(401);
    recover(&nobody, "ada", &code).expect(401);

    let token = String::from_utf8(node.run(&["token", "ada"]).stdout).unwrap();
    let rescued = ada.with_token(token.trim());
    assert_eq!(rescued.get("/v1/me/webhooks").ok()["webhooks"], json!([]));
    set_account(&rescued, "ada", NEW_PASSWORD).ok();
}

#[test]
fn the_operator_deletes_a_player_even_a_banned_one() {
    let node = Node::start();
    let playing = Table::seat(&node, game());
    let gone = &playing.players[1];
    players(&node, &["ban", &gone.id], 0);
    assert_eq!(players(&node, &["delete", &gone.id], 0)[0]["deleted"], true);
    assert_refused(gone);
    let over = playing.game();
    assert_eq!(over["status"], "finished");
    assert_eq!(over["players"][1]["name"], "Deleted player");
    players(&node, &["unban", &gone.id], 2);
}

#[test]
fn with_a_registration_code_only_those_who_know_it_register() {
    let node = Node::builder().flags(&["--registration-code", "open sesame"]).start();
    let nobody = node.anonymous();
    let register = |code: Option<&str>| {
        nobody.post("/v1/players", json!({"name": "Ada", "registration_code": code}))
    };
    for wrong in [None, Some(""), Some("open"), Some("Open Sesame")] {
        register(wrong).problem(403, "wrong_registration_code");
    }
    let ada = nobody.with_token(text(&register(Some("open sesame")).expect(201)["token"]));
    make_account(&ada, "ada");
    sign_in(&nobody, "ada", PASSWORD).expect(201);

    let blank = Node::builder().flags(&["--registration-code", " "]).try_start();
    assert!(blank.err().unwrap().stderr.contains("blank"));
}
