//! The arithmetic, which the server and `fogwood ratings` share.

use std::collections::BTreeMap;
use std::fmt;

use fogwood_engine::{Bot, Game, GameId, PlayerId, Timestamp};
use serde::Serialize;
use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};
use utoipa::ToSchema;

use crate::db;

/// OpenSkill's defaults, times 60. A change to these changes every rating at the next `rebuild`.
const FIRST_RATING: f64 = 1500.0;
const FIRST_DEVIATION: f64 = 500.0;
const CONFIG: WengLinConfig = WengLinConfig { beta: 250.0, uncertainty_tolerance: 1e-4 };
/// Each game first adds this much doubt, so that a rating never stops moving.
const TAU: f64 = 5.0;
pub(super) const ESTABLISHED_AFTER: u32 = 10;

/// Whoever has a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Player(PlayerId),
    /// By its name.
    Bot(&'static str),
}

impl Holder {
    pub fn player(self) -> Option<PlayerId> {
        if let Self::Player(id) = self { Some(id) } else { None }
    }

    pub fn bot(self) -> Option<Bot> {
        Bot::ALL.iter().copied().find(|bot| self == Self::Bot(bot.as_str()))
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Player(id) => id.fmt(f),
            Self::Bot(name) => name.fmt(f),
        }
    }
}

impl TryFrom<String> for Holder {
    type Error = db::Error;

    fn try_from(text: String) -> db::Result<Self> {
        let player = text.parse().map(Self::Player);
        player.or_else(|_| db::named(text).map(|bot: Bot| Self::Bot(bot.as_str())))
    }
}

/// How well someone plays one title.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Rating {
    /// 1,500 before the first game.
    pub rating: f64,
    /// How far `rating` may be out, as a standard deviation. 500 before the first game.
    pub deviation: f64,
    /// How many rated games have been counted.
    pub games: u32,
    /// Whether that is fewer than ten.
    pub provisional: bool,
}

impl Default for Rating {
    fn default() -> Self {
        Self::new(FIRST_RATING, FIRST_DEVIATION, 0)
    }
}

impl Rating {
    fn new(rating: f64, deviation: f64, games: u32) -> Self {
        Self { rating, deviation, games, provisional: games < ESTABLISHED_AFTER }
    }
}

/// From the columns `rating`, `deviation` and `games`.
impl FromRow<'_, PgRow> for Rating {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let games = row.try_get::<i32, _>("games")?.unsigned_abs();
        Ok(Self::new(row.try_get("rating")?, row.try_get("deviation")?, games))
    }
}

/// All that ratings take from a game. Games are counted in the order in which these sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RatedGame {
    pub ended_at: Timestamp,
    pub id: GameId,
    /// Each seat's holder and rank.
    pub seats: Vec<(Holder, u8)>,
}

impl RatedGame {
    /// `None` unless the game is rated and has finished.
    pub fn of(game: &Game) -> Option<Self> {
        let results = game.results().filter(|_| game.created().rated)?;
        let seats = game.places().zip(results).map(|((_, place), result)| match place.holder {
            fogwood_engine::Holder::Bot(bot) => Some((Holder::Bot(bot.as_str()), result.rank)),
            holder => Some((Holder::Player(holder.player()?), result.rank)),
        });
        Some(Self {
            ended_at: game.updated_at(),
            id: game.id(),
            seats: seats.collect::<Option<_>>()?,
        })
    }

    /// Counts the game in `ratings`, and gives each seat's rating before and after. A built-in bot
    /// with several seats gets the mean of what each of them would.
    pub fn count(&self, ratings: &mut BTreeMap<Holder, Rating>) -> Vec<(Rating, Rating)> {
        let holders = || self.seats.iter().map(|&(holder, _)| holder);
        let before =
            Vec::from_iter(holders().map(|it| ratings.get(&it).copied().unwrap_or_default()));
        let teams = Vec::from_iter(before.iter().map(|it| {
            [WengLinRating {
                rating: it.rating,
                uncertainty: (it.deviation.powi(2) + TAU.powi(2)).sqrt(),
            }]
        }));
        let ranks = self.seats.iter().map(|&(_, rank)| MultiTeamOutcome::new(rank.into()));
        let ranked = Vec::from_iter(teams.iter().map(|team| &team[..]).zip(ranks));
        let rated = weng_lin_multi_team(&ranked, &CONFIG).concat();
        Vec::from_iter(holders().zip(before).map(|(holder, before)| {
            let own = || holders().zip(&rated).filter(|&(it, _)| it == holder).map(|(_, it)| it);
            let mean =
                |of: fn(&WengLinRating) -> f64| own().map(of).sum::<f64>() / own().count() as f64;
            let after =
                Rating::new(mean(|it| it.rating), mean(|it| it.uncertainty), before.games + 1);
            ratings.insert(holder, after);
            (before, after)
        }))
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    /// The figures are those of `openskill` 6.2.0. Outside tests cannot bring about a shared win.
    #[test]
    fn a_shared_win_counts_as_a_draw_between_the_winners() {
        let holders = [1, 2, 3].map(|number| Holder::Player(Uuid::from_u128(number).into()));
        let before = [(1700.0, 300.0), (1400.0, 450.0), (1500.0, 100.0)];
        let before = before.map(|(rating, deviation)| Rating::new(rating, deviation, 3));
        let mut ratings = BTreeMap::from_iter(holders.into_iter().zip(before));
        let seats = holders.into_iter().zip([1, 1, 3]).collect();
        let ended_at = chrono::DateTime::UNIX_EPOCH.into();
        RatedGame { ended_at, id: Uuid::nil().into(), seats }.count(&mut ratings);
        let after = ratings.values().map(|it| format!("{:.3} {:.3}", it.rating, it.deviation));
        assert_eq!(
            Vec::from_iter(after),
            ["1759.288 287.125", "1624.993 403.676", "1482.261 99.949"]
        );
    }
}
