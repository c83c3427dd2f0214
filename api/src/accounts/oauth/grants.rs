//! Authorization codes, and turning a grant of either kind into a token.

use uuid::Uuid;

use super::redirect::RedirectUri;
use super::{Authorization, DEVICE_GRANT, Failure, Parameters, digest, proof_of, refused};
use crate::accounts::{Accounts, IssuedToken, Principal, Scopes, TokenDigest};
use crate::db::lease;
use crate::error::{Code, Result};
use crate::random;

const CODE_SECONDS: f64 = 300.0;

#[derive(sqlx::FromRow)]
pub(super) struct Grant {
    pub digest: [u8; 32],
    pub proof: String,
    pub client_id: String,
    pub redirect_uri: Option<String>,
    #[sqlx(try_from = "Option<Vec<String>>")]
    pub scopes: Scopes,
    pub expired: bool,
    pub refused: bool,
    pub player_id: Option<Uuid>,
    allowed_with: Option<[u8; 32]>,
    pub token_id: Option<Uuid>,
}

pub(super) fn invalid_grant(description: &str) -> Failure {
    refused("invalid_grant", description)
}

/// Its secret is the device's alone, so a second poll is no sign of a leak, and revokes nothing.
pub(super) fn device_code_was_used() -> Failure {
    invalid_grant("the device_code was used")
}

impl Accounts {
    /// Gives the code for a request that the player allows.
    pub async fn authorize(&self, principal: Principal, request: &Authorization) -> Result<String> {
        request.scopes.iter().try_for_each(|scope| principal.require(scope))?;
        self.prune_grants().await?;
        let code = random::secret();
        let query = sqlx::query_as(
            "INSERT INTO grants (digest, proof, client_id, redirect_uri, scopes, expires_at, player_id, allowed_with)
             VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6), $7, $8)",
        );
        let query = query.bind(digest(&code)).bind(&request.challenge).bind(&request.client_id);
        let query = query.bind(&request.redirect_uri.text).bind(request.scopes.stored());
        let query = query.bind(CODE_SECONDS).bind(principal.player.uuid()).bind(principal.token.0);
        self.db.run(query).await?;
        Ok(code)
    }

    /// Answers a request to the token endpoint.
    pub async fn exchange(&self, form: &Parameters) -> Result<(IssuedToken, Scopes), Failure> {
        let grant = match form.required("grant_type")? {
            "authorization_code" => self.check_code(form).await?,
            DEVICE_GRANT => self.poll_device(form).await?,
            _ => {
                let fault = format!("grant_type must be authorization_code or {DEVICE_GRANT}");
                return Err(refused("unsupported_grant_type", fault));
            }
        };
        Ok((self.redeem(&grant).await?, grant.scopes))
    }

    async fn check_code(&self, form: &Parameters) -> Result<Grant, Failure> {
        let (client_id, redirect_uri) = (form.client_id()?, form.required("redirect_uri")?);
        let (code, verifier) = (form.required("code")?, form.required("code_verifier")?);
        let grant = self.grant(digest(code)).await?.filter(|grant| grant.redirect_uri.is_some());
        let grant = grant.ok_or_else(|| invalid_grant("the code is unknown"))?;
        let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        let fault = if grant.token_id.is_some() {
            return Ok(grant);
        } else if grant.expired {
            "the code has expired"
        } else if grant.client_id != client_id {
            "the code is for another client_id"
        } else if grant.redirect_uri.as_deref() != Some(redirect_uri) {
            "the code is for another redirect_uri"
        } else if !(43..=128).contains(&verifier.len()) || !verifier.bytes().all(is_unreserved) {
            "code_verifier must be 43 to 128 letters, digits, and - . _ ~"
        } else if grant.proof != proof_of(verifier) {
            "code_verifier does not match the code_challenge"
        } else {
            return Ok(grant);
        };
        Err(invalid_grant(fault))
    }

    /// Gives a grant's token once. An authorization code's second use revokes it, as a leak.
    async fn redeem(&self, grant: &Grant) -> Result<IssuedToken, Failure> {
        let withdrawn = || invalid_grant("the player has since signed out");
        let (player, allowed_with) =
            grant.player_id.zip(grant.allowed_with).ok_or_else(withdrawn)?;
        let edit = match grant.token_id {
            None => self.edit_with(player.into(), TokenDigest(allowed_with)).await,
            Some(_) => self.edit(player.into()).await,
        };
        let mut edit = edit.map_err(|it| if it.status < 429 { withdrawn() } else { it.into() })?;
        let query = sqlx::query_as("SELECT token_id FROM grants WHERE digest = $1");
        let (used,): (Option<Uuid>,) =
            edit.transaction.first(query.bind(grant.digest)).await?.ok_or_else(withdrawn)?;
        if let Some(token) = used {
            if grant.redirect_uri.is_none() {
                return Err(device_code_was_used());
            }
            edit.revoke_token(token).await?;
            edit.commit_everywhere().await?;
            return Err(invalid_grant("the code was used before, so its token is revoked"));
        }
        let redirect_uri = grant.redirect_uri.as_deref().and_then(|it| RedirectUri::read(it).ok());
        let host = redirect_uri.map(|uri| uri.host());
        let token = edit.admit_app(&grant.client_id, host.as_deref(), grant.scopes).await?;
        let query = sqlx::query_as("UPDATE grants SET token_id = $2 WHERE digest = $1");
        edit.transaction.run(query.bind(grant.digest).bind(token.id)).await?;
        edit.commit().await?;
        Ok(token)
    }

    /// Revokes whatever token this is, and returns once every node refuses it.
    pub async fn revoke_presented(&self, token: &str) -> Result<()> {
        let query = sqlx::query_as("SELECT player_id, id FROM tokens WHERE digest = $1");
        let found: Option<(Uuid, Uuid)> =
            self.db.first(query.bind(TokenDigest::of(token).0)).await?;
        if let Some((player, id)) = found {
            match self.edit(player.into()).await {
                Ok(mut edit) => {
                    edit.revoke_token(id).await?;
                    edit.commit().await?;
                }
                Err(error) if error.is(Code::NOT_FOUND) => {}
                Err(error) => return Err(error),
            }
        }
        // A repeat waits too, since the first request may have been cut off before its wait.
        lease::wait_out().await;
        Ok(())
    }

    pub(super) async fn grant(&self, digest: [u8; 32]) -> Result<Option<Grant>> {
        let query = sqlx::query_as(
            "SELECT *, expires_at <= now() AS expired FROM grants WHERE digest = $1",
        );
        Ok(self.db.first(query.bind(digest)).await?)
    }

    /// A grant is kept for a day, so that a second use is noticed.
    pub(super) async fn prune_grants(&self) -> Result<()> {
        let query = sqlx::query_as(
            "DELETE FROM grants WHERE digest IN (
                 SELECT digest FROM grants WHERE expires_at < now() - interval '1 day'
                 LIMIT 100 FOR UPDATE SKIP LOCKED)",
        );
        Ok(self.db.run(query).await?)
    }
}
