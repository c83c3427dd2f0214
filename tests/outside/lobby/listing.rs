//! The lobby and the archive.

use serde_json::{Value, json};

use super::{each, ids, open, people};
use crate::harness::{Node, Table};

#[test]
fn filters_combine_and_the_newest_game_comes_first() {
    let node = Node::start();
    let [ada, ben, cy] = people(&node);
    let waiting = open(&ada, json!({"reserved": [{"seat": 1, "player": cy.id}]}));
    let playing = Table::of(vec![ben.clone(), ada.clone()], json!({"title": "adventure_land"}));
    let aborted = open(&ada, json!({"host_plays": false}));
    ada.post(&aborted.path("/abort"), json!({})).ok();
    let finished = Table::of(vec![ben.clone(), cy.clone()], json!({"title": "dragonwood"}));
    ben.post(&finished.path("/resign"), json!({})).ok();

    for (query, expected) in [
        (String::new(), vec![&finished, &aborted, &playing, &waiting]),
        ("status=open".into(), vec![&waiting]),
        ("status=playing".into(), vec![&playing]),
        ("status=aborted".into(), vec![&aborted]),
        ("status=finished".into(), vec![&finished]),
        ("title=adventure_land".into(), vec![&playing]),
        (format!("host={}", ada.id), vec![&aborted, &waiting]),
        (format!("player={}", ada.id), vec![&playing, &waiting]),
        (format!("player={}", cy.id), vec![&finished]),
        (format!("player={}&host={}", ada.id, ben.id), vec![&playing]),
        (format!("host={}&title=dragonwood&status=finished", ben.id), vec![&finished]),
        (format!("host={}", cy.id), vec![]),
    ] {
        let expected: Value = expected.iter().map(|table| table.id.clone()).collect();
        assert_eq!(ids(&node.anonymous(), &format!("/v1/games?{query}")), expected, "{query}");
    }
    assert_eq!(ids(&ada, "/v1/me/games"), json!([aborted.id, playing.id, waiting.id]));

    let all = ada.get("/v1/games").ok()["games"].take();
    assert_eq!(all.as_array().unwrap().len(), 4);
    for listed in all.as_array().unwrap() {
        let game = ada.get(&format!("/v1/games/{}", listed["id"].as_str().unwrap())).ok();
        super::assert_has(&game, listed.clone());
    }
}

#[test]
fn pages_neither_skip_nor_repeat_a_game_while_more_are_created() {
    let node = Node::start();
    let [ada] = people(&node);
    let mut all: Vec<_> = (0..6).map(|_| open(&ada, json!({})).id).collect();
    all.reverse();
    let mut path = "/v1/games?limit=2".to_owned();
    for (number, expected) in all.chunks(2).enumerate() {
        let page = ada.get(&path).ok();
        assert_eq!(each(&page["games"], "id"), json!(expected));
        assert_eq!(page["next_cursor"].is_null(), number == 2);
        path = format!(
            "/v1/games?limit=2&cursor={}",
            page["next_cursor"].as_str().unwrap_or_default()
        );
        open(&ada, json!({}));
    }
}
