//! Strict reading of JSON, with errors that name the field.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::Refusal;
use crate::refusal::INVALID_FIELD;

/// Reads the JSON object found at `place`, which is empty for a whole document.
///
/// # Errors
///
/// `invalid_field`, naming the field at fault.
pub fn read_object<T: DeserializeOwned>(place: &str, json: &Value) -> Result<T, Refusal> {
    let invalid = |path: &str, problem: &dyn std::fmt::Display| match [place, path]
        .join(".")
        .trim_matches('.')
    {
        "" => INVALID_FIELD.because(problem.to_string()),
        field => INVALID_FIELD.because(format!("`{field}`: {problem}")).about(field),
    };
    if json.as_str().is_some_and(|text| text.starts_with('{')) {
        return Err(invalid("", &"expected a JSON object, not a string: it was encoded twice"));
    }
    // Serde would also take an array, by position.
    if !json.is_object() {
        return Err(invalid("", &"expected a JSON object"));
    }
    // Tracking the path is slow, so track it only on a second try, after a failure.
    T::deserialize(json).or_else(|_| {
        serde_path_to_error::deserialize(json)
            .map_err(|error| invalid(&error.path().to_string(), error.inner()))
    })
}

/// A nested struct that must be written as an object.
pub(crate) struct Object<T>(pub T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Value::Object(Map::deserialize(deserializer)?);
        read_object("", &fields).map(Self).map_err(D::Error::custom)
    }
}

/// Reads an `Option` that is required in input. It is `null` only in output, when it is masked.
pub(crate) fn unmasked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
