//! Holidays, and the clocks that they stop.

use serde_json::{Value, json};

use super::{DAY, in_seconds, people, verified_export};
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::asynchronous::{
    TITLES, clock, column, events_of_type, game_when, inbox, millis, settings,
};
use crate::harness::{Client, Node, Table, together};

const HOLIDAY: &str = "/v1/me/holiday";

fn timed(title: &str, players: &[Client], seconds: u32, holidays: bool) -> Table {
    let mut clock = clock(seconds, "forfeit");
    clock["holidays"] = holidays.into();
    Table::of(players.to_vec(), settings(title, json!({"clock": clock})))
}

fn go(player: &Client, seconds: i64) -> Value {
    player.put(HOLIDAY, json!({"until": in_seconds(seconds)})).ok()
}

fn days_left(holiday: &Value) -> f64 {
    (holiday["remaining_seconds"].as_f64().unwrap() / DAY as f64).round()
}

#[test]
fn a_year_has_21_days_of_holiday_and_an_early_return_gives_the_rest_back() {
    let node = Node::start();
    let ([ada], other) = (people(&node), node.sibling());
    let unused = json!({"since": null, "until": null, "remaining_seconds": 21 * DAY});
    assert_eq!(ada.get(HOLIDAY).ok(), unused);
    for until in [in_seconds(-5), in_seconds(21 * DAY + 60)] {
        let problem = ada.put(HOLIDAY, json!({"until": until})).problem(400, "invalid_holiday");
        assert_eq!(problem["subject"], "until");
    }
    ada.put(HOLIDAY, json!({"until": "soon"})).problem(400, "invalid_field");

    let answers = together(4, |n| go(&ada.at([&node, &other][n % 2]), 20 * DAY));
    assert!(answers.iter().all(|it| days_left(it) == 1.0 && it["since"] == answers[0]["since"]));
    assert_eq!(days_left(&go(&ada, 5 * DAY)), 16.0);
    ada.delete(HOLIDAY).expect(204);
    let back = ada.at(&other).get(HOLIDAY).ok();
    assert_eq!((&back["until"], days_left(&back)), (&Value::Null, 21.0));

    let span =
        |began, ended| json!({"began": in_seconds(began * DAY), "ended": in_seconds(ended * DAY)});
    let taken = json!([span(-400, -390), span(-100, -85)]);
    node.database().execute(&format!("UPDATE holidays SET spans = '{taken}'")).unwrap();
    ada.put(HOLIDAY, json!({"until": in_seconds(7 * DAY)})).problem(400, "invalid_holiday");
    assert_eq!(days_left(&go(&ada, 5 * DAY)), 1.0);
}

#[test]
fn opponents_see_a_holiday_and_its_deadline_only_where_the_clock_allows_it() {
    let node = Node::start();
    let (players, other) = (people::<2>(&node), node.sibling());
    let [kind, strict] =
        [(600, true), (900, false)].map(|(time, allows)| timed(TITLES[1], &players, time, allows));
    let seen = |table: &Table| players[1].at(&other).get(&table.path("")).ok();
    let (before, unchanged) = (seen(&kind), seen(&strict));
    assert_eq!(
        (&before["clock"]["holidays"], unchanged["clock"].get("holidays")),
        (&json!(true), None)
    );
    assert_eq!(column(&inbox(&players[0]), "id"), json!([kind.id, strict.id]));

    let holiday = go(&players[0], 10 * DAY);
    let during = seen(&kind);
    assert_eq!(column(&during["players"], "holiday_until"), json!([holiday["until"], null]));
    let deadline = |game: &Value| millis(&game["deadlines"][0]["at"]);
    let length = millis(&holiday["until"]) - millis(&holiday["since"]);
    assert!((0..60_000).contains(&(deadline(&during) - deadline(&before) - length)));
    assert_eq!(seen(&strict)["players"], unchanged["players"]);
    assert!(deadline(&seen(&strict)) < deadline(&unchanged) + 60_000);
    let listed = inbox(&players[0]);
    assert_eq!(column(&listed, "id"), json!([strict.id, kind.id]));
    assert_eq!(listed[1]["players"], during["players"]);

    players[0].delete(HOLIDAY).expect(204);
    let after = seen(&kind);
    assert_eq!(after["players"], before["players"]);
    assert!((1..60_000).contains(&(deadline(&after) - deadline(&before))));
}

#[test]
fn neither_the_reminder_nor_the_timeout_comes_until_the_player_is_back() {
    let mut node = node_with_webhooks();
    let players = people::<2>(&node);
    let hook = Hook::add(&players[0]);
    go(&players[0], 10 * DAY);
    let [kind, strict] =
        [(1, true), (3, false)].map(|(time, allows)| timed(TITLES[0], &players, time, allows));
    game_when(&strict, "the later deadline passes", |game| game["status"] == "finished");
    node.restart();
    assert_eq!(kind.game()["status"], "playing");
    let reminders = || {
        let all = hook.deliveries().as_array().unwrap().clone();
        all.iter().filter(|it| it["type"] == "time_running_out" && it["game_id"] == kind.id).count()
    };
    assert_eq!(reminders(), 0);
    let audit = node.run(&["audit"]);
    assert!(audit.status.success(), "{audit:?}");

    players[0].delete(HOLIDAY).expect(204);
    game_when(&kind, "the clock runs out", |game| game["status"] == "finished");
    assert!(events_of_type(&kind, "timed_out")[0]["credited_ms"].as_u64() >= Some(3000));
    assert_eq!(verified_export(&kind)["format"], "fogwood-game/2");
    assert_eq!(verified_export(&strict)["format"], "fogwood-game/1");
}

#[test]
fn a_holiday_ends_by_itself_and_the_reminder_follows() {
    let node = node_with_webhooks();
    let players = people::<2>(&node);
    let hook = Hook::add(&players[0]);
    let until = millis(&go(&players[0], 4)["until"]);
    let table = timed(TITLES[1], &players, 8, true);
    hook.expect("your_turn");
    let reminder = hook.next().body;
    assert_eq!(reminder["type"], "time_running_out");
    assert!(millis(&reminder["timestamp"]) >= until + 6000);
    hook.expect("game_over");
    assert!(millis(&events_of_type(&table, "timed_out")[0]["deadline"]) >= until + 8000);
}
