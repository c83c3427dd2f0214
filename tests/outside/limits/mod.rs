//! Past each limit comes a clear refusal, and `--no-rate-limits` lifts the rates and quotas.
#![cfg(test)]

mod costs;
mod quotas;
mod rates;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::json;

use crate::harness::wire::{Answer, Wire, all_at_once, request};
use crate::harness::{Database, Node, Postgres, Relay, eventually};

fn limited(flags: &[&str]) -> Node {
    Node::builder().rate_limited().flags(&["--log-level", "warn"]).flags(flags).start()
}

#[track_caller]
fn assert_refusal(answer: &Answer, code: &str, detail: &str) {
    assert_eq!((answer.status, &answer.body["code"]), (429, &json!(code)), "{answer:?}");
    assert!(answer.body["detail"].as_str().unwrap().contains(detail), "{answer:?}");
    assert!(answer.retry_after.is_some_and(|seconds| seconds > 0), "{answer:?}");
}

/// The usual limit of 1,024 open files is too few for these tests' connections.
fn allow_many_connections() {
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(10_240), hard).unwrap();
}

#[test]
fn a_body_has_a_greatest_size_and_depth_even_without_rate_limits() {
    let node = Node::start();
    let post = |body: String| node.anonymous().send("POST", "/v1/players", body);
    let padded = |length: usize| format!(r#"{{"name":"A"}}{}"#, " ".repeat(length - 12));
    post(padded(65_536)).expect(201);
    post(padded(65_537)).problem(413, "too_large");
    post("[".repeat(30_000) + &"]".repeat(30_000)).problem(400, "malformed_json");
}

/// One test, so that the waits overlap.
#[test]
fn clients_that_are_slow_to_write_or_to_read_are_dropped() {
    let node = Node::start();
    let send = |text: &str| Wire::send(node.address(), text);
    let health = request("GET /healthz", "", &[], "");
    let half_a_head = &health[..20];
    let mut deaf = send(&request("GET /openapi.json", "", &[], "").repeat(100));
    let (mute, mut slow_head, mut slow_second_head) = (send(""), send(half_a_head), send(&health));
    assert_eq!(slow_second_head.answer().status, 200);
    slow_second_head.more(half_a_head);
    let mut slow_body = send(request("POST /v1/players", "", &[], "{}").trim_end_matches('}'));
    node.register("Ada");

    assert_eq!(slow_body.answer().body["code"], "request_timeout");
    assert_eq!(slow_head.answer().status, 408);
    [mute, slow_head, slow_second_head, slow_body].into_iter().for_each(Wire::expect_closed);
    if cfg!(target_os = "linux") {
        eventually("the client that never reads is dropped", || deaf.try_more(&health).err());
    }
}

#[test]
fn a_flood_on_a_stalled_database_is_shed_and_leaves_no_backlog() {
    allow_many_connections();
    let postgres = Postgres::start();
    let (database, relay) = (Database::on(&postgres), Relay::to(&postgres));
    let node = Node::builder().database_url(&relay.url(&database)).start();
    relay.stall();
    let text = request("POST /v1/players", "", &[], r#"{"name": "Ada"}"#);
    eventually("some of a flood is shed", || {
        let answers = all_at_once((0..1500).map(|_| (node.address(), text.clone())));
        for answer in &answers {
            assert_eq!((answer.status, answer.retry_after), (503, Some(1)), "{answer:?}");
        }
        answers.into_iter().find(|answer| answer.body["code"] == "overloaded")
    });
    node.anonymous().get("/healthz").ok();
    relay.resume();
    eventually("the node serves", || {
        (node.anonymous().get("/v1/games").status == 200).then_some(())
    });
    let stored = database.query("SELECT count(*) FROM players")[0]["count"].as_u64().unwrap();
    assert!(stored <= 10, "{stored} is more than the pool's connections can have had under way");
}
