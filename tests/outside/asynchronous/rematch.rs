//! Playing again.

use serde_json::json;

use super::{TITLES, clock, column, inbox, resign, settings};
use crate::harness::{Node, Table, together, until_a_race_is_lost};

#[test]
fn however_many_ask_at_once_on_two_nodes_there_is_one_rematch() {
    until_a_race_is_lost(|node, other| {
        for (title, options) in TITLES.into_iter().zip([json!({}), json!({"adventure": "escape"})])
        {
            let more = json!({"seats": 4, "bots": ["random"], "ruleset": "rulebook", "options": options,
                          "visibility": "private", "clock": clock(600, "autoplay")});
            let table = Table::seat(node, settings(title, more));
            let path = table.path("/rematch");
            table.players[0].post(&path, json!({})).problem(409, "game_not_over");
            let [.., old] = [0, 1, 2].map(|seat| resign(&table, seat));

            let answers = together(6, |asker| {
                table.players[asker / 2].at([node, other][asker % 2]).post(&path, json!({}))
            });
            let (created, found): (Vec<_>, Vec<_>) =
                answers.iter().partition(|it| it.status == 201);
            let [created] = created[..] else { panic!("{answers:?}") };
            let new = &created.body;
            assert!(
                found.iter().all(|answer| answer.status == 200 && answer.body["id"] == new["id"])
            );
            assert_eq!((&new["status"], &new["rematch_of"]), (&json!("open"), &old["id"]));
            for field in
                ["title", "seats", "ruleset", "options", "visibility", "clock", "first_seat"]
            {
                assert_eq!(new[field], old[field], "{field}");
            }
            assert!(new["commitment"] != old["commitment"] && new["seeded"] == false);

            let rematch = Table { id: new["id"].as_str().unwrap().into(), ..table };
            for guest in rematch.players.iter().filter(|player| new["host"] != player.id) {
                assert_eq!(column(&inbox(guest), "id"), json!([rematch.id]));
                guest.post(&rematch.path("/join"), json!({})).ok();
            }
            let game = rematch.game();
            assert_eq!(game["status"], "playing");
            for field in ["id", "bot"] {
                assert_eq!(column(&game["players"], field), column(&old["players"], field));
            }
        }
    });
}

#[test]
fn a_rematch_is_for_the_same_people_and_keeps_its_organiser() {
    let node = Node::start();
    let [host, ada, bo, stranger] = ["Host", "Ada", "Bo", "Eve"].map(|name| node.register(name));
    let people = vec![host.clone(), ada.clone(), bo.clone()];
    let table = Table::of(people, settings(TITLES[0], json!({"host_plays": false})));
    resign(&table, 1);
    stranger.post(&table.path("/rematch"), json!({})).problem(403, "not_seated");
    let new = bo.post(&table.path("/rematch"), json!({})).expect(201);
    assert_eq!(new["host"], host.id);
    assert_eq!(column(&new["invited"], "id"), json!([ada.id, bo.id]));
    let join = format!("/v1/games/{}/join", new["id"].as_str().unwrap());
    stranger.post(&join, json!({"seat": 0})).problem(409, "seat_reserved");
}

#[test]
fn a_key_is_judged_before_the_body_and_a_bad_body_is_refused_before_and_after_the_rematch() {
    let node = Node::start();
    let table = Table::seat(&node, settings(TITLES[0], json!({})));
    resign(&table, 0);
    let (path, bad) = (table.path("/rematch"), json!({"seats": 3}));
    let keyed = table.players[0].with_key("again");
    keyed.post(&path, bad.clone()).problem(400, "invalid_field");
    let first = keyed.post(&path, json!({})).expect(201);
    keyed.post(&path, bad.clone()).problem(422, "idempotency_key_reused");
    table.players[1].post(&path, bad).problem(400, "invalid_field");
    assert_eq!(keyed.post(&path, json!({})).expect(201), first);
}
