//! Receipts: a server's signature on the head of a log. This is a stable encoding, specified in
//! `docs/record.md`.

use std::fmt;
use std::str::FromStr;

use ed25519_dalek::{Signer as _, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Event, Game, GameId, Hash, Seq};

/// An Ed25519 public key.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PublicKey(#[serde(with = "hex")] pub [u8; 32]);

string_schema!(
    PublicKey as "PublicKey",
    "An Ed25519 public key, in lower-case hex.",
    pattern("^[0-9a-f]{64}$")
);

impl FromStr for PublicKey {
    type Err = &'static str;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(digits).map(Self).map_err(|_| "a key is 64 hex digits")
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Hash(self.0).fmt(f)
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An Ed25519 signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Signature(#[serde(with = "hex")] pub [u8; 64]);

string_schema!(
    Signature as "Signature",
    "An Ed25519 signature, in lower-case hex.",
    pattern("^[0-9a-f]{128}$")
);

/// A server's signed word that a game's log had this event. Whoever keeps it can later prove that
/// the log was rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct Receipt {
    pub id: GameId,
    /// The latest event when the receipt was signed.
    pub seq: Seq,
    /// That event's hash, which covers every event before it.
    pub hash: Hash,
    /// The key that signed.
    pub key: PublicKey,
    /// Over the ASCII text `fogwood/receipt/1\n{id}\n{seq}\n{hash}`.
    pub signature: Signature,
}

impl Receipt {
    /// Whether `key` made the signature. The check is strict: it refuses the weak keys for which
    /// anyone can sign, and non-canonical signatures.
    pub fn is_authentic(&self) -> bool {
        let signature = ed25519_dalek::Signature::from_bytes(&self.signature.0);
        let message = message(self.id, self.seq, self.hash);
        VerifyingKey::from_bytes(&self.key.0)
            .is_ok_and(|key| key.verify_strict(message.as_bytes(), &signature).is_ok())
    }
}

fn message(id: GameId, seq: Seq, hash: Hash) -> String {
    format!("fogwood/receipt/1\n{id}\n{seq}\n{hash}")
}

/// A server's signing key. Its `Debug` output shows only the public half.
#[derive(Clone)]
pub struct Signer(SigningKey);

impl Signer {
    /// The signer with this Ed25519 secret key.
    pub fn from_bytes(secret: [u8; 32]) -> Self {
        Self(SigningKey::from_bytes(&secret))
    }

    /// The key that checks its receipts.
    pub fn key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key().to_bytes())
    }

    /// Signs the head of `game`'s log. A receipt holds nothing secret.
    pub fn receipt(&self, game: &Game) -> Receipt {
        self.sign(game.id(), game.seq(), game.hash())
    }

    /// The receipt that `game` had when `event`, which must be one of its own, was the latest.
    pub fn receipt_at(&self, game: &Game, event: &Event) -> Receipt {
        self.sign(game.id(), event.seq, event.hash)
    }

    fn sign(&self, id: GameId, seq: Seq, hash: Hash) -> Receipt {
        let signature = Signature(self.0.sign(message(id, seq, hash).as_bytes()).to_bytes());
        Receipt { id, seq, hash, key: self.key(), signature }
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signer").field("key", &self.key()).finish_non_exhaustive()
    }
}
