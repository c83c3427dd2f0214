//! The games that wait on me, and what I have missed in them.

use serde_json::{Value, json};

use super::scene::Scene;
use super::{TITLES, clock, column, events, inbox, resign, seq, settings};
use crate::harness::{Chooser, Node, Table};

#[test]
fn the_inbox_is_in_order_of_deadline_and_then_of_time_waited() {
    let node = Node::start();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let start = |title, more| Table::of(players.to_vec(), settings(title, more));
    let timed = |title, seconds| start(title, json!({"clock": clock(seconds, "forfeit")}));
    // Created first and started last, so that it has waited least.
    let late = start(TITLES[0], json!({"auto_start": false}));
    let untimed = start(TITLES[1], json!({}));
    let (day, hour) = (timed(TITLES[0], 86_400), timed(TITLES[1], 3600));
    let week = timed(TITLES[1], 604_800);
    let not_mine = start(TITLES[1], json!({"first_seat": 1}));
    resign(&timed(TITLES[0], 600), 1);
    players[0].post(&late.path("/start"), json!({})).ok();

    let elsewhere = node.sibling();
    let [ada, bo] = players.map(|player| inbox(&player.at(&elsewhere)));
    assert_eq!(column(&ada, "id"), json!([hour.id, day.id, week.id, untimed.id, late.id]));
    assert_eq!(column(&bo, "id"), json!([not_mine.id]));
}

#[test]
fn a_storm_or_a_fight_outside_my_turn_is_in_my_inbox_until_i_have_decided() {
    let node = Node::start();
    for title in TITLES {
        let Scene { table, outsider, .. } = Scene::reach(&node, title, json!({}));
        let mut game = table.game();
        assert_ne!(game["state"]["turn"]["seat"], outsider);
        assert_eq!(column(&inbox(&table.players[outsider]), "id"), json!([table.id]));

        let mut chooser = Chooser::new(1);
        for _ in 0..6 {
            for (seat, player) in table.players.iter().enumerate() {
                let waited_on = super::list(&game["waiting_on"]).contains(&json!(seat));
                let expected = if waited_on { json!([table.id]) } else { json!([]) };
                assert_eq!(column(&inbox(player), "id"), expected, "{game}");
            }
            game = table.step(&mut chooser).unwrap()["game"].take();
        }
    }
}

#[test]
fn a_reserved_seat_is_in_my_inbox_until_it_is_taken_declined_or_called_off() {
    let node = Node::start();
    let (host, guest) = (node.register("Host"), node.register("Guest"));
    let more = json!({"visibility": "private", "reserved": [{"seat": 1, "player": guest.id}]});
    for title in TITLES {
        for (who, route) in [(&guest, "/join"), (&guest, "/leave"), (&host, "/abort")] {
            let table = Table::of(vec![host.clone()], settings(title, more.clone()));
            let waiting = inbox(&guest);
            assert_eq!(column(&waiting, "id"), json!([table.id]));
            assert_eq!(
                waiting[0]["invited"],
                json!([{"seat": 1, "id": guest.id, "name": "Guest", "kind": "person"}])
            );
            who.post(&table.path(route), json!({})).ok();
            assert_eq!(inbox(&guest), json!([]), "{route}");
        }
    }
}

#[test]
fn a_game_tells_each_player_their_last_action_so_that_they_can_see_what_they_missed() {
    let mut node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({})));
        let last_actions = || -> Vec<Value> {
            let game = |player: &crate::harness::Client| player.get(&table.path("")).ok();
            table.players.iter().map(|player| game(player)["last_action_seq"].take()).collect()
        };
        let (mut chooser, mut expected) = (Chooser::new(1), vec![Value::Null; 2]);
        for _ in 0..6 {
            assert_eq!(last_actions(), expected);
            let event = table.step(&mut chooser).unwrap()["event"].take();
            expected[event["seat"].as_u64().unwrap() as usize] = event["seq"].clone();
        }
        node.restart();
        assert_eq!(last_actions(), expected);
        assert_eq!(node.anonymous().get(&table.path("")).ok()["last_action_seq"], Value::Null);

        let path = table.path(&format!("/events?after={}", expected[0]));
        let since = events(&table).into_iter().filter(|it| Some(seq(it)) > expected[0].as_u64());
        assert_eq!(table.players[0].get(&path).ok()["events"], since.collect::<Value>());
    }
}
