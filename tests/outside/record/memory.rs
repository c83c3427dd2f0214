//! Memory stays within a small multiple of the input, whatever its shape.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use fogwood_engine::{Export, Game, GameId, NewGame, Seed, Timestamp};
use serde_json::json;

use super::games::{ADA, BEN, server};
use super::{EXPORT, export};

const MIB: usize = 1 << 20;
/// Just under the limit on one event, and on the fields other than `events`.
const PART: usize = MIB - 4096;

/// Runs `fogwood` beside a file `input` and a true `game.json`. Returns its exit status and its peak
/// resident memory in bytes.
fn measure(args: &str, input: &str) -> (Option<i32>, usize) {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("input"), input).unwrap();
    fs::write(directory.path().join("game.json"), &*EXPORT).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fogwood"));
    command.env_clear().env("RAYON_NUM_THREADS", "2").current_dir(&directory).args(args.split(' '));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // The kernel keeps the peak, but shows it only while the process runs.
    let mut peak = None;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = kib.map(|kib| kib.trim().parse::<usize>().unwrap() << 10).or(peak);
        thread::sleep(Duration::from_millis(1));
    }
    (child.wait().unwrap().code(), peak.expect("the process ended before it was measured"))
}

#[track_caller]
fn assert_bounded(args: &str, input: &str, expected_status: i32) {
    let (status, peak) = measure(args, input);
    let case = format!("`{args}` on {} KiB of {input:.60}", input.len() >> 10);
    assert_eq!(status, Some(expected_status), "{case}");
    assert!(peak <= 4 * input.len() + 50 * MIB, "{case} took {} MiB", peak / MIB);
}

/// An array of `item`, of about `bytes`.
fn array(item: &str, bytes: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(bytes / (item.len() + 1)))
}

/// Members with distinct keys and this `value`, of about `bytes`, each followed by a comma.
fn members(value: &str, bytes: usize) -> String {
    (0..bytes / (value.len() + 9)).map(|key| format!(r#""{key:x}":{value},"#)).collect()
}

/// The true export with `text` put in after the first `marker`.
fn insert(marker: &str, text: &str) -> String {
    assert!(EXPORT.contains(marker));
    EXPORT.replacen(marker, &format!("{marker}{text}"), 1)
}

#[test]
fn millions_of_tiny_events_take_little_memory() {
    let zeros = insert(r#""events":["#, &"0,".repeat(29 * MIB / 2));
    assert_bounded("verify input", &zeros, 1);
    let zeros = insert(r#""events":["#, &"0,".repeat(4 * MIB));
    assert_bounded("replay input", &zeros, 1);
    assert_bounded("verify --receipt input game.json", &zeros, 0);
}

#[test]
fn a_field_or_an_event_of_tiny_values_takes_little_memory() {
    let nested = r#"{"":{"":{"":{"":0}}}}"#;
    let (many_objects, many_keys) = (array(nested, PART), members("0", PART));
    let players = EXPORT.replacen(r#""players":"#, &format!(r#""players":{many_objects},"x":"#), 1);
    assert_bounded("verify input", &players, 0);
    for junk in [format!(r#""extra":{many_objects},"#), members(nested, PART), many_keys] {
        for (marker, status) in [("{", 0), (r#""receipt":{"#, 0), (r#""events":[{"#, 1)] {
            assert_bounded("verify input", &insert(marker, &junk), status);
        }
        let receipt = export()["receipt"].to_string().replacen('{', &format!("{{{junk}"), 1);
        assert_bounded("verify --receipt input game.json", &receipt, 0);
    }
}

#[test]
fn an_array_is_never_held_whole() {
    let padded = insert("{", &format!(r#""padding":"{}","#, "x".repeat(PART / 2)));
    let (status, peak) = measure("verify input", &array(&padded, 80 * MIB));
    assert!(status == Some(0) && peak < 60 * MIB, "{status:?}, {} MiB", peak / MIB);
}

#[test]
fn a_very_long_true_log_takes_little_memory() {
    let new = NewGame::read(json!({"title": "dragonwood", "seats": 3})).unwrap();
    let (id, seed) = (GameId::from_bytes([1; 16]), Seed::from_bytes([1; 32]));
    let at = Timestamp::from_millis(0);
    let (mut game, mut events) = Game::create(id, ADA, new, seed, at).unwrap();
    for _ in 0..15_000 {
        events.extend(game.record(at, game.join(BEN, None, None).unwrap()).unwrap());
        events.extend(game.record(at, game.leave(BEN, None).unwrap()).unwrap());
    }
    events.extend(game.record(at, game.abort(ADA).unwrap()).unwrap());
    let export = Export::new(&game, &events, [].into(), &server()).unwrap();
    let export = serde_json::to_string(&export).unwrap();
    // `replay` verifies first.
    for args in ["replay input", "replay --json input"] {
        assert_bounded(args, &export, 0);
    }
}

#[test]
fn many_receipts_against_many_exports_take_little_memory() {
    let mut export: serde_json::Value =
        serde_json::from_str(include_str!("../../frozen/dragonwood-house-expired.json")).unwrap();
    export["receipt"]["signature"] = "f".repeat(128).into();
    // Each export serves as a kept receipt too, so the report has 160,000 failures.
    assert_bounded("verify --receipt input input", &format!("{export}\n").repeat(400), 1);
}
