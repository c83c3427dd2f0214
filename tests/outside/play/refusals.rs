//! An action is accepted exactly when it is listed, and a refusal names the rule.

use serde_json::{Value, json};

use super::{duel, listed, reload};
use crate::harness::{Chooser, Client, Node, Table};

/// The problem that `action` gets, having changed nothing.
#[track_caller]
fn refused(table: &Table, player: &Client, action: Value, code: &str) -> Value {
    let before = table.game();
    let problem =
        player.post(&table.path("/actions"), json!({"action": action})).problem(422, code);
    assert_eq!(problem["seq"], before["seq"]);
    assert_eq!(problem["type"], format!("urn:fogwood:error:{code}"));
    assert_eq!(table.game(), before);
    problem
}

#[test]
fn dragonwood_names_the_rule_that_an_attempt_breaks() {
    let node = Node::start();
    let table = duel(&node);
    let (ada, state) = (&table.players[0], table.game()["state"].clone());
    let hand = state["players"][0]["hand"].as_array().unwrap();
    let foreign = &table.players[1].get(&table.path("")).ok()["state"]["players"][1]["hand"][0];
    let attempt = |changes: Value| {
        let mut action = json!({
            "type": "capture", "target": state["landscape"][0], "attack": "scream", "cards": [hand[0]],
        });
        action.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        action
    };

    let problem = refused(&table, ada, attempt(json!({"cards": [foreign]})), "card_not_in_hand");
    assert_eq!(&problem["subject"], foreign);
    for (changes, code) in [
        (json!({"cards": hand}), "not_a_set"),
        (json!({"cards": []}), "no_cards"),
        (json!({"cards": [hand[0], hand[0]]}), "duplicate_card"),
        (json!({"target": "blue_dragon"}), "target_not_in_landscape"),
        (json!({"attack": "dragon_spell"}), "spell_not_enabled"),
        (json!({"use": ["lightning_bolt"]}), "enhancement_not_held"),
    ] {
        refused(&table, ada, attempt(changes), code);
    }
    refused(&table, ada, json!({"type": "discard", "card": hand[0]}), "wrong_action");
    let of_another_title = json!({"action": {"type": "end_turn"}});
    ada.post(&table.path("/actions"), of_another_title).problem(400, "invalid_field");
    ada.post(&table.path("/actions"), json!({"action": attempt(json!({}))})).ok();
}

#[test]
fn the_order_within_an_actions_arrays_does_not_matter() {
    let node = Node::start();
    let table = duel(&node);
    for player in table.players.iter().chain(&table.players) {
        player.post(&table.path("/actions"), reload()).ok();
    }
    let all = listed(&table, &table.players[0], "");
    let action =
        &all.iter().find(|entry| entry["action"]["cards"][1].is_string()).unwrap()["action"];
    let mut reversed = action.clone();
    reversed["cards"].as_array_mut().unwrap().reverse();
    let answer = table.players[0].post(&table.path("/actions"), json!({"action": reversed})).ok();
    assert_eq!(&answer["event"]["action"], action);
}

fn walk(from: &str, to: &str) -> Value {
    json!({"type": "move", "from": from, "to": to})
}

#[test]
fn adventure_land_names_the_rule_and_the_cell_that_a_move_breaks() {
    let node = Node::start();
    let settings = json!({"title": "adventure_land", "first_seat": 0, "seed": "0".repeat(64)});
    let table = Table::seat(&node, settings);
    let ada = &table.players[0];
    assert_eq!(refused(&table, ada, walk("west-1", "B2"), "wrong_direction")["subject"], "B2");
    assert_eq!(refused(&table, ada, walk("C3", "D3"), "no_party_there")["subject"], "C3");
    refused(&table, ada, json!({"type": "end_turn"}), "must_move");
    refused(&table, ada, json!({"type": "give_up"}), "wrong_action");
    ada.post(&table.path("/actions"), json!({"action": walk("west-1", "B1")})).ok();
    assert_eq!(refused(&table, ada, walk("north-B", "B1"), "cell_occupied")["subject"], "B1");
    refused(&table, ada, walk("B1", "A1"), "wrong_direction");

    // Sooner or later a party's way to the eastern edge is not listed, though the cell is free.
    let mut chooser = Chooser::new(1);
    let (player, blocked, state) = loop {
        let (player, body) = table.next_move(&mut chooser).expect("some way is blocked");
        let (game, all) = (player.get(&table.path("")).ok(), listed(&table, player, ""));
        let (state, parties) = (&game["state"], game["state"]["parties"].as_array().unwrap());
        let own = parties.iter().filter(|party| party["seat"] == game["you"]);
        let mut ways = own.filter_map(|party| {
            let from = party["at"].as_str().unwrap();
            let row: u8 = from.strip_prefix("west-").unwrap_or(&from[1..]).parse().ok()?;
            let to = format!("K{row}");
            let free = state["sprite"] != to && parties.iter().all(|party| party["at"] != to);
            free.then(|| walk(from, &to))
        });
        let unlisted = ways.find(|way| all.iter().all(|entry| &entry["action"] != way));
        if let Some(way) = unlisted.filter(|_| state["phase"] == "move") {
            break (player, way, state.clone());
        }
        player.post(&table.path("/actions"), body).ok();
    };
    let cell = &refused(&table, player, blocked, "path_blocked")["subject"];
    let is_creature = |piece: &Value| &piece["cell"] == cell && piece["kind"] == "creature";
    assert!(
        &state["sprite"] == cell || state["pieces"].as_array().unwrap().iter().any(is_creature)
    );
}

#[test]
fn a_map_is_played_if_it_keeps_the_rules_and_otherwise_its_fault_is_named() {
    let node = Node::start();
    let ada = node.register("Ada");
    let usual = ada.get("/v1/titles/adventure_land").ok()["components"]["map"].clone();
    let create = |map: &Value| {
        let options = json!({"map": map});
        ada.post(
            "/v1/games",
            json!({"title": "adventure_land", "options": options, "bots": ["random"]}),
        )
    };
    let with_first_row = |row: &str| {
        let mut map = usual.clone();
        map[0] = row.into();
        map
    };
    let mut split_river = with_first_row("RFFMMMFFMMM");
    split_river[6] = "FRCXXXRXXFC".into();
    for (map, fault) in [
        (json!(usual.as_array().unwrap()[1..]), "10 rows, not 9"),
        (with_first_row("FFF"), "row 1 has 3"),
        (with_first_row("FF🐉MMMFFMMM"), "C1"),
        (with_first_row("MFFMMMFFMMM"), "20 forest cells"),
        (split_river, "not joined to A1"),
    ] {
        let problem = create(&map).problem(400, "invalid_map");
        assert!(problem["detail"].as_str().unwrap().contains(fault), "{problem}");
    }
    assert_eq!(ada.get("/v1/me/games").ok()["games"], json!([]));

    let own = with_first_row("MMMFFFFFMMM");
    let game = create(&own).expect(201);
    assert_eq!((&game["options"]["map"], &game["state"]["map"]), (&own, &own));
}
