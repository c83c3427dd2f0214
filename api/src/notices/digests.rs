//! A channel with a digest holds its notices, and has a job that comes due each day to send them. So
//! does an address that has had a flood of mail, until the next full hour.

use std::sync::Arc;

use chrono::DateTime;
use fogwood_engine::Timestamp;

use super::deliveries::{Delivery, Slot};
use super::sender::Sender;
use super::{Channel, Medium, Notice, NoticeKind};
use crate::db::{self, Db, Query, StoredTime, Transaction};
use crate::error::{Error, Result};
use crate::jobs::{Job, NewJob, Next};
use crate::json::json_text;

pub(super) const DIGEST: &str = "digest";
/// Any more wait for the next day.
const MOST_IN_DIGEST: i64 = 200;
const MOST_MAILS_AN_HOUR: i64 = 20;
const HOUR_MILLIS: i64 = 60 * 60 * 1000;

/// When the channel's hour next comes round. Without a digest that is now, for what it still holds.
fn next_time(channel: &Channel) -> Query<'static, (StoredTime,)> {
    let (hour, zone) = channel.digest().map(|it| (i32::from(it.hour), it.time_zone)).unzip();
    // The margin keeps a job that runs a moment early from coming due twice.
    let query = sqlx::query_as(
        "SELECT coalesce(min(due), now()) FROM (
             SELECT ((now() AT TIME ZONE $2)::date + day + make_interval(hours => $1)) AT TIME ZONE $2
             FROM generate_series(0, 2) day
         ) next (due) WHERE due > now() + interval '1 s'",
    );
    query.bind(hour).bind(zone)
}

/// The channel's daily job, in place of any that it has.
pub(super) async fn schedule(transaction: &mut Transaction, channel: &Channel) -> Result<NewJob> {
    let (due,) = transaction.first(next_time(channel)).await?.ok_or_else(no_time)?;
    Ok(job_at(channel, due.into()))
}

fn job_at(channel: &Channel, due: Timestamp) -> NewJob {
    let delivery = Delivery::new(channel.id, Notice::new(channel.player, NoticeKind::Digest, due));
    NewJob { ready: false, ..delivery.job(DIGEST, Slot::DailyDigest.of(channel.id)) }
}

fn no_time() -> Error {
    Error::internal("the database gave no time")
}

impl Sender {
    /// Keeps a notice for a digest, if it is not to be sent at once, and says whether it did.
    pub(super) async fn hold_back(&self, channel: &Channel, notice: Notice) -> Result<bool> {
        let is_daily = channel.digest().is_some();
        if notice.event.is_none() || !(is_daily || self.is_flooded(channel).await?) {
            return Ok(false);
        }
        hold(&self.db, channel, notice).await?;
        if !is_daily {
            let now = self.games.clock.now();
            let due = now.plus(HOUR_MILLIS - now.millis() % HOUR_MILLIS);
            self.channels.jobs.add(job_at(channel, due)).await?;
        }
        Ok(true)
    }

    /// Strangers can invite anyone, and a lively table says a lot: neither may fill a mailbox.
    async fn is_flooded(&self, channel: &Channel) -> db::Result<bool> {
        if channel.medium != Medium::Mail || !self.channels.accounts.quotas.enforced {
            return Ok(false);
        }
        let query = sqlx::query_as(
            "SELECT FROM deliveries WHERE channel_id = $1 AND delivered AND game_id IS NOT NULL
                 AND created_at > now() - interval '1 hour'
             HAVING count(*) >= $2",
        );
        Ok(self.db.first::<()>(query.bind(channel.id).bind(MOST_MAILS_AN_HOUR)).await?.is_some())
    }

    /// Queues a digest if the channel holds anything, and comes due again the next day.
    pub(super) async fn start_digest(self: Arc<Self>, job: Job) -> Result<Next> {
        let daily: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let Some(channel) = self.channel(daily.channel).await? else { return Ok(Next::Done) };
        if !held(&self.db, &channel).await?.is_empty() {
            let notice = Notice { created_at: self.games.clock.now(), ..daily.notice };
            let (delivery, slot) = (Delivery::new(channel.id, notice), Slot::Digest.of(channel.id));
            self.channels.jobs.add(delivery.job(channel.medium.job_kind(), slot)).await?;
        }
        if channel.digest().is_none() {
            return Ok(Next::Done);
        }
        let (due,) = self.db.first(next_time(&channel)).await?.ok_or_else(no_time)?;
        Ok(Next::RunAt(Timestamp::from(due)))
    }
}

/// Keeps a notice for the channel's next digest. It replaces an older one that says the same of its
/// game, so each message and each refusal stays.
async fn hold(db: &Db, channel: &Channel, notice: Notice) -> db::Result<()> {
    let query = sqlx::query_as(
        "INSERT INTO held_notices SELECT player_id, id, $2, $3, $4, $5 FROM channels WHERE id = $1 FOR KEY SHARE
         ON CONFLICT (player_id, channel_id, game_id, slot) DO UPDATE
         SET (created_at, notice) = ($4, $5) WHERE held_notices.created_at <= $4",
    );
    let query = query.bind(channel.id).bind(notice.event.map(|(game, _)| game.uuid()));
    let slot = json_text(&(notice.kind, notice.from, notice.message));
    let query = query.bind(slot).bind(DateTime::from(notice.created_at));
    db.run(query.bind(json_text(&notice))).await
}

/// The oldest notices that the channel holds, as they are stored. Talk cannot crowd out the rest.
pub(super) async fn held(db: &Db, channel: &Channel) -> db::Result<Vec<String>> {
    let query = sqlx::query_as(
        "SELECT notice FROM (
             SELECT notice, created_at FROM held_notices WHERE player_id = $1 AND channel_id = $2
             ORDER BY notice::jsonb ? 'message', created_at LIMIT $3
         ) chosen ORDER BY created_at",
    );
    let query = query.bind(channel.player.uuid()).bind(channel.id).bind(MOST_IN_DIGEST);
    Ok(db.all(query).await?.into_iter().map(|(notice,)| notice).collect())
}

/// Drops notices that [`held`] gave. One that has since been replaced stays.
pub(super) async fn release(db: &Db, channel: &Channel, notices: &[String]) -> db::Result<()> {
    if notices.is_empty() {
        return Ok(());
    }
    let query = sqlx::query_as(
        "DELETE FROM held_notices WHERE player_id = $1 AND channel_id = $2 AND notice = ANY ($3)",
    );
    db.run(query.bind(channel.player.uuid()).bind(channel.id).bind(notices)).await
}
