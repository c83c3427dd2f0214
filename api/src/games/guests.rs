//! Who may be given a seat: guests named by handle, and players who are blocked.

use fogwood_engine::{Game, PlayerId, Seat, read_object};
use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::Games;
use crate::accounts::Handle;
use crate::error::{Code, Error, Result};

/// No title has more seats, so the engine refuses a longer list whatever is in it.
const MOST_RESERVED: usize = 4;

/// A seat that only one player may take. They are named by `player` or by `handle`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReservationRequest {
    seat: Seat,
    player: Option<PlayerId>,
    #[schema(value_type = Option<String>, pattern = "^[a-zA-Z0-9_-]{3,24}$")]
    handle: Option<Handle>,
}

impl Games {
    /// The settings of a new game, with a player's id in place of each handle, as the log has it.
    pub(super) async fn without_handles(&self, mut body: Value) -> Result<Value> {
        let reserved = body.get_mut("reserved").and_then(Value::as_array_mut);
        for (i, entry) in reserved.into_iter().flatten().enumerate() {
            if entry.get("handle").is_none() {
                continue;
            }
            if i >= MOST_RESERVED {
                return Err(Error::invalid_field("reserved", "has more entries than seats"));
            }
            let ReservationRequest { seat, player, handle } =
                read_object(&format!("reserved[{i}]"), entry)?;
            *entry = json!({"seat": seat, "player": self.guest(player, handle, "reserved").await?});
        }
        Ok(body)
    }

    /// The player whom a request's `field` names, by id or by handle.
    pub async fn guest(
        &self,
        player: Option<PlayerId>,
        handle: Option<Handle>,
        field: &str,
    ) -> Result<PlayerId> {
        match (player, handle) {
            (Some(player), None) => Ok(player),
            (None, Some(handle)) => self.accounts.owner_of(&handle).await?.ok_or_else(|| {
                let detail = format!("`{field}`: nobody has the handle `{}`", handle.as_str());
                Code::UNKNOWN_PLAYER.because(detail).about(field)
            }),
            _ => Err(Error::invalid_field(field, "needs either `player` or `handle`")),
        }
    }

    /// Refuses a player whom the game's host has blocked, and a guest if the game is rated.
    pub async fn check_eligibility(&self, game: &Game, player: PlayerId) -> Result<()> {
        if self.accounts.has_blocked(game.created().host, player).await? {
            return Err(Code::BLOCKED.because("you cannot join this host's games"));
        }
        if game.created().rated {
            self.accounts.require_account(player).await?;
        }
        Ok(())
    }
}
