//! Setting a player's address, and asking for the links that are sent to it.

use fogwood_engine::PlayerId;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::accounts::{Network, Password, Principal};
use crate::db::{self, Transaction};
use crate::error::{Code, Result};
use crate::jobs::NewJob;
use crate::json::name_of;
use crate::notices::channels::NewChannel;
use crate::notices::deliveries::{Delivery, Slot};
use crate::notices::{Channel, Channels, Medium, Notice, NoticeKind, Preferences};
use crate::random::random;

/// The most that SMTP takes.
const MOST_BYTES: usize = 254;
/// Links for one purpose: so many at once, and then one an hour.
const MOST_LINKS: f64 = 5.0;
const MOST_ACCOUNTS_OF_ADDRESS: i64 = 5;

/// A bare address, at a domain with a dot. One without would be a mailbox on the relay itself.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct MailAddress(String);

impl TryFrom<String> for MailAddress {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // A phone's keyboard adds a space after a word that it has completed.
        let text = text.trim();
        let is_named = |it: &lettre::Address| {
            matches!(url::Host::parse(it.domain()), Ok(url::Host::Domain(_)))
                && it.domain().contains('.')
        };
        match text.parse().ok().filter(is_named) {
            // Quotes would give one mailbox many spellings, and let in any character.
            Some(_) if text.len() <= MOST_BYTES && !text.contains('"') => Ok(Self(text.to_owned())),
            _ => Err(format!(
                "must be one address, such as ada@example.org, of at most {MOST_BYTES} bytes"
            )),
        }
    }
}

/// The same for all spellings that most providers deliver to one mailbox.
fn mailbox_of(address: &str) -> String {
    let (user, domain) = address.rsplit_once('@').unwrap_or_default();
    let user = user.split('+').next().unwrap_or_default().replace('.', "");
    format!("{user}@{domain}").to_lowercase()
}

impl Channels {
    /// Replaces the player's address, and sends it a link unless it is confirmed already.
    pub async fn set_address(
        &self,
        (principal, password, from): (Principal, Option<Password>, Network),
        MailAddress(address): MailAddress,
        preferences: Preferences,
    ) -> Result<Channel> {
        let mut preferences = self.checked(preferences).await?;
        let mut edit = self.accounts.edit_with_password(principal, password, from).await?;
        let query =
            sqlx::query_as("SELECT * FROM channels WHERE player_id = $1 AND medium = 'mail'");
        let channel = match edit
            .transaction
            .first::<Channel>(query.bind(principal.player.uuid()))
            .await?
        {
            Some(same) if same.address == address => same,
            old => {
                if let Some(old) = old {
                    preferences.kinds.get_or_insert(old.kinds());
                    preferences.digest.get_or_insert(old.digest());
                    let query = sqlx::query_as("DELETE FROM channels WHERE id = $1").bind(old.id);
                    edit.transaction.run(query).await?;
                }
                let (medium, format, secret) = (Medium::Mail, Default::default(), &random::<16>());
                let new = NewChannel { medium, address: &address, format, secret, push_key: None };
                self.insert((&mut edit, principal), new).await?
            }
        };
        let mut job = None;
        if !channel.confirmed {
            job =
                self.link_job(&mut edit.transaction, &channel, NoticeKind::ConfirmAddress).await?;
            if job.is_none() {
                let error = Code::RATE_LIMITED.because("too many links were sent: wait an hour");
                return Err(error.retry_after(std::time::Duration::from_secs(3600)));
            }
        }
        self.save(edit, channel, preferences, job).await
    }

    /// Sends a link that resets the password of each account that has this handle or address, if its
    /// address is confirmed. Its caller must not let on whether there is one.
    pub async fn offer_reset(
        &self,
        handle: Option<String>,
        address: Option<MailAddress>,
    ) -> Result<()> {
        let owner = self.accounts.owner_of_typed(handle.unwrap_or_default().trim()).await?;
        let query = sqlx::query_as(
            "SELECT * FROM channels WHERE medium = 'mail' AND confirmed
                 AND (player_id = $1 OR lower(address) = lower($2))
             ORDER BY created_at LIMIT $3",
        );
        let query = query.bind(owner.map(PlayerId::uuid)).bind(address.map(|it| it.0));
        for channel in self.db.all::<Channel>(query.bind(MOST_ACCOUNTS_OF_ADDRESS)).await? {
            if self.accounts.player(channel.player).await?.handle.is_some() {
                let mut transaction = self.db.begin().await?;
                let job =
                    self.link_job(&mut transaction, &channel, NoticeKind::ResetPassword).await?;
                if let Some(job) = job {
                    self.jobs.commit_with(transaction, &[job]).await?;
                }
            }
        }
        Ok(())
    }

    /// The job that sends a link, unless its player or its address has had too many. The link itself
    /// is made only as it is sent, so that it is never stored.
    async fn link_job(
        &self,
        transaction: &mut Transaction,
        channel: &Channel,
        kind: NoticeKind,
    ) -> Result<Option<NewJob>> {
        let query = sqlx::query_as(
            "DELETE FROM mail_allowances WHERE subject IN (
                 SELECT subject FROM mail_allowances WHERE full_at < now() LIMIT 100 FOR UPDATE SKIP LOCKED)",
        );
        transaction.run(query).await?;
        let subjects = [channel.player.to_string(), mailbox_of(&channel.address)];
        for subject in subjects.iter().filter(|_| self.accounts.quotas.enforced) {
            let query = sqlx::query_as(
                "INSERT INTO mail_allowances AS old VALUES ($1, now() + interval '1 hour')
                 ON CONFLICT (subject) DO UPDATE SET full_at = greatest(old.full_at, now()) + interval '1 hour'
                     WHERE old.full_at < now() + ($2 - 1) * interval '1 hour'
                 RETURNING true",
            );
            let digest = Sha256::digest(format!("{} {subject}", name_of(kind))).to_vec();
            if transaction.first::<()>(query.bind(digest).bind(MOST_LINKS)).await?.is_none() {
                return Ok(None);
            }
        }
        let now = db::now(|query| transaction.first(query)).await?;
        let delivery = Delivery::new(channel.id, Notice::new(channel.player, kind, now));
        Ok(Some(delivery.job(Medium::Mail.job_kind(), Slot::Link.of(channel.id))))
    }
}
