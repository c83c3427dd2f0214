//! Tests from outside, against the real binary and a real Postgres.

mod record;
mod simulate;
