use serde_json::{Value, json};

use crate::conformance::vectors;
use crate::*;

const NOW: Timestamp = Timestamp::from_millis(0);

fn seed(byte: u8) -> Seed {
    Seed::from_bytes([byte; 32])
}

fn player(seat: u8) -> PlayerId {
    PlayerId::from_bytes([seat; 16])
}

fn start(settings: Value) -> Game {
    let (id, new) = (GameId::from_bytes([9; 16]), NewGame::read(settings).unwrap());
    let (mut game, _) = Game::create(id, player(0), new, seed(7), NOW).unwrap();
    for seat in 1..game.settings().seats {
        game.record(NOW, game.join(player(seat), None, None).unwrap()).unwrap();
    }
    game
}

/// The parts of the API's game document that a position is made from.
fn document(game: &Game, viewer: Viewer) -> Value {
    let players = game
        .places()
        .map(|(seat, place)| json!({"seat": seat, "resigned": place.resigned.is_some()}));
    let mut document = json!({
        "rules_version": game.created().rules_version, "status": game.status(),
        "waiting_on": game.waiting_on(), "state": game.state(viewer),
        "players": players.collect::<Value>(), "ending": game.ending(), "results": game.results(),
    });
    document.as_object_mut().unwrap().append(json!(game.settings()).as_object_mut().unwrap());
    document
}

fn code<T>(result: Result<T, Refusal>) -> &'static str {
    result.map_or_else(|refusal| refusal.reason().code, |_| "accepted")
}

fn first_seat(position: &Position) -> Seat {
    position.waiting_on().iter().next().unwrap()
}

#[test]
fn a_seeded_position_plays_exactly_as_the_logged_game() {
    for title in TitleId::ALL {
        let mut game = start(json!({"title": title, "seats": 3, "ruleset": "rulebook"}));
        let mut position = Position::deal(game.settings(), seed(7));
        while let Some(seat) = game.waiting_on().iter().next() {
            assert_eq!(position.legal_actions(seat), game.legal_actions(seat));
            assert_eq!(position.results(), None);
            let action = position.bot_action(Bot::Greedy, seat, seed(1)).unwrap();
            let events = game.record(NOW, game.act(seat, By::Player, action, None).unwrap());
            assert_eq!(position.apply(seat, action).unwrap(), events.unwrap()[0].outcomes);
            assert_eq!(Some(position.view(Viewer::Seat(seat))), game.state(Viewer::Seat(seat)));
        }
        assert_eq!(position.results().as_deref(), game.results());
        let served = Position::from_view(&document(&game, Viewer::Spectator), seed(1)).unwrap();
        assert!(served.is_over() && served.table == position.table);
    }
}

#[test]
fn a_redeal_and_a_served_view_give_the_same_future_whatever_the_secrets() {
    for vector in vectors::all().step_by(3) {
        let (game, _) = vector.start();
        let mut redealt = game.position().unwrap();
        let viewer = Viewer::Seat(first_seat(&redealt));
        redealt.redeal(viewer, seed(1));
        let mut served = Position::from_view(&document(&game, viewer), seed(1)).unwrap();
        assert!(Some(&served.table) != game.table());
        while let Some(seat) = served.waiting_on().iter().next() {
            let action = served.bot_action(Bot::Greedy, seat, seed(2)).unwrap();
            assert_eq!(served.apply(seat, action).unwrap(), redealt.apply(seat, action).unwrap());
        }
    }
}

#[test]
fn a_playout_follows_from_its_seed() {
    let position = start(json!({"title": "dragonwood"})).position().unwrap();
    for bot in [Bot::Random, Bot::Greedy] {
        let [first, again, other] = [1, 1, 2].map(|byte| {
            let mut position = position.clone();
            position.play_out(bot, seed(byte));
            assert!(position.results().is_some() && position.table.ending().is_some());
            position.view(Viewer::All)
        });
        assert!(first == again && first != other);
    }
}

#[test]
fn a_short_playout_stops_after_its_turns() {
    let mut position = start(json!({"title": "adventure_land"})).position().unwrap();
    position.play_turns(Bot::Greedy, 6, seed(1));
    let state = json!(position.view(Viewer::All));
    assert_eq!((&state["turn"]["number"], position.is_over()), (&json!(7), false));
    assert_eq!(json!(position.scores()), json!([0, 1].map(|i| &state["players"][i]["score"])));
}

#[test]
fn a_position_knows_of_resignations_and_aborts() {
    let mut game = start(json!({"title": "adventure_land", "seats": 3}));
    let both = |game: &Game| {
        let served = Position::from_view(&document(game, Viewer::Spectator), seed(1));
        [game.position().unwrap(), served.unwrap()]
    };
    game.record(NOW, game.resign(player(2)).unwrap()).unwrap();
    for mut position in both(&game) {
        position.play_out(Bot::Greedy, seed(1));
        let result = &position.results().unwrap()[2];
        assert_eq!((result.rank, result.resigned), (3, true));
    }

    let playing = game.position().unwrap();
    let seat = first_seat(&playing);
    let action = playing.legal_actions(seat)[0].action;
    for entry in [game.resign(player(0)), game.abort_by_operator()] {
        let mut over = game.clone();
        over.record(NOW, entry.unwrap()).unwrap();
        for mut position in both(&over) {
            position.play_out(Bot::Greedy, seed(1));
            assert_eq!(position.results().as_deref(), over.results());
            assert!(position.waiting_on().is_empty() && position.legal_actions(seat).is_empty());
            assert_eq!(code(position.bot_action(Bot::Greedy, seat, seed(1))), "game_over");
            assert_eq!(code(position.apply(seat, action)), "game_over");
        }
    }
}

#[test]
fn a_document_that_is_not_of_a_table_is_refused() {
    let served = document(&start(json!({"title": "dragonwood"})), Viewer::Spectator);
    for (pointer, value, expected) in [
        ("/state", json!(null), "the game has not started"),
        ("/rules_version", json!(99), "rules version 99 is unknown"),
        ("/waiting_on", json!([]), "`waiting_on`"),
        ("/state/landscape/0", json!("kraken"), "`state.landscape[0]`"),
        ("/state/players/0/score", json!(50), "scores"),
    ] {
        let mut changed = served.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        let refusal = Position::from_view(&changed, seed(1)).err().unwrap().to_string();
        assert!(refusal.contains(expected), "{pointer}: {refusal}");
    }
}
