//! Signatures, trusted keys and kept receipts.

use fogwood_engine::{Bot, TitleId};
use serde_json::{Value, json};

use super::games::{Played, server};
use super::{EXPORT, Run, checks, export, forge, run, start, verify};

/// What the server signed after `moves` moves of the true game.
fn kept(moves: usize) -> Value {
    json!(server().receipt(&start().play(Bot::Greedy, moves).game))
}

fn against(receipt: &Value, export: &str) -> Run {
    let files = [("kept.json", &*receipt.to_string())];
    Run::among(&files, &["verify", "--json", "--receipt", "kept.json", "-"], export)
}

#[test]
fn a_consistent_forgery_is_caught_only_by_a_trusted_key() {
    let (forged, key) = (forge(export()).to_string(), server().key().to_string());
    let forger = verify(&forged).report(0)["key"].as_str().unwrap().to_owned();
    assert_ne!(forger, key);
    run(&["verify", "--key", &key, "-"], &forged).assert_says(1, &["another key", &key, &forger]);
    let either = run(&["verify", "--json", "--key", &forger, "--key", &key, "-"], &*EXPORT);
    assert_eq!(either.report(0)["key_trusted"], true);
    run(&["verify", "--key", "abc", "-"], &*EXPORT).assert_says(2, &["64 hex digits"]);
}

#[test]
fn an_export_needs_an_authentic_receipt_for_its_own_last_event() {
    let with = |receipt: Value| {
        let mut export = export();
        export["receipt"] = receipt;
        verify(export.to_string()).report(1)
    };
    assert_eq!(checks(&with(kept(10))), ["whole"]);
    assert_eq!(checks(&with(Value::Null)), ["signature"]);
    let mut claimed = forge(export())["receipt"].take();
    claimed["key"] = json!(server().key());
    assert_eq!(checks(&with(claimed.clone())), ["signature"]);
    // The curve's identity as a key takes this signature for any text, unless the check is strict.
    claimed["key"] = format!("01{}", "0".repeat(62)).into();
    claimed["signature"] = format!("01{}", "0".repeat(126)).into();
    assert_eq!(checks(&with(claimed)), ["signature"]);
}

#[test]
fn a_kept_receipt_shows_whether_the_server_rewrote_history() {
    let rewritten = start().play(Bot::Greedy, 10).play(Bot::Random, 10).export();
    assert_eq!(against(&kept(30), &EXPORT).report(0)["receipts_contained"], json!([kept(30)]));
    assert_eq!(against(&kept(10), &rewritten).report(0)["ok"], true);
    let report = against(&kept(30), &rewritten).report(1);
    assert_eq!((checks(&report), &report["failures"][0]["seq"]), (vec!["history"], &json!(33)));
    against(&kept(30), &rewritten).assert_says(1, &["history was rewritten"]);
    let mut moved = export();
    moved["events"][4]["at"] = "2027-01-15T08:00:00.001Z".into();
    against(&forge(moved), &EXPORT).assert_says(1, &["a rewrite only if both keys"]);
    // An earlier download serves as a receipt too.
    assert_eq!(checks(&against(&export(), &rewritten).report(1)), ["history"]);
}

#[test]
fn a_kept_receipt_shows_that_a_game_was_cut_short() {
    let mut short = start().play(Bot::Greedy, 10);
    let resigned = short.game.resign(super::games::BEN).unwrap();
    short.events.extend(short.game.record(short.game.updated_at(), resigned).unwrap());
    against(&kept(30), &short.export()).assert_says(1, &["the log ends before"]);
}

#[test]
fn a_receipt_that_proves_nothing_is_said_to() {
    let mut altered = kept(30);
    altered["seq"] = 34.into();
    let other = json!(server().receipt(&Played::start(TitleId::Dragonwood, 8, "").game));
    for (receipt, why) in [(altered, "signature is bad"), (other, "for another game")] {
        let run = against(&receipt, &EXPORT);
        assert_eq!(checks(&run.report(1)), ["receipt"]);
        run.assert_says(1, &[why, "proves nothing"]);
    }
    against(&json!({"seq": 3}), &EXPORT).assert_says(2, &["kept.json", "not a receipt"]);
}

#[test]
fn of_many_kept_receipts_the_text_names_the_latest() {
    let lines = format!("{}\n{}\n{}", kept(10), kept(30), kept(20));
    let run = Run::among(&[("kept", &lines)], &["verify", "--receipt", "kept", "-"], &*EXPORT);
    run.assert_says(0, &["events 0 to 33 are as"]);
    assert_eq!(run.out.matches("events 0 to").count(), 1);
}
