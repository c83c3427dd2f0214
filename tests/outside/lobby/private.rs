//! Private games, and the invites that open them.

use serde_json::json;

use super::{ids, open, people};
use crate::harness::Node;

#[test]
fn an_invite_shows_a_private_game_and_lets_one_in_only_while_it_is_open() {
    let node = Node::start();
    let ([ada, ben, cy, di], nobody) = (people(&node), node.anonymous());
    let table = open(&ada, json!({"visibility": "private", "seats": 3}));
    let (game, other) = (table.game(), open(&ada, json!({"visibility": "private"})).game());
    let [invite, wrong] = [&game, &other].map(|game| game["invite"].as_str().unwrap());
    let with = |route: &str, invite: &str| table.path(&format!("{route}?invite={invite}"));
    let routes = ["", "/events", "/replay", "/audit", "/receipt", "/luck", "/scores"];

    let shown = nobody.get(&with("", invite)).ok();
    assert_eq!((&shown["commitment"], shown.get("invite")), (&game["commitment"], None));
    for route in routes {
        nobody.get(&with(route, invite)).ok();
        nobody.get(&with(route, wrong)).problem(404, "not_found");
    }
    for body in [json!({}), json!({"invite": wrong}), json!({"invite": ""})] {
        ben.post(&table.path("/join"), body).problem(404, "not_found");
    }
    assert_eq!(ben.post(&table.path("/join"), json!({"invite": invite})).ok()["invite"], invite);
    assert_eq!(cy.post(&with("/join", invite), json!({})).ok()["status"], "playing");

    for route in routes {
        di.get(&with(route, invite)).problem(404, "not_found");
    }
    di.post(&table.path("/join"), json!({"invite": invite})).problem(404, "not_found");
    ada.post(&table.path("/resign"), json!({})).ok();
    ben.post(&table.path("/resign"), json!({})).ok();
    di.get(&with("/export", invite)).problem(404, "not_found");
    ada.get(&table.path("/export")).ok();
}

#[test]
fn a_private_game_is_seen_and_listed_only_by_those_who_still_have_a_part_in_it() {
    let node = Node::start();
    let [ada, ben, cy, di] = people(&node);
    let reserved = json!([{"seat": 1, "player": ben.id}, {"seat": 2, "player": cy.id}]);
    let settings =
        json!({"visibility": "private", "seats": 3, "host_plays": false, "reserved": reserved});
    let table = open(&ada, settings);
    let seen_by = |expected: [bool; 5]| {
        for (viewer, sees) in [&ada, &ben, &cy, &di, &node.anonymous()].into_iter().zip(expected) {
            assert_eq!(viewer.get(&table.path("")).status, if sees { 200 } else { 404 });
            for path in ["/v1/games".to_owned(), format!("/v1/games?host={}", ada.id)] {
                assert_eq!(ids(viewer, &path), if sees { json!([table.id]) } else { json!([]) });
            }
        }
    };
    seen_by([true, true, true, false, false]);
    ben.post(&table.path("/join"), json!({})).ok();
    cy.post(&table.path("/leave"), json!({})).ok();
    seen_by([true, true, false, false, false]);
    ada.post(&table.path("/leave"), json!({"seat": 1})).ok();
    seen_by([true, false, false, false, false]);
}
