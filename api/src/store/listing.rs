//! What is derived from a game so that the lobby and the inbox need not fold its log.

use chrono::{DateTime, Utc};
use fogwood_engine::{
    Bot, Clock, Game, GameId, Holder, Place, PlayerId, Ruleset, Seat, Status, Timestamp, TitleId,
    Visibility, Wait,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Head, Result, Store, json_text};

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
            host: created.host,
            created_at: game.created_at(),
            status: game.status(),
            roster: Roster::of(game),
            results: game.results().and_then(|results| to_raw_value(results).ok()),
        }
    }

    /// The rows of `listings` and `members`, as the statements that write and check them take them.
    pub(super) fn record(&self, id: Uuid, updated_at: Timestamp) -> Value {
        let organiser = self.roster.find(self.host).is_none().then_some(self.host);
        let people = self.roster.0.iter().filter_map(|occupant| occupant.player).chain(organiser);
        let members = people.map(|player| {
            let occupant = self.roster.find(player);
            json!({
                "player_id": player, "seat": occupant.map(|occupant| occupant.seat),
                "hosts": player == self.host,
                "invited": occupant.is_some_and(|occupant| occupant.invited),
            })
        });
        json!({
            "game_id": id, "title": self.title, "status": self.status,
            "public": self.visibility == Visibility::Public, "summary": json_text(self),
            "ended_at": self.status.is_over().then_some(updated_at),
            "members": members.collect::<Value>(),
        })
    }
}

impl Store {
    /// Whether the derived rows differ from what `game` and its `head` give, unless it has moved on.
    pub async fn is_stale(&self, game: &Game, head: Head) -> Result<bool> {
        // Leases and downtime put `due_at` off, so only its loss is a fault.
        let query = sqlx::query_as(
            "SELECT (g.waits, g.asked, g.updated_at, l.title, l.status, l.public, l.summary)
                    IS DISTINCT FROM ($3, $4, $5, r.title, r.status, r.public, r.summary)
                 OR ($6 AND g.due_at IS NULL)
                 OR ARRAY(SELECT (player_id, seat, hosts, invited, ended_at)::text
                          FROM members WHERE game_id = g.id ORDER BY 1)
                 <> ARRAY(SELECT (player_id, seat, hosts, invited, coalesce(r.ended_at, 'infinity'))::text
                          FROM json_to_recordset(r.members)
                              AS m (player_id uuid, seat smallint, hosts boolean, invited boolean)
                          ORDER BY 1)
             FROM json_to_record($1::json) AS r (game_id uuid, title text, status text,
                 public boolean, summary text, ended_at timestamptz, members json)
             JOIN games g ON g.id = r.game_id AND g.hash = $2
             LEFT JOIN listings l ON l.game_id = g.id",
        )
        .bind(Listing::of(game).record(game.id().uuid(), game.updated_at()).to_string())
        .bind(head.hash.0)
        .bind(head.waits)
        .bind(head.asked)
        .bind(DateTime::<Utc>::from(head.updated_at))
        .bind(head.due_at.is_some());
        Ok(self.first(query).await?.is_some_and(|(stale,)| stale))
    }
}
