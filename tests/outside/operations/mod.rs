//! Running a node: what `docs/operations.md` tells an operator.
#![cfg(test)]

mod backup;
mod connecting;
mod monitoring;
mod settings;
mod tls;

const MANUAL: &str = include_str!("../../../docs/operations.md");
