//! Reading a game in play: its `ETag`, the odds of its actions, and replay.

use serde_json::{Value, json};

use super::{duel, listed, reload};
use crate::harness::{Client, Node};

#[test]
fn an_etag_changes_exactly_when_what_the_caller_sees_does() {
    let mut node = Node::start();
    let table = duel(&node);
    let (ada, path) = (&table.players[0], table.path(""));
    let tag = |viewer: &Client| viewer.get(&path).header("etag").unwrap().to_owned();
    let (first, spectators) = (tag(ada), tag(&node.anonymous()));
    assert_ne!(first, spectators);
    assert_eq!(tag(&node.register("Cy")), spectators);
    ada.with_header("if-none-match", &spectators).get(&path).ok();

    node.restart();
    for known in [first.clone(), format!("W/{first}"), format!("\"other\", {first}")] {
        let reply = ada.with_header("if-none-match", &known).get(&path);
        assert_eq!((reply.status, reply.header("etag"), &*reply.text), (304, Some(&*first), ""));
        assert!(reply.header("cache-control").unwrap().contains("private"));
    }

    table.players[1].patch("/v1/me", json!({"name": "Benjamin"})).ok();
    let renamed = tag(ada);
    assert_ne!(renamed, first);
    ada.post(&table.path("/actions"), reload()).ok();
    assert_eq!(ada.with_header("if-none-match", &renamed).get(&path).ok()["seq"], 4);
}

#[test]
fn min_odds_leaves_out_longer_shots_and_keeps_what_takes_no_chance() {
    let node = Node::start();
    let table = duel(&node);
    for turn in 0..6 {
        table.players[turn % 2].post(&table.path("/actions"), reload()).ok();
    }
    let all = listed(&table, &table.players[0], "");
    let mut odds: Vec<_> = all.iter().filter_map(|entry| entry["odds"].as_f64()).collect();
    odds.sort_by(f64::total_cmp);
    odds.dedup();
    assert!(odds.len() > 2, "{odds:?}");

    for least in [0.0, odds[1], odds[odds.len() - 1], 1.0] {
        let stays = |entry: &&Value| entry["odds"].as_f64().is_none_or(|odds| odds >= least);
        let kept = listed(&table, &table.players[0], &format!("?min_odds={least}"));
        assert_eq!(kept, all.iter().filter(stays).cloned().collect::<Vec<_>>(), "{least}");
        assert!(kept.contains(&reload()));
    }
}

#[test]
fn replay_shows_only_ones_own_view_or_a_spectators_until_the_game_is_over() {
    let node = Node::start();
    let (table, nobody) = (duel(&node), node.anonymous());
    let (ada, opening) = (&table.players[0], table.game()["state"].clone());
    let public = nobody.get(&table.path("")).ok()["state"].clone();
    ada.post(&table.path("/actions"), reload()).ok();
    let replay = |viewer: &Client, query: &str| viewer.get(&table.path(&format!("/replay{query}")));

    assert_eq!(replay(ada, "").ok()["state"], table.game()["state"]);
    assert_eq!(replay(ada, "?at=3").ok()["state"], opening);
    assert_eq!(replay(ada, "?at=3&as=0").ok()["state"], opening);
    assert_eq!(replay(ada, "?at=3&as=spectator").ok()["state"], public);
    assert_eq!(replay(&nobody, "?at=3").ok()["state"], public);
    for (viewer, view) in [(ada, "1"), (ada, "all"), (&nobody, "0"), (&nobody, "all")] {
        assert_eq!(
            replay(viewer, &format!("?at=3&as={view}")).problem(403, "view_forbidden")["seq"],
            4
        );
    }

    ada.post(&table.path("/resign"), json!({})).ok();
    assert_eq!(replay(&nobody, "?at=3&as=0").ok()["state"], opening);
    assert_eq!(replay(&nobody, "?at=3").ok()["state"], public);
    let all = replay(&nobody, "?at=3&as=all").ok()["state"].clone();
    assert_eq!(all["players"][0], opening["players"][0]);
    assert!(all["players"][1]["hand"].is_array() && all["adventure_deck"].is_array());
}
