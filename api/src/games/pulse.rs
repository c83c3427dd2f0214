//! The pulse, which proves four times a second that a move could be stored. A gap in it is downtime.

use std::sync::Mutex;
use std::time::Duration;

use super::Games;
use crate::db::{self, Db, StoredTime};
use crate::error::{Code, Result};
use crate::locks::lock;
use crate::metrics::METRICS;

const INTERVAL: Duration = Duration::from_millis(250);
/// A silence of all nodes for longer than this is downtime.
const LONGEST_GAP: Duration = Duration::from_secs(1);

/// A pulse that is lost only lengthens the downtime, so it need not wait for the disk.
const SETTINGS: &str = "SET synchronous_commit = off; SET lock_timeout = '1s'";

/// `$1` says whether this node could store a move. A full disk shows only to a node that has been
/// sent one, so its refusal stops every node's pulse for a moment.
const BEAT: &str = "
    WITH before AS MATERIALIZED (SELECT at, refused_at FROM pulse FOR UPDATE),
    time AS MATERIALIZED (SELECT clock_timestamp() AS now, (SELECT count(*) FROM before)),
    beat AS (
        INSERT INTO pulse (at, refused_at)
        SELECT CASE WHEN NOT $1 OR refused_at BETWEEN now - $2 AND now THEN coalesce(at, now) ELSE now END,
            CASE WHEN $1 THEN refused_at ELSE now END
        FROM time LEFT JOIN before ON true
        ON CONFLICT (only_row) DO UPDATE SET (at, refused_at) = (excluded.at, excluded.refused_at)
        RETURNING at
    ),
    gap AS (
        INSERT INTO downtime (began_at, ended_at)
        SELECT before.at, beat.at FROM before, beat WHERE beat.at > before.at + $2
        ON CONFLICT DO NOTHING
    )
    SELECT now, at, current_setting('synchronous_standby_names') <> '' FROM time, beat";

pub(super) struct Pulse {
    db: Db,
    /// Why this node cannot store moves, although the database answers.
    trouble: Mutex<Option<String>>,
}

impl Pulse {
    pub fn new(db: &Db) -> Self {
        Self { db: db.separate_pool(1, SETTINGS), trouble: Mutex::default() }
    }
}

impl Games {
    /// Pulses until `is_stopping`.
    pub async fn keep_time(&self, is_stopping: impl Fn() -> bool) {
        METRICS.database_up.set(1);
        loop {
            tokio::time::sleep(INTERVAL).await;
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

    /// Tries an append, notes how that went and any downtime that has ended, and sets the clock.
    pub async fn pulse(&self) -> db::Result<()> {
        let db = &self.pulse.db;
        // The standby comes first, since a commit that waits for it keeps its game locked.
        let mut probe = self.db.confirm().await;
        if probe.is_ok() {
            probe = self.appender.probe(db).await;
        }
        type Row = (StoredTime, StoredTime, bool);
        let beat =
            db.first::<Row>(sqlx::query_as(BEAT).bind(probe.is_ok()).bind(LONGEST_GAP)).await;
        // A database that answers but takes no writes at all refuses the pulse too.
        match &beat {
            Ok(_) => self.note_trouble(probe.err()),
            Err(db::Error::Unavailable(_)) => {}
            Err(error) => self.note_trouble(Some(error.clone())),
        }
        let Some((now, last_pulse, has_standby)) = beat? else { return Ok(()) };
        self.db.note_standby(has_standby);
        self.clock.set_time(now.into());
        // A beat that waited for another node's sees that one's pulse, but not the downtime that it
        // noted. Only a later statement sees both.
        let query = sqlx::query_as("SELECT count(*), max(ended_at) FROM downtime");
        let (count, latest): (i64, Option<StoredTime>) = db.first(query).await?.unwrap_or_default();
        if !self.clock.knows_downtime(count as usize, latest.map(Into::into)) {
            let query = sqlx::query_as("SELECT began_at, ended_at FROM downtime ORDER BY ended_at");
            self.clock.set_downtime(db.all(query).await?);
        }
        self.clock.set_last_pulse(last_pulse.into());
        Ok(())
    }

    fn note_trouble(&self, error: Option<db::Error>) {
        let mut trouble = lock(&self.pulse.trouble);
        let cause = error.map(|error| error.to_string());
        match &cause {
            _ if cause == *trouble => {}
            Some(cause) => tracing::error!(cause, "moves cannot be stored, so clocks stand still"),
            None => tracing::info!("moves can be stored again"),
        }
        METRICS.appends_up.set(cause.is_none().into());
        *trouble = cause;
    }

    /// Checks that the database answers, and took the latest pulse's append.
    pub async fn check_ready(&self) -> Result<()> {
        self.db.admit()?;
        self.ping().await?;
        match *lock(&self.pulse.trouble) {
            Some(_) => Err(Code::UNAVAILABLE.because("moves cannot be stored; the log says why")),
            None => Ok(()),
        }
    }
}
