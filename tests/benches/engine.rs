//! The engine's speed on one core: `cargo bench --bench engine`.
//!
//! The baseline for random play is OpenSpiel's hearts, run by the Python that
//! `FOGWOOD_BENCH_PYTHON` names. Each rate is the median of passes that take turns, so that a busy
//! moment falls on all alike.
//!
//! With `play-out TITLE BOT` it prints one pass's playouts a second, as the baseline of `python.py`.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

use fogwood_engine::{
    Action, Bot, By, Chance, Event, Game, GameId, Log, NewGame, Perspective, PlayerId, Position,
    Seat, Seed, Settings, Stream, Timestamp, TitleId,
};
use serde_json::json;

// As in the `fogwood` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PASS: Duration = Duration::from_millis(100);
const PASSES: usize = 15;
const RECORDED_GAMES: u8 = 100;
const SEARCHED_GAMES: u8 = 2;

type Step = (Seat, Action);

/// One title under one rule set, with two seats, and some games that `greedy` played at it.
struct Subject {
    name: String,
    settings: Settings,
    /// Each game's key, and its actions.
    played: Vec<([u8; 32], Vec<Step>)>,
    logs: Vec<(Seed, Vec<Event>)>,
}

impl Subject {
    fn new(title: TitleId, ruleset: &str) -> Self {
        let bots = [Bot::Greedy; 2];
        let proposal =
            json!({"title": title, "ruleset": ruleset, "bots": bots, "host_plays": false});
        let new = NewGame::read(proposal).expect("the settings are valid");
        let settings = new.settings().clone();
        let keys = (0..RECORDED_GAMES).map(|number| [number; 32]);
        let played =
            keys.clone().map(|key| (key, play(&settings, key, |it| Bot::Greedy.choose(it))));
        Self {
            name: format!("{title} {ruleset}"),
            played: played.collect(),
            logs: keys.map(|key| log(&new, key)).collect(),
            settings,
        }
    }

    /// Sets up, and at each decision lists every legal action, picks one and applies it.
    fn random_play(&self) -> f64 {
        let (mut luck, mut actions) = (Stream::new([1; 32], 0), Vec::new());
        rate(|| {
            let (mut chance, mut decisions) = (Chance::new(luck.key()), 0);
            let mut table = self.settings.deal(&mut chance, &mut Log::none());
            while let Some(seat) = table.waiting_on().iter().next() {
                table.legal(seat, &mut actions);
                let action = *luck.pick(black_box(&actions)).expect("there is a legal action");
                table.apply(seat, action, &mut chance, &mut Log::none()).expect("it is legal");
                decisions += 1;
            }
            decisions
        })
    }

    /// Sets up, and checks and applies each recorded action, with its outcomes logged.
    fn fold_onto_table(&self) -> f64 {
        let (mut games, mut outcomes) = (self.played.iter().cycle(), Vec::new());
        rate(|| {
            let (key, actions) = games.next().expect("games were recorded");
            let mut chance = Chance::new(*key);
            outcomes.clear();
            let log = &mut Log::to(&mut outcomes);
            let mut table = self.settings.deal(&mut chance, log);
            for &(seat, action) in actions {
                table.apply(seat, action, &mut chance, log).expect("the action was legal");
            }
            assert!(table.ending().is_some());
            black_box(&outcomes);
            actions.len()
        })
    }

    /// Folds whole logs as a server does, which also encodes and hashes every event.
    fn fold_with_hashes(&self) -> f64 {
        let mut logs = self.logs.iter().cycle();
        rate(|| {
            let (seed, events) = logs.next().expect("games were recorded");
            let (mut game, _) = Game::begin(*seed, events[0].at, events[0].entry.clone())
                .expect("the log begins with its creation");
            for event in &events[1..] {
                let folded = game.fold(event.at, event.entry.clone()).expect("the log folds");
                assert_eq!(folded.hash, event.hash);
            }
            events.len()
        })
    }

    /// The mean and the worst milliseconds that `search` takes over a decision.
    fn search(&self) -> (f64, f64) {
        let mut times = Vec::new();
        for number in 0..SEARCHED_GAMES {
            play(&self.settings, [number; 32], |perspective| {
                let start = Instant::now();
                let action = Bot::Search.choose(perspective);
                times.push(start.elapsed().as_secs_f64() * 1000.0);
                action
            });
        }
        (times.iter().sum::<f64>() / times.len() as f64, times.into_iter().fold(0.0, f64::max))
    }
}

/// The actions of a game on a bare table, in which `choose` decides for every seat.
fn play(
    settings: &Settings,
    key: [u8; 32],
    mut choose: impl FnMut(Perspective) -> Action,
) -> Vec<Step> {
    let (mut chance, mut luck, mut actions) = (Chance::new(key), Stream::new(key, 2), Vec::new());
    let mut table = settings.deal(&mut chance, &mut Log::none());
    while let Some(seat) = table.waiting_on().iter().next() {
        let action = choose(Perspective::new(&table, seat, luck.key()).expect("it is waited on"));
        table.apply(seat, action, &mut chance, &mut Log::none()).expect("a bot acts legally");
        actions.push((seat, action));
    }
    actions
}

/// The log of a whole game between `greedy` bots.
fn log(new: &NewGame, key: [u8; 32]) -> (Seed, Vec<Event>) {
    let (id, host) = (GameId::from_bytes([1; 16]), PlayerId::from_bytes([2; 16]));
    let (seed, at) = (Seed::from_bytes(key), Timestamp::from_millis(1_800_000_000_000));
    let (mut game, mut events) =
        Game::create(id, host, new.clone(), seed, at).expect("the bots fit round the table");
    while let Some(seat) = game.waiting_on().iter().next() {
        let action = Bot::Greedy.choose(game.perspective(seat, [0; 32]).expect("it is waited on"));
        let recorded = game.act(seat, By::Bot, action, None).and_then(|it| game.record(at, it));
        events.extend(recorded.expect("a bot acts legally"));
    }
    (seed, events)
}

/// What `work` counts, each second of one pass.
fn rate(mut work: impl FnMut() -> usize) -> f64 {
    let (start, mut count) = (Instant::now(), 0);
    while start.elapsed() < PASS {
        count += work();
    }
    count as f64 / start.elapsed().as_secs_f64()
}

/// OpenSpiel's decisions a second over one pass, or why it could not be run.
fn hearts() -> Result<f64, String> {
    let python = std::env::var("FOGWOOD_BENCH_PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/benches/peers/openspiel.py");
    let output = Command::new(&python).args([script, &PASS.as_secs_f64().to_string()]).output();
    let output = output.map_err(|error| format!("{python}: {error}"))?;
    String::from_utf8_lossy(&output.stdout).trim().parse().map_err(|_| {
        String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or("no output").to_owned()
    })
}

/// Deals a two-seat game, has `bot` play it out, and ranks it.
fn playouts(title: &str, bot: &str) -> f64 {
    let new = NewGame::read(json!({"title": title})).expect("the title is known");
    let bot = serde_json::from_value(json!(bot)).expect("the bot is known");
    let mut luck = Stream::new([1; 32], 0);
    rate(|| {
        let seed = Seed::from_bytes(luck.key());
        let mut position = Position::deal(new.settings(), seed);
        position.play_out(bot, seed);
        black_box(position.results());
        1
    })
}

fn median(rates: impl IntoIterator<Item = f64>) -> f64 {
    let mut rates = Vec::from_iter(rates);
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}

fn main() {
    if let [_, mode, title, bot, ..] = Vec::from_iter(std::env::args()).as_slice()
        && mode == "play-out"
    {
        return println!("{}", playouts(title, bot));
    }
    let subjects = TitleId::ALL
        .iter()
        .flat_map(|&title| ["house", "rulebook"].map(|ruleset| Subject::new(title, ruleset)));
    let mut rows: Vec<_> = subjects.map(|subject| (subject, Vec::new())).collect();
    let mut baselines = Vec::new();
    for _ in 0..PASSES {
        baselines.push(hearts());
        for (it, passes) in &mut rows {
            passes.push([it.random_play(), it.fold_onto_table(), it.fold_with_hashes()]);
        }
    }
    let hearts = baselines.into_iter().collect::<Result<Vec<_>, _>>().map(median);
    let rates = |column: usize| {
        rows.iter().map(move |(it, passes)| (&it.name, median(passes.iter().map(|it| it[column]))))
    };

    println!("Random play, decisions a second");
    for (name, rate) in rates(0) {
        let against = hearts
            .as_ref()
            .map_or("not compared".to_owned(), |hearts| format!("{:.1} times", rate / hearts));
        println!("  {name:26}{rate:>10.0}  {against}");
    }
    match &hearts {
        Ok(rate) => println!("  {:26}{rate:>10.0}", "OpenSpiel hearts"),
        Err(why) => println!(
            "  OpenSpiel did not run ({why}). To compare:\n    \
             python3 -m venv target/openspiel && target/openspiel/bin/pip install open_spiel\n    \
             FOGWOOD_BENCH_PYTHON=target/openspiel/bin/python cargo bench --bench engine"
        ),
    }
    println!("\nFolding onto a table with outcomes, actions a second");
    for (name, rate) in rates(1) {
        println!("  {name:26}{rate:>10.0}");
    }
    println!("\nFolding a whole log with its hashes, events a second");
    for (name, rate) in rates(2) {
        println!("  {name:26}{rate:>10.0}");
    }
    println!("\nA `search` decision, milliseconds");
    for (subject, _) in &rows {
        let (name, (mean, worst)) = (&subject.name, subject.search());
        println!("  {name:26}mean {mean:5.1}  worst {worst:5.1}");
    }
}
