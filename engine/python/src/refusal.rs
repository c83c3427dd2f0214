//! The exception `fogwood.Refusal`.

use std::fmt::Display;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    fogwood,
    Refusal,
    PyException,
    "Something was refused, and nothing changed. `code` is the API's code, and `detail` says why."
);

/// A `Refusal` with these attributes.
pub fn refusal(code: &str, detail: impl Display) -> PyErr {
    let error = Refusal::new_err(format!("{code}: {detail}"));
    Python::attach(|py| {
        let value = error.value(py);
        value.setattr("code", code)?;
        value.setattr("detail", detail.to_string())
    })
    .err()
    .unwrap_or(error)
}

/// The engine's refusal as an exception.
pub fn refused(why: fogwood_engine::Refusal) -> PyErr {
    refusal(why.reason().code, why)
}

/// A refusal of the argument `name`.
pub fn invalid(name: &str, problem: impl Display) -> PyErr {
    refusal("invalid_field", format_args!("`{name}`: {problem}"))
}
