//! A delivery is a job until it is done. Its row in `deliveries` records how its attempts went.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use fogwood_engine::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Channel, Channels, Medium, Notice, NoticeKind};
use crate::db::{self, Db, Query, StoredTime};
use crate::error::Result;
use crate::jobs::NewJob;
use crate::json::{json_text, name_of};
use crate::metrics::METRICS;

pub(super) const DELIVERY: &str = "delivery";
/// A delivery to a slow channel. These queue apart, so that they cannot take the others' workers.
pub(super) const SLOW_DELIVERY: &str = "slow_delivery";
/// Mail queues apart, for the nodes that can send it.
pub(super) const MAIL: &str = "mail";
pub(super) const REMINDER: &str = "reminder";
const DELIVERY_KINDS: &[&str] = &[DELIVERY, SLOW_DELIVERY, MAIL];
const MOST_LISTED: usize = 100;
/// For one channel: twice the games that a player can host.
const MOST_PENDING: i64 = 2000;

/// One notice to one channel: the payload of a job.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Delivery {
    pub id: Uuid,
    #[serde(alias = "webhook")]
    pub channel: Uuid,
    #[serde(flatten)]
    pub notice: Notice,
}

#[derive(sqlx::FromRow)]
pub struct DeliveryRow {
    pub id: Uuid,
    #[sqlx(try_from = "String")]
    pub kind: NoticeKind,
    pub game_id: Option<Uuid>,
    pub created_at: StoredTime,
    pub next_attempt_at: Option<StoredTime>,
    pub attempts: i32,
    pub delivered: bool,
    pub last_status: Option<i16>,
    pub last_error: Option<String>,
}

impl Medium {
    pub(super) fn job_kind(self) -> &'static str {
        if self == Self::Mail { MAIL } else { DELIVERY }
    }
}

/// The jobs of which a channel has one at a time, each replacing the last.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// Of its player a test, and of a game its reminder.
    Own,
    DailyDigest,
    Digest,
    Link,
}

impl Slot {
    pub fn of(self, channel: Uuid) -> Uuid {
        Uuid::from_u128(channel.as_u128() ^ self as u128)
    }
}

impl Delivery {
    pub fn new(channel: Uuid, notice: Notice) -> Self {
        Self { id: Uuid::new_v4(), channel, notice }
    }

    /// Channels take turns, so that one that is slow delays no other.
    pub fn job(&self, kind: &str, slot: Uuid) -> NewJob {
        NewJob {
            subject: self.notice.event.map_or(self.notice.player.uuid(), |(game, _)| game.uuid()),
            slot,
            kind: kind.to_owned(),
            owner: self.channel,
            payload: json_text(self),
            due_at: self.notice.created_at.into(),
            ready: kind != REMINDER,
        }
    }

    /// Counts `attempts` more, and gives how many there have been.
    pub async fn count(&self, db: &Db, attempts: i32) -> db::Result<i32> {
        let query = sqlx::query_as(
            "WITH pruned AS (
                 DELETE FROM deliveries WHERE channel_id = $2 AND id <> $1
                     AND created_at < now() - interval '7 days' AND next_attempt_at IS NULL
             )
             INSERT INTO deliveries (player_id, id, channel_id, kind, game_id, created_at, next_attempt_at, attempts)
             SELECT player_id, $1, id, $3, $4, $5, now(), $6 FROM channels WHERE id = $2 FOR KEY SHARE
             ON CONFLICT (player_id, id) DO UPDATE SET attempts = deliveries.attempts + excluded.attempts
             RETURNING attempts",
        );
        let Notice { kind, event, created_at, .. } = self.notice;
        let query = query.bind(self.id).bind(self.channel).bind(name_of(kind));
        let query = query.bind(event.map(|(game, _)| game.uuid())).bind(DateTime::from(created_at));
        Ok(db.first(query.bind(attempts)).await?.map_or(0, |(attempts,)| attempts))
    }

    /// Notes how an attempt went. It succeeded unless it has an `error`.
    pub async fn note(
        &self,
        db: &Db,
        status: Option<u16>,
        error: Option<&str>,
        retry_at: Option<Timestamp>,
    ) -> db::Result<()> {
        let query = sqlx::query_as(
            "UPDATE deliveries
             SET last_status = $3, last_error = $4, delivered = $4 IS NULL, next_attempt_at = $5
             WHERE player_id = $1 AND id = $2 AND NOT delivered",
        );
        let query = self.bind_key(query).bind(status.map(|status| status as i16)).bind(error);
        db.run(query.bind(retry_at.map(DateTime::from))).await
    }

    /// Notes that it will not be tried before `until`, since its receiver is paused.
    pub async fn put_off(&self, db: &Db, until: Timestamp) -> db::Result<()> {
        self.count(db, 0).await?;
        let query = sqlx::query_as(
            "UPDATE deliveries SET next_attempt_at = $3
             WHERE player_id = $1 AND id = $2 AND next_attempt_at IS NOT NULL",
        );
        db.run(self.bind_key(query).bind(DateTime::from(until))).await
    }

    /// Drops the record of a delivery that has nothing left to say.
    pub async fn withdraw(&self, db: &Db) -> db::Result<()> {
        let query = sqlx::query_as("DELETE FROM deliveries WHERE player_id = $1 AND id = $2");
        db.run(self.bind_key(query)).await
    }

    fn bind_key<'q>(&self, query: Query<'q, ()>) -> Query<'q, ()> {
        query.bind(self.notice.player.uuid()).bind(self.id)
    }
}

impl Channels {
    /// A job for each notice to each of its player's channels that wants it.
    pub(super) async fn jobs_for(&self, notices: &[Notice]) -> Result<Vec<NewJob>> {
        let mut jobs = Vec::new();
        for &notice in notices {
            let listeners = self.listeners.get([notice.player]).await?.into_iter();
            for to in listeners.flat_map(|(_, all)| all).filter(|it| it.kinds.has(notice.kind)) {
                let delivery = Delivery::new(to.id, notice);
                jobs.push(match notice.kind {
                    NoticeKind::TimeRunningOut => delivery.job(REMINDER, Slot::Own.of(to.id)),
                    _ => delivery.job(to.medium.job_kind(), delivery.id),
                });
            }
        }
        Ok(jobs)
    }

    /// Gives up the oldest deliveries of a channel that has too many pending.
    pub(super) async fn trim_backlog(&self, db: &Db, channel: Uuid) -> db::Result<()> {
        let dropped = self.jobs.trim(DELIVERY_KINDS, channel, MOST_PENDING).await?;
        if dropped.is_empty() {
            return Ok(());
        }
        METRICS.dropped_notices.inc_by(dropped.len() as u64);
        // One without a row needs none: it is too old to be listed.
        let query = sqlx::query_as(
            "UPDATE deliveries SET next_attempt_at = NULL, last_error = 'too many notices were pending'
             WHERE channel_id = $1 AND id = ANY ($2) AND NOT delivered",
        );
        let dropped = dropped.iter().flat_map(|it| serde_json::from_str::<Delivery>(it));
        db.run(query.bind(channel).bind(Vec::from_iter(dropped.map(|delivery| delivery.id)))).await
    }

    /// Queues a test, in place of any that is still pending, and gives its id.
    pub async fn test(&self, channel: &Channel) -> Result<Uuid> {
        let query = sqlx::query_as(
            "WITH superseded AS (
                 UPDATE deliveries SET next_attempt_at = NULL WHERE channel_id = $1 AND kind = 'test'
             )
             SELECT now()",
        );
        let (now,): (DateTime<Utc>,) =
            self.db.first(query.bind(channel.id)).await?.unwrap_or_default();
        let delivery =
            Delivery::new(channel.id, Notice::new(channel.player, NoticeKind::Test, now.into()));
        self.jobs.add(delivery.job(channel.medium.job_kind(), Slot::Own.of(channel.id))).await?;
        delivery.count(&self.db, 0).await?;
        Ok(delivery.id)
    }

    /// The channel's latest deliveries, newest first.
    pub async fn deliveries(&self, channel: Uuid) -> Result<Vec<DeliveryRow>> {
        // Jobs are read first, since a delivery gets its row before it loses its job.
        let queued = self.jobs.pending(DELIVERY_KINDS, channel, MOST_LISTED as i64).await?;
        let query = sqlx::query_as(
            "SELECT * FROM deliveries WHERE channel_id = $1 ORDER BY created_at DESC LIMIT $2",
        );
        let mut rows: Vec<DeliveryRow> =
            self.db.all(query.bind(channel).bind(MOST_LISTED as i64)).await?;
        for Delivery { id, notice, .. } in queued.iter().flat_map(|it| serde_json::from_str(it)) {
            if rows.iter().all(|row| row.id != id) {
                rows.push(DeliveryRow {
                    id,
                    kind: notice.kind,
                    game_id: notice.event.map(|(game, _)| game.uuid()),
                    created_at: notice.created_at.into(),
                    next_attempt_at: Some(notice.created_at.into()),
                    attempts: 0,
                    delivered: false,
                    last_status: None,
                    last_error: None,
                });
            }
        }
        rows.sort_by_key(|row| Reverse(row.created_at));
        rows.truncate(MOST_LISTED);
        Ok(rows)
    }
}
