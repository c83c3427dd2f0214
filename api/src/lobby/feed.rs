//! What a player's stream tells them. There is no sequence across games, so it compares each game
//! that changes with what the player was last told of it.

use std::collections::HashMap;
use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::{Game, GameId, Holder, PlayerId, Seq, Status, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Filter, GameSummary, Listed, Lobby};
use crate::error::{Code, Result};
use crate::live::{Topic, Version};

/// An event is stamped before it is committed, by at most this long.
const COMMIT_LAG_MS: i64 = 15_000;
/// How long a feed remembers a game that is over.
const FORGET_AFTER_MS: i64 = 600_000;

/// A message of a player's stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PlayerMessage {
    /// Always the first message: the games that wait on the player, most urgent first.
    Inbox { games: Vec<GameSummary> },
    /// A seat is reserved for the player.
    Invited { game: GameSummary },
    /// One of the player's games started.
    GameStarted { game: GameSummary },
    /// A turn, or a decision outside their turn, waits on the player. It may take several actions.
    YourTurn { game: GameSummary },
    /// One of the player's games finished, or was aborted.
    GameOver { game: GameSummary },
}

pub struct Feed {
    player: PlayerId,
    /// Games that ended by this time are no news.
    horizon: Timestamp,
    told: HashMap<GameId, Standing>,
}

/// Where a player stands in one game.
#[derive(Clone, Copy, Default)]
struct Standing {
    invited: bool,
    started: bool,
    wait: Option<Seq>,
    /// When it ended.
    over: Option<Timestamp>,
}

impl Standing {
    fn new(status: Status, updated_at: Timestamp, invited: bool, wait: Option<Seq>) -> Self {
        let started = matches!(status, Status::Playing | Status::Finished);
        Self { invited, started, wait, over: status.is_over().then_some(updated_at) }
    }

    fn listed(listed: &Listed, player: PlayerId) -> Self {
        let wait = listed.wait_on(player).map(|waiting| waiting.wait.seq);
        Self::new(listed.listing.status, listed.updated_at, listed.invites(player), wait)
    }

    fn of(game: &Game, player: PlayerId) -> Self {
        let own = game.places().find(|(_, place)| place.holder.player() == Some(player));
        let reserved = own.is_some_and(|(_, place)| place.holder == Holder::ReservedFor(player));
        let wait = own.and_then(|(seat, place)| place.wait.filter(|_| game.bot_at(seat).is_none()));
        let invited = reserved && game.status() == Status::Open;
        Self::new(game.status(), game.updated_at(), invited, wait.map(|wait| wait.seq))
    }
}

impl Lobby {
    /// A player's feed, and its first message.
    pub async fn open_feed(&self, player: PlayerId) -> Result<(Feed, PlayerMessage)> {
        let horizon = self.games.clock.now().plus(-COMMIT_LAG_MS);
        let live_after = Some(horizon);
        let filter = Filter { viewer: Some(player), mine: true, live_after, ..Filter::default() };
        let games = self.list(&filter).await?;
        let told = games.iter().map(|it| (it.id, Standing::listed(it, player))).collect();
        let inbox = PlayerMessage::Inbox { games: self.inbox_from(player, games).await? };
        Ok((Feed { player, horizon, told }, inbox))
    }

    /// What to tell the player of a game that has changed.
    pub async fn news(
        &self,
        feed: &mut Feed,
        id: GameId,
        committed: Option<Seq>,
    ) -> Result<Vec<PlayerMessage>> {
        let loaded = match self.games.load_since(id, committed).await {
            Err(error) if error.is(Code::LOG_DAMAGED) || error.is(Code::NOT_FOUND) => None,
            loaded => Some(loaded?),
        };
        let Some(loaded) = loaded.filter(|it| it.game.involves(feed.player)) else {
            return Ok(Vec::new());
        };
        let (was, is) = (feed.told.get(&id).copied(), Standing::of(&loaded.game, feed.player));
        if is.over.is_some_and(|ended| ended <= feed.horizon) && was.is_none() {
            return Ok(Vec::new());
        }
        let was = was.unwrap_or_default();
        let kinds: [(bool, fn(_) -> _); 4] = [
            (is.invited && !was.invited, |game| PlayerMessage::Invited { game }),
            (is.started && !was.started, |game| PlayerMessage::GameStarted { game }),
            (is.wait > was.wait, |game| PlayerMessage::YourTurn { game }),
            (is.over > was.over, |game| PlayerMessage::GameOver { game }),
        ];
        let mut messages = Vec::new();
        for (_, message) in kinds.into_iter().filter(|&(happened, _)| happened) {
            messages.push(message(self.summary_of(&loaded.game, feed.player).await?));
        }
        feed.told.insert(id, is);
        if let Some(ended) = is.over {
            feed.horizon = feed.horizon.max(ended.plus(-FORGET_AFTER_MS));
            feed.told.retain(|_, it| it.over.is_none_or(|ended| ended > feed.horizon));
        }
        Ok(messages)
    }

    /// For [`Live::poll`](crate::live::Live::poll): the followed players' games that have changed
    /// in the last `window`.
    pub async fn versions(&self, players: Vec<PlayerId>, window: Duration) -> Result<Vec<Version>> {
        let query = sqlx::query_as(
            "SELECT player_id, game_id, seq FROM members JOIN games ON id = game_id
             WHERE player_id = ANY ($1) AND ended_at > $2 AND updated_at > $2",
        );
        let players = Vec::from_iter(players.into_iter().map(PlayerId::uuid));
        let since = self.games.clock.now().plus(-COMMIT_LAG_MS - window.as_millis() as i64);
        let query = query.bind(players).bind(DateTime::from(since));
        let version = |(player, game, seq): (Uuid, Uuid, i32)| Version {
            topic: Topic::Player(player.into()),
            game: Some(game.into()),
            value: seq.into(),
        };
        Ok(self.db.all(query).await?.into_iter().map(version).collect())
    }
}
