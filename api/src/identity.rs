//! Tokens, names and fresh randomness.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// Bytes from the operating system.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system has randomness");
    bytes
}

/// A new bearer token. The prefix lets secret scanners, and people, tell what it is.
pub fn new_token() -> String {
    format!("fw_{}", BASE64_URL_SAFE_NO_PAD.encode(random::<32>()))
}

/// All that the server keeps of a token.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenDigest(pub [u8; 32]);

impl TokenDigest {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// A player's name or a token's label: 1 to 64 characters, none a control character.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Label(pub String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let length = text.chars().count();
        if !(1..=64).contains(&length) {
            return Err(format!("must have 1 to 64 characters, not {length}"));
        }
        match text.chars().find(|character| character.is_control()) {
            Some(control) => Err(format!("has the control character U+{:04X}", u32::from(control))),
            None => Ok(Self(text)),
        }
    }
}
