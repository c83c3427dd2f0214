//! JSON that every reader must take the same way, and where two values part.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

/// Parses `json`.
///
/// A key that comes twice is refused, since readers differ on which one counts. `7.0` is read as
/// `7`, as RFC 8785 would write it.
///
/// # Errors
///
/// What is malformed, and where.
pub fn parse_json(json: &[u8]) -> serde_json::Result<Value> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let value = Strict.deserialize(&mut reader)?;
    reader.end().map(|()| value)
}

/// The same, for a piece of a file.
pub(super) fn parse(json: &str) -> Result<Value, String> {
    parse_json(json.as_bytes()).map_err(|error| without_position(&error))
}

/// The message of `error`, whose position counts from the start of a piece, and not of its file.
pub(super) fn without_position(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what).to_owned()
}

/// What is said of a key that an object has twice.
pub(super) fn duplicate(key: &str) -> String {
    format!("duplicate key `{}`", shorten(key))
}

struct Strict;

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict {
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
        std::iter::from_fn(|| access.next_element_seed(Strict).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            match members.entry(key) {
                Entry::Occupied(taken) => return Err(A::Error::custom(duplicate(taken.key()))),
                Entry::Vacant(free) => free.insert(access.next_value_seed(Strict)?),
            };
        }
        Ok(members.into())
    }
}

/// The first place at which two values differ, and what each has there.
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
            // Objects of two types differ as wholes, and not in whichever field sorts first.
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
