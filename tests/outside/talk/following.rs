//! Messages in streams and in the inbox.

use serde_json::{Value, json};

use super::{path_of, say, table, texts};
use crate::harness::{Client, Node, Stream, Table};

/// The next message of a stream that is about talk.
#[track_caller]
fn next_talk(stream: &mut Stream) -> Value {
    let message =
        stream.find(|it| it.data["type"].as_str().unwrap().starts_with("message")).unwrap();
    assert_eq!(message.id, None);
    message.data
}

fn said(table: &Table, message: &Value) -> Value {
    json!({"type": "message", "game_id": table.id, "message": message})
}

fn unread(player: &Client, list: &str) -> Value {
    player.get(list).ok()["games"][0]["unread_messages"].take()
}

#[test]
fn a_games_stream_has_all_the_talk_for_the_table_and_only_if_asked() {
    let node = Node::start();
    let (other, table) = (node.sibling(), table(&node));
    let [ada, bo] = [0, 1].map(|it| &table.players[it]);
    let backlog = Vec::from_iter((0..60).map(|i| say(ada, &table, &format!("Early {i}"))));
    let asked = table.path("/stream?include=messages");
    let mut stream = bo.at(&other).stream(&asked);
    let deaf = [
        bo.stream(&table.path("/stream")),
        node.register("Eve").stream(&asked),
        node.anonymous().stream(&asked),
    ];
    for message in &backlog {
        assert_eq!(next_talk(&mut stream), said(&table, message));
    }
    let late = say(ada, &table, "Late");
    assert_eq!(next_talk(&mut stream), said(&table, &late));
    ada.delete(&path_of(&table, &late)).expect(204);
    let deleted = json!({"type": "message_deleted", "game_id": table.id, "message_id": 61});
    assert_eq!(next_talk(&mut stream), deleted);

    bo.post(&table.path("/resign"), json!({})).ok();
    for stream in deaf {
        let types = Vec::from_iter(stream.map(|it| it.data["type"].as_str().unwrap().to_owned()));
        assert_eq!(types, ["created", "joined", "joined", "started", "resigned", "end"]);
    }
}

#[test]
fn a_players_stream_has_what_is_said_from_then_on_even_after_the_end() {
    let node = Node::start();
    let (other, table) = (node.sibling(), table(&node));
    let [ada, bo] = [0, 1].map(|it| &table.players[it]);
    say(ada, &table, "Before");
    let mut stream = bo.at(&other).stream("/v1/me/stream?include=messages");
    let during = say(ada, &table, "During");
    assert_eq!(next_talk(&mut stream), said(&table, &during));
    bo.post(&table.path("/resign"), json!({})).ok();
    let after = say(ada, &table, "After");
    assert_eq!(next_talk(&mut stream), said(&table, &after));
}

#[test]
fn a_message_whose_hint_is_lost_still_reaches_both_streams() {
    let node = Node::start();
    let table = table(&node);
    let bo = &table.players[1];
    let paths =
        ["/v1/me/stream?include=messages".to_owned(), table.path("/stream?include=messages")];
    let streams = paths.map(|path| bo.stream(&path));
    // As a node would leave it that died just after its commit.
    let (game, ada) = (&table.id, &table.players[0].id);
    let stored = format!(
        "INSERT INTO talks VALUES ('{game}', 1, 1, now());
         INSERT INTO messages VALUES ('{game}', 1, '{ada}', now(), 3, 'Unannounced', 1, now())"
    );
    node.database().execute(&stored).unwrap();
    for mut stream in streams {
        assert_eq!(next_talk(&mut stream)["message"]["text"], "Unannounced");
    }
}

#[test]
fn the_inbox_counts_other_peoples_messages_until_they_are_read() {
    let node = Node::start();
    let table = table(&node);
    let ([ada, bo], inbox) = ([0, 1].map(|it| &table.players[it]), "/v1/me/games?waiting=true");
    assert_eq!(unread(ada, inbox), 0);
    let [_, _, oops] = ["One", "Two", "Oops"].map(|text| say(bo, &table, text));
    bo.delete(&path_of(&table, &oops)).expect(204);
    assert_eq!(
        [unread(ada, inbox), unread(ada, "/v1/me/games"), unread(bo, "/v1/me/games")],
        [2, 2, 0]
    );
    assert_eq!(ada.stream("/v1/me/stream").next().unwrap().data["games"][0]["unread_messages"], 2);
    assert_eq!(unread(&node.register("Eve"), "/v1/games"), Value::Null);

    for (query, left) in [("?peek=true", 2), ("?limit=1", 1), ("", 0), ("?limit=1", 0)] {
        texts(ada, &table, query);
        assert_eq!(unread(ada, inbox), left, "{query}");
    }
}

#[test]
fn a_blocked_players_messages_reach_everyone_but_whoever_blocked_them() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood", "seats": 3}));
    let [ada, bo, cy] = [0, 1, 2].map(|it| &table.players[it]);
    ada.put(&format!("/v1/me/blocks/{}", bo.id), json!({})).expect(204);
    let mut stream = ada.stream("/v1/me/stream?include=messages");
    say(bo, &table, "Boo");
    let kind = say(cy, &table, "Be nice");
    assert_eq!(next_talk(&mut stream), said(&table, &kind));
    assert_eq!(unread(ada, "/v1/me/games"), 1);
    assert_eq!(texts(ada, &table, ""), ["Be nice"]);
    assert_eq!(texts(cy, &table, ""), ["Boo", "Be nice"]);
}
