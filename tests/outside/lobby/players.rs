//! Players, their names and their tokens.

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{each, events, open, people};
use crate::harness::{Client, Node};

#[test]
fn a_name_has_1_to_64_characters_something_visible_and_no_control_and_need_not_be_unique() {
    let node = Node::start();
    let ada = node.register("Ada");
    for name in [
        "Ada",
        "x",
        "שרה",
        "👩‍👩‍👧",
        &"🐉".repeat(64),
        "'); DROP TABLE players; --",
        "<b>\"\\u0000\"</b>",
    ] {
        let player = node.register(name);
        assert_ne!(player.id, ada.id);
        let me = player.get("/v1/me").ok();
        assert_eq!([&me["id"], &me["name"]], [&player.id, name]);
        assert_eq!(open(&player, json!({})).game()["players"][0]["name"], name);
    }
    let blank = [" ", "\u{3164}", "\u{200b}", "\u{2800} \u{fe0f}\u{202e}"];
    let unfit = ["", &"x".repeat(65), "a\0b", "a\nb", "\u{1b}[2J", "\u{7f}", "\u{85}"];
    for name in unfit.iter().chain(&blank) {
        let body = json!({"name": name});
        for reply in [ada.post("/v1/players", body.clone()), ada.patch("/v1/me", body)] {
            assert_eq!(reply.problem(400, "invalid_field")["subject"], "name");
        }
    }
    assert_eq!(ada.get("/v1/me").ok()["name"], "Ada");
}

#[test]
fn a_blank_name_that_is_already_stored_stays_as_it_is() {
    let node = Node::start();
    let [ada] = people(&node);
    node.database().execute("UPDATE players SET name = '\u{3164}'").unwrap();
    assert_eq!(open(&ada, json!({})).game()["players"][0]["name"], "\u{3164}");
}

#[test]
fn a_new_name_shows_in_old_games_and_leaves_their_logs_alone() {
    let node = Node::start();
    let [ada] = people(&node);
    let table = open(&ada, json!({}));
    let log = events(&table);
    let renamed = ada.patch("/v1/me", json!({"name": "Adele"})).ok();
    assert_eq!([&renamed["id"], &renamed["name"]], [&ada.id, "Adele"]);
    assert_eq!(table.game()["players"][0]["name"], "Adele");
    assert_eq!(ada.get("/v1/games").ok()["games"][0]["players"][0]["name"], "Adele");
    assert_eq!(events(&table), log);
    assert!(!log.to_string().contains("Ada"));
}

#[test]
fn a_player_is_found_by_name_only_through_a_game_that_the_caller_may_see() {
    let node = Node::start();
    let [ben, benno, hidden, _idle, guest, emile] =
        ["Ben", "benno", "Ben Hidden", "Ben Idle", "Ben Guest", "Émile"]
            .map(|it| node.register(it));
    open(&ben, json!({"reserved": [{"seat": 1, "player": guest.id}]}));
    open(&benno, json!({}));
    open(&emile, json!({}));
    open(&hidden, json!({"visibility": "private", "reserved": [{"seat": 1, "player": emile.id}]}));
    let found = |viewer: &Client, name: &str| {
        each(&viewer.get(&format!("/v1/players?name={name}")).ok()["players"], "name")
    };
    let nobody = node.anonymous();
    assert_eq!(found(&nobody, "be"), json!(["benno", "Ben"]));
    assert_eq!(found(&benno, "BEN"), json!(["Ben", "benno"]));
    assert_eq!(found(&emile, "ben"), json!(["Ben", "Ben Hidden", "benno"]));
    assert_eq!(found(&nobody, "%C3%A9m"), json!(["Émile"]));
    for name in ["%25", "_en", "en"] {
        assert_eq!(found(&nobody, name), json!([]));
    }
    for query in ["", "?name=", "?name=%00", &format!("?name={}", "x".repeat(65))] {
        nobody.get(&format!("/v1/players{query}")).problem(400, "invalid_query");
    }
}

#[test]
fn a_token_that_is_added_works_until_it_is_revoked_on_any_node() {
    let node = Node::start();
    let (sibling, [ada, ben]) = (node.sibling(), people(&node));
    let table = open(&ada, json!({}));
    let added = ada.post("/v1/me/tokens", json!({"label": "phone"})).expect(201);
    let phone = ada.with_token(added["token"].as_str().unwrap()).at(&sibling);
    assert_eq!(phone.get(&table.path("")).ok()["you"], 0);
    let listed = phone.get("/v1/me/tokens");
    assert_eq!(each(&listed.body["tokens"], "label"), json!([null, "phone"]));
    assert_eq!(each(&listed.body["tokens"], "current"), json!([false, true]));
    assert!(!listed.text.contains(&phone.token) && !listed.text.contains(&ada.token));

    let path = format!("/v1/me/tokens/{}", added["id"].as_str().unwrap());
    ben.delete(&path).problem(404, "not_found");
    phone.get("/v1/me").ok();
    ada.delete(&path).expect(204);
    ada.delete(&path).problem(404, "not_found");
    phone.get("/v1/me").problem(401, "unauthorized");
    phone.post(&table.path("/abort"), json!({})).problem(401, "unauthorized");
    ada.get("/v1/me").ok();
}

#[test]
fn a_bad_token_is_refused_even_where_none_is_needed() {
    let node = Node::start();
    let [ada] = people(&node);
    let table = open(&ada, json!({}));
    let (misnamed, longer) = (format!("Token {}", ada.token), format!("Bearer {}x", ada.token));
    for header in [&ada.token, &misnamed, &longer, "Bearer"] {
        for path in ["/v1/me", "/v1/games", &table.path("")] {
            let reply = node.anonymous().with_header("authorization", header).get(path);
            let challenge = r#"Bearer realm="fogwood", error="invalid_token""#;
            assert_eq!(reply.header("www-authenticate"), Some(challenge));
            reply.problem(401, "unauthorized");
        }
    }
    ada.with_header("authorization", &format!("bearer {}", ada.token)).get("/v1/me").ok();
}

#[test]
fn tokens_are_stored_only_as_hashes() {
    let node = Node::start();
    let [ada] = people(&node);
    let rows = json!(node.database().query("SELECT * FROM tokens")).to_string();
    assert!(rows.contains(&hex::encode(Sha256::digest(&ada.token))));
    assert!(!rows.contains(&ada.token) && !rows.contains(&hex::encode(&ada.token)));
}
