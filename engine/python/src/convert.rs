//! Between Python's values and the engine's.

use fogwood_engine::{Bot, Position, Seed, Viewer};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyInt;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::refusal::{invalid, refused};

/// Any Python value.
pub type Object<'py> = Bound<'py, PyAny>;

/// `value` as `json.loads` would give its JSON.
pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Object<'py>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// The argument `name` as JSON. It goes through `json.dumps`, so it means what it would in a request,
/// and a dict that contains itself is an error and not a stack overflow.
pub fn to_json(name: &str, value: &Object) -> PyResult<Value> {
    static DUMPS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let text = DUMPS.import(value.py(), "json", "dumps")?.call1((value,))?;
    serde_json::from_str(text.extract()?).map_err(|error| invalid(name, error))
}

/// A seed from 64 hex digits, from the number that they spell, or with neither from the system.
pub fn seed(given: Option<&Object>) -> PyResult<Seed> {
    let Some(given) = given else {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| PyOSError::new_err(error.to_string()))?;
        return Ok(Seed::from_bytes(bytes));
    };
    let seed = if given.is_instance_of::<PyInt>() {
        let bytes = given.call_method1("to_bytes", (32, "big"));
        bytes.and_then(|bytes| bytes.extract()).ok().map(Seed::from_bytes)
    } else {
        given.extract::<String>().ok().and_then(|digits| digits.try_into().ok())
    };
    seed.ok_or_else(|| invalid("seed", "expected 64 hex digits, or an int from 0 to 2**256 - 1"))
}

/// A viewer from a seat's number, `"all"`, or for a spectator `None` or `"spectator"`.
pub fn viewer(position: &Position, given: Option<&Object>) -> PyResult<Viewer> {
    let Some(given) = given else { return Ok(Viewer::Spectator) };
    match given.extract::<&str>() {
        Ok("all") => Ok(Viewer::All),
        Ok("spectator") => Ok(Viewer::Spectator),
        Ok(_) => Err(invalid("seat", "expected a seat's number, `spectator` or `all`")),
        Err(_) => position.seat(given.extract()?).map(Viewer::Seat).map_err(refused),
    }
}

/// The built-in bot with this name.
pub fn bot(name: &str) -> PyResult<Bot> {
    Bot::deserialize(Value::from(name)).map_err(|error| invalid("bot", error))
}
