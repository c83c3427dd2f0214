//! Ratings as they are served: of a player, in a game, and on a leaderboard.

use fogwood_engine::{Bot, Game, GameId, PlayerId, RatingRange, Seat, Timestamp, TitleId};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::count::RatingRow;
use super::{RatedGame, Rating, Ratings};
use crate::db::StoredTime;
use crate::error::{Code, Result};

const MOST_IN_HISTORY: i64 = 500;

/// A player's rating in one title.
#[derive(Serialize, ToSchema)]
pub struct TitleRating {
    title: TitleId,
    #[serde(flatten)]
    rating: Rating,
    /// After each of their latest 500 games, oldest first.
    history: Vec<PastRating>,
}

/// A rating as one game left it.
#[derive(Serialize, ToSchema)]
struct PastRating {
    game: GameId,
    /// When the game ended.
    at: Timestamp,
    rating: f64,
    deviation: f64,
}

#[derive(sqlx::FromRow)]
struct StoredChange {
    game_id: Uuid,
    ended_at: StoredTime,
    before: f64,
    #[sqlx(flatten)]
    after: Rating,
}

/// What a game did to one seat's rating.
#[derive(Serialize, ToSchema)]
pub struct RatingChange {
    seat: Seat,
    before: f64,
    after: f64,
    /// After the game.
    deviation: f64,
    /// After the game.
    provisional: bool,
}

/// The best at one title. Each list has the established ratings first, and then the provisional ones.
#[derive(Serialize, ToSchema)]
pub struct Leaderboard {
    title: TitleId,
    people: Vec<Leader>,
    /// The built-in bots, and players who registered as programs.
    programs: Vec<Leader>,
}

/// A line of a leaderboard.
#[derive(Serialize, ToSchema)]
struct Leader {
    /// From 1.
    rank: usize,
    /// `null` for a built-in bot.
    #[schema(required)]
    player: Option<PlayerId>,
    /// `null` unless it is a built-in bot.
    #[schema(required)]
    bot: Option<Bot>,
    name: String,
    /// `null` for a built-in bot.
    #[schema(required)]
    handle: Option<String>,
    #[serde(flatten)]
    rating: Rating,
}

impl Ratings {
    pub async fn of_player(&self, player: PlayerId) -> Result<Vec<TitleRating>> {
        let mut ratings = Vec::new();
        for &title in TitleId::ALL {
            let changes = self.latest_changes(title, player, MOST_IN_HISTORY).await?;
            let Some(rating) = changes.first().map(|latest| latest.after) else { continue };
            let history = changes.iter().rev().map(|it| PastRating {
                game: it.game_id.into(),
                at: it.ended_at.into(),
                rating: it.after.rating,
                deviation: it.after.deviation,
            });
            ratings.push(TitleRating { title, rating, history: history.collect() });
        }
        Ok(ratings)
    }

    /// Newest first.
    async fn latest_changes(
        &self,
        title: TitleId,
        player: PlayerId,
        most: i64,
    ) -> Result<Vec<StoredChange>> {
        let query = sqlx::query_as(
            "SELECT * FROM rating_changes WHERE title = $1 AND holder = $2 AND games IS NOT NULL
             ORDER BY position DESC LIMIT $3",
        );
        Ok(self.db.all(query.bind(title.as_str()).bind(player.to_string()).bind(most)).await?)
    }

    /// Refuses a player whose rating is outside `range`.
    pub async fn check_range(
        &self,
        range: Option<RatingRange>,
        title: TitleId,
        player: PlayerId,
    ) -> Result<()> {
        let Some(range) = range else { return Ok(()) };
        let latest = self.latest_changes(title, player, 1).await?.pop();
        let Rating { rating, .. } = latest.map(|it| it.after).unwrap_or_default();
        if range.contains(rating) {
            return Ok(());
        }
        let ends = [
            range.min.map(|it| format!("at least {it}")),
            range.max.map(|it| format!("at most {it}")),
        ];
        let asked = Vec::from_iter(ends.into_iter().flatten()).join(" and ");
        let detail = format!("this asks for a rating of {asked}, and yours is {}", rating.round());
        Err(Code::RATING_OUT_OF_RANGE.because(detail))
    }

    /// `None` unless the game has been counted.
    pub async fn changes(&self, game: &Game) -> Result<Option<Vec<RatingChange>>> {
        let Some(RatedGame { id, .. }) = RatedGame::of(game) else { return Ok(None) };
        let query = sqlx::query_as(
            "SELECT * FROM rating_changes WHERE title = $1 AND game_id = $2 AND games IS NOT NULL ORDER BY seat",
        );
        let rows = self.db.all(query.bind(game.settings().title.as_str()).bind(id.uuid())).await?;
        let change = |((seat, _), StoredChange { before, after, .. })| {
            let Rating { rating: after, deviation, provisional, .. } = after;
            RatingChange { seat, before, after, deviation, provisional }
        };
        Ok(Some(Vec::from_iter(game.places().zip(rows).map(change))).filter(|it| !it.is_empty()))
    }

    /// With at most `most` in each list.
    pub async fn leaderboard(&self, title: TitleId, most: u32) -> Result<Leaderboard> {
        let people = self.leaders(title, false, most as usize).await?;
        Ok(Leaderboard { title, people, programs: self.leaders(title, true, most as usize).await? })
    }

    /// Deleted and banned players are left out.
    async fn leaders(&self, title: TitleId, programs: bool, most: usize) -> Result<Vec<Leader>> {
        let mut leaders = Vec::new();
        for skipped in (0..).step_by(most) {
            let query = sqlx::query_as(
                "SELECT * FROM ratings WHERE title = $1 AND program = $2
                 ORDER BY provisional, rating DESC, holder OFFSET $3 LIMIT $4",
            );
            let query = query.bind(title.as_str()).bind(programs).bind::<i64>(skipped);
            let page: Vec<RatingRow> = self.db.all(query.bind(most as i64)).await?;
            let players =
                self.accounts.players(page.iter().filter_map(|it| it.holder.player())).await?;
            for &RatingRow { holder, rating } in &page {
                let (player, bot) = (holder.player(), holder.bot());
                let (name, handle) = match player.map(|id| players.get(&id)) {
                    None => (format!("{holder} bot"), None),
                    Some(Some(it)) if !it.deleted && !it.banned => {
                        (it.name.clone(), it.handle.clone())
                    }
                    Some(_) => continue,
                };
                leaders.push(Leader { rank: leaders.len() + 1, player, bot, name, handle, rating });
            }
            if page.len() < most || leaders.len() >= most {
                break;
            }
        }
        leaders.truncate(most);
        Ok(leaders)
    }

    /// Up to `most` of the title's rated games, in the order in which they count, from the one
    /// after `last`.
    pub async fn games_after(
        &self,
        title: TitleId,
        last: Option<GameId>,
        most: u32,
    ) -> Result<Vec<GameId>> {
        let query = sqlx::query_as(
            "SELECT game_id FROM rating_changes WHERE title = $1 AND seat = 0 AND position > coalesce(
                 (SELECT position FROM rating_changes WHERE title = $1 AND game_id = $2 AND seat = 0), '')
             ORDER BY position LIMIT $3",
        );
        let query = query.bind(title.as_str()).bind(last.map(GameId::uuid)).bind(i64::from(most));
        Ok(self.db.all(query).await?.into_iter().map(|(id,): (Uuid,)| id.into()).collect())
    }
}
