//! Handles, blocks and deletion, where they meet play by correspondence.

use serde_json::json;

use super::{DAY, ask, in_seconds, people};
use crate::asynchronous::receiver::{Hook, node_with_webhooks};
use crate::asynchronous::{TITLES, column, resign, settings};
use crate::harness::{Client, Node, Table};

fn block(player: &Client, other: &Client) {
    player.send("PUT", &format!("/v1/me/blocks/{}", other.id), "").expect(204);
}

#[test]
fn a_seat_is_reserved_by_handle_and_never_across_a_block_or_for_a_deleted_player() {
    let node = Node::start();
    let [ada, bo, cy, di] = people(&node);
    let account = json!({"handle": "bo-peep", "password": "a lantern in the deep fogwood"});
    bo.put("/v1/me/account", account).ok();
    block(&cy, &ada);
    di.delete("/v1/me").expect(204);
    let table = Table::of(vec![ada.clone()], settings(TITLES[0], json!({})));
    let path = table.path("/reserve");
    ada.post(&path, json!({"player": cy.id})).problem(403, "blocked");
    ada.post(&path, json!({"player": di.id})).problem(400, "unknown_player");
    ada.post(&path, json!({"handle": "nobody"})).problem(400, "unknown_player");
    bo.post(&path, json!({"handle": "nobody"})).problem(403, "not_host");
    for body in [json!({}), json!({"player": bo.id, "handle": "bo-peep"})] {
        ada.post(&path, body).problem(400, "invalid_field");
    }
    let game = ada.post(&path, json!({"handle": "Bo-Peep"})).ok();
    assert_eq!(column(&game["invited"], "id"), json!([bo.id]));
}

#[test]
fn a_block_stops_a_nudge_without_saying_so_and_a_block_or_a_deletion_stops_a_rematch() {
    let node = node_with_webhooks();
    let [ada, bo, cy] = people(&node);
    let [table, other] = [&bo, &cy]
        .map(|it| Table::of(vec![ada.clone(), it.clone()], settings(TITLES[0], json!({}))));
    let hook = Hook::add(&ada);
    block(&ada, &bo);
    ask(&bo, &table, "/nudge").ok();
    ask(&bo, &table, "/nudge").problem(409, "already_nudged");
    assert_eq!(hook.deliveries(), json!([]));

    resign(&table, 0);
    for player in [&ada, &bo] {
        ask(player, &table, "/rematch").problem(403, "blocked");
    }
    cy.delete("/v1/me").expect(204);
    ask(&ada, &other, "/rematch").problem(400, "unknown_player");
}

#[test]
fn orders_nudges_and_holidays_are_in_my_data_and_are_erased_with_me() {
    let node = Node::start();
    let players = people::<3>(&node);
    let [table, damaged] =
        [(); 2].map(|()| Table::of(players.to_vec(), settings(TITLES[0], json!({"seats": 3}))));
    let [_, bo, cy] = &players;
    for (player, table) in [(bo, &table), (bo, &damaged), (cy, &table), (cy, &damaged)] {
        player.put(&table.path("/orders"), json!({"actions": [{"type": "reload"}]})).ok();
    }
    ask(bo, &table, "/nudge").ok();
    let holiday = bo.put("/v1/me/holiday", json!({"until": in_seconds(DAY)})).ok();

    let (data, orders) = (bo.get("/v1/me/data").ok(), bo.get(&table.path("/orders")).ok());
    assert_eq!(data["orders"][0], json!({"game_id": table.id, "orders": orders}));
    assert_eq!(column(&data["nudges"], "game_id"), json!([table.id]));
    assert_eq!(data["holidays"], json!([{"since": holiday["since"], "until": holiday["until"]}]));

    let database = node.database();
    database
        .execute(&format!("UPDATE games SET damaged_seq = 1 WHERE id = '{}'", damaged.id))
        .unwrap();
    bo.delete("/v1/me").expect(204);
    let games_with = |player: &Client| {
        database
            .query(&format!("SELECT id FROM games WHERE side_state LIKE '%{}%'", player.id))
            .len()
    };
    assert_eq!((games_with(bo), games_with(cy)), (0, 2));
    assert_eq!(database.query("SELECT * FROM holidays").len(), 0);
}
