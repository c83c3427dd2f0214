//! Accounts, scopes, OAuth, blocks and deletion.
#![cfg(test)]

mod apps;
mod blocks;
mod codes;
mod data;
mod devices;
mod guessing;
mod handles;
mod operator;
mod passwords;
mod profiles;
mod recovery;
mod scopes;
mod secrets;
mod sessions;
mod tokens;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use url::Url;
use url::form_urlencoded::Serializer;

use crate::harness::{Client, Node, Reply, Table};

const PASSWORD: &str = "maple kettle orbit walrus";
const NEW_PASSWORD: &str = "quartz heron lantern fjord";
const MISSING: &str = "00000000-0000-7000-8000-000000000000";

const CLIENT_ID: &str = "Board Buddy";
const REDIRECT_URI: &str = "https://buddy.example/back";
/// The pair in appendix B of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

#[track_caller]
fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_else(|| panic!("{json} is no string"))
}

/// One field of each item of an array.
#[track_caller]
fn column(json: &Value, field: &str) -> Value {
    json.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

fn game() -> Value {
    json!({"title": "dragonwood"})
}

/// Settings that reserve seat 1 for `guest`.
fn inviting(guest: &Client) -> Value {
    json!({"title": "dragonwood", "reserved": [{"seat": 1, "player": guest.id}]})
}

fn table(players: &[&Client], settings: Value) -> Table {
    Table::of(players.iter().copied().cloned().collect(), settings)
}

#[track_caller]
fn set_account(player: &Client, handle: &str, password: &str) -> Reply {
    player.put("/v1/me/account", json!({"handle": handle, "password": password}))
}

/// Changes [`PASSWORD`] for [`NEW_PASSWORD`], if `current` is right.
#[track_caller]
fn change_account(player: &Client, handle: &str, current: &str) -> Reply {
    let body = json!({"handle": handle, "password": NEW_PASSWORD, "current_password": current});
    player.put("/v1/me/account", body)
}

/// Gives the player this handle and [`PASSWORD`], and returns their recovery code.
#[track_caller]
fn make_account(player: &Client, handle: &str) -> String {
    text(&set_account(player, handle, PASSWORD).ok()["recovery_code"]).to_owned()
}

#[track_caller]
fn sign_in(client: &Client, handle: &str, password: &str) -> Reply {
    client.post("/v1/sessions", json!({"handle": handle, "password": password}))
}

/// Asks for [`NEW_PASSWORD`].
#[track_caller]
fn recover(client: &Client, handle: &str, code: &str) -> Reply {
    let body = json!({"handle": handle, "recovery_code": code, "password": NEW_PASSWORD});
    client.post("/v1/recoveries", body)
}

/// The same player, with a new token on these terms.
#[track_caller]
fn child(player: &Client, terms: Value) -> Client {
    player.with_token(text(&player.post("/v1/me/tokens", terms).expect(201)["token"]))
}

#[track_caller]
fn assert_refused(client: &Client) {
    client.get("/v1/me").problem(401, "unauthorized");
}

/// Form-encodes `pairs`, with `changes` in place of those of the same name.
fn encode(pairs: &[(&str, &str)], changes: &[(&str, &str)]) -> String {
    let kept = pairs.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name));
    Serializer::new(String::new()).extend_pairs(kept.chain(changes)).finish()
}

#[track_caller]
fn post_form(client: &Client, path: &str, form: String) -> Reply {
    client.with_header("content-type", "application/x-www-form-urlencoded").send("POST", path, form)
}

/// The error code of an OAuth refusal.
#[track_caller]
fn oauth_error(reply: Reply) -> String {
    text(&reply.expect(400)["error"]).to_owned()
}

/// The query of a sound request for a code, but for `changes`.
fn authorization(changes: &[(&str, &str)]) -> String {
    let sound = [
        ("response_type", "code"),
        ("client_id", CLIENT_ID),
        ("redirect_uri", REDIRECT_URI),
        ("code_challenge", CHALLENGE),
        ("code_challenge_method", "S256"),
    ];
    encode(&sound, changes)
}

/// Where the player is sent once they have answered `request`.
#[track_caller]
fn answer(player: &Client, request: &str, allow: bool) -> Url {
    let answered = player.post("/v1/me/consents", json!({"request": request, "allow": allow})).ok();
    text(&answered["redirect_to"]).parse().unwrap()
}

fn query_of(url: &Url) -> BTreeMap<String, String> {
    url.query_pairs().into_owned().collect()
}

#[track_caller]
fn code_for(player: &Client, changes: &[(&str, &str)]) -> String {
    query_of(&answer(player, &authorization(changes), true))["code"].clone()
}

#[track_caller]
fn exchange(node: &Node, code: &str, changes: &[(&str, &str)]) -> Reply {
    let sound = [
        ("grant_type", "authorization_code"),
        ("client_id", CLIENT_ID),
        ("redirect_uri", REDIRECT_URI),
        ("code", code),
        ("code_verifier", VERIFIER),
    ];
    post_form(&node.anonymous(), "/oauth/token", encode(&sound, changes))
}

/// An app that `player` has let in. `changes` go to both of its requests.
#[track_caller]
fn admit(node: &Node, player: &Client, changes: &[(&str, &str)]) -> Client {
    let granted = exchange(node, &code_for(player, changes), changes).ok();
    player.with_token(text(&granted["access_token"]))
}

/// Every row of every table, as text.
fn dump(node: &Node) -> String {
    let tables = node.database().query("SELECT * FROM pg_tables WHERE schemaname = 'public'");
    let names = Vec::from_iter(tables.iter().map(|table| text(&table["tablename"])));
    node.database().snapshot(&names).iter().map(|row| format!("{}\n", text(&row["t"]))).collect()
}

/// Postgres prints bytes in hexadecimal.
#[track_caller]
fn assert_absent(haystack: &str, needle: &str) {
    let hexadecimal = hex::encode(needle);
    let found = haystack.lines().find(|line| line.contains(needle) || line.contains(&hexadecimal));
    assert_eq!(found, None, "{needle} is there");
}
