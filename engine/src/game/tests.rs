//! A game from creation to its end, through the public API alone.

mod calls;
mod claims;
mod clocks;
mod endings;
mod forgery;
mod narration;
mod operator;
mod orders;
mod reserving;
mod seating;
mod staleness;
mod versions;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::*;

const HOST: PlayerId = PlayerId::from_bytes([1; 16]);
const BEN: PlayerId = PlayerId::from_bytes([2; 16]);
const CAL: PlayerId = PlayerId::from_bytes([3; 16]);
const DEE: PlayerId = PlayerId::from_bytes([4; 16]);

const SEAT: [Seat; 4] =
    [Seat::new(0).unwrap(), Seat::new(1).unwrap(), Seat::new(2).unwrap(), Seat::new(3).unwrap()];

const fn second(seconds: i64) -> Timestamp {
    Timestamp::from_millis(1_800_000_000_000 + seconds * 1000)
}

fn create_from(new: NewGame, host: PlayerId, seed: u8) -> Result<(Game, Vec<Event>), Refusal> {
    Game::create(GameId::from_bytes([seed; 16]), host, new, Seed::from_bytes([seed; 32]), second(0))
}

/// Unless `settings` say otherwise, the title is Adventure Land, where a turn is several
/// decisions, and seat 0 goes first.
fn create(settings: Value, seed: u8) -> Result<(Game, Vec<Event>), Refusal> {
    let mut all = json!({"title": "adventure_land", "first_seat": 0});
    all.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
    create_from(NewGame::read(all)?, HOST, seed)
}

fn open(settings: Value) -> Game {
    create(settings, 7).unwrap().0
}

/// The free seats go to Ben, Cal and Dee, in that order.
fn filled(mut game: Game) -> Game {
    for player in [BEN, CAL, DEE] {
        if let Ok(entry) = game.join(player, None, None) {
            game.record(second(0), entry).unwrap();
        }
    }
    game
}

fn playing(settings: Value) -> Game {
    filled(open(settings))
}

/// A game of Dragonwood that opens with a storm, in which all three seats have a card to choose.
fn stormy(clock: Value) -> Game {
    let settings = json!({"title": "dragonwood", "seats": 3, "clock": clock});
    let mut games = (0..=255).map(|seed| filled(create(settings.clone(), seed).unwrap().0));
    games.find(|game| game.waiting_on().iter().count() == 3).expect("some deal opens with a storm")
}

/// Records the entry that `make_entry` gives, at the time of the latest event.
fn record(game: &mut Game, make_entry: impl FnOnce(&Game) -> Result<Entry, Refusal>) -> Vec<Event> {
    game.record(game.updated_at(), make_entry(game).unwrap()).unwrap()
}

/// A legal action of `seat`, whoever decides for it.
fn any_action(game: &Game, seat: Seat) -> Action {
    Bot::Greedy.choose(game.perspective(seat, [0; 32]).unwrap())
}

fn play(game: &mut Game, seat: Seat, at: Timestamp) {
    let by = if game.bot_at(seat).is_some() { By::Bot } else { By::Player };
    game.record(at, game.act(seat, by, any_action(game, seat), None).unwrap()).unwrap();
}

fn code<T>(result: Result<T, Refusal>) -> &'static str {
    result.map_or_else(|refusal| refusal.reason().code, |_| "accepted")
}

fn holders(game: &Game) -> Vec<Holder> {
    game.places().map(|(_, place)| place.holder).collect()
}

fn place(game: &Game, seat: Seat) -> Place {
    *game.places().nth(seat.index()).unwrap().1
}

fn kinds(events: &[Event]) -> Vec<Value> {
    events.iter().map(|event| json!(event.entry)["type"].clone()).collect()
}

fn export(settings: Value, end: impl FnOnce(&Game) -> Result<Entry, Refusal>) -> Value {
    let (mut game, mut events) = create(settings, 7).unwrap();
    events.extend(record(&mut game, end));
    export_of(&game, &events)
}

fn export_of(game: &Game, events: &[Event]) -> Value {
    json!(Export::new(game, events, BTreeMap::new(), &Signer::from_bytes([1; 32])).unwrap())
}

fn verify(export: &Value) -> Verification {
    let text = export.to_string();
    Documents::new(text.as_bytes()).next().unwrap().verify(&Trust::default()).unwrap()
}

fn failures(export: &Value) -> Vec<(Check, String)> {
    verify(export).failures.into_iter().map(|it| (it.check, it.path.unwrap())).collect()
}

/// Checks that `export` is in format 2, and verifies in no other.
fn assert_needs_format_2(mut export: Value) {
    assert_eq!(export["format"], "fogwood-game/2");
    assert_eq!(failures(&export), []);
    export["format"] = json!("fogwood-game/1");
    assert_eq!(failures(&export), [(Check::Form, ".format".to_owned())]);
}
