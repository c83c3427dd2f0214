//! Who may say what, and what becomes of it.

use std::thread;

use serde_json::json;

use super::{path_of, say, table, texts};
use crate::harness::{Node, Table};

#[test]
fn the_table_talks_during_a_game_and_after_and_none_of_it_is_in_the_record() {
    for title in ["dragonwood", "adventure_land"] {
        let mut node = Node::start();
        let table = Table::seat(&node, json!({"title": title}));
        let ([ada, bo], before) = ([0, 1].map(|it| &table.players[it]), table.game());
        let first = say(ada, &table, "Good luck");
        let fields = json!({"id": 1, "player": ada.id, "at": first["at"], "seq": before["seq"], "text": "Good luck"});
        assert_eq!(first, fields);
        assert_eq!(table.game(), before);
        let over = bo.post(&table.path("/resign"), json!({})).ok();
        assert_eq!(say(bo, &table, "Good game")["seq"], over["seq"]);

        node.restart();
        assert_eq!(texts(ada, &table, ""), ["Good luck", "Good game"]);
        assert_eq!(texts(ada, &table, "?after=1"), ["Good game"]);
        assert_eq!(texts(ada, &table, "?after=2"), [""; 0]);
        let page = ada.get(&table.path("/messages?limit=1")).ok();
        assert_eq!(page, json!({"messages": [first], "more": true}));
        for route in ["/export", "/events", ""] {
            assert!(!ada.get(&table.path(route)).text.contains("Good "), "{route}");
        }
    }
}

#[test]
fn an_organiser_talks_but_a_guest_only_once_seated_and_until_removed() {
    let node = Node::start();
    let (host, guest) = (node.register("Host"), node.register("Guest"));
    let reserved = json!([{"seat": 0, "player": guest.id}]);
    let settings = json!({"title": "dragonwood", "host_plays": false, "reserved": reserved});
    let table = Table::of(vec![host.clone()], settings);
    say(&host, &table, "Welcome");
    guest.get(&table.path("/messages")).problem(403, "not_seated");
    guest.post(&table.path("/join"), json!({})).ok();
    assert_eq!(texts(&guest, &table, ""), ["Welcome"]);
    host.post(&table.path("/leave"), json!({"seat": 0})).ok();
    guest.post(&table.path("/messages"), json!({"text": "Why?"})).problem(403, "not_seated");
}

#[test]
fn a_message_is_kept_as_text_or_refused_with_the_cause() {
    let node = Node::start();
    let (table, longest) = (table(&node), "🐉".repeat(1000));
    let ada = &table.players[0];
    let kept = ["<b>\"hi\"</b>", "'); DROP TABLE messages; --", "שלום\n\tagain", &longest];
    kept.iter().for_each(|text| drop(say(ada, &table, text)));
    assert_eq!(texts(ada, &table, ""), kept);
    assert_eq!(say(ada, &table, "one\r\ntwo")["text"], "one\ntwo");
    for (text, cause) in [
        ("", "nothing"),
        (" \n\u{200b}", "nothing"),
        ("a\0b", "U+0000"),
        ("\u{1b}[2J", "U+001B"),
        (&"x".repeat(1001), "1001"),
    ] {
        let refusal = ada.post(&table.path("/messages"), json!({"text": text}));
        assert!(refusal.text.contains(cause), "{}", refusal.text);
        assert_eq!(refusal.problem(400, "invalid_field")["subject"], "text");
    }
}

#[test]
fn a_retry_says_nothing_twice_on_any_node_and_does_not_bring_a_deleted_message_back() {
    let node = Node::start();
    let (other, table) = (node.sibling(), table(&node));
    let ada = table.players[0].with_key("once");
    let racers = [ada.clone(), ada.at(&other), ada.clone(), ada.at(&other)];
    let answers = thread::scope(|scope| {
        let threads = racers.each_ref().map(|it| scope.spawn(|| say(it, &table, "Hello")));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    let changed = ada.post(&table.path("/messages"), json!({"text": "Bye"}));
    changed.problem(422, "idempotency_key_reused");
    assert_eq!(say(&table.players[1].with_key("once"), &table, "Hi")["id"], 2);

    ada.delete(&path_of(&table, &answers[0])).expect(204);
    assert_eq!(say(&ada, &table, "Hello"), answers[0]);
    assert_eq!(texts(&ada, &table, ""), ["Hi"]);
}

#[test]
fn only_its_author_or_the_host_deletes_a_message_and_each_with_their_own_scope() {
    let node = Node::start();
    let table = table(&node);
    let [host, bo] = [0, 1].map(|it| &table.players[it]);
    let limited = |scope: &str| {
        let made = host.post("/v1/me/tokens", json!({"scopes": [scope]})).expect(201);
        host.with_token(made["token"].as_str().unwrap())
    };
    let [hosts, rude, sorry] = [(host, "Hi"), (bo, "Rude"), (bo, "Sorry")]
        .map(|(player, text)| path_of(&table, &say(player, &table, text)));
    bo.delete(&hosts).problem(403, "not_author");
    limited("play").delete(&rude).problem(403, "insufficient_scope");
    limited("host").delete(&rude).expect(204);
    for _ in 0..2 {
        bo.delete(&sorry).expect(204);
    }
    assert_eq!(texts(bo, &table, ""), ["Hi"]);
    assert!(!json!(node.database().snapshot(&["messages"])).to_string().contains("Rude"));
}

#[test]
fn one_players_flood_is_limited_across_nodes_and_holds_up_no_other() {
    let node = Node::builder().rate_limited().start();
    let other = Node::builder().database_url(node.database().url()).rate_limited().start();
    let table = table(&node);
    let ada = &table.players[0];
    (0..20).for_each(|i| drop(say(&ada.with_key(&i.to_string()), &table, "Hurry up")));
    let refusal = ada.at(&other).post(&table.path("/messages"), json!({"text": "Hurry up"}));
    assert!((1..=61).contains(&refusal.header("retry-after").unwrap().parse::<u32>().unwrap()));
    refusal.problem(429, "rate_limited");
    assert_eq!(say(&ada.with_key("19"), &table, "Hurry up")["id"], 20);
    say(&table.players[1], &table, "No");
    node.database()
        .execute(
            "UPDATE messages SET at = timezone('UTC', timezone('UTC', at) - interval '1 minute')",
        )
        .unwrap();
    say(ada, &table, "Please");
}

#[test]
fn a_players_messages_are_in_their_data_and_go_when_they_are_deleted() {
    let node = Node::start();
    let table = table(&node);
    let [ada, bo] = [0, 1].map(|it| &table.players[it]);
    say(ada, &table, "Stays");
    let message = say(bo, &table, "Goes");
    let data = bo.get("/v1/me/data").ok();
    assert_eq!(data["messages"], json!([{"game_id": table.id, "message": message}]));
    bo.delete("/v1/me").expect(204);
    assert_eq!(texts(ada, &table, ""), ["Stays"]);
    assert!(!json!(node.database().snapshot(&["messages"])).to_string().contains("Goes"));
}
