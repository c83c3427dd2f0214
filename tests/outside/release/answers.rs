//! The release's database gives the answers that the release gave, to reads and to retries.

use serde_json::{Value, json};

use super::upgraded::Upgraded;
use super::{frozen, text};

/// Where `new` departs from `old`. An object may have gained fields.
fn differences(at: &str, old: &Value, new: &Value) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            let field = |(name, old): (&String, _)| match new.get(name) {
                Some(new) => differences(&format!("{at}/{name}"), old, new),
                None => vec![format!("{at}/{name} is gone")],
            };
            old.iter().flat_map(field).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let item = |(index, (old, new))| differences(&format!("{at}/{index}"), old, new);
            old.iter().zip(new).enumerate().flat_map(item).collect()
        }
        (Value::String(_), Value::String(_)) if is_expected_to_move(at) => Vec::new(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{at} was {old}, and is {new}")],
    }
}

/// Downtime puts deadlines off, and [`Upgraded`] rewrites the other two.
fn is_expected_to_move(pointer: &str) -> bool {
    matches!(
        pointer.split('/').collect::<Vec<_>>()[..],
        [.., "deadlines", _, "at"]
            | ["", "webhooks", _, "url"]
            | ["", "deliveries", _, "created_at"]
    )
}

#[track_caller]
fn assert_same_answers(upgraded: &Upgraded) {
    let (recorded, mut faults) = (frozen("answers.jsonl"), Vec::new());
    assert!(recorded.lines().count() > 100);
    for line in recorded.lines() {
        let old: Value = serde_json::from_str(line).unwrap();
        let (method, path) = (text(&old["method"]), text(&old["path"]));
        let token = old["token"].as_str();
        let mut client = token.map_or(upgraded.node.anonymous(), |name| upgraded.client(name));
        if let Some(key) = old["key"].as_str() {
            client = client.with_key(key);
        }
        let reply =
            client.send(method, path, old.get("body").map_or(String::new(), Value::to_string));
        let found = match old["text"].as_str() {
            _ if old["status"] != reply.status => {
                vec![format!("was {}, and is {} {}", old["status"], reply.status, reply.text)]
            }
            Some(export) if export == reply.text => Vec::new(),
            Some(_) => vec!["the export is not the same, byte for byte".to_owned()],
            None => differences("", &old["answer"], &reply.body),
        };
        faults.extend(found.iter().map(|fault| format!("{method} {path} as {token:?}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_recorded_answer_is_given_again_before_and_after_a_rebuild() {
    let mut upgraded = Upgraded::start();
    assert_same_answers(&upgraded);
    upgraded.assert_audit_passes();

    let rebuild = upgraded.node.run(&["rebuild"]);
    assert!(rebuild.status.success(), "{rebuild:?}");
    upgraded.node.restart();
    assert_same_answers(&upgraded);
}

#[test]
fn an_answer_may_gain_fields_and_change_in_no_other_way() {
    let old = json!({"seats": [{"bot": null}]});
    let count = |new| differences("", &old, &new).len();
    assert_eq!(count(json!({"seats": [{"bot": null, "rating": 1}], "rated": true})), 0);
    for seats in [json!([{}]), json!([{"bot": "greedy"}]), json!([]), json!([{"bot": null}, {}])] {
        assert_eq!(count(json!({"seats": seats})), 1, "{seats}");
    }
}

#[test]
fn a_token_that_the_release_gave_can_be_revoked() {
    let upgraded = Upgraded::start();
    let phone = upgraded.client("ada_phone");
    phone.revoke();
    phone.get("/v1/me").problem(401, "unauthorized");
    upgraded.client("ada").get("/v1/me").ok();
}
