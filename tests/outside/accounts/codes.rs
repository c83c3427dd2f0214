//! OAuth's authorization codes.

use serde_json::json;

use super::*;
use crate::harness::together;

const METADATA: &str = "/.well-known/oauth-authorization-server";

fn consent(player: &Client, request: &str) -> Reply {
    player.get(&format!("/v1/me/consents?{}", encode(&[("request", request)], &[])))
}

/// The page shows the fault and sends the browser nowhere, and the player cannot allow the request.
#[track_caller]
fn assert_faulty(player: &Client, request: &str, error: &str) {
    let page = player.get(&format!("/oauth/authorize?{request}"));
    assert_eq!((page.status, page.header("location")), (400, None), "{request}");
    assert!(page.text.contains(error) && !page.text.contains("refresh"), "{}", page.text);
    for allow in [true, false] {
        let reply = player.post("/v1/me/consents", json!({"request": request, "allow": allow}));
        reply.problem(400, "invalid_authorization");
    }
}

#[test]
fn a_player_lets_an_app_in_and_its_token_has_only_what_it_asked_for() {
    let node = Node::start();
    let ada = node.register("Ada");
    let uri = ("redirect_uri", "https://buddy.example/back?tab=1");
    let request = authorization(&[uri, ("scope", "play"), ("state", "a b&c"), ("unknown", "1")]);
    let asked = consent(&ada, &request).ok();
    assert_eq!((text(&asked["client_id"]), text(&asked["host"])), (CLIENT_ID, "buddy.example"));
    assert!(text(&asked["allows"][1]).contains("resign") && asked["allows"][2].is_null());

    let back = answer(&ada, &request, true);
    assert!(back.as_str().starts_with("https://buddy.example/back?tab=1&code="), "{back}");
    let (query, issuer) = (query_of(&back), node.anonymous().get(METADATA).ok()["issuer"].take());
    assert_eq!((&*query["state"], &*query["iss"]), ("a b&c", text(&issuer)));

    let reply = exchange(&node, &query["code"], &[uri]);
    assert_eq!(reply.header("cache-control"), Some("no-store"));
    let mut granted = reply.ok();
    let token = granted.as_object_mut().unwrap().remove("access_token").unwrap();
    assert_eq!(granted, json!({"token_type": "Bearer", "expires_in": 31_536_000, "scope": "play"}));
    let me = ada.with_token(text(&token)).get("/v1/me").ok();
    assert_eq!((&me["id"], &me["scopes"]), (&json!(ada.id), &json!(["play"])));
}

#[test]
fn a_player_who_refuses_is_sent_back_without_a_code() {
    let node = Node::start();
    let back = answer(&node.register("Ada"), &authorization(&[("state", "7")]), false);
    let query = query_of(&back);
    assert_eq!(Vec::from_iter(query.keys()), ["error", "iss", "state"]);
    assert_eq!(query["error"], "access_denied");
}

#[test]
fn the_page_names_the_host_and_cannot_be_framed_or_read_by_another_origin() {
    let node = Node::start();
    let browser = node.anonymous().with_header("origin", "https://buddy.example");
    let script = ("state", "\"><script>");
    let path = format!("/oauth/authorize?{}", authorization(&[script, ("prompt", "none")]));
    let page = browser.get(&path);
    assert!(page.text.contains("An app at buddy.example") && !page.text.contains("<script"));
    assert!(page.text.contains("url=../#/authorize?request="), "{}", page.text);
    assert_eq!((page.status, page.header("location")), (200, None));
    let faulty = browser.get("/oauth/authorize");
    for page in [&page, &faulty, &browser.get("/")] {
        assert_eq!(page.header("x-frame-options"), Some("DENY"));
        assert!(page.header("content-security-policy").unwrap().contains("frame-ancestors 'none'"));
        assert_eq!(page.header("referrer-policy"), Some("no-referrer"));
    }
    let preflight = browser.with_header("access-control-request-method", "GET");
    for reply in [page, faulty, preflight.send("OPTIONS", &path, "")] {
        assert_eq!(reply.header("access-control-allow-origin"), None);
    }

    let post = |path| post_form(&browser, path, String::new());
    for reply in [browser.get(METADATA), post("/oauth/token"), post("/oauth/revoke")] {
        assert_eq!(reply.header("access-control-allow-origin"), Some("*"));
    }
}

#[test]
fn a_player_is_sent_back_only_to_https_loopback_or_an_apps_own_scheme() {
    let node = Node::start();
    let ada = node.register("Ada");
    for (uri, host) in [
        ("https://buddy.example:8443/back", "buddy.example"),
        ("https://b%C3%BCddy.example/", "xn--bddy-0ra.example"),
        ("http://127.0.0.1:51004/back", "127.0.0.1"),
        ("http://[::1]:51004/", "[::1]"),
        ("http://localhost/", "localhost"),
        ("com.example.buddy:/back", "com.example.buddy:"),
        ("com.example.buddy://bank.example/", "com.example.buddy:"),
    ] {
        assert_eq!(consent(&ada, &authorization(&[("redirect_uri", uri)])).ok()["host"], host);
    }
    for uri in [
        "",
        "/back",
        "http://buddy.example/back",
        "http://127.0.0.1.buddy.example/",
        "http://localhost.buddy.example/",
        "http://localhost@buddy.example/",
        "https://bank.example@buddy.example/",
        "https://buddy.example\\@bank.example/",
        "https://buddy.example/back#",
        "https://buddy.example/back?code=1",
        "https://buddy.example/\n",
        "javascript:alert(1)",
        "data:text/html,hello",
        "file:///back",
        "buddy:/back",
    ] {
        assert_faulty(&ada, &authorization(&[("redirect_uri", uri)]), "redirect_uri");
    }
}

#[test]
fn a_faulty_request_is_shown_to_the_player_and_never_sent_back() {
    let node = Node::start();
    let ada = node.register("Ada");
    for (change, error) in [
        (("response_type", "token"), "unsupported_response_type"),
        (("response_mode", "fragment"), "invalid_request"),
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge", "short"), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("client_id", ""), "invalid_request"),
        (("client_id", "nul\0"), "invalid_request"),
        (("scope", "play account"), "invalid_scope"),
        (("scope", "admin"), "invalid_scope"),
    ] {
        assert_faulty(&ada, &authorization(&[change]), error);
    }
    assert_faulty(&ada, &authorization(&[("state", "1"), ("state", "2")]), "twice");
}

#[test]
fn a_code_needs_its_own_verifier_client_and_redirect_uri() {
    let node = Node::start();
    let code = code_for(&node.register("Ada"), &[]);
    for (change, error) in [
        (("code_verifier", CHALLENGE), "invalid_grant"),
        (("code_verifier", "short"), "invalid_grant"),
        (("code_verifier", ""), "invalid_request"),
        (("client_id", "Another"), "invalid_grant"),
        (("redirect_uri", "https://buddy.example/back/"), "invalid_grant"),
        (("code", "unknown"), "invalid_grant"),
        (("grant_type", "refresh_token"), "unsupported_grant_type"),
        (("grant_type", "password"), "unsupported_grant_type"),
    ] {
        assert_eq!(oauth_error(exchange(&node, &code, &[change])), error, "{change:?}");
    }
    assert_eq!(exchange(&node, &code, &[]).ok()["scope"], "read");
}

#[test]
fn a_second_use_of_a_code_revokes_its_token_even_once_the_code_has_expired() {
    let node = Node::start();
    let (ada, other) = (node.register("Ada"), node.sibling());
    let (used, unused) = (code_for(&ada, &[]), code_for(&ada, &[]));
    let app = ada.with_token(text(&exchange(&node, &used, &[]).ok()["access_token"]));
    app.get("/v1/me").ok();
    node.database()
        .execute("UPDATE grants SET expires_at = expires_at - interval '5 min'")
        .unwrap();
    for code in [unused, used] {
        assert_eq!(oauth_error(exchange(&other, &code, &[])), "invalid_grant");
    }
    assert_refused(&app);
    assert_eq!(ada.get("/v1/me/apps").ok()["apps"], json!([]));
}

#[test]
fn a_code_that_is_sent_several_times_at_once_gives_one_token_and_revokes_it() {
    let node = Node::start();
    let ada = node.register("Ada");
    let code = code_for(&ada, &[]);
    let replies = together(4, |_| exchange(&node, &code, &[]));
    let tokens = Vec::from_iter(replies.iter().filter_map(|it| it.body["access_token"].as_str()));
    assert_eq!(tokens.len(), 1);
    assert_refused(&ada.with_token(tokens[0]));
}

#[test]
fn an_app_gets_no_more_scopes_or_life_than_the_token_that_allowed_it() {
    let node = Node::start();
    let terms = json!({"scopes": ["account", "play"], "expires_in": 600});
    let limited = child(&node.register("Ada"), terms);
    let body = json!({"request": authorization(&[("scope", "host")]), "allow": true});
    limited.post("/v1/me/consents", body).problem(403, "insufficient_scope");
    let granted = exchange(&node, &code_for(&limited, &[("scope", "play")]), &[]).ok();
    assert!((500..=600).contains(&granted["expires_in"].as_u64().unwrap()), "{granted}");
}

#[test]
fn the_metadata_and_the_issuer_follow_the_public_url_with_its_sub_path() {
    let node = Node::builder().flags(&["--public-url", "https://fog.example/games/"]).start();
    let issuer = "https://fog.example/games";
    let expected = json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/oauth/authorize"),
        "token_endpoint": format!("{issuer}/oauth/token"),
        "revocation_endpoint": format!("{issuer}/oauth/revoke"),
        "device_authorization_endpoint": format!("{issuer}/oauth/device_authorization"),
        "scopes_supported": ["read", "play", "host", "notices"],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", devices::GRANT_TYPE],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": ["none"],
        "revocation_endpoint_auth_methods_supported": ["none"],
        "authorization_response_iss_parameter_supported": true,
    });
    let proxied = node.anonymous().with_header("x-forwarded-host", "other.example");
    assert_eq!(proxied.get(METADATA).ok(), expected);
    assert_eq!(query_of(&answer(&node.register("Ada"), &authorization(&[]), true))["iss"], issuer);
    assert_eq!(devices::begin(&node)["verification_uri"], format!("{issuer}/device"));
}
