//! Today's OpenAPI document and error codes keep all that was released.

use std::fs;

use serde_json::{Value, json};

use super::compatibility::breaks;
use super::{frozen, frozen_json};
use crate::harness::DOCUMENT;

#[test]
fn the_document_breaks_nothing_that_was_released() {
    let found = breaks(&frozen_json("openapi.json"), &DOCUMENT);
    assert!(found.is_empty(), "{found:#?}");
}

/// A generator names its classes for these, so a program that generates its client again needs them.
#[test]
fn every_released_route_keeps_the_names_of_its_schemas() {
    fn compare(released: &Value, pointer: &str) -> usize {
        if let Some(name) = released.get("$ref") {
            assert_eq!(DOCUMENT.pointer(&format!("{pointer}/$ref")), Some(name), "{pointer}");
            return 1;
        }
        let fields = released.as_object().into_iter().flatten();
        fields.map(|(key, it)| compare(it, &format!("{pointer}/{}", key.replace('/', "~1")))).sum()
    }
    assert!(compare(&frozen_json("openapi.json")["paths"], "/paths") > 100);
}

#[test]
fn every_released_error_code_keeps_its_status() {
    let manual =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/errors.md")).unwrap();
    let (released, codes) = (frozen_json("openapi.json"), frozen("error-codes.txt"));
    assert_eq!(codes.lines().count(), 61);
    for (status, code) in codes.lines().map(|line| line.split_once(' ').unwrap()) {
        assert!(manual.contains(&format!("| {status} | `{code}` |")), "{status} {code} is gone");
        let lists_it = |document: &Value| {
            let description = document["components"]["responses"][status]["description"].as_str();
            description.is_some_and(|text| text.contains(&format!("`{code}`")))
        };
        assert!(lists_it(&DOCUMENT) || !lists_it(&released), "{status} {code} is gone");
    }
}

/// The breaks in the released document once `pointer` is set to `value`, or for `null` removed.
/// An index past the end of an array appends.
fn breaks_after(released: &Value, pointer: &str, value: Value) -> Vec<String> {
    let mut edited = released.clone();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match (edited.pointer_mut(parent).expect(pointer), value) {
        (Value::Array(all), Value::Null) => drop(all.remove(key.parse().unwrap())),
        (Value::Array(all), value) => all.push(value),
        (Value::Object(all), Value::Null) => drop(all.remove(key).expect(pointer)),
        (parent, value) => parent[key] = value,
    }
    assert!(edited != *released, "{pointer} is unchanged");
    breaks(released, &edited)
}

fn games(rest: &str) -> String {
    format!("/paths/~1v1~1games/{rest}")
}

fn schema(rest: &str) -> String {
    format!("/components/schemas/{rest}")
}

#[test]
fn each_kind_of_break_is_found() {
    let released = frozen_json("openapi.json");
    let required_parameter = json!({"name": "region", "in": "query", "required": true});
    let edits = [
        (games("post"), json!(null), "post /v1/games: the route is gone"),
        (games("post/operationId"), json!("make"), "the operation is renamed"),
        (games("post/responses/201"), json!(null), "201: the response is gone"),
        (games("post/responses/201/content"), json!(null), "application/json is gone"),
        (games("get/security/0"), json!(null), "a token is newly required"),
        (games("get/parameters/0"), json!(null), r#""status": the parameter is gone"#),
        (games("get/parameters/0/required"), json!(true), "the parameter is newly required"),
        (games("get/parameters/-"), required_parameter, "the parameter is newly required"),
        (games("get/requestBody"), json!({"required": true}), "a body is newly required"),
        (schema("Game/properties/ending"), json!(null), ".ending: the field is gone"),
        (schema("JoinRequest/properties/entropy"), json!(null), ".entropy: the field is gone"),
        (schema("GameNotice/properties/url"), json!(null), ".data.url: the field is gone"),
        (schema("StreamClosing/properties/reason"), json!(null), ".reason: the field is gone"),
        (schema("ActRequest/required/-"), json!("expected_seq"), "is newly required"),
        (schema("Game/required/0"), json!(null), r#""title" can newly be missing"#),
        (schema("Game/properties/seeded/type"), json!("string"), "the type has changed"),
        (schema("Game/properties/seeded/type"), json!(["boolean", "null"]), "newly be null"),
        (schema("JoinRequest/properties/seat/oneOf/1"), json!(null), "no longer accepted"),
        (schema("JoinRequest/properties/entropy/maxLength"), json!(8), "maxLength is tighter"),
        (schema("JoinRequest/properties/entropy/minLength"), json!(8), "minLength is tighter"),
        (schema("JoinRequest/properties/entropy/pattern"), json!("^a"), "pattern has changed"),
        (schema("JoinRequest/properties/entropy/default"), json!("a"), "default has changed"),
        (schema("JoinRequest/properties/entropy/enum"), json!(["a"]), "values are gone"),
        (schema("Bot/enum/0"), json!(null), r#"the value "random" is gone"#),
        (schema("Status/enum/-"), json!("paused"), r#"the value "paused" is new"#),
        (schema("AbortReason/enum/-"), json!("operator"), r#"the value "operator" is new"#),
        (schema("AbortReason/enum"), json!(null), "any value is new"),
        (schema("Event/oneOf/0"), json!(null), "(created): the variant is gone"),
        (schema("Deadline"), json!(null), "Deadline: the schema is gone"),
    ];
    for (pointer, value, expected) in edits {
        let found = breaks_after(&released, &pointer, value);
        assert!(found.iter().any(|line| line.ends_with(expected)), "{pointer}: {found:#?}");
    }
}

#[test]
fn an_addition_is_no_break() {
    let released = frozen_json("openapi.json");
    let event = json!({"type": "object", "properties": {"type": {"enum": ["forked"]}}});
    let edits = [
        (games("delete"), json!({"operationId": "forget"})),
        (games("get/parameters/-"), json!({"name": "region", "in": "query", "required": false})),
        (schema("Game/properties/rated"), json!({"type": "boolean"})),
        (schema("Game/required/-"), json!("ending")),
        (schema("JoinRequest/properties/colour"), json!({"type": "string"})),
        (schema("JoinRequest/properties/entropy/maxLength"), json!(4096)),
        (schema("Event/oneOf/-"), event),
    ];
    for (pointer, value) in edits {
        assert_eq!(breaks_after(&released, &pointer, value), [""; 0], "{pointer}");
    }
}
