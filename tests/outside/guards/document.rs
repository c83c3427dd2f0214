//! The committed OpenAPI document is current, and client generators can type all of it.

use std::fs;

use serde_json::{Value, json};

use super::{operations, walk};
use crate::harness::{DOCUMENT, fogwood, validate};

/// Every object in the document that has `keyword`, with its pointer.
fn having(keyword: &str) -> Vec<(String, &'static Value)> {
    let mut found = Vec::new();
    walk(&DOCUMENT, "", &mut |pointer, value| {
        if value.get(keyword).is_some() && !pointer.contains("/examples/") {
            found.push((pointer.to_owned(), value));
        }
    });
    assert!(!found.is_empty(), "nothing has `{keyword}`");
    found
}

fn resolve(reference: &Value) -> &'static Value {
    let pointer = reference.as_str().and_then(|reference| reference.strip_prefix('#'));
    pointer
        .and_then(|pointer| DOCUMENT.pointer(pointer))
        .unwrap_or_else(|| panic!("{reference} dangles"))
}

#[test]
fn the_committed_document_is_the_one_that_the_binary_prints() {
    let committed = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json")).unwrap();
    let printed = fogwood().arg("openapi").output().unwrap();
    assert!(printed.status.success());
    assert!(printed.stdout == committed, "run `cargo run -- openapi > openapi/openapi.json`");
    assert!(DOCUMENT["openapi"].as_str().unwrap().starts_with("3.1."));
}

#[test]
fn no_reference_dangles() {
    for (_, object) in having("$ref") {
        assert!(resolve(&object["$ref"]).is_object());
    }
}

/// openapi-generator writes a file for each tag, once for routes and again for webhooks.
#[test]
fn no_webhook_shares_a_tag_with_a_route() {
    let tag = &DOCUMENT["webhooks"]["notice"]["post"]["tags"][0];
    assert!(tag.is_string());
    for (method, path, operation) in operations() {
        assert!(!operation["tags"].as_array().unwrap().contains(tag), "{method} {path}");
    }
}

#[test]
fn no_value_is_free_form() {
    for (pointer, schema) in having("type") {
        let is = |kind: &str| {
            schema["type"] == kind
                || schema["type"].as_array().is_some_and(|all| all.contains(&json!(kind)))
        };
        let fields =
            schema["properties"].as_object().into_iter().flat_map(|fields| fields.values());
        let parts: Vec<_> = fields.chain(is("array").then_some(&schema["items"])).collect();
        assert!(!is("object") || !parts.is_empty(), "{pointer} has no properties");
        let is_typed =
            |part: &&Value| ["type", "$ref", "oneOf"].iter().any(|it| part.get(it).is_some());
        assert!(parts.iter().all(is_typed), "{pointer} has a part of no type");
    }
}

#[test]
fn every_union_can_be_told_apart_by_a_tag() {
    assert!(!DOCUMENT.to_string().contains("\"anyOf\""));
    for (pointer, union) in having("oneOf") {
        let choices = union["oneOf"].as_array().unwrap().iter().filter(|it| it["type"] != "null");
        let choices: Vec<_> = choices.collect();
        // A stream's closing message is told apart by its name, and one choice is no union.
        if choices.len() == 1 || pointer.ends_with("/x-message-schema") {
            continue;
        }
        let discriminator = &union["discriminator"];
        let tag = discriminator["propertyName"].as_str().expect(&pointer);
        assert_eq!(discriminator["mapping"].as_object().unwrap().len(), choices.len(), "{pointer}");
        for choice in choices {
            let variant = resolve(&choice["$ref"]);
            let [value] = &variant["properties"][tag]["enum"].as_array().expect(&pointer)[..]
            else {
                panic!("{choice} has no one `{tag}`");
            };
            assert_eq!(discriminator["mapping"][value.as_str().unwrap()], choice["$ref"]);
            assert!(variant["required"].as_array().unwrap().contains(&json!(tag)), "{choice}");
        }
    }
}

#[test]
fn every_action_outcome_and_view_has_a_description_and_an_example() {
    for union in ["Action", "Outcome", "State"] {
        for choice in DOCUMENT["components"]["schemas"][union]["oneOf"].as_array().unwrap() {
            let variant = resolve(&choice["$ref"]);
            assert!(
                variant["description"].is_string() && variant["examples"][0].is_object(),
                "{choice}"
            );
        }
    }
}

#[test]
fn every_example_fits_its_schema() {
    for (pointer, schema) in having("examples") {
        for example in schema["examples"].as_array().unwrap() {
            assert_eq!(validate(&pointer, example), Ok(()), "{pointer}");
        }
    }
}
