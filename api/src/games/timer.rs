//! When a seat runs out of time, for the jobs that wait for that.

use fogwood_engine::{Clock, PlayerId, Timestamp, Wait};

use super::clock::Span;
use super::{Calendar, Games};
use crate::error::Result;

/// The most that a job is late by, when a holiday ends early with almost no time on the clock.
const LONGEST_PAUSE_MS: i64 = 600_000;

/// A seat's deadline, which is put off by its player's holiday and so can also come closer.
#[derive(Clone, Copy)]
pub struct Timer {
    pub deadline: Timestamp,
    /// How much closer the deadline would come if the player returned now.
    refundable_ms: i64,
    /// A job waits at least until then, so that a clock that was stopped just short of its end is
    /// not checked all the time.
    paused_until: Timestamp,
}

impl Timer {
    /// When a job that is `due` at or before the deadline should look again. Nothing wakes it when a
    /// holiday is cut short, so it looks as soon as it could be due.
    pub fn next_check(&self, due: Timestamp) -> Timestamp {
        due.min(due.plus(-self.refundable_ms).max(self.paused_until))
    }
}

impl Games {
    /// The timer of a wait on `player` at `now`, which is at most the last pulse.
    pub async fn timer(
        &self,
        player: Option<PlayerId>,
        clock: Clock,
        wait: Wait,
        now: Timestamp,
        stalls: &[Span],
    ) -> Result<Timer> {
        let calendar = match player.filter(|_| clock.holidays) {
            Some(player) => self.holidays.calendar(player).await?,
            None => Calendar::default(),
        };
        let deadline_with = |calendar: &Calendar| {
            self.clock.after(wait.since, clock.millis(), now, &[stalls, calendar.spans()].concat())
        };
        let deadline = deadline_with(&calendar);
        let away_ms = calendar.at(now).map_or(0, |holiday| now.millis() - holiday.began.millis());
        Ok(Timer {
            deadline,
            refundable_ms: deadline.millis() - deadline_with(&calendar.back_at(now)).millis(),
            paused_until: now.plus((away_ms / 10).clamp(1, LONGEST_PAUSE_MS)),
        })
    }
}
