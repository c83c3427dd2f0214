//! How much a player may have at a time.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::{allow_many_connections, assert_refusal, limited};
use crate::harness::wire::{Wire, all_at_once, request};
use crate::harness::{Client, Database, Node, Postgres, Relay, Table, eventually};

const NEW_GAME: &str = r#"{"title": "dragonwood"}"#;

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
    let cases = [("tokens", "tokens", "{}", 49, 50), ("webhooks", "channels", &*webhook, 10, 10)];
    for (list, table, body, room, quota) in cases {
        let (ada, path) = (node.register("Ada"), format!("/v1/me/{list}"));
        (1..room).for_each(|_| drop(ada.send("POST", &path, body).expect(201)));
        node.database().execute("CREATE SEQUENCE begun").unwrap();
        node.database().set_trigger(
            &format!("BEFORE INSERT ON {table} FOR EACH ROW"),
            "PERFORM nextval('begun'), pg_sleep(0.4)",
        );
        let last =
            Wire::send(node.address(), &request(&format!("POST {path}"), &ada.token, &[], body));
        eventually("the last that fits is being stored", || {
            node.database().query("SELECT 1 AS one FROM begun WHERE is_called").pop()
        });
        drop(last);
        // The abandoned request is stored or rolled back, so the last place goes to it or to this one.
        ada.send("POST", &path, body);
        ada.send("POST", &path, body).problem(429, "quota_exceeded");
        assert_eq!(ada.get(&path).ok()[list].as_array().unwrap().len(), quota);
        node.database().drop_trigger();
        node.database().execute("DROP SEQUENCE begun").unwrap();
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
         ),
         heads AS (
             INSERT INTO games (id, seed, invite, seq, hash, updated_at, waits, asked)
             SELECT game_id, seed, invite, seq, hash, updated_at, waits, asked FROM copies, games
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
fn rematches_of_games_against_a_bot_that_are_asked_for_together_keep_to_their_hosts_quota() {
    let node = limited(&[]);
    let ada = node.register("Ada");
    let rematches = Vec::from_iter((0..12).map(|_| {
        let settings = json!({"title": "dragonwood", "bots": ["random"], "auto_start": false});
        let table = Table::of(vec![ada.clone()], settings);
        ada.post(&table.path("/start"), json!({})).ok();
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
