//! What a rated game must be, and who may play in one.

use super::*;
use crate::harness::Chooser;

#[test]
fn settings_that_would_let_a_creator_cheat_are_refused_with_the_reason() {
    let node = Node::start();
    let ada = account(&node, "Ada");
    for (change, reason) in [
        (json!({"visibility": "private"}), "`visibility`: a rated game is public"),
        (json!({"clock": null}), "`clock`: a rated game needs a clock"),
        (json!({"seed": "5eed".repeat(16)}), "`seed`: a rated game has a drawn seed"),
        (json!({"first_seat": 0}), "`first_seat`: a rated game draws"),
        (json!({"options": {"dragon_spell": true}}), "`options`"),
        (json!({"rating_range": {"min": 1600, "max": 1500}}), "`min` is above `max`"),
        (json!({"rating_range": {"min": 10001}}), "-10000 to 10000"),
    ] {
        let problem = ada.post("/v1/games", with(rated(), change)).problem(400, "invalid_field");
        assert!(problem["detail"].as_str().unwrap().contains(reason), "{problem}");
    }
    assert_eq!(ada.get("/v1/games").ok()["games"], json!([]));
}

#[test]
fn only_accounts_play_and_whoever_joins_sees_that_it_is_rated() {
    let node = Node::start();
    let (ada, guest) = (account(&node, "Ada"), node.register("Guest"));
    guest.post("/v1/games", rated()).problem(403, "account_required");
    let reserved = json!({"reserved": [{"seat": 1, "player": guest.id}]});
    ada.post("/v1/games", with(rated(), reserved)).problem(403, "account_required");

    let table = Table::of(vec![ada.clone()], rated());
    assert_eq!(guest.get(&table.path("")).ok()["rated"], true);
    assert_eq!(guest.get("/v1/games?status=open").ok()["games"][0]["rated"], true);
    guest.post(&table.path("/join"), json!({})).problem(403, "account_required");
    ada.post(&table.path("/reserve"), json!({"player": guest.id})).problem(403, "account_required");
    // Nothing is at stake yet.
    ada.post(&table.path("/abort"), json!({})).ok();
}

#[test]
fn in_play_only_the_operator_aborts_and_then_it_does_not_count() {
    let node = Node::start();
    let [host, ada, ben] = ["Host", "Ada", "Ben"].map(|name| account(&node, name));
    let settings = with(rated(), json!({"host_plays": false}));
    let table = Table::of(vec![host.clone(), ada.clone(), ben.clone()], settings);
    host.post(&table.path("/abort"), json!({})).problem(403, "game_rated");
    assert!(node.run(&["abort", &table.id]).status.success());
    assert_eq!(table.game()["status"], "aborted");

    changes(&won_by_first(&[&ada, &ben]));
    assert_eq!(ada.get(&format!("/v1/players/{}", ada.id)).ok()["ratings"][0]["games"], 1);
    assert_eq!(table.game().get("rating_changes"), None);
}

#[test]
fn a_rematch_is_rated_and_a_fork_or_an_import_is_not() {
    let node = Node::start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| account(&node, name));
    let table = won_by_first(&[&ada, &ben]);
    changes(&table);
    assert_eq!(ben.post(&table.path("/rematch"), json!({})).expect(201)["rated"], true);
    let fork = ada.post(&table.path("/fork"), json!({"at": 3, "seat": 0})).expect(201);
    assert_ne!(fork["rated"], true);

    let export = ada.get(&table.path("/export")).ok();
    assert_eq!(export["format"], "fogwood-game/2");
    let import = ada.post("/v1/imports", export).expect(201);
    let import = ada.get(&format!("/v1/games/{}", import["id"].as_str().unwrap())).ok();
    assert_eq!(import.get("rating_changes"), None);
    assert!(node.run(&["rebuild"]).status.success());
    assert_eq!(column(&ada.get("/v1/leaderboards/dragonwood").ok()["people"], "games"), [1, 1]);
}

#[test]
fn a_range_of_ratings_admits_those_in_it_and_the_hosts_guests() {
    let node = Node::start();
    let [ada, ben, cy, host] = ["Ada", "Ben", "Cyd", "Host"].map(|name| account(&node, name));
    changes(&won_by_first(&[&ada, &ben]));
    let settings = json!({"seats": 4, "rating_range": {"min": 1500, "max": 1600}});
    let table = Table::of(vec![host.clone()], with(clocked(), settings));
    assert_eq!(ada.get("/v1/games?status=open").ok()["games"][0]["rating_range"]["max"], 1600);
    for (player, rating) in [(&ada, 1658), (&ben, 1342)] {
        let problem =
            player.post(&table.path("/join"), json!({})).problem(403, "rating_out_of_range");
        let detail = format!("at least 1500 and at most 1600, and yours is {rating}");
        assert!(problem["detail"].as_str().unwrap().ends_with(&detail), "{problem}");
    }
    cy.post(&table.path("/join"), json!({})).ok();
    host.post(&table.path("/reserve"), json!({"player": ada.id})).ok();
    ada.post(&table.path("/join"), json!({})).ok();
}

#[test]
fn programs_and_built_in_bots_are_listed_apart_from_people() {
    let node = Node::start();
    let ada = account(&node, "Ada");
    let robot =
        node.anonymous().post("/v1/players", json!({"name": "Robot", "kind": "bot"})).expect(201);
    let robot = node.anonymous().with_token(robot["token"].as_str().unwrap());
    robot
        .put("/v1/me/account", json!({"handle": "robot", "password": "maple kettle orbit walrus"}))
        .ok();
    let settings = json!({"title": "adventure_land", "seats": 4, "bots": ["random", "random"]});
    let table = Table::of(vec![ada.clone(), robot], with(rated(), settings));
    table.play_out(&mut Chooser::new(1));
    assert_eq!(column(&changes(&table), "seat"), [0, 1, 2, 3]);

    let board = ada.get("/v1/leaderboards/adventure_land").ok();
    assert_eq!(column(&board["people"], "handle"), ["ada_1"]);
    let mut programs = column(&board["programs"], "name");
    programs.sort_by_key(Value::to_string);
    assert_eq!(programs, ["Robot", "random bot"]);
    assert_eq!(column(&board["programs"], "games"), [1, 1]);
    assert_eq!(ada.get("/v1/leaderboards/dragonwood").ok()["people"], json!([]));
    assert_eq!(
        items(&ada.get("/v1/leaderboards/adventure_land?limit=1").ok()["programs"]).len(),
        1
    );
}
