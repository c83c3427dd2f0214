//! Finding games, and taking all of a player's away.

use serde_json::{Value, json};

use super::export;
use crate::asynchronous::{list, resign};
use crate::harness::{Client, Node, Table};
use crate::record::run;

/// Ada's games, oldest first: won against Ben, lost to Ben in private by the rulebook, won among
/// three, and one in play against Cy.
fn history(node: &Node) -> ([Client; 3], [Table; 4]) {
    let people = ["Ada", "Ben", "Cy"].map(|name| node.register(name));
    let play = |seats: &[usize], mut settings: Value, losers: &[usize]| {
        (settings["title"], settings["seats"]) = (json!("dragonwood"), json!(seats.len()));
        let table = Table::of(seats.iter().map(|&it| people[it].clone()).collect(), settings);
        losers.iter().for_each(|&seat| drop(resign(&table, seat)));
        table
    };
    let games = [
        play(&[0, 1], json!({}), &[1]),
        play(&[0, 1], json!({"visibility": "private", "ruleset": "rulebook"}), &[0]),
        play(&[2, 1, 0], json!({}), &[0, 1]),
        play(&[0, 2], json!({}), &[]),
    ];
    (people, games)
}

fn lines(client: &Client, path: &str) -> Vec<Value> {
    let reply = client.get(path);
    assert_eq!(reply.status, 200, "{path}: {}", reply.text);
    reply.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_list_and_the_export_take_the_same_filters() {
    let node = Node::start();
    let (([ada, ben, cy], games), nobody) = (history(&node), node.anonymous());
    let created = |game: usize| games[game].game()["created_at"].as_str().unwrap().to_owned();
    let (first_day, last_day) = (&created(0)[..10], &created(3)[..10]);
    for (viewer, query, found) in [
        (&ada, String::new(), &[3, 2, 1, 0][..]),
        (&nobody, String::new(), &[3, 2, 0]),
        (&cy, format!("opponent={}", ben.id), &[2, 0]),
        (&ben, format!("opponent={}", ben.id), &[2, 1, 0]),
        (&ada, format!("opponent={}", ada.id), &[]),
        (&ada, format!("winner={}", ada.id), &[2, 0]),
        (&ada, format!("winner={}", ben.id), &[1]),
        (&cy, format!("winner={}", ben.id), &[]),
        (&ada, "ruleset=rulebook".into(), &[1]),
        (&ada, "seats=3".into(), &[2]),
        (&ada, "title=adventure_land".into(), &[]),
        (&ada, format!("since={}&until={}", created(1), created(2)), &[2, 1]),
        (&ada, format!("since={}", created(2).replace('Z', "+00:00")), &[3, 2]),
        (&ada, format!("until={}", created(0).replace('Z', "%2B00:00")), &[0]),
        (&ada, format!("since={first_day}&until={last_day}&seats=2"), &[3, 1, 0]),
        (&ada, "until=2001-01-01".into(), &[]),
    ] {
        let ids = |all: &[Value]| Vec::from_iter(all.iter().map(|game| game["id"].clone()));
        let mut expected = Vec::from_iter(found.iter().map(|&game| json!(games[game].id)));
        let listed = viewer.get(&format!("/v1/games?player={}&{query}", ada.id)).ok();
        assert_eq!(ids(list(&listed["games"])), expected, "{query}");
        expected.retain(|id| *id != games[3].id);
        let exported = lines(viewer, &format!("/v1/players/{}/export?{query}", ada.id));
        assert_eq!(ids(&exported), expected, "{query}");
    }
    let export_of = |status: &str| format!("/v1/players/{}/export?status={status}", ada.id);
    ada.get(&export_of("playing")).problem(400, "invalid_query");
    assert!(node.run(&["abort", &games[3].id]).status.success());
    assert_eq!(lines(&ada, &export_of("aborted")), [export(&games[3])]);

    // As a cursor, a private game is like one that does not exist.
    let after = |id: &str| nobody.get(&format!("/v1/games?since=2001-01-01&cursor={id}")).ok();
    assert_eq!(after(&games[1].id), after(&format!("{}{}", &games[1].id[..24], "0".repeat(12))));

    let against_cy = format!("/v1/games?opponent={}", cy.id);
    assert_eq!(list(&ben.get(&against_cy).ok()["games"]).len(), 1);
    for path in [&against_cy, "/v1/games?since=2026-02-30", "/v1/games?until=2026-01-31T09:30:00"] {
        nobody.get(path).problem(400, "invalid_query");
    }
}

#[test]
fn each_line_is_its_games_export_and_a_damaged_game_is_left_out() {
    let node = Node::start();
    let ([ada, ..], games) = history(&node);
    let path = format!("/v1/players/{}/export", ada.id);
    assert_eq!(lines(&ada, &path), [2, 1, 0].map(|game| export(&games[game])));
    run(&["verify", "-"], ada.get(&path).text).assert_says(0, &["3 verified"]);

    let damage = format!("DELETE FROM events WHERE game_id = '{}' AND seq = 1", games[1].id);
    node.database().tamper(&damage);
    ada.get(&games[1].path("/audit")).ok();
    assert_eq!(lines(&ada, &path), [2, 0].map(|game| export(&games[game])));
}

#[test]
fn an_export_goes_on_past_a_page_of_games() {
    let node = Node::start();
    let ada = node.register("Ada");
    let settings = json!({"title": "dragonwood", "bots": ["random"], "first_seat": 0});
    let play = |_| resign(&Table::of(vec![ada.clone()], settings.clone()), 0)["id"].take();
    let played = Vec::from_iter((0..201).map(play));
    for query in ["", "?since=2001-01-01"] {
        let exported = lines(&ada, &format!("/v1/players/{}/export{query}", ada.id));
        assert!(exported.iter().rev().map(|it| &it["id"]).eq(&played), "{query}");
    }
}
