//! Rows that change behind the server's back.

use serde_json::{Value, json};

use super::{finished, printed, report, underway};
use crate::harness::{Chooser, Node, Table};

/// Saves the log and the heads, and gives the statements that put `table`'s back.
pub(super) fn back_up(node: &Node, table: &Table) -> String {
    node.database()
        .tamper("CREATE TABLE kept_events AS TABLE events; CREATE TABLE kept_games AS TABLE games");
    let id = &table.id;
    format!(
        "DELETE FROM events WHERE game_id = '{id}';
         INSERT INTO events SELECT * FROM kept_events WHERE game_id = '{id}';
         INSERT INTO games SELECT * FROM kept_games WHERE id = '{id}' ON CONFLICT DO NOTHING;
         UPDATE games SET (seed, seq, hash) = (SELECT seed, seq, hash FROM kept_games WHERE id = '{id}')
         WHERE id = '{id}'"
    )
}

/// Changes to the game `$id`, whose head is event 9, and the first bad event and flaw of each.
const CHANGES: [(&str, u64, &str); 13] = [
    (
        "UPDATE events SET at = timezone('UTC', timezone('UTC', at) + '1 ms') WHERE game_id = $id AND seq = 9",
        9,
        "wrong_hash",
    ),
    ("UPDATE events SET at = 'infinity' WHERE game_id = $id AND seq = 5", 5, "wrong_hash"),
    ("UPDATE events SET hash = '' WHERE game_id = $id AND seq = 6", 6, "wrong_hash"),
    ("UPDATE events SET entry = '[]' WHERE game_id = $id AND seq = 7", 7, "unreadable"),
    (
        "UPDATE events SET entry = jsonb_set(entry::jsonb, '{seat}', '3') WHERE game_id = $id AND seq = 4",
        4,
        "illegal",
    ),
    ("DELETE FROM events WHERE game_id = $id AND seq = 5", 5, "missing"),
    ("DELETE FROM events WHERE game_id = $id AND seq > 7", 8, "missing"),
    ("DELETE FROM events WHERE game_id = $id", 0, "missing"),
    (ADDITION, 10, "unreadable"),
    ("INSERT INTO events VALUES (now(), $id, -1, null, null, '', '{}')", 0, "unreadable"),
    ("UPDATE games SET seed = sha256(seed) WHERE id = $id", 0, "illegal"),
    ("UPDATE games SET hash = sha256(hash) WHERE id = $id", 9, "wrong_head"),
    (
        "UPDATE games SET (seq, hash) = (SELECT seq, hash FROM events WHERE game_id = $id AND seq = 7) WHERE id = $id",
        8,
        "wrong_head",
    ),
];

const ADDITION: &str =
    "INSERT INTO events (game_id, seq, at, hash, entry) VALUES ($id, 10, now(), '', '{}')";

pub(super) fn change(node: &Node, table: &Table, sql: &str) {
    node.database().tamper(&sql.replace("$id", &format!("'{}'", table.id)));
}

fn named(report: &Value) -> Vec<[&Value; 3]> {
    let damaged = report["damaged"].as_array().unwrap();
    damaged.iter().map(|game| [&game["id"], &game["seq"], &game["flaw"]]).collect()
}

#[test]
fn the_database_refuses_to_change_or_remove_an_event() {
    let node = Node::start();
    underway(&node, 1);
    for sql in
        ["UPDATE events SET at = now()", "DELETE FROM events WHERE seq = 4", "TRUNCATE events"]
    {
        let refusal = node.database().execute(sql).unwrap_err();
        assert!(refusal.to_string().contains("append-only"), "{refusal}");
    }
    assert_eq!(report(&node, "audit", 0)["events"], 5);
}

#[test]
fn a_changed_row_is_named_and_its_game_alone_is_refused_until_it_is_restored() {
    let node = Node::start();
    let (table, other) = (underway(&node, 6), underway(&node, 0));
    let (restore, game) = (back_up(&node, &table), table.game());
    let (ada, mut chooser) = (&table.players[0], Chooser::new(1));
    for (number, (sql, seq, flaw)) in CHANGES.into_iter().enumerate() {
        change(&node, &table, sql);
        assert_eq!(
            named(&report(&node, "audit", 1)),
            [[&game["id"], &json!(seq), &json!(flaw)]],
            "{sql}"
        );
        let audit = node.anonymous().get(&table.path("/audit")).ok();
        let detail = audit["detail"].as_str().unwrap();
        assert_eq!(audit, json!({"ok": false, "seq": seq, "flaw": flaw, "detail": detail}));
        assert!(detail.starts_with(&format!("event {seq} ")));

        for route in
            ["", "/actions", "/events", "/stream", "/replay?at=0", "/receipt", "/luck", "/export"]
        {
            assert_eq!(ada.get(&table.path(route)).problem(409, "log_damaged")["seq"], seq);
        }
        ada.post(&table.path("/resign"), json!({})).problem(409, "log_damaged");
        other.step(&mut chooser).unwrap();
        assert_eq!(ada.get("/v1/games").ok()["games"].as_array().unwrap().len(), 2);

        node.database().tamper(&restore);
        if number % 2 == 0 {
            report(&node, "audit", 0);
        } else {
            assert_eq!(ada.get(&table.path("/audit")).ok()["ok"], true);
        }
        assert_eq!(table.game(), game);
    }
    table.step(&mut chooser).unwrap();
}

#[test]
fn a_node_that_meets_damage_by_itself_stops_every_node_from_serving_the_game() {
    let node = Node::start();
    let table = underway(&node, 6);
    change(&node, &table, CHANGES[0].0);
    let sibling = node.sibling();
    sibling.anonymous().get(&table.path("")).problem(409, "log_damaged");
    node.anonymous().get(&table.path("")).problem(409, "log_damaged");
    for player in &table.players {
        assert_eq!(player.get("/v1/me/games?waiting=true").ok()["games"], json!([]));
        assert_eq!(player.stream("/v1/me/stream").next().unwrap().data["games"], json!([]));
    }
}

#[test]
fn a_row_that_stands_in_the_way_of_the_next_move_is_reported_as_damage() {
    let node = Node::start();
    let table = underway(&node, 6);
    let (player, body) = table.next_move(&mut Chooser::new(1)).unwrap();
    change(&node, &table, ADDITION);
    assert_eq!(player.post(&table.path("/actions"), body).problem(409, "log_damaged")["seq"], 10);
}

#[test]
fn a_damaged_private_game_stays_private() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood", "visibility": "private"}));
    change(&node, &table, "DELETE FROM events WHERE game_id = $id AND seq = 0");
    assert_eq!(table.players[1].get(&table.path("/audit")).ok()["ok"], false);
    for route in ["", "/audit", "/events"] {
        node.register("Cy").get(&table.path(route)).problem(404, "not_found");
    }
}

#[test]
fn the_commands_name_a_log_that_has_lost_its_seed_and_carry_on_with_the_rest() {
    let node = Node::start();
    let (lost, whole) = (finished(&node), finished(&node));
    let restore = back_up(&node, &lost);
    change(&node, &lost, "DELETE FROM games WHERE id = $id");
    for command in ["audit", "rebuild"] {
        assert_eq!(
            named(&report(&node, command, 1)),
            [[&json!(lost.id), &json!(0), &json!("no_seed")]]
        );
    }
    let (out, err) = printed(node.run(&["export", "--all"]), 1);
    assert!(out.contains(&whole.id) && err.contains(&lost.id), "{err}");
    node.database().tamper(&restore);
    assert_eq!(report(&node, "audit", 0)["games"], 2);
}

#[test]
fn a_stored_time_that_no_calendar_has_fails_no_list() {
    let node = Node::builder().flags(&["--allow-private-webhooks"]).start();
    let table = underway(&node, 2);
    let ada = &table.players[0];
    // Nothing happens in the game from here on, so nothing is sent to this address.
    let url = format!("http://{}/healthz", node.address());
    let webhook = ada.post("/v1/me/webhooks", json!({"url": url})).expect(201);
    let deliveries = format!("/v1/me/webhooks/{}/deliveries", webhook["id"].as_str().unwrap());
    node.database().tamper("INSERT INTO deliveries (player_id, channel_id, kind, created_at) SELECT player_id, id, 'test', now() FROM channels",
    );
    for time in ["infinity", "-infinity", "290000-01-01", "4000-01-01 BC"] {
        node.database().tamper(&format!(
            "UPDATE games SET updated_at = '{time}'; UPDATE players SET created_at = '{time}';
                 UPDATE tokens SET created_at = '{time}'; UPDATE channels SET created_at = '{time}';
                 UPDATE deliveries SET created_at = '{time}', next_attempt_at = '{time}';
                 UPDATE signing_keys SET created_at = '{time}'"
        ));
        for path in [
            "/v1/games",
            "/v1/me/games",
            "/v1/me/tokens",
            "/v1/me/webhooks",
            &deliveries,
            "/v1/keys",
        ] {
            let name = path.rsplit('/').next().unwrap();
            assert_eq!(ada.get(path).ok()[name].as_array().unwrap().len(), 1, "{time}: {path}");
        }
        assert_eq!(report(&node, "audit", 1)["stale"], json!([table.id]));
    }
    printed(node.run(&["token", "Player 0"]), 0);
    report(&node, "rebuild", 0);
    assert_eq!(ada.get("/v1/games").ok()["games"][0]["updated_at"], table.game()["updated_at"]);
}
