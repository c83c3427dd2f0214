//! The database's time, and deadlines that give downtime back.

use std::sync::{PoisonError, RwLock};
use std::time::{Duration, Instant};

use fogwood_engine::{Timestamp, Wait};

use crate::store::{self, Downtime, Store};

/// A silence of all nodes for longer than this is downtime.
const LONGEST_GAP: Duration = Duration::from_secs(1);

pub struct Clock(RwLock<Reading>);

struct Reading {
    database: Timestamp,
    taken: Instant,
    /// In order.
    downtime: Vec<Downtime>,
}

impl Clock {
    /// A clock that is right only once it has had its first [`Clock::pulse`].
    pub(super) fn new() -> Self {
        Self(RwLock::new(Reading {
            database: Timestamp::from_millis(0),
            taken: Instant::now(),
            downtime: Vec::new(),
        }))
    }

    /// Sets the clock by the database's, and gives the time up to which all downtime is known.
    pub async fn pulse(&self, store: &Store) -> store::Result<Timestamp> {
        let database = store.pulse(LONGEST_GAP).await?;
        let taken = Instant::now();
        let known = self.read(|reading| reading.downtime.last().map(|downtime| downtime.ended));
        let news = store.downtime(known.unwrap_or(Timestamp::from_millis(0))).await?;
        let mut reading = self.0.write().unwrap_or_else(PoisonError::into_inner);
        (reading.database, reading.taken) = (database, taken);
        reading.downtime.extend(news);
        Ok(database)
    }

    pub fn now(&self) -> Timestamp {
        self.read(|reading| reading.database.plus(reading.taken.elapsed().as_millis() as i64))
    }

    /// When `wait` runs out under `clock`, counting the downtime that had ended by `as_of`.
    pub fn deadline(
        &self,
        clock: fogwood_engine::Clock,
        wait: Wait,
        as_of: Timestamp,
    ) -> Timestamp {
        self.read(|reading| {
            let ended_by =
                |time| reading.downtime.partition_point(|downtime| downtime.ended <= time);
            let during =
                reading.downtime.get(ended_by(wait.since)..ended_by(as_of)).unwrap_or_default();
            put_off(wait.since, wait.since.plus(clock.millis()), during)
        })
    }

    fn read<T>(&self, read: impl FnOnce(&Reading) -> T) -> T {
        read(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

/// When to say that time is running out: with a quarter of it left.
pub fn reminder_time(clock: fogwood_engine::Clock, deadline: Timestamp) -> Timestamp {
    deadline.plus(-clock.millis() / 4)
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
