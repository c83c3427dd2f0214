//! What a mirror keeps, and what it must not hold against a server.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;
use serde_json::json;

use super::front::Front;
use super::{Auditor, back_up, erase, in_play, over, receipt, restore};
use crate::asynchronous::{resign, settings};
use crate::harness::{Chooser, Node, Table, eventually, signal};

#[test]
fn it_keeps_receipts_during_play_and_then_fetches_each_export_once() {
    let node = Node::start();
    let (front, table, _old) = (Front::of(&node), in_play(&node), over(&node));
    let (auditor, first) = (Auditor::at(&front.url), receipt(&table));
    auditor.pass().assert_says(0, &[first["key"].as_str().unwrap(), "receipts 1, exports 1"]);
    table.step(&mut Chooser::new(1));
    auditor.pass().assert_says(0, &["receipts 1, exports 0"]);
    auditor.pass().assert_says(0, &["receipts 0, exports 0"]);
    assert_eq!(auditor.receipts(&table), [first, receipt(&table)]);
    fs::copy(auditor.path(format!("m/receipts/{}.jsonl", table.id)), auditor.path("kept")).unwrap();

    resign(&table, 0);
    auditor.pass().assert_says(0, &["exports 1"]);
    auditor.pass().assert_says(0, &["2 listed, 2 checked", "Findings: 0"]);
    assert_eq!((front.requests("/export").len(), auditor.count("receipts")), (2, 0));
    auditor.run(&["verify", "m/exports"]).assert_says(0, &["2 verified"]);
    let export = format!("m/exports/{}.json", table.id);
    auditor.run(&["verify", &export, "--receipt", "kept"]).assert_says(0, &["events 0 to 4"]);
}

#[test]
fn a_long_archive_is_read_to_its_end_and_rechecked_in_turn_even_after_a_kill() {
    let node = Node::start();
    let (host, front) = (node.register("Host"), Front::of(&node));
    let open = || Table::of(vec![host.clone()], json!({"title": "dragonwood"}));
    let late = open();
    for table in (0..201).map(|_| open()) {
        host.post(&table.path("/abort"), json!({})).ok();
    }
    // The oldest game stands for one that commits after all the others were listed.
    back_up(&node);
    erase(&node, &late);
    let auditor = Auditor::at(&front.url);
    let running = auditor.keep_running();
    eventually("some exports are kept", || (auditor.count("exports") >= 20).then_some(()));
    drop(running);
    auditor.pass().assert_says(0, &["201 listed"]);
    assert_eq!(auditor.count("exports"), 201);
    assert!(front.requests("/export").len() <= 202);

    restore(&node);
    let rechecks = |id: &str| front.requests(&format!("{id}/receipt")).len();
    let files = fs::read_dir(auditor.path("m/exports")).unwrap().flatten();
    let ids = files.map(|file| file.file_name().to_str().unwrap().replace(".json", ""));
    let before = Vec::from_iter(ids.map(|id| (rechecks(&id), id)));
    auditor.pass().assert_says(0, &["202 listed, 201 checked", "receipts 1, exports 0"]);
    auditor.pass().assert_says(0, &["202 listed, 200 checked"]);
    assert!(before.iter().all(|(count, id)| rechecks(id) > *count));
    assert_eq!(auditor.receipts(&late), [receipt(&late)]);
}

#[test]
fn a_private_game_has_vanished_only_for_a_player_who_must_still_see_it() {
    let node = Node::start();
    let private = |seats| settings("dragonwood", json!({"visibility": "private", "seats": seats}));
    let (table, stranger) = (Table::seat(&node, private(2)), node.register("Stranger"));
    let (lobby, guest) = (Table::of(table.players.clone(), private(3)), &table.players[1]);
    let auditor = Auditor::of(&node);
    auditor.pass().assert_says(0, &["0 listed"]);
    auditor.pass_with(&["--token", &guest.token]).assert_says(0, &["receipts 2"]);
    let file = auditor.path(format!("m/receipts/{}.jsonl", table.id));
    assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o077, 0);

    guest.post(&lobby.path("/leave"), json!({})).ok();
    auditor.pass_with(&["--token", &guest.token]).assert_says(0, &["1 listed"]);
    erase(&node, &table);
    auditor.pass().assert_says(0, &["Findings: 0"]);
    auditor.pass_with(&["--token", &stranger.token]).assert_says(0, &["Findings: 0"]);
    auditor.pass_with(&["--token", "nonsense"]).assert_says(2, &["refuses the token"]);
    let found = format!("{}: VANISHED", table.id);
    auditor.pass_with(&["--token", &guest.token]).assert_says(1, &[&found, "Findings: 1"]);
}

#[test]
fn a_directory_serves_one_server_and_one_mirror_at_a_time() {
    let (mut node, other) = (Node::start(), Node::start());
    let (table, mut auditor) = (in_play(&node), Auditor::of(&node));
    let mut running = auditor.keep_running();
    eventually("a receipt is kept", || auditor.receipts(&table).pop());
    auditor.pass().assert_says(2, &["another mirror is using m"]);
    signal(running.0.id(), Signal::SIGTERM);
    assert_eq!(running.status(), Some(0));

    auditor.url = format!("http://{}", other.address());
    auditor.pass().assert_says(2, &["the mirror of another server", node.address()]);
    let sibling = node.sibling();
    auditor.url = format!("http://{}", sibling.address());
    let key = table.players[0].at(&sibling).get(&table.path("/receipt")).ok()["key"].take();
    auditor
        .pass()
        .assert_says(0, &["the same server", &format!("new key, {}", key.as_str().unwrap())]);
    assert_eq!(auditor.pass().err, "");

    auditor.url += "/v1/";
    assert_eq!(auditor.pass().err, "");
    auditor.url = node.address().to_owned();
    auditor.pass().assert_says(2, &["must begin with http://"]);

    // An outage is no finding.
    auditor.url = format!("http://{}", node.address());
    node.kill();
    auditor.pass().assert_says(2, &["error sending request"]);
    assert_eq!(auditor.count("findings"), 0);
}
