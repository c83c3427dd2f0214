//! The games that the release began can be played to their end.

use serde_json::json;

use super::upgraded::{CONTENTS, Upgraded};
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
