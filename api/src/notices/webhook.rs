//! Webhooks: adding one, what it is sent, and its signature.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fogwood_engine::{Names, PlayerId, Seq, Timestamp};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::Sha256;
use url::Url;
use utoipa::ToSchema;

use super::channels::NewChannel;
use super::deliveries::Delivery;
use super::news::{News, distinct};
use super::sender::Sender;
use super::{Channel, Channels, Medium, Notice, NoticeKind, Preferences, guard};
use crate::accounts::Principal;
use crate::chat::Message;
use crate::db;
use crate::error::Result;
use crate::json::json_text;
use crate::lobby::GameSummary;
use crate::random::random;

/// Discord takes 2,000 characters, and this leaves room to say that there is more.
const MOST_CHAT_CHARS: usize = 1900;

/// What a webhook is sent: a typed payload, or a readable line for a chat channel.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = WebhookFormat)]
pub enum Format {
    #[default]
    Json,
    Slack,
    Discord,
}

impl TryFrom<String> for Format {
    type Error = db::Error;

    fn try_from(name: String) -> db::Result<Self> {
        db::named(name)
    }
}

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
    /// Only if asked for. The player's game is full, and waits for them to start it.
    ReadyToStart { timestamp: Timestamp, data: GameNotice },
    /// Only if asked for. Someone has declined a seat in the player's game.
    Declined { timestamp: Timestamp, data: GameNotice },
    /// Only if asked for. The player ran out of time.
    TimedOut { timestamp: Timestamp, data: GameNotice },
    /// Only if asked for. Someone else has said something at the player's table.
    Message { timestamp: Timestamp, data: GameNotice },
    /// Only if asked for. The day's notices that are still news, oldest first.
    Digest { timestamp: Timestamp, notices: Vec<DigestEntry> },
    /// The player asked for a test.
    Test { timestamp: Timestamp },
}

/// One notice of a digest.
#[derive(Serialize, ToSchema)]
pub struct DigestEntry {
    /// One of the webhook's `kinds`.
    #[serde(rename = "type")]
    #[schema(value_type = String)]
    kind: NoticeKind,
    timestamp: Timestamp,
    data: GameNotice,
}

/// Which game a notice is about.
#[derive(Serialize, ToSchema)]
pub struct GameNotice {
    /// Whose webhook this is.
    player: PlayerId,
    /// The event that caused the notice, or at which a message was said.
    seq: Seq,
    /// The game in the browser client.
    url: String,
    /// The game as it stands at the time of sending.
    game: GameSummary,
    /// Only in a notice of a message.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    message: Option<Message>,
}

impl Channels {
    /// Gives the new webhook and its secret, once every node queues notices for it.
    pub async fn add_webhook(
        &self,
        principal: Principal,
        (address, format): (&str, Format),
        preferences: Preferences,
    ) -> Result<(Channel, String)> {
        guard::check_url(address, self.allow_private).map_err(|it| guard::refusal("url", it))?;
        let (preferences, secret) = (self.checked(preferences).await?, &random::<32>());
        let mut edit = self.accounts.edit_as(principal).await?;
        let new = NewChannel { medium: Medium::Webhook, address, format, secret, push_key: None };
        let channel = self.insert((&mut edit, principal), new).await?;
        // This is the form that the Standard Webhooks libraries take.
        let shown = format!("whsec_{}", BASE64_STANDARD.encode(secret));
        Ok((self.save(edit, channel, preferences, None).await?, shown))
    }
}

impl Sender {
    pub(super) fn webhook_request(
        &self,
        (channel, url): (&Channel, Url),
        delivery: &Delivery,
        news: Vec<News>,
    ) -> reqwest::RequestBuilder {
        let body = body(channel.format, delivery.notice, news);
        let (id, seconds) = (delivery.id.to_string(), self.games.clock.now().millis() / 1000);
        self.request_to(channel.format, url)
            .header("content-type", "application/json")
            .header("webhook-signature", signature(&channel.secret, &id, seconds, &body))
            .header("webhook-timestamp", seconds)
            .header("webhook-id", id)
            .body(body)
    }

    /// Discord reports a message that it could not store only with `wait=true`, and may block a
    /// `User-Agent` that is not in its own form.
    fn request_to(&self, format: Format, mut url: Url) -> reqwest::RequestBuilder {
        if format != Format::Discord {
            return self.client.post(url);
        }
        let kept =
            Vec::from_iter(url.query_pairs().into_owned().filter(|(name, _)| name != "wait"));
        url.query_pairs_mut().clear().extend_pairs(kept).append_pair("wait", "true");
        let agent =
            format!("DiscordBot ({}, {}) Fogwood", self.public_url, env!("CARGO_PKG_VERSION"));
        self.client.post(url).header("user-agent", agent)
    }
}

fn body(format: Format, notice: Notice, news: Vec<News>) -> String {
    match format {
        Format::Json => json_text(&payload(notice, news)),
        Format::Slack => {
            let escape = |name: &str| {
                quoted(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
            };
            json!({"text": lines(&news, escape), "unfurl_links": false}).to_string()
        }
        Format::Discord => {
            let content = lines(&news, |name| quoted(name).replace('<', "<\u{200b}"));
            json!({"content": content, "allowed_mentions": {"parse": []}}).to_string()
        }
    }
}

fn payload(Notice { kind, created_at: timestamp, .. }: Notice, news: Vec<News>) -> WebhookPayload {
    let mut entries =
        news.into_iter().map(|News { notice, seq, url, summary, message, .. }| {
            let data = GameNotice { player: notice.player, seq, url, game: summary, message };
            DigestEntry { kind: notice.kind, timestamp: notice.created_at, data }
        });
    if kind == NoticeKind::Digest {
        return WebhookPayload::Digest { timestamp, notices: entries.collect() };
    }
    let Some(DigestEntry { data, .. }) = entries.next() else {
        return WebhookPayload::Test { timestamp };
    };
    match kind {
        NoticeKind::YourTurn => WebhookPayload::YourTurn { timestamp, data },
        NoticeKind::TimeRunningOut => WebhookPayload::TimeRunningOut { timestamp, data },
        NoticeKind::Invited => WebhookPayload::Invited { timestamp, data },
        NoticeKind::ReadyToStart => WebhookPayload::ReadyToStart { timestamp, data },
        NoticeKind::Declined => WebhookPayload::Declined { timestamp, data },
        NoticeKind::TimedOut => WebhookPayload::TimedOut { timestamp, data },
        NoticeKind::Message => WebhookPayload::Message { timestamp, data },
        _ => WebhookPayload::GameOver { timestamp, data },
    }
}

/// A name as inline code, in which neither chat service reads markup or makes links. It cannot
/// close the code itself, disturb the line, or spell a mention.
fn quoted(name: &str) -> String {
    Names::displayable(name).map_or("a player".to_owned(), |name| {
        format!("`{}`", name.replace('`', "'").replace('@', "@\u{200b}"))
    })
}

/// A line for each notice. A chat channel may be shared, so it says whom it is for, and never
/// quotes a message.
fn lines(news: &[News], quote: impl Fn(&str) -> String) -> String {
    let all = distinct(news.iter().map(|one| {
        let greeting = one.own_name().map_or("Host".to_owned(), &quote);
        format!("{greeting}, {}: {}", one.clause(&quote), one.url)
    }));
    let mut lines = Vec::new();
    for line in &all {
        lines.push(line.clone());
        if lines.len() > 1 && lines.join("\n").encode_utf16().count() > MOST_CHAT_CHARS {
            lines.pop();
            lines.push(format!("…and {} more.", all.len() - lines.len()));
            break;
        }
    }
    if lines.is_empty() { "This is a test from Fogwood.".to_owned() } else { lines.join("\n") }
}

/// The `webhook-signature` header of the Standard Webhooks specification.
fn signature(secret: &[u8], id: &str, seconds: i64, body: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes any key");
    let mac = mac.chain_update(format!("{id}.{seconds}.")).chain_update(body).finalize();
    format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()))
}
