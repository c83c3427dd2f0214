//! What one client sees while the database is away, or its node is stopping.

use nix::sys::signal::Signal;
use serde_json::json;

use super::rig::{AN_ACTION, Rig};
use crate::harness::wire::{Wire, all_at_once, request};
use crate::harness::{Chooser, Node, Table, eventually, signal};

fn table(node: &Node) -> Table {
    Table::seat(node, json!({"title": "dragonwood"}))
}

fn refuses_and_recovers(fail: fn(&mut Rig), mend: fn(&mut Rig)) {
    let mut rig = Rig::start();
    let table = table(&rig.nodes[0]);
    let (player, body) = table.next_move(&mut Chooser::new(1)).unwrap();
    let (path, seq) = (table.path("/actions"), body["expected_seq"].as_u64().unwrap());
    let mut stream = player.at(&rig.nodes[1]).stream(&table.path(&format!("/stream?after={seq}")));

    fail(&mut rig);
    let requests = [
        // Its append can arrive late and be stored, as a 503 allows, so it has the retry's key.
        request(
            &format!("POST {path}"),
            &player.token,
            &["Idempotency-Key: move"],
            &body.to_string(),
        ),
        request(&format!("GET {}", table.path("")), "", &[], ""),
        request("POST /v1/players", "", &[], r#"{"name": "Cy"}"#),
        request("POST /v1/games", &player.token, &[], r#"{"title": "dragonwood"}"#),
        request("GET /v1/games", "", &[], ""),
        request("GET /v1/me/stream", &player.token, &[], ""),
        request("GET /readyz", "", &[], ""),
    ];
    let address = rig.nodes[0].address();
    for answer in all_at_once(requests.into_iter().map(|text| (address, text))) {
        assert_eq!((answer.status, answer.retry_after), (503, Some(1)), "{answer:?}");
        assert_eq!(answer.body["code"], "unavailable");
    }
    player.get("/healthz").ok();
    let reports = |line: &str| player.get("/metrics").text.contains(line).then_some(());
    eventually("the metrics show the outage", || reports("fogwood_database_up 0"));

    mend(&mut rig);
    let answer = eventually("the action is taken", || {
        Some(player.with_key("move").post(&path, body.clone())).filter(|reply| reply.status != 503)
    });
    assert_eq!(answer.ok()["event"]["seq"], seq + 1);
    assert_eq!(stream.next().unwrap().id, Some(seq + 1), "the other node's stream goes on");
    eventually("the metrics show the recovery", || reports("fogwood_database_up 1"));
    rig.audit();
}

#[test]
fn while_postgres_is_down_requests_get_503_and_afterwards_all_goes_on() {
    refuses_and_recovers(|rig| rig.postgres.crash(), |rig| rig.postgres.resume());
}

#[test]
fn while_postgres_is_silent_requests_get_503_and_afterwards_all_goes_on() {
    refuses_and_recovers(|rig| rig.relay.stall(), |rig| rig.relay.resume());
}

#[test]
fn a_commit_whose_answer_is_lost_gives_503_and_its_retry_finds_it_on_either_node() {
    let rig = Rig::start();
    let table = table(&rig.nodes[0]);
    let (player, action) = table.next_move(&mut Chooser::new(1)).unwrap();
    let count = || rig.database.query("SELECT count(*) FROM events")[0]["count"].as_u64().unwrap();
    for (marker, path, body, status) in [
        (AN_ACTION, table.path("/actions"), action, 200),
        (r#""created""#, "/v1/games".to_owned(), json!({"title": "dragonwood"}), 201),
        (r#""type":"resigned""#, table.path("/resign"), json!({}), 200),
    ] {
        let (player, before) = (player.with_key(&path), count());
        rig.relay.lose_answer_to(marker);
        player.post(&path, body.clone()).problem(503, "unavailable");
        let stored = count();
        assert!(stored > before, "{path} was committed");
        let [here, there] = rig
            .nodes
            .each_ref()
            .map(|node| player.at(node).post(&path, body.clone()).expect(status));
        assert_eq!((here, count()), (there, stored));
    }
    rig.audit();
}

#[test]
fn a_command_that_goes_through_every_game_outlasts_a_cut_connection() {
    let rig = Rig::start();
    table(&rig.nodes[0]);
    // The page of ids, the count, and one game's log.
    for (lost, marker) in
        ["FROM games WHERE id >", "FROM pg_class", "seq BETWEEN"].into_iter().enumerate()
    {
        rig.relay.lose_answer_to(marker);
        rig.audit();
        assert_eq!(rig.relay.lost_answers(), lost + 1);
    }
}

#[test]
fn sigterm_finishes_requests_under_way_ends_followers_and_exits_0() {
    let mut node = Node::start();
    let table = table(&node);
    let (player, body) = table.next_move(&mut Chooser::new(1)).unwrap();
    let (seq, body) = (body["expected_seq"].as_u64().unwrap(), body.to_string());
    let stream = player.stream(&table.path(&format!("/stream?after={seq}")));
    let line = format!("GET {}?after={seq}&wait=120", table.path("/events"));
    let mut poll = Wire::send(node.address(), &request(&line, "", &[], ""));
    eventually("both follow", || player.get("/metrics").text.find("fogwood_followers 2"));
    let line = format!("POST {}", table.path("/actions"));
    let text = request(&line, &player.token, &["Expect: 100-continue"], &body);
    let mut action = Wire::send(node.address(), text.strip_suffix(&body).unwrap());
    assert_eq!(action.answer().status, 100);

    signal(node.pid(), Signal::SIGTERM);
    assert_eq!(stream.last().unwrap().data, json!({"type": "end", "reason": "restarting"}));
    assert_eq!(poll.answer().body["events"], json!([]));
    eventually("the port is closed", || Wire::try_send(node.address(), "").err());
    action.more(&body);
    assert_eq!(action.answer().status, 200);
    assert_eq!(node.wait().code(), Some(0));

    node.restart();
    assert_eq!(node.anonymous().get(&table.path("")).ok()["seq"], seq + 1);
}

#[test]
fn sigterm_exits_0_even_while_the_database_is_silent() {
    let mut rig = Rig::start();
    rig.relay.stall();
    assert_eq!(rig.nodes[0].terminate().code(), Some(0));
}
