//! Chance, version 1: how every shuffle and die follows from a seed.
//!
//! This is a stable encoding, specified in `docs/rules/chance.md`. Only raw words are taken from
//! `rand_chacha`, whose range and shuffle helpers have changed their results between releases.

use std::fmt;

use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{Hash, Seat};

/// The secret that a game's chance follows from.
///
/// It can be neither serialised nor printed. Only [`Seed::reveal`] gives its bytes.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Seed([u8; 32]);

impl Seed {
    /// The seed with these bytes.
    pub const fn from_bytes(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The seed's bytes, for storing it or for showing it once its game is over.
    pub const fn reveal(&self) -> Hash {
        Hash(self.0)
    }

    /// The SHA-256 of the seed, which is public from the start.
    pub fn commitment(&self) -> Hash {
        Hash(Sha256::digest(self.0).into())
    }
}

impl TryFrom<String> for Seed {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| "a seed is 64 hex digits")
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

/// Builds a game's key from its seed and the entropy that players add.
#[derive(Clone)]
pub(crate) struct Key(Sha256);

impl Key {
    pub fn new(seed: &Seed) -> Self {
        Self(Sha256::new().chain_update("fogwood/key/1").chain_update(seed.0))
    }

    pub fn add(&mut self, entropy: &str) {
        self.0.update(Sha256::digest(entropy));
    }

    pub fn finish(&self) -> [u8; 32] {
        self.0.clone().finalize().into()
    }
}

/// One ChaCha20 stream, and the procedures that draw from it.
#[derive(Clone)]
pub struct Stream(ChaCha20Rng);

impl Stream {
    /// The stream with this `number` under `key`.
    pub fn new(key: [u8; 32], number: u64) -> Self {
        let mut words = ChaCha20Rng::from_seed(key);
        words.set_stream(number);
        Self(words)
    }

    /// A uniform number below `bound`, which is at least 1.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let word = self.0.next_u32();
            let rest = word % bound;
            // The word is fair if its whole run of `bound` values fits in 32 bits.
            if (word - rest).checked_add(bound - 1).is_some() {
                return rest;
            }
        }
    }

    /// One of `items`, uniformly.
    #[inline]
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len().max(1) as u32) as usize)
    }

    /// A key for further streams.
    pub fn key(&mut self) -> [u8; 32] {
        let mut key = [0; 32];
        self.0.fill_bytes(&mut key);
        key
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i as u32 + 1) as usize);
        }
    }
}

/// A game's two random streams: one for shuffles, one for dice. A title borrows it for each call.
#[derive(Clone)]
pub struct Chance {
    shuffles: Stream,
    dice: Stream,
}

impl Chance {
    /// The chance of a game with this key.
    pub fn new(key: [u8; 32]) -> Self {
        Self { shuffles: Stream::new(key, 0), dice: Stream::new(key, 1) }
    }

    /// Shuffles `items`, whose top is index 0.
    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        self.shuffles.shuffle(items);
    }

    /// The stream of shuffles, for a fork's deal.
    pub(crate) fn shuffles(&mut self) -> &mut Stream {
        &mut self.shuffles
    }

    /// Rolls a die with these faces, given in rising order.
    pub(crate) fn roll(&mut self, faces: [u8; 6]) -> u8 {
        faces[self.dice.below(6) as usize]
    }

    /// Draws the lot for the first seat.
    pub(crate) fn lot(&mut self, seats: u8) -> Seat {
        Seat::default().after(self.dice.below(seats.into()) as u8, seats)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn chance_gives_the_known_answers() {
        let cases: Vec<Value> =
            serde_json::from_str(include_str!("../tests/vectors/chance.json")).unwrap();
        assert_eq!(cases.len(), 2);
        for case in cases {
            let seed = Seed::deserialize(&case["seed"]).unwrap();
            let mut key = Key::new(&seed);
            for entropy in case["entropy"].as_array().unwrap() {
                key.add(entropy.as_str().unwrap());
            }
            let key = key.finish();
            let words = |number| {
                let mut stream = Stream::new(key, number);
                [(); 4].map(|()| stream.0.next_u32())
            };
            let dice = |faces| {
                let mut chance = Chance::new(key);
                [(); 10].map(|()| chance.roll(faces))
            };
            let mut shuffled: Vec<u8> = (0..10).collect();
            Chance::new(key).shuffle(&mut shuffled);
            let answers = json!({
                "seed": seed.reveal(), "entropy": case["entropy"],
                "commitment": seed.commitment(), "key": Hash(key),
                "stream_0_words": words(0), "stream_1_words": words(1),
                "shuffle_0_to_9": shuffled,
                "dice_1_to_6": dice([1, 2, 3, 4, 5, 6]),
                "dice_dragonwood": dice([1, 2, 2, 3, 3, 4]),
            });
            assert_eq!(answers, case);
        }
    }

    #[test]
    fn below_skips_exactly_the_words_that_would_bias_it() {
        for bound in [1, 6, 1 << 31, (1 << 31) + 1, 3 << 30] {
            let (mut stream, mut raw) = (Stream::new([9; 32], 0), Stream::new([9; 32], 0));
            let limit = (1 << 32) - (1 << 32) % u64::from(bound);
            let fair =
                std::iter::repeat_with(|| raw.0.next_u32()).filter(|&w| u64::from(w) < limit);
            for word in fair.take(200) {
                assert_eq!(stream.below(bound), word % bound);
            }
        }
    }

    #[test]
    fn a_seed_is_not_in_its_debug_output() {
        assert_eq!(format!("{:?}", Seed::from_bytes([0xab; 32])), "Seed(..)");
    }
}
