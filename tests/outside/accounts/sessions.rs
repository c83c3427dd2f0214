//! Signing in with a handle and a password.

use std::time::Instant;

use serde_json::json;

use super::*;

#[test]
fn signing_in_gives_a_new_token_with_every_scope() {
    let node = Node::start();
    let ada = node.register("Ada");
    make_account(&ada, "ada");
    let body = json!({"handle": " ADA ", "password": PASSWORD, "label": "phone"});
    let session = node.anonymous().post("/v1/sessions", body).expect(201);
    assert_eq!((text(&session["id"]), text(&session["name"])), (ada.id.as_str(), "Ada"));

    let phone = ada.with_token(text(&session["token"]));
    let listed = phone.get("/v1/me/tokens").ok()["tokens"][1].take();
    assert_eq!((&listed["label"], &listed["current"]), (&json!("phone"), &json!(true)));
    assert_eq!(listed["scopes"], json!(["read", "play", "host", "notices", "account"]));
}

#[test]
fn an_unknown_handle_gets_the_answer_of_a_wrong_password_in_a_like_time() {
    let node = Node::start();
    make_account(&node.register("Ada"), "ada");
    let nobody = node.anonymous();
    let attempt = |handle| {
        let began = Instant::now();
        let reply = sign_in(&nobody, handle, NEW_PASSWORD);
        let challenge = reply.header("www-authenticate").map(str::to_owned);
        (began.elapsed(), challenge, reply.problem(401, "unauthorized"))
    };
    // The quickest of several tries says least about how busy the machine is.
    let rounds = Vec::from_iter((0..8).map(|_| ["ada", "eve", "no handle\0"].map(attempt)));
    let quickest = |i: usize| rounds.iter().map(|round| &round[i]).min_by_key(|it| it.0).unwrap();
    let known = quickest(0);
    for unknown in [quickest(1), quickest(2)] {
        assert_eq!((&unknown.1, &unknown.2), (&known.1, &known.2));
        assert!(unknown.0 * 3 > known.0, "{:?} against {:?}", unknown.0, known.0);
    }
}

#[test]
fn a_full_quota_of_sessions_ends_the_idlest_rather_than_refuse_the_owner() {
    let node = Node::builder().rate_limited().start();
    let ada = node.register("Ada");
    make_account(&ada, "ada");
    let fill = format!(
        "INSERT INTO tokens (digest, id, player_id, label, signed_in, last_used_at)
         SELECT sha256(n::text::bytea), gen_random_uuid(), '{}', n, true, now() - n * interval '1 day'
         FROM generate_series(1, 50) n",
        ada.id
    );
    node.database().execute(&fill).unwrap();
    sign_in(&node.anonymous(), "ada", PASSWORD).expect(201);
    let labels = column(&ada.get("/v1/me/tokens").ok()["tokens"], "label");
    let has = |label: &str| labels.as_array().unwrap().contains(&json!(label));
    assert!(has("49") && !has("50"), "{labels}");
}
