//! The seats that the server plays.

use std::num::NonZero;
use std::thread::available_parallelism;

use serde_json::{Value, json};

use super::{
    TITLES, assert_audit_passes, column, events, events_of_type, game_when, list, seq, settings,
};
use crate::harness::{Chooser, Client, Node, Table, eventually};

fn among_bots(organiser: &Client, title: &str, bots: &[&str]) -> Table {
    let settings = json!({"title": title, "host_plays": false, "seats": bots.len(), "bots": bots});
    Table::of(vec![organiser.clone()], settings)
}

#[test]
fn a_bot_takes_the_seat_that_the_host_names() {
    let node = Node::start();
    let host = node.register("Host");
    let game = host.post("/v1/games", json!({"title": "dragonwood", "seats": 4})).expect(201);
    let path = format!("/v1/games/{}/bots", game["id"].as_str().unwrap());
    host.post(&path, json!({"seat": 0})).problem(409, "seat_taken");
    host.post(&path, json!({"seat": 1, "bots": ["random", "random"]}))
        .problem(400, "invalid_field");
    host.post(&path, json!({"seat": 1, "bots": ["random"]})).ok();
    let game = host.post(&path, json!({"seat": 2})).ok();
    assert_eq!(column(&game["players"], "bot"), json!([null, "random", "greedy"]));
}

#[test]
fn bots_take_the_last_seats_at_creation_or_when_the_host_says() {
    let node = Node::start();
    let (host, guest) = (node.register("Host"), node.register("Guest"));
    for title in TITLES {
        let more = json!({"seats": 4, "bots": ["random"], "first_seat": 2});
        let table = Table::of(vec![host.clone(), guest.clone()], settings(title, more));
        let path = table.path("/bots");
        guest.post(&path, json!({})).problem(403, "not_host");
        host.post(&path, json!({"bots": ["greedy", "greedy"]})).problem(409, "game_full");
        let game = host.post(&path, json!({})).ok();
        assert_eq!(game["status"], "playing");
        assert_eq!(column(&game["players"], "bot"), json!([null, null, "greedy", "random"]));
        host.post(&path, json!({})).problem(409, "game_full");

        while table.step(&mut Chooser::new(1)).unwrap()["game"]["state"]["turn"]["seat"] != 1 {}
        let acted = events_of_type(&table, "acted");
        assert!(acted.iter().all(|it| (it["by"] == "bot") == (it["seat"].as_u64() >= Some(2))));
        assert!([2, 3].iter().all(|&seat| acted.iter().any(|event| event["seat"] == seat)));
    }
}

#[test]
fn games_of_bots_alone_finish_on_two_nodes_and_replay_from_their_logs() {
    let node = Node::start();
    let (other, organiser) = (node.sibling(), node.register("Organiser"));
    let tables = [
        among_bots(&organiser, TITLES[0], &["greedy", "greedy", "random"]),
        among_bots(&organiser.at(&other), TITLES[1], &["random", "greedy"]),
    ];
    for table in tables {
        let mut game = table.game();
        // They yield to everything else on the machine, so only their progress is awaited.
        while game["status"] == "playing" {
            let path = table.path(&format!("/events?wait=120&limit=1&after={}", seq(&game)));
            game = organiser.get(&path).ok();
        }
        assert_eq!(game["status"], "finished");
        assert_ne!(table.game()["ending"], "resignation");
        assert_audit_passes(&table);
    }
}

#[test]
fn a_bot_does_not_draw_on_the_games_seed() {
    let node = Node::start();
    let host = node.register("Host");
    let opening = |_| {
        let more = json!({"bots": ["random"], "first_seat": 1});
        let table = Table::of(vec![host.clone()], settings("adventure_land", more));
        game_when(&table, "the bot moves", |game| seq(game) > 3);
        events(&table)[4]["action"].take()
    };
    let openings: Vec<Value> = (0..6).map(opening).collect();
    assert!(openings.iter().any(|action| *action != openings[0]), "{openings:?}");
}

#[test]
fn a_pending_turn_outlives_kill_9_and_is_played_once_with_two_nodes() {
    let mut node = Node::start();
    let alter = |node: &Node, how| node.database().execute(&format!("ALTER TABLE events {how}"));
    // Lets a game start, and keeps its first turn pending.
    alter(&node, "ADD CONSTRAINT jammed CHECK (seq <= 3)").unwrap();
    let more = json!({"bots": ["greedy"], "first_seat": 1});
    let tables = TITLES.map(|title| Table::seat(&node, settings(title, more.clone())));
    assert!(tables.iter().all(|table| table.game()["waiting_on"] == json!([1])));
    node.kill();
    let _other = node.sibling();
    node.restart();
    alter(&node, "DROP CONSTRAINT jammed").unwrap();
    for table in tables {
        let game = game_when(&table, "the bot moves", |game| game["waiting_on"] == json!([0]));
        assert_eq!(game["state"]["turn"], json!({"number": 2, "seat": 0}));
        assert_audit_passes(&table);
    }
}

#[test]
fn a_crowd_of_searching_bots_does_not_starve_a_persons_game() {
    let node = Node::start();
    let organiser = node.register("Organiser");
    let crowd = 20 * available_parallelism().map_or(1, NonZero::get) as u64;
    for _ in 0..crowd {
        among_bots(&organiser, "adventure_land", &["search", "search"]);
    }
    eventually("the bots are behind", || (node.metric("bot_backlog") > crowd / 2).then_some(()));

    let table = Table::seat(&node, settings("adventure_land", json!({"bots": ["greedy"]})));
    let (before, mut chooser) = (node.metric("events_total"), Chooser::new(1));
    (0..8).for_each(|_| drop(table.step(&mut chooser)));
    let (all, own) = (node.metric("events_total") - before, events_of_type(&table, "acted"));
    // In one queue with the crowd, each of its bot's decisions would come after one of each of theirs.
    let decisions = own.iter().filter(|event| event["by"] == "bot").count() as u64;
    assert!(
        decisions >= 3 && all - own.len() as u64 <= decisions * crowd / 2,
        "{all}, {decisions}"
    );
    let playing = organiser.get("/v1/me/games?status=playing&limit=1").ok();
    assert!(!list(&playing["games"]).is_empty());
    assert_eq!(node.metric("lost_races_total"), 0, "a decision was thought out twice");
}
