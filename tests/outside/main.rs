//! Tests from outside, against the real binary and a real Postgres.

mod accounts;
mod archive;
mod asynchronous;
mod correspondence;
mod faults;
mod guards;
mod harness;
mod leagues;
mod limits;
mod lobby;
mod operations;
mod play;
mod postgres;
mod record;
mod release;
mod replay;
mod schema;
mod simulate;
mod talk;
