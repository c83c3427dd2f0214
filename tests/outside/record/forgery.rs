//! Logs that were changed, by a careless hand or by a forger who knows the seed.

use serde_json::{Value, json};

use super::games::{BEN, server};
use super::{ENTROPY, EXPORT, checks, events, export, forge, run, verify};

/// The first event that rolls for several cards.
fn attack() -> usize {
    events(&mut export()).iter().position(|it| it["action"]["cards"][1].is_string()).unwrap()
}

/// The first failure of the export, once a forger has made `change` to the event `seq`.
fn caught(seq: usize, change: impl FnOnce(&mut Value)) -> Value {
    let mut export = export();
    change(&mut export["events"][seq]);
    let failure = verify(forge(export).to_string()).report(1)["failures"][0].take();
    assert_eq!(failure["seq"], seq, "{failure}");
    failure
}

#[test]
fn a_true_export_verifies_and_the_report_says_what_that_rests_on() {
    let report = verify(&*EXPORT).report(0);
    assert_eq!((&report["ok"], &report["key_trusted"]), (&json!(true), &json!(false)));
    assert_eq!(report["key"], json!(server().key()));
    assert_eq!(report["game"]["seeded"], false);
    assert_eq!(report["game"]["last_entropy"], json!({"seq": 2, "player": BEN, "text": ENTROPY}));
    let (key, ben) = (server().key().to_string(), format!("by {BEN} (Bén 🐉)"));
    let phrases = ["verified", &key, &ben, "not chosen by", "consistent with itself"];
    run(&["verify", "-"], &*EXPORT).assert_says(0, &phrases);
}

#[test]
fn a_changed_die_is_named_whether_or_not_the_hashes_and_the_signature_were_redone() {
    let (mut changed, seq) = (export(), attack());
    let die = changed["events"][seq]["outcomes"][0]["dice"][1].take();
    changed["events"][seq]["outcomes"][0]["dice"][1] = 9.into();
    let mut unsigned = forge(changed.clone());
    unsigned["receipt"]["signature"] = export()["receipt"]["signature"].take();
    for (export, expected) in [
        (changed.clone(), vec!["outcomes"]),
        (forge(changed), vec!["outcomes"]),
        (unsigned, vec!["outcomes", "signature"]),
    ] {
        let report = verify(export.to_string()).report(1);
        assert_eq!((checks(&report), &report["key"]), (expected, &Value::Null));
        let phrases = [
            &format!("seq {seq}: ")[..],
            &format!("at        .events[{seq}].outcomes[0].dice[1]\n"),
            &format!("expected  {die}\n    found     9\n"),
        ];
        run(&["verify", "-"], export.to_string()).assert_says(1, &phrases);
    }
}

#[test]
fn a_forger_cannot_change_the_deal_a_move_or_the_results() {
    let deal = caught(3, |started| started["outcomes"].as_array_mut().unwrap().swap(1, 2));
    assert_eq!(deal["check"], "outcomes");
    let turn =
        caught(attack(), |acted| acted["seat"] = (1 - acted["seat"].as_u64().unwrap()).into());
    assert_eq!(turn["check"], "rules");
    assert!(turn["detail"].as_str().unwrap().contains("not waiting on seat"), "{turn}");
    let last = events(&mut export()).len() - 1;
    let results = caught(last, |event| {
        let ended = event["outcomes"].as_array_mut().unwrap().last_mut().unwrap();
        ended["results"][0]["score"] = 999.into();
    });
    assert!(results["path"].as_str().unwrap().ends_with(".results[0].score"), "{results}");
    assert_eq!(caught(5, |it| it["at"] = "2001-01-01T00:00:00.000Z".into())["check"], "rules");
}

#[test]
fn an_event_must_be_written_exactly_as_the_engine_writes_it() {
    let seq = attack();
    let path = |failure: Value| failure["path"].as_str().unwrap().to_owned();
    let unknown = caught(seq, |event| event["note"] = "hello".into());
    assert_eq!(path(unknown), format!(".events[{seq}].note"));
    let nested = caught(seq, |event| event["outcomes"][0]["note"] = 1.into());
    assert_eq!(path(nested), format!(".events[{seq}].outcomes[0].note"));
    assert_eq!(path(caught(1, |joined| joined["bot"] = Value::Null)), ".events[1].bot");
    // The chain is over one spelling of a time.
    let respelt = caught(1, |it| it["at"] = it["at"].as_str().unwrap().replace(".000", "").into());
    assert_eq!(path(respelt), ".events[1].hash");
    let reordered = caught(seq, |it| it["action"]["cards"].as_array_mut().unwrap().reverse());
    assert_eq!(path(reordered), format!(".events[{seq}].action.cards[0]"));
    let defaulted = caught(0, |created| drop(created.as_object_mut().unwrap().remove("bots")));
    assert_eq!((&defaulted["expected"], &defaulted["found"]), (&json!("[]"), &json!("nothing")));
}

#[test]
fn a_duplicate_key_is_refused_anywhere_even_with_the_same_value() {
    for member in [r#""seq":0,"#, r#""by":"player","#, r#""by_lot":true"#, r#""outcomes":[],"#] {
        let twice = format!("{},{member}", member.trim_end_matches(','));
        let run = verify(EXPORT.replacen(member, &twice, 1));
        assert_eq!(checks(&run.report(1)), ["form"]);
        run.assert_says(1, &["duplicate key"]);
    }
    for (key, twice) in [
        (r#""events":"#, r#""events":[],"events":"#),
        (r#""seed":"#, r#""\u0073eed":0,"seed":"#),
        (r#""signature":"#, r#""seq":0,"signature":"#),
        (r#""name":"#, r#""name":"Eve","name":"#),
    ] {
        verify(EXPORT.replacen(key, twice, 1)).assert_says(2, &["duplicate key"]);
    }
}

#[test]
fn a_changed_hash_time_seed_or_id_is_caught() {
    let zeros = json!("0".repeat(64));
    for (pointer, value, check, seq) in [
        ("/events/9/hash", zeros.clone(), "chain", json!(9)),
        ("/events/4/at", json!("2027-01-15T08:00:00.001Z"), "chain", json!(4)),
        ("/events/2/entropy", json!("other"), "chain", json!(2)),
        ("/seed", zeros, "commitment", json!(0)),
        ("/id", json!(BEN), "whole", Value::Null),
    ] {
        let mut export = export();
        *export.pointer_mut(pointer).unwrap() = value;
        let report = verify(export.to_string()).report(1);
        assert_eq!((checks(&report)[0], &report["failures"][0]["seq"]), (check, &seq), "{pointer}");
    }
}

#[test]
fn a_log_that_is_not_whole_fails_at_the_first_event_amiss() {
    let length = events(&mut export()).len();
    let first_failure = |change: &dyn Fn(&mut Vec<Value>)| {
        let mut export = export();
        change(events(&mut export));
        let export = if events(&mut export).is_empty() { export } else { forge(export) };
        let report = verify(export.to_string()).report(1);
        json!([checks(&report)[0], report["failures"][0]["seq"]])
    };
    assert_eq!(first_failure(&|log| log.truncate(20)), json!(["whole", 20]));
    assert_eq!(first_failure(&Vec::clear), json!(["whole", 0]));
    assert_eq!(first_failure(&|log| drop(log.remove(10))), json!(["form", 10]));
    assert_eq!(first_failure(&|log| log.swap(11, 12)), json!(["form", 11]));
    let play_on = |log: &mut Vec<Value>| {
        log.push(log[length - 1].clone());
        log[length]["seq"] = length.into();
    };
    assert_eq!(first_failure(&play_on), json!(["rules", length]));
}

#[test]
fn text_from_a_file_cannot_drive_the_terminal() {
    let nasty = "\u{1b}[2J\u{9b}\u{202e}\nverified";
    let escaped = "[2J\\u009b\\u202e";
    let mut named = super::Played::start(fogwood_engine::TitleId::Dragonwood, 7, nasty).export();
    named = named.replace("\"Ada\"", &json!(nasty).to_string());
    let changed = |pointer: &str, value: Value| {
        let mut export = export();
        *export.pointer_mut(pointer).unwrap() = value;
        export.to_string()
    };
    for (input, status) in [
        (named, 0),
        (changed("/events/4/action", json!({"type": nasty})), 1),
        (changed("/events/3/outcomes/0", json!({nasty: nasty})), 1),
        (changed("/events/0/title", json!(nasty)), 2),
        (json!({"status": 404, "detail": nasty}).to_string(), 2),
        (nasty.to_owned(), 2),
    ] {
        for args in [&["verify", "-"][..], &["verify", "--json", "-"], &["replay", "-"]] {
            let run = run(args, &input);
            run.assert_says(status, &[escaped]);
            assert!(!run.out.contains("\nverified") && !run.err.contains("\nverified"), "{run:?}");
        }
    }
    run(&["verify", nasty], "").assert_says(2, &[escaped]);
}

#[test]
fn a_huge_value_hides_neither_a_change_nor_a_duplicate_key() {
    let zeros = json!(vec![0; 100_000]);
    let padded = caught(1, |joined| joined["outcomes"] = zeros.clone());
    assert_eq!(padded["path"], ".events[1].outcomes[0]");
    let in_receipt = |extra: &str| {
        let field = format!(r#""extra":{{"a":{zeros},{extra}}},"signature":"#);
        verify(EXPORT.replacen(r#""signature":"#, &field, 1))
    };
    assert_eq!(in_receipt(r#""b":0,"c":0"#).report(0)["ok"], true);
    in_receipt(r#""a":0"#).assert_says(2, &["duplicate key `a`"]);
    in_receipt(r#""b":0,"b":0"#).assert_says(2, &["duplicate key `b`"]);
    in_receipt(r#""b":[{"c":0,"c":0}]"#).assert_says(2, &["duplicate key `c`"]);
}
