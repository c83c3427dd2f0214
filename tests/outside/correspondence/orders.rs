//! Standing orders.

use serde_json::{Value, json};

use super::{ask, people, verified_export};
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::asynchronous::scene::Scene;
use crate::asynchronous::{TITLES, column, events_of_type, inbox, list, resign, seq, settings};
use crate::harness::{Chooser, Client, Node, Reply, Table, together, until_a_race_is_lost};

fn reload() -> Value {
    json!({"type": "reload"})
}

fn reloads(count: usize) -> Value {
    json!({"actions": vec![reload(); count]})
}

fn give(player: &Client, table: &Table, orders: Value) -> Reply {
    player.put(&table.path("/orders"), orders)
}

fn orders(player: &Client, table: &Table) -> Value {
    player.get(&table.path("/orders")).ok()
}

fn draw(player: &Client, table: &Table) -> Value {
    player.post(&table.path("/actions"), json!({"action": reload()})).ok()
}

/// The seat of each action so far.
fn actors(table: &Table) -> Value {
    column(&events_of_type(table, "acted").into(), "seat")
}

fn dragonwood(node: &Node) -> (Table, [Client; 2]) {
    let players = people(node);
    (Table::of(players.to_vec(), settings(TITLES[0], json!({}))), players)
}

#[test]
fn orders_take_turns_without_a_notice_and_the_usual_one_comes_when_they_run_out() {
    let mut node = node_with_webhooks();
    let (table, [ada, bo]) = dragonwood(&node);
    draw(&ada, &table);
    let by_hand = seq(&draw(&bo, &table)["event"]);
    let hook = Hook::add(&bo);
    let given = give(&bo, &table, reloads(2)).ok();
    let standing = json!({"actions": [reload(), reload()], "until_odds": null, "stopped": null, "seq": by_hand});
    assert_eq!(given, standing);
    node.restart();
    let other = node.sibling();
    assert_eq!(orders(&bo.at(&other), &table), standing);

    let mut stream = bo.at(&other).stream("/v1/me/stream");
    stream.next().unwrap();
    for (ada, left) in [(ada.at(&other), 1), (ada.clone(), 0)] {
        let answer = draw(&ada, &table);
        assert_eq!(
            (&answer["event"]["seat"], seq(&answer["game"])),
            (&json!(0), seq(&answer["event"]))
        );
        assert_eq!(list(&orders(&bo, &table)["actions"]).len(), left);
        assert_eq!((inbox(&bo), hook.deliveries()), (json!([]), json!([])));
    }
    let called = seq(&draw(&ada, &table)["event"]);
    assert_eq!(seq(&hook.expect("your_turn")), called);
    assert_eq!(seq(&stream.next().unwrap().data["game"]), called);
    assert_eq!(actors(&table), json!([0, 1, 0, 1, 0, 1, 0]));

    node.restart();
    for bo in [bo.at(&other), bo.clone()] {
        assert_eq!(bo.get(&table.path("")).ok()["last_action_seq"], by_hand);
    }
    let mut story = bo.stream(&table.path(&format!("/stream?include=game&after={}", by_hand + 1)));
    assert_eq!(story.next().unwrap().data["game"]["last_action_seq"], by_hand);
    assert_eq!(draw(&bo, &table)["game"]["last_action_seq"], called + 1);
}

#[test]
fn a_game_played_by_orders_has_the_log_of_one_played_by_hand() {
    let node = Node::start();
    for title in TITLES {
        let players = people::<2>(&node).to_vec();
        let [by_hand, ordered] =
            [(); 2].map(|()| Table::of(players.clone(), settings(title, json!({}))));
        let mut chooser = Chooser::new(3);
        for _ in 0..12 {
            let (player, body) = by_hand.next_move(&mut chooser).unwrap();
            player.post(&by_hand.path("/actions"), body.clone()).ok();
            let left = give(player, &ordered, json!({"actions": [body["action"]]})).ok();
            assert_eq!(left["actions"], json!([]), "{title}: {left}");
        }
        assert_eq!(ordered.game()["last_action_seq"], Value::Null);
        let [by_hand, ordered] = [by_hand, ordered].map(|table| {
            resign(&table, 0);
            let mut export = verified_export(&table);
            assert_eq!(export["format"], "fogwood-game/1");
            for event in export["events"].as_array_mut().unwrap() {
                event
                    .as_object_mut()
                    .unwrap()
                    .retain(|key, _| !["at", "hash", "id"].contains(&&**key));
            }
            export["events"].take()
        });
        assert_eq!(by_hand, ordered);
    }
}

#[test]
fn orders_that_stop_say_why_call_their_player_and_never_go_on() {
    let node = node_with_webhooks();
    let discard = json!({"type": "discard", "card": "red-4"});
    for (request, why) in [
        (json!({"actions": [discard, reload()]}), "illegal"),
        (json!({"actions": [reload()], "until_odds": 0.01}), "odds_reached"),
    ] {
        let (table, [ada, bo]) = dragonwood(&node);
        let hook = Hook::add(&bo);
        give(&bo, &table, request.clone()).ok();
        let at = seq(&draw(&ada, &table)["event"]);
        assert_eq!(seq(&hook.expect("your_turn")), at);
        let stopped = orders(&bo, &table);
        let said = json!([stopped["actions"], stopped["stopped"], stopped["stopped_seq"]]);
        assert_eq!(said, json!([request["actions"], why, at]));
        draw(&bo, &table);
        draw(&ada, &table);
        assert_eq!(actors(&table), json!([0, 1, 0]));
    }
}

#[test]
fn a_move_is_not_made_to_a_cell_on_which_a_piece_has_appeared() {
    let node = Node::start();
    let players = people::<2>(&node);
    let play_turn = |table: &Table| {
        let mut chooser = Chooser::new(1);
        while table.game()["waiting_on"] == json!([0]) {
            table.step(&mut chooser);
        }
    };
    // A first game shows what the same seed will bring in a second.
    let (settings, action) = (0..50)
        .find_map(|seed| {
            let settings = settings(TITLES[1], json!({"seed": format!("{seed:064x}")}));
            let table = Table::of(players.to_vec(), settings.clone());
            let pieces = || column(&table.game()["state"]["pieces"], "cell");
            let before = pieces();
            play_turn(&table);
            let (after, legal) = (pieces(), players[1].get(&table.path("/actions")).ok());
            let is_new = |cell| list(&after).contains(cell) && !list(&before).contains(cell);
            let found = list(&legal["actions"]).iter().find(|it| is_new(&it["action"]["to"]))?;
            Some((settings, found["action"].clone()))
        })
        .unwrap();
    let table = Table::of(players.to_vec(), settings);
    give(&players[1], &table, json!({"actions": [action]})).ok();
    play_turn(&table);
    assert_eq!(orders(&players[1], &table)["stopped"], "target_changed");
    assert_eq!(table.game()["waiting_on"], json!([1]));
}

#[test]
fn a_decision_outside_ones_turn_is_left_to_the_player_and_the_orders_stand() {
    let node = Node::start();
    for title in TITLES {
        let Scene { table, outsider, .. } = Scene::reach(&node, title, json!({}));
        let player = &table.players[outsider];
        let legal = player.get(&table.path("/actions")).ok();
        let request = json!({"actions": [legal["actions"][0]["action"]]});
        let given = give(player, &table, request.clone()).ok();
        assert_eq!(
            json!([given["actions"], given["stopped"], given["seq"]]),
            json!([request["actions"], null, legal["seq"]])
        );
        if title == TITLES[0] {
            give(player, &table, reloads(1)).ok();
            let mut chooser = Chooser::new(1);
            while table.game()["waiting_on"] != json!([1 - outsider])
                || orders(player, &table)["actions"] != json!([])
            {
                assert_eq!(orders(player, &table)["stopped"], Value::Null);
                table.step(&mut chooser);
            }
            let last = events_of_type(&table, "acted").pop().unwrap();
            assert_eq!((&last["seat"], &last["action"]), (&json!(outsider), &reload()));
        }
    }
}

#[test]
fn orders_answer_a_bot_and_each_other() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({"bots": ["greedy"]})));
    assert_eq!(list(&give(&table.players[0], &table, reloads(2)).ok()["actions"]).len(), 1);
    table.players[0].get(&table.path("/actions?wait=50")).ok();
    assert_eq!(list(&actors(&table)).iter().filter(|&seat| *seat == 0).count(), 2);

    let (table, [ada, bo]) = dragonwood(&node);
    give(&bo, &table, reloads(2)).ok();
    give(&ada, &table, reloads(3)).ok();
    assert_eq!(actors(&table), json!([0, 1, 0, 1, 0]));
}

#[test]
fn a_repeated_request_plays_nothing_twice() {
    let mut node = Node::start();
    let (table, [ada, bo]) = dragonwood(&node);
    let (keyed, began) = (ada.with_key("orders"), seq(&table.game()));
    give(&keyed, &table, reloads(1)).ok();
    give(&bo, &table, reloads(1)).ok();
    node.restart();
    assert_eq!(give(&keyed, &table, reloads(1)).ok()["actions"], json!([]));
    give(&keyed, &table, reloads(2)).problem(422, "idempotency_key_reused");
    give(&ada, &table, json!({"actions": [reload()], "expected_seq": began})).problem(409, "stale");
    assert_eq!(actors(&table), json!([0, 1]));

    // The action that set off someone's orders keeps its own answer.
    give(&bo, &table, reloads(2)).ok();
    let first = draw(&ada.with_key("draw"), &table);
    node.restart();
    assert_eq!(draw(&ada.with_key("draw"), &table), first);
    assert_eq!(actors(&table), json!([0, 1, 0, 1]));
}

#[test]
fn orders_that_race_with_a_move_on_another_node_are_played_exactly_once() {
    until_a_race_is_lost(|node, other| {
        let (table, [ada, bo]) = dragonwood(node);
        orders(&bo.at(other), &table);
        together(3, |n| match n {
            0 => draw(&ada, &table),
            _ => give(&bo.at([node, other][n % 2]).with_key("k"), &table, reloads(2)).ok(),
        });
        assert_eq!(actors(&table), json!([0, 1]));
        assert_eq!(orders(&bo, &table)["actions"], json!([reload()]));
    });
}

#[test]
fn orders_are_secret_and_can_be_cancelled_on_any_node() {
    let node = Node::start();
    let ((table, [ada, bo]), other) = (dragonwood(&node), node.sibling());
    let shown = || {
        let viewers = [ada.clone(), node.anonymous()];
        viewers.map(|it| {
            ["", "/events", "/replay", "/receipt"].map(|route| it.get(&table.path(route)).text)
        })
    };
    let before = shown();
    give(&bo, &table, reloads(3)).ok();
    assert_eq!(shown(), before);
    assert_eq!(orders(&ada, &table)["actions"], json!([]));

    bo.at(&other).delete(&table.path("/orders")).expect(204);
    draw(&ada, &table);
    assert_eq!((actors(&table), &orders(&bo, &table)["actions"]), (json!([0]), &json!([])));
}

#[test]
fn orders_end_with_their_game_and_bad_ones_change_nothing() {
    let node = node_with_webhooks();
    let (table, [ada, bo]) = dragonwood(&node);
    let (hook, given) = (Hook::add(&bo), give(&bo, &table, reloads(20)).ok());
    for bad in
        [reloads(21), json!({}), json!({"actions": [], "until_odds": 60}), json!({"actions": [7]})]
    {
        give(&bo, &table, bad).problem(400, "invalid_field");
    }
    assert!(node.run(&["rebuild"]).status.success());
    assert_eq!(orders(&bo, &table), given);

    ask(&ada, &table, "/resign").ok();
    assert_eq!(
        node.database().query("SELECT side_state FROM games"),
        [json!({"side_state": null})]
    );
    give(&bo, &table, reloads(1)).problem(409, "game_over");
    bo.delete(&table.path("/orders")).expect(204);
    assert_eq!(column(&hook.deliveries(), "type"), json!(["game_over"]));
}
