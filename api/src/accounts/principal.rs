//! Who a request is from, and what its token allows.

use std::time::Duration;

use fogwood_engine::PlayerId;
use sha2::{Digest, Sha256};
use tokio::time::Instant;
use uuid::Uuid;

use super::{Accounts, Scope, Scopes};
use crate::db::{Db, Lookup};
use crate::error::{Error, Result};
use crate::live::{Topic, Version};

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

#[derive(Clone, Copy)]
pub struct Principal {
    pub player: PlayerId,
    pub token_id: Uuid,
    pub token: TokenDigest,
    pub scopes: Scopes,
    /// The app that holds the token, if one does.
    pub app: Option<Uuid>,
    pub expires: Option<Instant>,
    banned: bool,
}

impl Principal {
    pub fn require(&self, scope: Scope) -> Result<()> {
        if self.scopes.allow(scope) { Ok(()) } else { Err(Error::needs_scope(scope)) }
    }

    pub fn has_expired(&self) -> bool {
        self.expires.is_some_and(|end| end <= Instant::now())
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    digest: [u8; 32],
    id: Uuid,
    player_id: Uuid,
    #[sqlx(try_from = "Option<Vec<String>>")]
    scopes: Scopes,
    app_id: Option<Uuid>,
    suspended: bool,
    seconds_left: Option<f64>,
    use_is_news: bool,
}

/// Reads tokens from `lookups`. It notes their use in `db`, at most once a minute, and no request
/// waits for that.
pub(super) fn lookup(lookups: Db, db: Db) -> Lookup<TokenDigest, Principal> {
    Lookup::spawn(move |tokens: Vec<TokenDigest>| {
        let digests = Vec::from_iter(tokens.into_iter().map(|token| token.0));
        let (lookups, db) = (lookups.clone(), db.clone());
        async move {
            let query = sqlx::query_as(
                "SELECT digest, id, player_id, scopes, app_id, suspended,
                     extract(epoch FROM expires_at - now())::float8 AS seconds_left,
                     (last_used_at > now() - interval '1 minute') IS NOT TRUE AS use_is_news
                 FROM tokens WHERE digest = ANY ($1) AND (expires_at > now()) IS NOT FALSE",
            );
            let asked = Instant::now();
            let rows: Vec<Row> = lookups.all(query.bind(digests)).await?;
            let used = Vec::from_iter(rows.iter().filter(|it| it.use_is_news).map(|it| it.digest));
            if !used.is_empty() {
                tokio::spawn(note_use(db, used));
            }
            let principal = |row: Row| Principal {
                player: row.player_id.into(),
                token_id: row.id,
                token: TokenDigest(row.digest),
                scopes: row.scopes,
                app: row.app_id,
                expires: (row.seconds_left)
                    .and_then(|left| asked.checked_add(Duration::try_from_secs_f64(left).ok()?)),
                banned: row.suspended,
            };
            Ok(rows.into_iter().map(principal).map(|it| (it.token, it)).collect())
        }
    })
}

/// If this fails, the token's next use tries again.
async fn note_use(db: Db, digests: Vec<[u8; 32]>) {
    let query = sqlx::query_as(
        "UPDATE tokens SET last_used_at = now() WHERE digest IN (
             SELECT digest FROM tokens WHERE digest = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED)",
    );
    let _ = db.run(query.bind(digests)).await;
}

impl Accounts {
    /// The owner of a token. Call it again after any wait, to notice a revocation.
    pub async fn authenticate(&self, token: TokenDigest) -> Result<Principal> {
        match self.principals.get([token]).await?.pop() {
            Some((_, principal)) if principal.banned => Err(Error::banned()),
            Some((_, principal)) if !principal.has_expired() => Ok(principal),
            _ => Err(Error::bad_token()),
        }
    }

    /// For [`Live::poll`](crate::live::Live::poll): those of the followed tokens that are refused.
    pub async fn revoked(&self, tokens: Vec<Uuid>) -> Result<Vec<Version>> {
        let query = sqlx::query_as("SELECT id FROM tokens WHERE id = ANY ($1) AND NOT suspended");
        let mut valid: Vec<(Uuid,)> = self.db.all(query.bind(&tokens)).await?;
        valid.sort_unstable();
        let gone = tokens.into_iter().filter(|&id| valid.binary_search(&(id,)).is_err());
        Ok(gone.map(|id| Version { topic: Topic::Token(id), game: None, value: 0 }).collect())
    }
}
