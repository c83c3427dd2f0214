//! What is derived from a game so that the lobby and the inbox need not fold its log.

use chrono::{DateTime, Utc};
use fogwood_engine::{
    Bot, Clock, Game, GameId, Holder, Place, PlayerId, Ruleset, Seat, Status, Timestamp, TitleId,
    Visibility, Wait,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{Head, Result, Store, column, json_text, name_of};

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

#[derive(Serialize, Deserialize)]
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

    pub(super) fn asked(waits: &[Self]) -> i16 {
        waits.iter().filter(|waiting| !waiting.bot).map(|waiting| 1 << waiting.seat.number()).sum()
    }
}

/// The part of a game that no action changes, but for the one that ends it. All of it is public
/// to whoever may see the game.
#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub title: TitleId,
    pub ruleset: Ruleset,
    pub options: Box<RawValue>,
    pub seats: u8,
    pub visibility: Visibility,
    pub clock: Option<Clock>,
    pub seeded: bool,
    pub rematch_of: Option<GameId>,
    pub host: PlayerId,
    pub created_at: Timestamp,
    pub status: Status,
    pub roster: Roster,
    pub results: Option<Box<RawValue>>,
}

impl Listing {
    fn of(game: &Game) -> Self {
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
            host: created.host,
            created_at: game.created_at(),
            status: game.status(),
            roster: Roster::of(game),
            results: game.results().and_then(|results| to_raw_value(results).ok()),
        }
    }
}

/// A game's rows in `listings` and `members`.
pub struct ListingRows {
    pub(super) title: &'static str,
    pub(super) status: String,
    pub(super) public: bool,
    pub(super) summary: String,
    pub(super) members: Vec<Member>,
    /// Whether `members` may hold others of the game, who are to be removed.
    pub(super) has_departures: bool,
}

pub(super) struct Member {
    pub player: PlayerId,
    pub ended_at: Option<DateTime<Utc>>,
    pub seat: Option<i16>,
    pub hosts: bool,
    pub invited: bool,
}

impl ListingRows {
    pub fn new(game: &Game, has_departures: bool) -> Self {
        let listing = Listing::of(game);
        let Listing { host, roster, status, .. } = &listing;
        let organiser = roster.find(*host).is_none().then_some(*host);
        let people = roster.0.iter().filter_map(|occupant| occupant.player).chain(organiser);
        let member = |player| {
            let occupant = roster.find(player);
            Member {
                player,
                ended_at: status.is_over().then(|| game.updated_at().into()),
                seat: occupant.map(|occupant| occupant.seat.number().into()),
                hosts: player == *host,
                invited: occupant.is_some_and(|occupant| occupant.invited),
            }
        };
        Self {
            title: listing.title.as_str(),
            status: name_of(status),
            public: listing.visibility == Visibility::Public,
            summary: json_text(&listing),
            members: people.map(member).collect(),
            has_departures,
        }
    }
}

impl Store {
    /// Whether the derived rows differ from what `game` and its `head` give, unless it has moved on.
    pub async fn is_stale(&self, game: &Game, head: Head) -> Result<bool> {
        let ListingRows { title, status, public, summary, members, .. } =
            ListingRows::new(game, false);
        // Leases and downtime put `due_at` off, so only its loss is a fault.
        let query = sqlx::query_as(
            "SELECT (g.waits, g.asked, g.updated_at, l.title, l.status, l.public, l.summary)
                    IS DISTINCT FROM ($3, $4, $5, $6, $7, $8, $9)
                 OR ($10 AND g.due_at IS NULL)
                 OR ARRAY(SELECT (player_id, seat, hosts, invited, ended_at)::text
                          FROM members WHERE game_id = g.id ORDER BY 1)
                 <> ARRAY(SELECT (player_id, seat, hosts, invited, coalesce(ended_at, 'infinity'))::text
                          FROM unnest($11, $12, $13, $14, $15)
                              AS m (player_id, seat, hosts, invited, ended_at)
                          ORDER BY 1)
             FROM games g LEFT JOIN listings l ON l.game_id = g.id
             WHERE g.id = $1 AND g.hash = $2",
        )
        .bind(game.id().uuid())
        .bind(head.hash.0)
        .bind(head.waits)
        .bind(head.asked)
        .bind(DateTime::<Utc>::from(head.updated_at))
        .bind(title)
        .bind(status)
        .bind(public)
        .bind(summary)
        .bind(head.due_at.is_some())
        .bind(column(&members, |member| member.player.uuid()))
        .bind(column(&members, |member| member.seat))
        .bind(column(&members, |member| member.hosts))
        .bind(column(&members, |member| member.invited))
        .bind(column(&members, |member| member.ended_at));
        Ok(self.first(query).await?.is_some_and(|(stale,)| stale))
    }
}
