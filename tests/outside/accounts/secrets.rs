//! Passwords, codes and tokens are neither logged nor stored.

use serde_json::json;

use super::*;

#[test]
fn no_password_code_or_token_is_in_the_log_the_metrics_or_the_database() {
    let (entry_code, wrong) = ("friends-only-7431", "a mistyped password");
    let flags = ["--log-level", "debug", "--registration-code", entry_code];
    let mut node = Node::builder().rate_limited().flags(&flags).start();
    let nobody = node.anonymous();
    let body = json!({"name": "Ada", "registration_code": entry_code});
    let ada = nobody.with_token(text(&nobody.post("/v1/players", body).expect(201)["token"]));
    let first_code = make_account(&ada, "ada");
    let recovered = recover(&nobody, "ada", &first_code).expect(201);
    let owner = nobody.with_token(text(&recovered["token"]));
    let session = sign_in(&nobody, "ada", NEW_PASSWORD).expect(201);
    sign_in(&nobody, "ada", wrong).expect(401);
    sign_in(&nobody, NEW_PASSWORD, "ada").expect(401);
    let made = child(&owner, json!({}));
    nobody.get(&format!("/v1/me?access_token={}", made.token)).expect(401);

    nobody.get(&format!("/oauth/authorize?{}", authorization(&[]))).ok();
    let code = code_for(&owner, &[]);
    let granted = exchange(&node, &code, &[]).ok();
    let device = devices::begin(&node);
    let user_code = text(&device["user_code"]);
    owner.get(&format!("/v1/me/consents?user_code={user_code}")).ok();
    devices::choose(&owner, &device, true).ok();
    let polled = devices::poll(&node, &device, &[]).ok();
    let stored = dump(&node);
    post_form(&nobody, "/oauth/revoke", format!("token={}", text(&polled["access_token"]))).ok();

    let metrics = nobody.get("/metrics").text;
    node.terminate();
    let log = node.stderr();
    assert!(log.contains("/oauth/revoke") && stored.contains("$argon2id$"), "{log}\n{stored}");
    let typed = [entry_code, wrong, PASSWORD, NEW_PASSWORD, VERIFIER];
    let tokens = [&session["token"], &granted["access_token"], &polled["access_token"]].map(text);
    let codes = [&recovered["recovery_code"], &device["device_code"]].map(text);
    let others = [&ada.token, &owner.token, &made.token, &first_code, &code, user_code];
    for secret in [&typed[..], &tokens, &codes, &others].concat() {
        for place in [&log, &metrics, &stored] {
            assert_absent(place, secret.trim_start_matches("fw_"));
            assert_absent(place, &secret.replace('-', ""));
        }
    }
}
