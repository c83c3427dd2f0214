//! `fogwood rebuild` writes all that is derived again, and nothing else.

use std::thread;

use serde_json::{Value, json};

use super::{finished, report, underway};
use crate::harness::{Chooser, Node, Table};

/// Every row of the tables that hold games and players, as text.
fn rows(node: &Node) -> Vec<Value> {
    // A token's use is noted a moment after its request.
    let tokens = "(SELECT to_jsonb(tokens) - 'last_used_at' FROM tokens)";
    let primary = ["players", tokens, "signing_keys", "creation_keys", "events"];
    // When a job was queued does not follow from the log.
    let jobs = "(SELECT to_jsonb(jobs) - 'queued_at' FROM jobs)";
    node.database().snapshot(&[&primary[..], &["games", "listings", "members", jobs]].concat())
}

#[test]
fn wiped_or_altered_listings_and_heads_are_found_and_come_back_exactly() {
    let node = Node::start();
    let (playing, _) = (underway(&node, 3), finished(&node));
    let (host, guest) = (playing.players[0].with_key("k"), &playing.players[1]);
    let settings = json!({
        "title": "adventure_land", "visibility": "private", "reserved": [{"seat": 1, "player": guest.id}],
    });
    let created = host.post("/v1/games", settings.clone()).expect(201);
    let served = || ["/v1/games", "/v1/me/games?waiting=true"].map(|path| guest.get(path).ok());
    let (stored, lists) = (rows(&node), served());

    for (sql, finding) in [
        ("DELETE FROM listings; DELETE FROM members", "stale"),
        ("UPDATE listings SET status = 'aborted', public = NOT public", "stale"),
        ("UPDATE listings SET summary = 'scribble'", "stale"),
        (
            "INSERT INTO members SELECT id, gen_random_uuid(), 'infinity', 3, true, true FROM games",
            "stale",
        ),
        ("UPDATE games SET waits = '', asked = 7, updated_at = now()", "stale"),
        ("UPDATE games SET seq = 0, hash = sha256(hash)", "damaged"),
        ("UPDATE games SET seq = seq + 5", "damaged"),
        ("UPDATE games SET seq = -1, hash = ''", "damaged"),
    ] {
        node.database().tamper(sql);
        assert_eq!(report(&node, "audit", 1)[finding].as_array().unwrap().len(), 3, "{sql}");
        guest.get("/v1/games").ok();
        assert_eq!(report(&node, "rebuild", 0)["games"], 3, "{sql}");
        assert_eq!((rows(&node), served()), (stored.clone(), lists.clone()), "{sql}");
    }
    report(&node, "audit", 0);
    assert_eq!(host.post("/v1/games", settings).expect(201), created);
    playing.step(&mut Chooser::new(1)).unwrap();
}

#[test]
fn a_clock_or_an_expiry_that_would_run_late_or_never_is_found_and_set_again() {
    let node = Node::start();
    let clock = json!({"turn_seconds": 3600, "on_timeout": "forfeit"});
    let timed = Table::seat(&node, json!({"title": "dragonwood", "clock": clock}));
    let open = Table::of(timed.players[..1].to_vec(), json!({"title": "dragonwood"}));
    let stored = rows(&node);
    for sql in [
        "UPDATE jobs SET due_at = timezone('UTC', timezone('UTC', due_at) + interval '10 minutes')",
        "UPDATE jobs SET due_at = 'infinity'",
        "UPDATE jobs SET due_at = NULL",
        "UPDATE jobs SET kind = 'scribble'",
        "DELETE FROM jobs",
    ] {
        node.database().tamper(sql);
        assert_eq!(report(&node, "audit", 1)["stale"], json!([timed.id, open.id]), "{sql}");
        report(&node, "rebuild", 0);
        assert_eq!(rows(&node), stored, "{sql}");
    }
}

#[test]
fn a_job_that_downtime_or_its_own_failures_have_put_off_is_not_stale() {
    let mut node = Node::start();
    let clock = json!({"turn_seconds": 3600, "on_timeout": "forfeit"});
    Table::seat(&node, json!({"title": "dragonwood", "clock": clock}));
    node.kill();
    node.database().tamper("UPDATE jobs SET due_at = timezone('UTC', timezone('UTC', due_at) + interval '1 hour'), failures = 14");
    report(&node, "audit", 0);
    node.database().tamper("UPDATE jobs SET failures = 0");
    report(&node, "audit", 1);
    node.database().tamper("INSERT INTO downtime VALUES (now(), now() + interval '1 hour')");
    report(&node, "audit", 0);
}

#[test]
fn a_rebuild_does_not_cover_up_a_log_that_has_lost_its_end() {
    let node = Node::start();
    let table = finished(&node);
    node.database().tamper("DELETE FROM events WHERE seq > 5");
    let damaged = report(&node, "rebuild", 1)["damaged"][0].take();
    assert_eq!((&damaged["seq"], &damaged["flaw"]), (&json!(6), &json!("missing")));
    node.anonymous().get(&table.path("")).problem(409, "log_damaged");
}

#[test]
fn audits_and_rebuilds_find_no_fault_in_a_game_that_is_being_played_and_do_it_no_harm() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "adventure_land"}));
    let end = thread::scope(|scope| {
        let playing = scope.spawn(|| table.play_out(&mut Chooser::new(1)));
        while !playing.is_finished() {
            report(&node, "rebuild", 0);
            report(&node, "audit", 0);
        }
        playing.join().unwrap()
    });
    assert_eq!(end["status"], "finished");
    assert_eq!(report(&node, "audit", 0)["events"], end["seq"].as_u64().unwrap() + 1);
}
