//! A small neural network, which says what a position is worth beyond a title's own estimate.
//!
//! It has one hidden layer of rectified units. Sums are taken in a fixed order, so it gives the same
//! answer on every machine.

use std::iter::zip;

use tinyvec::ArrayVec;

pub(crate) const MAX_INPUTS: usize = 80;
pub(crate) const HIDDEN: usize = 48;
/// The rows of a network: the weights of each input, the biases, and the weights of the output.
pub(crate) const ROWS: usize = MAX_INPUTS + 2;
pub(crate) const BIASES: usize = MAX_INPUTS;
pub(crate) const OUTPUT: usize = MAX_INPUTS + 1;

/// Facts about a position, each roughly from -1 to 1, and always in the same order.
pub(crate) type Inputs = ArrayVec<[f32; MAX_INPUTS]>;

#[derive(Clone)]
pub(crate) struct Network(pub [[f32; HIDDEN]; ROWS]);

impl Network {
    /// It answers 0 to everything.
    pub const UNTRAINED: Self = Self([[0.0; HIDDEN]; ROWS]);

    /// Reads little-endian floats, row by row.
    pub const fn read(bytes: &[u8; ROWS * HIDDEN * 4]) -> Self {
        let (mut network, mut at) = (Self::UNTRAINED, 0);
        let (floats, _) = bytes.as_chunks();
        while at < floats.len() {
            network.0[at / HIDDEN][at % HIDDEN] = f32::from_le_bytes(floats[at]);
            at += 1;
        }
        network
    }

    pub fn output(&self, inputs: &Inputs) -> f32 {
        zip(self.hidden(inputs), self.0[OUTPUT]).map(|(unit, weight)| unit * weight).sum()
    }

    pub fn hidden(&self, inputs: &Inputs) -> [f32; HIDDEN] {
        let mut units = self.0[BIASES];
        for (input, weights) in zip(inputs, &self.0) {
            for (unit, weight) in zip(&mut units, weights) {
                *unit += input * weight;
            }
        }
        units.map(|unit| if unit > 0.0 { unit } else { 0.0 })
    }
}

/// 1 for true and 0 for false.
pub(crate) fn flag(fact: bool) -> f32 {
    f32::from(u8::from(fact))
}
