//! A node decides an action from its cache, so each of these changes the truth behind its back.

use serde_json::{Value, json};

use crate::harness::wire::{Wire, request};
use crate::harness::{Chooser, Client, Node, Table, eventually};

/// Two nodes, a game that only the first has served, and the next move in it.
fn cached() -> (Node, Node, Table, Client, Value) {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let mut chooser = Chooser::new(1);
    (0..4).for_each(|_| drop(table.step(&mut chooser)));
    let (player, body) = table.next_move(&mut chooser).unwrap();
    let (player, other) = (player.clone(), node.sibling());
    (node, other, table, player, body)
}

#[test]
fn a_token_that_another_node_revoked_can_neither_act_nor_look() {
    for method in ["POST", "GET"] {
        let (node, other, table, player, body) = cached();
        let seq = node.anonymous().get(&table.path("")).ok()["seq"].take();
        player.at(&other).revoke();
        let body = if method == "POST" { body.to_string() } else { String::new() };
        player.send(method, &table.path("/actions"), body).problem(401, "unauthorized");
        assert_eq!(node.anonymous().get(&table.path("")).ok()["seq"], seq);
    }
}

#[test]
fn a_name_that_another_node_changed_is_in_the_very_next_answer() {
    let (_node, other, table, player, body) = cached();
    let name =
        |game: &Value| game["players"][game["you"].as_u64().unwrap() as usize]["name"].clone();
    player.at(&other).patch("/v1/me", json!({"name": "Adele"})).ok();
    assert_eq!(name(&player.post(&table.path("/actions"), body).ok()["game"]), "Adele");
    player.at(&other).patch("/v1/me", json!({"name": "Addie"})).ok();
    assert_eq!(name(&player.get(&table.path("")).ok()), "Addie");
}

#[test]
fn a_player_known_from_one_game_joins_another_only_as_they_are_now() {
    let (node, other, _table, player, _) = cached();
    let host = node.register("Cy");
    let join = || {
        let game = host.post("/v1/games", json!({"title": "dragonwood"})).expect(201);
        player.post(&format!("/v1/games/{}/join", game["id"].as_str().unwrap()), json!({}))
    };
    assert_eq!(join().ok()["players"][1]["id"], json!(player.id));
    player.at(&other).patch("/v1/me", json!({"name": "Adele"})).ok();
    assert_eq!(join().ok()["players"][1]["name"], "Adele");
    player.at(&other).revoke();
    join().problem(401, "unauthorized");
}

#[test]
fn a_known_player_creates_a_game_or_its_rematch_only_as_they_are_now() {
    for is_rematch in [false, true] {
        let (node, other, table, player, _) = cached();
        player.post(&table.path("/resign"), json!({})).ok();
        let earlier = [(); 2].map(|()| {
            let table = Table::of(table.players.clone(), json!({"title": "dragonwood"}));
            player.post(&table.path("/resign"), json!({})).ok();
            table
        });
        let create = |after: &Table| match is_rematch {
            true => player.post(&after.path("/rematch"), json!({})),
            false => player.post("/v1/games", json!({"title": "dragonwood"})),
        };
        create(&table).expect(201);
        player.at(&other).patch("/v1/me", json!({"name": "Adele"})).ok();
        assert_eq!(create(&earlier[0]).expect(201)["players"][0]["name"], "Adele");

        player.at(&other).revoke();
        create(&earlier[1]).problem(401, "unauthorized");
        assert_eq!(node.database().query("SELECT count(*) FROM games")[0]["count"], 5);
    }
}

#[test]
fn a_revoked_token_comes_before_a_bad_body_on_a_node_that_knew_it() {
    let (_node, other, _table, player, _) = cached();
    player.send("POST", "/v1/games", "{").problem(400, "malformed_json");
    player.at(&other).revoke();
    player.send("POST", "/v1/games", "{").problem(401, "unauthorized");
}

#[test]
fn a_move_that_another_node_took_is_neither_taken_again_nor_in_the_way_of_the_next() {
    let (_node, other, table, player, body) = cached();
    let path = table.path("/actions");
    let first = player.at(&other).with_key("once").post(&path, body.clone()).ok();
    assert_eq!(player.with_key("once").post(&path, body).ok(), first);

    let players = table.players.iter().map(|player| player.at(&other)).collect();
    let (elsewhere, mut chooser) = (Table { id: table.id.clone(), players }, Chooser::new(2));
    for _ in 0..6 {
        elsewhere.step(&mut chooser).unwrap();
        let (next, body) = elsewhere.next_move(&mut chooser).unwrap();
        let here = table.players.iter().find(|player| player.id == next.id).unwrap();
        here.post(&path, body).ok();
    }
}

#[test]
fn a_game_that_was_found_damaged_elsewhere_takes_no_more_moves() {
    let (node, _other, table, player, body) = cached();
    node.database().execute("UPDATE games SET damaged_seq = 2").unwrap();
    player.post(&table.path("/actions"), body).problem(409, "log_damaged");
}

#[test]
fn a_stream_is_sent_nothing_that_was_committed_after_its_token_was_deleted() {
    let (node, _other, table, player, body) = cached();
    let watcher = node.register("Cy");
    let after = body["expected_seq"].as_u64().unwrap();
    let mut stream = watcher.stream(&table.path(&format!("/stream?after={after}")));
    player.post(&table.path("/actions"), body).ok();
    assert_eq!(stream.next().unwrap().id, Some(after + 1));

    // In SQL, so that no hint warns the stream.
    let revoke = format!("DELETE FROM tokens WHERE player_id = '{}'", watcher.id);
    node.database().execute(&revoke).unwrap();
    eventually("its lease has run out", || (watcher.get("/v1/me").status == 401).then_some(()));
    table.step(&mut Chooser::new(2)).unwrap();
    assert_eq!(stream.next().unwrap().data, json!({"type": "end", "reason": "token_revoked"}));
}

#[test]
fn a_token_that_is_revoked_while_its_body_is_on_the_way_plays_nothing() {
    let (node, other, table, player, body) = cached();
    let (line, body) = (format!("POST {}", table.path("/actions")), body.to_string());
    let text = request(&line, &player.token, &["Expect: 100-continue"], &body);
    let mut slow = Wire::send(node.address(), text.strip_suffix(&body).unwrap());
    assert_eq!(slow.answer().status, 100);
    player.at(&other).revoke();
    slow.more(&body);
    assert_eq!(slow.answer().status, 401);
}

#[test]
fn a_rename_or_a_revocation_costs_no_other_game_a_retry() {
    let (node, _other, table, player, body) = cached();
    let stranger = node.register("Cy");
    stranger.patch("/v1/me", json!({"name": "Cyril"})).ok();
    stranger.revoke();
    player.post(&table.path("/actions"), body).ok();
    assert!(player.get("/metrics").text.contains("\nfogwood_lost_races_total 0\n"));
}
