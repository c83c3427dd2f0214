//! An operator who rewrites, erases and postdates games.

use hmac::{Hmac, KeyInit, Mac};
use serde_json::json;

use super::{Auditor, Run, back_up, erase, in_play, over, receipt, restore};
use crate::asynchronous::{events, resign, settings};
use crate::correspondence::in_seconds;
use crate::harness::{Chooser, Node, Table, eventually};

/// The file `name` of a finding, which the run must have reported with that file.
#[track_caller]
fn evidence(run: &Run, table: &Table, kind: &str, name: &str) -> String {
    let file = format!("m/findings/{}-{kind}/{name}", table.id);
    run.assert_says(1, &[&format!("{}: {}", table.id, kind.to_uppercase()), &file]);
    file
}

/// Gives the last event, which must hide nothing, a time this far from now. The list stays as it was.
fn retime(node: &Node, table: &Table, seconds: i64) {
    let (id, at, mut log) = (&table.id, in_seconds(seconds), events(table));
    let bytes = |digits: &serde_json::Value| hex::decode(digits.as_str().unwrap()).unwrap();
    let (mut last, parent) = (log.pop().unwrap(), bytes(&log.pop().unwrap()["hash"]));
    last["at"] = json!(at);
    last.as_object_mut().unwrap().remove("hash");
    last.sort_all_objects();
    let seed = bytes(&settings("dragonwood", json!({}))["seed"]);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&seed).unwrap().chain_update(parent);
    let hash = hex::encode(mac.chain_update(last.to_string()).finalize().into_bytes());
    let sql = format!(
        "UPDATE events SET at = '{at}', hash = '\\x{hash}' WHERE game_id = '{id}' AND seq = {};
         UPDATE games SET hash = '\\x{hash}' WHERE id = '{id}'",
        last["seq"]
    );
    node.database().tamper(&sql);
}

#[test]
fn a_rewrite_is_proved_whether_the_new_log_is_shorter_as_long_longer_or_over() {
    let node = Node::start();
    let (auditor, tables) = (Auditor::of(&node), [(); 4].map(|()| in_play(&node)));
    let play =
        |table: &Table, moves| (0..moves).for_each(|_| drop(table.step(&mut Chooser::new(1))));
    back_up(&node);
    tables.iter().for_each(|table| play(table, 2));
    let signed = tables.each_ref().map(receipt);
    auditor.pass().assert_says(0, &["receipts 4"]);
    restore(&node);
    tables.iter().zip([1, 2, 3, 3]).for_each(|(table, moves)| play(table, moves));
    let [_, as_long, longer, ended] = &tables;
    resign(ended, 0);

    let run = auditor.pass();
    for (table, signed) in tables.iter().zip(&signed) {
        let kept = evidence(&run, table, "rewritten", "kept-receipts.jsonl");
        assert_eq!(auditor.read(&kept)[0], *signed);
    }
    for (table, old, name) in
        [(as_long, &signed[1], "new-receipt.json"), (longer, &signed[2], "second-receipt.json")]
    {
        let new = auditor.read(&evidence(&run, table, "rewritten", name)).remove(0);
        assert!(new["seq"] == old["seq"] && new["hash"] != old["hash"], "{new} {old}");
    }
    let [export, kept] =
        ["new-export.json", "kept-receipts.jsonl"].map(|it| evidence(&run, ended, "rewritten", it));
    auditor.run(&["verify", &export, "--receipt", &kept]).assert_says(1, &["was rewritten"]);

    // Findings stay, even while the server is away.
    auditor.pass().assert_says(1, &["Findings: 4"]);
    drop(node);
    evidence(&auditor.pass(), longer, "rewritten", "second-receipt.json");
}

#[test]
fn an_old_game_is_held_to_its_export_though_the_list_shows_no_change() {
    let node = Node::start();
    let (auditor, table) = (Auditor::of(&node), over(&node));
    auditor.pass().assert_says(0, &["exports 1"]);
    retime(&node, &table, 1);
    let run = auditor.pass();
    let [old, new] =
        ["kept-export.json", "new-export.json"].map(|it| evidence(&run, &table, "rewritten", it));
    auditor.run(&["verify", &new, "--receipt", &old]).assert_says(1, &["was rewritten"]);
    assert_eq!(auditor.read(&old), auditor.read(&format!("m/exports/{}.json", table.id)));
}

#[test]
fn an_erased_or_damaged_game_is_found_and_one_that_is_only_unlisted_is_not() {
    let node = Node::start();
    let (auditor, ended) = (Auditor::of(&node), over(&node));
    let [playing, damaged, unlisted] = [(); 3].map(|()| in_play(&node));
    let signed = receipt(&playing);
    auditor.pass().assert_says(0, &["4 checked"]);
    resign(&unlisted, 0);
    erase(&node, &ended);
    erase(&node, &playing);
    let sql = format!(
        "DELETE FROM listings WHERE game_id = '{}';
         DELETE FROM events WHERE game_id = '{}' AND seq = 1",
        unlisted.id, damaged.id
    );
    node.database().tamper(&sql);
    node.anonymous().get(&damaged.path("/audit")).ok();

    let run = auditor.pass();
    run.assert_says(1, &["missing from the list", "exports 1", "Findings: 3"]);
    assert_eq!(
        auditor.read(&evidence(&run, &playing, "vanished", "kept-receipts.jsonl")),
        [signed]
    );
    evidence(&run, &damaged, "damaged", "kept-receipts.jsonl");
    let export = evidence(&run, &ended, "vanished", "kept-export.json");
    auditor.run(&["verify", &export]).assert_says(0, &["verified"]);
}

#[test]
fn a_time_is_in_the_future_only_beyond_the_skew() {
    let node = Node::start();
    let (ended, skewed) = (over(&node), over(&node));
    let open = Table::of(ended.players.clone(), settings("dragonwood", json!({"seats": 3})));
    retime(&node, &ended, 3600);
    retime(&node, &open, 3600);
    retime(&node, &skewed, 240);
    let auditor = Auditor::of(&node);
    let run = auditor.pass();
    run.assert_says(1, &["in the future", "Findings: 2"]);
    evidence(&run, &ended, "future", "new-export.json");
    let [event, signed] = ["event.json", "new-receipt.json"]
        .map(|name| auditor.read(&evidence(&run, &open, "future", name)).remove(0));
    assert_eq!(event["hash"], signed["hash"]);
}

#[test]
fn a_running_mirror_ends_with_the_pass_that_finds_something() {
    let node = Node::start();
    let (auditor, table) = (Auditor::of(&node), in_play(&node));
    let mut running = auditor.keep_running();
    eventually("the game is known", || (auditor.count("games") == 1).then_some(()));
    erase(&node, &table);
    assert_eq!(running.status(), Some(1));
    evidence(&auditor.pass(), &table, "vanished", "kept-receipts.jsonl");
}
