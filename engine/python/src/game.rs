//! The class `fogwood.Game`.

use fogwood_engine::{NewGame, Position, Seat};
use pyo3::prelude::*;
use serde_json::json;

use crate::convert::{self, Object, to_json, to_python};
use crate::refusal::refused;

/// A game to play on freely, with no server. Its settings are those of `POST /v1/games`, and with a
/// `seed` it equals the server's game with that seed.
#[pyclass(module = "fogwood")]
pub struct Game(pub Position);

impl Game {
    fn seat(&self, number: i64) -> PyResult<Seat> {
        self.0.seat(number).map_err(refused)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (title, seats=2, ruleset="house", options=None, seed=None, *, first_seat=None))]
    fn new(
        title: &str,
        seats: i64,
        ruleset: &str,
        options: Option<&Object>,
        seed: Option<&Object>,
        first_seat: Option<i64>,
    ) -> PyResult<Self> {
        let options = options.map(|options| to_json("options", options)).transpose()?;
        let new = NewGame::read(json!({
            "title": title, "seats": seats, "ruleset": ruleset, "options": options,
            "first_seat": first_seat,
        }));
        Ok(Self(Position::deal(new.map_err(refused)?.settings(), convert::seed(seed)?)))
    }

    /// A game that agrees with `document`, a game as the API served it. What that hides, and the
    /// dice to come, follow from `seed`.
    #[staticmethod]
    #[pyo3(signature = (document, seed=None))]
    fn from_view(document: &Object, seed: Option<&Object>) -> PyResult<Self> {
        let position = Position::from_view(&to_json("document", document)?, convert::seed(seed)?);
        position.map(Self).map_err(refused)
    }

    /// The title's id, such as `dragonwood`.
    #[getter]
    fn title(&self) -> &'static str {
        self.0.title().as_str()
    }

    /// The seats with a decision to make, rising.
    #[getter]
    fn waiting_on(&self) -> Vec<usize> {
        self.0.waiting_on().iter().map(Seat::index).collect()
    }

    /// Whether the game has finished or was aborted.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// Each seat's score if the game ended now, hidden points included.
    #[getter]
    fn scores(&self) -> Vec<i32> {
        self.0.scores()
    }

    /// A finished game's results by seat, and otherwise `None`.
    #[getter]
    fn results<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        to_python(py, &self.0.results())
    }

    /// All that `seat` may do now, as `[{action, odds}]`. Only an action that rolls dice has `odds`.
    fn legal_actions<'py>(&self, py: Python<'py>, seat: i64) -> PyResult<Object<'py>> {
        to_python(py, &self.0.legal_actions(self.seat(seat)?))
    }

    /// The table as `seat` sees it: the API's `state`. With no seat, as a spectator sees it. With
    /// `"all"`, nothing is hidden.
    #[pyo3(signature = (seat=None))]
    fn view<'py>(&self, py: Python<'py>, seat: Option<&Object>) -> PyResult<Object<'py>> {
        to_python(py, &self.0.view(convert::viewer(&self.0, seat)?))
    }

    /// Plays `action` for `seat`, and returns its outcomes with nothing masked.
    fn apply<'py>(&mut self, seat: i64, action: &Object<'py>) -> PyResult<Object<'py>> {
        let seat = self.seat(seat)?;
        let read = self.0.title().read_action(&to_json("action", action)?);
        let outcomes = read.and_then(|action| self.0.apply(seat, action)).map_err(refused)?;
        to_python(action.py(), &outcomes)
    }

    /// An independent copy, with the same secrets and the same dice to come.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Object) -> Self {
        self.copy()
    }

    /// Deals again, in place, all that `seat` cannot see, and replaces the dice to come. Returns the
    /// game itself.
    #[pyo3(signature = (seat, seed=None))]
    fn redeal<'py>(
        mut this: PyRefMut<'py, Self>,
        seat: Option<&Object>,
        seed: Option<&Object>,
    ) -> PyResult<PyRefMut<'py, Self>> {
        let viewer = convert::viewer(&this.0, seat)?;
        this.0.redeal(viewer, convert::seed(seed)?);
        Ok(this)
    }

    /// What a built-in bot would do for `seat`, knowing only what that seat sees.
    #[pyo3(signature = (bot, seat, seed=None))]
    fn bot_action<'py>(
        &self,
        py: Python<'py>,
        bot: &str,
        seat: i64,
        seed: Option<&Object>,
    ) -> PyResult<Object<'py>> {
        let (bot, seat, seed) = (convert::bot(bot)?, self.seat(seat)?, convert::seed(seed)?);
        let action = py.detach(|| self.0.bot_action(bot, seat, seed));
        to_python(py, &action.map_err(refused)?)
    }

    /// Lets a built-in bot play every seat to the end, in place, and returns the results. `seed`
    /// gives the bot's randomness, the dice and any later shuffles. With `turns`, it stops once so
    /// many turns have ended.
    #[pyo3(signature = (bot, seed=None, *, turns=None))]
    fn play_out<'py>(
        &mut self,
        py: Python<'py>,
        bot: &str,
        seed: Option<&Object>,
        turns: Option<u16>,
    ) -> PyResult<Object<'py>> {
        let (bot, seed) = (convert::bot(bot)?, convert::seed(seed)?);
        py.detach(|| self.0.play_turns(bot, turns.unwrap_or(u16::MAX), seed));
        self.results(py)
    }

    fn __repr__(&self) -> String {
        if self.is_over() {
            format!("<fogwood.Game of {}, over>", self.title())
        } else {
            format!("<fogwood.Game of {}, waiting on {:?}>", self.title(), self.waiting_on())
        }
    }
}
