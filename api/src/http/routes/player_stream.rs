//! A player's own games, as one stream.

use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::{GameId, PlayerId, Receipt, SeenEvent, Seq};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::accounts::{Accounts, PlayerKind, Principal};
use crate::budget::charged;
use crate::chat::{Chat, Cursors};
use crate::error::Result;
use crate::games::Games;
use crate::http::extract::{self, Params};
use crate::http::follow::{EndReason, Follower, Frames, Source};
use crate::http::views::{GameView, Include, ListedAction};
use crate::live::{Changes, Topic};
use crate::lobby::{Feed, GameSummary, Lobby, News, Update};
use crate::record::Keys;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PlayerStreamQuery {
    /// Any of `game`, `actions`, `events`, `receipt` and `messages`, with commas between. With
    /// either of the first two, `your_turn` has them, and comes for every decision, those that are
    /// already open too. With `events`, a `game_event` comes for each event. With `receipt`, a message
    /// has the server's signature on its `event`, or on the latest event of its `game`. With
    /// `messages`, a `TalkChange` comes for what is said in any of the caller's games, also after its
    /// end.
    #[param(example = "game,actions")]
    include: Option<String>,
    /// Adds `narration` to each event, and `label` and `steps` to each action.
    narrate: Option<bool>,
    /// The most games in the `inbox` message. By default, all.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// A message of a player's stream.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum PlayerMessage {
    /// Always the first message: the games that wait on the player, most urgent first.
    Inbox {
        games: Vec<GameSummary>,
        /// If `limit` left some out: the `cursor` for `GET /v1/me/games?waiting=true`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        next_cursor: Option<String>,
    },
    /// A seat is reserved for the player.
    Invited {
        game: GameSummary,
        /// With `include=receipt`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        receipt: Option<Receipt>,
    },
    /// One of the player's games started.
    GameStarted {
        game: GameSummary,
        /// With `include=receipt`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        receipt: Option<Receipt>,
    },
    /// A turn, or a decision outside their turn, waits on the player. It may take several actions.
    YourTurn {
        /// With `include=game`, a whole `Game`, which has every field of a summary.
        #[schema(value_type = GameSummary)]
        game: BriefOrWhole,
        /// With `include=actions`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        actions: Option<Vec<ListedAction>>,
        /// With `include=receipt`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        receipt: Option<Receipt>,
    },
    /// One of the player's games finished, or was aborted.
    GameOver {
        game: GameSummary,
        /// With `include=receipt`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        receipt: Option<Receipt>,
    },
    /// With `include=events`: an event of one of the player's games.
    GameEvent {
        game_id: GameId,
        event: SeenEvent,
        /// With `include=receipt`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schema(nullable = false)]
        receipt: Option<Receipt>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum BriefOrWhole {
    Brief(Box<GameSummary>),
    Whole(Box<GameView>),
}

/// Follow my games
///
/// Server-sent events. Each unnamed message is a `PlayerMessage`. There is nothing to resume from,
/// since every connection begins with the inbox. The last message is named `end`, and is a
/// `StreamClosing`.
#[utoipa::path(tag = "following", security(("token" = ["read"])), params(PlayerStreamQuery),
    responses((status = 200, description = "The stream", body = String, content_type = "text/event-stream")))]
#[get("/v1/me/stream")]
pub async fn stream_my_games(
    accounts: Data<Accounts>,
    games: Data<Games>,
    lobby: Data<Lobby>,
    chat: Data<Chat>,
    request: HttpRequest,
    principal: Principal,
    Params(PlayerStreamQuery { include, narrate, limit }): Params<PlayerStreamQuery>,
) -> Result<HttpResponse> {
    let offered = ["game", "actions", "events", "receipt", "messages"];
    let include = Include::read(include.as_deref(), &offered, narrate)?;
    extract::page_size(limit)?;
    let player = principal.player;
    let follower = Follower::new(&request, Some(principal), Topic::Player(player))?;
    if accounts.player(player).await?.kind == PlayerKind::Bot {
        accounts.note_online(&[player]).await?;
    }
    let talk = match include.messages {
        true => Some((chat.clone(), chat.cursors_from_now(player).await?.into())),
        false => None,
    };
    let mut frames = Frames::default();
    let (feed, changes) = charged(async {
        let opened = lobby.open_feed(player, include.game || include.actions, limit).await?;
        let (feed, (games, next), changes) = opened;
        let next_cursor = next.map(|it| it.to_string());
        frames.push(None, &PlayerMessage::Inbox { games, next_cursor })?;
        Ok((feed, changes))
    })
    .await?;
    let keys = Data::<Keys>::clone(extract::feature(&request));
    let source = PlayerSource { games, lobby, keys, player, include, feed, talk };
    Ok(follower.stream(source, frames, changes))
}

struct PlayerSource {
    games: Data<Games>,
    lobby: Data<Lobby>,
    keys: Data<Keys>,
    player: PlayerId,
    include: Include,
    feed: Feed,
    /// With `include=messages`.
    talk: Option<(Data<Chat>, Box<Cursors>)>,
}

impl Source for PlayerSource {
    async fn read(&mut self, changes: &mut Changes, frames: &mut Frames) -> Result<()> {
        while !frames.is_full()
            && let Some((&game, &committed)) = changes.first_key_value()
        {
            match self.lobby.update(&self.feed, game, committed).await? {
                Update::Nothing => {}
                Update::News(news) => {
                    for message in self.messages(&news).await? {
                        frames.push(None, &message)?;
                    }
                    self.feed.note_told(&news);
                }
                Update::Rewound => {
                    frames.end_rewound(EndReason::Restarting);
                    break;
                }
            }
            // Talk never wakes a stream with an event that this node has committed.
            if committed.is_some() || !Box::pin(self.send_talk(game, frames)).await? {
                changes.remove(&game);
            }
        }
        Ok(())
    }
}

impl PlayerSource {
    /// Says whether there may be more.
    async fn send_talk(&mut self, game: GameId, frames: &mut Frames) -> Result<bool> {
        let Some((chat, cursors)) = &mut self.talk else { return Ok(false) };
        let Some(loaded) = self.games.load_if_whole(game, Some(Seq(0))).await? else {
            return Ok(false);
        };
        let (changes, more) = chat.changes(&loaded.game, cursors).await?;
        changes.iter().try_for_each(|change| frames.push(None, change))?;
        Ok(more)
    }

    async fn messages(&self, news: &News) -> Result<Vec<PlayerMessage>> {
        let Self { lobby, keys, include, player, .. } = self;
        let (game, mut messages) = (&news.loaded.game, Vec::new());
        if include.events {
            let events = self.games.events(&news.loaded, news.first_event, u32::MAX).await?;
            let seen = include.show_events(lobby, game, Some(*player), &events).await?;
            for (event, stored) in seen.into_iter().zip(&events) {
                let receipt =
                    include.receipt.then(|| keys.receipt_at(&news.loaded, stored)).flatten();
                messages.push(PlayerMessage::GameEvent { game_id: game.id(), event, receipt });
            }
        }
        let receipt = || include.receipt.then(|| keys.receipt(&news.loaded));
        let summary = || lobby.summary_of(game, *player);
        if news.invited {
            messages.push(PlayerMessage::Invited { game: summary().await?, receipt: receipt() });
        }
        if news.started {
            messages
                .push(PlayerMessage::GameStarted { game: summary().await?, receipt: receipt() });
        }
        if news.must_decide {
            let actions = include.actions_if_asked(game, Some(*player));
            let game = if include.game {
                let whole = GameView::current(lobby, &news.loaded, Some(*player)).await?;
                BriefOrWhole::Whole(whole.into())
            } else {
                BriefOrWhole::Brief(summary().await?.into())
            };
            messages.push(PlayerMessage::YourTurn { game, actions, receipt: receipt() });
        }
        if news.over {
            messages.push(PlayerMessage::GameOver { game: summary().await?, receipt: receipt() });
        }
        Ok(messages)
    }
}
