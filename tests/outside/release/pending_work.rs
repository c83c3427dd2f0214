//! What the release had yet to do when it stopped is done: notices, reminders, timeouts, bots'
//! turns and expiry. No test here touches a game before its work is done, since that could be what
//! sets the work going.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::upgraded::{CONTENTS, Upgraded};
use super::{frozen, items, text};
use crate::asynchronous::{millis, now};
use crate::harness::{Table, eventually};

/// Watches the host's list of games, which loads no game, until `holds` is true of this one.
#[track_caller]
fn await_listed(table: &Table, what: &str, holds: impl Fn(&Value) -> bool) {
    eventually(what, || {
        let listed = table.players[0].get("/v1/me/games").ok();
        let game = items(&listed["games"]).iter().find(|game| game["id"] == table.id).unwrap();
        holds(game).then_some(())
    });
}

fn last_event(table: &Table) -> Value {
    table.players[0].get(&table.path("/replay")).ok()["event"].take()
}

#[test]
fn pending_notices_are_delivered_under_their_own_ids_and_new_ones_follow() {
    let upgraded = Upgraded::start();
    let (hook, pending) = (&upgraded.hooks["cy"], items(&CONTENTS["pending_deliveries"]));
    let mut awaited: BTreeSet<_> = pending.iter().map(|delivery| text(&delivery["id"])).collect();
    assert_eq!(awaited.len(), 2);
    // This player also has a reminder, which the downtime has put off by weeks.
    let mut next_is_old = || {
        let post = hook.next();
        let Some(old) = pending.iter().find(|old| old["id"] == post.headers["webhook-id"]) else {
            return Err(post.body);
        };
        assert_eq!(
            (&post.body["type"], &post.body["timestamp"], &post.body["data"]["game"]["id"]),
            (&old["type"], &old["created_at"], &old["game"])
        );
        awaited.remove(text(&old["id"]));
        Ok(awaited.len())
    };
    while next_is_old().expect("only the pending notices come") > 0 {}

    let table = upgraded.table("long_clock");
    table.players[1].post(&table.path("/resign"), json!({})).ok();
    // A notice may come twice.
    let new = eventually("a new notice comes", || next_is_old().err());
    assert_eq!((text(&new["type"]), text(&new["data"]["game"]["id"])), ("game_over", &*table.id));
}

#[test]
fn a_notice_that_was_delivered_is_not_sent_again() {
    let upgraded = Upgraded::start();
    let hook = &upgraded.hooks["bo"];
    let test = hook.test();
    assert_eq!(test, hook.next().headers["webhook-id"]);
    let deliveries = hook.deliveries();
    let (_, old) = items(&deliveries).split_first().unwrap();
    assert!(!old.is_empty());
    assert!(old.iter().all(|it| it["status"] == "delivered" && it["attempts"] == 1), "{old:?}");
}

#[test]
fn a_deadline_is_put_off_by_the_time_since_the_release_stopped() {
    let (before, upgraded) = (now(), Upgraded::start());
    let table = upgraded.table("long_clock");
    let (deadline, after) = (millis(&table.game()["deadlines"][0]["at"]), now());

    let answers = frozen("answers.jsonl");
    let mut answers = answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let old = answers.find(|old| old["path"] == table.path("")).unwrap();
    let left = millis(&old["answer"]["deadlines"][0]["at"]) - millis(&CONTENTS["stopped_at"]);
    assert!((before..=after + 1).contains(&(deadline - left)), "{deadline} with {left} ms left");
}

#[test]
fn a_clock_that_was_about_to_run_out_sends_its_reminder_and_then_times_out() {
    let (before, upgraded) = (now(), Upgraded::start());
    let (table, hook) = (upgraded.table("short_clock"), &upgraded.hooks["di"]);
    assert_eq!(hook.expect("time_running_out")["game"]["id"], table.id);
    assert_eq!(hook.expect("game_over")["game"]["id"], table.id);
    let timeout = last_event(&table);
    assert_eq!((&timeout["type"], &timeout["seat"]), (&json!("timed_out"), &json!(0)));
    let downtime = before - millis(&CONTENTS["stopped_at"]);
    assert!(timeout["credited_ms"].as_i64().unwrap() >= downtime, "{timeout}");
}

#[test]
fn a_bot_takes_the_turn_that_was_waiting_for_it() {
    let upgraded = Upgraded::start();
    let table = upgraded.table("waiting_on_bot");
    await_listed(&table, "the bot moves", |game| game["seq"].as_u64() > Some(3));
    assert_eq!(last_event(&table)["by"], "bot");
}

#[test]
fn open_games_expire() {
    let upgraded = Upgraded::keeping_open_games_for(1);
    for name in ["open_dragonwood", "open_adventure_land", "private", "reserved", "rematch"] {
        let table = upgraded.table(name);
        await_listed(&table, "the game expires", |game| game["status"] == "aborted");
        assert_eq!(last_event(&table)["reason"], "expired");
    }
    assert_eq!(upgraded.table("playing_dragonwood").game()["status"], "playing");
}
