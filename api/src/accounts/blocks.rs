//! Whom a player wants nothing from.

use fogwood_engine::{PlayerId, Timestamp};
use uuid::Uuid;

use super::{Accounts, Edit, Quota};
use crate::db::StoredTime;
use crate::error::{Code, Result};

const QUOTA: Quota = Quota { most: 1000, what: "blocks" };

impl Accounts {
    /// Whom the player has blocked and when, oldest first.
    pub async fn blocks(&self, player: PlayerId) -> Result<Vec<(PlayerId, Timestamp)>> {
        let query = sqlx::query_as(
            "SELECT blocked_id, created_at FROM blocks WHERE player_id = $1 ORDER BY created_at",
        );
        let rows: Vec<(Uuid, StoredTime)> = self.db.all(query.bind(player.uuid())).await?;
        Ok(rows.into_iter().map(|(id, at)| (id.into(), at.into())).collect())
    }

    pub async fn has_blocked(&self, player: PlayerId, other: PlayerId) -> Result<bool> {
        let query = sqlx::query_as("SELECT FROM blocks WHERE player_id = $1 AND blocked_id = $2");
        Ok(self.db.first::<()>(query.bind(player.uuid()).bind(other.uuid())).await?.is_some())
    }

    /// Refuses to let `inviter` reserve a seat for a guest who does not exist, or where either has
    /// blocked the other. `field` is the part of the request that names the guest.
    pub async fn check_guest(&self, inviter: PlayerId, guest: PlayerId, field: &str) -> Result<()> {
        let refusal = if self.players([guest]).await?.get(&guest).is_none_or(|it| it.deleted) {
            Code::UNKNOWN_PLAYER.because(format!("`{field}`: there is no player {guest}"))
        } else if inviter == guest {
            return Ok(());
        } else if self.has_blocked(inviter, guest).await? {
            Code::BLOCKED.because(format!("`{field}`: player {guest} is blocked"))
        } else if self.has_blocked(guest, inviter).await? {
            Code::BLOCKED.because(format!("`{field}`: player {guest} cannot be invited"))
        } else {
            return Ok(());
        };
        Err(refusal.about(field))
    }
}

impl Edit {
    pub async fn block(&mut self, other: PlayerId) -> Result<()> {
        let (player, other) = (self.player.id.uuid(), other.uuid());
        let query =
            sqlx::query_as("SELECT count(*) FROM blocks WHERE player_id = $1 AND blocked_id <> $2");
        let has = self.transaction.first(query.bind(player).bind(other)).await?;
        self.check_quota(QUOTA, has.map_or(0, |(count,)| count))?;
        let query = sqlx::query_as("INSERT INTO blocks VALUES ($1, $2) ON CONFLICT DO NOTHING");
        Ok(self.transaction.run(query.bind(player).bind(other)).await?)
    }

    pub async fn unblock(&mut self, other: PlayerId) -> Result<()> {
        let query = sqlx::query_as("DELETE FROM blocks WHERE player_id = $1 AND blocked_id = $2");
        Ok(self.transaction.run(query.bind(self.player.id.uuid()).bind(other.uuid())).await?)
    }
}
