//! Events verified a second on one core, from a file's bytes: `cargo bench --bench verify`.
//!
//! The baseline only parses the same bytes into a `serde_json::Value`. Each figure is the median of
//! passes that take turns, so that a busy moment falls on all alike.
//! A reformatted file is indented and has its keys sorted.

#[path = "../outside/record/games.rs"]
mod games;

use std::hint::black_box;
use std::time::Instant;

use fogwood_engine::{Documents, TitleId, Trust};
use serde_json::Value;

// As in the `fogwood` binary.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const GAMES: u8 = 100;
const PASSES: usize = 9;

fn parse(file: &str) -> Value {
    serde_json::from_slice(file.as_bytes()).expect("an export is JSON")
}

fn events_parsed(file: &str) -> usize {
    black_box(parse(file))["events"].as_array().map_or(0, Vec::len)
}

fn events_verified(file: &str) -> usize {
    let checked = Documents::new(file.as_bytes()).map(|document| {
        let checked = document.verify(&Trust::default()).expect("an export is readable");
        assert_eq!(checked.failures, []);
        checked.events.len()
    });
    checked.sum()
}

/// Events a second, over all of `files`.
fn rate(files: &[String], work: fn(&str) -> usize) -> f64 {
    let start = Instant::now();
    let events: usize = files.iter().map(|file| work(file)).sum();
    events as f64 / start.elapsed().as_secs_f64()
}

fn main() {
    println!("Events a second on one core, over {GAMES} games each\n");
    println!("title           file         bytes/event  parsed only   verified  ratio");
    for &title in TitleId::ALL {
        let exported: Vec<_> =
            (0..GAMES).map(|number| games::Played::start(title, number, "").export()).collect();
        let indented = exported.iter().map(|file| format!("{:#}", parse(file))).collect();
        for (form, files) in [("as exported", exported), ("reformatted", indented)] {
            let mut passes = [(); PASSES]
                .map(|()| [events_parsed, events_verified].map(|work| rate(&files, work)));
            let [parsed, verified] = [0, 1].map(|column| {
                passes.sort_by(|a, b| a[column].total_cmp(&b[column]));
                passes[PASSES / 2][column]
            });
            let events: usize = files.iter().map(|file| events_parsed(file)).sum();
            let bytes = files.iter().map(String::len).sum::<usize>() / events;
            let (title, ratio) = (title.as_str(), verified / parsed);
            println!("{title:15} {form} {bytes:12} {parsed:12.0} {verified:10.0} {ratio:6.2}");
        }
    }
}
