//! The wire types that several routes share. One that a single route uses is beside that route.

mod game;
mod problem;

pub use game::{GameList, GameView, seat_names};
pub use problem::{PROBLEM_TYPE, Problem};
