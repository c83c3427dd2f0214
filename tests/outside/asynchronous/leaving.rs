//! Players who resign, never come, or lose their token.

use serde_json::{Value, json};

use super::{
    TITLES, assert_audit_passes, column, events, game_when, inbox, list, millis, resign, seq,
    settings,
};
use crate::harness::{Chooser, Node, Table, eventually};

#[test]
fn seats_rank_by_when_they_resigned_and_the_last_one_left_wins_as_things_stand() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({"seats": 4})));
        let mut chooser = Chooser::new(1);
        (0..16).for_each(|_| drop(table.step(&mut chooser)));
        for seat in [2, 0] {
            assert_eq!(resign(&table, seat)["status"], "playing");
        }
        table.players[2].post(&table.path("/resign"), json!({})).problem(409, "already_resigned");
        let over = resign(&table, 3);
        assert_eq!((&over["status"], &over["ending"]), (&json!("finished"), &json!("resignation")));
        assert_eq!(column(&over["results"], "rank"), json!([3, 1, 4, 2]));
        assert!(list(&over["results"]).iter().any(|result| result["score"] != 0));
        table.players[1].post(&table.path("/resign"), json!({})).problem(409, "game_over");
        assert_audit_passes(&table);
    }
}

#[test]
fn a_bot_plays_on_for_a_seat_that_resigned_so_that_the_others_can_finish() {
    let node = Node::start();
    for title in TITLES {
        let table = Table::seat(&node, settings(title, json!({"seats": 3})));
        let (leaver, path) = (&table.players[0], table.path("/actions"));
        let action = leaver.get(&path).ok()["actions"][0]["action"].take();
        resign(&table, 0);
        assert_eq!(
            (inbox(leaver), leaver.get(&path).ok()["actions"].take()),
            (json!([]), json!([]))
        );
        leaver.post(&path, json!({"action": action})).problem(409, "already_resigned");

        let others = Table { id: table.id.clone(), players: table.players[1..].to_vec() };
        let over = others.play_out(&mut Chooser::new(1));
        assert_ne!(over["ending"], "resignation");
        assert_eq!(over["results"][0]["rank"], 3);
        let acted: Vec<_> = events(&table).into_iter().filter(|it| it["type"] == "acted").collect();
        assert!(acted.iter().all(|event| (event["seat"] == 0) == (event["by"] == "bot")));
    }
}

#[test]
fn a_game_ends_when_its_last_person_resigns() {
    let node = Node::start();
    for title in TITLES {
        let table =
            Table::seat(&node, settings(title, json!({"seats": 3, "bots": ["random", "greedy"]})));
        let over = resign(&table, 0);
        assert_eq!(
            (&over["ending"], &over["results"][0]["rank"]),
            (&json!("resignation"), &json!(3))
        );
    }
}

#[test]
fn an_open_game_expires_once_nothing_has_happened_in_it_for_long_enough() {
    let node = Node::builder().flags(&["--open-game-seconds", "2"]).start();
    let [host, guest, absent] = ["Host", "Guest", "Absent"].map(|name| node.register(name));
    let started = Table::of(vec![host.clone()], settings(TITLES[0], json!({"bots": ["greedy"]})));
    let more = json!({"seats": 3, "reserved": [{"seat": 2, "player": absent.id}]});
    let assert_expires = |table: &Table| {
        let game = game_when(table, "the game expires", |game| game["status"] == "aborted");
        let [.., before, last] = &events(table)[..] else { panic!("too few events") };
        assert_eq!((&last["reason"], seq(last)), (&json!("expired"), seq(&game)));
        assert!(millis(&last["at"]) - millis(&before["at"]) >= 2000);
        host.get(&table.path("/export")).ok();
    };
    // If the machine stalls the guest for so long that their game expires, the test starts over.
    eventually("a game whose guest comes and goes outlives a younger one", || {
        let [busy, idle] =
            TITLES.map(|title| Table::of(vec![host.clone()], settings(title, more.clone())));
        let mut routes = ["/join", "/leave"].into_iter().cycle();
        let last_reply = eventually("either game expires", || {
            let idle_has_expired = idle.game()["status"] == "aborted";
            let reply = guest.post(&busy.path(routes.next().unwrap()), json!({}));
            (idle_has_expired || reply.status != 200).then_some(reply)
        });
        assert_expires(&idle);
        assert_expires(&busy);
        if last_reply.status == 200 {
            return Some(());
        }
        last_reply.problem(409, "game_over");
        None
    });
    assert_eq!((inbox(&absent), started.game()["status"].take()), (json!([]), json!("playing")));
}

#[test]
fn an_operator_gives_a_new_token_to_a_player_who_lost_theirs() {
    let node = Node::start();
    let players = ["Ada", "Twin", "Twin"].map(|name| node.register(name));
    let mut table = Table::of(players[..2].to_vec(), settings(TITLES[0], json!({})));
    players[0].revoke();
    let token = |args: &[&str]| {
        let output = node.run(&[&["token"], args].concat());
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code(), out, err)
    };
    let (code, printed, _) = token(&["Ada"]);
    assert_eq!(code, Some(0));
    table.players[0] = players[0].with_token(printed.trim());
    assert_eq!(table.step(&mut Chooser::new(1)).unwrap()["event"]["seat"], 0);

    let report: Value = serde_json::from_str(&token(&[&players[2].id, "--json"]).1).unwrap();
    for twin in [&players[2], &node.anonymous().with_token(report["token"].as_str().unwrap())] {
        assert_eq!(twin.get("/v1/me").ok()["id"], players[2].id);
    }
    for (asked, cause) in [("Twin", &*players[1].id), ("Eve", "Eve"), (&table.id, "no player")] {
        let (code, printed, said) = token(&[asked]);
        assert_eq!((code, &*printed), (Some(2), ""));
        assert!(said.contains(cause), "{said}");
    }
}
