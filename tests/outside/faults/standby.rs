//! With a synchronous standby, nobody is told of a move that a failover would lose.

use serde_json::json;

use super::rig::{Fault, Rig};
use crate::harness::{Chooser, Database, Node, Postgres, Table, eventually};

const WAITING: &str = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

fn count(rig: &Rig, from: &str) -> u64 {
    rig.database.query(&format!("SELECT count(*) {from}"))[0]["count"].as_u64().unwrap()
}

/// `end_wait` makes the move's commit visible, though the standby is away.
fn is_not_told_of(end_wait: fn(&mut Rig)) {
    let mut rig = Rig::with_synchronous_standby();
    let table = Table::seat(&rig.nodes[0], json!({"title": "dragonwood"}));
    let (player, body) = table.next_move(&mut Chooser::new(1)).unwrap();
    let (player, path) = (player.with_key("move"), table.path("/actions"));
    let events = count(&rig, "FROM events");
    rig.without_appends(Fault::StandbyStalled, |rig| {
        player.post(&path, body.clone()).problem(503, "unavailable");
        end_wait(rig);
        eventually("the commit is visible", || (count(rig, "FROM events") > events).then_some(()));
        for player in rig.nodes.iter().map(|node| player.at(node)) {
            player.post(&path, body.clone()).problem(503, "unavailable");
            for read in [table.path(""), table.path("/events"), "/v1/me/games".to_owned()] {
                player.get(&read).problem(503, "unavailable");
            }
            player.get("/readyz").problem(503, "unavailable");
        }
    });
    rig.await_readiness(200);
    assert_eq!(player.post(&path, body).ok()["event"]["seq"], events);
    assert_eq!(count(&rig, "FROM events"), events + 1);
}

#[test]
fn a_move_whose_wait_was_cancelled_is_not_told_of_until_the_standby_has_it() {
    is_not_told_of(|rig| {
        let cancel =
            format!("SELECT pg_cancel_backend(pid) {WAITING} AND query LIKE 'SELECT append(%'");
        assert_eq!(rig.database.query(&cancel).len(), 1);
    });
}

#[test]
fn a_move_that_a_restart_made_visible_is_not_told_of_until_the_standby_has_it() {
    is_not_told_of(|rig| {
        rig.postgres.crash();
        rig.postgres.resume();
    });
}

#[test]
fn requests_and_confirmations_do_not_pile_up_behind_a_stalled_standby() {
    let mut rig = Rig::with_synchronous_standby();
    rig.without_appends(Fault::StandbyStalled, |rig| {
        rig.await_readiness(503);
        let mut seen = std::collections::BTreeSet::new();
        eventually("each node has given up several confirmations", || {
            let registration = rig.nodes[0].anonymous().post("/v1/players", json!({"name": "Ada"}));
            registration.problem(503, "unavailable");
            let waiting = rig.database.query(&format!("SELECT pid {WAITING}"));
            assert!(waiting.len() <= 5, "{waiting:?}");
            seen.extend(waiting.iter().map(|row| row["pid"].as_u64()));
            (seen.len() >= 8).then_some(())
        });
    });
}

#[test]
fn a_database_that_commits_only_locally_is_overruled_with_a_warning() {
    let settings = ["synchronous_commit=local"];
    let mut postgres = Postgres::prepare(5432, &settings);
    postgres.resume();
    let database = Database::on(&postgres);
    let node = Node::builder().database_url(database.url()).start();
    let note = "ALTER TABLE events ADD setting text DEFAULT current_setting('synchronous_commit')";
    database.execute(note).unwrap();
    Table::seat(&node, json!({"title": "dragonwood"}));
    assert_eq!(database.query("SELECT DISTINCT setting FROM events"), [json!({"setting": "on"})]);
    assert!(node.stderr().contains("synchronous_commit = local"));
}
