//! `fogwood.load`, and the class `fogwood.Record`.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use fogwood_engine::{Documents, Failure, Seq, Trust, Verification, Viewer};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::to_python;
use crate::game::Game;
use crate::refusal::{invalid, refusal, refused};

/// An exported game that passed every check of `fogwood verify`.
#[pyclass(module = "fogwood", frozen)]
pub struct Record {
    checked: Verification,
    /// The whole log, with nothing masked.
    #[pyo3(get)]
    events: Py<PyAny>,
}

#[pymethods]
impl Record {
    /// The game just after the event `seq`, with its secrets and its dice to come.
    fn at(&self, seq: i64) -> PyResult<Game> {
        let game = u32::try_from(seq).ok().and_then(|seq| self.checked.game_at(Seq(seq)));
        let game = game.ok_or_else(|| {
            let last = self.checked.events.len().saturating_sub(1);
            PyIndexError::new_err(format!("the log has the events 0 to {last}, not {seq}"))
        })?;
        game.position().map(Game).map_err(refused)
    }
}

/// Reads and verifies an exported game. With `key`, a public key in hex, that key must have signed it.
#[pyfunction]
#[pyo3(signature = (path, *, key=None))]
pub fn load(py: Python, path: PathBuf, key: Option<&str>) -> PyResult<Record> {
    let mut trust = Trust::default();
    if let Some(key) = key {
        trust.keys.push(key.parse().map_err(|why| invalid("key", why))?);
    }
    let file = File::open(&path)
        .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))?;
    let checked = py.detach(|| verify(file, &trust))?;
    let events: Vec<_> = checked.events.iter().map(|event| event.seen_by(Viewer::All)).collect();
    Ok(Record { events: to_python(py, &events)?.unbind(), checked })
}

fn verify(file: File, trust: &Trust) -> PyResult<Verification> {
    let mut documents = Documents::new(file);
    let first = documents.next().ok_or_else(|| refusal("empty", "it is empty"))?;
    let checked = first.verify(trust).map_err(|why| refusal(why.cause(), why))?;
    if documents.next().is_some() {
        return Err(refusal(
            "not_an_export",
            "more follows the first export, and `load` takes only one",
        ));
    }
    checked.failures.first().map(failed).map_or(Ok(checked), Err)
}

fn failed(failure: &Failure) -> PyErr {
    let Failure { check, path, detail, expected, found, .. } = failure;
    let place = path.as_deref().unwrap_or(".");
    let detail = format!("{detail}: at {place}, expected {expected}, found {found}");
    refusal(json!(check).as_str().unwrap_or_default(), detail)
}
