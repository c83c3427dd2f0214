//! One test that every title passes unchanged.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Chooser, Client, Node, Scratch, Table, fogwood};

const KILLED_AFTER_MOVES: usize = 25;

/// What replay must give back of a game as it was served.
fn moment(game: &Value) -> Value {
    let fields = ["seq", "hash", "status", "waiting_on", "state"];
    fields.into_iter().map(|field| (field, game[field].clone())).collect()
}

/// Plays `settings` to the end from listed actions alone, across a `kill -9`.
fn plays_replays_and_verifies(mut settings: Value) {
    let mut node = Node::start();
    let seats = settings["seats"].as_u64().unwrap() as usize;
    settings["seed"] = format!("{seats:064}").into();
    let players: Vec<_> = (0..seats).map(|seat| node.register(&format!("Seat {seat}"))).collect();
    // The spectator comes last.
    let viewers: Vec<Client> = players.iter().cloned().chain([node.anonymous()]).collect();
    let mut table = Table::of(players[..1].to_vec(), settings);
    table.players = players;
    let look = || -> Vec<Value> {
        viewers.iter().map(|viewer| moment(&viewer.get(&table.path("")).ok())).collect()
    };

    let mut served = Vec::new();
    for guest in &table.players[1..] {
        served.push(look());
        guest.post(&table.path("/join"), json!({})).ok();
    }
    served.push(look());
    let (mut chooser, mut acknowledged) = (Chooser::new(7), Vec::new());
    while let Some(seat) = served.last().unwrap()[0]["waiting_on"][0].as_u64() {
        let (seat, player) = (seat as usize, &table.players[seat as usize]);
        let listed = player.get(&table.path("/actions")).ok();
        let action = chooser.choose(&listed).expect("a seat that is waited on has an action");
        let body = json!({"action": action, "expected_seq": listed["seq"]});
        let answer = player.post(&table.path("/actions"), body).ok();
        assert_eq!(answer["event"]["action"], action);
        if acknowledged.len() == KILLED_AFTER_MOVES {
            node.kill();
            node.restart();
        }
        let seen = look();
        assert_eq!(seen[seat], moment(&answer["game"]), "the answer is the game as it is served");
        served.push(seen);
        acknowledged.push((seat, answer["event"].clone()));
    }
    assert!(acknowledged.len() > KILLED_AFTER_MOVES + 1, "the game went on after the kill");

    let (end, anyone) = (table.game(), node.anonymous());
    assert_eq!(end["status"], "finished");
    assert_eq!(end["results"].as_array().unwrap().len(), seats);
    let export = anyone.get(&table.path("/export"));
    let events = export.body["events"].as_array().unwrap();
    assert_eq!(events.len() as u64, end["seq"].as_u64().unwrap() + 1);
    for (seq, event) in events.iter().enumerate() {
        let then = served.iter().find(|views| views[0]["seq"] == seq);
        for viewer in 0..=seats {
            let name = if viewer == seats { "spectator".to_owned() } else { viewer.to_string() };
            let replay = anyone.get(&table.path(&format!("/replay?at={seq}&as={name}"))).ok();
            assert_eq!((&replay["seq"], &replay["hash"]), (&json!(seq), &event["hash"]));
            match then {
                Some(views) => assert_eq!(moment(&replay), views[viewer], "{seq} as {name}"),
                // Creating and filling a game each append two events, so nobody saw the first.
                None => assert!([0, seats].contains(&seq) && replay["state"].is_null(), "{seq}"),
            }
            let own = acknowledged.iter().find(|(seat, own)| *seat == viewer && own["seq"] == seq);
            if let Some((_, own)) = own {
                assert_eq!(&replay["event"], own);
            }
        }
    }

    let scratch = Scratch::new();
    let file = scratch.path().join("game.json");
    fs::write(&file, &export.text).unwrap();
    let verified = fogwood().args(["verify", "--json"]).arg(file).output().unwrap();
    assert!(verified.status.success(), "{verified:?}");
    let report: Value = serde_json::from_slice(&verified.stdout).unwrap();
    assert_eq!(report["game"]["results"], end["results"]);
}

#[test]
fn two_seats_play_dragonwood_by_the_house_rules() {
    plays_replays_and_verifies(json!({"title": "dragonwood", "seats": 2}));
}

#[test]
fn three_seats_play_dragonwood_by_the_rulebook() {
    plays_replays_and_verifies(json!({
        "title": "dragonwood", "seats": 3, "ruleset": "rulebook", "options": {"deck_passes": 1},
    }));
}

#[test]
fn four_seats_play_dragonwood_with_the_dragon_spell() {
    plays_replays_and_verifies(json!({
        "title": "dragonwood", "seats": 4, "ruleset": "rulebook",
        "options": {"dragon_spell": true, "boxed_cards": 20, "deck_passes": 1},
    }));
}

#[test]
fn two_seats_play_the_magnificent_by_the_rulebook() {
    plays_replays_and_verifies(json!({
        "title": "adventure_land", "seats": 2, "ruleset": "rulebook",
        "options": {"adventure": "magnificent"},
    }));
}

#[test]
fn three_seats_play_the_fellowship_by_the_house_rules() {
    plays_replays_and_verifies(json!({"title": "adventure_land", "seats": 3}));
}

#[test]
fn four_seats_play_escape_to_the_cities_by_the_house_rules() {
    plays_replays_and_verifies(json!({
        "title": "adventure_land", "seats": 4, "options": {"adventure": "escape"},
    }));
}
