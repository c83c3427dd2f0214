//! What webhooks are told, and in which words.

use serde_json::{Value, json};

use super::receiver::{ALLOW_PRIVATE, Hook, node_with_webhooks};
use super::scene::Scene;
use super::{TITLES, clock, column, list, millis, resign, seq, settings};
use crate::harness::{Chooser, Node, Table, eventually};

#[test]
fn a_player_is_told_of_an_invitation_a_turn_and_the_end_and_an_organiser_of_the_end() {
    let url = ["--public-url", "https://fogwood.example/"];
    let node = Node::builder().flags(&ALLOW_PRIVATE).flags(&url).start();
    for title in TITLES {
        let [host, me, rival] = ["Host", "Me", "Rival"].map(|name| node.register(name));
        let (hosts, mine) = (Hook::add(&host), Hook::add(&me));
        // Being online is no reason to be told less.
        let _online = me.stream("/v1/me/stream");
        let reserved = json!([{"seat": 0, "player": me.id}]);
        let more = json!({"host_plays": false, "visibility": "private", "reserved": reserved});
        let mut table = Table::of(vec![host, rival], settings(title, more));
        let invited = mine.expect("invited");
        assert_eq!((&invited["player"], &invited["game"]["id"]), (&json!(me.id), &json!(table.id)));
        assert_eq!(invited["url"], format!("https://fogwood.example/#/games/{}", table.id));

        let started = me.post(&table.path("/join"), json!({})).ok();
        table.players[0] = me;
        assert_eq!(seq(&mine.expect("your_turn")), seq(&started));
        let over = resign(&table, 1);
        for hook in [&mine, &hosts] {
            let notice = hook.expect("game_over");
            assert_eq!((seq(&notice), &notice["game"]["results"]), (seq(&over), &over["results"]));
        }
        assert_eq!(
            column(&mine.deliveries(), "type"),
            json!(["game_over", "your_turn", "invited"])
        );
        assert_eq!(column(&hosts.deliveries(), "type"), json!(["game_over"]));
    }
}

#[test]
fn a_turn_of_several_actions_is_one_notice() {
    let node = node_with_webhooks();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let hook = Hook::add(&players[0]);
    let table = Table::of(players.to_vec(), settings("adventure_land", json!({})));
    let (mut chooser, mut actions) = (Chooser::new(1), 1);
    while table.step(&mut chooser).unwrap()["game"]["waiting_on"] == json!([0]) {
        actions += 1;
    }
    assert!(actions > 1);
    assert_eq!(column(&hook.deliveries(), "type"), json!(["your_turn"]));
}

#[test]
fn a_guest_known_from_another_game_is_told_of_a_turn_and_of_the_last_action() {
    let node = node_with_webhooks();
    let [ada, bo, cy] = ["Ada", "Bo", "Cy"].map(|name| node.register(name));
    let hook = Hook::add(&bo);
    Table::of(vec![cy, bo.clone()], settings("adventure_land", json!({})));
    let table = Table::of(vec![ada, bo], settings("adventure_land", json!({})));
    let mut chooser = Chooser::new(1);
    while table.step(&mut chooser).unwrap()["game"]["waiting_on"] == json!([0]) {}
    assert_eq!(hook.expect("your_turn")["game"]["id"], json!(table.id));
    table.play_out(&mut chooser);
    assert_eq!(hook.deliveries()[0]["type"], "game_over");
}

#[test]
fn a_webhook_that_is_added_in_mid_game_hears_of_the_very_next_turn() {
    let node = node_with_webhooks();
    let table = Table::seat(&node, settings("adventure_land", json!({})));
    let mut chooser = Chooser::new(1);
    let mut play_until = |seat| loop {
        let game = table.step(&mut chooser).unwrap()["game"].take();
        if game["waiting_on"] == json!([seat]) {
            return seq(&game);
        }
    };
    // The node now has both tokens, and knows that neither player has a webhook.
    play_until(1);
    play_until(0);
    let hook = Hook::add(&table.players[1]);
    let turn = play_until(1);
    assert_eq!(seq(&hook.expect("your_turn")), turn);
}

#[test]
fn a_spectator_who_joins_hears_of_their_turn_though_the_host_has_no_webhook() {
    let node = node_with_webhooks();
    let [host, guest] = ["Host", "Guest"].map(|name| node.register(name));
    let hook = Hook::add(&guest);
    let game = host.post("/v1/games", json!({"title": "adventure_land", "first_seat": 1}));
    let path = format!("/v1/games/{}", game.expect(201)["id"].as_str().unwrap());
    // The last to be read in full is someone without a webhook.
    for reader in [&guest, &node.register("Cy")] {
        reader.get(&path).ok();
    }
    let started = guest.post(&format!("{path}/join"), json!({})).ok();
    assert_eq!(seq(&hook.expect("your_turn")), seq(&started));
}

#[test]
fn a_storm_or_a_fight_outside_my_turn_is_a_notice() {
    let node = node_with_webhooks();
    for title in TITLES {
        let players = ["Ada", "Bo"].map(|name| node.register(name));
        let hooks = players.each_ref().map(Hook::add);
        let Scene { table, outsider, .. } = Scene::reach_with(players.to_vec(), title, json!({}));
        let head = seq(&table.game());
        while seq(&hooks[outsider].expect("your_turn")) != head {}
    }
}

#[test]
fn a_reminder_comes_with_a_quarter_of_the_time_left_unless_the_wait_is_over() {
    let node = node_with_webhooks();
    let [idle, prompt, rival] = ["Idle", "Prompt", "Rival"].map(|name| node.register(name));
    let hooks = [&idle, &prompt].map(Hook::add);
    let timed = |title| settings(title, json!({"clock": clock(6, "forfeit")}));
    let played = Table::of(vec![prompt, rival.clone()], timed(TITLES[0]));
    played.players[0].post(&played.path("/actions"), json!({"action": {"type": "reload"}})).ok();
    let left = Table::of(vec![idle, rival], timed(TITLES[1]));

    let turn = hooks[0].expect("your_turn");
    let reminder = hooks[0].next().body;
    assert_eq!(
        (&reminder["type"], seq(&reminder["data"])),
        (&json!("time_running_out"), seq(&turn))
    );
    assert_eq!(reminder["data"]["game"]["id"], left.id);
    let deadline = millis(&reminder["data"]["game"]["deadlines"][0]["at"]);
    assert_eq!(deadline - millis(&reminder["timestamp"]), 1500);

    hooks[1].expect("your_turn");
    hooks[1].expect("game_over");
    assert_eq!(column(&hooks[1].deliveries(), "type"), json!(["game_over", "your_turn"]));
}

#[test]
fn downtime_puts_a_reminder_off_with_its_deadline() {
    let mut node = node_with_webhooks();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let hook = Hook::add(&players[0]);
    let more = json!({"clock": clock(4, "forfeit")});
    let table = Table::of(players.to_vec(), settings(TITLES[0], more));
    hook.expect("your_turn");
    eventually("it is noted", || (hook.deliveries()[0]["status"] == "delivered").then_some(()));
    let first_deadline = millis(&table.game()["deadlines"][0]["at"]);
    super::be_down(&mut node, 1500);

    let reminder = hook.next().body;
    let deadline = millis(&reminder["data"]["game"]["deadlines"][0]["at"]);
    assert!(deadline >= first_deadline + 1500);
    assert_eq!(deadline - millis(&reminder["timestamp"]), 1000);
    assert_eq!(hook.deliveries()[0]["attempts"], 1);
}

#[test]
fn a_name_in_a_chat_line_cannot_become_a_mention_or_markup() {
    let node = node_with_webhooks();
    let names = [
        "` @everyone <!channel> <@U1> <#1> `",
        "```*bold* [x](https://a.example) &lt;",
        "<https://a.example|y> \u{202e}evil\u{2028}# z\\",
    ];
    let players = ["Ada"].iter().chain(&names).map(|name| node.register(name)).collect::<Vec<_>>();
    let formats = [("slack", "text"), ("discord", "content")];
    let hooks = formats.map(|(format, _)| Hook::with(&players[0], json!({"format": format})));
    let table = Table::of(players, settings("adventure_land", json!({"seats": 4})));
    let link = format!("http://{}/#/games/{}", node.address(), table.id);

    let bodies: Vec<Value> = hooks.iter().map(|hook| hook.next().body).collect();
    for (body, (_, field)) in bodies.iter().zip(formats) {
        // Both services leave what is between backticks alone, but for mentions and `<…>`.
        let line = body[field].as_str().unwrap();
        let prose: Vec<_> = line.split('`').step_by(2).collect();
        let last = format!(": {link}");
        assert_eq!(prose, ["", ", it is your turn in Adventure Land with ", ", ", ", ", &last]);
        assert!(line.contains("*bold*") && line.contains("everyone"), "{line}");
        for hostile in ["@everyone", "<!", "<@", "<#", "<http", "\u{202e}", "\u{2028}"] {
            assert!(!line.contains(hostile), "{hostile} in {line}");
        }
    }
    assert!(bodies[0]["text"].as_str().unwrap().contains("&amp;lt;"));
    assert!(list(&bodies[1]["allowed_mentions"]["parse"]).is_empty());
}

#[test]
fn a_name_in_a_chat_line_cannot_reorder_or_cover_its_neighbours_or_be_blank() {
    let node = node_with_webhooks();
    let tower = format!("\u{301}Z{}", "\u{301}".repeat(60));
    let players = ["Ada", "\u{200f}שרה", &tower, "Old"].map(|name| node.register(name));
    node.database().execute("UPDATE players SET name = '\u{3164}' WHERE name = 'Old'").unwrap();
    let hook = Hook::with(&players[0], json!({"format": "slack"}));
    Table::of(players.to_vec(), settings("adventure_land", json!({"seats": 4})));
    let others = format!("with `\u{2068}שרה\u{2069}`, `Z{}`, a player: ", "\u{301}".repeat(6));
    let body = hook.next().body;
    assert!(body["text"].as_str().unwrap().contains(&others), "{body}");
}
