//! The database's time, and deadlines that give back the time in which no move could be stored.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::Instant;

use fogwood_engine::{Timestamp, Wait};
use serde::{Deserialize, Serialize};

use super::Calendar;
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

/// A stretch of time that a clock does not count: a move could not be stored, or it was a holiday.
#[derive(Clone, Copy, Serialize, Deserialize, sqlx::FromRow)]
pub struct Span {
    #[sqlx(rename = "began_at", try_from = "StoredTime")]
    pub began: Timestamp,
    #[sqlx(rename = "ended_at", try_from = "StoredTime")]
    pub ended: Timestamp,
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

    /// When `wait` runs out under `clock`, counting the downtime that had ended by `as_of`, and
    /// the holidays in its player's `calendar` that had begun.
    pub fn deadline(
        &self,
        clock: fogwood_engine::Clock,
        wait: Wait,
        calendar: Option<&Calendar>,
        as_of: Timestamp,
    ) -> Timestamp {
        let holidays = calendar.filter(|_| clock.holidays).map_or(&[][..], Calendar::spans);
        let (begun, _) = holidays.split_at(holidays.partition_point(|it| it.began <= as_of));
        self.after(wait.since, clock.millis(), as_of, begun)
    }

    /// When `millis` will have passed `since`, without the downtime that had ended by `as_of`, and
    /// without `pauses`.
    pub(super) fn after(
        &self,
        since: Timestamp,
        millis: i64,
        as_of: Timestamp,
        pauses: &[Span],
    ) -> Timestamp {
        let all = &self.read().downtime;
        let ended_by = |time| all.partition_point(|downtime| downtime.ended <= time);
        let during = all.get(ended_by(since)..ended_by(as_of)).unwrap_or_default();
        put_off(since, since.plus(millis), [during, pauses].concat())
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
