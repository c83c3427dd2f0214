//! Web Push: a browser's subscription, and what it is sent.

mod encryption;
mod vapid;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use fogwood_engine::GameId;
use serde::Serialize;
use sha2::{Digest, Sha256};
use url::Url;
use utoipa::ToSchema;

use self::encryption::{MOST_PLAINTEXT, encrypt};
use self::vapid::Vapid;
use super::channels::NewChannel;
use super::news::{News, digest_headline, distinct};
use super::sender::Sender;
use super::{Channel, Channels, Medium, NoticeKind, Preferences, guard};
use crate::accounts::Principal;
use crate::error::{Error, Result};
use crate::json::{json_text, name_of};

/// How long a push service keeps a message for a device that is off: longer than any holiday.
const TTL_SECONDS: u32 = 28 * 24 * 60 * 60;
/// About what a phone shows of a notification that is pulled open.
const MOST_SENTENCES: usize = 8;

/// What a push subscription is sent, once it is decrypted.
#[derive(Serialize, ToSchema)]
pub struct PushPayload {
    /// A kind of notice, `digest` or `test`.
    #[serde(rename = "type")]
    #[schema(value_type = String)]
    kind: NoticeKind,
    title: String,
    body: String,
    /// The page to open.
    url: String,
    /// A later message with the same tag replaces this one.
    tag: String,
    #[schema(required)]
    game_id: Option<GameId>,
}

/// A browser's `PushSubscription`, with its keys in base64url.
pub struct Subscription {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

/// Tutorials turn the keys to base64 with `btoa`, so that alphabet and its padding are read too.
fn key_bytes(text: &str, length: usize) -> Option<Vec<u8>> {
    let text = text.trim_end_matches('=').replace('+', "-").replace('/', "_");
    BASE64_URL_SAFE_NO_PAD.decode(text).ok().filter(|bytes| bytes.len() == length)
}

impl Channels {
    pub async fn push_key(&self) -> Result<String> {
        Ok(Vapid::load(&self.db).await?.public_key())
    }

    /// Adds a subscription, or renews the caller's own with that endpoint.
    pub async fn subscribe(
        &self,
        principal: Principal,
        Subscription { endpoint, p256dh, auth }: Subscription,
        preferences: Preferences,
    ) -> Result<Channel> {
        guard::check_url(&endpoint, self.allow_private)
            .map_err(|it| guard::refusal("endpoint", it))?;
        let auth = key_bytes(&auth, 16)
            .ok_or_else(|| Error::invalid_field("keys.auth", "must be 16 bytes in base64url"))?;
        let key = key_bytes(&p256dh, 65).filter(|key| encrypt(key, &auth, b"").is_ok());
        let fault = "must be an uncompressed point of P-256, in base64url";
        let key = key.ok_or_else(|| Error::invalid_field("keys.p256dh", fault))?;
        let preferences = self.checked(preferences).await?;
        // Listing removes those whose token is gone, which must not count against the quota.
        self.list(principal, Medium::Push).await?;

        let mut edit = self.accounts.edit_as(principal).await?;
        let query = sqlx::query_as(
            "UPDATE channels SET push_key = $4, secret = $5, token_id = $6,
                 disabled_reason = NULL, failures = 0, failing_since = NULL
             WHERE player_id = $1 AND medium = 'push' AND address = $2 AND app_id IS NOT DISTINCT FROM $3
             RETURNING *",
        );
        let query = query.bind(principal.player.uuid()).bind(&endpoint).bind(principal.app);
        let renewed = edit.transaction.first(query.bind(&key).bind(&auth).bind(principal.token_id));
        let channel = match renewed.await? {
            Some(channel) => channel,
            None => {
                let (medium, format, push_key) = (Medium::Push, Default::default(), Some(&*key));
                let new =
                    NewChannel { medium, address: &endpoint, format, secret: &auth, push_key };
                self.insert((&mut edit, principal), new).await?
            }
        };
        self.save(edit, channel, preferences, None).await
    }
}

impl Sender {
    pub(super) async fn push_request(
        &self,
        (channel, endpoint): (&Channel, Url),
        kind: NoticeKind,
        news: &[News],
    ) -> Result<reqwest::RequestBuilder> {
        let mut payload = self.payload(kind, news).await?;
        while json_text(&payload).len() > MOST_PLAINTEXT && !payload.body.is_empty() {
            let kept = payload.body.chars().count() * 3 / 4;
            payload.body = payload.body.chars().take(kept).collect::<String>();
            payload.body.extend((kept > 4).then_some('…'));
        }
        let key = channel.push_key.as_deref().unwrap_or_default();
        let body = encrypt(key, &channel.secret, json_text(&payload).as_bytes());
        // The push service sees this, so it must not name the game.
        let topic =
            Sha256::new().chain_update(&channel.secret).chain_update(&payload.tag).finalize();
        let contact = self.public_url.replacen("http:", "https:", 1);
        let vapid = Vapid::load(&self.db).await?;
        let authorization = vapid.authorization(&endpoint, &contact, self.games.clock.now())?;
        let request = (self.client.post(endpoint).header("authorization", authorization))
            .header("content-encoding", "aes128gcm")
            .header("content-type", "application/octet-stream")
            .header("ttl", TTL_SECONDS)
            .header("topic", hex::encode(&topic[..16]));
        Ok(request.body(body.map_err(Error::internal)?))
    }

    async fn payload(&self, kind: NoticeKind, news: &[News]) -> Result<PushPayload> {
        let (title, body) = match news {
            [] => ("Fogwood".to_owned(), "This is a test.".to_owned()),
            [only] => (only.headline(), self.gist(only).await?),
            _ => (digest_headline(news), distinct(news.iter().map(News::headline)).join("\n")),
        };
        let about =
            news.first().filter(|one| news.iter().all(|it| it.summary.id == one.summary.id));
        let game_id = about.map(|it| it.summary.id);
        let url = about.map_or_else(|| self.page("/"), |it| it.url.clone());
        // A turn replaces the last, but hides no message, timeout, refusal or digest.
        let tag = match (kind, game_id) {
            (NoticeKind::Digest, _) | (_, None) => name_of(kind),
            (NoticeKind::Message | NoticeKind::TimedOut | NoticeKind::Declined, Some(id)) => {
                format!("{id} {}", name_of(kind))
            }
            (_, Some(id)) => id.to_string(),
        };
        Ok(PushPayload { kind, title, body, url, tag, game_id })
    }

    /// What follows the title. A locked phone shows only its start, so that must matter most.
    async fn gist(&self, news: &News) -> Result<String> {
        if let Some(message) = &news.message {
            return Ok(message.text.clone());
        }
        Ok(match news.notice.kind {
            NoticeKind::GameOver => self.story(news).await?.pop().unwrap_or_default(),
            NoticeKind::YourTurn if news.last_action().is_none() => {
                "The game has begun.".to_owned()
            }
            NoticeKind::YourTurn => {
                let mut story = self.story(news).await?;
                if story.len() > MOST_SENTENCES {
                    story.splice(MOST_SENTENCES.., ["…".to_owned()]);
                }
                story.join(" ")
            }
            _ => news.detail(self.games.clock.now()).unwrap_or_default(),
        })
    }
}
