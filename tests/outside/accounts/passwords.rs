//! What a password may be, and changing one.

use serde_json::json;

use super::*;

/// So many characters of three bytes each, in no pattern.
fn han(length: u32) -> String {
    (0..length).map(|i| char::from_u32(0x4e00 + i * i * 37 % 20_000).unwrap()).collect()
}

#[track_caller]
fn assert_weak(player: &Client, password: &str, reason: &str) {
    let refusal = set_account(player, "zephyrine_quoll", password).problem(400, "weak_password");
    let detail = text(&refusal["detail"]);
    assert!(detail.contains(reason) && !detail.contains(password), "{password}: {detail}");
}

#[test]
fn a_password_has_15_to_256_characters_however_many_bytes_and_all_of_them_count() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    assert_weak(&ada, &han(14), "not 14");
    assert_weak(&ada, &han(257), "not 257");
    set_account(&ada, "ada", &han(15)).ok();
    set_account(&ben, "ben", &han(256)).ok();
    sign_in(&node.anonymous(), "ben", &han(255)).expect(401);
    sign_in(&node.anonymous(), "ben", &han(256)).expect(201);
}

#[test]
fn a_password_that_is_common_or_follows_from_a_name_is_refused_with_a_reason() {
    let node = Node::start();
    let player = node.register("Okonkwo Vasquez-Ng");
    for password in [
        "passwordpassword",
        "aaaaaaaaaaaaaaaa",
        "1234567890123456",
        "qwertyuiopasdfgh",
        "fogwoodfogwoodfogwood",
        "Zephyrine_Quoll",
        "okonkwo vasquez-ng",
    ] {
        assert_weak(&player, password, "unrelated words");
    }
    assert_eq!(player.get("/v1/me").ok()["handle"], Value::Null);
}

#[test]
fn a_password_takes_any_characters_and_matches_however_its_accents_are_composed() {
    let node = Node::start();
    set_account(&node.register("Ada"), "ada", " cafe\u{301} İß 🐉\0 lantern").ok();
    let status = |password| sign_in(&node.anonymous(), "ada", password).status;
    assert_eq!(status(" caf\u{e9} İß 🐉\0 lantern"), 201);
    for near in [" cafe İß 🐉\0 lantern", "caf\u{e9} İß 🐉\0 lantern", " caf\u{e9} İß 🐉"]
    {
        assert_eq!(status(near), 401, "{near}");
    }
}

#[test]
fn changing_a_password_needs_the_current_one_and_replaces_the_recovery_code() {
    let node = Node::start();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let old_code = make_account(&ada, "ada");
    set_account(&ada, "ada", NEW_PASSWORD).problem(403, "wrong_password");
    change_account(&ada, "ada", NEW_PASSWORD).problem(403, "wrong_password");

    let changed = change_account(&ada, "ada", PASSWORD).ok();
    sign_in(&nobody, "ada", PASSWORD).expect(401);
    sign_in(&nobody, "ada", NEW_PASSWORD).expect(201);
    ada.get("/v1/me").ok();
    recover(&nobody, "ada", &old_code).expect(401);
    recover(&nobody, "ada", text(&changed["recovery_code"])).expect(201);
}

#[test]
fn a_password_that_is_sent_as_a_number_is_not_quoted_back() {
    let node = Node::start();
    let body = json!({"handle": "ada", "password": 8_675_309_142_857_u64});
    let refusal = node.anonymous().post("/v1/sessions", body);
    assert_absent(&refusal.text, "8675309");
    refusal.problem(400, "invalid_field");
}
