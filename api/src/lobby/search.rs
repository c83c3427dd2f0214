//! Lists of games, from their listings.

use fogwood_engine::{GameId, Hash, PlayerId, Ruleset, Seq, Status, Timestamp, TitleId};
use uuid::Uuid;

use super::{GameSummary, Listed, Lobby};
use crate::db::StoredTime;
use crate::error::Result;

/// Which games to list, newest first.
#[derive(Clone, Default)]
pub struct Filter {
    /// Private games are listed only for their own people.
    pub viewer: Option<PlayerId>,
    pub status: Option<Status>,
    pub title: Option<TitleId>,
    /// Has taken a seat.
    pub player: Option<PlayerId>,
    /// Has taken another seat than `player`.
    pub opponent: Option<PlayerId>,
    pub winner: Option<PlayerId>,
    pub host: Option<PlayerId>,
    pub ruleset: Option<Ruleset>,
    pub seats: Option<u8>,
    /// Created at or after this.
    pub since: Option<Timestamp>,
    /// Created at or before this.
    pub until: Option<Timestamp>,
    /// Only the viewer's own games.
    pub mine: bool,
    /// Of the viewer's own, only those that wait on them, and the open ones that they host.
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
    /// All of the viewer's own games that pass `filter`.
    pub(super) async fn list(&self, filter: &Filter) -> Result<Vec<Listed>> {
        let rows = self.db.all(filter.own_games().build_query_as()).await?;
        Ok(rows.into_iter().filter_map(read).collect())
    }

    async fn newest(&self, filter: &Filter, limit: u32) -> Result<Vec<Row>> {
        let mut sql = filter.newest(limit);
        Ok(self.db.all(sql.build_query_as().persistent(filter.has_one_plan())).await?)
    }

    /// The ids of the newest `limit` games that pass `filter`.
    pub async fn ids(&self, filter: &Filter, limit: u32) -> Result<Vec<GameId>> {
        Ok(self.newest(filter, limit).await?.into_iter().map(|row| row.0.into()).collect())
    }

    /// Up to `limit` games, and the `before` of the next page if there is one.
    pub async fn page(
        &self,
        filter: Filter,
        limit: u32,
    ) -> Result<(Vec<GameSummary>, Option<GameId>)> {
        let mut rows = self.newest(&filter, limit + 1).await?;
        let more = rows.len() > limit as usize;
        rows.truncate(limit as usize);
        let next = rows.last().filter(|_| more).map(|row| row.0.into());
        let games = rows.into_iter().filter_map(read).collect();
        let games = match filter.viewer.filter(|_| filter.mine) {
            Some(player) => self.own_summaries(games, player).await?,
            None => self.summaries(games, filter.viewer).await?,
        };
        Ok((games, next))
    }
}
