//! The Python module `fogwood`. It only converts: every rule is in the engine. `fogwood.pyi` has
//! the types, and `docs/python.md` is the manual.

mod convert;
mod game;
mod record;
mod refusal;

/// The rules of Dragonwood and Adventure Land, their bots, and the checker of exported games.
///
/// Actions, views, outcomes and results are the HTTP API's JSON, as plain dicts and lists.
#[pyo3::pymodule]
mod fogwood {
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::record::{Record, load};
    #[pymodule_export]
    use crate::refusal::Refusal;
}
