//! Tests from outside, against the real binary and a real Postgres.

mod harness;
mod record;
mod simulate;
