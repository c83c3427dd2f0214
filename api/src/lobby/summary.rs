//! Games in brief, as lists, the player's stream and webhooks show them.

use std::collections::BTreeSet;

use fogwood_engine::{
    Bot, Clock, Game, GameId, Options, PlayerId, RatingRange, Ruleset, Seat, SeatResult, Seq,
    Status, Timestamp, TitleId, TournamentId, Visibility,
};
use serde::Serialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::timing::has_holidays;
use super::{Deadline, Listed, Lobby};
use crate::accounts::{PlayerKind, Players};
use crate::error::Result;
use crate::games::{Calendars, Roster};

/// Whoever has taken a seat.
#[derive(Clone, Serialize, ToSchema)]
pub struct SeatedPlayer {
    pub seat: Seat,
    /// `null` for a built-in bot, and in an imported game.
    #[schema(required)]
    pub id: Option<PlayerId>,
    /// A label that its player can change. It is not unique.
    pub name: String,
    /// `bot` for a program, whether it is built in or a registered player.
    pub kind: PlayerKind,
    /// `null` unless it is a built-in bot.
    #[schema(required)]
    pub bot: Option<Bot>,
    /// The seat has resigned, and a bot plays on for it.
    pub resigned: bool,
    /// Only while the player is on holiday, and the game's clock allows holidays.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub holiday_until: Option<Timestamp>,
}

/// A player who has yet to take the seat that is reserved for them.
#[derive(Clone, Serialize, ToSchema)]
pub struct Invitee {
    pub seat: Seat,
    pub id: PlayerId,
    pub name: String,
    pub kind: PlayerKind,
}

/// A game in a list.
#[derive(Clone, Serialize, ToSchema)]
pub struct GameSummary {
    pub id: GameId,
    pub title: TitleId,
    pub ruleset: Ruleset,
    #[schema(value_type = Options)]
    pub options: Box<RawValue>,
    pub seats: u8,
    pub visibility: Visibility,
    /// Absent if there is no time limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub clock: Option<Clock>,
    /// Whether the creator chose the seed, and so can foresee the game.
    pub seeded: bool,
    #[schema(required)]
    pub rematch_of: Option<GameId>,
    /// Only for a fork.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub fork_of: Option<GameId>,
    /// Whether it counts for ratings.
    #[schema(required = false)]
    pub rated: bool,
    /// Only if it asks for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_range: Option<RatingRange>,
    /// Only for a game of a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub tournament: Option<TournamentId>,
    pub host: PlayerId,
    pub status: Status,
    pub seq: Seq,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// The seats that are taken, rising.
    pub players: Vec<SeatedPlayer>,
    pub invited: Vec<Invitee>,
    /// The caller's seat.
    #[schema(required)]
    pub you: Option<Seat>,
    pub waiting_on: Vec<Seat>,
    /// One for each seat that is waited on, if there is a clock.
    pub deadlines: Vec<Deadline>,
    /// Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<SeatResult>>, nullable = false)]
    pub results: Option<Box<RawValue>>,
    /// Only in the caller's own lists, and only for a game whose talk they may read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub unread_messages: Option<u32>,
}

/// Those who have taken their seats, and those who are invited to.
pub fn seating(
    roster: &Roster,
    about: impl Fn(PlayerId) -> Option<(String, PlayerKind)>,
) -> (Vec<SeatedPlayer>, Vec<Invitee>) {
    let (mut players, mut invited) = (Vec::new(), Vec::new());
    for occupant in &roster.0 {
        let (seat, bot, resigned) = (occupant.seat, occupant.bot, occupant.resigned);
        let built_in = || occupant.bot_name().map(|name| (name, PlayerKind::Bot));
        let (name, kind) = occupant.player.and_then(&about).or_else(built_in).unwrap_or_default();
        match occupant.player {
            Some(id) if occupant.invited => invited.push(Invitee { seat, id, name, kind }),
            id => players.push(SeatedPlayer {
                seat,
                id,
                name,
                kind,
                bot,
                resigned,
                holiday_until: None,
            }),
        }
    }
    (players, invited)
}

/// What [`seating`] needs to know of `players`.
fn labels(players: &Players) -> impl Fn(PlayerId) -> Option<(String, PlayerKind)> {
    |id| players.get(&id).map(|player| (player.name.clone(), player.kind))
}

impl Lobby {
    pub async fn players(&self, players: impl Iterator<Item = PlayerId>) -> Result<Players> {
        self.accounts.players(BTreeSet::from_iter(players)).await
    }

    pub async fn summary_of(&self, game: &Game, viewer: PlayerId) -> Result<GameSummary> {
        Ok(self.summaries(vec![Listed::of(game)], Some(viewer)).await?.remove(0))
    }

    pub(super) async fn summaries(
        &self,
        games: Vec<Listed>,
        viewer: Option<PlayerId>,
    ) -> Result<Vec<GameSummary>> {
        let occupants = games.iter().flat_map(|listed| &listed.listing.roster.0);
        let known = self.players(occupants.filter_map(|it| it.player)).await?;
        let listings = games.iter().map(|listed| &listed.listing);
        let timed =
            listings.filter(|it| has_holidays(it.clock, it.status)).flat_map(|it| &it.roster.0);
        let timed = BTreeSet::from_iter(timed.filter_map(|it| it.player));
        let calendars = self.games.holidays.calendars(timed).await?;
        Ok(games.into_iter().map(|it| self.summarise(it, viewer, &known, &calendars)).collect())
    }

    /// Summaries of the player's own games, which count their unread messages.
    pub(super) async fn own_summaries(
        &self,
        games: Vec<Listed>,
        player: PlayerId,
    ) -> Result<Vec<GameSummary>> {
        let mut games = self.summaries(games, Some(player)).await?;
        let talks = |game: &GameSummary| game.host == player || game.you.is_some();
        let ids = Vec::from_iter(games.iter().filter(|game| talks(game)).map(|game| game.id));
        if !ids.is_empty() {
            let unread = self.chat.unread(&ids, player).await?;
            for game in games.iter_mut().filter(|game| talks(game)) {
                game.unread_messages = Some(unread.get(&game.id).copied().unwrap_or_default());
            }
        }
        Ok(games)
    }

    fn summarise(
        &self,
        listed: Listed,
        viewer: Option<PlayerId>,
        known: &Players,
        calendars: &Calendars,
    ) -> GameSummary {
        let Listed { id, listing, seq, updated_at, waits, .. } = listed;
        let (mut players, invited) = seating(&listing.roster, labels(known));
        let clock = (listing.clock, listing.status);
        let deadlines = self.show_clock(clock, &waits, &mut players, calendars, self.now());
        let own = viewer.and_then(|viewer| listing.roster.find(viewer));
        GameSummary {
            id,
            title: listing.title,
            ruleset: listing.ruleset,
            options: listing.options,
            seats: listing.seats,
            visibility: listing.visibility,
            clock: listing.clock,
            seeded: listing.seeded,
            rematch_of: listing.rematch_of,
            fork_of: listing.fork_of,
            rated: listing.rated,
            rating_range: listing.rating_range,
            tournament: listing.tournament,
            host: listing.host,
            status: listing.status,
            seq,
            created_at: listing.created_at,
            updated_at,
            players,
            invited,
            you: own.filter(|occupant| !occupant.invited).map(|occupant| occupant.seat),
            waiting_on: waits.iter().map(|waiting| waiting.seat).collect(),
            deadlines,
            results: listing.results,
            unread_messages: None,
        }
    }
}
