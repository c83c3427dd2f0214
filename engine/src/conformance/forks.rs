//! Forks, and the entropy that a host adds: the ways into a game's deal beside its seed and joins.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    Bot, By, Documents, Entry, Event, Export, Game, GameId, Hash, NewGame, PlayerId, Review, Seat,
    Seed, Signer, Timestamp, TitleId, Trust, Viewer,
};

const HOST: PlayerId = PlayerId::from_bytes([1; 16]);
const NOW: Timestamp = Timestamp::from_millis(0);

fn create(new: NewGame, seed: u8) -> (Game, Vec<Event>) {
    Game::create(GameId::from_bytes([seed; 16]), HOST, new, Seed::from_bytes([seed; 32]), NOW)
        .unwrap()
}

/// The host sits at seat 0, and `greedy` in the others.
fn against_bots(mut settings: Value, seats: usize) -> (Game, Vec<Event>) {
    (settings["seats"], settings["bots"]) = (json!(seats), json!(vec![Bot::Greedy; seats - 1]));
    create(NewGame::read(settings).unwrap(), 2)
}

/// A fork that has started.
fn fork(game: &Game, seat: Seat, seed: u8) -> (Game, Vec<Event>) {
    create(game.fork(HOST, seat, None).unwrap(), seed)
}

/// Plays `greedy`'s next action, unless the game is over.
fn step(game: &mut Game) -> Option<Vec<Event>> {
    let seat = game.waiting_on().iter().next()?;
    let action = Bot::Greedy.choose(game.perspective(seat, [3; 32]).unwrap());
    let by = if game.bot_at(seat).is_some() { By::Bot } else { By::Player };
    Some(game.record(NOW, game.act(seat, by, action, None).unwrap()).unwrap())
}

fn play_out(game: &mut Game, events: &mut Vec<Event>) {
    events.extend(std::iter::from_fn(|| step(game)).flatten());
}

fn export(game: &Game, events: &[Event]) -> String {
    let export = Export::new(game, events, BTreeMap::new(), &Signer::from_bytes([4; 32])).unwrap();
    serde_json::to_string(&export).unwrap()
}

fn verifies(export: &str) -> bool {
    let document = Documents::new(export.as_bytes()).next().unwrap();
    document.verify(&Trust::default()).unwrap().failures.is_empty()
}

fn forks_from_every_position(ruleset: &str, seats: usize) {
    for title in TitleId::ALL {
        let (mut parent, _) = against_bots(json!({"title": title, "ruleset": ruleset}), seats);
        for seat in Seat::all(seats as u8).cycle() {
            let (viewer, place) = (Viewer::Seat(seat), format!("{title} at {}", parent.seq()));
            let (mut game, mut events) = fork(&parent, seat, 5);
            assert_eq!(game.state(viewer), parent.state(viewer), "{place}");
            assert_eq!(game.waiting_on(), parent.waiting_on(), "{place}");
            assert_eq!(
                game.legal_actions(seat),
                parent.table().unwrap().legal_actions(seat),
                "{place}"
            );

            // The parent's secrets leave no trace, and the fork's own seed decides the deal.
            let (twin, _) = fork(&parent.with_other_secrets(viewer, [6; 32]).unwrap(), seat, 5);
            assert!(twin.hash() == game.hash() && twin.table() == game.table(), "{place}");
            let is_early = parent.turn().unwrap().number < 20;
            assert!(!is_early || fork(&parent, seat, 7).0.table() != game.table(), "{place}");

            play_out(&mut game, &mut events);
            assert!(verifies(&export(&game, &events)), "{place}");
            if step(&mut parent).is_none() || parent.status().is_over() {
                break;
            }
        }
        assert!(parent.fork(HOST, Seat::default(), None).is_err());
    }
}

#[test]
fn every_position_of_two_seats_forks_into_a_game_that_verifies() {
    forks_from_every_position("house", 2);
}

#[test]
fn every_position_of_three_seats_forks_into_a_game_that_verifies() {
    forks_from_every_position("rulebook", 3);
}

#[test]
fn every_position_of_four_seats_forks_into_a_game_that_verifies() {
    forks_from_every_position("house", 4);
}

#[test]
fn only_its_seat_sees_where_a_fork_began_until_it_is_over() {
    for title in TitleId::ALL {
        let (mut parent, _) = against_bots(json!({"title": title}), 3);
        (0..30).for_each(|_| drop(step(&mut parent)));
        let [other, seat] = [0, 2].map(|number| Seat::new(number).unwrap());
        let (mut game, mut events) = fork(&parent, seat, 5);
        let (first, known) = (events[0].clone(), json!(parent.state(Viewer::Seat(seat))));
        let seen = |game: &Game| {
            [Viewer::Seat(seat), Viewer::Seat(other), Viewer::Spectator]
                .map(|viewer| json!(first.seen_by(game.sight(viewer)))["fork"]["state"].clone())
        };
        assert_eq!(seen(&game), [known.clone(), Value::Null, Value::Null]);
        play_out(&mut game, &mut events);
        assert_eq!(seen(&game), [(); 3].map(|()| known.clone()));
    }
}

#[test]
fn a_fork_is_reviewed_from_where_it_began() {
    for title in TitleId::ALL {
        let (mut parent, _) = against_bots(json!({"title": title}), 2);
        (0..40).for_each(|_| drop(step(&mut parent)));
        let (mut game, mut events) = fork(&parent, Seat::default(), 5);
        let started = game.seq();
        events.extend(game.record(NOW, game.resign(HOST).unwrap()).unwrap());
        let review = Review::of(&game, &events, |_| {}).unwrap();
        assert!(review.chances.iter().map(|it| it.seq).eq([started, game.seq()]));
        assert!(review.chances[0].chances[0] != 0.5 && review.seats[0].luck == 0.0);
    }
}

/// A fork as a release wrote it. These never change.
#[derive(Deserialize)]
struct Frozen {
    seed: Seed,
    /// All dated 1 January 1970.
    entries: Vec<Map<String, Value>>,
    /// What the deal hid, by its pointer into the state.
    dealt: Map<String, Value>,
    /// The last event's.
    hash: Hash,
}

#[test]
fn frozen_forks_get_the_same_deals_and_hashes() {
    let mut titles = Vec::new();
    for line in include_str!("../../tests/vectors/forks.jsonl").lines() {
        let Frozen { seed, mut entries, dealt, hash } = serde_json::from_str(line).unwrap();
        let first = Entry::read(None, entries.remove(0)).unwrap();
        let (mut game, _) = Game::begin(seed, NOW, first).unwrap();
        let (title, mut state) = (game.settings().title, None);
        for entry in entries {
            game.fold(NOW, Entry::read(Some(title), entry).unwrap()).unwrap();
            state = state.or_else(|| game.state(Viewer::All));
        }
        let state = json!(state);
        for (pointer, value) in &dealt {
            assert_eq!(state.pointer(pointer), Some(value), "{pointer} of {}", game.id());
        }
        assert!(game.hash() == hash && game.status().is_over(), "{}", game.id());
        titles.push(title);
    }
    assert!(TitleId::ALL.iter().all(|title| titles.contains(title)));
}

#[test]
fn a_hosts_entropy_enters_the_key_once_and_in_the_order_of_the_log() {
    let open = || against_bots(json!({"title": TitleId::ALL[0], "auto_start": false}), 2);
    let started = |added: Option<&str>, starting: Option<&str>| {
        let (mut game, mut events) = open();
        if let Some(entropy) = added {
            let entry = game.add_entropy(HOST, entropy.to_owned()).unwrap();
            events.extend(game.record(NOW, entry).unwrap());
            let again = game.add_entropy(HOST, "more".to_owned()).unwrap_err();
            assert_eq!(again.reason().code, "entropy_already_added");
        }
        let entry = game.start(HOST, starting.map(str::to_owned)).unwrap();
        events.extend(game.record(NOW, entry).unwrap());
        (game, events)
    };
    let deal = |added, starting| started(added, starting).0.state(Viewer::All);
    assert_eq!(deal(Some("a"), None), deal(None, Some("a")));
    assert_ne!(deal(Some(""), None), deal(None, None));
    assert_ne!(deal(Some("a"), Some("b")), deal(Some("b"), Some("a")));

    let code =
        |game: &Game, player| game.add_entropy(player, String::new()).unwrap_err().reason().code;
    assert_eq!(code(&open().0, PlayerId::from_bytes([9; 16])), "not_seated");
    assert_eq!(code(&started(None, None).0, HOST), "already_started");

    let (mut game, mut events) = started(Some("acorn"), None);
    play_out(&mut game, &mut events);
    let export = export(&game, &events);
    assert!(export.contains("fogwood-game/2") && verifies(&export));
    assert!(!verifies(&export.replace("acorn", "hazel")));
}
