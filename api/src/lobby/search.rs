//! Lists of games, from their listings.

use chrono::DateTime;
use fogwood_engine::{GameId, Hash, PlayerId, Seq, Status, Timestamp, TitleId};
use sqlx::{Postgres, QueryBuilder};
use uuid::Uuid;

use super::{GameSummary, Listed, Lobby};
use crate::db::{StoredTime, name_of};
use crate::error::Result;

/// Which games to list, newest first.
#[derive(Default)]
pub struct Filter {
    /// Private games are listed only for their own people.
    pub viewer: Option<PlayerId>,
    pub status: Option<Status>,
    pub title: Option<TitleId>,
    /// Has taken a seat.
    pub player: Option<PlayerId>,
    pub host: Option<PlayerId>,
    /// Only the viewer's own games.
    pub mine: bool,
    /// Of the viewer's own, only those that wait on them.
    pub waiting: bool,
    /// Of the viewer's own, only those that are whole, and not over or ended after this.
    pub live_after: Option<Timestamp>,
    pub before: Option<GameId>,
}

type Row = (Uuid, String, i32, Vec<u8>, StoredTime, String);

/// A listing that cannot be read is left out.
fn read((id, summary, seq, hash, updated_at, waits): Row) -> Option<Listed> {
    let (Ok(listing), Ok(waits)) = (serde_json::from_str(&summary), serde_json::from_str(&waits))
    else {
        tracing::warn!(game = %id, "a listing cannot be read; run `fogwood rebuild`");
        return None;
    };
    let (seq, hash) = (Seq(seq.max(0) as u32), Hash(hash.try_into().unwrap_or_default()));
    Some(Listed { id: id.into(), listing, seq, hash, updated_at: updated_at.into(), waits })
}

impl Lobby {
    pub(super) async fn list(&self, filter: &Filter) -> Result<Vec<Listed>> {
        let rows = self.db.all(filter.query(None).build_query_as()).await?;
        Ok(rows.into_iter().filter_map(read).collect())
    }

    /// Up to `limit` games, and the `before` of the next page if there is one.
    pub async fn page(
        &self,
        filter: Filter,
        limit: u32,
    ) -> Result<(Vec<GameSummary>, Option<GameId>)> {
        let mut rows: Vec<Row> =
            self.db.all(filter.query(Some(limit + 1)).build_query_as()).await?;
        let more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let next = rows.last().filter(|_| more).map(|row| row.0.into());
        let games = rows.into_iter().filter_map(read).collect();
        Ok((self.summaries(games, filter.viewer).await?, next))
    }
}

impl Filter {
    fn query(&self, limit: Option<u32>) -> QueryBuilder<Postgres> {
        let viewer = self.viewer.map(PlayerId::uuid);
        let mut sql = QueryBuilder::new(
            "SELECT l.game_id, l.summary, g.seq, g.hash, g.updated_at, g.waits
             FROM listings l JOIN games g ON g.id = l.game_id",
        );
        let member =
            " EXISTS (SELECT FROM members m WHERE m.game_id = l.game_id AND m.player_id = ";
        if self.mine {
            sql.push(" JOIN members m ON m.game_id = l.game_id WHERE m.player_id = ")
                .push_bind(viewer);
            if self.waiting {
                sql.push(" AND m.ended_at = 'infinity' AND g.damaged_seq IS NULL");
                sql.push(" AND (m.invited OR (g.asked >> m.seat) & 1 = 1)");
            }
            if let Some(after) = self.live_after {
                sql.push(" AND g.damaged_seq IS NULL AND m.ended_at > ")
                    .push_bind(DateTime::from(after));
            }
        } else {
            // OFFSET keeps this a lookup for each private game, rather than a list of all one's own.
            sql.push(" WHERE (l.public OR").push(member).push_bind(viewer).push(" OFFSET 0))");
        }
        for (player, role) in [
            (self.player, " AND m.seat IS NOT NULL AND NOT m.invited)"),
            (self.host, " AND m.hosts)"),
        ] {
            if let Some(player) = player {
                sql.push(" AND").push(member).push_bind(player.uuid()).push(role);
            }
        }
        // Written into the text, so that each status gets a plan that suits how common it is.
        for (column, name) in
            [("status", self.status.map(name_of)), ("title", self.title.map(name_of))]
        {
            if let Some(name) = name {
                sql.push(format_args!(" AND l.{column} = '{name}'"));
            }
        }
        if self.status == Some(Status::Open) && !self.mine {
            // Nobody can join a damaged game.
            sql.push(" AND g.damaged_seq IS NULL");
        }
        if let Some(before) = self.before {
            sql.push(" AND l.game_id < ").push_bind(before.uuid());
        }
        if let Some(limit) = limit {
            sql.push(" ORDER BY l.game_id DESC LIMIT ").push(limit);
        }
        sql
    }
}
