//! `fogwood simulate`, which needs no server.
#![cfg(test)]

mod programs;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

/// Runs `fogwood` in `directory`, with arguments that are split at spaces.
fn fogwood(directory: &Path, args: &str, variables: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogwood"));
    command.env_clear().envs(variables.iter().copied()).current_dir(directory);
    command.args(args.split(' ')).output().unwrap()
}

/// A simulation that succeeded, in a directory of its own.
struct Simulation {
    directory: tempfile::TempDir,
    printed: String,
}

impl Simulation {
    fn with(args: &str, variables: &[(&str, &str)]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let output = fogwood(directory.path(), format!("simulate {args}").trim(), variables);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        Self { directory, printed: String::from_utf8(output.stdout).unwrap() }
    }

    /// Reports in JSON, and exports its games.
    fn of(args: &str) -> Self {
        Self::with(&format!("{args} --json --export games"), &[])
    }

    fn report(&self) -> Value {
        serde_json::from_str(&self.printed).unwrap()
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.directory.path().join("games")).unwrap().flatten();
        entries
            .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
            .collect()
    }

    fn exports(&self) -> Vec<Value> {
        self.files().values().map(|bytes| serde_json::from_slice(bytes).unwrap()).collect()
    }
}

fn list(json: &Value) -> &[Value] {
    json.as_array().unwrap()
}

/// The `game_ended` outcome of an export.
fn end(export: &Value) -> &Value {
    list(&list(&export["events"]).last().unwrap()["outcomes"]).last().unwrap()
}

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

#[test]
fn a_seed_gives_the_same_report_and_exports_on_any_number_of_threads() {
    let run = |seed, threads| {
        let args = "--title adventure_land --bots greedy,random,greedy --games 12 --export games";
        let run =
            Simulation::with(&format!("{args} --seed {seed}"), &[("RAYON_NUM_THREADS", threads)]);
        (run.files(), run.printed)
    };
    let first = run("oak", "1");
    assert!(first == run("oak", "5"));
    let (other, _) = run("-3", "2");
    assert_eq!((first.0.len(), other.len()), (12, 12));
    assert!(other.keys().all(|name| !first.0.contains_key(name)));
}

#[test]
fn a_run_without_a_seed_reports_one_that_repeats_it() {
    let args = "--title dragonwood --ruleset rulebook --games 4";
    let [first, second] = [(); 2].map(|()| Simulation::of(args).report());
    assert_ne!(first["seed"], second["seed"]);
    let seed = first["seed"].as_str().unwrap();
    assert_eq!(Simulation::of(&format!("{args} --seed {seed}")).report(), first);
}

#[test]
fn exports_are_named_by_their_ids_and_verify() {
    for table in [
        r#"dragonwood --ruleset rulebook --options {"deck_passes":1} --bots random,search"#,
        r#"adventure_land --options {"adventure":"escape"} --bots greedy,search,random,random"#,
    ] {
        let run = Simulation::of(&format!("--title {table} --games 2 --seed 1"));
        let ids: Vec<_> =
            run.exports().iter().map(|it| format!("{}.json", it["id"].as_str().unwrap())).collect();
        assert_eq!((ids.len(), ids), (2, run.files().into_keys().collect()));
        assert_eq!(run.exports()[0]["events"][0]["options"], run.report()["options"]);
        let verified = fogwood(run.directory.path(), "verify games", &[]);
        assert!(verified.status.success(), "{verified:?}");
    }
}

#[test]
fn each_deal_is_played_with_each_bot_in_each_seat() {
    let run =
        Simulation::of("--title adventure_land --bots greedy,random,random --games 6 --seed 1");
    let mut deals = BTreeMap::<_, BTreeSet<_>>::new();
    for export in run.exports() {
        let seat = list(&export["events"][0]["bots"]).iter().position(|bot| bot == "greedy");
        let started = list(&export["events"]).iter().find(|event| event["type"] == "started");
        deals.entry(started.unwrap()["outcomes"].to_string()).or_default().extend(seat);
    }
    assert_eq!(deals.into_values().collect::<Vec<_>>(), vec![BTreeSet::from([0, 1, 2]); 2]);
}

#[test]
fn the_report_agrees_with_the_games() {
    let run =
        Simulation::of("--title adventure_land --bots random,random,greedy --games 9 --seed 2");
    let (report, exports) = (run.report(), run.exports());
    let mean = |of: &dyn Fn(&Value) -> f64| exports.iter().map(of).sum::<f64>() / 9.0;
    assert_eq!(list(&report["seats"]).len(), 3);
    for (place, row) in list(&report["seats"]).iter().enumerate() {
        // The bots keep their order round the table, and `greedy` was listed last.
        let result = |export: &Value, field| {
            let greedy = list(&export["events"][0]["bots"]).iter().position(|bot| bot == "greedy");
            number(&end(export)["results"][(greedy.unwrap() + 1 + place) % 3][field])
        };
        assert_eq!(row["bot"], ["random", "random", "greedy"][place]);
        assert!((number(&row["score"]["mean"]) - mean(&|it| result(it, "score"))).abs() < 1e-9);
        assert_eq!(number(&row["win_rate"]), mean(&|it| f64::from(result(it, "rank") == 1.0)));
    }
    let acted = |export: &Value| {
        list(&export["events"]).iter().filter(|event| event["type"] == "acted").count() as f64
    };
    assert!((number(&report["actions"]["mean"]) - mean(&acted)).abs() < 1e-9);
    let mut endings = BTreeMap::<_, u32>::new();
    for export in &exports {
        *endings.entry(end(export)["ending"].as_str().unwrap()).or_default() += 1;
    }
    assert_eq!((&report["games"], &report["endings"]), (&json!(9), &json!(endings)));
}

#[test]
fn a_shared_win_is_split_between_its_winners() {
    let args = "--title adventure_land --bots random,random --games 60 --seed 1 --json";
    let report = Simulation::with(args, &[]).report();
    assert_eq!(list(&report["seats"]).len(), 2);
    for row in list(&report["seats"]) {
        let [wins, shared, rate] = ["wins", "shared_wins", "win_rate"].map(|it| number(&row[it]));
        assert!(shared > 0.0 && (rate - (wins + shared / 2.0) / 60.0).abs() < 1e-9, "{row}");
        let [low, high] = [0, 1].map(|end| number(&row["win_rate_interval"][end]));
        assert!(low < rate && rate < high, "{row}");
    }
}

#[test]
fn variables_stand_in_for_flags_and_text_is_made_safe_for_a_terminal() {
    let variables = [
        ("FOGWOOD_TITLE", "dragonwood"),
        ("FOGWOOD_RULESET", "rulebook"),
        ("FOGWOOD_BOTS", "random,greedy"),
        ("FOGWOOD_GAMES", "4"),
        ("FOGWOOD_SEED", "a\u{1b}[2J"),
    ];
    let text = Simulation::with("", &variables).printed;
    assert!(
        text.starts_with("Dragonwood, rulebook rules: 4 games from seed a\\u001b[2J\n"),
        "{text}"
    );
    assert!(text.contains("\ngreedy    100.0%   51.0% to 100.0%"), "{text}");
}

#[test]
fn bad_usage_is_explained_and_has_status_2() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("taken"), "kept").unwrap();
    for (args, cause) in [
        ("--games 2", "--title"),
        ("--title chess", "dragonwood, adventure_land"),
        ("--title dragonwood --ruleset mine", "house, rulebook"),
        ("--title dragonwood --bots greedy,clever", "random, greedy, search"),
        ("--title dragonwood --bots greedy", "2 to 4 bots"),
        ("--title dragonwood --bots greedy,greedy,greedy,greedy,greedy", "2 to 4 bots"),
        ("--title dragonwood --bots greedy,exec:", "needs a command"),
        ("--title dragonwood --bots exec:bot'a,greedy", "a ' is not closed"),
        ("--title dragonwood --move-seconds 0", "0.001 to 86400"),
        ("--title dragonwood --move-seconds NaN", "0.001 to 86400"),
        ("--title dragonwood --games 0", "--games"),
        ("--title dragonwood --options {", "--options is not a JSON object"),
        ("--title dragonwood --options []", "--options is not a JSON object"),
        (r#"--title dragonwood --options {"deck_passes":3}"#, "`rulebook`"),
        (r#"--title dragonwood --options {"\u001b":1}"#, r"\u001b"),
        (r#"--title adventure_land --options {"map":[]}"#, "10 rows"),
        ("--title dragonwood --export taken", "cannot create taken"),
    ] {
        let output = fogwood(directory.path(), &format!("simulate {args}"), &[]);
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout), (Some(2), vec![]), "{args}");
        assert!(said.contains(cause), "{args}: {said}");
    }
    assert_eq!(fs::read_to_string(directory.path().join("taken")).unwrap(), "kept");
}
