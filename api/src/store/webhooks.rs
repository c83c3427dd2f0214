//! Webhooks, and the queue of deliveries to them.

use std::time::Duration;

use chrono::{DateTime, Utc};
use fogwood_engine::{GameId, PlayerId, Seq, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Result, Store, name_of, named};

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

/// What a webhook is told of.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    YourTurn,
    TimeRunningOut,
    Invited,
    GameOver,
    Test,
}

/// Something to tell a player, through each of their webhooks.
pub struct Notice {
    pub player: PlayerId,
    pub kind: NoticeKind,
    /// The event that caused it.
    pub seq: Seq,
    pub due_at: Timestamp,
}

pub struct WebhookRow {
    pub id: Uuid,
    pub url: String,
    pub format: Format,
    pub created_at: Timestamp,
}

/// How a delivery has fared.
pub struct DeliveryRow {
    pub id: Uuid,
    pub kind: NoticeKind,
    pub game: Option<GameId>,
    pub created_at: Timestamp,
    pub next_attempt_at: Option<Timestamp>,
    pub attempts: u32,
    pub delivered: bool,
    pub last_status: Option<u16>,
    pub last_error: Option<String>,
}

/// A delivery that this node has claimed, with all that it takes to send it.
pub struct Delivery {
    pub id: Uuid,
    pub kind: NoticeKind,
    pub game: Option<(GameId, Seq)>,
    pub created_at: Timestamp,
    /// This one included.
    pub attempts: u32,
    pub webhook: Uuid,
    pub player: PlayerId,
    pub url: String,
    pub format: Format,
    pub secret: Vec<u8>,
}

impl Store {
    pub async fn add_webhook(
        &self,
        player: PlayerId,
        url: &str,
        format: Format,
        secret: &[u8],
    ) -> Result<Uuid> {
        let id = Uuid::new_v4();
        let query = sqlx::query_as(
            "INSERT INTO webhooks (id, player_id, url, format, secret) VALUES ($1, $2, $3, $4, $5)",
        );
        self.run(query.bind(id).bind(player.uuid()).bind(url).bind(name_of(format)).bind(secret))
            .await?;
        Ok(id)
    }

    pub async fn webhooks(&self, player: PlayerId) -> Result<Vec<WebhookRow>> {
        let query = sqlx::query_as(
            "SELECT id, url, format, created_at FROM webhooks WHERE player_id = $1 ORDER BY created_at",
        );
        let rows: Vec<(Uuid, String, String, DateTime<Utc>)> =
            self.all(query.bind(player.uuid())).await?;
        let webhook = |(id, url, format, at): (_, _, _, DateTime<Utc>)| {
            Ok(WebhookRow { id, url, format: named(format)?, created_at: at.into() })
        };
        rows.into_iter().map(webhook).collect()
    }

    pub async fn remove_webhook(&self, id: Uuid) -> Result<()> {
        let query = sqlx::query_as(
            "WITH gone AS (DELETE FROM webhooks WHERE id = $1)
             DELETE FROM deliveries WHERE webhook_id = $1",
        );
        self.run(query.bind(id)).await
    }

    /// Queues a test, in place of any that is still pending.
    pub async fn queue_test(&self, webhook: Uuid) -> Result<Uuid> {
        let id = Uuid::new_v4();
        let query = sqlx::query_as(
            "WITH superseded AS (
                 UPDATE deliveries SET next_attempt_at = NULL
                 WHERE webhook_id = $2 AND kind = 'test' AND next_attempt_at IS NOT NULL
             )
             INSERT INTO deliveries (id, webhook_id, kind, created_at, next_attempt_at)
             VALUES ($1, $2, 'test', now(), now())",
        );
        self.run(query.bind(id).bind(webhook)).await?;
        Ok(id)
    }

    /// The webhook's latest hundred deliveries, newest first.
    pub async fn deliveries(&self, webhook: Uuid) -> Result<Vec<DeliveryRow>> {
        type Row = (
            Uuid,
            String,
            Option<Uuid>,
            DateTime<Utc>,
            Option<DateTime<Utc>>,
            i32,
            bool,
            Option<i16>,
            Option<String>,
        );
        let query = sqlx::query_as(
            "SELECT id, kind, game_id, created_at, next_attempt_at, attempts, delivered,
                 last_status, last_error
             FROM deliveries WHERE webhook_id = $1 AND (attempts > 0 OR kind <> 'time_running_out')
             ORDER BY created_at DESC LIMIT 100",
        );
        let delivery =
            |(id, kind, game, created_at, next, attempts, delivered, status, last_error): Row| {
                Ok(DeliveryRow {
                    id,
                    kind: named(kind)?,
                    game: game.map(GameId::from),
                    created_at: created_at.into(),
                    next_attempt_at: next.map(Timestamp::from),
                    attempts: attempts as u32,
                    delivered,
                    last_status: status.map(|status| status as u16),
                    last_error,
                })
            };
        self.all(query.bind(webhook)).await?.into_iter().map(delivery).collect()
    }

    /// The oldest due delivery of each of up to `most` webhooks that are not `busy`. Each comes due
    /// again after `lease`, in case this node dies.
    pub async fn claim_deliveries(
        &self,
        busy: &[Uuid],
        lease: Duration,
        most: usize,
    ) -> Result<Vec<Delivery>> {
        type Row = (
            Uuid,
            String,
            Option<Uuid>,
            Option<i32>,
            DateTime<Utc>,
            i32,
            Uuid,
            Uuid,
            String,
            String,
            Vec<u8>,
        );
        let query = sqlx::query_as(
            "WITH oldest AS (
                 SELECT DISTINCT ON (webhook_id) id FROM deliveries
                 WHERE next_attempt_at <= now() AND webhook_id <> ALL ($1)
                 ORDER BY webhook_id, next_attempt_at
             ),
             claimed AS (
                 SELECT id FROM deliveries
                 WHERE id = ANY (ARRAY(SELECT id FROM oldest)) AND next_attempt_at <= now()
                 ORDER BY next_attempt_at LIMIT $3 FOR UPDATE SKIP LOCKED
             )
             UPDATE deliveries d SET next_attempt_at = now() + $2, attempts = attempts + 1
             FROM webhooks w WHERE d.id = ANY (ARRAY(SELECT id FROM claimed)) AND w.id = d.webhook_id
             RETURNING d.id, d.kind, d.game_id, d.seq, d.created_at, d.attempts,
                 w.id, w.player_id, w.url, w.format, w.secret",
        );
        let delivery = |(
            id,
            kind,
            game,
            seq,
            created_at,
            attempts,
            webhook,
            player,
            url,
            format,
            secret,
        ): Row| {
            Ok(Delivery {
                id,
                kind: named(kind)?,
                game: game.map(GameId::from).zip(seq.map(super::log::seq)),
                created_at: created_at.into(),
                attempts: attempts as u32,
                webhook,
                player: player.into(),
                url,
                format: named(format)?,
                secret,
            })
        };
        self.all(query.bind(busy).bind(lease).bind(most as i64))
            .await?
            .into_iter()
            .map(delivery)
            .collect()
    }

    /// Notes an attempt, which succeeded unless it has an `error`.
    pub async fn note_attempt(
        &self,
        id: Uuid,
        status: Option<u16>,
        error: Option<&str>,
        retry_in: Option<Duration>,
    ) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE deliveries
             SET last_status = $2, last_error = $3, delivered = $3 IS NULL, next_attempt_at = now() + $4
             WHERE id = $1 AND NOT delivered",
        );
        self.run(query.bind(id).bind(status.map(|status| status as i16)).bind(error).bind(retry_in))
            .await
    }

    /// Gives up the claim on a delivery that has never been tried, and makes it due at `due_at`.
    pub async fn put_off_delivery(&self, id: Uuid, due_at: Timestamp) -> Result<()> {
        let query = sqlx::query_as(
            "UPDATE deliveries SET created_at = $2, next_attempt_at = $2, attempts = 0 WHERE id = $1",
        );
        self.run(query.bind(id).bind(DateTime::<Utc>::from(due_at))).await
    }

    /// Drops a delivery that has nothing left to say.
    pub async fn withdraw_delivery(&self, id: Uuid) -> Result<()> {
        self.run(sqlx::query_as("DELETE FROM deliveries WHERE id = $1").bind(id)).await
    }

    /// Drops some of the deliveries that are a week old, and says whether there may be more.
    pub async fn prune_deliveries(&self) -> Result<bool> {
        let query = sqlx::query_as(
            "DELETE FROM deliveries WHERE id = ANY (ARRAY(
                 SELECT id FROM deliveries
                 WHERE created_at < now() - interval '7 days'
                     AND (next_attempt_at IS NULL OR webhook_id NOT IN (SELECT id FROM webhooks))
                 LIMIT 5000 FOR UPDATE SKIP LOCKED))
             RETURNING true",
        );
        Ok(self.first::<()>(query).await?.is_some())
    }
}
