//! Answers that no Fogwood would give, and a server that asks for patience.

use std::time::Duration;

use serde_json::json;

use super::front::Front;
use super::{Auditor, back_up, in_play, over, receipt, restore};
use crate::asynchronous::resign;
use crate::harness::{Chooser, Node};

#[test]
fn it_waits_as_long_as_it_is_asked_to() {
    let node = Node::start();
    let (front, table) = (Front::of(&node), over(&node));
    let mut refusals = vec!["429 Slow\r\nRetry-After: 1", "503 Away\r\nRetry-After: 0"];
    front.meddle(move |path, answer| match path.ends_with("/export").then(|| refusals.pop()) {
        Some(Some(head)) => (head.to_owned(), String::new()),
        _ => answer,
    });
    let auditor = Auditor::at(&front.url);
    auditor.pass().assert_says(0, &["exports 1"]);
    let tries = front.requests(&table.path("/export"));
    assert!(tries.len() == 3 && tries[2] - tries[1] >= Duration::from_secs(1), "{tries:?}");

    front.answer("/receipt", "429 Slow\r\nRetry-After: 3600", "");
    auditor.pass().assert_says(2, &["asks for a pause"]);
    assert_eq!(front.requests("/receipt").len(), 1);
}

#[test]
fn a_bad_answer_is_no_finding_and_holds_up_no_other_game() {
    let node = Node::start();
    let (front, elsewhere) = (Front::of(&node), Front::of(&node));
    let (table, other, auditor) = (in_play(&node), in_play(&node), Auditor::at(&front.url));
    auditor.pass().assert_says(0, &["receipts 2"]);
    resign(&table, 0);
    let redirect = format!("307 Moved\r\nLocation: {}/v1/keys", elsewhere.url);
    for (head, body, cause) in [
        ("404", "<h1>Not Found</h1>", "answered 404"),
        ("500", r#"{"code":"internal","detail":"\u001b[2J\u202e"}"#, r"\u001b[2J\u202e"),
        ("200", "<html>", "HTML"),
        ("200", r#"{"format":"fogwood-game/9"}"#, "a newer one may"),
        ("200", &" ".repeat((32 << 20) + 1), "limit of 32 MiB"),
        (&redirect, "", "follows no redirect"),
    ] {
        other.step(&mut Chooser::new(1));
        front.answer(&table.id, head, body);
        auditor.pass().assert_says(2, &[cause, "receipts 1", "1 of the games could not be"]);
    }
    assert!(elsewhere.requests("").is_empty());

    front.answer("/v1/games?", "200", r#"{"games":[],"next_cursor":"again"}"#);
    auditor.pass().assert_says(2, &["in a circle"]);
    let mut game = table.game();
    game["id"] = "../../escaped".into();
    front.answer("/v1/games?", "200", &json!({"games": [game]}).to_string());
    auditor.pass().assert_says(2, &["a game in the list cannot be read"]);
    assert_eq!((auditor.count("findings"), auditor.count("..")), (0, 1));
}

#[test]
fn an_export_or_a_receipt_that_does_not_verify_is_found() {
    let node = Node::start();
    let (front, tampered, swapped) = (Front::of(&node), over(&node), over(&node));
    let (playing, auditor) = (in_play(&node), Auditor::at(&front.url));
    let export = node.anonymous().get(&tampered.path("/export")).text;
    let mut forged = receipt(&playing);
    forged["seq"] = 1.into();
    let answers = [
        (tampered.path("/export"), export.replacen(r#""by_lot":false"#, r#""by_lot":true"#, 1)),
        (swapped.path("/export"), export),
        (playing.path("/receipt"), forged.to_string()),
    ];
    front.meddle(move |path, (head, body)| {
        (head, answers.iter().find(|it| it.0 == path).map_or(body, |it| it.1.clone()))
    });
    let causes = ["another outcome", "it is that of game", "the signature is bad", "Findings: 3"];
    auditor.pass().assert_says(1, &causes);
    assert_eq!((auditor.count("exports"), auditor.count("receipts")), (0, 0));
}

#[test]
fn a_server_that_lies_about_its_old_hashes_is_caught_at_the_end() {
    let node = Node::start();
    let (front, table) = (Front::of(&node), in_play(&node));
    let auditor = Auditor::at(&front.url);
    back_up(&node);
    let seq = table.step(&mut Chooser::new(1)).unwrap()["event"]["seq"].as_u64().unwrap();
    auditor.pass().assert_says(0, &["receipts 1"]);
    let path = table.path(&format!("/events?limit=1&after={}", seq - 1));
    front.answer(&path, "200", &node.anonymous().get(&path).text);
    restore(&node);
    table.step(&mut Chooser::new(1));
    table.step(&mut Chooser::new(1));
    auditor.pass().assert_says(0, &["receipts 1"]);
    resign(&table, 0);
    auditor.pass().assert_says(1, &["REWRITTEN", &format!("signed event {seq} ")]);
}
