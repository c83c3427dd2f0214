//! What a game has outside its chain that changes with it: standing orders, nudges and a renewed
//! invite. It is a column of the game's row, so it is read with the head and written by the append,
//! and most games have none. Later releases must be able to read it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fogwood_engine::{Game, GameId, Orders, PlayerId, Seq, Timestamp};
use serde::{Deserialize, Serialize};

use super::idempotency::KeyDigests;
use super::{Games, LoadedGame};
use crate::error::Result;
use crate::json::json_text;

/// How many keys are remembered for a player's requests that logged no event.
const MOST_KEYS: usize = 8;

/// The column, which is null if there is nothing to keep.
pub(super) type StoredSideState = Option<Arc<str>>;

#[derive(Clone, Default)]
pub(super) struct SideState {
    contents: Arc<Contents>,
    /// What the column holds. It lags behind a change until [`SideState::settle`].
    pub stored: StoredSideState,
    changed: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Contents {
    invite: Option<RenewedInvite>,
    players: BTreeMap<PlayerId, PlayerState>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct RenewedInvite {
    pub text: String,
    /// The head of the log at the time.
    pub seq: Seq,
}

/// It is dropped when its player resigns, or the game is over.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PlayerState {
    pub orders: Option<Orders>,
    /// When they last nudged the others.
    pub nudged_at: Option<Timestamp>,
    keys: VecDeque<KeyDigests>,
}

impl SideState {
    /// A column that cannot be read counts as empty, so that the game can go on.
    pub fn read(game: GameId, stored: StoredSideState) -> Self {
        let contents = stored.as_deref().map(|text| {
            serde_json::from_str(text).unwrap_or_else(|_| {
                tracing::warn!(%game, "a game's side state cannot be read, and is ignored");
                Contents::default()
            })
        });
        Self { contents: Arc::new(contents.unwrap_or_default()), stored, changed: false }
    }

    pub fn invite(&self) -> Option<&RenewedInvite> {
        self.contents.invite.as_ref()
    }

    pub fn set_invite(&mut self, invite: RenewedInvite) {
        self.change().invite = Some(invite);
    }

    pub fn of(&self, player: PlayerId) -> Option<&PlayerState> {
        self.contents.players.get(&player)
    }

    pub fn of_mut(&mut self, player: PlayerId) -> &mut PlayerState {
        self.change().players.entry(player).or_default()
    }

    pub fn keys(&self) -> impl Iterator<Item = &KeyDigests> {
        self.contents.players.values().flat_map(|state| &state.keys)
    }

    pub fn add_key(&mut self, player: PlayerId, digests: KeyDigests) {
        let keys = &mut self.of_mut(player).keys;
        keys.push_front(digests);
        keys.truncate(MOST_KEYS);
    }

    /// Drops what belongs to those who are out of `game`, and brings `stored` up to date.
    pub fn settle(&mut self, game: &Game) {
        let is_out = |player: PlayerId| {
            let mut places = game.places().map(|(_, place)| place);
            game.status().is_over()
                || places.any(|it| it.holder.player() == Some(player) && it.resigned.is_some())
        };
        if self.contents.players.keys().copied().any(is_out) {
            self.change().players.retain(|&player, _| !is_out(player));
        }
        if std::mem::take(&mut self.changed) {
            let is_empty = self.contents.invite.is_none() && self.contents.players.is_empty();
            self.stored = (!is_empty).then(|| json_text(&*self.contents).into());
        }
    }

    /// About how much memory this takes.
    pub fn bytes(&self) -> usize {
        const PER_STORED_BYTE: usize = 16;
        self.stored.as_ref().map_or(0, |text| text.len() * PER_STORED_BYTE)
    }

    fn change(&mut self) -> &mut Contents {
        self.changed = true;
        Arc::make_mut(&mut self.contents)
    }
}

impl Games {
    /// Those of `games` that are whole, and whose side state has anything of `player`.
    pub async fn with_side_state_of(
        &self,
        player: PlayerId,
        games: &[GameId],
    ) -> Result<Vec<Arc<LoadedGame>>> {
        let mut found = Vec::new();
        for (id, head) in self.heads.get(games).await? {
            if SideState::read(id, head.side_state).of(player).is_some() {
                found.extend(self.load_if_whole(id, None).await?);
            }
        }
        Ok(found)
    }

    /// Erases what is left of a player who could not resign, as in a game that is damaged.
    pub async fn erase_side_state(&self, game: GameId, player: PlayerId) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE games SET side_state = (side_state::jsonb #- ARRAY['players', $2])::text
             WHERE id = $1 AND strpos(side_state, $2) > 0",
        );
        Ok(self.db.run(query.bind(game.uuid()).bind(player.to_string())).await?)
    }
}
