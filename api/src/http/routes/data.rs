//! All that is stored about a player.

use actix_web::get;
use actix_web::web::{Data, Json};
use fogwood_engine::{GameId, Timestamp, TournamentId};
use serde::Serialize;
use utoipa::ToSchema;

use super::apps::{App, apps_of};
use super::blocks::{Block, blocks_of};
use super::email::Email;
use super::players::Player;
use super::push::PushSubscription;
use super::tokens::{TokenInfo, tokens_of};
use super::webhooks::Webhook;
use crate::accounts::{Accounts, Principal};
use crate::budget::charged;
use crate::chat::{Chat, Message};
use crate::error::Result;
use crate::games::{Games, ListedImport};
use crate::http::extract::NoQuery;
use crate::http::views::{Delivery, OrdersView};
use crate::leagues::{Ratings, TitleRating, Tournaments};
use crate::lobby::{Lobby, Membership};
use crate::notices::{Channels, Medium};

/// All that is stored about a player, but for secrets and their hashes.
#[derive(Serialize, ToSchema)]
pub struct MyData {
    player: Player,
    created_at: Timestamp,
    /// `null` without a password.
    #[schema(required)]
    password_set_at: Option<Timestamp>,
    /// From how many networks the password has been given in 90 days. Only their digests are kept.
    known_networks: u32,
    tokens: Vec<TokenInfo>,
    apps: Vec<App>,
    blocks: Vec<Block>,
    webhooks: Vec<Webhook>,
    email: Email,
    push: Vec<PushSubscription>,
    /// The latest of each channel.
    deliveries: Vec<Delivery>,
    /// Oldest first. A game's own routes give its log, and its export once it is over.
    games: Vec<Membership>,
    /// They follow from public games, so they outlast the player's deletion, under no name.
    ratings: Vec<TitleRating>,
    /// Those that the player hosts or has joined, oldest first.
    tournaments: Vec<TournamentId>,
    imports: Vec<ListedImport>,
    /// The games that the player has a link to.
    shares: Vec<GameId>,
    /// The player's own, by game.
    messages: Vec<OwnMessage>,
    orders: Vec<GameOrders>,
    nudges: Vec<LastNudge>,
    /// Oldest first.
    holidays: Vec<HolidayTaken>,
}

/// The player's standing orders in a game that is in play.
#[derive(Serialize, ToSchema)]
struct GameOrders {
    game_id: GameId,
    orders: OrdersView,
}

/// When the player last nudged in a game that is in play.
#[derive(Serialize, ToSchema)]
struct LastNudge {
    game_id: GameId,
    at: Timestamp,
}

/// A holiday, past or under way.
#[derive(Serialize, ToSchema)]
struct HolidayTaken {
    since: Timestamp,
    until: Timestamp,
}

/// Something that the player said.
#[derive(Serialize, ToSchema)]
struct OwnMessage {
    game_id: GameId,
    message: Message,
}

type OfPlayer = (Data<Accounts>, Data<Channels>, Data<Ratings>, Data<Tournaments>);
type OfGames = (Data<Games>, Data<Lobby>, Data<Chat>);

/// Get my data
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 200, description = "The data", body = MyData)))]
#[get("/v1/me/data")]
pub async fn get_my_data(
    of_player: OfPlayer,
    of_games: OfGames,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<MyData>> {
    charged(gather(of_player, of_games, principal)).await.map(Json)
}

async fn gather(
    (accounts, channels, ratings, tournaments): OfPlayer,
    (games, lobby, chat): OfGames,
    principal: Principal,
) -> Result<MyData> {
    let player = accounts.player(principal.player).await?;
    let (password_set_at, networks) = accounts.password_facts(&player).await?.unzip();
    let webhooks = channels.list(principal, Medium::Webhook).await?;
    let email = channels.list(principal, Medium::Mail).await?.pop();
    let (push, mut deliveries) = (channels.list(principal, Medium::Push).await?, Vec::new());
    for channel in webhooks.iter().chain(&email).chain(&push) {
        deliveries.extend(channels.deliveries(channel.id).await?.into_iter().map(Delivery::from));
    }
    let messages = chat.said_by(player.id).await?.into_iter();
    let unfinished =
        Vec::from_iter(lobby.memberships(player.id, true).await?.iter().map(|it| it.id));
    let (mut orders, mut nudges) = (Vec::new(), Vec::new());
    for loaded in games.with_side_state_of(player.id, &unfinished).await? {
        let game_id = loaded.game.id();
        let given = loaded.orders(player.id).map(|_| OrdersView::of(&loaded, player.id));
        orders.extend(given.map(|orders| GameOrders { game_id, orders }));
        nudges.extend(loaded.last_nudge(player.id).map(|at| LastNudge { game_id, at }));
    }
    let calendar = games.holidays.calendar(player.id).await?;
    let holidays =
        calendar.spans().iter().map(|it| HolidayTaken { since: it.began, until: it.ended });
    Ok(MyData {
        player: Player::from(&*player),
        created_at: player.created_at.into(),
        password_set_at,
        known_networks: networks.unwrap_or_default() as u32,
        tokens: tokens_of(&accounts, principal).await?,
        apps: apps_of(&accounts, player.id).await?,
        blocks: blocks_of(&accounts, player.id).await?,
        webhooks: webhooks.into_iter().map(Webhook::from).collect(),
        email: email.into(),
        push: push.into_iter().map(PushSubscription::from).collect(),
        deliveries,
        games: lobby.memberships(player.id, false).await?,
        ratings: ratings.of_player(player.id).await?,
        tournaments: tournaments.of_player(player.id).await?,
        imports: games.imports.list(player.id).await?,
        shares: games.shared_by(player.id).await?,
        messages: messages.map(|(game_id, message)| OwnMessage { game_id, message }).collect(),
        orders,
        nudges,
        holidays: holidays.collect(),
    })
}
