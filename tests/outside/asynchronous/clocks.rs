//! Deadlines, timeouts and downtime.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::scene::Scene;
use super::{
    TITLES, assert_audit_passes, be_down, clock, column, events, events_of_type, game_when, list,
    millis, now, resign, seq, settings,
};
use crate::harness::{Chooser, Node, Table, eventually, together};

const MONTH: u32 = 30 * 86_400;

fn timed(title: &str, seconds: u32, on_timeout: &str) -> Value {
    settings(title, json!({"clock": clock(seconds, on_timeout)}))
}

fn is_finished(game: &Value) -> bool {
    game["status"] == "finished"
}

/// A busy machine can stall a node for long enough to count as downtime.
fn downtime_millis(node: &Node) -> i64 {
    let sql =
        "SELECT coalesce(sum(ceil(extract(epoch FROM ended_at - began_at) * 1000) + 1), 0)::int
               AS millis FROM downtime";
    node.database().query(sql)[0]["millis"].as_i64().unwrap()
}

#[test]
fn a_turn_may_be_given_from_a_second_to_thirty_days() {
    let node = Node::start();
    let host = node.register("Host");
    for (seconds, status) in [(0, 400), (1, 201), (MONTH, 201), (MONTH + 1, 400)] {
        host.post("/v1/games", timed(TITLES[0], seconds, "forfeit")).expect(status);
    }
}

#[test]
fn each_seat_has_its_own_deadline_from_when_its_wait_began() {
    let node = Node::start();
    for title in TITLES {
        let more = json!({"clock": clock(MONTH, "forfeit")});
        let Scene { table, mut answers, .. } = Scene::reach(&node, title, more);
        let mut chooser = Chooser::new(1);
        answers.extend((0..6).map(|_| table.step(&mut chooser).unwrap()));
        let (started, slack) = (&events_of_type(&table, "started")[0], downtime_millis(&node));

        let (mut began, mut turn) = (BTreeMap::from([(0, millis(&started["at"]))]), None);
        for answer in answers {
            let (event, game) = (&answer["event"], &answer["game"]);
            let now = &game["state"]["turn"];
            let same_turn = turn.replace(now.clone()).map_or(now["seat"] == 0, |turn| turn == *now);
            let waits = list(&game["waiting_on"]).iter().map(|seat| {
                let decided_as_outsider = event["seat"] == *seat && now["seat"] != *seat;
                let seat = seat.as_u64().unwrap();
                let running = began.get(&seat).filter(|_| same_turn && !decided_as_outsider);
                (seat, running.copied().unwrap_or(millis(&event["at"])))
            });
            began = waits.collect();
            assert_eq!(column(&game["deadlines"], "seat"), game["waiting_on"]);
            for (deadline, began) in list(&game["deadlines"]).iter().zip(began.values()) {
                let extra = millis(&deadline["at"]) - began - i64::from(MONTH) * 1000;
                assert!((0..=slack).contains(&extra), "{extra} ms too many in {game}");
            }
        }
    }
}

#[test]
fn autoplay_has_a_bot_finish_the_turn_and_then_hands_the_seat_back() {
    let node = Node::start();
    for table in TITLES.map(|title| Table::seat(&node, timed(title, 1, "autoplay"))) {
        eventually("seat 0 has run out of time twice", || {
            let timeouts = events_of_type(&table, "timed_out");
            (timeouts.iter().filter(|event| event["seat"] == 0).count() >= 2).then_some(())
        });
        let over = resign(&table, 1);
        assert_eq!(column(&over["players"], "resigned"), json!([false, true]));
        assert_eq!(over["last_action_seq"], Value::Null);
        let mut moves = events(&table).split_off(4);
        assert!(moves.iter().all(|event| event["type"] != "acted" || event["by"] == "bot"));
        moves.dedup_by_key(|event| (event["type"].clone(), event["seat"].clone()));
        let story: Vec<_> = moves[..3].iter().map(|it| json!([it["type"], it["seat"]])).collect();
        assert_eq!(json!(story), json!([["timed_out", 0], ["acted", 0], ["timed_out", 1]]));
        assert_audit_passes(&table);
    }
}

#[test]
fn a_forfeit_resigns_the_seat_once_however_many_nodes_run() {
    let node = Node::start();
    let mut other = node.sibling();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let seat = |title: &&str| Table::of(players.to_vec(), timed(title, 1, "forfeit"));
    let tables: Vec<_> = TITLES.repeat(6).iter().map(seat).collect();
    other.restart();
    for table in &tables {
        let game = game_when(table, "the game is forfeited", is_finished);
        assert_eq!(column(&game["results"], "rank"), json!([2, 1]));
        let [.., started, timeout] = &events(table)[..] else { panic!("too few events") };
        assert_eq!((&started["type"], &timeout["type"]), (&json!("started"), &json!("timed_out")));
        let allowed = 1000 + timeout["credited_ms"].as_i64().unwrap_or_default();
        assert_eq!(millis(&timeout["deadline"]), millis(&started["at"]) + allowed);
        assert!(millis(&timeout["at"]) >= millis(&timeout["deadline"]));
    }
}

#[test]
fn an_action_that_races_its_timeout_has_one_outcome() {
    let node = Node::start();
    let (other, players) = (node.sibling(), ["Ada", "Bo"].map(|name| node.register(name)));
    // Sends the action this many milliseconds after the deadline, and says whether it won.
    let race = |lateness: i64| {
        let more = json!({"auto_start": false, "clock": clock(2, "forfeit")});
        let table = Table::of(players.to_vec(), settings("dragonwood", more));
        let started = players[0].post(&table.path("/start"), json!({})).ok();
        let deadline = millis(&started["deadlines"][0]["at"]);
        thread::sleep(Duration::from_millis((deadline + lateness - now()).try_into().unwrap_or(0)));
        let body = json!({"action": {"type": "reload"}, "expected_seq": 3});
        let answer = players[0].at(&other).post(&table.path("/actions"), body);
        // By the end, a timeout that should have been dropped has had its chance to be logged.
        players[0].stream(&table.path("/stream")).for_each(drop);
        let (log, won) = (events(&table), answer.status == 200);
        let story: Vec<_> = log[4..].iter().map(|it| json!([it["type"], it["seat"]])).collect();
        if won {
            assert_eq!(log[4]["hash"], answer.body["event"]["hash"]);
            assert_eq!(json!(story), json!([["acted", 0], ["timed_out", 1]]));
        } else {
            answer.problem(409, "game_over");
            assert_eq!(json!(story), json!([["timed_out", 0]]));
        }
        assert_audit_passes(&table);
        won
    };
    // The actions are spread ever more widely, until they fall on both sides of the timeout.
    let (mut step, mut won) = (25, Vec::new());
    eventually("an action wins one race, and a timeout another", || {
        won.extend(together(16, |racer| race((racer as i64 - 4) * step)));
        step *= 2;
        (won.contains(&true) && won.contains(&false)).then_some(())
    });
}

#[test]
fn of_two_seats_that_are_both_late_the_one_with_the_earlier_deadline_times_out_first() {
    let node = Node::start();
    let more = json!({"first_seat": 1, "clock": clock(3, "forfeit")});
    let Scene { table, .. } = Scene::reach(&node, "dragonwood", more);
    let deadlines = table.game()["deadlines"].take();
    let set_due = |time| node.database().execute(&format!("UPDATE jobs SET due_at = {time}"));
    set_due("NULL").unwrap();
    let held = game_when(&table, "both deadlines pass", |game| {
        list(&game["deadlines"]).iter().all(|deadline| millis(&deadline["at"]) < now())
    });
    assert_eq!(held["waiting_on"], json!([0, 1]), "both seats are late, and neither has timed out");
    set_due("now()").unwrap();
    let game = game_when(&table, "the game is forfeited", is_finished);
    assert!(millis(&deadlines[1]["at"]) < millis(&deadlines[0]["at"]), "{deadlines}");
    let timeouts = json!(events_of_type(&table, "timed_out"));
    assert_eq!(column(&timeouts, "seat"), json!([1]));
    assert_eq!(seq(&timeouts[0]), seq(&game));
}

#[test]
fn downtime_is_given_back_and_the_timeout_says_how_much() {
    let mut node = Node::start();
    let long = Table::seat(&node, timed(TITLES[0], MONTH, "forfeit"));
    let deadline = || millis(&long.game()["deadlines"][0]["at"]);
    let more = json!({"auto_start": false, "clock": clock(3, "forfeit")});
    let (before, short) =
        (deadline(), TITLES.map(|title| Table::seat(&node, settings(title, more.clone()))));
    for table in &short {
        table.players[0].post(&table.path("/start"), json!({})).ok();
    }
    be_down(&mut node, 3200);
    let given = deadline() - before;
    assert!((3200..=downtime_millis(&node)).contains(&given), "{given}");
    for table in &short {
        game_when(table, "the game is forfeited", is_finished);
        let [.., started, timeout] = &events(table)[..] else { panic!("too few events") };
        let credited = timeout["credited_ms"].as_i64().unwrap();
        assert!(credited >= 3200, "{timeout}");
        assert!(millis(&timeout["at"]) >= millis(&started["at"]) + 3000 + credited);
        assert_audit_passes(table);
    }
}

#[test]
fn a_timeout_fires_although_the_node_that_began_the_wait_is_gone() {
    let mut node = Node::start();
    let other = node.sibling();
    eventually("the node is killed before the time is up", || {
        let mut table = Table::seat(&node, timed(TITLES[1], 1, "forfeit"));
        node.kill();
        let killed_at = now();
        table.players[0] = table.players[0].at(&other);
        let over = game_when(&table, "the game is forfeited", is_finished);
        assert_eq!(over["ending"], "resignation");
        if millis(&over["updated_at"]) > killed_at {
            return Some(());
        }
        node.restart();
        None
    });
}
