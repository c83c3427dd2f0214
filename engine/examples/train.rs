//! Trains the bots' networks again, and writes them over those in the source:
//!
//! ```sh
//! cargo run --release -p fogwood-engine --features training --example train [PART_OF_A_PATH]
//! ```

use std::error::Error;
use std::path::Path;

use fogwood_engine::{NewGame, train};
use serde_json::json;

/// Each network's title, rule set and adventure, its number of games, and its first learning rate.
const NETWORKS: [(&str, &str, Option<&str>, u32, f32); 8] = [
    ("dragonwood", "house", None, 100_000, 0.003),
    ("dragonwood", "rulebook", None, 24_000, 0.003),
    ("adventure_land", "house", Some("fellowship"), 40_000, 0.006),
    ("adventure_land", "rulebook", Some("fellowship"), 12_000, 0.006),
    ("adventure_land", "house", Some("magnificent"), 12_000, 0.006),
    ("adventure_land", "rulebook", Some("magnificent"), 12_000, 0.006),
    ("adventure_land", "house", Some("escape"), 12_000, 0.006),
    ("adventure_land", "rulebook", Some("escape"), 12_000, 0.006),
];

/// The games have so many seats, in turn.
const SEATS: [u8; 8] = [2, 2, 2, 3, 2, 2, 2, 4];

fn main() -> Result<(), Box<dyn Error>> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let mut trained = 0;
    for (title, ruleset, adventure, games, rate) in NETWORKS {
        let (name, options) = match adventure {
            Some(adventure) => (format!("{ruleset}-{adventure}"), json!({"adventure": adventure})),
            None => (ruleset.to_owned(), json!({})),
        };
        let path = format!("src/{title}/tactics/networks/{name}.bin");
        if !path.contains(&wanted) {
            continue;
        }
        let mut settings = Vec::new();
        for seats in SEATS {
            let new =
                json!({"title": title, "ruleset": ruleset, "options": options, "seats": seats});
            settings.push(NewGame::read(new)?.settings().clone());
        }
        println!("{path}: {games} games");
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
        std::fs::write(file, train(&settings, games, rate))?;
        trained += 1;
    }
    if trained == 0 {
        return Err(format!("no network's path contains `{wanted}`").into());
    }
    Ok(())
}
