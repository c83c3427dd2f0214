//! The database's time, and deadlines that give downtime back.
//!
//! Every node writes a shared *pulse* four times a second. A gap in it is downtime.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use chrono::{DateTime, Utc};
use fogwood_engine::{Timestamp, Wait};

use crate::db::{self, Db};
use crate::metrics::METRICS;

const PULSE: Duration = Duration::from_millis(250);
/// A silence of all nodes for longer than this is downtime.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// It is right only once it has had its first [`Clock::pulse`].
pub struct Clock {
    db: Db,
    reading: RwLock<Reading>,
}

struct Reading {
    last_pulse: Timestamp,
    taken: Instant,
    /// In order.
    downtime: Vec<Downtime>,
}

/// A stretch of time in which no node could take a move.
struct Downtime {
    began: Timestamp,
    ended: Timestamp,
}

impl Clock {
    pub(super) fn new(db: &Db) -> Self {
        let (last_pulse, taken) = (Timestamp::from_millis(0), Instant::now());
        Self {
            // A pulse that is lost only lengthens the downtime, so it need not wait for the disk.
            db: db.separate_pool(1, "SET synchronous_commit = off"),
            reading: RwLock::new(Reading { last_pulse, taken, downtime: Vec::new() }),
        }
    }

    /// Pulses until `is_stopping`.
    pub async fn keep_time(&self, is_stopping: impl Fn() -> bool) {
        METRICS.database_up.set(1);
        loop {
            tokio::time::sleep(PULSE).await;
            let pulse = self.pulse().await;
            // A private Postgres stops with its server, which is no loss to report.
            if pulse.is_err() && is_stopping() {
                return;
            }
            match (METRICS.database_up.set(pulse.is_ok().into()), &pulse) {
                (1, Err(error)) => tracing::error!(%error, "lost the database"),
                (0, Ok(())) => tracing::info!("the database is back"),
                _ => {}
            }
        }
    }

    /// Notes that a node is running, records any gap since the last pulse, and sets the clock.
    pub async fn pulse(&self) -> db::Result<()> {
        let query = sqlx::query_as(
            "WITH before AS MATERIALIZED (SELECT at FROM pulse FOR UPDATE),
             beat AS (
                 INSERT INTO pulse (at) SELECT greatest((SELECT at FROM before), clock_timestamp())
                 ON CONFLICT (only_row) DO UPDATE SET at = excluded.at
                 RETURNING at
             ),
             gap AS (
                 INSERT INTO downtime (began_at, ended_at)
                 SELECT before.at, beat.at FROM before, beat WHERE beat.at - before.at > $1
             )
             SELECT at FROM beat",
        );
        let (now,): (DateTime<Utc>,) =
            self.db.first(query.bind(LONGEST_GAP)).await?.unwrap_or_default();
        let taken = Instant::now();
        let known = self.read().downtime.last().map_or(0, |downtime| downtime.ended.millis() + 1);
        let query = sqlx::query_as(
            "SELECT began_at, ended_at FROM downtime WHERE ended_at >= $1 ORDER BY ended_at",
        );
        let new: Vec<(DateTime<Utc>, DateTime<Utc>)> =
            self.db.all(query.bind(DateTime::from(Timestamp::from_millis(known)))).await?;
        let new = new
            .into_iter()
            .map(|(began, ended)| Downtime { began: began.into(), ended: ended.into() });
        let mut reading = self.reading.write().unwrap_or_else(PoisonError::into_inner);
        (reading.last_pulse, reading.taken) = (now.into(), taken);
        reading.downtime.extend(new);
        Ok(())
    }

    pub fn now(&self) -> Timestamp {
        let reading = self.read();
        reading.last_pulse.plus(reading.taken.elapsed().as_millis() as i64)
    }

    /// The time up to which all downtime is known.
    pub fn last_pulse(&self) -> Timestamp {
        self.read().last_pulse
    }

    /// When `wait` runs out under `clock`, counting the downtime that had ended by `as_of`.
    pub fn deadline(
        &self,
        clock: fogwood_engine::Clock,
        wait: Wait,
        as_of: Timestamp,
    ) -> Timestamp {
        let all = &self.read().downtime;
        let ended_by = |time| all.partition_point(|downtime| downtime.ended <= time);
        let during = all.get(ended_by(wait.since)..ended_by(as_of)).unwrap_or_default();
        put_off(wait.since, wait.since.plus(clock.millis()), during)
    }

    fn read(&self) -> RwLockReadGuard<'_, Reading> {
        self.reading.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `deadline`, put off by the part after `since` of each downtime that began before it passed.
fn put_off(since: Timestamp, deadline: Timestamp, downtime: &[Downtime]) -> Timestamp {
    downtime.iter().fold(deadline, |deadline, Downtime { began, ended }| {
        let lost = ended.millis() - since.max(*began).millis();
        if *began < deadline { deadline.plus(lost) } else { deadline }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_downtime_that_took_a_players_time_is_given_back() {
        let at = Timestamp::from_millis;
        let deadline = |spans: &[(i64, i64)]| {
            let downtime: Vec<_> = spans
                .iter()
                .map(|&(began, ended)| Downtime { began: at(began), ended: at(ended) })
                .collect();
            put_off(at(100), at(200), &downtime).millis()
        };
        assert_eq!(deadline(&[]), 200);
        assert_eq!(deadline(&[(50, 130)]), 230);
        assert_eq!(deadline(&[(190, 1000)]), 1010);
        assert_eq!(deadline(&[(190, 1000), (1005, 1100)]), 1105);
        assert_eq!(deadline(&[(200, 1000)]), 200);
    }
}
