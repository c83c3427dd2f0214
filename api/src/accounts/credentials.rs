//! A handle, a password and a recovery code: setting them, signing in, and recovering.
//!
//! A password is hashed outside any transaction, so each use of one then checks, under the player's
//! lock, that it is still the stored one.

use fogwood_engine::{PlayerId, Timestamp};
use sha2::{Digest, Sha256};

use super::guesses::Secret;
use super::tokens::Grantee;
use super::{Accounts, Edit, Handle, Network, Password, Player, Principal, TokenTerms};
use crate::db::StoredTime;
use crate::error::{Code, Error, Result};
use crate::random::random;

/// What a player asks their account to be.
pub struct NewAccount {
    pub handle: Handle,
    pub password: Password,
    pub current_password: Option<Password>,
}

/// What a recovery gives.
pub struct Credentials {
    pub token: String,
    pub recovery_code: String,
}

#[derive(sqlx::FromRow)]
struct Stored {
    hash: String,
    recovery_code: Vec<u8>,
    set_at: StoredTime,
}

const STORED: &str = "SELECT * FROM passwords WHERE player_id = $1";

/// A code is read in any case, with or without its hyphens and any spaces.
fn recovery_digest(code: &str) -> [u8; 32] {
    let digits = code.chars().filter(char::is_ascii_alphanumeric);
    Sha256::digest(String::from_iter(digits).to_ascii_lowercase()).into()
}

fn wrong(what: &str) -> Error {
    Code::UNAUTHORIZED.because(format!("the handle or the {what} is wrong"))
}

/// A player who is deleted while their password is hashed is refused as one who never was.
fn if_deleted(what: &str) -> impl FnOnce(Error) -> Error {
    move |error| if error.is(Code::NOT_FOUND) { wrong(what) } else { error }
}

fn wrong_current_password(fault: &str) -> Error {
    Code::WRONG_PASSWORD.because(format!("`current_password` {fault}")).about("current_password")
}

/// What a player's new password must not follow from.
fn context(player: &Player, handle: &str) -> Vec<String> {
    vec![handle.to_owned(), player.name.clone()]
}

impl Accounts {
    /// Gives the new recovery code.
    pub async fn set_account(
        &self,
        principal: Principal,
        new: NewAccount,
        from: Network,
    ) -> Result<String> {
        let (player, handle) = (self.player(principal.player).await?, new.handle.as_str());
        let hash = new.password.hash_new(context(&player, handle)).await?;
        let mut edit = self.edit_with_password(principal, new.current_password, from).await?;
        if edit.player.handle.as_deref() != Some(handle) {
            edit.take_handle(&new.handle).await?;
        }
        let recovery_code = edit.set_password(&hash, from).await?;
        edit.commit_everywhere().await?;
        Ok(recovery_code)
    }

    /// Begins a change that needs the player's password, if they have one.
    pub async fn edit_with_password(
        &self,
        principal: Principal,
        password: Option<Password>,
        from: Network,
    ) -> Result<Edit> {
        let hash = self.stored(Some(principal.player)).await?.map(|stored| stored.hash);
        if hash.is_some() {
            let password = password.ok_or_else(|| wrong_current_password("is needed"))?;
            // An id is too long for a handle, so strangers' guesses do not count against it.
            if !self.try_password(&principal.player.to_string(), password, &hash, from).await? {
                return Err(wrong_current_password("is wrong"));
            }
        }
        let mut edit = self.edit_as(principal).await?;
        if edit.stored().await?.map(|stored| stored.hash) != hash {
            return Err(wrong_current_password("has just been changed"));
        }
        Ok(edit)
    }

    /// Gives the player and a new token. It does the same work whether or not the handle exists.
    pub async fn sign_in(
        &self,
        handle: &str,
        password: Password,
        label: Option<String>,
        from: Network,
    ) -> Result<(Player, String)> {
        // What cannot be a handle is not counted: it may be a password, or a player's id.
        let Ok(handle) = Handle::try_from(handle.trim().to_owned()) else {
            password.matches(None).await?;
            return Err(wrong("password"));
        };
        let owner = self.owner_of(&handle).await?;
        let hash = self.stored(owner).await?.map(|stored| stored.hash);
        let is_right = self.try_password(handle.as_str(), password, &hash, from).await?;
        let owner = owner.filter(|_| is_right).ok_or_else(|| wrong("password"))?;
        let mut edit = self.edit(owner).await.map_err(if_deleted("password"))?;
        if edit.stored().await?.map(|stored| stored.hash) != hash {
            return Err(wrong("password"));
        }
        edit.refuse_if_banned()?;
        let terms = TokenTerms { label, ..TokenTerms::default() };
        let token = edit.issue_token(Grantee::SignIn, &terms).await?;
        Ok((edit.commit().await?, token.secret))
    }

    /// Begins to recover an account by its code, which is too long to guess and so has no limit
    /// that a stranger could use up.
    pub async fn recover(
        &self,
        handle: &str,
        code: &str,
        password: Password,
        from: Network,
    ) -> Result<(Edit, Credentials)> {
        let fits = |stored: Option<Stored>| {
            let is_right = stored.is_some_and(|it| it.recovery_code == recovery_digest(code));
            if is_right { Ok(()) } else { Err(wrong("recovery code")) }
        };
        let owner = self.owner_of_typed(handle.trim()).await?;
        fits(self.stored(owner).await?)?;
        let owner = owner.ok_or_else(|| wrong("recovery code"))?;
        let (mut edit, hash) = self.begin_recovery(owner, password).await?;
        fits(edit.stored().await?)?;
        let credentials = edit.replace_credentials(&hash, from).await?;
        Ok((edit, credentials))
    }

    /// Hashes a new password for `player`, and then locks their account. The caller checks its own
    /// proof under that lock, and gives the hash to [`Edit::replace_credentials`].
    pub async fn begin_recovery(
        &self,
        player: PlayerId,
        password: Password,
    ) -> Result<(Edit, String)> {
        let player = self.player(player).await?;
        let handle = player.handle.as_deref().unwrap_or_default();
        let hash = password.hash_new(context(&player, handle)).await?;
        let edit = self.edit(player.id).await.map_err(if_deleted("recovery code"))?;
        edit.refuse_if_banned()?;
        Ok((edit, hash))
    }

    /// When the player's password was set, and from how many networks it has lately come.
    pub async fn password_facts(&self, player: &Player) -> Result<Option<(Timestamp, i64)>> {
        let Some(stored) = self.stored(Some(player.id)).await? else { return Ok(None) };
        let networks = self.known_networks(player.handle.as_deref().unwrap_or_default()).await?;
        Ok(Some((stored.set_at.into(), networks)))
    }

    /// Who has a handle that may be malformed.
    pub async fn owner_of_typed(&self, handle: &str) -> Result<Option<PlayerId>> {
        match Handle::try_from(handle.to_owned()) {
            Ok(handle) => self.owner_of(&handle).await,
            Err(_) => Ok(None),
        }
    }

    /// Whether `password` fits `hash`. Only a wrong one uses up a guess at `subject`.
    async fn try_password(
        &self,
        subject: &str,
        password: Password,
        hash: &Option<String>,
        from: Network,
    ) -> Result<bool> {
        let guess = self.guess(Secret::PasswordOf(subject), from).await?;
        let outcome = password.matches(hash.clone()).await;
        match outcome {
            Ok(true) => self.guessed_right(guess).await?,
            Ok(false) => {}
            Err(_) => self.refund(guess, false).await?,
        }
        outcome
    }

    async fn stored(&self, player: Option<PlayerId>) -> Result<Option<Stored>> {
        let id = player.map(PlayerId::uuid).unwrap_or_default();
        Ok(self.db.first(sqlx::query_as(STORED).bind(id)).await?)
    }
}

impl Edit {
    /// Revokes every token, and gives new ways in.
    pub async fn replace_credentials(&mut self, hash: &str, from: Network) -> Result<Credentials> {
        self.revoke_all_tokens().await?;
        let recovery_code = self.set_password(hash, from).await?;
        let token = self.issue_token(Grantee::SignIn, &TokenTerms::default()).await?.secret;
        Ok(Credentials { token, recovery_code })
    }

    /// Leaves the player their handle, and no way in.
    pub async fn clear_credentials(&mut self) -> Result<()> {
        self.revoke_all_tokens().await?;
        self.forget_own_guesses(None).await?;
        let query = sqlx::query_as("DELETE FROM passwords WHERE player_id = $1");
        Ok(self.transaction.run(query.bind(self.player.id.uuid())).await?)
    }

    /// Gives the recovery code that goes with it.
    async fn set_password(&mut self, hash: &str, from: Network) -> Result<String> {
        let code = Vec::from_iter(random::<16>().chunks(2).map(hex::encode)).join("-");
        let query = sqlx::query_as(
            "INSERT INTO passwords VALUES ($1, $2, $3) ON CONFLICT (player_id) DO UPDATE
             SET (hash, recovery_code, set_at) = ($2, $3, excluded.set_at)",
        );
        let query = query.bind(self.player.id.uuid()).bind(hash).bind(recovery_digest(&code));
        self.transaction.run(query).await?;
        self.forget_own_guesses(Some(from)).await?;
        Ok(code)
    }

    async fn forget_own_guesses(&mut self, owner: Option<Network>) -> Result<()> {
        self.forget_guesses(&self.player.id.to_string(), None).await?;
        match self.player.handle.clone() {
            Some(handle) => self.forget_guesses(&handle, owner).await,
            None => Ok(()),
        }
    }

    async fn take_handle(&mut self, handle: &Handle) -> Result<()> {
        let (id, handle) = (self.player.id.uuid(), handle.as_str());
        let query = sqlx::query_as(
            "INSERT INTO handles VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING true",
        );
        if self.transaction.first::<()>(query.bind(handle).bind(id)).await?.is_none() {
            let detail = format!("another player has the handle `{handle}`");
            return Err(Code::HANDLE_TAKEN.because(detail).about("handle"));
        }
        self.release_handle().await?;
        let query = sqlx::query_as("UPDATE players SET handle = $2 WHERE id = $1");
        self.transaction.run(query.bind(id).bind(handle)).await?;
        self.player.handle = Some(handle.to_owned());
        Ok(())
    }

    pub(super) async fn release_handle(&mut self) -> Result<()> {
        let Some(old) = self.player.handle.take() else { return Ok(()) };
        self.forget_guesses(&old, None).await?;
        let query = sqlx::query_as("DELETE FROM handles WHERE handle = $1").bind(old);
        Ok(self.transaction.run(query).await?)
    }

    async fn stored(&mut self) -> Result<Option<Stored>> {
        Ok(self.transaction.first(sqlx::query_as(STORED).bind(self.player.id.uuid())).await?)
    }
}
