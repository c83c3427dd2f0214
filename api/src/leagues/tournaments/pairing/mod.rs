//! Who plays whom. A table is its players by seat, and the first of them plays first.

mod round_robin;
mod swiss;
mod tables;
#[cfg(test)]
mod tests;

pub(super) use round_robin::round_robin;
pub(super) use swiss::swiss;
