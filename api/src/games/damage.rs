//! Logs that will not fold, and derived rows that disagree with their log.

use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::DateTime;
use fogwood_engine::{Game, GameId, Hash, Seq};

use super::append::Append;
use super::{Damage, Flaw, Games, Head, LoadedGame, Waiting, people, schedule};
use crate::budget::charged;
use crate::db;
use crate::error::{Code, Error, Result};
use crate::live::Topic;
use crate::metrics::METRICS;
use crate::threads::compute;

pub(super) fn log_damaged(seq: Seq) -> Error {
    let detail =
        format!("this game's stored log is damaged from event {seq}; its `audit` says how");
    Code::LOG_DAMAGED.because(detail).at(seq)
}

impl Games {
    /// Folds all that the log holds, without the cache. Also gives the hash of its row at `seq`.
    pub async fn fold_whole_log(
        &self,
        id: GameId,
        seq: Seq,
    ) -> Result<(Result<Game, Damage>, Option<Hash>)> {
        charged(async {
            let (secrets, rows) =
                (self.secrets(id).await?, self.stored_events(id, Seq(0), None).await?);
            let hash = rows.iter().find(|row| row.seq == seq).map(|row| row.hash);
            let fold =
                move || LoadedGame::from_start(id, &secrets, &rows, |_| {}).map(|it| it.game);
            Ok((compute(fold).await?, hash))
        })
        .await
    }

    /// What is wrong with a game that has no row, if it has left a log.
    pub async fn damage_of_missing(&self, id: GameId) -> Result<Damage> {
        let first = self.stored_events(id, Seq(0), Some(Seq(0))).await?;
        first.first().map(|_| Flaw::NoSeed.at(Seq(0))).ok_or_else(Error::no_such_game)
    }

    /// Stops every node from serving the game, until it is found whole again.
    pub async fn quarantine(&self, id: GameId, damage: Damage) -> Result<()> {
        tracing::error!(game = %id, %damage, "a stored log is damaged");
        METRICS.damaged_games.inc();
        self.cache.forget(id);
        let query = sqlx::query_as("UPDATE games SET damaged_seq = $2 WHERE id = $1");
        self.db.run(query.bind(id.uuid()).bind(damage.seq.0 as i32)).await?;
        self.live.publish(Topic::Game(id), Some(id), None);
        self.note_stall(id, Duration::ZERO).await
    }

    /// Serves a game that was folded from a whole log, and writes all that is derived from it
    /// again. False if its head has moved on from `stored`.
    pub async fn rewrite(&self, game: &Game, stored: &Head) -> Result<bool> {
        if stored.damaged.is_some() || stored.hash != game.hash() {
            self.note_stall(game.id(), Duration::ZERO).await?;
            let query = sqlx::query_as(
                "UPDATE games SET hash = $3, damaged_seq = NULL
                 WHERE id = $1 AND (hash = $2 OR length(hash) <> 32)",
            );
            self.db
                .run(query.bind(game.id().uuid()).bind(stored.hash.0).bind(game.hash().0))
                .await?;
        }
        let mut append = Append::rewriting(game, &stored.side_state);
        append.jobs.extend(schedule::job_of(game));
        Ok(self.appender.append(&Arc::new(append)).await?)
    }

    /// Whether [`Games::rewrite`] would change anything that matters, unless the game has moved on.
    pub async fn is_stale(&self, game: &Game) -> Result<bool> {
        let lacks_job = match schedule::job_of(game) {
            Some(job) => !self.jobs.will_run(&job, self.most_credit(game).await?).await?,
            None => false,
        };
        let Append { head, listing, members, .. } = Append::rewriting(game, &None);
        let query = sqlx::query_as(
            "SELECT (g.waits, g.asked, g.updated_at) IS DISTINCT FROM (head.waits, head.asked, head.updated_at)
                 OR (l.game_id, l.title, l.status, l.public, l.summary, l.ruleset, l.seats, l.created_at)::new_listing
                     IS DISTINCT FROM $2
                 OR ARRAY(SELECT (player_id, ended_at, seat, hosts, invited, won, private, tally)::text
                          FROM members WHERE game_id = $1 ORDER BY 1)
                 <> ARRAY(SELECT (player_id, coalesce(ended_at, 'infinity'), seat, hosts, invited, won, private, tally)::text
                          FROM unnest($3::new_member[]) ORDER BY 1)
             FROM games g LEFT JOIN listings l ON l.game_id = g.id, (SELECT ($4::new_head).*) head
             WHERE g.id = $1 AND g.hash = head.hash",
        );
        let differs =
            self.db.first(query.bind(head.id).bind(listing).bind(members).bind(head)).await?;
        Ok(differs.is_some_and(|(differs,)| differs || lacks_job))
    }

    /// The most that downtime, stalls and holidays can have put off a deadline in `game`.
    async fn most_credit(&self, game: &Game) -> Result<Duration> {
        let since = Waiting::all(game).iter().map(|waiting| waiting.wait.since).min();
        let query = sqlx::query_as(
            "SELECT coalesce(ceil(extract(epoch FROM sum(ended_at - began_at))), 0)::bigint
             FROM (TABLE downtime UNION ALL SELECT began_at, ended_at FROM stalls WHERE game_id = $2) span
             WHERE ended_at > $1 AND isfinite(began_at) AND isfinite(ended_at)",
        );
        let query = query.bind(since.map(DateTime::from)).bind(game.id().uuid());
        let (seconds,): (i64,) = self.db.first(query).await?.unwrap_or_default();
        let mut holidays_ms = 0;
        for player in people(game).filter(|_| game.settings().clock.is_some_and(|it| it.holidays)) {
            let calendar = self.holidays.calendar(player).await?;
            let spans = calendar.spans().iter().filter(|span| Some(span.ended) > since);
            holidays_ms +=
                spans.map(|it| it.ended.millis().abs_diff(it.began.millis())).sum::<u64>();
        }
        // Each downtime is credited in whole milliseconds, which can round it up.
        Ok(Duration::from_secs(seconds.max(0) as u64 + 1) + Duration::from_millis(holidays_ms))
    }

    /// If the database refused an append, a row that was added behind the server's back may be in
    /// its way. Loading that row finds the damage.
    pub(super) async fn explain_failed_append(
        &self,
        id: GameId,
        error: db::Error,
        began: Instant,
    ) -> Error {
        self.cache.forget(id);
        // The pulse notices the other failures, which are not this game's alone.
        if matches!(error, db::Error::Failed(_) | db::Error::Locked(_)) {
            let _ = self.note_stall(id, began.elapsed()).await;
        }
        if matches!(error, db::Error::Failed(_))
            && let Ok((Err(damage), _)) = self.fold_whole_log(id, Seq(0)).await
            && self.quarantine(id, damage).await.is_ok()
        {
            return log_damaged(damage.seq);
        }
        error.into()
    }
}
