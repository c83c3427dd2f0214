//! Nudging, and claiming against a player who has vanished.

use serde_json::{Value, json};

use super::backdate::backdate;
use super::{DAY, ask, verified_export};
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::asynchronous::{TITLES, clock, column, events, events_of_type, millis, settings};
use crate::harness::{Node, Table, eventually, together};

fn seen_by(table: &Table, seat: usize) -> Value {
    table.players[seat].get(&table.path("")).ok()
}

#[test]
fn a_nudge_repeats_the_turn_notice_once_a_day_on_any_node_and_logs_nothing() {
    let node = node_with_webhooks();
    let table = Table::seat(&node, settings(TITLES[0], json!({"seats": 3})));
    let [ada, bo, cy] = &table.players[..] else { unreachable!() };
    let ([late, idle], before) = ([ada, cy].map(Hook::add), seen_by(&table, 1));
    assert_eq!(before["nudge_at"], before["updated_at"]);
    assert_eq!(seen_by(&table, 0).get("nudge_at"), None);
    ask(ada, &table, "/nudge").problem(409, "nobody_awaited");

    let keyed = bo.with_key("once");
    let nudged = ask(&keyed, &table, "/nudge").ok();
    assert_eq!(late.expect("your_turn")["game"]["id"], table.id);
    assert_eq!(nudged["hash"], before["hash"]);
    assert!(millis(&nudged["nudge_at"]) >= millis(&before["nudge_at"]) + DAY * 1000);
    assert_eq!(ask(&keyed, &table, "/nudge").ok(), nudged);

    let other = node.sibling();
    ask(&bo.at(&other), &table, "/nudge").problem(409, "already_nudged");
    backdate(&node, &table, DAY - 600);
    ask(bo, &table, "/nudge").problem(409, "already_nudged");
    backdate(&node, &table, 600);
    let answers = together(4, |n| ask(&bo.at([&node, &other][n % 2]), &table, "/nudge").status);
    assert_eq!(answers.iter().filter(|&&status| status == 200).count(), 1, "{answers:?}");
    assert_eq!(column(&late.deliveries(), "type"), json!(["your_turn", "your_turn"]));
    assert_eq!(idle.deliveries(), json!([]));
}

#[test]
fn after_30_days_of_silence_a_claim_resigns_the_absent_seat_and_the_log_says_so() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let (bo, game) = (table.players[1].with_key("claim"), seen_by(&table, 1));
        assert!(millis(&game["claim_at"]) >= millis(&game["updated_at"]) + 30 * DAY * 1000);
        assert_eq!(seen_by(&table, 0).get("claim_at"), None);
        backdate(&node, &table, 30 * DAY - 600);
        ask(&bo, &table, "/claim").problem(409, "claim_too_early");
        backdate(&node, &table, 1200);
        ask(&table.players[0], &table, "/claim").problem(409, "nobody_awaited");

        let over = ask(&bo, &table, "/claim").ok();
        assert_eq!(column(&over["results"], "rank"), json!([2, 1]));
        assert_eq!(ask(&bo, &table, "/claim").ok(), over);
        let last = events(&table).pop().unwrap();
        let said = json!([last["type"], last["seat"], last["caused_by"], last["claimed"]]);
        assert_eq!(said, json!(["resigned", 0, bo.id, true]));
        assert_eq!(verified_export(&table)["format"], "fogwood-game/2");
    }
}

#[test]
fn a_claim_does_not_count_downtime_and_the_others_play_on() {
    let node = node_with_webhooks();
    let table = Table::seat(&node, settings(TITLES[0], json!({"seats": 3})));
    let absent = Hook::with(&table.players[0], json!({"kinds": ["timed_out"]}));
    backdate(&node, &table, 31 * DAY);
    let due = |table| millis(&seen_by(table, 2)["claim_at"]);
    let before = due(&table);
    let downtime =
        "INSERT INTO downtime VALUES (now() - interval '72 h 10 min', now() - interval '24 h')";
    node.database().execute(downtime).unwrap();
    eventually("the node knows", || (due(&table) > before).then_some(()));
    assert_eq!(due(&table), before + 2 * DAY * 1000, "only whole hours count");
    ask(&table.players[2], &table, "/claim").problem(409, "claim_too_early");

    backdate(&node, &table, 2 * DAY);
    let game = ask(&table.players[2], &table, "/claim").ok();
    assert_eq!(column(&game["players"], "resigned"), json!([true, false, false]));
    assert_eq!(absent.expect("timed_out")["seq"], game["seq"]);
    table.players[1].get(&table.path("/actions?wait=50")).ok();
    ask(&table.players[2], &table, "/claim").problem(409, "claim_too_early");
    assert_eq!(events_of_type(&table, "resigned").len(), 1);
}

#[test]
fn a_game_with_a_clock_cannot_be_claimed() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({"clock": clock(600, "forfeit")})));
    assert_eq!(seen_by(&table, 1).get("claim_at"), None);
    ask(&table.players[1], &table, "/claim").problem(409, "game_has_clock");
}
