//! The games that the release began can be played to their end.

use serde_json::{Value, json};

use super::upgraded::{CONTENTS, Upgraded};
use crate::asynchronous::{column, list};
use crate::harness::{Chooser, Scratch, Table, fogwood, succeed};

#[track_caller]
fn play_out(table: &Table) {
    let over = table.play_out(&mut Chooser::new(1));
    assert_eq!(over["status"], "finished");
    assert_ne!(over["ending"], "resignation");
}

#[test]
fn games_in_play_are_played_out_and_their_exports_verify() {
    let upgraded = Upgraded::start();
    let names = ["playing_dragonwood", "playing_adventure_land", "long_clock", "waiting_on_bot"];
    let (tables, folder) = (names.map(|name| upgraded.table(name)), Scratch::new());
    let folder = folder.path().to_str().unwrap();
    for table in &tables {
        assert_eq!(table.game()["status"], "playing");
        play_out(table);
        let export = upgraded.node.run(&["export", &table.id, "--out", folder]);
        assert!(export.status.success(), "{export:?}");
    }
    succeed(fogwood().args(["verify", folder]));
    upgraded.assert_audit_passes();
}

#[test]
fn open_games_are_joined_and_played_out() {
    let upgraded = Upgraded::start();
    let guests = [
        ("open_dragonwood", "bo", json!({})),
        ("open_adventure_land", "bo", json!({})),
        ("private", "bo", json!({"invite": CONTENTS["invite"]})),
        ("reserved", "cy", json!({})),
        ("rematch", "bo", json!({})),
    ];
    for (name, guest, request) in guests {
        let (mut table, guest) = (upgraded.table(name), upgraded.client(guest));
        assert_eq!(guest.post(&table.path("/join"), request).ok()["status"], "playing", "{name}");
        table.players.push(guest);
        play_out(&table);
    }
    upgraded.assert_audit_passes();
}

#[test]
fn a_finished_game_without_a_rematch_gets_one() {
    let upgraded = Upgraded::start();
    let table = upgraded.table("finished_adventure_land");
    let rematch = table.players[1].post(&table.path("/rematch"), json!({})).expect(201);
    assert_eq!(rematch["rematch_of"], table.id);
    assert_eq!(table.players[0].post(&table.path("/rematch"), json!({})).ok()["id"], rematch["id"]);
}

#[test]
fn the_archives_filters_find_the_releases_games() {
    let upgraded = Upgraded::start();
    let (ada, bo) = (upgraded.client("ada"), &CONTENTS["players"]["bo"]);
    let found = |query: &str| ada.get(&format!("/v1/games?{query}")).ok()["games"].take();
    let all = found("");
    let seat_of = |game: &Value, id: &Value| {
        list(&game["players"]).iter().find(|it| it["id"] == *id).map(|it| it["seat"].clone())
    };
    let check = |query: String, holds: &dyn Fn(&Value) -> bool| {
        let expected = Value::from_iter(list(&all).iter().filter(|it| holds(it)).cloned());
        assert!(!list(&expected).is_empty(), "{query}");
        assert_eq!(column(&found(&query), "id"), column(&expected, "id"), "{query}");
    };
    let middle = list(&all)[6]["created_at"].as_str().unwrap();
    check(format!("since={middle}"), &|game| game["created_at"].as_str() >= Some(middle));
    check(format!("until={middle}"), &|game| game["created_at"].as_str() <= Some(middle));
    check("ruleset=house".into(), &|game| game["ruleset"] == "house");
    check("seats=2".into(), &|game| game["seats"] == 2);
    check(format!("opponent={}", bo.as_str().unwrap()), &|game| {
        seat_of(game, bo).and(seat_of(game, &CONTENTS["players"]["ada"])).is_some()
    });
    for player in [bo, &CONTENTS["players"]["ada"]] {
        check(format!("winner={}", player.as_str().unwrap()), &|game| {
            let mut results = game["results"].as_array().into_iter().flatten();
            results.any(|it| it["rank"] == 1 && Some(&it["seat"]) == seat_of(game, player).as_ref())
        });
    }
}
