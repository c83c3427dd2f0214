//! Whole games played by an independent implementation of the rules.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::record::chain::canonical;
use crate::{By, Event, Game, GameId, NewGame, PlayerId, Seat, Seed, Timestamp, TitleId, Viewer};

#[derive(Deserialize)]
pub(crate) struct Vector {
    entropy: Vec<String>,
    pub steps: Vec<Step>,
    results: Value,
    #[serde(flatten)]
    settings: Value,
}

#[derive(Deserialize)]
pub(crate) struct Step {
    pub seat: Seat,
    legal: usize,
    pub action: Value,
}

const NOW: Timestamp = Timestamp::from_millis(1_800_000_000_123);

pub(crate) fn all() -> impl Iterator<Item = Vector> {
    TitleId::ALL.iter().flat_map(|title| {
        let path = format!("{}/tests/vectors/{title}.jsonl", env!("CARGO_MANIFEST_DIR"));
        let games = std::fs::read_to_string(&path).expect(&path);
        assert!(games.lines().count() >= 10, "{path} has too few games");
        games.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<_>>()
    })
}

impl Vector {
    /// The game just after its start, with the last entropy string added by the host.
    pub fn start(&self) -> (Game, Vec<Event>) {
        let mut settings = self.settings.clone();
        (settings["host_plays"], settings["auto_start"]) = (json!(false), json!(false));
        let (id, host) = (GameId::from_bytes([9; 16]), PlayerId::from_bytes([8; 16]));
        let new = NewGame::read(settings).unwrap();
        let (mut game, mut events) =
            Game::create(id, host, new, Seed::from_bytes([0; 32]), NOW).unwrap();
        let mut entropy = self.entropy.clone();
        let last = entropy.pop();
        for seat in 0..game.settings().seats {
            let entropy = entropy.get(usize::from(seat)).cloned();
            let entry = game.join(PlayerId::from_bytes([seat; 16]), None, entropy).unwrap();
            events.extend(game.record(NOW, entry).unwrap());
        }
        events.extend(game.record(NOW, game.start(host, last).unwrap()).unwrap());
        (game, events)
    }

    /// Plays the game, checking each step's count of legal actions.
    fn play(&self) -> (Game, Vec<Event>) {
        let (mut game, mut events) = self.start();
        for (number, step) in self.steps.iter().enumerate() {
            let place = format!("step {number} of {}", self.settings);
            assert_eq!(game.legal_actions(step.seat).len(), step.legal, "{place}");
            let action = game.settings().title.read_action(&step.action).expect(&place);
            let entry = game.act(step.seat, By::Player, action, Some(game.seq())).expect(&place);
            events.extend(game.record(NOW, entry).expect(&place));
        }
        (game, events)
    }
}

#[test]
fn every_vector_replays_with_the_same_legal_counts_and_results() {
    for vector in all() {
        let (game, _) = vector.play();
        let results = game.results().expect("the game has finished").iter();
        let results: Value =
            results.map(|r| json!({"seat": r.seat, "score": r.score, "rank": r.rank})).collect();
        assert_eq!(results, vector.results, "{}", vector.settings);
    }
}

#[test]
fn the_same_log_gives_the_same_events_and_state() {
    for vector in all() {
        let (played, events) = vector.play();
        let stored = |event: &Event| {
            let Value::Object(fields) = json!(event.entry) else { panic!("an entry is an object") };
            crate::Entry::read(Some(played.settings().title), fields).unwrap()
        };
        let (mut game, first) = Game::begin(*played.seed(), NOW, stored(&events[0])).unwrap();
        assert_eq!(first, events[0]);
        for event in &events[1..] {
            assert_eq!(&game.fold(event.at, stored(event)).unwrap(), event);
        }
        assert!(game.table() == played.table());
    }
}

#[test]
fn hashed_data_is_canonical_and_has_no_nulls_or_fractions() {
    fn is_plain(json: &Value) -> bool {
        match json {
            Value::Null => false,
            Value::Number(number) => number.is_i64(),
            Value::Array(items) => items.iter().all(is_plain),
            Value::Object(fields) => fields.values().all(is_plain),
            Value::Bool(_) | Value::String(_) => true,
        }
    }
    for event in all().flat_map(|vector| vector.play().1) {
        let whole = event.seen_by(Viewer::All);
        assert!(is_plain(&json!(whole)), "{whole:?}");
        assert_eq!(
            canonical(&serde_json::to_vec(&whole).unwrap()),
            serde_json_canonicalizer::to_vec(&whole).unwrap()
        );
    }
}
