//! What a webhook is sent, and its signature.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fogwood_engine::{Names, PlayerId, Seq, Timestamp};
use hmac::{Hmac, KeyInit, Mac};
use serde::Serialize;
use serde_json::json;
use sha2::Sha256;
use utoipa::ToSchema;

use super::Format;
use crate::lobby::GameSummary;
use crate::notices::NoticeKind;

/// What a webhook in the `json` format is sent. A delivery can come twice, and out of order.
#[derive(Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum WebhookPayload {
    /// A turn, or a decision outside their turn, waits on the player. It may take several actions.
    YourTurn { timestamp: Timestamp, data: GameNotice },
    /// A quarter of the player's time is left.
    TimeRunningOut { timestamp: Timestamp, data: GameNotice },
    /// A seat is reserved for the player.
    Invited { timestamp: Timestamp, data: GameNotice },
    /// A game that the player was in, or hosted, has finished or was aborted.
    GameOver { timestamp: Timestamp, data: GameNotice },
    /// The player asked for a test.
    Test { timestamp: Timestamp },
}

/// Which game a notice is about.
#[derive(Serialize, ToSchema)]
pub struct GameNotice {
    /// Whose webhook this is.
    pub player: PlayerId,
    /// The event that caused the notice.
    pub seq: Seq,
    /// The game in the browser client.
    pub url: String,
    /// The game as it stands at the time of sending.
    pub game: GameSummary,
}

/// The body of a delivery. Only a test has no `notice`.
pub(super) fn body(
    format: Format,
    kind: NoticeKind,
    timestamp: Timestamp,
    notice: Option<GameNotice>,
) -> Vec<u8> {
    let body = match format {
        Format::Json => serde_json::to_vec(&match (kind, notice) {
            (NoticeKind::YourTurn, Some(data)) => WebhookPayload::YourTurn { timestamp, data },
            (NoticeKind::TimeRunningOut, Some(data)) => {
                WebhookPayload::TimeRunningOut { timestamp, data }
            }
            (NoticeKind::Invited, Some(data)) => WebhookPayload::Invited { timestamp, data },
            (NoticeKind::GameOver, Some(data)) => WebhookPayload::GameOver { timestamp, data },
            (NoticeKind::Test, _) | (_, None) => WebhookPayload::Test { timestamp },
        }),
        Format::Slack => {
            let escape = |name: &str| {
                quoted(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
            };
            serde_json::to_vec(
                &json!({"text": line(kind, notice.as_ref(), escape), "unfurl_links": false}),
            )
        }
        Format::Discord => {
            let content =
                line(kind, notice.as_ref(), |name| quoted(name).replace('<', "<\u{200b}"));
            serde_json::to_vec(&json!({"content": content, "allowed_mentions": {"parse": []}}))
        }
    };
    body.expect("a payload serialises without fail")
}

/// A name as inline code, in which neither chat service reads markup or makes links. It cannot
/// close the code itself, disturb the line, or spell a mention.
fn quoted(name: &str) -> String {
    Names::displayable(name).map_or("a player".to_owned(), |name| {
        format!("`{}`", name.replace('`', "'").replace('@', "@\u{200b}"))
    })
}

fn line(kind: NoticeKind, notice: Option<&GameNotice>, quote: impl Fn(&str) -> String) -> String {
    let Some(GameNotice { player, game, url, .. }) = notice else {
        return "This is a test from Fogwood.".to_owned();
    };
    let seated = game.players.iter().map(|seated| (seated.id, &seated.name));
    let invited = game.invited.iter().map(|invitee| (Some(invitee.id), &invitee.name));
    let (own, others): (Vec<_>, Vec<_>) =
        seated.chain(invited).partition(|(id, _)| *id == Some(*player));
    // A channel may be shared, so the line says whom it is for.
    let greeting = own.first().map_or("Host".to_owned(), |(_, name)| quote(name));
    let others: Vec<_> = others.iter().map(|(_, name)| quote(name)).collect();
    let with =
        if others.is_empty() { String::new() } else { format!(" with {}", others.join(", ")) };
    let title = game.title.name();
    match kind {
        NoticeKind::YourTurn => format!("{greeting}, it is your turn in {title}{with}: {url}"),
        NoticeKind::TimeRunningOut => {
            format!("{greeting}, your time is running out in {title}{with}: {url}")
        }
        NoticeKind::Invited => format!("{greeting}, you are invited to play {title}{with}: {url}"),
        NoticeKind::GameOver | NoticeKind::Test => {
            format!("{greeting}, your game of {title}{with} is over: {url}")
        }
    }
}

/// The `webhook-signature` header of the Standard Webhooks specification.
pub(super) fn signature(secret: &[u8], id: &str, seconds: i64, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes any key");
    let mac = mac.chain_update(format!("{id}.{seconds}.")).chain_update(body).finalize();
    format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()))
}

/// A secret as that specification's libraries take it.
pub(super) fn shown_secret(secret: &[u8]) -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(secret))
}
