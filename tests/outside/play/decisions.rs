//! Whose decision it is, and `expected_seq`.

use serde_json::{Value, json};

use super::{duel, listed, reload};
use crate::harness::{Node, Table, together, until_a_race_is_lost};

fn reload_at(seq: u64) -> Value {
    json!({"action": {"type": "reload"}, "expected_seq": seq})
}

/// A game of three seats whose first decision is in this storm.
fn storm(node: &Node, phase: &str) -> Table {
    let players = ["Ada", "Ben", "Cy"].map(|name| node.register(name));
    let mut tables = (0..100).map(|number| {
        let seed = format!("{number:064}");
        Table::of(players.to_vec(), json!({"title": "dragonwood", "seats": 3, "seed": seed}))
    });
    tables.find(|table| table.game()["state"]["phase"] == phase).unwrap()
}

#[test]
fn an_action_is_stale_outside_its_decision_and_that_is_checked_before_the_turn() {
    let node = Node::start();
    let table = duel(&node);
    let (ada, ben, path) = (&table.players[0], &table.players[1], table.path("/actions"));
    let head = table.game()["seq"].as_u64().unwrap();

    for seq in [0, head - 1, head + 1] {
        assert_eq!(ada.post(&path, reload_at(seq)).problem(409, "stale")["seq"], head);
    }
    assert_eq!(listed(&table, ben, ""), [] as [Value; 0]);
    assert_eq!(ben.post(&path, reload()).problem(409, "not_your_turn")["seq"], head);
    ben.post(&path, reload_at(head)).problem(409, "not_your_turn");
    ben.post(&path, reload_at(head + 1)).problem(409, "stale");

    assert_eq!(ada.post(&path, reload_at(head)).ok()["event"]["seq"], head + 1);
    ada.post(&path, reload_at(head)).problem(409, "stale");
    ada.post(&path, reload_at(head + 1)).problem(409, "not_your_turn");
    ben.post(&path, reload()).ok();
    // A click that arrives a whole round late does not play the next turn.
    ada.post(&path, reload_at(head)).problem(409, "stale");
    assert_eq!(table.game()["seq"], head + 2);
}

#[test]
fn a_double_click_plays_once_even_when_the_seat_moves_again() {
    until_a_race_is_lost(|node, sibling| {
        let settings = json!({"title": "adventure_land", "first_seat": 0, "seed": "0".repeat(64)});
        let table = Table::seat(node, settings);
        let (head, moves) = (table.game()["seq"].clone(), listed(&table, &table.players[0], ""));
        let replies = together(8, |click| {
            let player = table.players[0].at([node, sibling][click % 2]);
            let body = json!({"action": moves[click]["action"], "expected_seq": head});
            player.post(&table.path("/actions"), body)
        });

        let (played, refused): (Vec<_>, Vec<_>) =
            replies.into_iter().partition(|it| it.status == 200);
        assert_eq!(played.len(), 1);
        for reply in refused {
            reply.problem(409, "stale");
        }
        let game = table.game();
        assert_eq!(
            (&game["waiting_on"], &game["seq"]),
            (&json!([0]), &played[0].body["game"]["seq"])
        );
    });
}

#[test]
fn seats_that_decide_side_by_side_in_a_storm_do_not_make_each_other_stale() {
    let node = Node::start();
    for phase in ["thunder_storm", "wind_storm"] {
        let table = storm(&node, phase);
        let (game, path) = (table.game(), table.path("/actions"));
        assert_eq!(game["waiting_on"], json!([0, 1, 2]));
        let choice = |player| json!({"action": listed(&table, player, "")[0]["action"], "expected_seq": game["seq"]});
        let choices: Vec<_> = table.players.iter().map(choice).collect();
        let decide = |seat: usize| table.players[seat].post(&path, choices[seat].clone());

        assert_eq!(decide(1).ok()["game"]["waiting_on"], json!([0, 2]));
        decide(1).problem(409, "stale");
        together(2, |racer| decide(racer * 2).ok());
        assert_eq!(table.game()["seq"], game["seq"].as_u64().unwrap() + 3);
    }
}

#[test]
fn nobody_acts_before_the_start_or_after_the_end() {
    let node = Node::start();
    let table = Table::of(vec![node.register("Ada")], json!({"title": "dragonwood"}));
    let (ada, path) = (&table.players[0], table.path("/actions"));
    assert_eq!(ada.get(&path).ok(), json!({"seq": 1, "status": "open", "actions": []}));
    ada.post(&path, reload()).problem(409, "not_started");
    ada.post(&table.path("/abort"), json!({})).ok();
    assert_eq!(ada.get(&path).ok(), json!({"seq": 2, "status": "aborted", "actions": []}));
    assert_eq!(ada.post(&path, reload()).problem(409, "game_over")["seq"], 2);
}

#[test]
fn neither_a_read_nor_a_refusal_rests_on_what_a_node_last_saw() {
    let node = Node::start();
    let (sibling, table) = (node.sibling(), duel(&node));
    for turn in 0..4 {
        let (here, there) = if turn % 2 == 0 { (&node, &sibling) } else { (&sibling, &node) };
        let player = &table.players[turn % 2];
        let answer = player.at(here).post(&table.path("/actions"), reload()).ok();
        if turn < 2 {
            assert_eq!(player.at(there).get(&table.path("")).ok(), answer["game"]);
        }
    }
}
