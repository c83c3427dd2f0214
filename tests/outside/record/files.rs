//! Files as people keep them, and files that are no exports.

use chrono::{DateTime, FixedOffset};
use fogwood_engine::TitleId;
use serde_json::{Value, json};

use super::games::Played;
use super::{EXPORT, Run, checks, events, export, forge, run, verify};

/// It has a `deadline`.
const FORFEIT: &str = include_str!("../../frozen/dragonwood-house-forfeit.json");

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_file_verifies_however_it_was_saved() {
    let clean = verify(&*EXPORT).report(0);
    let mut sorted = export();
    sorted.sort_all_objects();
    let windows = format!("\u{feff}{sorted:#}\n").replace('\n', "\r\n");
    for saved in [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&EXPORT, u16::to_le_bytes),
        utf16(&EXPORT, u16::to_be_bytes),
        [utf16(&EXPORT, u16::to_le_bytes), b"\n".into()].concat(),
        windows.into(),
        format!("[{}]", *EXPORT).into(),
        EXPORT.replace('🐉', r"\ud83d\udc09").replace('/', r"\/").into(),
        EXPORT.replace(r#""seq":1,"#, r#""seq":1.0,"#).into(),
        EXPORT.replace(r#"{"seq":"#, "\n{\"seq\":").into(),
        EXPORT.replacen('{', r#"{"added_by_a_later_release":1,"#, 1).into(),
    ] {
        assert_eq!(verify(saved).report(0), clean);
    }
}

/// `export` with each time in one of these fields written again by `spell`.
fn respelt(export: &str, fields: &[&str], spell: impl Fn(&str) -> String) -> String {
    let mut export: Value = serde_json::from_str(export).unwrap();
    for (name, value) in events(&mut export).iter_mut().flat_map(|it| it.as_object_mut().unwrap()) {
        if fields.contains(&name.as_str()) {
            *value = spell(value.as_str().unwrap()).into();
        }
    }
    export.to_string()
}

#[test]
fn the_same_instant_is_the_same_value_in_any_spelling() {
    let spellings: [fn(&str) -> String; _] = [
        |time| time.trim_end_matches(['Z', '0']).trim_end_matches('.').to_owned() + "Z",
        |time| time.replace('Z', "+00:00"),
        |time| time.replace('Z', "+0000"),
        |time| time.replace('Z', "0000Z"),
        |time| time.replace('Z', "000000000z").replace('T', " "),
        |time| {
            let zone = FixedOffset::west_opt(9 * 3600 + 1800).unwrap();
            DateTime::parse_from_rfc3339(time).unwrap().with_timezone(&zone).to_rfc3339()
        },
    ];
    for export in [&*EXPORT, FORFEIT] {
        let clean = verify(export).report(0);
        for spell in spellings {
            assert_eq!(verify(respelt(export, &["at", "deadline"], spell)).report(0), clean);
        }
    }
}

#[test]
fn another_instant_fails_however_near_it_is() {
    for field in ["at", "deadline"] {
        for end in ["1Z", "0000000001Z", "+00:01", "+0001", ""] {
            let report = verify(respelt(FORFEIT, &[field], |it| it.replace('Z', end))).report(1);
            assert!(report["game"].is_null(), "{field} {end}");
        }
    }
    let leap = respelt(&EXPORT, &["at"], |time| time.replace("08:00:00.", "07:59:60."));
    assert_eq!(checks(&verify(leap).report(1)), ["form"]);
    // Entropy is text, even if it looks like a time.
    let dated = Played::start(TitleId::Dragonwood, 7, "2020-01-01T00:00:00.120Z").export();
    let changed = respelt(&dated, &["entropy"], |text| text.replace("120", "12"));
    assert_eq!(checks(&verify(changed).report(1)), ["chain"]);
}

#[test]
fn an_array_reads_like_json_lines() {
    let (good, mut bad) = (export(), export());
    bad["events"][4]["by"] = "bot".into();
    let array = json!([good, bad, good]);
    for text in [format!("{array}"), format!("{array:#}\r\n"), format!("[{good},{bad}][]\n{good}")]
    {
        let run = verify(text);
        let verdicts = Vec::from_iter(run.reports().iter().map(|it| it["ok"] == true));
        assert_eq!((run.status, verdicts), (1, vec![true, false, true]));
    }
    run(&["verify", "-"], array.to_string()).assert_says(1, &["standard input[1]: FAILED"]);
    run(&["replay", "-"], format!("{:#}", json!([good]))).assert_says(0, &["Ada"]);
    run(&["replay", "-"], array.to_string()).assert_says(2, &["takes only one"]);
    let kept = json!([good["receipt"], good]).to_string();
    let run =
        Run::among(&[("kept", &kept)], &["verify", "--json", "--receipt", "kept", "-"], &*EXPORT);
    assert_eq!(run.report(0)["receipts_contained"], json!([good["receipt"], good["receipt"]]));
}

#[test]
fn a_fault_in_an_array_is_named_and_hides_no_whole_export() {
    let (good, malformed) = (&*EXPORT, EXPORT.replacen(r#""joined""#, "joined", 1));
    let indented = good.replacen(r#"{"format":"#, "\n  {\n    \"format\": ", 1);
    for (text, causes) in [
        (format!("[{good}"), json!([null, "cut_off"])),
        (format!("[{good},{}", &good[..999]), json!([null, "cut_off"])),
        (format!("[{good} {good}]"), json!([null, "not_json"])),
        (format!("[{good},7]"), json!([null, "not_an_export"])),
        (
            format!("[{malformed},{good},{malformed},{indented}]"),
            json!(["not_json", null, "not_json", null]),
        ),
        ("[ ]".to_owned(), json!(["empty"])),
        ("[".repeat(99_999), json!(["not_an_export"])),
    ] {
        let run = verify(text);
        let found = run.reports().into_iter().map(|it| it["unreadable"]["cause"].clone());
        assert_eq!((run.status, found.collect::<Value>()), (2, causes));
    }
}

#[test]
fn a_file_whose_text_a_program_changed_fails_with_the_likely_cause() {
    verify(EXPORT.replace('🐉', "≡ƒÉë")).assert_says(1, &["re-encoded"]);
}

#[test]
fn unreadable_input_is_given_its_cause_and_is_not_called_tampering() {
    let with = |old: &str, new: &str| EXPORT.replacen(old, new, 1).into_bytes();
    let dragon = EXPORT.find('🐉').unwrap();
    let mut half_a_pair = utf16(&EXPORT[..dragon + 4], u16::to_le_bytes);
    half_a_pair.pop();
    let mut half_a_colon = utf16(r#"{"format":"#, u16::to_le_bytes);
    half_a_colon.pop();
    let problem = r#"{"type":"about:blank","status":409,"detail":"the game is not over yet"}"#;
    let long = |bytes| format!(r#""entropy":"{}"#, "x".repeat(bytes));
    let cases: [(Vec<u8>, _, _); _] = [
        (b"".into(), "empty", "empty"),
        ("\u{feff}\r\n".into(), "empty", "empty"),
        (EXPORT.as_bytes()[..EXPORT.len() - 1].into(), "cut_off", "cut off"),
        (EXPORT.as_bytes()[..dragon + 2].into(), "cut_off", "cut off"),
        (format!("{}\n", &EXPORT[..dragon]).into(), "cut_off", "cut off"),
        (half_a_pair, "cut_off", "cut off"),
        (half_a_colon, "cut_off", "cut off"),
        (b"\xff\xfe".into(), "empty", "empty"),
        (b"\xff\xfe\0\0{\0\0\0".into(), "encoding", "UTF-32"),
        (b"<!DOCTYPE html><h1>502 Bad Gateway</h1>".into(), "error_page", "HTML"),
        (problem.into(), "error_page", "the game is not over yet"),
        (b"Bad Gateway\n".into(), "not_json", "starts `Bad Gateway`"),
        (b"HTTP/1.1 200 OK\r\n\r\n{}".into(), "not_json", "HTTP headers"),
        (b"\x1f\x8b\x08\0".into(), "not_json", "compressed"),
        (with(r#""seed":"#, "\n\n?"), "not_json", "at line 3"),
        (b"{\n\"name\": \"B\xe9n\"}".into(), "encoding", "line 2"),
        (b"{}".into(), "not_an_export", "`format`"),
        (export()["receipt"].to_string().into(), "not_an_export", "it is a receipt"),
        (with(r#""seed":""#, r#""seed":"0"#), "not_an_export", "64 hex digits"),
        (with("fogwood-game/1", "fogwood-game/3"), "unknown_format", "`fogwood-game/3`"),
        (br#"{"format":"fogwood-game/3","events":{}}"#.into(), "unknown_format", "newer"),
        (with(r#""format":1"#, r#""format":2"#), "unknown_format", "log format 2"),
        (with("dragonwood", "chess"), "unknown_title", "`chess`"),
        (with(r#"_version":1"#, r#"_version":99"#), "unknown_rules_version", "version 99"),
        (with(r#""outcomes":"#, &format!(r#""a":{}"#, "[".repeat(99_999))), "too_deep", "32"),
        (with(r#""entropy":""#, &long(1 << 20)), "too_large", "1 MiB"),
        (with(r#""entropy":""#, &long(32 << 20)), "too_large", "32 MiB"),
    ];
    for (input, cause, phrase) in cases {
        let run = verify(input);
        let report = run.report(2);
        assert_eq!(report["unreadable"]["cause"], cause, "{report}");
        assert!(report["failures"].is_null());
        run.assert_says(2, &[phrase]);
    }
    run(&["verify", "absent.json"], "").assert_says(2, &["absent.json: cannot be read"]);
    run(&["verify", "."], "").assert_says(2, &["no .json or .jsonl file"]);
}

#[test]
fn each_export_of_a_directory_or_of_json_lines_gets_its_own_verdict_in_order() {
    let mut bad = export();
    bad["events"][4]["by"] = "bot".into();
    let (good, bad) = (EXPORT.as_str(), forge(bad).to_string());
    let lines = format!("{good}\n{}\n{good}\n\n{bad}{:#}", &good[..999], export());
    let files = [("a.json", good), ("b.jsonl", &lines), ("._a.json", "\0"), ("notes.txt", "")];
    let run = Run::among(&files, &["verify", "--json", ".", "-"], good);
    let verdicts = run.reports().into_iter();
    let verdicts: Vec<_> =
        verdicts.map(|it| format!("{} {} {}", it["file"], it["line"], it["ok"])).collect();
    let expected = [
        r#""./a.json" 1 true"#,
        r#""./b.jsonl" 1 true"#,
        r#""./b.jsonl" 2 false"#,
        r#""./b.jsonl" 3 true"#,
        r#""./b.jsonl" 5 false"#,
        r#""./b.jsonl" 5 true"#,
        r#""standard input" 1 true"#,
    ];
    assert_eq!((run.status, verdicts), (1, expected.map(String::from).into()));
    let quiet = Run::among(&files, &["verify", "--quiet", "."], "");
    quiet.assert_says(1, &["b.jsonl:5: FAILED", "4 verified, 1 failed, 1 unreadable."]);
    assert!(!quiet.out.contains("a.json"));
}

#[test]
fn a_malformed_export_does_not_hide_the_next_one() {
    let indented = format!("{:#}\n", export());
    let sorted = format!("{}\n", export());
    let event_a_line = EXPORT.replace(r#"{"seq":"#, "\n{\"seq\":") + "\n";
    let with_mark = format!("\u{feff}{indented}");
    for good in [&*EXPORT, &indented, &sorted, &event_a_line, &with_mark] {
        let malformed = good.replacen(r#""joined""#, "joined", 1);
        let reports = verify(format!("{malformed}{good}")).reports();
        assert_eq!(reports.len(), 2, "{reports:?}");
        assert_eq!(reports[0]["unreadable"]["cause"], "not_json");
        assert_eq!(reports[1]["ok"], true);
        assert_eq!(reports[1]["line"], 1 + good.matches('\n').count());
    }
}

#[test]
fn an_export_may_be_exactly_as_large_and_as_deep_as_the_limits() {
    let of_size =
        |size: usize| EXPORT.replacen('{', &format!("{{{}", " ".repeat(size - EXPORT.len())), 1);
    let of_depth = |depth: usize| {
        let (open, close) = ("[".repeat(depth - 1), "]".repeat(depth - 1));
        EXPORT.replacen('{', &format!(r#"{{"extra":{open}"\"[["{close},"#), 1)
    };
    assert_eq!(verify(of_size(32 << 20)).report(0)["ok"], true);
    assert_eq!(verify(of_size((32 << 20) + 1)).report(2)["unreadable"]["cause"], "too_large");
    assert_eq!(verify(of_depth(32)).report(0)["ok"], true);
    assert_eq!(verify(of_depth(33)).report(2)["unreadable"]["cause"], "too_deep");
}
