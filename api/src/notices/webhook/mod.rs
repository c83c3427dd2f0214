//! Webhooks: a player's list of them, and the deliveries that are queued for each.

mod deliveries;
mod guard;
mod health;
mod message;
mod outcome;
mod pauses;
mod sender;

use std::collections::HashMap;
use std::sync::Arc;

use fogwood_engine::PlayerId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

pub use deliveries::DeliveryRow;
pub use message::WebhookPayload;
pub use sender::Sender;

use crate::accounts::{Accounts, Edit, Principal, Quota};
use crate::db::lease::LeaseCache;
use crate::db::{self, Db, Lookup, StoredTime};
use crate::error::{Code, Result};
use crate::jobs::Jobs;
use crate::random::random;

const QUOTA: Quota = Quota { most: 10, what: "webhooks" };

/// What a webhook is sent: a typed payload, or a readable line for a chat channel.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WebhookFormat)]
pub enum Format {
    #[default]
    Json,
    Slack,
    Discord,
}

impl TryFrom<String> for Format {
    type Error = db::Error;

    fn try_from(name: String) -> db::Result<Self> {
        db::named(name)
    }
}

#[derive(sqlx::FromRow)]
pub struct Webhook {
    pub id: Uuid,
    pub url: String,
    #[sqlx(try_from = "String")]
    pub format: Format,
    pub created_at: StoredTime,
    /// Why nothing is sent to it, if it is disabled.
    pub disabled_reason: Option<String>,
    /// The app that added it, if one did.
    pub app_id: Option<Uuid>,
    secret: Vec<u8>,
    slow: bool,
    failures: i32,
}

pub struct Webhooks {
    db: Db,
    accounts: Arc<Accounts>,
    jobs: Arc<Jobs>,
    /// Each player's enabled webhooks, so that a move reads none.
    ids: LeaseCache<PlayerId, Vec<Uuid>>,
    allow_private: bool,
}

impl Webhooks {
    /// `lookups` is the pool for reads by key.
    pub fn new(
        db: Db,
        lookups: Db,
        accounts: Arc<Accounts>,
        jobs: Arc<Jobs>,
        allow_private: bool,
    ) -> Self {
        let ids = Lookup::spawn(move |players| read_ids(lookups.clone(), players));
        Self { db, accounts, jobs, ids: LeaseCache::new(ids), allow_private }
    }

    /// Gives the new webhook's id and secret, once every node queues notices for it.
    pub async fn add(
        &self,
        principal: Principal,
        url: String,
        format: Format,
    ) -> Result<(Uuid, String)> {
        guard::check_url(&url, self.allow_private).map_err(|fault| {
            Code::INVALID_WEBHOOK_URL.because(format!("`url` {fault}")).about("url")
        })?;
        let (id, secret) = (Uuid::new_v4(), random::<32>());
        let (player, mut edit) = (principal.player.uuid(), self.accounts.edit_as(principal).await?);
        let query = sqlx::query_as("SELECT count(*) FROM webhooks WHERE player_id = $1");
        let has = edit.transaction.first(query.bind(player)).await?;
        edit.check_quota(QUOTA, has.map_or(0, |(count,)| count))?;
        let query = sqlx::query_as(
            "INSERT INTO webhooks (id, player_id, url, format, secret, app_id)
             VALUES ($1, $2, $3, $4, $5, $6)",
        );
        let query = query.bind(id).bind(player).bind(url).bind(db::name_of(format));
        edit.transaction.run(query.bind(secret).bind(principal.app)).await?;
        edit.commit_everywhere().await?;
        Ok((id, message::shown_secret(&secret)))
    }

    /// Oldest first. An app is shown only those that it added, since a URL can be a secret.
    pub async fn list(&self, principal: Principal) -> Result<Vec<Webhook>> {
        let query = sqlx::query_as(
            "SELECT * FROM webhooks WHERE player_id = $1 AND ($2::uuid IS NULL OR app_id = $2)
             ORDER BY created_at",
        );
        Ok(self.db.all(query.bind(principal.player.uuid()).bind(principal.app)).await?)
    }

    /// Removes all of a player's webhooks.
    pub async fn clear(&self, edit: &mut Edit) -> Result<()> {
        let query = sqlx::query_as("DELETE FROM webhooks WHERE player_id = $1");
        Ok(edit.transaction.run(query.bind(edit.player.id.uuid())).await?)
    }

    /// Its jobs are dropped as they come due.
    pub async fn remove(&self, webhook: &Webhook) -> Result<()> {
        self.db.run(sqlx::query_as("DELETE FROM webhooks WHERE id = $1").bind(webhook.id)).await?;
        Ok(pauses::forget(&self.db, webhook).await?)
    }
}

async fn read_ids(db: Db, players: Vec<PlayerId>) -> db::Result<HashMap<PlayerId, Vec<Uuid>>> {
    let query = sqlx::query_as(
        "SELECT player,
             ARRAY(SELECT id FROM webhooks WHERE player_id = player AND disabled_reason IS NULL)
         FROM unnest($1::uuid[]) player",
    );
    let players = Vec::from_iter(players.into_iter().map(PlayerId::uuid));
    let rows: Vec<(Uuid, Vec<Uuid>)> = db.all(query.bind(players)).await?;
    Ok(rows.into_iter().map(|(player, ids)| (player.into(), ids)).collect())
}
