//! What holds on every route: bad input is refused, nobody is served what they may not know, and
//! the OpenAPI document tells the truth.

#![cfg(test)]

mod access;
mod bad_input;
mod document;
mod pages;
mod proxy;
mod secrets;
mod spellings;

use serde_json::Value;

use crate::harness::DOCUMENT;

/// Every operation of the OpenAPI document: its method, its path and its description.
fn operations() -> impl Iterator<Item = (String, &'static str, &'static Value)> {
    DOCUMENT["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
        let methods = item.as_object().unwrap().iter();
        methods.map(move |(method, operation)| (method.to_uppercase(), path.as_str(), operation))
    })
}

/// Shows `visit` every value within `value`, with its JSON pointer.
fn walk<'a>(value: &'a Value, pointer: &str, visit: &mut impl FnMut(&str, &'a Value)) {
    visit(pointer, value);
    for (key, inner) in value.as_object().into_iter().flatten() {
        walk(inner, &format!("{pointer}/{}", key.replace('/', "~1")), visit);
    }
    for (index, inner) in value.as_array().into_iter().flatten().enumerate() {
        walk(inner, &format!("{pointer}/{index}"), visit);
    }
}
