//! Bearer tokens: making, checking and revoking them.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use fogwood_engine::PlayerId;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Accounts, Quota};
use crate::db::{Db, Lookup, StoredTime, lease};
use crate::error::{Error, Result};
use crate::live::{Topic, Version};
use crate::random::random;

const QUOTA: Quota = Quota { most: 50, what: "tokens" };

/// Lets secret scanners, and people, tell what a token is.
pub const TOKEN_PREFIX: &str = "fw_";

/// All that the server keeps of a token.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TokenDigest(pub(super) [u8; 32]);

impl TokenDigest {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// Who a request is from.
#[derive(Clone, Copy)]
pub struct Principal {
    pub player: PlayerId,
    pub token_id: Uuid,
    pub token: TokenDigest,
}

#[derive(sqlx::FromRow)]
pub struct Token {
    pub id: Uuid,
    pub label: Option<String>,
    pub created_at: StoredTime,
}

pub(super) fn generate() -> (String, TokenDigest) {
    let token = format!("{TOKEN_PREFIX}{}", BASE64_URL_SAFE_NO_PAD.encode(random::<32>()));
    let digest = TokenDigest::of(&token);
    (token, digest)
}

pub(super) fn lookup(db: Db) -> Lookup<TokenDigest, Principal> {
    Lookup::spawn(move |tokens: Vec<TokenDigest>| {
        let (db, digests) = (db.clone(), Vec::from_iter(tokens.into_iter().map(|token| token.0)));
        async move {
            let query =
                sqlx::query_as("SELECT digest, id, player_id FROM tokens WHERE digest = ANY ($1)");
            let rows: Vec<([u8; 32], Uuid, Uuid)> = db.all(query.bind(digests)).await?;
            let entries = rows.into_iter().map(|(digest, token_id, player)| {
                let token = TokenDigest(digest);
                (token, Principal { player: player.into(), token_id, token })
            });
            Ok(entries.collect())
        }
    })
}

impl Accounts {
    /// The owner of a token. Call it again after any wait, to notice a revocation.
    pub async fn authenticate(&self, token: TokenDigest) -> Result<Principal> {
        let found = self.principals.get([token]).await?.pop();
        found.map(|(_, principal)| principal).ok_or_else(Error::bad_token)
    }

    /// Gives the new token's id, and the token itself. The token that `asks` for it must still
    /// exist at the commit, or a stolen one could outlive its revocation through the new one.
    pub async fn add_token(
        self: Arc<Self>,
        player: PlayerId,
        asks: Option<TokenDigest>,
        label: Option<String>,
    ) -> Result<(Uuid, String)> {
        crate::error::uncancelled(async move {
            let _lock = self.quotas.lock(player).await?;
            self.quotas.check(QUOTA, self.tokens(player).await?.len())?;
            let (id, (token, digest)) = (Uuid::new_v4(), generate());
            let query = sqlx::query_as(
                "INSERT INTO tokens (digest, id, player_id, label) SELECT $1, $2, $3, $4
                 WHERE $5::bytea IS NULL OR EXISTS (SELECT FROM tokens WHERE digest = $5 FOR KEY SHARE)
                 RETURNING true",
            );
            let query = query.bind(digest.0).bind(id).bind(player.uuid()).bind(label);
            let added = self.db.first::<()>(query.bind(asks.map(|token| token.0))).await?;
            added.ok_or_else(Error::bad_token)?;
            Ok((id, token))
        })
        .await
    }

    /// Oldest first.
    pub async fn tokens(&self, player: PlayerId) -> Result<Vec<Token>> {
        let query = sqlx::query_as(
            "SELECT id, label, created_at FROM tokens WHERE player_id = $1 ORDER BY created_at",
        );
        Ok(self.db.all(query.bind(player.uuid())).await?)
    }

    /// Says whether the player had this token, once every node refuses it.
    pub async fn revoke_token(&self, player: PlayerId, id: Uuid) -> Result<bool> {
        let query =
            sqlx::query_as("DELETE FROM tokens WHERE id = $1 AND player_id = $2 RETURNING true");
        let existed = self.db.first::<()>(query.bind(id).bind(player.uuid())).await?.is_some();
        if existed {
            self.live.publish(Topic::Token(id), None, None);
        }
        // A repeat waits too, since the first request may have been cut off before its wait.
        lease::wait_out().await;
        Ok(existed)
    }

    /// Says how many tokens the player had, once every node refuses them.
    pub async fn revoke_all_tokens(&self, player: PlayerId) -> Result<usize> {
        let mut revoked = 0;
        // A statement misses a token that is added while it runs, so repeat it until it finds none.
        loop {
            let query = sqlx::query_as("DELETE FROM tokens WHERE player_id = $1 RETURNING true");
            match self.db.all::<()>(query.bind(player.uuid())).await?.len() {
                0 => break,
                deleted => revoked += deleted,
            }
        }
        lease::wait_out().await;
        Ok(revoked)
    }

    /// For [`Live::poll`](crate::live::Live::poll): those of the followed tokens that are gone.
    pub async fn revoked(&self, tokens: Vec<Uuid>) -> Result<Vec<Version>> {
        let query = sqlx::query_as("SELECT id FROM tokens WHERE id = ANY ($1)").bind(&tokens);
        let mut valid: Vec<(Uuid,)> = self.db.all(query).await?;
        valid.sort_unstable();
        let gone = tokens.into_iter().filter(|&id| valid.binary_search(&(id,)).is_err());
        Ok(gone.map(|id| Version { topic: Topic::Token(id), game: None, value: 0 }).collect())
    }
}
