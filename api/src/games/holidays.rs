//! Holidays, which stop a player's clocks in the games that allow them.

use std::collections::HashMap;
use std::sync::Arc;

use fogwood_engine::{PlayerId, Timestamp};
use uuid::Uuid;

use super::Clock;
use super::clock::Span;
use crate::accounts::Edit;
use crate::db::lease::LeaseCache;
use crate::db::{self, Db, Lookup, Query};
use crate::error::{Code, Result};
use crate::json::json_text;

const DAY_SECONDS: i64 = 24 * 60 * 60;
/// In any one year.
const ALLOWANCE_SECONDS: i64 = 21 * DAY_SECONDS;
const MOST_HOLIDAYS: usize = 100;
const YEAR_MS: i64 = 365 * DAY_SECONDS * 1000;

/// One player's holidays of the last year, in order. The last may still be under way.
#[derive(Clone, Default)]
pub struct Calendar(Arc<[Span]>);

/// The calendars of some players.
#[derive(Default)]
pub struct Calendars(HashMap<PlayerId, Calendar>);

impl Calendars {
    pub fn of(&self, player: Option<PlayerId>) -> Option<&Calendar> {
        self.0.get(&player?)
    }
}

impl Calendar {
    /// A row that cannot be read counts as no holidays.
    fn read(stored: Option<String>) -> Self {
        let spans = stored.and_then(|text| serde_json::from_str::<Vec<Span>>(&text).ok());
        Self(spans.unwrap_or_default().into())
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// The holiday that is under way at `time`.
    pub fn at(&self, time: Timestamp) -> Option<Span> {
        self.0.iter().copied().find(|span| span.began <= time && time < span.ended)
    }

    /// What is left once the holidays of the year up to `now`, and the rest of any that is under way,
    /// are taken off the allowance. It is negative if they are too long.
    pub fn seconds_left(&self, now: Timestamp) -> i64 {
        let counted =
            |span: &Span| span.ended.millis() - span.began.max(now.plus(-YEAR_MS)).millis();
        ALLOWANCE_SECONDS - self.0.iter().map(|span| counted(span).max(0)).sum::<i64>() / 1000
    }

    /// With the holiday that is under way ending at `until`, or else with one that begins `now`.
    fn away_until(&self, until: Timestamp, now: Timestamp) -> Self {
        let mut spans = Vec::from_iter(self.0.iter().copied());
        spans.retain(|span| span.ended > now.plus(-YEAR_MS));
        match spans.last_mut().filter(|last| last.ended > now) {
            Some(last) => last.ended = until.max(last.began),
            None if until > now => spans.push(Span { began: now, ended: until }),
            None => {}
        }
        Self(spans.into())
    }

    /// As it would be if the player came back at `now`.
    pub(super) fn back_at(&self, now: Timestamp) -> Self {
        self.away_until(now, now)
    }

    /// The same as [`Self::away_until`], if the player may have that.
    fn plan(&self, until: Timestamp, now: Timestamp) -> Result<Self> {
        let refuse = |detail: String| Err(Code::INVALID_HOLIDAY.because(detail).about("until"));
        let planned = self.away_until(until, now);
        if until <= now {
            return refuse(format!("`until` must be after now, which is {now}"));
        }
        if planned.seconds_left(now) < 0 {
            let latest = now.plus(self.back_at(now).seconds_left(now).max(0) * 1000);
            let detail =
                format!("a year has 21 days of holiday, so `until` can be {latest} at the latest");
            return refuse(detail);
        }
        if planned.0.len() > MOST_HOLIDAYS {
            return refuse(format!("a year has at most {MOST_HOLIDAYS} holidays"));
        }
        Ok(planned)
    }
}

pub struct Holidays {
    db: Db,
    clock: Arc<Clock>,
    /// So that showing a game reads none.
    leased: LeaseCache<PlayerId, Calendar>,
}

impl Holidays {
    /// `lookups` is the pool for reads by key.
    pub(super) fn new(db: Db, lookups: Db, clock: Arc<Clock>) -> Self {
        let lookup = Lookup::spawn(move |players| read_calendars(lookups.clone(), players));
        Self { db, clock, leased: LeaseCache::new(lookup) }
    }

    /// They have every change that has been answered.
    pub async fn calendars(
        &self,
        players: impl IntoIterator<Item = PlayerId>,
    ) -> Result<Calendars> {
        Ok(Calendars(self.leased.get(players).await?.into_iter().collect()))
    }

    /// It has every change that has been committed.
    pub async fn calendar(&self, player: PlayerId) -> Result<Calendar> {
        Ok(Calendar::read(self.db.first(select(player)).await?.map(|(spans,)| spans)))
    }

    /// Begins a holiday for the player of `edit`, or moves the end of the one that is under way.
    pub async fn take(&self, edit: Edit, until: Timestamp) -> Result<Calendar> {
        self.change(edit, |calendar, now| calendar.plan(until, now)).await
    }

    /// Ends the holiday that is under way, if one is.
    pub async fn end(&self, edit: Edit) -> Result<Calendar> {
        self.change(edit, |calendar, now| Ok(calendar.back_at(now))).await
    }

    /// Forgets all of a player's holidays.
    pub async fn clear(&self, edit: &mut Edit) -> Result<()> {
        let query = sqlx::query_as("DELETE FROM holidays WHERE player_id = $1");
        Ok(edit.transaction.run(query.bind(edit.player.id.uuid())).await?)
    }

    /// Returns once every node has the change.
    async fn change(
        &self,
        mut edit: Edit,
        decide: impl FnOnce(&Calendar, Timestamp) -> Result<Calendar>,
    ) -> Result<Calendar> {
        let player = edit.player.id;
        let stored = edit.transaction.first(select(player)).await?;
        let changed = decide(&Calendar::read(stored.map(|(spans,)| spans)), self.clock.now())?;
        let query = sqlx::query_as(
            "INSERT INTO holidays (player_id, spans) VALUES ($1, $2)
             ON CONFLICT (player_id) DO UPDATE SET spans = excluded.spans",
        );
        edit.transaction.run(query.bind(player.uuid()).bind(json_text(&changed.spans()))).await?;
        edit.commit_everywhere().await?;
        Ok(changed)
    }
}

fn select(player: PlayerId) -> Query<'static, (String,)> {
    sqlx::query_as("SELECT spans FROM holidays WHERE player_id = $1").bind(player.uuid())
}

async fn read_calendars(db: Db, players: Vec<PlayerId>) -> db::Result<HashMap<PlayerId, Calendar>> {
    let query = sqlx::query_as(
        "SELECT player, spans FROM unnest($1::uuid[]) player LEFT JOIN holidays ON player_id = player",
    );
    let players = Vec::from_iter(players.into_iter().map(PlayerId::uuid));
    let rows: Vec<(Uuid, Option<String>)> = db.all(query.bind(players)).await?;
    Ok(rows.into_iter().map(|(id, spans)| (id.into(), Calendar::read(spans))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(day: i64) -> Timestamp {
        Timestamp::from_millis(day * DAY_SECONDS * 1000)
    }

    #[test]
    fn no_year_holds_more_than_21_days_and_an_early_return_gives_the_rest_back() {
        let days_left = |calendar: &Calendar, now| calendar.seconds_left(day(now)) / DAY_SECONDS;
        let planned = Calendar::default().plan(day(21), day(0)).unwrap();
        assert_eq!(days_left(&planned, 5), 0);
        assert!(planned.plan(day(22), day(5)).is_err());

        let back = planned.back_at(day(10));
        assert_eq!([10, 365, 370, 375].map(|now| days_left(&back, now)), [11, 11, 16, 21]);
        assert!(back.plan(day(372), day(360)).is_err());
        assert_eq!(days_left(&back.plan(day(371), day(360)).unwrap(), 360), 0);
        assert_eq!(back.plan(day(421), day(400)).unwrap().spans().len(), 1);
    }

    #[test]
    fn a_year_has_at_most_100_holidays() {
        let take = |calendar: Calendar, now| calendar.plan(day(now).plus(1), day(now));
        let full = (0..100).try_fold(Calendar::default(), take).unwrap();
        assert!(take(full.clone(), 100).is_err() && take(full, 366).is_ok());
    }
}
