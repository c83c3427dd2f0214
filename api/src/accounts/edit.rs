//! A change to one player's account. It holds the lock on their row, so such changes happen one at
//! a time on all nodes, and none can slip past a revocation or a recovery.

use std::sync::Arc;

use fogwood_engine::PlayerId;
use uuid::Uuid;

use super::{Accounts, Player, Principal, Quota, TokenDigest};
use crate::db::{StoredTime, Transaction, lease};
use crate::error::{Code, Error, Result};
use crate::live::{Live, Topic};
use crate::locks::KeyGuard;

/// Nothing changes unless it is committed.
pub struct Edit {
    /// Other features change the player's rows in it too.
    pub transaction: Transaction,
    pub player: Player,
    /// When the token that asked for the change expires, if it does.
    pub(super) asker_expires_at: Option<StoredTime>,
    /// The tokens whose streams must end.
    pub(super) refused_tokens: Vec<Uuid>,
    pub(super) enforce_quotas: bool,
    live: Arc<Live>,
    _turn: Option<KeyGuard<PlayerId>>,
}

impl Accounts {
    /// Begins a change that the operator or the server asks for.
    pub async fn edit(&self, player: PlayerId) -> Result<Edit> {
        // One player's flood waits here, rather than on a connection each.
        let _turn = self.quotas.lock(player).await?;
        let mut transaction = self.db.begin().await?;
        let query =
            sqlx::query_as("SELECT * FROM players WHERE id = $1 AND NOT deleted FOR NO KEY UPDATE");
        let player = transaction.first(query.bind(player.uuid())).await?;
        Ok(Edit {
            transaction,
            player: player.ok_or_else(Error::no_such_player)?,
            asker_expires_at: None,
            refused_tokens: Vec::new(),
            enforce_quotas: self.quotas.enforced,
            live: Arc::clone(&self.live),
            _turn,
        })
    }

    /// Begins a change that a player asks for. Their token still holds when it is committed.
    pub async fn edit_as(&self, principal: Principal) -> Result<Edit> {
        self.edit_with(principal.player, principal.token).await
    }

    pub(super) async fn edit_with(&self, player: PlayerId, token: TokenDigest) -> Result<Edit> {
        let mut edit = self
            .edit(player)
            .await
            .map_err(|error| if error.is(Code::NOT_FOUND) { Error::bad_token() } else { error })?;
        let query = sqlx::query_as(
            "SELECT expires_at FROM tokens WHERE digest = $1 AND (expires_at > now()) IS NOT FALSE",
        );
        let found = edit.transaction.first(query.bind(token.0)).await?;
        (edit.asker_expires_at,) = found.ok_or_else(Error::bad_token)?;
        edit.refuse_if_banned()?;
        Ok(edit)
    }
}

impl Edit {
    pub fn refuse_if_banned(&self) -> Result<()> {
        if self.player.banned { Err(Error::banned()) } else { Ok(()) }
    }

    /// Refuses one more to a player who already `has` this many.
    pub fn check_quota(&self, quota: Quota, has: i64) -> Result<()> {
        if self.enforce_quotas { quota.check(has as usize) } else { Ok(()) }
    }

    /// For a change that makes nothing stale which a node caches.
    pub async fn commit(self) -> Result<Player> {
        self.transaction.commit().await?;
        for token in self.refused_tokens {
            self.live.publish(Topic::Token(token), None, None);
        }
        Ok(self.player)
    }

    /// Returns once the change holds on every node.
    pub async fn commit_everywhere(self) -> Result<Player> {
        let player = self.commit().await?;
        lease::wait_out().await;
        Ok(player)
    }
}
