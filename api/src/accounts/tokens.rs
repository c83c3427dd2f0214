//! Bearer tokens: making, listing and revoking them.

use chrono::DateTime;
use fogwood_engine::{PlayerId, Timestamp};
use uuid::Uuid;

use super::{Accounts, Edit, Quota, Scopes, TOKEN_PREFIX, TokenDigest};
use crate::db::{StoredTime, Transaction};
use crate::error::{Code, Error, Result};
use crate::random;

const QUOTA: Quota = Quota { most: 50, what: "tokens" };

#[derive(sqlx::FromRow)]
pub struct Token {
    pub id: Uuid,
    pub label: Option<String>,
    #[sqlx(try_from = "Option<Vec<String>>")]
    pub scopes: Scopes,
    pub app_id: Option<Uuid>,
    pub created_at: StoredTime,
    pub expires_at: Option<StoredTime>,
    pub last_used_at: Option<StoredTime>,
}

/// What a new token is for. By default it allows everything, for as long as its maker's does.
#[derive(Default)]
pub struct TokenTerms {
    pub label: Option<String>,
    pub scopes: Scopes,
    pub seconds: Option<u32>,
}

pub struct IssuedToken {
    pub id: Uuid,
    pub secret: String,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
}

/// Whom a token is made for. Each has a [`QUOTA`] of its own, but all apps share one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grantee {
    Player,
    /// Someone who has given the password.
    SignIn,
    App(Uuid),
}

impl Grantee {
    fn app(self) -> Option<Uuid> {
        if let Self::App(id) = self { Some(id) } else { None }
    }
}

/// The token expires at `latest`, if its terms do not end it before.
pub(super) async fn insert(
    transaction: &mut Transaction,
    player: PlayerId,
    grantee: Grantee,
    terms: &TokenTerms,
    latest: Option<StoredTime>,
) -> Result<IssuedToken> {
    let (id, secret) = (Uuid::new_v4(), format!("{TOKEN_PREFIX}{}", random::secret()));
    let query = sqlx::query_as(
        "INSERT INTO tokens (digest, id, player_id, label, scopes, app_id, signed_in, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, least(now() + make_interval(secs => $8), $9))
         RETURNING created_at, expires_at",
    );
    let query = query.bind(TokenDigest::of(&secret).0).bind(id).bind(player.uuid());
    let query = query.bind(&terms.label).bind(terms.scopes.stored());
    let query = query.bind(grantee.app()).bind(grantee == Grantee::SignIn);
    let latest = latest.map(|time| DateTime::from(Timestamp::from(time)));
    let row = transaction.first(query.bind(terms.seconds.map(f64::from)).bind(latest)).await?;
    let (created_at, expires_at): (StoredTime, Option<StoredTime>) =
        row.ok_or_else(|| Error::internal("a token was not stored"))?;
    let (created_at, expires_at) = (created_at.into(), expires_at.map(Timestamp::from));
    Ok(IssuedToken { id, secret, created_at, expires_at })
}

impl Accounts {
    /// Those that have not expired, oldest first.
    pub async fn tokens(&self, player: PlayerId) -> Result<Vec<Token>> {
        let query = sqlx::query_as(
            "SELECT * FROM tokens WHERE player_id = $1 AND (expires_at > now()) IS NOT FALSE
             ORDER BY created_at",
        );
        Ok(self.db.all(query.bind(player.uuid())).await?)
    }

    /// Whether a token has been neither revoked nor outlived.
    pub async fn token_exists(&self, id: Uuid) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT FROM tokens WHERE id = $1 AND (expires_at > now()) IS NOT FALSE",
        );
        Ok(self.db.first::<()>(query.bind(id)).await?.is_some())
    }
}

impl Edit {
    /// Refuses a token that would outlive the one that asks for it.
    pub async fn add_token(&mut self, terms: &TokenTerms) -> Result<IssuedToken> {
        self.refuse_if_banned()?;
        let has = self.tokens_like(Grantee::Player).await?.len();
        self.check_quota(QUOTA, has as i64)?;
        let (player, latest) = (self.player.id, self.asker_expires_at);
        let token = insert(&mut self.transaction, player, Grantee::Player, terms, latest).await?;
        let asked = terms.seconds.map(|seconds| token.created_at.plus(i64::from(seconds) * 1000));
        match token.expires_at {
            Some(end) if asked > Some(end) => {
                let detail = format!("`expires_in`: no token can outlive this one, at {end}");
                Err(Code::INSUFFICIENT_SCOPE.because(detail).about("expires_in"))
            }
            _ => Ok(token),
        }
    }

    /// A token that no quota refuses, or its owner could never sign in again. Past the quota, it
    /// replaces the one like it that has gone unused for longest.
    pub(super) async fn issue_token(
        &mut self,
        grantee: Grantee,
        terms: &TokenTerms,
    ) -> Result<IssuedToken> {
        let others = self.tokens_like(grantee).await?;
        let (player, latest) = (self.player.id, self.asker_expires_at);
        let token = insert(&mut self.transaction, player, grantee, terms, latest).await?;
        if self.enforce_quotas {
            for (idle,) in others.into_iter().skip(QUOTA.most - 1) {
                self.revoke_token(idle).await?;
            }
        }
        Ok(token)
    }

    /// The tokens in the quota of `grantee`, latest used first. Expired ones are deleted.
    async fn tokens_like(&mut self, grantee: Grantee) -> Result<Vec<(Uuid,)>> {
        let player = self.player.id.uuid();
        let query =
            sqlx::query_as("DELETE FROM tokens WHERE player_id = $1 AND expires_at <= now()");
        self.transaction.run(query.bind(player)).await?;
        let query = sqlx::query_as(
            "SELECT id FROM tokens WHERE player_id = $1 AND signed_in = $2 AND (app_id IS NOT NULL) = $3
             ORDER BY coalesce(last_used_at, created_at) DESC",
        );
        let query = query.bind(player).bind(grantee == Grantee::SignIn);
        Ok(self.transaction.all(query.bind(grantee.app().is_some())).await?)
    }

    /// Says whether the player had this token. An app is revoked with its last token.
    pub async fn revoke_token(&mut self, id: Uuid) -> Result<bool> {
        let player = self.player.id.uuid();
        let query =
            sqlx::query_as("DELETE FROM tokens WHERE player_id = $1 AND id = $2 RETURNING app_id");
        let row: Option<(Option<Uuid>,)> =
            self.transaction.first(query.bind(player).bind(id)).await?;
        let Some((app,)) = row else { return Ok(false) };
        self.refused_tokens.push(id);
        if let Some(app) = app {
            let query = sqlx::query_as("SELECT FROM tokens WHERE player_id = $1 AND app_id = $2");
            if self.transaction.first::<()>(query.bind(player).bind(app)).await?.is_none() {
                self.revoke_app(app).await?;
            }
        }
        Ok(true)
    }

    /// Revokes the player's apps too, and says how many tokens they had.
    pub async fn revoke_all_tokens(&mut self) -> Result<usize> {
        let player = self.player.id.uuid();
        let query = sqlx::query_as("DELETE FROM apps WHERE player_id = $1");
        self.transaction.run(query.bind(player)).await?;
        let query = sqlx::query_as("DELETE FROM tokens WHERE player_id = $1 RETURNING id");
        let tokens: Vec<(Uuid,)> = self.transaction.all(query.bind(player)).await?;
        self.refused_tokens.extend(tokens.iter().map(|&(id,)| id));
        Ok(tokens.len())
    }
}
