//! Seeded mutations of true exports. Set `FOGWOOD_FUZZ_ROUNDS` for a longer run.

use std::{env, fs};

use fogwood_engine::{Stream, TitleId};
use serde_json::{Value, json};

use super::Run;
use super::games::Played;

const MUTANTS_A_ROUND: usize = 200;

const TOKENS: &[&[u8]] = &[
    b"{",
    b"}",
    b"[",
    b"]",
    b"\"",
    b"\\",
    b",",
    b":",
    b"\n",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b"\x1b",
    b"-",
    b"9",
    b"e999",
    b"\\ud800",
    b"\\u202e",
    b"null",
    b"\"seq\":0,",
];

fn below(luck: &mut Stream, bound: usize) -> usize {
    luck.below(bound.max(1) as u32) as usize
}

/// Damages the text, with no regard for JSON. The ends are favoured, as they are the most varied.
fn mangle(mut bytes: Vec<u8>, luck: &mut Stream) -> Vec<u8> {
    let length = bytes.len();
    let at = [below(luck, length), below(luck, 1500), length - 1 - below(luck, 600)];
    let at = *luck.pick(&at).unwrap();
    let span = at..length.min(at + 1 + below(luck, 12));
    match luck.below(5) {
        0 => bytes.truncate(at),
        1 => bytes[at] ^= 1 << luck.below(8),
        2 => drop(bytes.drain(span)),
        3 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        _ => drop(bytes.splice(at..at, luck.pick(TOKENS).unwrap().iter().copied())),
    }
    bytes
}

/// A value somewhere within `value`.
fn wander<'a>(value: &'a mut Value, luck: &mut Stream) -> &'a mut Value {
    let size = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
    let Some(size) = size.filter(|&size| size > 0 && luck.below(6) > 0) else { return value };
    let place = below(luck, size);
    match value {
        Value::Array(items) => wander(&mut items[place], luck),
        other => wander(other.as_object_mut().unwrap().values_mut().nth(place).unwrap(), luck),
    }
}

/// Changes a value, mostly within an event, to an extreme or to one that makes sense elsewhere.
fn graft(mut export: Value, luck: &mut Stream) -> Vec<u8> {
    let length = export["events"].as_array().unwrap().len();
    let [one, other] = [(); 2].map(|()| format!("/events/{}", below(luck, length)));
    let early = format!("/events/{}", luck.below(4));
    let extremes = json!([
        null,
        true,
        -1,
        0,
        1,
        3,
        4,
        255,
        65_536,
        u64::MAX,
        0.5,
        "",
        "\u{1b}\u{202e}",
        [],
        {},
        "9999-12-31T23:59:60.999-23:59",
        "0000-01-01T00:00:00.000Z",
    ]);
    if luck.below(4) == 0 {
        export.pointer_mut(&one).unwrap()["action"] =
            export.pointer(&other).unwrap()["action"].clone();
    } else {
        let value = match luck.below(2) {
            0 => luck.pick(extremes.as_array().unwrap()).unwrap().clone(),
            _ => wander(export.pointer_mut(&other).unwrap(), luck).clone(),
        };
        let root = *luck.pick(&["", &early, &one, &one]).unwrap();
        *wander(export.pointer_mut(root).unwrap(), luck) = value;
    }
    export.to_string().into_bytes()
}

#[test]
fn no_mutant_crashes_the_reader_or_passes_with_another_log() {
    let rounds = env::var("FOGWOOD_FUZZ_ROUNDS").map_or(2, |rounds| rounds.parse().unwrap());
    let mut compared = 0;
    for (round, &title) in (0..rounds).zip(TitleId::ALL.iter().cycle()) {
        let mut luck = Stream::new([0; 32], round);
        let text = Played::start(title, round as u8, &format!("round {round}")).export();
        let export: Value = serde_json::from_str(&text).unwrap();
        let directory = tempfile::tempdir().unwrap();
        for number in 0..MUTANTS_A_ROUND {
            let mutant = match number % 8 {
                0 => mangle(text.encode_utf16().flat_map(u16::to_le_bytes).collect(), &mut luck),
                1..4 => mangle(text.clone().into_bytes(), &mut luck),
                _ => graft(export.clone(), &mut luck),
            };
            fs::write(directory.path().join(format!("{number}.json")), mutant).unwrap();
        }
        let run = Run::of(directory.path(), &["verify", "--json", "."], "");
        assert_eq!((run.status, run.err.as_str()), (1, ""), "round {round}");
        let reports = run.reports();
        assert!(reports.len() >= MUTANTS_A_ROUND);
        for report in reports.iter().filter(|report| report["ok"] == true) {
            let mut bytes =
                fs::read(directory.path().join(report["file"].as_str().unwrap())).unwrap();
            // The log is ASCII, so this makes UTF-8 of UTF-16.
            bytes.retain(|byte| (1..0x80).contains(byte));
            let mutant = serde_json::Deserializer::from_slice(&bytes).into_iter::<Value>().next();
            if let Some(Ok(mutant)) = mutant {
                assert!(mutant["events"] == export["events"], "round {round}: {report}");
                compared += 1;
            }
            assert_eq!(report["game"]["hash"], export["receipt"]["hash"], "round {round}");
        }
    }
    assert!(compared > 0, "no mutant passed, so none had its log compared");
}
