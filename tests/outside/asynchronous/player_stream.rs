//! One stream for all of a player's games.

use serde_json::{Value, json};

use super::scene::Scene;
use super::{TITLES, column, inbox, resign, settings};
use crate::harness::{Chooser, Node, Table};

#[test]
fn my_stream_opens_with_my_inbox_and_then_tells_of_each_of_my_games() {
    let node = Node::start();
    let (host, me, other) = (node.register("Host"), node.register("Me"), node.sibling());
    let waiting = Table::of(vec![me.clone(), host.clone()], settings(TITLES[0], json!({})));
    let mut stream = me.at(&other).stream("/v1/me/stream");
    let first = stream.next().unwrap().data;
    assert_eq!(first, json!({"type": "inbox", "games": inbox(&me)}));
    assert_eq!(column(&first["games"], "id"), json!([waiting.id]));

    let mut expect = |kind: &str, table: &Table| -> Value {
        let mut data = stream.next().unwrap().data;
        assert_eq!((&data["type"], &data["game"]["id"]), (&json!(kind), &json!(table.id)));
        data["game"].take()
    };
    for title in TITLES {
        resign(&Table::seat(&node, settings(title, json!({}))), 0);
        let more = json!({"visibility": "private", "reserved": [{"seat": 1, "player": me.id}]});
        let mut table = Table::of(vec![host.clone()], settings(title, more));
        expect("invited", &table);
        me.post(&table.path("/join"), json!({})).ok();
        table.players.push(me.clone());
        assert_eq!(expect("game_started", &table)["you"], 1);

        let mut chooser = Chooser::new(1);
        while table.step(&mut chooser).unwrap()["game"]["waiting_on"] == json!([0]) {}
        assert_eq!(expect("your_turn", &table)["waiting_on"], table.game()["waiting_on"]);
        let results = resign(&table, 0)["results"].take();
        assert_eq!(expect("game_over", &table)["results"], results);
    }
}

#[test]
fn my_stream_opens_with_a_decision_outside_my_turn_that_came_while_i_was_away() {
    let node = Node::start();
    for title in TITLES {
        let Scene { table, outsider, .. } = Scene::reach(&node, title, json!({}));
        let first = table.players[outsider].stream("/v1/me/stream").next().unwrap();
        assert_eq!(column(&first.data["games"], "id"), json!([table.id]));
    }
}
