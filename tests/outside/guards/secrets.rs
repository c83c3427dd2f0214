//! During play, no route gives away a hidden card, a face-down value or the seed.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{operations, walk};
use crate::harness::{Chooser, Client, Node, Table};

const SEED: &str = "5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed";

/// The field of each type of action or outcome that only the seats in it may know.
const PRIVATE: [(&str, &str); 6] = [
    ("card_drawn", "card"),
    ("give", "card"),
    ("gift_picked", "card"),
    ("gift_passed", "card"),
    ("herb_taken", "value"),
    ("sword_taken", "bonus"),
];

/// The fields of a state that nobody may know.
const FACE_DOWN: [&str; 7] = [
    "adventure_deck",
    "dragonwood_deck",
    "boxed",
    "terrain_deck",
    "creature_stack",
    "sword_stack",
    "herb_stack",
];

/// All that a viewer can get from every route that reads, as one JSON array.
fn everything(table: &Table, viewer: &Client) -> Value {
    let reads = operations().filter(|(method, path, _)| {
        method == "GET" && !path.ends_with("/stream") && !path.replace("{id}", "").contains('{')
    });
    let mut paths: Vec<_> = reads.map(|(_, path, _)| path.replace("{id}", &table.id)).collect();
    paths.retain(|path| path != "/v1/titles");
    let head = table.game()["seq"].as_u64().unwrap();
    paths.push(table.path("/events?narrate=true"));
    paths.push(table.path("?include=actions&narrate=true"));
    for at in [0, 4, head / 2, head] {
        for view in ["0", "1", "2", "spectator", "all"] {
            paths.push(
                table.path(&format!("/replay?at={at}&as={view}&include=actions&narrate=true")),
            );
            paths.push(table.path(&format!("/picture?at={at}&as={view}")));
        }
    }
    let replies = paths.iter().map(|path| viewer.get(path));
    let mut all: Vec<_> =
        replies.map(|it| if it.body.is_null() { json!(it.text) } else { it.body }).collect();
    let stream = viewer.stream(&table.path("/stream?include=game,actions&narrate=true"));
    all.extend(stream.take(head as usize + 1).map(|message| message.data));
    if !viewer.token.is_empty() {
        all.push(viewer.stream("/v1/me/stream").next().unwrap().data);
    }
    all.into()
}

/// The pointers to what `seat` may not know, wherever it stands in `json`.
fn hidden_from(seat: &Value, json: &Value) -> Vec<String> {
    let mut hidden = Vec::new();
    walk(json, "", &mut |pointer, object| {
        let mut hide = |field: &str| hidden.push(format!("{pointer}/{field}"));
        // An action has no seat of its own, but its event has.
        let owner =
            pointer.strip_suffix("/action").map_or(object, |event| json.pointer(event).unwrap());
        let is_anothers = ["seat", "receiver"].iter().all(|role| owner.get(role) != Some(seat));
        let is_anothers = is_anothers && owner.get("seat").is_some();
        if let Some((_, field)) =
            PRIVATE.iter().find(|(kind, _)| object["type"] == *kind && is_anothers)
        {
            hide(field);
        } else if pointer.ends_with("/state") {
            FACE_DOWN.into_iter().for_each(hide);
        } else if pointer.contains("/state/players/") && is_anothers {
            ["hand", "gift", "swords", "herbs"].into_iter().for_each(hide);
        } else if object["kind"] == "herb" || object["kind"] == "sword" {
            hide("value");
        }
    });
    hidden.retain(|pointer| json.pointer(pointer).is_some_and(|value| !value.is_null()));
    hidden
}

/// The Adventure cards that `json` names anywhere, by id or in prose.
fn cards_in(json: &Value) -> BTreeSet<String> {
    let text = json.to_string().to_lowercase();
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).collect();
    let is_card = |pair: &&[&str]| {
        ["red", "orange", "yellow", "green", "blue"].contains(&pair[0])
            && pair[1].parse::<u8>().is_ok()
    };
    words.windows(2).filter(is_card).map(|pair| pair.join("-")).collect()
}

/// Plays until `moment`, looks at the game as everyone, and then holds what each saw against the
/// record. Gives the types of what the record hid from the spectator.
fn keeps_its_secrets(mut settings: Value, moment: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let node = Node::start();
    let [organiser, players @ ..] =
        ["Organiser", "Ada", "Ben", "Cy"].map(|name| node.register(name));
    (settings["seats"], settings["host_plays"]) = (json!(3), json!(false));
    let mut tables = (0..40).filter_map(|number| {
        settings["seed"] = format!("{SEED}{number:04}").into();
        let everyone = [&organiser].into_iter().chain(&players).cloned().collect();
        let mut table = Table::of(everyone, settings.clone());
        table.players.remove(0);
        let mut chooser = Chooser::new(number);
        let mut games = std::iter::from_fn(|| table.step(&mut chooser))
            .take(45)
            .map(|mut it| it["game"].take());
        games.any(|game| game["status"] == "playing" && moment(&game)).then_some(table)
    });
    let table = tables.next().expect("some game reaches the moment");

    let viewers = players.iter().cloned().chain([organiser.clone(), node.anonymous()]);
    let look = |viewer: Client| (viewer.get(&table.path("")).ok(), everything(&table, &viewer));
    let seen: Vec<_> = viewers.map(look).collect();
    organiser.post(&table.path("/abort"), json!({})).ok();
    let record = organiser.get(&table.path("/export")).ok()["events"].take();
    let public = &seen.last().unwrap().0["state"];
    for (game, all) in &seen {
        let seat = &game["you"];
        assert!(!all.to_string().contains(SEED), "{seat} was shown the seed");
        assert_eq!(hidden_from(seat, all), [] as [String; 0], "as {seat}");
        let mut known = record.clone();
        for pointer in hidden_from(seat, &record) {
            known.pointer_mut(&pointer).unwrap().take();
        }
        assert_eq!(cards_in(all), cards_in(&known), "as {seat}");
        // A score that counted what its seat holds would give those values away.
        for other in (0..3).filter(|other| seat != other) {
            assert_eq!(game["state"]["players"][other], public["players"][other]);
        }
    }
    assert!(!node.stderr().contains(SEED));
    let type_of = |pointer: &String| {
        record.pointer(pointer.rsplit_once('/').unwrap().0).unwrap()["type"].clone()
    };
    hidden_from(&Value::Null, &record)
        .iter()
        .map(|it| type_of(it).as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn no_hand_or_gift_shows_in_the_middle_of_a_wind_storm() {
    let hidden = keeps_its_secrets(json!({"title": "dragonwood"}), |game| {
        game["state"]["phase"] == "wind_storm" && game["waiting_on"].as_array().unwrap().len() == 1
    });
    assert!(["card_drawn", "give", "gift_picked"].iter().all(|kind| hidden.contains(*kind)));
}

#[test]
fn a_gift_shows_only_to_its_giver_and_its_receiver() {
    let hidden = keeps_its_secrets(json!({"title": "dragonwood"}), |game| {
        game["state"]["out_of_play"].as_array().unwrap().contains(&json!("wind_storm"))
            && game["state"]["phase"] == "turn"
    });
    assert!(hidden.contains("gift_passed"));
}

#[test]
fn no_face_down_or_held_value_shows_in_the_magnificent_which_scores_them() {
    let settings = json!({"title": "adventure_land", "options": {"adventure": "magnificent"}});
    let hidden = keeps_its_secrets(settings, |game| {
        let players = game["state"]["players"].as_array().unwrap();
        ["herb_count", "sword_count"]
            .iter()
            .all(|held| players.iter().any(|player| player[held] != 0))
    });
    assert_eq!(hidden, ["herb_taken", "sword_taken"].map(String::from).into());
}
