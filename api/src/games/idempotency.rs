//! `Idempotency-Key`, as the digests that are kept on an event's row. They are stored, so the way
//! that they are made never changes.

use fogwood_engine::{GameId, PlayerId, Seq};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::LoadedGame;
use crate::error::{Code, Result};

/// Digests of a key with its player, and of the request that carried it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KeyDigests {
    pub key: Uuid,
    pub request: Uuid,
}

/// A key, and the request that it came with.
pub struct IdempotencyKey {
    key: String,
    request: Uuid,
}

impl IdempotencyKey {
    /// Requests are the same if they are for one `operation`, with bodies that are equal as JSON.
    pub fn new(key: String, operation: &str, body: &mut Value) -> Self {
        body.sort_all_objects();
        let body = serde_json::to_vec(body).expect("a JSON value serialises without fail");
        Self { key, request: digest(&[operation.as_bytes(), b"\n", &body]) }
    }

    /// The digests for `player`, in the game that the request was addressed to, if any.
    pub fn digests(&self, player: PlayerId, game: Option<GameId>) -> KeyDigests {
        let game = game.map_or(Uuid::nil(), GameId::uuid);
        let key = digest(&[player.uuid().as_bytes(), game.as_bytes(), self.key.as_bytes()]);
        KeyDigests { key, request: self.request }
    }
}

impl KeyDigests {
    /// Refuses a key that was first used with another `request`.
    pub fn require_repeat_of(self, request: Uuid) -> Result<()> {
        if self.request != request {
            return Err(Code::IDEMPOTENCY_KEY_REUSED
                .because("this `Idempotency-Key` was first used with another route or body"));
        }
        Ok(())
    }
}

/// The keys that were used in a game, each with the last event of its request.
#[derive(Clone, Default)]
pub(super) struct UsedKeys(Vec<(KeyDigests, Seq)>);

impl UsedKeys {
    pub fn add(&mut self, digests: KeyDigests, seq: Seq) {
        self.0.push((digests, seq));
    }

    /// The first key that was used.
    pub fn first(&self) -> Option<KeyDigests> {
        self.0.first().map(|&(digests, _)| digests)
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(KeyDigests, Seq)>()
    }
}

impl LoadedGame {
    /// The last event of the request that first used this key, if there is a key and one has. For a
    /// request that logged none, it is the head.
    pub(super) fn first_use(&self, digests: Option<KeyDigests>) -> Result<Option<Seq>> {
        let Some(digests) = digests else { return Ok(None) };
        let unlogged = self.side.keys().map(|&known| (known, self.game.seq()));
        let mut used = self.keys.0.iter().copied().chain(unlogged);
        let first = used.find(|(known, _)| known.key == digests.key);
        first.map(|(known, seq)| digests.require_repeat_of(known.request).map(|()| seq)).transpose()
    }
}

/// The first half of a SHA-256.
fn digest(parts: &[&[u8]]) -> Uuid {
    let whole = parts.iter().fold(Sha256::new(), Digest::chain_update).finalize();
    Uuid::from_bytes(std::array::from_fn(|i| whole[i]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_digests_keep_their_values() {
        let key =
            IdempotencyKey::new("k".to_owned(), "act", &mut serde_json::json!({"b": 1, "a": [2]}));
        let KeyDigests { key, request } = key.digests(PlayerId::from_bytes([1; 16]), None);
        assert_eq!(key.simple().to_string(), "c8b7df79a613ad1f1e87bb3e8f30fedb");
        assert_eq!(request.simple().to_string(), "6df8cf43f0e2c55be470bfbc8be1be33");
    }
}
