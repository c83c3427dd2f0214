//! What is derived from a game, so that the lobby and the inbox need not fold its log.

use fogwood_engine::{
    Bot, Clock, Game, GameId, Holder, Place, PlayerId, RatingRange, Ruleset, Seat, Status,
    Timestamp, TitleId, TournamentId, Visibility, Wait,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::Games;
use crate::error::Result;

/// The host, and everyone with a seat or a reservation, once each.
pub fn people(game: &Game) -> impl Iterator<Item = PlayerId> {
    let host = game.created().host;
    let players = game.places().filter_map(|(_, place)| place.holder.player());
    players.filter(move |&player| player != host).chain([host])
}

/// A seat that is taken or reserved.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Occupant {
    pub seat: Seat,
    pub player: Option<PlayerId>,
    pub bot: Option<Bot>,
    /// The seat is reserved for `player`, who has yet to take it.
    pub invited: bool,
    pub resigned: bool,
}

impl Occupant {
    /// What a built-in bot is called at this seat.
    pub fn bot_name(&self) -> Option<String> {
        self.bot.map(|bot| format!("{bot} bot {}", self.seat))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Roster(pub Vec<Occupant>);

impl Roster {
    pub fn of(game: &Game) -> Self {
        let occupants = game.places().filter(|(_, place)| place.holder != Holder::Nobody).map(
            |(seat, place)| Occupant {
                seat,
                player: place.holder.player(),
                bot: if let Holder::Bot(bot) = place.holder { Some(bot) } else { None },
                invited: matches!(place.holder, Holder::ReservedFor(_)),
                resigned: place.resigned.is_some(),
            },
        );
        Self(occupants.collect())
    }

    /// The seat that `player` has, or is invited to.
    pub fn find(&self, player: PlayerId) -> Option<&Occupant> {
        self.0.iter().find(|occupant| occupant.player == Some(player))
    }
}

/// A seat that a game waits on.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Waiting {
    pub seat: Seat,
    pub wait: Wait,
    /// A bot will decide, rather than the seat's player.
    pub bot: bool,
}

impl Waiting {
    pub fn all(game: &Game) -> Vec<Self> {
        let waiting = |(seat, place): (Seat, &Place)| {
            Some(Self { seat, wait: place.wait?, bot: game.bot_at(seat).is_some() })
        };
        game.places().filter_map(waiting).collect()
    }
}

/// The part of a game that no action changes, but for the one that ends it. All of it is public
/// to whoever may see the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    pub title: TitleId,
    pub ruleset: Ruleset,
    pub options: Box<RawValue>,
    pub seats: u8,
    pub visibility: Visibility,
    pub clock: Option<Clock>,
    pub seeded: bool,
    pub rematch_of: Option<GameId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fork_of: Option<GameId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating_range: Option<RatingRange>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tournament: Option<TournamentId>,
    pub host: PlayerId,
    pub created_at: Timestamp,
    pub status: Status,
    pub roster: Roster,
    pub results: Option<Box<RawValue>>,
}

impl Listing {
    pub fn of(game: &Game) -> Self {
        let (created, settings) = (game.created(), game.settings());
        Self {
            title: settings.title,
            ruleset: settings.ruleset,
            options: to_raw_value(&settings.options).unwrap_or_default(),
            seats: settings.seats,
            visibility: settings.visibility,
            clock: settings.clock,
            seeded: created.seeded,
            rematch_of: created.rematch_of,
            fork_of: created.fork.as_ref().map(|fork| fork.of),
            rated: created.rated,
            rating_range: created.rating_range,
            tournament: created.tournament.as_ref().map(|round| round.id),
            host: created.host,
            created_at: game.created_at(),
            status: game.status(),
            roster: Roster::of(game),
            results: game.results().and_then(|results| to_raw_value(results).ok()),
        }
    }
}

impl Games {
    /// Whether the game's listing is public, or has `player` as a member.
    pub(super) async fn is_listed_for(&self, id: GameId, player: Option<PlayerId>) -> Result<bool> {
        let query = sqlx::query_as(
            "SELECT FROM listings WHERE game_id = $1
             AND (public OR EXISTS (SELECT FROM members WHERE game_id = $1 AND player_id = $2))",
        );
        let query = query.bind(id.uuid()).bind(player.map(PlayerId::uuid));
        Ok(self.db.first::<()>(query).await?.is_some())
    }

    /// How many games `host` hosts that are open, and how many that are not over. A damaged
    /// game does not count, since its host cannot end it.
    pub(super) async fn count_hosted(&self, host: PlayerId) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "SELECT count(*) FILTER (WHERE status = 'open'), count(*)
             FROM members JOIN listings USING (game_id) JOIN games ON id = game_id
             WHERE player_id = $1 AND ended_at = 'infinity' AND hosts AND damaged_seq IS NULL",
        );
        Ok(self.db.first(query.bind(host.uuid())).await?.unwrap_or_default())
    }
}
