//! Links that show a private game once it is over.

use serde_json::json;

use super::{await_review, played, private};
use crate::harness::{Client, Node, Table};

fn share(table: &Table, player: &Client) -> String {
    let link = player.post(&table.path("/share"), json!({})).ok();
    let invite = link["invite"].as_str().unwrap();
    assert!(
        link["url"].as_str().unwrap().ends_with(&format!("{}/replay?invite={invite}", table.id))
    );
    invite.to_owned()
}

const READS: [&str; 10] = [
    "", "/events", "/stream", "/replay", "/picture", "/scores", "/luck", "/audit", "/receipt",
    "/export",
];

#[test]
fn a_link_shows_the_game_on_every_node_until_it_is_withdrawn() {
    let node = Node::start();
    let (sibling, table) = (node.sibling(), played(&node, "dragonwood", private(), 2));
    let (visitor, [ada, ben]) = (sibling.anonymous(), [0, 1].map(|seat| &table.players[seat]));
    let [hers, his] = [ada, ben].map(|player| share(&table, player));
    let with = |route: &str, invite: &str| table.path(&format!("{route}?invite={invite}"));
    assert!(hers == share(&table, ada) && hers != his);
    assert_eq!(table.game()["share"], hers);
    for route in READS {
        let reply = visitor.get(&with(route, &hers));
        assert_eq!(reply.status, 200, "{route}");
        assert!(!reply.text.contains(&his), "{route}");
    }
    await_review(&visitor, &with("/review", &hers));
    assert_eq!(visitor.get("/v1/games").ok()["games"], json!([]));

    ada.delete(&table.path("/share")).expect(204);
    for route in READS.into_iter().chain(["/review"]) {
        visitor.get(&with(route, &hers)).problem(404, "not_found");
    }
    assert!(table.game()["share"].is_null() && share(&table, ada) != hers);
    visitor.get(&with("", &his)).ok();
    ben.delete("/v1/me").expect(204);
    visitor.get(&with("", &his)).problem(404, "not_found");
}

#[test]
fn a_link_opens_nothing_else() {
    let node = Node::start();
    let [table, other] = [(); 2].map(|()| played(&node, "dragonwood", private(), 0));
    let (visitor, invite) = (node.register("Visitor"), share(&table, &table.players[0]));
    let with = |route: &str| table.path(&format!("{route}?invite={invite}"));
    table.players[0].post(&table.path("/messages"), json!({"text": "Between us"})).expect(201);

    let shown = visitor.get(&with("")).ok();
    assert!(shown["invite"].is_null() && shown["share"].is_null(), "{shown}");
    assert!(!visitor.get(&(with("/stream") + "&include=messages")).text.contains("Between us"));
    assert!(visitor.get(&with("/messages")).status >= 400);
    for route in ["/share", "/rematch", "/join"] {
        assert!(visitor.post(&with(route), json!({})).status >= 400, "{route}");
    }
    visitor.get(&other.path(&format!("?invite={invite}"))).problem(404, "not_found");
    let joining = table.game()["invite"].take();
    visitor.get(&table.path(&format!("?invite={}", joining.as_str().unwrap()))).expect(404);
    let fork = visitor.post(&with("/fork"), json!({"at": 3, "seat": 0})).expect(201);
    assert_eq!(fork["visibility"], "private");
}
