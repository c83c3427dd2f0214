//! What a game counts for: ratings, and a tournament.

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::{Created, NewGame, Reservation, Settings, Visibility};
use crate::refusal::INVALID_FIELD;
use crate::{PlayerId, Refusal, Seat, TournamentId};

/// The ratings of those who may join, ends included. The host and their guests need not be in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RatingRange {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = -10000, maximum = 10000)]
    pub min: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = -10000, maximum = 10000)]
    pub max: Option<i32>,
}

impl RatingRange {
    const FARTHEST: i32 = 10_000;

    /// Whether `rating` is in the range, once it is rounded to the whole number that people see.
    pub fn contains(self, rating: f64) -> bool {
        let (min, max) = (self.min.unwrap_or(i32::MIN), self.max.unwrap_or(i32::MAX));
        (f64::from(min)..=f64::from(max)).contains(&rating.round())
    }

    fn check(self) -> Result<(), Refusal> {
        let (limit, mut ends) = (Self::FARTHEST, self.min.iter().chain(&self.max));
        if ends.any(|end| !(-limit..=limit).contains(end)) {
            refuse!(INVALID_FIELD, about "rating_range", "`rating_range`: its ends are -{limit} to {limit}");
        }
        if self.min.zip(self.max).is_some_and(|(min, max)| min > max) {
            refuse!(INVALID_FIELD, about "rating_range", "`rating_range`: `min` is above `max`");
        }
        Ok(())
    }
}

/// The round of a tournament that a game belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TournamentRound {
    pub id: TournamentId,
    /// From 1.
    pub round: u16,
    /// Who sits this round out. With it, the standings follow from the games alone.
    pub byes: Vec<PlayerId>,
}

impl NewGame {
    /// Whether the game will count for ratings.
    pub fn is_rated(&self) -> bool {
        self.rated
    }

    /// The ratings that it asks for.
    pub fn rating_range(&self) -> Option<RatingRange> {
        self.rating_range
    }

    /// The same game in `round` of a tournament. It starts at once, with `players` in its seats, and
    /// the first of them plays first. It can be `rated` with options that are no longer the defaults,
    /// since a tournament can outlast a release.
    #[must_use]
    pub fn in_tournament(
        self,
        id: TournamentId,
        round: u16,
        rated: bool,
        players: &[PlayerId],
        byes: &[PlayerId],
    ) -> Self {
        let seats = Seat::all(self.settings.seats).zip(players);
        let settings = Settings {
            first_seat: Some(Seat::default()),
            host_plays: false,
            reserved: seats.map(|(seat, &player)| Reservation { seat, player }).collect(),
            bots: Vec::new(),
            auto_start: true,
            ..self.settings
        };
        let tournament = Some(TournamentRound { id, round, byes: byes.to_vec() });
        Self { settings, tournament, rated, rating_range: None, ..self }
    }

    pub(super) fn check_competition(&self) -> Result<(), Refusal> {
        self.rating_range.map_or(Ok(()), RatingRange::check)?;
        if !self.rated {
            return Ok(());
        }
        let Settings { title, ruleset, seats, ref options, .. } = self.settings;
        check_rated(&self.settings, self.seed.is_some(), false)?;
        // Defaults can change with a release, so a stored game is not held to this.
        if *options != title.new_options(&json!({}), ruleset, seats)? {
            refuse!(INVALID_FIELD, about "options", "`options`: a rated game has the default options");
        }
        Ok(())
    }
}

impl Created {
    pub(super) fn check_competition(&self) -> Result<(), Refusal> {
        if self.fork.is_some() && (self.rated || self.tournament.is_some()) {
            refuse!(INVALID_FIELD, about "fork", "a fork is never rated, nor part of a tournament");
        }
        if self.rated {
            check_rated(&self.settings, self.seeded, self.tournament.is_some())?;
        }
        Ok(())
    }
}

fn check_rated(settings: &Settings, seeded: bool, in_tournament: bool) -> Result<(), Refusal> {
    let rules = [
        (
            "visibility",
            settings.visibility == Visibility::Public,
            "is public, so that anyone can check it",
        ),
        ("clock", settings.clock.is_some(), "needs a clock, so that it ends"),
        ("seed", !seeded, "has a drawn seed, since a chosen one lets its creator foresee it"),
        (
            "first_seat",
            settings.first_seat.is_none() || in_tournament,
            "draws its first seat by lot",
        ),
    ];
    if let Some((field, _, rule)) = rules.into_iter().find(|&(_, holds, _)| !holds) {
        refuse!(INVALID_FIELD, about field, "`{field}`: a rated game {rule}");
    }
    Ok(())
}
