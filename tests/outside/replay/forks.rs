//! Playing on from a position of a game that is over.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{export, played, private, review, table_of};
use crate::asynchronous::{
    TITLES, assert_audit_passes, column, events, list, resign, seq, settings,
};
use crate::harness::{Chooser, Client, Node, Table, together};
use crate::record::{forge, run, verify};

/// The last event before the resignation, and a seat that the game then waited on.
fn last_decision(table: &Table) -> (u64, u64) {
    let at = seq(&table.game()) - 1;
    let then = table.players[0].get(&table.path(&format!("/replay?at={at}"))).ok();
    (at, then["waiting_on"][0].as_u64().unwrap())
}

fn fork(parent: &Table, player: &Client) -> Table {
    let (at, seat) = last_decision(parent);
    let body = json!({"at": at, "seat": seat, "bots": ["greedy"]});
    table_of(&player.post(&parent.path("/fork"), body).expect(201), player)
}

fn state(table: &Table, query: &str) -> Value {
    table.players[0].get(&table.path(&format!("/replay?{query}"))).ok()["state"].take()
}

#[test]
fn a_fork_starts_from_what_its_seat_saw_is_played_out_and_verifies_alone() {
    let node = Node::start();
    let stranger = node.register("Stranger");
    for title in TITLES {
        let parent = played(&node, title, json!({}), 9);
        let ((at, seat), table) = (last_decision(&parent), fork(&parent, &stranger));
        let game = table.game();
        let fields = ["fork_of", "fork_at", "you", "status", "seeded", "visibility"];
        assert_eq!(
            Value::from_iter(fields.map(|field| game[field].clone())),
            json!([parent.id, at, seat, "playing", false, "public"])
        );
        assert_eq!(game["state"], state(&parent, &format!("at={at}&as={seat}")), "{title}");
        assert_eq!(game["players"][1 - seat as usize]["bot"], "greedy");
        let listed = stranger.get("/v1/me/games").ok();
        assert!(list(&column(&listed["games"], "fork_of")).contains(&json!(parent.id)));

        assert_eq!(table.play_out(&mut Chooser::new(2))["status"], "finished");
        assert_audit_passes(&table);
        let mut export = export(&table);
        assert_eq!(export["format"], "fogwood-game/2");
        assert_eq!(verify(export.to_string()).report(0)["id"], table.id);
        let origin = format!("of {} after event {at}, says the log", parent.id);
        run(&["verify", "-"], export.to_string()).assert_says(0, &[&origin]);
        export["events"][0]["fork"]["waiting_on"] = json!([]);
        verify(forge(export).to_string()).report(1);
    }
    let profile = stranger.get(&format!("/v1/players/{}", stranger.id)).ok();
    assert_eq!(column(&profile["games"], "played"), json!([0, 0]));
    assert!(node.run(&["audit"]).status.success());
}

#[test]
fn what_the_seat_could_not_know_is_dealt_afresh_and_shown_to_nobody() {
    let node = Node::start();
    for (title, deck) in TITLES.into_iter().zip(["adventure_deck", "terrain_deck"]) {
        let parent = played(&node, title, json!({}), 9);
        let at = last_decision(&parent).0;
        let (mut decks, seed) = (BTreeSet::new(), export(&parent)["seed"].take());
        decks.insert(state(&parent, &format!("at={at}&as=all"))[deck].to_string());
        for _ in 0..3 {
            let table = fork(&parent, &parent.players[0]);
            let start = table.game();
            assert!(start["state"][deck].is_null() && start["seed"].is_null(), "{start}");
            assert_eq!(events(&table)[0]["fork"]["state"], start["state"]);
            let watched = node.anonymous().get(&table.path("/events")).ok();
            assert_eq!(watched["events"][0]["fork"]["state"], Value::Null);
            table.players[0].get(&table.path("/replay?as=all")).problem(403, "view_forbidden");
            resign(&table, 0);
            assert_ne!(export(&table)["seed"], seed);
            decks.insert(state(&table, &format!("at={}&as=all", seq(&start)))[deck].to_string());
        }
        assert_eq!(decks.len(), 4, "{title}");
    }
}

#[test]
fn a_private_games_fork_is_private_and_can_be_forked_and_reviewed_in_turn() {
    let node = Node::start();
    let parent = played(&node, "dragonwood", private(), 4);
    let table = fork(&parent, &parent.players[1]);
    assert_eq!(table.game()["visibility"], "private");
    for outsider in [&node.anonymous(), &parent.players[0]] {
        outsider.get(&table.path("")).problem(404, "not_found");
        assert!(!outsider.get("/v1/games").text.contains(&table.id));
    }
    resign(&table, 0);
    assert_eq!(list(&review(&table)["seats"]).len(), 2);
    assert_eq!(fork(&table, &table.players[0]).game()["fork_of"], table.id);
}

#[test]
fn a_retried_fork_is_one_game() {
    let node = Node::start();
    let (sibling, parent) = (node.sibling(), played(&node, "dragonwood", json!({}), 2));
    let (keyed, path) = (parent.players[0].with_key("once"), parent.path("/fork"));
    let forks = together(4, |racer| {
        keyed.at([&node, &sibling][racer % 2]).post(&path, json!({"at": 3, "seat": 0})).expect(201)
    });
    assert!(forks.iter().all(|fork| *fork == forks[0]), "{forks:?}");
    assert_eq!(forks[0]["players"][1]["bot"], "search");
    keyed.post(&path, json!({"at": 4, "seat": 0})).problem(422, "idempotency_key_reused");
    assert_eq!(list(&keyed.get("/v1/games").ok()["games"]).len(), 2);
}

#[test]
fn a_position_that_cannot_be_played_on_is_refused_with_its_field() {
    let node = Node::start();
    let parent = played(&node, "dragonwood", json!({}), 2);
    let end = seq(&parent.game());
    for (body, field) in [
        (json!({"at": 2, "seat": 0}), "at"),
        (json!({"at": end, "seat": 0}), "at"),
        (json!({"at": end + 1, "seat": 0}), "at"),
        (json!({"at": 3, "seat": 2}), "seat"),
        (json!({"at": 3, "seat": 0, "bots": []}), "bots"),
        (json!({"at": 3, "seat": 0, "bots": ["greedy", "greedy"]}), "bots"),
    ] {
        let problem =
            parent.players[0].post(&parent.path("/fork"), body).problem(400, "invalid_field");
        assert_eq!(problem["subject"], field, "{problem}");
    }
    assert_eq!(list(&node.anonymous().get("/v1/games").ok()["games"]).len(), 1);
}

#[test]
fn a_seat_that_had_resigned_plays_in_a_fork_whose_rematch_is_an_ordinary_game() {
    let node = Node::start();
    let parent = Table::seat(&node, settings("dragonwood", json!({"seats": 3})));
    let at = seq(&resign(&parent, 2));
    resign(&parent, 1);
    let (cy, bots) = (&parent.players[2], json!(["random", "greedy"]));
    let fork =
        cy.post(&parent.path("/fork"), json!({"at": at, "seat": 2, "bots": bots})).expect(201);
    assert_eq!(column(&fork["players"], "bot"), json!(["random", "greedy", null]));
    let table = table_of(&fork, cy);
    assert_ne!(cy.get(&table.path("/actions?wait=30")).ok()["actions"], json!([]));
    resign(&table, 0);
    let again = cy.post(&table.path("/rematch"), json!({})).expect(201);
    assert!(again["fork_of"].is_null() && again["you"] == 2, "{again}");
}
