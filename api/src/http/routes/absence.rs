//! Nudging a player who keeps a game waiting, and claiming against one who has vanished.

use actix_web::post;
use actix_web::web::{Data, Json};

use super::lifecycle::{Answer, Change};
use crate::accounts::Accounts;
use crate::games::people;
use crate::http::extract::{Body, Nothing};
use crate::http::views::GameView;
use crate::notices::{Channels, of_nudge};

/// Nudge
///
/// Sends the `your_turn` notice again to each other person whom the game waits on, unless they have
/// blocked the caller. A player can nudge once a day in a game, from its `nudge_at`.
#[utoipa::path(tag = "play", security(("token" = ["play"])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/nudge")]
pub async fn nudge(
    change: Change,
    accounts: Data<Accounts>,
    channels: Data<Channels>,
    body: Body,
) -> Answer {
    // Deciding cannot wait for a read, so the notices are made first, for all who may need one.
    let mut notices = Vec::new();
    if let Some(loaded) = change.games.load_if_whole(change.game, None).await? {
        let (game, now) = (&loaded.game, change.games.clock.now());
        for other in people(game).filter(|&it| it != change.player && game.involves(change.player))
        {
            if !accounts.has_blocked(other, change.player).await? {
                notices.push((other, of_nudge(&channels, game, other, now).await?));
            }
        }
    }
    change
        .write(body, "nudge", move |pending, player, _: &Nothing| pending.nudge(player, &notices))
        .await
}

/// Claim against an absent player
///
/// In a game with no clock, each seat that has kept it waiting for 30 days resigns. The log shows
/// that as a `resigned` event with `claimed`. A player can claim from the game's `claim_at`.
#[utoipa::path(tag = "play", security(("token" = ["play"])),
    responses((status = 200, description = "The game", body = GameView)))]
#[post("/v1/games/{id}/claim")]
pub async fn claim(change: Change, mut body: Body) -> Answer {
    let Change { games, lobby, player, game, .. } = change;
    let (key, fields) = (body.key("claim")?, body.read::<Nothing>().map(drop));
    let written = games.into_inner().claim(game, player, key, fields).await?;
    GameView::written(&lobby, &written, player).await.map(Json)
}
