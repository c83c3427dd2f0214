//! Creating, finding, joining, leaving and calling off a tournament.

use super::*;
use crate::harness::together;

#[test]
fn settings_that_a_tournament_cannot_have_are_named() {
    let node = Node::builder().rate_limited().start();
    let host = node.register("Host");
    let game = |changes| json!({"game": with(clocked(), changes)});
    let sound = json!({"name": "Cup", "format": "swiss", "rounds": 3, "game": clocked()});
    for (change, cause) in [
        (json!({"rounds": null}), "`rounds`: a Swiss needs 1 to 20"),
        (json!({"rounds": 21}), "`rounds`: a Swiss needs 1 to 20"),
        (json!({"format": "round_robin"}), "`rounds`: only a Swiss"),
        (json!({"format": "knockout"}), "`format`"),
        (json!({"name": "a\0b"}), "`name`"),
        (json!({"name": "x".repeat(65)}), "`name`"),
        (game(json!({"clock": null})), "`game.clock`"),
        (game(json!({"seed": "5eed".repeat(16)})), "`game.seed`"),
        (game(json!({"bots": ["greedy"]})), "`game.bots`"),
        (game(json!({"seats": 5})), "in `game`, `seats`"),
        (
            with(game(json!({"visibility": "private"})), json!({"visibility": "public"})),
            "`game.visibility`",
        ),
    ] {
        let problem =
            host.post("/v1/tournaments", with(sound.clone(), change)).problem(400, "invalid_field");
        assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
    }
    host.post("/v1/tournaments", with(sound.clone(), json!({"game": rated()})))
        .problem(403, "account_required");
    assert_eq!(host.get("/v1/tournaments").ok()["tournaments"], json!([]));

    (0..20).for_each(|_| drop(host.post("/v1/tournaments", sound.clone()).expect(201)));
    host.post("/v1/tournaments", sound).problem(429, "quota_exceeded");
}

#[test]
fn only_the_host_starts_or_aborts_and_each_refusal_says_why() {
    let node = Node::start();
    let [host, ada, ben, cy] = ["Host", "Ada", "Ben", "Cyd"].map(|name| node.register(name));
    let event = Event::open(&host, std::slice::from_ref(&ada), json!({}));
    let ask = |player: &Client, route| player.post(&event.at(route), json!({}));
    ask(&host, "/start").problem(409, "too_few_players");
    ask(&ben, "/leave").problem(403, "not_entered");
    host.put(&format!("/v1/me/blocks/{}", cy.id), json!({})).expect(204);
    ask(&cy, "/join").problem(403, "blocked");
    ask(&ben, "/join").ok();
    for route in ["/start", "/abort"] {
        ask(&ada, route).problem(403, "not_host");
    }
    ada.post(&event.at("/leave"), json!({"player": ben.id})).problem(403, "not_host");

    let game = event.host.post(&event.at("/start"), json!({})).ok()["games"][0]["id"].take();
    let game = format!("/v1/games/{}", game.as_str().unwrap());
    ask(&host, "/join").problem(409, "tournament_started");
    host.post(&format!("{game}/abort"), json!({})).problem(409, "game_in_tournament");
    assert_eq!(ask(&host, "/abort").ok()["status"], "aborted");
    assert_eq!(ada.get(&game).ok()["status"], "aborted");
    ask(&host, "/start").problem(409, "tournament_over");
    ask(&ada, "/leave").problem(409, "tournament_over");
}

#[test]
fn a_rated_tournament_asks_for_accounts_and_its_games_outlast_an_abort() {
    let node = Node::start();
    let [host, ada, ben] = ["Host", "Ada", "Ben"].map(|name| account(&node, name));
    let event = Event::open(&host, &[ada.clone(), ben.clone()], json!({"game": rated()}));
    node.register("Guest").post(&event.at("/join"), json!({})).problem(403, "account_required");
    host.post(&event.at("/start"), json!({})).ok();
    let game = host.post(&event.at("/abort"), json!({})).ok()["games"][0].take();
    assert_eq!(game["status"], "playing");
    event.decide(&game);
    changes(&event.table(&game));
    let view = event.when(|it| it["games"][0]["status"] == "finished");
    assert_eq!(
        (&view["status"], event.standing(&view, "points")),
        (&json!("aborted"), json!([1.0, 0.0]))
    );

    let game = with(clocked(), json!({"rating_range": {"min": 1600}}));
    let masters = Event::open(&host, &[ada], json!({"game": game}));
    ben.post(&masters.at("/join"), json!({})).problem(403, "rating_out_of_range");
}

#[test]
fn every_request_is_safe_to_repeat_on_any_node() {
    let node = Node::start();
    let nodes = [&node, &node.sibling()];
    let [host, ada, ben] = ["Host", "Ada", "Ben"].map(|name| node.register(name));
    let body = json!({"name": "Cup", "format": "swiss", "rounds": 2, "game": clocked()});
    let keyed = host.with_key("cup");
    let created =
        together(4, |at| keyed.at(nodes[at % 2]).post("/v1/tournaments", body.clone()).expect(201));
    assert!(created.iter().all(|it| *it == created[0]));
    keyed
        .post("/v1/tournaments", with(body, json!({"rounds": 3})))
        .problem(422, "idempotency_key_reused");

    let path = format!("/v1/tournaments/{}", created[0]["id"].as_str().unwrap());
    let ask = |player: &Client, route| player.post(&format!("{path}/{route}"), json!({})).ok();
    ask(&ada.with_key("in"), "join");
    assert_eq!(ask(&ada, "leave"), ask(&ada, "leave"));
    assert_eq!(
        ask(&ada.with_key("in"), "join")["joined"],
        false,
        "a late retry does not join again"
    );
    together(4, |at| ask(&[&ada, &ben][at / 2].at(nodes[at % 2]), "join"));
    for started in together(4, |at| ask(&host.at(nodes[at % 2]), "start")) {
        assert_eq!((&started["player_count"], items(&started["games"]).len()), (&json!(2), 1));
    }
    assert_eq!(node.database().query("SELECT FROM games").len(), 1);
}

#[test]
fn a_rush_fills_a_round_robin_and_no_more() {
    let node = Node::start();
    let event = Event::open(&node.register("Host"), &[], json!({}));
    let replies = together(24, |_| node.register("Player").post(&event.at("/join"), json!({})));
    let full = replies.iter().filter(|reply| reply.body["code"] == "tournament_full");
    assert_eq!((full.count(), &event.view()["player_count"]), (4, &json!(20)));
    let games = event.host.post(&event.at("/start"), json!({})).ok()["games"].take();
    assert_eq!(column(&games, "status"), ["playing"; 190]);
}

#[test]
fn a_private_tournament_and_its_games_are_seen_only_by_its_invite() {
    let node = Node::start();
    let event = Event::started(&node, 3, json!({"visibility": "private"}));
    let (view, stranger) = (event.play_out(), node.register("Stranger"));
    let game = event.table(&view["games"][0]);
    let by_invite = format!("?invite={}", view["invite"].as_str().unwrap());
    for path in [
        event.at(""),
        event.at("/export"),
        event.at("/standings.csv"),
        game.path(""),
        game.path("/replay"),
    ] {
        for query in ["", "?invite=guess"] {
            stranger.get(&format!("{path}{query}")).problem(404, "not_found");
        }
        node.anonymous().get(&format!("{path}{by_invite}")).ok();
    }
    for route in ["/join", "/leave", "/start", "/abort"] {
        stranger.post(&event.at(route), json!({})).problem(404, "not_found");
    }
    let of_host = format!("/v1/tournaments?player={}", event.host.id);
    assert_eq!(stranger.get(&of_host).ok()["tournaments"], json!([]));
    assert_eq!(stranger.get("/v1/games").ok()["games"], json!([]));
    assert_eq!(column(&event.players[0].get(&of_host).ok()["tournaments"], "joined"), [true]);
}

#[test]
fn the_list_is_filtered_and_paged() {
    let node = Node::start();
    let [host, ada] = ["Host", "Ada"].map(|name| node.register(name));
    Event::open(&host, std::slice::from_ref(&ada), json!({"name": "First"}));
    let game = with(clocked(), json!({"title": "adventure_land"}));
    let second = Event::open(&host, &[], json!({"name": "Second", "game": game}));
    host.post(&second.at("/abort"), json!({})).ok();
    let list = |query: &str| node.anonymous().get(&format!("/v1/tournaments?{query}")).ok();
    let next = format!("cursor={}", list("limit=1")["next_cursor"].as_str().unwrap());
    for (query, names) in [
        ("", &["Second", "First"][..]),
        ("status=open", &["First"]),
        ("title=adventure_land", &["Second"]),
        (&format!("player={}", ada.id), &["First"]),
        (&next, &["First"]),
    ] {
        assert_eq!(column(&list(query)["tournaments"], "name"), names, "{query}");
    }
    assert_eq!(node.anonymous().get(&second.path).ok().get("invite"), None);
}
