//! Table talk.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, post};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::accounts::Principal;
use crate::chat::{Chat, Message, Text};
use crate::error::Result;
use crate::http::extract::{Body, GamePath, Invite, Params, path_id, within};
use crate::notices::{self, Channels};

const MOST_IN_PAGE: u32 = 500;

/// Something to say.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"text": "Good game!"})))]
struct MessageRequest {
    /// Something visible, with no control character but tabs and line feeds.
    #[schema(value_type = String, min_length = 1, max_length = 1000)]
    text: Text,
}

/// Say something
///
/// For the host and the players, also once the game is over. Messages are no part of its log or its
/// export.
#[utoipa::path(tag = "talk", security(("token" = ["play"])), request_body = MessageRequest,
    responses((status = 201, description = "The message", body = Message)))]
#[post("/v1/games/{id}/messages")]
pub async fn say(
    chat: Data<Chat>,
    channels: Data<Channels>,
    Principal { player, .. }: Principal,
    GamePath(game): GamePath,
    mut body: Body,
) -> Result<HttpResponse> {
    let (key, loaded) = (body.key("say")?, chat.table(game, player).await?);
    let (MessageRequest { text }, author) = (body.read()?, (&loaded.game, player));
    let tell = async |id| notices::of_message(&channels, author, id, chat.games.clock.now()).await;
    Ok(HttpResponse::Created().json(chat.say(author, text, key, tell).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MessagesQuery {
    /// Only the messages after the one with this `id`.
    after: Option<u32>,
    /// 500 by default.
    #[param(minimum = 1, maximum = 500)]
    limit: Option<u32>,
    /// Leaves them unread.
    peek: Option<bool>,
    /// Every route of a game takes it, so that a client can always send it.
    #[serde(rename = "invite")]
    #[param(ignore)]
    _invite: Option<String>,
}

/// Some of a game's messages, oldest first.
#[derive(Serialize, ToSchema)]
pub struct MessageList {
    messages: Vec<Message>,
    /// Whether there are more after these.
    more: bool,
}

/// Read a game's messages
///
/// For the host and the players. It leaves out those of players whom the caller has blocked. All up
/// to the last that it gives then count as read.
#[utoipa::path(tag = "talk", security(("token" = ["read"])), params(MessagesQuery),
    responses((status = 200, description = "The messages", body = MessageList)))]
#[get("/v1/games/{id}/messages")]
pub async fn list_messages(
    chat: Data<Chat>,
    Principal { player, .. }: Principal,
    GamePath(game): GamePath,
    Params(MessagesQuery { after, limit, peek, .. }): Params<MessagesQuery>,
) -> Result<Json<MessageList>> {
    let limit = within("limit", limit.unwrap_or(MOST_IN_PAGE), 1..=MOST_IN_PAGE)?;
    let loaded = chat.table(game, player).await?;
    let mut messages = chat.messages((&loaded.game, player), after.unwrap_or(0), limit + 1).await?;
    let more = messages.len() > limit as usize;
    messages.truncate(limit as usize);
    if let Some(last) = messages.last().filter(|_| peek != Some(true)) {
        chat.mark_read(game, player, last.id).await?;
    }
    Ok(Json(MessageList { messages, more }))
}

/// Delete a message
///
/// For its author, with the scope `play`, or for the host, with `host`.
#[utoipa::path(tag = "talk", security(("token" = ["play"]), ("token" = ["host"])),
    responses((status = 204, description = "The message is deleted")))]
#[delete("/v1/games/{id}/messages/{message_id}")]
pub async fn delete_message(
    chat: Data<Chat>,
    request: HttpRequest,
    principal: Principal,
    GamePath(game): GamePath,
    _: Params<Invite>,
) -> Result<HttpResponse> {
    let loaded = chat.table(game, principal.player).await?;
    chat.delete(&loaded.game, principal, path_id(&request, "message_id", "message")?).await?;
    Ok(HttpResponse::NoContent().finish())
}
