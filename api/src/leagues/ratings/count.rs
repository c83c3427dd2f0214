//! Counting each game once, in order of its end, in whatever order the games arrive.
//!
//! Entering a game marks its title stale from that game on. A recount goes on from the mark, a page
//! to a transaction. So a game that commits late has the few after it counted again, a game that
//! is entered twice changes nothing, and a recount that is cut short is finished by the next.

use std::collections::{BTreeMap, BTreeSet};

use chrono::DateTime;
use fogwood_engine::{Game, TitleId};
use uuid::Uuid;

use super::model::ESTABLISHED_AFTER;
use super::{Holder, RatedGame, Rating, Ratings};
use crate::accounts::PlayerKind;
use crate::db::{StoredTime, Transaction};
use crate::error::Result;

/// About 200 games.
const SEATS_IN_PAGE: usize = 500;

#[derive(sqlx::FromRow)]
struct StoredSeat {
    game_id: Uuid,
    position: Vec<u8>,
    ended_at: StoredTime,
    #[sqlx(try_from = "String")]
    holder: Holder,
    rank: i16,
}

/// A row with someone's rating.
#[derive(sqlx::FromRow)]
pub(super) struct RatingRow {
    #[sqlx(try_from = "String")]
    pub holder: Holder,
    #[sqlx(flatten)]
    pub rating: Rating,
}

impl Ratings {
    /// Notes a game to be counted, if it is rated and has finished.
    pub async fn enter(&self, game: &Game) -> Result<()> {
        let Some(RatedGame { ended_at, id, seats }) = RatedGame::of(game) else { return Ok(()) };
        let players = self.accounts.players(seats.iter().filter_map(|(it, _)| it.player())).await?;
        let is_program = |holder: Holder| {
            holder
                .player()
                .is_none_or(|id| players.get(&id).is_some_and(|it| it.kind == PlayerKind::Bot))
        };
        // The seats select from `marked`, so that the title is locked first, as in a recount.
        let query = sqlx::query_as(
            "WITH marked AS (
                 INSERT INTO rating_counts VALUES ($1, $3)
                 ON CONFLICT (title) DO UPDATE SET stale_from = least(rating_counts.stale_from, $3)
                 RETURNING title
             )
             INSERT INTO rating_changes (title, game_id, seat, position, ended_at, holder, program, rank)
             SELECT title, $2, number - 1, $3, $4, holder, program, rank
             FROM marked, unnest($5::text[], $6::boolean[], $7::smallint[]) WITH ORDINALITY seat (holder, program, rank, number)
             ON CONFLICT (title, game_id, seat) DO UPDATE SET (position, ended_at, holder, program, rank)
                 = (excluded.position, excluded.ended_at, excluded.holder, excluded.program, excluded.rank)",
        );
        let query = query
            .bind(game.settings().title.as_str())
            .bind(id.uuid())
            .bind([&ended_at.millis().to_be_bytes()[..], id.uuid().as_bytes()].concat())
            .bind(DateTime::from(ended_at))
            .bind(Vec::from_iter(seats.iter().map(|(holder, _)| holder.to_string())))
            .bind(Vec::from_iter(seats.iter().map(|&(holder, _)| is_program(holder))))
            .bind(Vec::from_iter(seats.iter().map(|&(_, rank)| i16::from(rank))));
        Ok(self.db.run(query).await?)
    }

    /// Returns once every game that has been entered is counted.
    pub async fn recount_all(&self) -> Result<()> {
        for &title in TitleId::ALL {
            while self.recount_page(title).await? {}
        }
        Ok(())
    }

    /// Counts some of the title's games that need it, and says whether any are left.
    pub(super) async fn recount_page(&self, title: TitleId) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let query = sqlx::query_as(
            "SELECT stale_from FROM rating_counts WHERE title = $1 AND stale_from IS NOT NULL FOR UPDATE",
        );
        let stale: Option<(Vec<u8>,)> = transaction.first(query.bind(title.as_str())).await?;
        let Some((from,)) = stale else { return Ok(false) };
        let next = count_page(&mut transaction, title.as_str(), &from).await?;
        let query = sqlx::query_as("UPDATE rating_counts SET stale_from = $2 WHERE title = $1");
        transaction.run(query.bind(title.as_str()).bind(&next)).await?;
        transaction.commit().await?;
        Ok(next.is_some())
    }
}

/// Counts some games, starting at the position `from`. Gives that of the next game, if there is one.
async fn count_page(
    transaction: &mut Transaction,
    title: &str,
    from: &[u8],
) -> Result<Option<Vec<u8>>> {
    let query = sqlx::query_as(
        "SELECT * FROM rating_changes WHERE title = $1 AND position >= $2 ORDER BY position, seat LIMIT $3",
    );
    let mut seats: Vec<StoredSeat> =
        transaction.all(query.bind(title).bind(from).bind(SEATS_IN_PAGE as i64)).await?;
    // A full page may have cut its last game short, so that one begins the next.
    let next = seats.get(SEATS_IN_PAGE - 1).map(|last| last.position.clone());
    seats.retain(|seat| Some(&seat.position) != next.as_ref());
    let holders = Vec::from_iter(BTreeSet::from_iter(seats.iter().map(|it| it.holder.to_string())));

    let query = sqlx::query_as(
        "SELECT latest.* FROM unnest($2::text[]) wanted, LATERAL (
             SELECT * FROM rating_changes WHERE title = $1 AND holder = wanted AND position < $3
             ORDER BY position DESC LIMIT 1
         ) latest",
    );
    let earlier: Vec<RatingRow> =
        transaction.all(query.bind(title).bind(&holders).bind(from)).await?;
    let mut ratings = BTreeMap::from_iter(earlier.into_iter().map(|it| (it.holder, it.rating)));
    let mut changes = Vec::new();
    for game in seats.chunk_by(|one, other| one.game_id == other.game_id) {
        let seats = game.iter().map(|seat| (seat.holder, seat.rank as u8)).collect();
        let rated =
            RatedGame { ended_at: game[0].ended_at.into(), id: game[0].game_id.into(), seats };
        changes.extend(rated.count(&mut ratings));
    }
    let query = sqlx::query_as(
        "UPDATE rating_changes old SET (before, rating, deviation, games) = (new.before, new.rating, new.deviation, new.games)
         FROM unnest($2::uuid[], $3::text[], $4::float8[], $5::float8[], $6::float8[], $7::int[])
             new (game_id, holder, before, rating, deviation, games)
         WHERE (old.title, old.game_id, old.holder) = ($1, new.game_id, new.holder)",
    );
    let query = query
        .bind(title)
        .bind(Vec::from_iter(seats.iter().map(|seat| seat.game_id)))
        .bind(Vec::from_iter(seats.iter().map(|seat| seat.holder.to_string())))
        .bind(Vec::from_iter(changes.iter().map(|(before, _)| before.rating)))
        .bind(Vec::from_iter(changes.iter().map(|(_, after)| after.rating)))
        .bind(Vec::from_iter(changes.iter().map(|(_, after)| after.deviation)))
        .bind(Vec::from_iter(changes.iter().map(|(_, after)| after.games as i32)));
    transaction.run(query).await?;

    // This page's ratings would take a leaderboard back in time while a long recount runs.
    let query = sqlx::query_as(
        "INSERT INTO ratings
         SELECT title, holder, program, rating, deviation, games, games < $3 FROM unnest($2::text[]) wanted, LATERAL (
             SELECT * FROM rating_changes WHERE title = $1 AND holder = wanted AND games IS NOT NULL
             ORDER BY position DESC LIMIT 1
         ) latest
         ON CONFLICT (title, holder) DO UPDATE SET (program, rating, deviation, games, provisional)
             = (excluded.program, excluded.rating, excluded.deviation, excluded.games, excluded.provisional)",
    );
    transaction.run(query.bind(title).bind(&holders).bind(ESTABLISHED_AFTER as i32)).await?;
    Ok(next)
}
