//! The statements that list games. A page reads about as many rows as it shows, unless it is
//! narrowed to one player's games: then it can read all of those. For a player with a large share
//! of the archive, Postgres may instead walk it from the newest game until the page is full.

use chrono::DateTime;
use fogwood_engine::{GameId, PlayerId, Status, Timestamp};
use sqlx::{Postgres, QueryBuilder};
use uuid::Uuid;

use super::Filter;
use crate::json::name_of;

pub(super) type Sql = QueryBuilder<Postgres>;
/// What a list is sorted by: the time of creation if it is filtered by date, and then the id.
pub(super) type Position = (Option<Timestamp>, GameId);

/// The columns of `Row`, in `search.rs`.
const SELECT: &str =
    "SELECT l.game_id, l.summary, g.seq, g.hash, g.updated_at, g.waits, l.created_at
    FROM listings l JOIN games g ON g.id = l.game_id";

impl Filter {
    /// All of the viewer's own games that pass, in no order.
    pub(super) fn own_games(&self) -> Sql {
        let mut sql = Sql::new("");
        self.select(&mut sql, true);
        require(&mut sql, &self.columns(None));
        sql
    }

    /// The newest `limit` public games that pass.
    pub(super) fn newest_public(&self, limit: u32) -> Sql {
        let mut sql = Sql::new("");
        let mut columns = self.columns(Some(true));
        let ranged = if self.mine || self.is_narrow() { None } else { columns.pop() };
        self.select(&mut sql, self.mine);
        require(&mut sql, &columns);
        // With `=`, the planner may walk the primary key, as if matches were spread evenly over
        // time. With a range, only the index on these columns gives this order.
        match ranged {
            Some((column, value)) => sql.push(format_args!(
                " AND l.{column} BETWEEN '{value}' AND '{value}' ORDER BY l.{column} DESC,"
            )),
            None => sql.push(" ORDER BY"),
        };
        self.newest_first(sql, limit)
    }

    /// The same of the viewer's private games, but none that would be listed after `last`. They are
    /// found apart, so that neither search reads through other people's private games.
    pub(super) fn newest_private(&self, limit: u32, last: Option<Position>) -> Sql {
        let mut sql = Sql::new("");
        self.select(&mut sql, true);
        require(&mut sql, &self.columns(Some(false)));
        // Shown the value, the planner may walk all the private games after it.
        if self.is_dated() {
            let time = last.and_then(|(time, _)| time).map(DateTime::from);
            sql.push(" AND l.created_at >= (SELECT coalesce(")
                .push_bind(time)
                .push(", '-infinity'))");
        } else {
            let id = last.map_or(Uuid::nil(), |(_, id)| id.uuid());
            sql.push(" AND m.game_id > (SELECT ").push_bind(id).push(")");
        }
        sql.push(" AND m.private ORDER BY");
        self.newest_first(sql, limit)
    }

    fn newest_first(&self, mut sql: Sql, limit: u32) -> Sql {
        // An id is in order of creation only as far as the nodes' clocks agree.
        let by_date = if self.is_dated() { "l.created_at DESC," } else { "" };
        sql.push(format_args!(" {by_date} l.game_id DESC LIMIT {limit}"));
        sql
    }

    /// Whether one plan suits every player, where `own` keeps to the viewer's games. Otherwise the
    /// best index depends on how many games they have, and the statement is planned each time.
    pub(super) fn has_one_plan(&self, own: bool) -> bool {
        let players = [self.player, self.opponent, self.host, self.winner];
        let by_settings = self.title.is_some() || self.ruleset.is_some() || self.seats.is_some();
        let by_columns = by_settings || self.is_narrow() && self.status.is_some();
        let others = [own, by_columns, self.is_dated()];
        players.iter().flatten().count() + others.into_iter().filter(|&it| it).count() <= 1
    }

    pub(super) fn is_dated(&self) -> bool {
        self.since.or(self.until).is_some()
    }

    /// Whether it keeps to some player's games, or to some dates.
    fn is_narrow(&self) -> bool {
        self.player.or(self.host).or(self.winner).is_some() || self.is_dated()
    }

    /// What columns of `listings` must hold, in the order of its indexes. The values are written
    /// into the statement, so that each gets a plan that suits how common it is.
    fn columns(&self, public: Option<bool>) -> Vec<(&'static str, String)> {
        let columns = [
            ("public", public.map(|public| public.to_string())),
            ("ruleset", self.ruleset.map(name_of)),
            ("seats", self.seats.map(|seats| seats.to_string())),
            ("title", self.title.map(name_of)),
            ("status", self.status.map(name_of)),
        ];
        columns.into_iter().filter_map(|(column, value)| Some((column, value?))).collect()
    }

    /// A statement up to its conditions on [`Self::columns`]. `own` keeps to the viewer's games.
    fn select(&self, sql: &mut Sql, own: bool) {
        sql.push(SELECT);
        if own {
            self.join_member(sql, "m", self.viewer);
        }
        for (alias, player) in [("player", self.player), ("opponent", self.opponent)] {
            if player.is_some() {
                self.join_member(sql, alias, player);
                sql.push(format_args!(" AND {alias}.seat IS NOT NULL AND NOT {alias}.invited"));
            }
        }
        if self.winner.is_some() {
            self.join_member(sql, "winner", self.winner);
            sql.push(" AND winner.won");
        }
        if self.host.is_some() {
            self.join_member(sql, "host", self.host);
            sql.push(" AND host.hosts");
        }
        sql.push(" WHERE true");
        if self.opponent.is_some() && self.opponent == self.player {
            sql.push(" AND false");
        }
        for (test, time) in [(">=", self.since), ("<=", self.until)] {
            if let Some(time) = time {
                sql.push(format_args!(" AND l.created_at {test} ")).push_bind(DateTime::from(time));
            }
        }
        if self.waiting {
            // Which open games are full, and so wait on their host, only their listings can say.
            sql.push(
                " AND m.ended_at = 'infinity'
                  AND (m.invited OR (g.asked >> m.seat) & 1 = 1 OR m.hosts AND l.status = 'open')",
            );
        }
        if let Some(after) = self.live_after {
            sql.push(" AND m.ended_at > ").push_bind(DateTime::from(after));
        }
        // Nobody can join a damaged game, or move in one.
        let to_join = self.status == Some(Status::Open) && !self.mine;
        if to_join || self.waiting || self.live_after.is_some() {
            sql.push(" AND g.damaged_seq IS NULL");
        }
        match self.before.map(GameId::uuid) {
            Some(before) if self.is_dated() => {
                // A cursor that names no game must not tell that a private one exists.
                let seconds = before.get_timestamp().map(|it| it.to_unix());
                let own_time = seconds.and_then(|(s, ns)| DateTime::from_timestamp(s as i64, ns));
                sql.push(" AND (l.created_at, l.game_id) < (coalesce(");
                sql.push("(SELECT created_at FROM listings WHERE game_id = ").push_bind(before);
                sql.push("), ").push_bind(own_time).push("), ").push_bind(before).push(")");
            }
            Some(before) => {
                sql.push(" AND l.game_id < ").push_bind(before);
            }
            None => {}
        }
    }

    fn join_member(&self, sql: &mut Sql, alias: &str, player: Option<PlayerId>) {
        sql.push(format_args!(
            " JOIN members {alias} ON {alias}.game_id = l.game_id AND {alias}.player_id = "
        ));
        sql.push_bind(player.map(PlayerId::uuid));
        // The status implies this, and with it an index skips the player's games that are over.
        if self.status.is_some_and(|status| !status.is_over()) {
            sql.push(format_args!(" AND {alias}.ended_at = 'infinity'"));
        }
    }
}

fn require(sql: &mut Sql, columns: &[(&str, String)]) {
    for (column, value) in columns {
        sql.push(format_args!(" AND l.{column} = '{value}'"));
    }
}
