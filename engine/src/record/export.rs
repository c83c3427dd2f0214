//! A finished game as a file. This is a stable encoding, specified in `docs/record.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Receipt, Signer};
use crate::{Event, Game, GameId, Hash, PlayerId, Refusal, SeenEvent, Viewer};

/// The format that this engine writes, and the newest that it reads.
pub(super) const FORMAT: &str = "fogwood-game/1";

/// The whole record of a game that is over, which `fogwood verify` checks offline.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Export {
    /// `fogwood-game/1`.
    pub format: &'static str,
    pub id: GameId,
    /// The secret that every shuffle and die followed from.
    pub seed: Hash,
    /// The players' names. No hash or signature covers them.
    pub players: Vec<Label>,
    /// The whole log, with nothing masked.
    pub events: Vec<SeenEvent>,
    /// The server's signature on the last event.
    pub receipt: Receipt,
}

/// What a player was called when a game was exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = PlayerLabel)]
#[non_exhaustive]
pub struct Label {
    pub id: PlayerId,
    pub name: String,
}

impl Export {
    /// The record of `game`, whose whole log is `events`.
    ///
    /// # Errors
    ///
    /// The game is not over, so its seed is still secret.
    pub fn new(
        game: &Game,
        events: &[Event],
        names: BTreeMap<PlayerId, String>,
        signer: &Signer,
    ) -> Result<Self, Refusal> {
        game.require_over()?;
        Ok(Self {
            format: FORMAT,
            id: game.id(),
            seed: game.seed().reveal(),
            players: names.into_iter().map(|(id, name)| Label { id, name }).collect(),
            events: events.iter().map(|event| event.seen_by(Viewer::All)).collect(),
            receipt: signer.receipt(game),
        })
    }
}
