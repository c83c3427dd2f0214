//! Lists of games, from their listings.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use fogwood_engine::{GameId, PlayerId, Ruleset, Status, Timestamp, TitleId};
use uuid::Uuid;

use super::query::{Position, Sql};
use super::{GameSummary, Listed, Lobby};
use crate::db::{self, Db, Lookup, StoredTime};
use crate::error::Result;
use crate::games::{stored_hash, stored_seq};

/// Which games to list, newest first.
#[derive(Clone, Default, PartialEq)]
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

impl Filter {
    /// The first page of the open games, of one title or of all.
    fn of_lobby(title: Option<TitleId>) -> Self {
        Self { status: Some(Status::Open), title, ..Self::default() }
    }
}

type Row = (Uuid, String, i32, Vec<u8>, StoredTime, String, Option<StoredTime>);

/// A game that passes a filter.
#[derive(Clone)]
pub(super) struct Found {
    id: GameId,
    created_at: Option<Timestamp>,
    /// `None` if its listing cannot be read.
    listed: Option<Listed>,
}

impl Found {
    fn read((id, summary, seq, hash, updated_at, waits, created_at): Row) -> Self {
        let (id, updated_at) = (id.into(), updated_at.into());
        let (seq, hash) = (stored_seq(seq), stored_hash(&hash));
        let parts = serde_json::from_str(&summary).ok().zip(serde_json::from_str(&waits).ok());
        let listed =
            parts.map(|(listing, waits)| Listed { id, listing, seq, hash, updated_at, waits });
        if listed.is_none() {
            tracing::warn!(game = %id, "a listing cannot be read; run `fogwood rebuild`");
        }
        Self { id, created_at: created_at.map(Into::into), listed }
    }

    fn position(&self, filter: &Filter) -> Position {
        (self.created_at.filter(|_| filter.is_dated()), self.id)
    }
}

async fn find(db: &Db, mut sql: Sql, has_one_plan: bool) -> db::Result<Vec<Found>> {
    let rows = db.all(sql.build_query_as().persistent(has_one_plan)).await?;
    Ok(rows.into_iter().map(Found::read).collect())
}

/// The lobby's public games, by title and size of page. Everyone asks for the same few pages, so
/// those who ask together share a statement. It begins after each of them has asked.
pub(super) type OpenGames = Lookup<(Option<TitleId>, u32), Vec<Found>>;

pub(super) fn read_open_games(db: Db) -> OpenGames {
    Lookup::spawn(move |pages: Vec<(Option<TitleId>, u32)>| {
        let db = db.clone();
        async move {
            let mut found = HashMap::new();
            for (title, limit) in HashSet::<_>::from_iter(pages) {
                let sql = Filter::of_lobby(title).newest_public(limit);
                found.insert((title, limit), find(&db, sql, true).await?);
            }
            Ok(found)
        }
    })
}

impl Lobby {
    /// All of the viewer's own games that pass `filter`.
    pub(super) async fn list(&self, filter: &Filter) -> Result<Vec<Listed>> {
        let found = find(&self.db, filter.own_games(), true).await?;
        Ok(found.into_iter().filter_map(|it| it.listed).collect())
    }

    async fn newest(&self, filter: &Filter, limit: u32) -> Result<Vec<Found>> {
        let mut found = if *filter
            == (Filter { viewer: filter.viewer, ..Filter::of_lobby(filter.title) })
        {
            let page = self.open_games.get(&[(filter.title, limit)]).await?.pop();
            page.map(|(_, found)| found).unwrap_or_default()
        } else {
            find(&self.db, filter.newest_public(limit), filter.has_one_plan(filter.mine)).await?
        };
        if filter.viewer.is_some() {
            // If public games fill the page, no older private one can be on it.
            let last = found.get(limit as usize - 1).map(|it| it.position(filter));
            let private = filter.newest_private(limit, last);
            found.extend(find(&self.db, private, filter.has_one_plan(true)).await?);
            found.sort_by_key(|it| Reverse(it.position(filter)));
            found.truncate(limit as usize);
        }
        Ok(found)
    }

    /// The ids of the newest `limit` games that pass `filter`.
    pub async fn ids(&self, filter: &Filter, limit: u32) -> Result<Vec<GameId>> {
        Ok(self.newest(filter, limit).await?.into_iter().map(|it| it.id).collect())
    }

    /// Up to `limit` games, and the `before` of the next page if there is one.
    pub async fn page(
        &self,
        filter: Filter,
        limit: u32,
    ) -> Result<(Vec<GameSummary>, Option<GameId>)> {
        let mut found = self.newest(&filter, limit + 1).await?;
        let more = found.len() > limit as usize;
        found.truncate(limit as usize);
        let next = found.last().filter(|_| more).map(|it| it.id);
        let games = found.into_iter().filter_map(|it| it.listed).collect();
        let games = match filter.viewer.filter(|_| filter.mine) {
            Some(player) => self.own_summaries(games, player).await?,
            None => self.summaries(games, filter.viewer).await?,
        };
        Ok((games, next))
    }
}
