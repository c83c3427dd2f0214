//! Health, metrics and the log. `faults` has them during an outage.

use std::collections::BTreeSet;

use serde_json::json;

use super::MANUAL;
use crate::harness::wire::{Wire, request};
use crate::harness::{Chooser, Node, Table, eventually};

#[test]
fn a_well_node_says_so_to_anyone() {
    let node = Node::start();
    for path in ["/healthz", "/readyz"] {
        let expected = json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")});
        assert_eq!(node.anonymous().get(path).ok(), expected);
    }
}

#[test]
fn metrics_are_in_the_format_that_their_content_type_names() {
    let reply = Node::start().anonymous().get("/metrics");
    assert_eq!(reply.header("content-type"), Some("text/plain; version=0.0.4; charset=utf-8"));
    // OpenMetrics would declare `fogwood_events`, and end with `# EOF`.
    assert!(reply.text.contains("# TYPE fogwood_events_total counter\n"), "{}", reply.text);
    assert!(!reply.text.contains("# EOF"));
}

#[test]
fn metrics_count_what_happened_by_route_and_are_all_in_the_manual() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let events = table.step(&mut Chooser::new(1)).unwrap()["game"]["seq"].as_u64().unwrap() + 1;
    let _stream = table.players[0].stream(&table.path("/stream"));
    assert_eq!(
        Wire::send(node.address(), &request("BREW /made-up", "", &[], "")).answer().status,
        404
    );
    let text = node.anonymous().get("/metrics").text;
    let labels = r#"method="POST",route="/v1/games/{id}/actions",status="200""#;
    for line in [
        &format!("fogwood_events_total {events}"),
        &format!("fogwood_http_request_duration_seconds_count{{{labels}}} 1"),
        "fogwood_followers 1",
        "fogwood_database_up 1",
        r#"fogwood_mail_attempts_total{result="failed"} 0"#,
    ] {
        assert!(text.lines().any(|found| found == line), "no {line} in {text}");
    }
    for chosen_by_a_client in [&table.id, "made-up", "BREW"] {
        assert!(!text.contains(chosen_by_a_client), "{text}");
    }
    let types = text.lines().filter_map(|line| line.strip_prefix("# TYPE "));
    let names: Vec<_> = types.filter_map(|rest| rest.split(' ').next()).collect();
    assert!(names.contains(&"fogwood_followers"), "{names:?}");
    for name in names {
        assert!(MANUAL.contains(&format!("| `{name}")), "the manual lacks {name}");
    }
}

#[test]
fn each_request_is_logged_under_the_id_that_its_answer_carries() {
    let node = Node::start();
    let logged_id = |given: &str| {
        let reply = node.anonymous().with_header("x-request-id", given).get("/v1/me");
        let id = reply.header("x-request-id").unwrap().to_owned();
        let find = || node.logs().into_iter().find(|line| line["request_id"] == id);
        let line = eventually("the request is logged", find);
        let found = json!([line["method"], line["route"], line["status"], line["code"]]);
        assert_eq!(found, json!(["GET", "/v1/me", 401, "unauthorized"]));
        id
    };
    assert_eq!(logged_id("from-a-proxy-1"), "from-a-proxy-1");
    let made = BTreeSet::from(["", "\"odd\"", &"x".repeat(65)].map(logged_id));
    assert!(made.len() == 3 && made.iter().all(|id| id.len() == 16), "{made:?}");
}

#[test]
fn even_the_fullest_log_holds_no_token_seed_invite_or_card() {
    let mut node = Node::builder().env("FOGWOOD_LOG_LEVEL", "trace").start();
    let seed = "5eed".repeat(16);
    let settings = json!({"title": "dragonwood", "visibility": "private", "seed": seed});
    let table = Table::seat(&node, settings.clone());
    let (ada, mut chooser) = (&table.players[0], Chooser::new(1));
    let invite = table.game()["invite"].as_str().unwrap().to_owned();
    for _ in 0..10 {
        table.step(&mut chooser).unwrap();
    }
    // Refusals that quote a secret, and secrets in the wrong place.
    let action = json!({"action": {"type": "red-4"}});
    assert!(ada.post(&table.path("/actions"), action).text.contains("red-4"));
    node.anonymous().get(&table.path(&format!("?invite={invite}"))).expect(404);
    ada.get(&format!("/v1/games/{}", ada.token)).expect(404);
    ada.get(&format!("/v1/games/{invite}")).expect(404);
    ada.get(&format!("/v1/{seed}?token={}", ada.token)).expect(404);
    // A database error whose detail quotes the row.
    node.database().execute("ALTER TABLE games ADD CHECK (false) NOT VALID").unwrap();
    let creation = request("POST /v1/games", &ada.token, &[], &settings.to_string());
    assert_eq!(Wire::send(node.address(), &creation).answer().status, 500);
    node.terminate();

    let log = node.stderr();
    assert!(log.contains("violates check constraint") && log.contains(&table.id), "{log}");
    let colours = ["red-", "orange-", "yellow-", "green-", "blue-"];
    let secrets = [&ada.token[3..], &table.players[1].token[3..], &seed[..16], &invite];
    for secret in secrets.into_iter().chain(colours) {
        assert_eq!(log.lines().find(|line| line.contains(secret)), None);
    }
}
