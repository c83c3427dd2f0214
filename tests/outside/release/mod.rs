//! What release 0.1 stored, answered and offered still holds. If one of these tests fails, the
//! product is at fault: never change a file in `tests/frozen/release-0.1`.

#![cfg(test)]

mod answers;
mod commands;
mod compatibility;
mod document;
mod games;
mod old_nodes;
mod pending_work;
mod upgraded;

pub use upgraded::Upgraded;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

fn frozen_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/release-0.1").join(name)
}

fn frozen(name: &str) -> String {
    fs::read_to_string(frozen_path(name)).expect(name)
}

fn frozen_json(name: &str) -> Value {
    serde_json::from_str(&frozen(name)).expect(name)
}

/// An array's items, or none for any other value.
fn items(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// An object's entries, or none for any other value.
fn entries(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}

#[track_caller]
fn text(json: &Value) -> &str {
    json.as_str().unwrap_or_else(|| panic!("{json} is no string"))
}
