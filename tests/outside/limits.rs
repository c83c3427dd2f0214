//! Past each limit comes a clear refusal, and `--no-rate-limits` lifts the rates and quotas.
#![cfg(test)]

use std::net::TcpListener;
use std::time::Instant;

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use serde_json::{Value, json};

use crate::harness::wire::{Answer, Wire, all_at_once, request};
use crate::harness::{Client, Database, Node, PATIENCE, Postgres, Relay, Table, eventually};

const NEW_GAME: &str = r#"{"title": "dragonwood"}"#;

fn limited(flags: &[&str]) -> Node {
    Node::builder().rate_limited().flags(&["--log-level", "warn"]).flags(flags).start()
}

#[track_caller]
fn assert_refusal(answer: &Answer, code: &str, detail: &str) {
    assert_eq!((answer.status, &answer.body["code"]), (429, &json!(code)), "{answer:?}");
    assert!(answer.body["detail"].as_str().unwrap().contains(detail), "{answer:?}");
    assert!(answer.retry_after.is_some_and(|seconds| seconds > 0), "{answer:?}");
}

/// Repeats a request as fast as the node takes it. Gives how many passed, up to `most`, and the
/// first refusal.
fn hammer(node: &Node, text: &str, most: usize) -> (usize, Option<Answer>) {
    let (mut wire, began) = (Wire::send(node.address(), ""), Instant::now());
    for passed in 0..most {
        if passed % 50 == 0 {
            assert!(began.elapsed() < PATIENCE, "{passed} requests have passed");
            wire.more(&text.repeat(50));
        }
        let answer = wire.answer();
        if answer.status == 429 {
            return (passed, Some(answer));
        }
    }
    (most, None)
}

/// `text` passes at least `burst` times and is then refused, but not by a node without limits.
#[track_caller]
fn assert_rate(node: &Node, text: &str, burst: usize, detail: &str) {
    let (passed, refusal) = hammer(node, text, usize::MAX);
    assert!(passed >= burst, "only {passed} passed");
    assert_refusal(&refusal.unwrap(), "rate_limited", detail);
    assert!(hammer(&node.sibling(), text, passed + 50).1.is_none());
}

#[test]
fn a_token_has_a_rate_however_the_path_is_spelled_and_others_are_not_held_to_it() {
    let node = limited(&[]);
    let (ada, bo) = (node.register("Ada"), node.register("Bo"));
    assert_rate(&node, &request("GET /%761/games/none", &ada.token, &[], ""), 1000, "this token");
    bo.get("/v1/me").ok();
    eventually("the allowance comes back", || (ada.get("/v1/me").status == 200).then_some(()));
}

fn registration(forwarded_for: &str) -> String {
    let header = format!("X-Forwarded-For: {forwarded_for}");
    request("POST /v1/players", "", &[&header], r#"{"name": "Ada"}"#)
}

/// Whether a client that names itself so can still register. One place may have come free.
fn can_register(node: &Node, forwarded_for: &str) -> bool {
    hammer(node, &registration(forwarded_for), 5).1.is_none()
}

#[test]
fn registrations_have_a_rate_that_a_forwarded_address_does_not_escape() {
    let node = limited(&[]);
    assert_rate(&node, &registration("192.0.2.1"), 60, "registrations");
    assert!(!can_register(&node, "192.0.2.2"));
}

#[test]
fn behind_a_trusted_proxy_each_client_has_its_own_rate() {
    let node = limited(&["--trusted-proxy", "127.0.0.0/8"]);
    assert!(hammer(&node, &registration("192.0.2.1"), 100).1.is_some());
    assert!(!can_register(&node, "192.0.2.2, 192.0.2.1"), "only the proxy's own word counts");
    assert!(can_register(&node, "192.0.2.2"));
}

/// Posts more than `room` at once, of which exactly `room` must fit. Gives one that did.
#[track_caller]
fn fill(node: &Node, player: &Client, path: &str, body: &str, room: usize, detail: &str) -> Value {
    let text = request(&format!("POST {path}"), &player.token, &[], body);
    let mut made = Vec::new();
    let refusal = eventually("the quota is reached", || {
        let answers = all_at_once((0..16).map(|_| (node.address(), text.clone())));
        let (fitted, rest): (Vec<_>, _) = answers.into_iter().partition(|one| one.status == 201);
        made.extend(fitted);
        rest.into_iter().find(|answer| answer.status != 503)
    });
    assert_refusal(&refusal, "quota_exceeded", detail);
    assert_eq!(made.len(), room);
    made.swap_remove(0).body
}

#[test]
fn tokens_webhooks_and_open_games_have_quotas_that_hold_for_requests_sent_together() {
    let flags = ["--allow-private-webhooks"];
    let node = limited(&flags);
    let free = Node::builder().database_url(node.database().url()).flags(&flags).start();
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let webhook = json!({"url": format!("http://{}/", receiver.local_addr().unwrap())}).to_string();
    for (path, body, room, detail, (method, removal)) in [
        ("/v1/me/tokens", "{}", 49, "50 tokens", ("DELETE", "")),
        ("/v1/me/webhooks", &*webhook, 10, "10 webhooks", ("DELETE", "")),
        ("/v1/games", NEW_GAME, 100, "100 open games", ("POST", "/abort")),
    ] {
        let ada = node.register("Ada");
        let one = fill(&node, &ada, path, body, room, detail);
        let removal = format!("{path}/{}{removal}", one["id"].as_str().unwrap());
        assert!(ada.send(method, &removal, "").status < 300);
        ada.send("POST", path, body).expect(201);
        ada.send("POST", path, body).problem(429, "quota_exceeded");
        ada.at(&free).send("POST", path, body).expect(201);
    }
}

#[test]
fn a_client_that_hangs_up_does_not_let_its_next_request_past_a_quota() {
    let node = limited(&["--allow-private-webhooks"]);
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let webhook = json!({"url": format!("http://{}/", receiver.local_addr().unwrap())}).to_string();
    for (table, body, room) in [("tokens", "{}", 49), ("webhooks", &*webhook, 10)] {
        let (ada, path) = (node.register("Ada"), format!("/v1/me/{table}"));
        (1..room).for_each(|_| drop(ada.send("POST", &path, body).expect(201)));
        let trap = format!(
            "CREATE SEQUENCE begun;
             CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN PERFORM nextval('begun'), pg_sleep(0.4); RETURN NEW; END $$;
             CREATE TRIGGER dawdle BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION dawdle()"
        );
        node.database().execute(&trap).unwrap();
        let last =
            Wire::send(node.address(), &request(&format!("POST {path}"), &ada.token, &[], body));
        eventually("the last that fits is being stored", || {
            node.database().query("SELECT 1 AS one FROM begun WHERE is_called").pop()
        });
        drop(last);
        ada.send("POST", &path, body).problem(429, "quota_exceeded");
        node.database().execute("DROP FUNCTION dawdle CASCADE; DROP SEQUENCE begun").unwrap();
    }
}

#[test]
fn unfinished_games_have_a_quota() {
    let node = limited(&[]);
    let ada = node.register("Ada");
    let table = Table::of(vec![ada.clone(), node.register("Bo")], json!({"title": "dragonwood"}));
    let copies = format!(
        "WITH copies AS (
             INSERT INTO listings (game_id, title, status, public, summary)
             SELECT gen_random_uuid(), title, status, public, summary
             FROM listings, generate_series(1, 997) RETURNING game_id
         )
         INSERT INTO members (game_id, player_id, ended_at, seat, hosts, invited)
         SELECT game_id, '{}', 'infinity', 0, true, false FROM copies",
        ada.id
    );
    node.database().execute(&copies).unwrap();
    fill(&node, &ada, "/v1/games", NEW_GAME, 2, "1000 unfinished games");
    ada.post(&table.path("/resign"), json!({})).ok();
    ada.send("POST", "/v1/games", NEW_GAME).expect(201);
}

#[test]
fn rematches_that_are_asked_for_together_keep_to_their_hosts_quota() {
    let node = limited(&[]);
    let (ada, bo) = (node.register("Ada"), node.register("Bo"));
    let rematches = Vec::from_iter((0..12).map(|_| {
        let table = Table::of(vec![ada.clone(), bo.clone()], json!({"title": "dragonwood"}));
        ada.post(&table.path("/resign"), json!({})).ok();
        let line = format!("POST {}", table.path("/rematch"));
        (node.address(), request(&line, &ada.token, &[], "{}"))
    }));
    (0..98).for_each(|_| drop(ada.send("POST", "/v1/games", NEW_GAME).expect(201)));
    // Opens the pool's connections, or the rematches would wait for them one by one.
    all_at_once((0..40).map(|_| (node.address(), request("GET /v1/games", "", &[], ""))));
    let answers = all_at_once(rematches.into_iter());
    let (made, refused): (Vec<_>, _) = answers.iter().partition(|answer| answer.status == 201);
    assert_eq!(made.len(), 2);
    refused.iter().for_each(|answer| assert_refusal(answer, "quota_exceeded", "100 open games"));
}

#[test]
fn new_games_do_not_queue_for_their_quota_behind_a_silent_database() {
    let postgres = Postgres::start();
    let (database, relay) = (Database::on(&postgres), Relay::to(&postgres));
    let node = Node::builder().rate_limited().database_url(&relay.url(&database)).start();
    let ada = node.register("Ada");
    ada.send("POST", "/v1/games", NEW_GAME).expect(201);
    relay.stall();
    let text = request("POST /v1/games", &ada.token, &[], NEW_GAME);
    for answer in all_at_once((0..4).map(|_| (node.address(), text.clone()))) {
        assert_eq!(answer.body["code"], "unavailable", "{answer:?}");
    }
    relay.resume();
}

/// The usual limit of 1,024 open files is too few for these tests' connections.
fn allow_many_connections() {
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE).unwrap();
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(10_240), hard).unwrap();
}

#[test]
fn streams_and_long_polls_have_a_quota_for_each_player_and_each_anonymous_address() {
    allow_many_connections();
    let node = limited(&[]);
    let free = node.sibling();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let after = format!("after={}", table.game()["seq"]);
    for token in [&*table.players[0].token, ""] {
        let get = |rest: String| request(&format!("GET {}", table.path(&rest)), token, &[], "");
        let (stream, poll) =
            (get(format!("/stream?{after}")), get(format!("/events?{after}&wait=9")));
        let open = |node: &Node| {
            let mut wire = Wire::send(node.address(), &stream);
            (wire.answer().status == 200).then_some(wire)
        };
        let mut streams: Vec<_> = (0..200).map(|_| open(&node).unwrap()).collect();
        for text in [&stream, &poll] {
            let answer = Wire::send(node.address(), text).answer();
            assert_refusal(&answer, "quota_exceeded", "200 streams");
        }
        table.players[1].stream(&table.path("/stream")).next().unwrap();
        streams.pop();
        eventually("hanging up frees a place", || open(&node));
        streams = (0..201).map_while(|_| open(&free)).collect();
        assert_eq!(streams.len(), 201);
    }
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
