//! What a player's stream tells them. There is no sequence across games, so it compares each game
//! that changes with what the player was last told of it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::DateTime;
use fogwood_engine::{Game, GameId, Hash, Holder, PlayerId, Seq, Status, Timestamp};
use uuid::Uuid;

use super::inbox::InboxPage;
use super::{Filter, Listed, Lobby};
use crate::db::COMMIT_LAG_MS;
use crate::error::Result;
use crate::games::LoadedGame;
use crate::live::{Changes, Topic, Version};

/// How long a feed remembers a game that is over.
const FORGET_AFTER_MS: i64 = 600_000;

pub struct Feed {
    player: PlayerId,
    /// Whether each decision of a turn is news, or only the first.
    each_decision: bool,
    /// Games that ended by this time are no news.
    horizon: Timestamp,
    told: HashMap<GameId, Standing>,
}

/// What a change to a game means for a feed.
pub enum Update {
    Nothing,
    News(News),
    /// The log has lost events that the player was told of, which only a restore can do.
    Rewound,
}

/// What has happened to the player in one game since they were last told.
pub struct News {
    pub loaded: Arc<LoadedGame>,
    pub first_event: Seq,
    pub invited: bool,
    pub started: bool,
    pub must_decide: bool,
    pub over: bool,
}

/// Where a player stands in one game.
#[derive(Clone, Copy, Default)]
struct Standing {
    head: Option<(Seq, Hash)>,
    started: bool,
    /// The event that opened what they must decide.
    asked: Option<Seq>,
    /// When it ended.
    over: Option<Timestamp>,
}

impl Standing {
    fn new(status: Status, head: (Seq, Hash), updated_at: Timestamp) -> Self {
        let started = matches!(status, Status::Playing | Status::Finished);
        let over = status.is_over().then_some(updated_at);
        Self { head: Some(head), started, over, ..Self::default() }
    }
}

impl Feed {
    fn standing(&self, game: &Game) -> Standing {
        let own = game.places().find(|(_, place)| place.holder.player() == Some(self.player));
        let asked = own.filter(|&(seat, _)| game.bot_at(seat).is_none()).and_then(|(_, place)| {
            let last_action = place.last_action.filter(|_| self.each_decision);
            Some(place.wait?.seq).max(last_action)
        });
        let standing = Standing::new(game.status(), (game.seq(), game.hash()), game.updated_at());
        Standing { asked, ..standing }
    }

    pub fn note_told(&mut self, news: &News) {
        let is = self.standing(&news.loaded.game);
        self.told.insert(news.loaded.game.id(), is);
        if let Some(ended) = is.over {
            self.horizon = self.horizon.max(ended.plus(-FORGET_AFTER_MS));
            self.told.retain(|_, it| it.over.is_none_or(|ended| ended > self.horizon));
        }
    }
}

impl Lobby {
    /// A player's feed and their inbox. With `each_decision`, the decisions that are already open
    /// are news too, and their games are given as changes.
    pub async fn open_feed(
        &self,
        player: PlayerId,
        each_decision: bool,
        limit: Option<u32>,
    ) -> Result<(Feed, InboxPage, Changes)> {
        let horizon = self.games.clock.now().plus(-COMMIT_LAG_MS);
        let live_after = Some(horizon);
        let filter = Filter { viewer: Some(player), mine: true, live_after, ..Filter::default() };
        let games = self.list(&filter).await?;
        let standing = |it: &Listed| Standing {
            asked: it.wait_on(player).filter(|_| !each_decision).map(|waiting| waiting.wait.seq),
            ..Standing::new(it.listing.status, (it.seq, it.hash), it.updated_at)
        };
        let told = games.iter().map(|it| (it.id, standing(it))).collect();
        let undecided = games.iter().filter(|it| each_decision && it.wait_on(player).is_some());
        let changes = undecided.map(|it| (it.id, Some(it.seq))).collect();
        let inbox = self.inbox_from(player, games, None, limit).await?;
        Ok((Feed { player, each_decision, horizon, told }, inbox, changes))
    }

    /// Compares a game that has changed with what the player was last told of it.
    pub async fn update(&self, feed: &Feed, id: GameId, committed: Option<Seq>) -> Result<Update> {
        let was = feed.told.get(&id).copied().unwrap_or_default();
        let told_seq = was.head.map(|(seq, _)| seq);
        let committed = committed.and(committed.max(told_seq));
        let Some(loaded) = self.games.load_if_whole(id, committed).await? else {
            return Ok(Update::Nothing);
        };
        if was.head.is_some_and(|(seq, hash)| loaded.has_lost(seq, hash)) {
            return Ok(Update::Rewound);
        }
        let is = feed.standing(&loaded.game);
        let long_over = was.head.is_none() && is.over.is_some_and(|ended| ended <= feed.horizon);
        if long_over || !loaded.game.involves(feed.player) {
            return Ok(Update::Nothing);
        }
        let invited = loaded.game.status() == Status::Open
            && loaded.game.places().any(|(_, place)| {
                place.holder == Holder::ReservedFor(feed.player)
                    && Some(place.reserved_at) > told_seq
            });
        Ok(Update::News(News {
            loaded,
            first_event: told_seq.map_or(Seq(0), Seq::next),
            invited,
            started: is.started && !was.started,
            must_decide: is.asked > was.asked,
            over: is.over > was.over,
        }))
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
