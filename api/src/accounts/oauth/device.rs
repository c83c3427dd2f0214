//! The device flow: a program shows a short code, and polls while its player types that in a browser.
//!
//! A device code is its user code, a dot and a secret, so that one row is found by either.

use super::grants::{Grant, device_code_was_used, invalid_grant};
use super::{Consent, Failure, Parameters, digest, proof_of, refused};
use crate::accounts::guesses::Secret;
use crate::accounts::{Accounts, Network, Principal};
use crate::error::{Code, Error, Result};
use crate::random::{self, random};

pub const DEVICE_GRANT: &str = "urn:ietf:params:oauth:grant-type:device_code";
pub const DEVICE_SECONDS: u32 = 600;
pub const POLL_SECONDS: u32 = 5;

/// Without vowels, a code spells no word. Eight of these have 34 bits.
const LETTERS: &[u8; 20] = b"BCDFGHJKLMNPQRSTVWXZ";

fn new_user_code() -> String {
    let number = u128::from_be_bytes(random());
    let letter = |place| char::from(LETTERS[(number / 20u128.pow(place) % 20) as usize]);
    (0..4).map(letter).chain(['-']).chain((4..8).map(letter)).collect()
}

/// A user code is read in any case, with or without its hyphen and any spaces.
fn key(user_code: &str) -> [u8; 32] {
    let letters = user_code.chars().filter(char::is_ascii_alphanumeric);
    digest(&String::from_iter(letters).to_ascii_uppercase())
}

fn no_such_code() -> Error {
    Code::NOT_FOUND.because("no device is waiting with that code").about("user_code")
}

impl Accounts {
    /// Gives a device code and a user code.
    pub async fn begin_device(&self, form: &Parameters) -> Result<(String, String), Failure> {
        let (client_id, scopes) = (form.client_id()?, form.scopes()?);
        self.prune_grants().await?;
        loop {
            let user_code = new_user_code();
            let device_code = format!("{user_code}.{}", random::secret());
            let query = sqlx::query_as(
                "INSERT INTO grants (digest, proof, client_id, scopes, expires_at)
                 VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))
                 ON CONFLICT DO NOTHING RETURNING true",
            );
            let query = query.bind(key(&user_code)).bind(proof_of(&device_code)).bind(client_id);
            let query = query.bind(scopes.stored()).bind(f64::from(DEVICE_SECONDS));
            if self.db.first::<()>(query).await?.is_some() {
                return Ok((device_code, user_code));
            }
        }
    }

    /// What the device with this code asks for, while nobody has answered it.
    pub async fn device_consent(&self, user_code: &str, from: Network) -> Result<Consent> {
        let guess = self.guess(Secret::UserCode, from).await?;
        let is_open = |it: &Grant| !it.expired && !it.refused && it.player_id.is_none();
        let grant = self.grant(key(user_code)).await?.filter(is_open).ok_or_else(no_such_code)?;
        self.guessed_right(guess).await?;
        Ok(Consent { client_id: grant.client_id, host: None, scopes: grant.scopes })
    }

    pub async fn answer_device(
        &self,
        principal: Principal,
        user_code: &str,
        allow: bool,
        from: Network,
    ) -> Result<()> {
        let scopes = self.device_consent(user_code, from).await?.scopes;
        scopes.iter().filter(|_| allow).try_for_each(|scope| principal.require(scope))?;
        let query = sqlx::query_as(
            "UPDATE grants SET refused = NOT $2, player_id = $3, allowed_with = $4
             WHERE digest = $1 AND player_id IS NULL RETURNING true",
        );
        let query = query.bind(key(user_code)).bind(allow).bind(principal.player.uuid());
        let answered = self.db.first::<()>(query.bind(allow.then_some(principal.token.0))).await?;
        answered.ok_or_else(no_such_code)
    }

    /// The device's grant, once its player has allowed it.
    pub(super) async fn poll_device(&self, form: &Parameters) -> Result<Grant, Failure> {
        let (client_id, device_code) = (form.client_id()?, form.required("device_code")?);
        let user_code = device_code.split('.').next().unwrap_or_default();
        let is_own = |it: &Grant| it.proof == proof_of(device_code) && it.client_id == client_id;
        let grant = self.grant(key(user_code)).await?.filter(is_own);
        match grant.ok_or_else(|| invalid_grant("the device_code is unknown to this client"))? {
            Grant { token_id: Some(_), .. } => Err(device_code_was_used()),
            Grant { refused: true, .. } => Err(refused("access_denied", "the player refused")),
            Grant { expired: true, .. } => Err(refused("expired_token", "the code has expired")),
            Grant { player_id: None, digest, .. } => Err(self.keep_waiting(digest).await?),
            allowed => Ok(allowed),
        }
    }

    async fn keep_waiting(&self, grant: [u8; 32]) -> Result<Failure> {
        let query = sqlx::query_as(
            "UPDATE grants SET polled_at = now()
             WHERE digest = $1 AND (polled_at > now() - make_interval(secs => $2)) IS NOT TRUE
             RETURNING true",
        );
        // A second's margin covers a poll that was slow to arrive.
        let query = query.bind(grant).bind(f64::from(POLL_SECONDS - 1));
        Ok(match self.db.first::<()>(query).await? {
            Some(()) => refused("authorization_pending", "the player has not answered yet"),
            None => refused("slow_down", format!("leave {POLL_SECONDS} seconds between polls")),
        })
    }
}
