//! The record of a game, which anyone can check.

pub(crate) mod chain;
