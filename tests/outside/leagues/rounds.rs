//! A tournament in play: its games, its standings and its end.

use std::collections::BTreeSet;

use super::*;
use crate::harness::{Chooser, Scratch, fogwood};

fn swiss(rounds: u16) -> Value {
    json!({"format": "swiss", "rounds": rounds})
}

#[test]
fn a_round_robin_plays_all_its_games_at_once_as_ordinary_games() {
    let node = Node::start();
    let event = Event::started(&node, 5, json!({}));
    let view = event.view();
    assert_eq!(column(&view["games"], "status"), ["playing"; 10]);
    let table = event.table(&view["games"][0]);
    let game = table.game();
    assert_eq!((&game["tournament"], &game["waiting_on"]), (&view["id"], &json!([0])));
    let inbox = table.players[0].get("/v1/me/games").ok()["games"].take();
    assert_eq!(column(&inbox, "tournament"), vec![view["id"].clone(); 4]);

    let view = event.play_out();
    assert_eq!(event.standing(&view, "points"), json!([4.0, 3.0, 2.0, 1.0, 0.0]));
    assert_eq!(event.standing(&view, "rank"), json!([1, 2, 3, 4, 5]));
    assert_eq!(event.standing(&view, "buchholz"), json!([6.0, 7.0, 8.0, 9.0, 10.0]));
    assert_eq!(event.standing(&view, "sonneborn_berger"), json!([6.0, 3.0, 1.0, 0.0, 0.0]));

    let (export, scratch) = (node.anonymous().get(&event.at("/export")).text, Scratch::new());
    let exported =
        export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["id"].take());
    assert_eq!(Vec::from_iter(exported), column(&view["games"], "id"));
    std::fs::write(scratch.path().join("cup.jsonl"), export).unwrap();
    let verified = fogwood().arg("verify").arg(scratch.path()).output().unwrap();
    assert!(verified.status.success(), "{verified:?}");
}

#[test]
fn a_swiss_pairs_each_round_by_itself_with_no_repeat_and_one_bye_each() {
    let node = Node::start();
    let event = Event::started(&node, 5, swiss(5));
    assert_eq!(column(&event.view()["games"], "round"), [1, 1]);
    let view = event.play_out();
    let distinct = |all: Vec<Value>| BTreeSet::from_iter(all.iter().map(Value::to_string)).len();
    let mut pairs = column(&view["games"], "players");
    pairs.iter_mut().for_each(|pair| pair.as_array_mut().unwrap().sort_by_key(Value::to_string));
    assert_eq!(
        (pairs.len(), distinct(pairs), distinct(column(&view["byes"], "player"))),
        (10, 10, 5)
    );
    assert_eq!(event.standing(&view, "points"), json!([5.0, 4.0, 3.0, 2.0, 1.0]));
}

#[test]
fn tables_of_three_and_four_share_out_their_points() {
    let node = Node::start();
    let game = |seats| json!({"game": with(clocked(), json!({"title": "adventure_land", "seats": seats}))});
    let event = Event::started(&node, 4, game(3));
    assert_eq!(event.standing(&event.play_out(), "points"), json!([3.0, 2.0, 1.0, 0.0]));

    let event = Event::started(&node, 9, with(swiss(2), game(4)));
    let view = event.play_out();
    assert_eq!(column(&view["games"], "round"), [1, 1, 2, 2]);
    assert_eq!(column(&view["byes"], "points"), [0.5, 0.5]);
    let total: f64 = column(&view["standings"], "points").iter().filter_map(Value::as_f64).sum();
    assert!((total - 9.0).abs() < 1e-9, "{total}");
}

#[test]
fn a_game_that_is_played_to_its_end_scores_as_its_results_rank_it() {
    let node = Node::start();
    let event = Event::started(&node, 2, json!({}));
    let results =
        event.table(&event.view()["games"][0]).play_out(&mut Chooser::new(1))["results"].take();
    let view = event.when(|it| it["status"] == "finished");
    let points = match json!(column(&results, "rank")).to_string().as_str() {
        "[1,2]" => [1.0, 0.0],
        "[2,1]" => [0.0, 1.0],
        _ => [0.5, 0.5],
    };
    assert_eq!(view["games"][0]["points"], json!(points));
}

#[test]
fn those_who_withdraw_or_are_deleted_forfeit_and_the_tournament_ends_without_its_host() {
    let node = Node::start();
    let mut event = Event::started(&node, 6, swiss(3));
    let first_round = event.view()["games"].take();
    let [leaver, deleted, removed] =
        [0, 1, 2].map(|at| event.table(&first_round[at]).players[0].clone());
    leaver.post(&event.at("/leave"), json!({})).ok();
    event.host.post(&event.at("/leave"), json!({"player": removed.id})).ok();
    deleted.delete("/v1/me").expect(204);
    event.host.delete("/v1/me").expect(204);
    event.host = node.anonymous();
    event.when(|it| it["round"] == 2);
    leaver.post(&event.at("/join"), json!({})).problem(409, "tournament_started");

    let view = event.play_out();
    assert_eq!(column(&view["games"], "round"), [1, 1, 1, 2, 3]);
    assert_eq!(
        column(&view["games"], "points")[..3],
        [json!([0.0, 1.0]), json!([0.0, 1.0]), json!([0.0, 1.0])]
    );
    let withdrawn = items(&view["players"]).iter().filter(|it| it["withdrawn"] == true);
    assert_eq!((withdrawn.count(), items(&view["standings"]).len()), (3, 6));
}

#[test]
fn a_round_ends_by_a_forfeit_on_time_or_by_the_operator() {
    let node = Node::start();
    let game =
        json!({"title": "dragonwood", "clock": {"turn_seconds": 1, "on_timeout": "forfeit"}});
    let event = Event::started(&node, 2, json!({"game": game}));
    assert_eq!(
        event.when(|it| it["status"] == "finished")["games"][0]["points"],
        json!([0.0, 1.0])
    );

    let event = Event::started(&node, 2, swiss(2));
    assert!(node.run(&["abort", &event.table(&event.view()["games"][0]).id]).status.success());
    event.when(|it| it["round"] == 2);
    let view = event.play_out();
    assert_eq!(column(&view["games"], "status"), ["aborted", "finished"]);
    assert_eq!(event.standing(&view, "games"), json!([1, 1]));
}

#[test]
fn a_crash_before_or_after_a_round_is_paired_neither_loses_nor_doubles_a_game() {
    let mut node = Node::start();
    let event = Event::started(&node, 4, swiss(3));
    let waits = |node: &Node| {
        let waiting = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("the node waits for the lock", || node.database().query(waiting).pop());
    };
    let unrecorded = node.database().hold("SELECT FROM tournaments FOR UPDATE");
    items(&event.view()["games"]).iter().for_each(|game| event.decide(game));
    waits(&node);
    let uncreated = node.database().hold("LOCK members IN SHARE MODE");
    node.restart();
    drop(unrecorded);

    event.when(|it| it["round"] == 2);
    waits(&node);
    node.kill();
    drop(uncreated);
    node.restart();
    assert_eq!(column(&event.play_out()["games"], "round"), [1, 1, 2, 2, 3, 3]);
    assert_eq!(node.database().query("SELECT FROM games").len(), 6);
}

#[test]
fn a_page_on_another_node_hears_of_a_change_and_the_spreadsheet_keeps_names_as_text() {
    let node = Node::start();
    let sibling = node.sibling();
    let players = ["=1+1", "Zoë, \"the\" Bold"].map(|name| node.register(name));
    let event = Event::open(&node.register("Host"), &players, json!({}));
    let poll = event.at(&format!("?after={}&wait=50", event.view()["version"]));
    std::thread::scope(|scope| {
        let heard = scope.spawn(|| sibling.anonymous().get(&poll).ok());
        eventually("the poll waits", || (sibling.metric("followers") > 0).then_some(()));
        event.host.post(&event.at("/start"), json!({})).ok();
        assert_eq!(heard.join().unwrap()["status"], "playing");
    });
    event.play_out();
    let [first, second] = players.map(|player| player.id);
    assert_eq!(
        node.anonymous().get(&event.at("/standings.csv")).text,
        format!(
            "\u{feff}rank,name,points,games,buchholz,sonneborn_berger,withdrawn,player\r\n\
             1,'=1+1,1,1,0,0,false,{first}\r\n\
             2,\"Zoë, \"\"the\"\" Bold\",0,1,1,0,false,{second}\r\n"
        )
    );
}
