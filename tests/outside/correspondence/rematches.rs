//! Those who played a game can always play again.

use serde_json::{Value, json};

use super::{ask, people};
use crate::asynchronous::{TITLES, column, resign, settings};
use crate::harness::{Node, Table, together};

fn finished(node: &Node) -> Table {
    let settings = settings(TITLES[0], json!({"visibility": "private"}));
    let table = Table::of(people::<2>(node).to_vec(), settings);
    resign(&table, 0);
    table
}

fn table_of(game: &Value, old: &Table) -> Table {
    Table { id: game["id"].as_str().unwrap().to_owned(), players: old.players.clone() }
}

#[test]
fn a_rematch_that_was_called_off_is_followed_by_one_new_one() {
    let node = Node::start();
    let (old, other) = (finished(&node), node.sibling());
    let keyed = old.players[0].with_key("first");
    let first = ask(&keyed, &old, "/rematch").expect(201);
    ask(&old.players[0], &table_of(&first, &old), "/abort").ok();
    assert_eq!(ask(&keyed, &old, "/rematch").expect(201), first);

    let answers =
        together(4, |n| ask(&old.players[n / 2].at([&node, &other][n % 2]), &old, "/rematch"));
    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 1, "{answers:?}");
    let second = &answers[0].body;
    assert!(answers.iter().all(|answer| answer.body["id"] == second["id"]));
    assert!(second["id"] != first["id"] && second["rematch_of"] == old.id);
    assert_eq!(ask(&keyed, &old, "/rematch").expect(201), first);
    assert_eq!(node.database().query("SELECT id FROM games").len(), 3);
}

#[test]
fn a_player_who_has_lost_their_place_in_the_rematch_gets_another() {
    let node = Node::start();
    let old = finished(&node);
    let [ada, bo] = &old.players[..] else { unreachable!() };
    let first = ask(ada, &old, "/rematch").expect(201);
    ada.post(&table_of(&first, &old).path("/leave"), json!({"seat": 1})).ok();

    let second = ask(bo, &old, "/rematch").expect(201);
    assert_eq!(
        (&second["host"], column(&second["invited"], "id")),
        (&json!(bo.id), json!([ada.id]))
    );
    assert_eq!(ask(ada, &old, "/rematch").ok()["id"], second["id"]);
    assert_eq!(ask(ada, &table_of(&second, &old), "/join").ok()["status"], "playing");
}

#[test]
fn a_quota_does_not_refuse_the_rematch_of_a_game_that_people_played() {
    let node = Node::builder().rate_limited().start();
    let old = finished(&node);
    let (ada, new) = (&old.players[0], json!({"title": "dragonwood"}));
    let unplayed = Table::of(vec![ada.clone()], new.clone());
    ask(ada, &unplayed, "/abort").ok();
    (0..100).for_each(|_| drop(ada.post("/v1/games", new.clone()).expect(201)));
    ask(ada, &unplayed, "/rematch").problem(429, "quota_exceeded");
    ask(ada, &old, "/rematch").expect(201);
}
