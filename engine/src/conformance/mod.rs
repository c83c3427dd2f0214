//! The laws that every title obeys, checked on seeded games of every registered title. Nothing here
//! names a title: the settings and the sensible play come from `tests/vectors/{title}.jsonl`.

mod forks;
mod laws;
pub(crate) mod menus;
mod samples;
pub(crate) mod vectors;
mod views;
