//! Ratings and tournaments, both of which follow from the games' logs. It owns `rating_counts`,
//! `rating_changes`, `ratings`, `tournaments`, `entrants`, `pairings` and `tournament_keys`, and
//! imports `games`, `accounts`, `jobs`, `live` and `db`.

mod ratings;
mod tournaments;

use std::future::ready;

pub use ratings::{Leaderboard, RatedGame, Rating, RatingChange, Ratings, TitleRating};
pub use tournaments::{
    Listed, NewTournament, Pairing, Standing, Tournament, TournamentAccess, TournamentFilter,
    TournamentFormat, TournamentGame, Tournaments, Write, points,
};

use crate::games::FollowUps;

/// Has the append that ends a game queue its counting, so that no crash can come between the two.
pub fn follow_ups() -> FollowUps {
    Box::new(|_, game, _| {
        let jobs = ratings::job_after(game).into_iter().chain(tournaments::job_after(game));
        Box::pin(ready(Ok(jobs.collect())))
    })
}
