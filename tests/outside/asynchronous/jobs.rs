//! The queue of background work.

use serde_json::json;

use super::game_when;
use crate::harness::{Node, Table, eventually};

#[test]
fn one_hosts_backlog_does_not_come_before_another_hosts_game() {
    let node = Node::start();
    let (busy, other) = (node.register("Busy"), node.register("Other"));
    let bots = json!({"title": "dragonwood", "host_plays": false, "bots": ["greedy", "greedy"]});
    // With their jobs held back, the busy host's games are all ahead in the queue.
    node.database()
        .set_trigger("BEFORE INSERT ON jobs FOR EACH ROW", "NEW.ready = false; NEW.due_at = NULL");
    for _ in 0..50 {
        busy.post("/v1/games", bots.clone()).expect(201);
    }
    let table = Table::of(vec![other], bots);
    node.database().drop_trigger();
    node.database().execute("UPDATE jobs SET due_at = now()").unwrap();

    let over = game_when(&table, "the other host's game ends", |it| it["status"] == "finished");
    let moves = node.database().query(&format!(
        "SELECT count(*) FILTER (WHERE game_id = '{id}') AS own, count(*) AS all FROM events
         WHERE entry->>'type' = 'acted' AND at <= {end}",
        id = table.id,
        end = over["updated_at"].to_string().replace('"', "'"),
    ));
    let [own, all] = ["own", "all"].map(|name| moves[0][name].as_u64().unwrap());
    assert!(all < own * 10, "of {all} moves, only {own} were the other host's");
}

#[test]
fn a_job_that_keeps_failing_is_set_aside_with_its_cause_and_counted() {
    let node = Node::start();
    let broken = "INSERT INTO jobs (subject, slot, kind, owner, payload, due_at, failures)
        SELECT id, id, 'delivery', id, 'not JSON', now(), 13 FROM gen_random_uuid() id";
    node.database().execute(broken).unwrap();
    let job = || node.database().query("SELECT failures, due_at, cause FROM jobs").remove(0);
    for failures in [14, 15] {
        let failed =
            eventually("the job fails", || Some(job()).filter(|it| it["failures"] == failures));
        assert!(failed["due_at"].is_string(), "it is to be tried again: {failed}");
        node.database().execute("UPDATE jobs SET due_at = now()").unwrap();
    }
    let counted = "fogwood_jobs_set_aside{kind=\"delivery\"} 1";
    eventually("it is set aside", || node.anonymous().get("/metrics").text.find(counted));
    assert!(job()["cause"].as_str().unwrap().contains("expected"), "{}", job());
}

#[test]
fn a_job_that_repeats_forgets_its_failures_once_it_has_run() {
    let node = Node::start();
    Table::seat(&node, json!({"title": "dragonwood", "clock": {"turn_seconds": 3600}}));
    node.database().execute("UPDATE jobs SET failures = 14, due_at = now()").unwrap();
    let job = eventually("the job has run", || {
        node.database()
            .query("SELECT failures FROM jobs WHERE due_at > now() + interval '30 minutes'")
            .pop()
    });
    assert_eq!(job["failures"], 0);
}
