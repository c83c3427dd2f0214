//! The games that wait on a player.

use std::fmt;
use std::str::FromStr;

use fogwood_engine::{GameId, PlayerId};

use super::{Filter, GameSummary, Listed, Lobby};
use crate::error::Result;
use crate::games::Calendars;

/// A game's place in an inbox, which is also the cursor of the page after it. The earliest deadline
/// comes first, and then the longest wait.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Urgency {
    deadline: i64,
    since: i64,
    game: GameId,
}

/// Some games, and the cursor of the next page if there is one.
pub type InboxPage = (Vec<GameSummary>, Option<Urgency>);

impl fmt::Display for Urgency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.deadline, self.since, self.game)
    }
}

impl FromStr for Urgency {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let [deadline, since, game] = Vec::from_iter(text.split('_')).try_into().map_err(drop)?;
        let [deadline, since] = [deadline, since].map(|number| number.parse().map_err(drop));
        Ok(Self { deadline: deadline?, since: since?, game: game.parse().map_err(drop)? })
    }
}

impl Lobby {
    /// Those of the player's games that pass `filter` and wait on them, most urgent first.
    pub async fn inbox(
        &self,
        player: PlayerId,
        filter: Filter,
        after: Option<Urgency>,
        limit: Option<u32>,
    ) -> Result<InboxPage> {
        let filter = Filter { viewer: Some(player), mine: true, waiting: true, ..filter };
        let games = self.list(&filter).await?;
        self.inbox_from(player, games, after, limit).await
    }

    pub(super) async fn inbox_from(
        &self,
        player: PlayerId,
        mut games: Vec<Listed>,
        after: Option<Urgency>,
        limit: Option<u32>,
    ) -> Result<InboxPage> {
        games.retain(|it| {
            it.invites(player) || it.wait_on(player).is_some() || it.awaits_start_by(player)
        });
        let has_holidays = games.iter().any(|it| it.listing.clock.is_some_and(|it| it.holidays));
        let calendars = self.games.holidays.calendars(has_holidays.then_some(player)).await?;
        let urgency = |listed: &Listed| self.urgency(listed, player, &calendars);
        games.retain(|listed| Some(urgency(listed)) > after);
        games.sort_by_cached_key(urgency);
        let all = games.len();
        games.truncate(limit.map_or(all, |limit| limit as usize));
        let next = games.last().filter(|_| games.len() < all).map(urgency);
        Ok((self.own_summaries(games, player).await?, next))
    }

    fn urgency(&self, listed: &Listed, player: PlayerId, calendars: &Calendars) -> Urgency {
        let (time, wait) = (&self.games.clock, listed.wait_on(player).map(|it| it.wait));
        let timed = listed.listing.clock.zip(wait);
        let calendar = calendars.of(Some(player));
        let deadline = timed.map(|(clock, wait)| time.deadline(clock, wait, calendar, time.now()));
        Urgency {
            deadline: deadline.map_or(i64::MAX, |deadline| deadline.millis()),
            since: wait.map_or(listed.listing.created_at, |wait| wait.since).millis(),
            game: listed.id,
        }
    }
}
