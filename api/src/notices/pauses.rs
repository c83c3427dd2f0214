//! Times in which nothing is sent to a receiver, from any node: when it has asked for that, and
//! between messages to Slack.

use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::time::{Instant, sleep_until};

use super::Channel;
use super::webhook::Format;
use crate::db::{self, Db};
use crate::locks::KeyedLocks;

/// How long a job waits for its turn before it goes back to the queue. It holds its channel's place
/// in the worker meanwhile, which keeps a paused backlog from cycling through the queue at speed.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(3);

type Receiver = [u8; 32];

impl Channel {
    /// Friends share a chat room, and its limit. Other channels stand alone, so that nobody can
    /// pause another's by knowing its URL.
    fn receiver(&self) -> Receiver {
        match self.format {
            Format::Json => Sha256::digest(self.id).into(),
            Format::Slack | Format::Discord => Sha256::digest(&self.address).into(),
        }
    }

    /// The least time between two messages.
    fn spacing(&self) -> Duration {
        if self.format == Format::Slack { Duration::from_secs(1) } else { Duration::ZERO }
    }
}

pub(super) struct Pauses {
    db: Db,
    /// Keeps this node's waiting jobs in order.
    queues: KeyedLocks<Receiver>,
}

impl Pauses {
    pub fn new(db: Db) -> Self {
        Self { db, queues: KeyedLocks::default() }
    }

    /// Waits for a turn to send to the channel. If none comes soon, gives how long to put it off.
    pub async fn take_turn(&self, channel: &Channel) -> db::Result<Option<Duration>> {
        let (receiver, give_up) = (channel.receiver(), Instant::now() + LONGEST_WAIT);
        let _first = self.queues.lock(receiver).await;
        loop {
            let left = self.left(receiver).await?;
            if left.is_zero() && self.reserve(receiver, channel.spacing()).await? {
                return Ok(None);
            }
            let now = Instant::now();
            if now >= give_up {
                return Ok(Some(left));
            }
            sleep_until(give_up.min(now + left)).await;
        }
    }

    /// Starts the pause that follows an attempt. The receiver has `asked` for at least this long.
    pub async fn after_attempt(&self, channel: &Channel, asked: Duration) -> db::Result<()> {
        let pause = asked.max(channel.spacing());
        if pause.is_zero() {
            return Ok(());
        }
        let query = sqlx::query_as(
            "INSERT INTO receiver_pauses VALUES ($1, now() + make_interval(secs => $2))
             ON CONFLICT (receiver) DO UPDATE SET until = greatest(receiver_pauses.until, excluded.until)",
        );
        self.db.run(query.bind(channel.receiver()).bind(pause.as_secs_f64())).await
    }

    async fn left(&self, receiver: Receiver) -> db::Result<Duration> {
        let query = sqlx::query_as(
            "SELECT extract(epoch FROM until - now())::float8 FROM receiver_pauses WHERE receiver = $1",
        );
        let (seconds,) = self.db.first(query.bind(receiver)).await?.unwrap_or((0.0,));
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    /// Keeps the next `spacing` for the caller, unless another node has just done so.
    async fn reserve(&self, receiver: Receiver, spacing: Duration) -> db::Result<bool> {
        if spacing.is_zero() {
            return Ok(true);
        }
        let query = sqlx::query_as(
            "INSERT INTO receiver_pauses VALUES ($1, now() + make_interval(secs => $2))
             ON CONFLICT (receiver) DO UPDATE SET until = excluded.until
                 WHERE receiver_pauses.until <= now()
             RETURNING true",
        );
        let query = query.bind(receiver).bind(spacing.as_secs_f64());
        Ok(self.db.first::<(bool,)>(query).await?.is_some())
    }
}

/// Deletes a removed channel's row.
pub(super) fn forget(channel: &Channel) -> db::Query<'static, ()> {
    sqlx::query_as("DELETE FROM receiver_pauses WHERE receiver = $1").bind(channel.receiver())
}
