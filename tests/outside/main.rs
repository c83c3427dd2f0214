//! Tests from outside, against the real binary and a real Postgres.

mod asynchronous;
mod faults;
mod harness;
mod limits;
mod operations;
mod postgres;
mod record;
mod simulate;
