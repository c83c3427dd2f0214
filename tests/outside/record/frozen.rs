//! Games exported by released engines, which must verify for ever. If one stops verifying, the
//! engine is at fault: never change or remove a file in `tests/frozen`.

use std::fs;
use std::path::Path;

use fogwood_engine::TitleId;
use serde_json::json;

use super::Run;

fn frozen() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/frozen"))
}

fn files() -> Vec<String> {
    let entries = fs::read_dir(frozen()).unwrap().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file());
    files.map(|file| file.file_name().into_string().unwrap()).collect()
}

#[test]
fn every_frozen_game_verifies_and_can_be_told() {
    let files = files();
    assert!(files.len() >= 9, "a frozen game is missing from {files:?}");
    for file in files {
        Run::of(frozen(), &["verify", &file], "").assert_says(0, &["verified"]);
        Run::of(frozen(), &["replay", &file], "").assert_says(0, &["A game of"]);
    }
}

#[test]
fn every_title_rule_set_and_rules_version_has_a_frozen_game_that_was_played_out() {
    let reports = Run::of(frozen(), &["verify", "--json", "."], "").reports();
    let games = reports.iter().map(|report| &report["game"]);
    let played_out: Vec<_> = games
        .filter(|game| game["status"] == "finished" && game["seq"].as_u64() > Some(50))
        .map(|game| json!([game["title"], game["ruleset"], game["rules_version"]]))
        .collect();
    for title in TitleId::ALL {
        for ruleset in json!(title.info())["rulesets"].as_array().unwrap() {
            for version in 1..=title.rules_version() {
                let wanted = json!([title, ruleset["id"], version]);
                assert!(played_out.contains(&wanted), "tests/frozen has no {wanted}");
            }
        }
    }
}
