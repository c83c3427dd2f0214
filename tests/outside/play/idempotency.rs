//! A retry with an `Idempotency-Key` is always safe.

use serde_json::{Value, json};

use super::{duel, reload};
use crate::harness::{Chooser, Client, Node, Reply, Table, together, until_a_race_is_lost};

const REUSED: &str = "idempotency_key_reused";

/// Requests that had keys, and how each was first answered.
#[derive(Default)]
struct Sent(Vec<(Client, String, Value, Reply)>);

impl Sent {
    #[track_caller]
    fn post(&mut self, player: &Client, path: &str, body: Value) -> Value {
        let player = player.with_key(&format!("request {}", self.0.len()));
        let first = player.post(path, body.clone());
        assert!(first.status < 300, "{first:?}");
        let answer = first.body.clone();
        self.0.push((player, path.to_owned(), body, first));
        self.repeat_from(self.0.len() - 1, None);
        answer
    }

    #[track_caller]
    fn repeat_from(&self, start: usize, node: Option<&Node>) {
        for (player, path, body, first) in &self.0[start..] {
            let player = node.map_or(player.clone(), |node| player.at(node));
            let again = player.post(path, body.clone());
            assert_eq!((again.status, &again.text), (first.status, &first.text), "{path}");
            assert_eq!(again.header("location"), first.header("location"));
        }
    }
}

#[test]
fn every_request_that_appends_gets_its_first_answer_again_anywhere_and_for_ever() {
    let mut node = Node::start();
    let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| node.register(name));
    let mut sent = Sent::default();
    let settings = json!({
        "title": "dragonwood", "visibility": "private", "auto_start": false,
        "clock": {"turn_seconds": 86400},
    });
    let game = sent.post(&ada, "/v1/games", settings.clone());
    let table = Table { id: game["id"].as_str().unwrap().into(), players: vec![ada.clone(), ben] };
    let invite = json!({"invite": game["invite"]});
    sent.post(&cy, &table.path("/join"), invite.clone());
    sent.post(&cy, &table.path("/leave"), json!({}));
    sent.post(&ada, &table.path("/bots"), json!({}));
    sent.post(&ada, &table.path("/leave"), json!({"seat": 1}));
    sent.post(&table.players[1], &table.path("/join"), invite);
    sent.post(&ada, &table.path("/start"), json!({"entropy": "late"}));
    let mut chooser = Chooser::new(1);
    for _ in 0..12 {
        let (player, body) = table.next_move(&mut chooser).unwrap();
        sent.post(player, &table.path("/actions"), body);
    }
    let end = sent.post(&ada, &table.path("/resign"), json!({}));
    assert_eq!(end["status"], "finished");
    let other = sent.post(&ada, "/v1/games", settings);
    sent.post(&ada, &format!("/v1/games/{}/abort", other["id"].as_str().unwrap()), json!({}));

    // The game is over and has no secrets left, yet each answer is masked as it was then.
    sent.repeat_from(0, None);
    sent.repeat_from(0, Some(&node.sibling()));
    node.restart();
    sent.repeat_from(0, None);
    assert_eq!(table.game(), end);
    assert_eq!(ada.get("/v1/me/games").ok()["games"].as_array().unwrap().len(), 2);
}

#[test]
fn a_key_with_another_body_or_route_is_refused_before_anything_else_is() {
    let node = Node::start();
    let table = duel(&node);
    let ada = table.players[0].with_key("k");
    let head = ada.post(&table.path("/actions"), reload()).ok()["game"]["seq"].clone();
    for (route, body) in [
        ("/actions", json!({"action": {"type": "reload"}, "expected_seq": 3})),
        ("/actions", json!({"action": {"type": "fly"}})),
        ("/actions", json!({"colour": "red"})),
        ("/resign", json!({})),
        ("/join", json!({})),
        ("/join", json!({"colour": "red"})),
    ] {
        assert_eq!(ada.post(&table.path(route), body).problem(422, REUSED)["seq"], head);
    }
    assert_eq!(table.game()["seq"], head);

    ada.post("/v1/games", json!({"title": "dragonwood"})).expect(201);
    ada.post("/v1/games", json!({"title": "adventure_land"})).problem(422, REUSED);
    ada.post("/v1/games", json!({"title": "chess"})).problem(422, REUSED);
}

#[test]
fn a_key_is_the_same_quoted_or_bare_and_a_body_however_it_is_laid_out() {
    let node = Node::start();
    let table = duel(&node);
    let send = |key: &str, body: &str| {
        table.players[0].with_key(key).send("POST", &table.path("/actions"), body)
    };
    let first = send(r#"a"b\c"#, r#"{"action":{"type":"reload"},"expected_seq":3}"#).ok();
    let spaced = "{ \"expected_seq\": 3,\n \"action\": {\"type\": \"reload\"} }";
    assert_eq!(send(r#""a\"b\\c""#, spaced).ok(), first);
    send(r#"A"B\C"#, spaced).problem(409, "stale");
    for malformed in ["", "\"\"", &"k".repeat(256)] {
        assert_eq!(
            send(malformed, spaced).problem(400, "invalid_header")["subject"],
            "Idempotency-Key"
        );
    }
}

#[test]
fn a_key_belongs_to_one_player_in_one_game() {
    let node = Node::start();
    let first = duel(&node);
    let players: Vec<_> = first.players.iter().map(|player| player.with_key("same")).collect();
    let settings = json!({"title": "dragonwood", "ruleset": "rulebook", "first_seat": 0});
    let second = Table::of(first.players.clone(), settings.clone());
    for table in [&first, &second] {
        for (seat, player) in players.iter().enumerate() {
            let answer = player.post(&table.path("/actions"), reload()).ok();
            assert_eq!(answer["game"]["id"], table.id);
            assert_eq!(answer["event"]["seat"], seat);
        }
    }

    let create = |player: &Client| player.post("/v1/games", settings.clone()).expect(201);
    let created = create(&players[0]);
    assert_ne!(created["id"], create(&players[1])["id"]);
    let token = players[0].post("/v1/me/tokens", json!({})).expect(201);
    assert_eq!(create(&players[0].with_token(token["token"].as_str().unwrap())), created);
    // Creating a game does not use up the key within that game.
    let abort = format!("/v1/games/{}/abort", created["id"].as_str().unwrap());
    assert_eq!(players[0].post(&abort, json!({})).ok()["status"], "aborted");
}

#[test]
fn a_refusal_is_not_remembered() {
    let node = Node::start();
    let table = duel(&node);
    let (ben, path) = (table.players[1].with_key("k"), table.path("/actions"));
    ben.post(&path, json!({"action": {"type": "fly"}})).problem(400, "invalid_field");
    ben.post(&path, reload()).problem(409, "not_your_turn");
    table.players[0].post(&path, reload()).ok();
    assert_eq!(ben.post(&path, reload()).ok()["event"]["seat"], 1);
    ben.post("/v1/games", json!({"title": "chess"})).problem(400, "invalid_field");
    ben.post("/v1/games", json!({"title": "dragonwood"})).expect(201);
}

#[test]
fn repeats_that_race_on_two_nodes_all_get_the_one_answer() {
    until_a_race_is_lost(|node, sibling| {
        let table = duel(node);
        let race = |player: &Client, path: &str, body: Value, status| {
            let mut answers = together(10, |racer| {
                let player = player.at([node, sibling][racer % 2]).with_key("k");
                player.post(path, body.clone()).expect(status)
            });
            answers.dedup();
            assert_eq!(answers.len(), 1, "{answers:?}");
        };
        for player in &table.players {
            race(player, &table.path("/actions"), reload(), 200);
            race(player, "/v1/games", json!({"title": "dragonwood"}), 201);
        }
        assert_eq!(table.game()["seq"], 5);
        assert_eq!(node.anonymous().get("/v1/games").ok()["games"].as_array().unwrap().len(), 3);
    });
}
