//! Parses JSON strictly, and finds the first difference between two values.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use crate::Timestamp;

/// How many values [`parse_part`] keeps. It must be more than any true event has, so that a
/// truncated event never equals a true one.
const MAX_KEPT_VALUES: usize = 10_000;

/// Parses `json`.
///
/// A key that comes twice is refused, since readers differ on which one counts. `7.0` is read as
/// `7`, as RFC 8785 would write it.
///
/// # Errors
///
/// What is malformed, and where.
pub fn parse_json(json: &[u8]) -> serde_json::Result<Value> {
    parse(serde_json::Deserializer::from_slice(json), usize::MAX)
}

/// Parses one event or field of a document, as strictly as [`parse_json`].
///
/// A `Value` can take a hundred times the memory of its text. So after [`MAX_KEPT_VALUES`], values
/// are checked and then dropped, except for the members of the outermost object.
pub(super) fn parse_part(json: &str) -> Result<Value, String> {
    parse(serde_json::Deserializer::from_str(json), MAX_KEPT_VALUES)
        .map_err(|error| without_position(&error))
}

fn parse<'de>(
    mut parser: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    budget: usize,
) -> serde_json::Result<Value> {
    let value = Strict { budget: &Cell::new(budget), outermost: true }.deserialize(&mut parser)?;
    parser.end().map(|()| value)
}

/// The message of `error` without its line and column, which may not count from the file's start.
pub(super) fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what).to_owned()
}

/// The message for a key that an object has twice.
pub(super) fn duplicate(key: &str) -> String {
    format!("duplicate key `{}`", shorten(key))
}

#[derive(Clone, Copy)]
struct Strict<'a> {
    /// How many more values may be kept.
    budget: &'a Cell<usize>,
    outermost: bool,
}

impl<'de> DeserializeSeed<'de> for Strict<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.budget.update(|budget| budget.saturating_sub(1));
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        let whole = value.fract() == 0.0 && value.abs() < (1u64 << 53) as f64;
        Ok(if whole { (value as i64).into() } else { value.into() })
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = Self { outermost: false, ..self };
        let mut items = Vec::new();
        loop {
            let keep = self.budget.get() > 0;
            match access.next_element_seed(inner)? {
                Some(item) if keep => items.push(item),
                Some(_) => {}
                None => return Ok(items.into()),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = Self { outermost: false, ..self };
        let (mut members, mut dropped) = (Map::new(), BTreeSet::new());
        while let Some(key) = access.next_key::<String>()? {
            match members.entry(key) {
                Entry::Vacant(entry) if self.outermost || self.budget.get() > 0 => {
                    entry.insert(access.next_value_seed(inner)?);
                }
                Entry::Vacant(entry) if !dropped.contains(entry.key()) => {
                    dropped.insert(entry.key().clone());
                    access.next_value_seed(inner)?;
                }
                entry => return Err(A::Error::custom(duplicate(entry.key()))),
            }
        }
        Ok(members.into())
    }
}

/// The first place at which two values differ, and what each has there.
///
/// Two spellings of one instant do not differ. That hides no change to a player's text that looks
/// like a time: the engine copies such text from the export, and hashes it as it is.
pub(super) struct Difference<'a> {
    /// Such as `.outcomes[0].dice[1]`.
    pub path: String,
    pub expected: Option<&'a Value>,
    pub found: Option<&'a Value>,
}

impl<'a> Difference<'a> {
    pub fn between(expected: Option<&'a Value>, found: Option<&'a Value>) -> Option<Self> {
        let within = |step: fmt::Arguments<'_>, expected, found| {
            let inner = Self::between(expected, found)?;
            Some(Self { path: format!("{step}{}", inner.path), ..inner })
        };
        match (expected, found) {
            _ if expected == found => None,
            (Some(Value::String(ours)), Some(Value::String(theirs)))
                if Timestamp::exactly(ours)
                    .is_some_and(|it| Timestamp::exactly(theirs) == Some(it)) =>
            {
                None
            }
            // Compare fields only within one `type`. Otherwise report the whole objects.
            (Some(Value::Object(ours)), Some(Value::Object(theirs)))
                if ours.get("type") == theirs.get("type") =>
            {
                let mut keys = ours.keys().chain(theirs.keys());
                keys.find_map(|key| within(format_args!(".{key}"), ours.get(key), theirs.get(key)))
            }
            (Some(Value::Array(ours)), Some(Value::Array(theirs))) => (0..=ours.len())
                .find_map(|i| within(format_args!("[{i}]"), ours.get(i), theirs.get(i))),
            _ => Some(Self { path: String::new(), expected, found }),
        }
    }
}

/// A value, or the lack of one, short enough for a message.
pub(super) fn show(value: Option<&Value>) -> String {
    value.map_or("nothing".to_owned(), |value| shorten(&value.to_string()))
}

/// `text`, cut to a length that suits a message.
pub(super) fn shorten(text: &str) -> String {
    match text.char_indices().nth(400) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
