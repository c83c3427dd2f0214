//! `include`, `narrate` and pictures: each says what the plain routes said at that point.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{TITLES, clock, column, events, list, resign, seq, settings};
use crate::harness::{Chooser, Client, Node, Table};

fn served(table: &Table, player: &Client) -> (Value, Value) {
    let actions = player.get(&table.path("/actions?narrate=true")).ok()["actions"].take();
    (player.get(&table.path("")).ok(), actions)
}

#[test]
fn every_route_that_includes_the_game_or_actions_gives_what_was_served_then() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let (ada, mut chooser) = (&table.players[0], Chooser::new(1));
        let mut then = vec![served(&table, ada)];
        let first = seq(&then[0].0);
        let path = format!("/stream?include=game,actions&narrate=true&after={}", first - 1);
        let live = ada.stream(&table.path(&path));
        for _ in 0..24 {
            let (player, body) = table.next_move(&mut chooser).unwrap();
            let answer =
                player.post(&table.path("/actions?include=actions&narrate=true"), body).ok();
            let (mut game, actions) = served(&table, player);
            assert_eq!((&answer["game"], &answer["actions"]), (&game, &actions));
            assert!(answer["event"]["narration"].is_array() && answer.get("events").is_none());
            game["actions"] = actions;
            assert_eq!(player.get(&table.path("?include=actions&narrate=true")).ok(), game);
            then.push(served(&table, ada));
        }
        resign(&table, 1);
        then.push(served(&table, ada));

        for stream in [live, ada.stream(&table.path(&path))] {
            let sent = stream.filter(|message| message.event.is_none());
            let sent = sent.map(|mut it| (it.data["game"].take(), it.data["actions"].take()));
            assert_eq!(Vec::from_iter(sent), then);
        }
        for (game, actions) in &then {
            let path = format!("/replay?at={}&as=0&include=actions&narrate=true", seq(game));
            assert_eq!(&node.anonymous().get(&table.path(&path)).ok()["actions"], actions);
        }
    }
}

#[test]
fn a_spectator_is_sent_no_actions_and_no_hand() {
    let node = Node::start();
    let (table, nobody) = (Table::seat(&node, settings(TITLES[0], json!({}))), node.anonymous());
    let mut game = nobody.get(&table.path("")).ok();
    let mut stream = nobody.stream(&table.path("/stream?include=game,actions"));
    let message = stream.find(|message| message.id == Some(seq(&game))).unwrap().data;
    assert_eq!((&message["game"], &message["actions"]), (&game, &json!([])));
    game["actions"] = json!([]);
    assert_eq!(nobody.get(&table.path("?include=actions")).ok(), game);
    assert_eq!(nobody.get(&table.path("/replay?include=actions")).ok()["actions"], json!([]));
    for path in ["/replay?include=actions&as=0", "/picture?as=0", "/picture?as=all"] {
        nobody.get(&table.path(path)).problem(403, "view_forbidden");
        table.players[1].get(&table.path(path)).problem(403, "view_forbidden");
    }
}

#[test]
fn a_picture_is_the_table_as_the_replay_command_draws_it() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        table.step(&mut Chooser::new(1));
        let at = seq(&table.game()).to_string();
        let own = table.players[1].get(&table.path("/picture")).ok();
        resign(&table, 0);
        let later = node.anonymous().get(&table.path(&format!("/picture?at={at}&as=1"))).ok();
        assert_eq!(later, own);

        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, node.anonymous().get(&table.path("/export")).text).unwrap();
        let mut replay = crate::harness::fogwood();
        let printed = replay.arg("replay").arg(file.path()).args(["--at", &at, "--as", "1"]);
        let (printed, text) = (crate::harness::succeed(printed), own["text"].as_str().unwrap());
        assert!(
            text.lines().count() > 3 && printed.trim_end().ends_with(text),
            "{printed}\n{text}"
        );
    }
}

#[test]
fn narration_tells_namesakes_apart_names_who_sits_down_and_says_why_a_game_was_won() {
    let node = Node::start();
    let players = vec![node.register("Sam"), node.register("Sam")];
    let table = Table::of(players, settings(TITLES[0], json!({})));
    assert_eq!(resign(&table, 0)["won_by"], json!({"reason": "resignation", "over": 0}));
    let log = node.anonymous().get(&table.path("/events?narrate=true")).ok();
    let text = log.to_string();
    for line in ["Sam takes seat 1.", "Sam (seat 1) wins because Sam (seat 0) resigned"] {
        assert!(text.contains(line), "{log}");
    }
}

#[test]
fn one_stream_is_enough_to_play_many_games_and_to_see_all_their_events() {
    let node = Node::start();
    let (bot, mut chooser) = (node.register("Bot"), Chooser::new(1));
    let start = |title| Table::of(vec![bot.clone()], settings(title, json!({"bots": ["greedy"]})));
    let mut tables = vec![start(TITLES[0])];
    let mut next =
        BTreeMap::from_iter(tables.iter().map(|it| (it.id.clone(), seq(&it.game()) + 1)));
    let mut stream = bot.stream("/v1/me/stream?include=game,actions,events");
    tables.push(start(TITLES[1]));
    let (mut over, mut decisions) = (0, 0);
    while over < tables.len() {
        let message = stream.next().unwrap().data;
        match message["type"].as_str().unwrap() {
            "your_turn" => {
                let (game, action) = (&message["game"], chooser.choose(&message).unwrap());
                assert!(game["state"].is_object());
                let path = format!("/v1/games/{}/actions", game["id"].as_str().unwrap());
                bot.post(&path, json!({"action": action, "expected_seq": game["seq"]})).ok();
                decisions += 1;
            }
            "game_event" => {
                let next = next.entry(message["game_id"].as_str().unwrap().to_owned()).or_default();
                assert_eq!(seq(&message["event"]), *next);
                *next += 1;
            }
            kind => over += usize::from(kind == "game_over"),
        }
    }
    let log = Vec::from_iter(tables.iter().flat_map(events));
    assert_eq!(decisions, log.iter().filter(|event| event["by"] == "player").count());
    assert_eq!(next.values().sum::<u64>(), log.len() as u64);
}

#[test]
fn the_inbox_can_be_paged_as_a_list_and_on_the_stream() {
    let node = Node::start();
    let ada = node.register("Ada");
    for seconds in [None, Some(900), None, Some(600), Some(600), None, None] {
        let mut more = json!({"bots": ["greedy"]});
        if let Some(seconds) = seconds {
            more["clock"] = clock(seconds, "forfeit");
        }
        Table::of(vec![ada.clone()], settings(TITLES[1], more));
    }
    let mut page = ada.stream("/v1/me/stream?limit=2").next().unwrap().data;
    let mut pages = vec![column(&page["games"], "id")];
    while let Some(cursor) = page["next_cursor"].as_str() {
        page = ada.get(&format!("/v1/me/games?waiting=true&limit=3&cursor={cursor}")).ok();
        pages.push(column(&page["games"], "id"));
    }
    let all = column(&super::inbox(&ada), "id");
    let all = list(&all);
    assert_eq!(pages, [json!(all[..2]), json!(all[2..5]), json!(all[5..7])]);
    let refusal = ada.get(&format!("/v1/me/games?waiting=true&cursor={}", ada.id));
    assert_eq!(refusal.problem(400, "invalid_query")["subject"], "cursor");
}
