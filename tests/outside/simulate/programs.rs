//! Outside bots in `fogwood simulate`. Those here are shell scripts.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use super::list;
use crate::harness::{Node, Table, fogwood, signal, succeed, validate};

/// Sends back the first listed action, and keeps each question in the file `$1.PID`. With `$2`, it
/// leaves after so many answers.
const FIRST: &str = r#"
answers=0
while [ "$answers" != "$2" ] && read -r line; do
    answers=$((answers + 1))
    printf '%s\n' "$line" >>"$1.$$"
    printf '%s\n' "$line" | sed 's/.*"actions":\[//; s/,{"action":.*//; s/\]}$//'
done
echo "$1" >"saved.$$"
"#;

/// Starts a process that holds standard error open, and says so there if it is left behind.
const HELPER: &str = "(sleep 60; echo left behind >&2) >/dev/null </dev/null &";

fn simulate(directory: &Path, title: &str, bots: &str) -> Command {
    fs::write(directory.join("my bot.sh"), FIRST).unwrap();
    let mut command = fogwood();
    command.current_dir(directory).env("RAYON_NUM_THREADS", "2");
    command.args(["simulate", "--title", title, "--seed", "oak", "--bots", bots]);
    command
}

/// The contents of the files in `directory` whose names start with `prefix`.
fn files(directory: &Path, prefix: &str) -> Vec<String> {
    let files = fs::read_dir(directory).unwrap().flatten();
    let files = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
    files.map(|file| fs::read_to_string(file.path()).unwrap()).collect()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn programs_take_each_seat_in_turn_and_their_games_verify() {
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path();
    let listed = ["exec:sh 'my bot.sh' a,b", "greedy", r#"exec:sh my\ bot.sh "c,random""#];
    let mut command = simulate(directory, "adventure_land", &listed.join(","));
    let printed = succeed(command.args(["--games", "3", "--json", "--export", "games"]));
    let report: Value = serde_json::from_str(&printed).unwrap();
    succeed(fogwood().arg("verify").arg(directory.join("games")));

    let exports = lines(&files(&directory.join("games"), "").concat());
    for (place, log) in [(0, "a,b."), (2, "c,random.")] {
        // A process plays many games, and exits by itself after the last.
        let logs = files(directory, log);
        let saved = files(directory, "saved.").into_iter().filter(|it| log.starts_with(it.trim()));
        assert!(logs.len() <= 2 && saved.count() == logs.len(), "{} processes", logs.len());

        let (questions, mut seats, mut points) = (lines(&logs.concat()), Vec::new(), 0.0);
        for export in &exports {
            let asked = questions.iter().filter(|it| it["game"]["id"] == export["id"]);
            let seat = asked.clone().next().unwrap()["game"]["you"].as_u64().unwrap();
            let played = list(&export["events"]).iter().filter(|it| it["type"] == "acted");
            let played = played.filter(|it| it["seat"] == seat).map(|it| &it["action"]);
            assert!(played.eq(asked.map(|it| &it["actions"][0]["action"])));
            points += super::number(&super::end(export)["results"][seat as usize]["score"]);
            seats.push(seat);
        }
        seats.sort_unstable();
        assert_eq!(seats, [0, 1, 2]);
        let row = &report["seats"][place];
        assert_eq!(row["bot"], listed[place]);
        assert!((super::number(&row["score"]["mean"]) - points / 3.0).abs() < 1e-9);
    }
}

#[test]
fn a_program_is_told_what_the_server_would_tell_its_seat() {
    let node = Node::start();
    for title in ["dragonwood", "adventure_land"] {
        let scratch = tempfile::tempdir().unwrap();
        let directory = scratch.path();
        let bots = "exec:sh 'my bot.sh' asked 15,exec:sh 'my bot.sh' asked 15";
        let said = simulate(directory, title, bots).args(["--games", "1"]).output().unwrap().stderr;
        // The error gives the seed with which a server deals the same game.
        let said = String::from_utf8(said).unwrap();
        let (_, seed) = said.trim_end().split_once("own seed is ").unwrap();
        let mut questions = lines(&files(directory, "asked.").concat());
        questions.sort_by_key(|question| question["game"]["seq"].as_u64());

        let players = vec![node.register("Program 1"), node.register("Program 2")];
        let table = Table::of(players.clone(), json!({"title": title, "seed": seed}));
        assert!(questions.len() >= 15);
        for question in &questions {
            let (game, actions) = (&question["game"], list(&question["actions"]));
            validate("/components/schemas/Game", game).unwrap();
            let player = &players[game["you"].as_u64().unwrap() as usize];
            let served = player.get(&table.path("")).ok();
            for (field, value) in served.as_object().unwrap() {
                // These follow from who created the game, and when.
                let own = "id hash host host_plays reserved invite players created_at updated_at";
                if !own.split(' ').any(|each| each == field) {
                    assert_eq!(game.get(field), Some(value), "{field}");
                }
            }
            assert!(game.as_object().unwrap().keys().all(|field| served.get(field).is_some()));

            assert_eq!(question["actions"], player.get(&table.path("/actions")).ok()["actions"]);
            player.post(&table.path("/actions"), json!({"action": actions[0]["action"]})).ok();
        }
    }
}

#[test]
fn a_program_that_fails_is_named_with_its_game_and_leaves_no_process() {
    let reload = r#"{"action": {"type": "reload"}}"#;
    let twice = format!("while read a; do printf '%s\\n%s\\n' '{reload}' '{reload}'; done");
    let stolen = r#"{"action": {"type": "discard", "cards": []}}"#;
    for (script, seconds, fault) in [
        ("exit 3", "60", "ended without an answer (exit status: 3)"),
        ("no-such-program", "60", "ended without an answer (exit status: 127)"),
        ("read a; kill -9 $$", "60", "ended without an answer (signal: 9"),
        ("sleep 60", "0.2", "gave no answer within 0.2 s"),
        ("exec >&-; sleep 60", "0.2", "gave no answer within 0.2 s"),
        (r"read a; printf 'hi\033[2J\377\n'", "60", "printed `hi\\u001b[2J\u{fffd}`, which is not"),
        (r#"read a; echo '{"type": "reload"}'"#, "60", r#"which is not `{"action": …}`"#),
        ("read a; yes | tr -d '\\n'", "60", "printed a line of over 65536 bytes: `yyy"),
        (&twice, "60", "without being asked"),
        (&format!("read a; echo '{stolen}'"), "60", "played the illegal action `{"),
        (r#"read a; echo '{"action": {"type": "fly"}}'"#, "60", "(invalid_field: "),
    ] {
        let directory = tempfile::tempdir().unwrap();
        let bot = format!("exec:{HELPER} {script}");
        let mut command = simulate(directory.path(), "dragonwood", &format!("greedy,{bot}"));
        let output = command.args(["--games", "1", "--move-seconds", seconds]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), output.stdout), (Some(1), vec![]), "{said}");
        let error = said.lines().find_map(|line| line.strip_prefix(&format!("error: `{bot}` ")));
        let error = error.unwrap_or_else(|| panic!("{said}"));
        assert!(error.contains(fault) && error.len() < 500, "{said}");
        assert!(error.contains("It had seat 1 in game 1 from seed oak, at seq "), "{said}");
        assert!(!said.lines().any(|line| line == "left behind"), "{said}");
    }
}

#[test]
fn one_failure_stops_the_games_on_other_threads() {
    // The first process to be asked thinks for a minute, and the second crashes.
    let bots = "greedy,exec:read a; mkdir first 2>&- || exit 3; sleep 60; echo left behind >&2";
    let directory = tempfile::tempdir().unwrap();
    let mut command = simulate(directory.path(), "dragonwood", bots);
    let output = command.args(["--move-seconds", "600"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("(exit status: 3)") && said.lines().count() == 1, "{said}");
}

#[test]
fn a_program_that_outstays_the_last_game_is_killed() {
    let directory = tempfile::tempdir().unwrap();
    let bots = format!("greedy,exec:{HELPER} sh 'my bot.sh' asked; sleep 60");
    let mut command = simulate(directory.path(), "adventure_land", &bots);
    let output = command.args(["--games", "1"]).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_signal_ends_the_programs_too() {
    for sent in [Signal::SIGINT, Signal::SIGTERM] {
        let directory = tempfile::tempdir().unwrap();
        let bots = format!("greedy,exec:{HELPER} read a; echo thinking >&2; sleep 60");
        let mut command = simulate(directory.path(), "dragonwood", &bots);
        command.args(["--games", "1"]).stderr(Stdio::piped());
        let mut running = command.spawn().unwrap();
        let (mut errors, mut said) =
            (BufReader::new(running.stderr.take().unwrap()), String::new());
        errors.read_line(&mut said).unwrap();
        signal(running.id(), sent);
        errors.read_to_string(&mut said).unwrap();
        assert_eq!(said, "thinking\n");
        assert_eq!(running.wait().unwrap().code(), Some(128 + sent as i32));
    }
}
