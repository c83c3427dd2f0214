//! The database's time, and deadlines that give back the time in which no move could be stored.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use fogwood_engine::{Timestamp, Wait};

use crate::db::StoredTime;

/// It is right only after the first [`Games::pulse`](super::Games::pulse).
pub struct Clock(RwLock<Reading>);

struct Reading {
    time: Timestamp,
    taken: Instant,
    last_pulse: Timestamp,
    /// In order.
    downtime: Vec<Span>,
}

/// A stretch of time in which a move could not be stored.
#[derive(Clone, Copy, sqlx::FromRow)]
pub(super) struct Span {
    #[sqlx(rename = "began_at", try_from = "StoredTime")]
    began: Timestamp,
    #[sqlx(rename = "ended_at", try_from = "StoredTime")]
    ended: Timestamp,
}

impl Clock {
    pub(super) fn new() -> Self {
        let (time, taken) = (Timestamp::from_millis(0), Instant::now());
        Self(RwLock::new(Reading { time, taken, last_pulse: time, downtime: Vec::new() }))
    }

    pub fn now(&self) -> Timestamp {
        let reading = self.read();
        reading.time.plus(reading.taken.elapsed().as_millis() as i64)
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
        self.deadline_with(&[], clock, wait, as_of)
    }

    /// The same, counting the game's own `stalls` too.
    pub(super) fn deadline_with(
        &self,
        stalls: &[Span],
        clock: fogwood_engine::Clock,
        wait: Wait,
        as_of: Timestamp,
    ) -> Timestamp {
        let all = &self.read().downtime;
        let ended_by = |time| all.partition_point(|downtime| downtime.ended <= time);
        let during = all.get(ended_by(wait.since)..ended_by(as_of)).unwrap_or_default();
        put_off(wait.since, wait.since.plus(clock.millis()), [during, stalls].concat())
    }

    pub(super) fn set_time(&self, time: Timestamp) {
        let mut reading = self.write();
        (reading.time, reading.taken) = (time, Instant::now());
    }

    pub(super) fn set_last_pulse(&self, time: Timestamp) {
        self.write().last_pulse = time;
    }

    /// Whether it has this many stretches of downtime, of which the last ended at `latest`.
    pub(super) fn knows_downtime(&self, count: usize, latest: Option<Timestamp>) -> bool {
        let downtime = &self.read().downtime;
        (downtime.len(), downtime.last().map(|span| span.ended)) == (count, latest)
    }

    pub(super) fn set_downtime(&self, downtime: Vec<Span>) {
        self.write().downtime = downtime;
    }

    fn read(&self) -> RwLockReadGuard<'_, Reading> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Reading> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `deadline`, put off by the part after `since` of each span that began before it passed. Time in
/// which spans overlap counts once.
fn put_off(since: Timestamp, mut deadline: Timestamp, mut spans: Vec<Span>) -> Timestamp {
    spans.sort_by_key(|span| span.began);
    let mut counted = since;
    for Span { began, ended } in spans {
        if began < deadline && ended > counted {
            deadline = deadline.plus(ended.millis() - counted.max(began).millis());
            counted = ended;
        }
    }
    deadline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_downtime_that_took_a_players_time_is_given_back() {
        let at = Timestamp::from_millis;
        let deadline = |spans: &[(i64, i64)]| {
            let spans =
                spans.iter().map(|&(began, ended)| Span { began: at(began), ended: at(ended) });
            put_off(at(100), at(200), spans.collect()).millis()
        };
        assert_eq!(deadline(&[]), 200);
        assert_eq!(deadline(&[(20, 40), (50, 130)]), 230);
        assert_eq!(deadline(&[(190, 1000)]), 1010);
        assert_eq!(deadline(&[(190, 1000), (1005, 1100)]), 1105);
        assert_eq!(deadline(&[(200, 1000)]), 200);
        assert_eq!(deadline(&[(150, 400), (120, 300), (160, 170)]), 480);
    }
}
