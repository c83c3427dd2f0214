//! The links in mail. Each token is a player's id and a secret. Scanners open every link in a
//! message, so only the `POST` that its page offers comes here.

use fogwood_engine::{PlayerId, Timestamp};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::accounts::{Credentials, Edit, Network, Password};
use crate::db::{Db, Query, StoredTime, lease};
use crate::error::{Code, Error, Result};
use crate::json::name_of;
use crate::notices::{Channel, Channels, NoticeKind};
use crate::random;

pub(super) const CONFIRM_HOURS: i32 = 48;
pub(super) const RESET_HOURS: i32 = 1;

fn dead_link() -> Error {
    Code::NOT_FOUND.because("this link has expired, has been used, or is not whole")
}

fn owner(token: &str) -> Result<PlayerId> {
    token.split('.').next().and_then(|id| id.parse().ok()).ok_or_else(dead_link)
}

/// The channel of a link that still holds, and when the link was made.
fn find(token: &str, purpose: NoticeKind) -> Result<Query<'static, (Uuid, StoredTime)>> {
    let query = sqlx::query_as(
        "SELECT channel_id, created_at FROM mail_links
         WHERE player_id = $1 AND digest = $2 AND purpose = $3 AND expires_at > now()",
    );
    Ok(query.bind(owner(token)?.uuid()).bind(Sha256::digest(token).to_vec()).bind(name_of(purpose)))
}

/// Makes a link's token. Earlier ones stay good, since mail can arrive out of order.
pub(super) async fn issue(
    db: &Db,
    channel: &Channel,
    purpose: NoticeKind,
    hours: i32,
) -> Result<String> {
    let token = format!("{}.{}", channel.player, hex::encode(random::random::<16>()));
    let query = sqlx::query_as(
        "WITH pruned AS (DELETE FROM mail_links WHERE player_id = $1 AND expires_at < now())
         INSERT INTO mail_links (player_id, digest, channel_id, purpose, expires_at)
         VALUES ($1, $2, $3, $4, now() + make_interval(hours => $5))",
    );
    let query = query.bind(channel.player.uuid()).bind(Sha256::digest(&token).to_vec());
    db.run(query.bind(channel.id).bind(name_of(purpose)).bind(hours)).await?;
    Ok(token)
}

/// It never expires, and can do nothing else.
pub(super) fn unsubscribe_token(channel: &Channel) -> String {
    format!("{}.{}", channel.player, hex::encode(&channel.secret))
}

impl Channels {
    /// Returns once every node sends notices to the address.
    pub async fn confirm_address(&self, token: &str) -> Result<()> {
        let found = self.db.first(find(token, NoticeKind::ConfirmAddress)?).await?;
        let query = sqlx::query_as("UPDATE channels SET confirmed = true WHERE id = $1");
        self.db.run(query.bind(found.ok_or_else(dead_link)?.0)).await?;
        lease::wait_out().await;
        Ok(())
    }

    /// Turns off every kind of notice. The address stays, to reset a password with.
    pub async fn unsubscribe(&self, token: &str) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE channels SET kinds = '{}' WHERE player_id = $1 AND medium = 'mail' AND secret = $2
             RETURNING true",
        );
        let secret = token.split_once('.').and_then(|(_, secret)| hex::decode(secret).ok());
        let query = query.bind(owner(token)?.uuid()).bind(secret);
        self.db.first::<()>(query).await?.ok_or_else(dead_link)
    }

    /// Begins to recover an account by a link, and gives the channel that the link was sent to.
    pub async fn reset_password(
        &self,
        token: &str,
        password: Password,
        from: Network,
    ) -> Result<((Edit, Credentials), Uuid)> {
        let (_, made_at) =
            self.db.first(find(token, NoticeKind::ResetPassword)?).await?.ok_or_else(dead_link)?;
        let player = self.accounts.player(owner(token)?).await?;
        // A password that was set since shows that its owner has no need of the link.
        let set_at = self.accounts.password_facts(&player).await?.map(|(set_at, _)| set_at);
        if set_at > Some(Timestamp::from(made_at)) {
            return Err(dead_link());
        }
        let (mut edit, hash) = self.accounts.begin_recovery(player.id, password).await?;
        let still = edit.transaction.first(find(token, NoticeKind::ResetPassword)?).await?;
        let (channel, _) = still.ok_or_else(dead_link)?;
        let query = sqlx::query_as("DELETE FROM mail_links WHERE player_id = $1");
        edit.transaction.run(query.bind(player.id.uuid())).await?;
        let credentials = edit.replace_credentials(&hash, from).await?;
        Ok(((edit, credentials), channel))
    }
}
