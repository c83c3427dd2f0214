//! A new game's settings, seed and entropy.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{assert_has, each, events, ids, open, people};
use crate::harness::{DOCUMENT, Node, validate};

const NOBODY: &str = "00000000-0000-4000-8000-000000000000";

#[test]
fn only_the_title_is_required() {
    let node = Node::start();
    let [ada] = people(&node);
    let reply = ada.post("/v1/games", json!({"title": "dragonwood"}));
    assert_eq!(ada.get(reply.header("location").unwrap()).ok(), reply.body);
    let game = reply.expect(201);
    let defaults = json!({
        "seats": 2, "ruleset": "house", "clock": null, "visibility": "public", "auto_start": true,
        "host_plays": true, "reserved": [], "bots": [], "host": ada.id, "rules_version": 1,
        "seeded": false, "seed": null,
    });
    assert_has(&game, defaults.clone());
    assert_has(
        &game,
        json!({"status": "open", "you": 0, "waiting_on": [], "deadlines": [], "state": null, "results": null}),
    );

    let log = ada.get(&format!("/v1/games/{}/events", game["id"].as_str().unwrap())).ok()["events"]
        .take();
    assert_eq!(each(&log, "type"), json!(["created", "joined"]));
    assert_has(&log[0], defaults);
    assert_has(&log[0], json!({"format": 1, "id": game["id"], "commitment": game["commitment"]}));
    assert_has(
        &log[1],
        json!({"seq": game["seq"], "hash": game["hash"], "seat": 0, "player": ada.id}),
    );
}

#[test]
fn a_setting_that_is_null_takes_its_default_and_the_document_allows_it() {
    let node = Node::start();
    let [ada] = people(&node);
    let settings = &DOCUMENT["components"]["schemas"]["DragonwoodNewGame"]["properties"];
    let mut body: Value =
        settings.as_object().unwrap().keys().map(|name| (name, Value::Null)).collect();
    body["title"] = json!("dragonwood");
    validate("/components/schemas/NewGame", &body).unwrap();
    let game = ada.post("/v1/games", body).expect(201);
    assert_has(&game, json!({"seats": 2, "ruleset": "house", "seeded": false}));
}

#[test]
fn a_setting_out_of_range_is_named_and_no_game_is_made() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let seat = |seat: u8, player: &str| json!({"seat": seat, "player": player});
    for (field, value, subject) in [
        ("title", json!("chess"), "title"),
        ("seats", json!(1), "seats"),
        ("seats", json!(5), "seats"),
        ("seats", json!(2.5), "seats"),
        ("seats", json!("2"), "seats"),
        ("ruleset", json!("mine"), "ruleset"),
        ("options", json!({"adventure": "escape"}), "options.adventure"),
        ("options", json!({"title": "adventure_land"}), "options.title"),
        ("first_seat", json!(2), "first_seat"),
        ("seed", json!("abc"), "seed"),
        ("seed", json!("g".repeat(64)), "seed"),
        ("visibility", json!("secret"), "visibility"),
        ("bots", json!(["clever"]), "bots[0]"),
        ("bots", json!(["greedy", "greedy"]), "bots"),
        ("clock", json!({"turn_seconds": 0}), "clock.turn_seconds"),
        ("clock", json!({"turn_seconds": 2_592_001}), "clock.turn_seconds"),
        ("clock", json!({"turn_seconds": 60, "on_timeout": "nap"}), "clock"),
        ("reserved", json!([seat(2, &ben.id)]), "reserved"),
        ("reserved", json!([seat(0, &ben.id)]), "reserved"),
        ("reserved", json!([seat(1, &ben.id), seat(1, &ada.id)]), "reserved"),
        ("reserved", json!([seat(1, "Ben")]), "reserved[0]"),
    ] {
        let mut settings = json!({"title": "dragonwood"});
        settings[field] = value;
        assert_eq!(
            ada.post("/v1/games", settings).problem(400, "invalid_field")["subject"],
            subject
        );
    }
    let settings = json!({"title": "dragonwood", "reserved": [seat(1, NOBODY)]});
    ada.post("/v1/games", settings).problem(400, "unknown_player");
    assert_eq!(ids(&ada, "/v1/games"), json!([]));
}

#[test]
fn the_seed_is_committed_to_at_once_and_shown_when_the_game_is_over() {
    let node = Node::start();
    let [ada] = people(&node);
    let revealed = |settings: Value| {
        let table = open(&ada, settings);
        let (before, after) = (table.game(), ada.post(&table.path("/abort"), json!({})).ok());
        let seed = after["seed"].as_str().unwrap().to_owned();
        assert_eq!(before["commitment"], hex::encode(Sha256::digest(hex::decode(&seed).unwrap())));
        assert!(!before.to_string().contains(&seed));
        (before["seeded"] == true, seed)
    };
    assert_eq!(revealed(json!({"seed": "AB".repeat(32)})), (true, "ab".repeat(32)));
    let (first, second) = (revealed(json!({})), revealed(json!({})));
    assert!(!first.0 && first != second);
}

#[test]
fn entropy_from_joining_or_starting_changes_the_deal_and_is_logged_as_given() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let deal = |joining: Value, starting: Value| {
        let table = open(&ada, json!({"seed": "0".repeat(64), "auto_start": false}));
        ben.post(&table.path("/join"), json!({"entropy": joining})).ok();
        let state =
            ada.post(&table.path("/start"), json!({"entropy": starting})).ok()["state"].take();
        assert_eq!(each(&events(&table), "entropy"), json!([null, null, joining, starting]));
        assert_eq!(ada.get(&table.path("/audit")).ok()["ok"], true);
        state
    };
    let (none, awkward) = (Value::Null, json!("\0 \"🐉\" \\u0000 \n"));
    let plain = deal(none.clone(), none.clone());
    assert_eq!(deal(none.clone(), none.clone()), plain);
    assert_ne!(deal(awkward.clone(), none.clone()), plain);
    assert_ne!(deal(none.clone(), awkward), plain);
    assert_ne!(deal(json!("é".repeat(1024)), none), plain);

    let table = open(&ada, json!({}));
    let too_long = ben.post(&table.path("/join"), json!({"entropy": "x".repeat(1025)}));
    assert_eq!(too_long.problem(400, "invalid_field")["subject"], "entropy");
}
