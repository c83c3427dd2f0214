//! Filling and freeing seats, starting and aborting.

use serde_json::{Value, json};

use super::{assert_has, each, events, ids, open, people};
use crate::harness::{Client, Node, Reply, Table, together, until_a_race_is_lost};

const INBOX: &str = "/v1/me/games?waiting=true";

#[track_caller]
fn ask(table: &Table, player: &Client, route: &str) -> Reply {
    player.send("POST", &table.path(route), "")
}

#[track_caller]
fn ask_for(table: &Table, player: &Client, route: &str, seat: u8) -> Reply {
    player.post(&table.path(route), json!({"seat": seat}))
}

fn last_event(table: &Table) -> Value {
    events(table).as_array_mut().unwrap().pop().unwrap()
}

#[test]
fn players_take_the_seat_they_ask_for_or_the_lowest_and_the_last_starts_the_game() {
    let node = Node::start();
    let [ada, ben, cy, di] = people(&node);
    let table = open(&ada, json!({"seats": 3}));
    ask(&table, &ada, "/join").problem(409, "already_joined");
    ask_for(&table, &ben, "/join", 0).problem(409, "seat_taken");
    ask_for(&table, &ben, "/join", 3).problem(400, "invalid_field");
    assert_has(&ask_for(&table, &ben, "/join", 2).ok(), json!({"you": 2, "status": "open"}));
    let game = ask(&table, &cy, "/join").ok();
    assert_has(&game, json!({"you": 1, "status": "playing"}));
    assert_eq!(each(&game["players"], "name"), json!(["Ada", "Cy", "Ben"]));
    assert_eq!(ask(&table, &di, "/join").problem(409, "game_full")["seq"], game["seq"]);
    ask(&table, &ben, "/leave").problem(409, "already_started");
}

#[test]
fn of_those_who_race_for_the_seats_each_seat_goes_to_one() {
    until_a_race_is_lost(|node, sibling| {
        let table = open(&node.register("Ada"), json!({"seats": 4}));
        let racers: Vec<_> =
            (0..8).map(|number| [node, sibling][number % 2].register("Racer")).collect();
        let replies = together(racers.len(), |number| ask(&table, &racers[number], "/join"));
        let (game, mut seated) = (table.game(), 0);
        for (racer, reply) in racers.iter().zip(replies) {
            if let Some(seat) = reply.body["you"].as_u64() {
                assert_eq!(game["players"][seat as usize]["id"], racer.id);
                seated += 1;
            } else {
                reply.problem(409, "game_full");
            }
        }
        assert_eq!((seated, &game["status"], &game["seq"]), (3, &json!("playing"), &json!(5)));
    });
}

#[test]
fn a_player_can_leave_an_open_game_and_only_its_host_can_remove_one() {
    let node = Node::start();
    let [ada, ben, cy] = people(&node);
    let table = open(&ada, json!({"seats": 4}));
    ask(&table, &ben, "/leave").problem(403, "not_seated");
    ask(&table, &ben, "/join").ok();
    ask(&table, &cy, "/join").ok();
    ask_for(&table, &ben, "/leave", 2).problem(403, "not_host");
    ask(&table, &ada, "/leave").problem(409, "host_cannot_leave");
    ask_for(&table, &ada, "/leave", 3).problem(409, "seat_empty");

    assert_has(&ask(&table, &ben, "/leave").ok(), json!({"you": null, "invite": null}));
    assert_has(&last_event(&table), json!({"type": "left", "reason": "left", "caused_by": ben.id}));
    assert_eq!(each(&ask_for(&table, &ada, "/leave", 2).ok()["players"], "id"), json!([ada.id]));
    assert_has(
        &last_event(&table),
        json!({"reason": "removed", "player": cy.id, "caused_by": ada.id}),
    );
    assert_eq!(ids(&cy, "/v1/me/games"), json!([]));
    assert_eq!(ask(&table, &cy, "/join").ok()["you"], 1);
}

#[test]
fn a_reserved_seat_is_for_its_player_alone_who_finds_it_in_their_inbox_and_may_decline() {
    let node = Node::start();
    let [ada, ben, cy, di] = people(&node);
    let reserved = json!([{"seat": 1, "player": cy.id}, {"seat": 2, "player": ben.id}]);
    let table = open(&ada, json!({"seats": 3, "reserved": reserved}));
    ask(&table, &di, "/join").problem(409, "game_full");
    ask_for(&table, &ben, "/join", 1).problem(409, "seat_reserved");
    ask(&table, &ada, "/bots").problem(409, "game_full");
    assert_eq!([&ben, &cy].map(|guest| ids(guest, INBOX)), [json!([table.id]), json!([table.id])]);

    assert_eq!(ask(&table, &ben, "/join").ok()["you"], 2);
    assert_eq!(ask(&table, &cy, "/leave").ok()["invited"], json!([]));
    assert_has(&last_event(&table), json!({"type": "left", "reason": "declined", "seat": 1}));
    assert_eq!([&ben, &cy].map(|guest| ids(guest, INBOX)), [json!([]), json!([])]);
    assert_has(&ask(&table, &di, "/join").ok(), json!({"you": 1, "status": "playing"}));
}

#[test]
fn without_auto_start_a_full_game_waits_for_its_host() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let table = open(&ada, json!({"auto_start": false, "ruleset": "rulebook", "first_seat": 1}));
    ask(&table, &ada, "/start").problem(409, "game_not_full");
    assert_eq!(ask(&table, &ben, "/join").ok()["status"], "open");
    ask(&table, &ben, "/start").problem(403, "not_host");
    assert_has(&ask(&table, &ada, "/start").ok(), json!({"status": "playing", "waiting_on": [1]}));
    assert_has(&last_event(&table), json!({"type": "started", "caused_by": ada.id}));
    ask(&table, &ada, "/start").problem(409, "already_started");
}

#[test]
fn bots_take_the_last_seats_in_order_all_at_once_or_not_at_all() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let table = open(&ada, json!({"seats": 4, "bots": ["random", "greedy"]}));
    assert_eq!(each(&table.game()["players"], "seat"), json!([0, 2, 3]));
    assert_eq!(each(&table.game()["players"], "bot"), json!([null, "random", "greedy"]));

    let table = open(&ada, json!({"seats": 4}));
    let add =
        |player: &Client, bots: Value| player.post(&table.path("/bots"), json!({"bots": bots}));
    add(&ben, json!(["random"])).problem(403, "not_host");
    add(&ada, json!([])).problem(400, "invalid_field");
    add(&ada, json!(vec!["random"; 4])).problem(409, "game_full");
    assert_eq!(each(&add(&ada, json!(["random"])).ok()["players"], "seat"), json!([0, 3]));
    let game = ask(&table, &ada, "/bots").ok();
    assert_eq!(each(&game["players"], "bot"), json!([null, "greedy", "greedy", "random"]));
    assert_eq!(game["status"], "playing");
}

#[test]
fn a_host_who_plays_can_abort_only_while_the_game_is_open() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let table = open(&ada, json!({}));
    ask(&table, &ben, "/abort").problem(403, "not_host");
    assert_has(&ask(&table, &ada, "/abort").ok(), json!({"status": "aborted", "results": null}));
    assert_has(
        &last_event(&table),
        json!({"type": "aborted", "reason": "host", "caused_by": ada.id}),
    );
    ask(&table, &ben, "/join").problem(409, "game_over");
    for route in ["/abort", "/start", "/bots", "/leave"] {
        ask(&table, &ada, route).problem(409, "game_over");
    }

    let started = Table::of(vec![ada.clone(), ben], json!({"title": "dragonwood"}));
    ask(&started, &ada, "/abort").problem(403, "not_organiser");
}

#[test]
fn an_organiser_sees_what_a_spectator_sees_and_can_abort_a_game_in_play() {
    let node = Node::start();
    let [ada, ben, cy] = people(&node);
    let table =
        Table::of(vec![ada.clone(), ben, cy], json!({"title": "dragonwood", "host_plays": false}));
    let mut game = table.game();
    assert_has(&game, json!({"status": "playing", "you": null, "host": ada.id}));
    assert_eq!(each(&game["players"], "name"), json!(["Ben", "Cy"]));
    game.as_object_mut().unwrap().remove("invite").unwrap();
    assert_eq!(game, node.anonymous().get(&table.path("")).ok());
    assert_eq!(events(&table), node.anonymous().get(&table.path("/events")).ok()["events"]);
    ada.get(&table.path("/actions")).problem(403, "not_seated");
    ada.get(&table.path("/replay?as=all")).problem(403, "view_forbidden");

    let ended = ask(&table, &ada, "/abort").ok();
    assert_has(&ended, json!({"status": "aborted", "waiting_on": []}));
    assert_eq!(node.anonymous().get(&table.path("/export")).ok()["seed"], ended["seed"]);
}

#[test]
fn an_organiser_who_takes_a_seat_cannot_abort_to_escape_a_loss() {
    let node = Node::start();
    let [ada, ben] = people(&node);
    let table =
        Table::of(vec![ada.clone(), ben], json!({"title": "dragonwood", "host_plays": false}));
    assert_eq!(ask(&table, &ada, "/join").ok()["status"], "playing");
    ask(&table, &ada, "/abort").problem(403, "not_organiser");
}
