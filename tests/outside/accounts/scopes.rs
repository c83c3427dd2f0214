//! What each scope allows, on every route.

use serde_json::json;

use super::*;
use crate::harness::{Chooser, DOCUMENT};

const SCOPES: [&str; 5] = ["read", "play", "host", "notices", "account"];

/// The routes that take no token. A route is open only by being added here.
const PUBLIC: &[&str] = &[
    "GET /.well-known/oauth-authorization-server",
    "GET /healthz",
    "GET /metrics",
    "GET /oauth/authorize",
    "GET /readyz",
    "GET /v1/keys",
    "GET /v1/leaderboards/{title}",
    "GET /v1/players/{id}",
    "GET /v1/server",
    "GET /v1/titles",
    "GET /v1/titles/{title}",
    "POST /oauth/device_authorization",
    "POST /oauth/revoke",
    "POST /oauth/token",
    "POST /v1/players",
    "POST /v1/recoveries",
    "POST /v1/reset-links",
    "POST /v1/resets",
    "POST /v1/sessions",
];

/// The routes that take a token of any scope.
const ANY_TOKEN: &[&str] = &["GET /v1/me", "GET /v1/players", "DELETE /v1/me/tokens/{token_id}"];

/// A stray parameter stops these after the check of their scope. One would delete the player, one
/// would never end, and the others go on to finer rules, which have tests of their own.
const STOPPED_EARLY: &[&str] = &[
    "DELETE /v1/me",
    "GET /v1/me/stream",
    "DELETE /v1/me/tokens/{token_id}",
    "POST /v1/games/{id}/leave",
    "POST /v1/tournaments/{id}/leave",
];

/// The scopes that a route may name, as `docs/accounts.md` has them.
fn may_need(method: &str, template: &str) -> &'static [&'static str] {
    match (method, &Vec::from_iter(template.split('/').skip(2))[..]) {
        (_, ["me", "webhooks" | "push", ..]) => &["notices"],
        (_, ["me"] | ["me", "account" | "tokens" | "apps" | "consents", ..]) => &["account"],
        (_, ["me", "blocks" | "data" | "email", ..]) => &["account"],
        ("GET", ["me", "games" | "stream"] | ["games"] | ["games", _]) => &["read"],
        ("GET", ["games", ..]) => &["read", "play"],
        (_, ["games"] | ["games", _, "bots" | "start" | "abort" | "rematch"]) => &["host"],
        ("GET", ["imports"] | ["players", _, "export"]) => &["read"],
        (_, ["imports", ..] | ["games", _, "fork" | "share"]) => &["host"],
        (_, ["games", _, "join" | "actions" | "resign" | "messages" | "orders"]) => &["play"],
        (_, ["games", ..]) => &["play", "host"],
        ("GET", ["tournaments" | "leaderboards", ..]) => &["read"],
        (_, ["tournaments", _, "join"]) => &["play"],
        (_, ["tournaments", _, "leave"]) => &["play", "host"],
        (_, ["tournaments", ..]) => &["host"],
        ("GET", _) => &SCOPES,
        // A route that is not GET never needs only `read`.
        _ => &SCOPES[1..],
    }
}

fn allows(held: &str, needed: &str) -> bool {
    held == needed || (needed == "read" && held != "account")
}

#[test]
fn every_route_is_listed_as_public_or_holds_a_token_to_its_scope() {
    let node = Node::start();
    let (ada, nobody) = (node.register("Ada"), node.anonymous());
    let holders = SCOPES.map(|scope| (scope, child(&ada, json!({"scopes": [scope]}))));
    let mut public = Vec::new();
    let paths = DOCUMENT["paths"].as_object().unwrap().iter();
    let operations =
        paths.flat_map(|(path, item)| item.as_object().unwrap().iter().map(move |it| (path, it)));
    for (template, (method, operation)) in operations {
        let method = method.to_uppercase();
        let route = format!("{method} {template}");
        let Some(choices) = operation["security"].as_array() else {
            public.push(route);
            continue;
        };
        let segments = template.split('/').map(|it| if it.starts_with('{') { MISSING } else { it });
        let path = Vec::from_iter(segments).join("/");

        let reply = nobody.send(&method, &path, "");
        if choices.contains(&json!({})) {
            assert!(method == "GET" && reply.status != 401, "{route} is open: {reply:?}");
        } else {
            let challenge = reply.header("www-authenticate");
            let expected = (401, Some(r#"Bearer realm="fogwood""#));
            assert_eq!((reply.status, challenge), expected, "{route}");
        }
        let reply = nobody.with_token("fw_unknown").send(&method, &path, "");
        let expected = (401, Some(r#"Bearer realm="fogwood", error="invalid_token""#));
        assert_eq!((reply.status, reply.header("www-authenticate")), expected, "{route}");

        let any_of = Vec::from_iter(choices.iter().filter_map(|it| it["token"][0].as_str()));
        assert_eq!(any_of.is_empty(), ANY_TOKEN.contains(&&*route), "{route} needs {any_of:?}");
        let fits = any_of.iter().all(|scope| may_need(&method, template).contains(scope));
        assert!(fits, "{route} needs {any_of:?}");

        let path = if STOPPED_EARLY.contains(&&*route) { path + "?stray=1" } else { path };
        for (held, holder) in &holders {
            let reply = holder.send(&method, &path, "");
            let is_short = reply.body["code"] == "insufficient_scope";
            if any_of.is_empty() || any_of.iter().any(|needed| allows(held, needed)) {
                assert!(reply.status != 401 && !is_short, "{route} with {held}: {reply:?}");
            } else {
                assert!(reply.status == 403 && is_short, "{route} with {held}: {reply:?}");
                let error = r#"Bearer realm="fogwood", error="insufficient_scope""#;
                let challenge = format!(r#"{error}, scope="{}""#, any_of[0]);
                assert_eq!(reply.header("www-authenticate"), Some(&*challenge), "{route}");
            }
        }
    }
    let mut listed = PUBLIC.to_vec();
    listed.sort_unstable();
    public.sort_unstable();
    assert_eq!(public, listed);
}

#[test]
fn another_spelling_of_a_route_needs_the_same_scope() {
    let node = Node::start();
    let reader = child(&node.register("Ada"), json!({"scopes": ["read"]}));
    for path in ["/v1/me/%74okens", "/%761/me/tokens"] {
        reader.get(path).problem(403, "insufficient_scope");
    }
    assert_eq!(reader.send("HEAD", "/v1/me/tokens", "").status, 403);
    let own_header = node.anonymous().with_header("x-fogwood-token", &reader.token);
    own_header.get("/v1/me/tokens").problem(403, "insufficient_scope");
}

#[test]
fn a_play_token_plays_and_a_read_token_sees_what_its_player_sees() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let only = |player, scope| child(player, json!({"scopes": [scope]}));
    let mut table = table(&[&only(&ada, "host"), &only(&ben, "play")], game());
    table.players[0] = only(&ada, "play");
    table.step(&mut Chooser::new(1)).unwrap();
    let seen = only(&ben, "read").get(&table.path("")).ok();
    assert_eq!(seen, ben.get(&table.path("")).ok());
    assert_ne!(seen, node.anonymous().get(&table.path("")).ok());
}

#[test]
fn leaving_needs_play_and_freeing_anothers_seat_needs_host() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let open = table(&[&ada, &ben], json!({"title": "dragonwood", "auto_start": false}));
    let leave = |player, scope, body| {
        child(player, json!({"scopes": [scope]})).post(&open.path("/leave"), body)
    };
    leave(&ben, "host", json!({})).problem(403, "insufficient_scope");
    leave(&ben, "host", json!({"seat": 1})).problem(403, "insufficient_scope");
    leave(&ada, "play", json!({"seat": 1})).problem(403, "insufficient_scope");
    leave(&ada, "host", json!({"seat": 1})).ok();
    ben.post(&open.path("/join"), json!({})).ok();
    leave(&ben, "play", json!({})).ok();
}
