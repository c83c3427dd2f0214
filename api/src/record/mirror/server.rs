//! The requests that a mirror makes. No answer is trusted to be small, prompt or well formed.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use fogwood_engine::{
    GameId, Hash, PlayerId, PublicKey, Receipt, Seq, Status, Timestamp, Visibility,
};
use reqwest::header::{
    AUTHORIZATION, CACHE_CONTROL, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER,
};
use reqwest::{Client, Response, redirect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::time::{Instant, sleep_until};
use url::Url;

use super::Fatal;
use crate::outbound::client_builder;

pub(super) const PAGE_SIZE: usize = 200;
const EXPORT_BYTES: usize = 32 << 20;
const ANSWER_BYTES: usize = 4 << 20;
const CURSOR_BYTES: usize = 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(120);
/// How often a request is sent if the server says when to come back, and if it does not.
const TRIES_WHEN_ASKED: u32 = 10;
const TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A longer `Retry-After` ends the pass, and puts off the next one.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// A game, as the list shows it.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Listed {
    pub id: GameId,
    pub host: PlayerId,
    pub visibility: Visibility,
    #[serde(flatten)]
    pub mark: Mark,
}

/// What changes in the list when a game does.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    pub seq: Seq,
    pub status: Status,
    pub updated_at: Timestamp,
}

#[derive(Deserialize)]
pub(super) struct Page {
    /// Unread, so that one bad game does not hide the others.
    pub games: Vec<Box<RawValue>>,
    pub next_cursor: Option<String>,
}

/// What a mirror can use of an event while the seed is secret.
#[derive(Deserialize)]
pub(super) struct Event {
    seq: Seq,
    pub at: Timestamp,
    pub hash: Hash,
    /// The whole event, as it was served.
    #[serde(skip)]
    pub json: Vec<u8>,
}

/// An error answer that Fogwood wrote, and not a proxy in front of it.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{code:.64}: {detail:.200}")]
pub(super) struct Problem {
    pub code: String,
    detail: String,
}

pub(super) struct Server {
    client: Client,
    /// It ends in a slash.
    url: Url,
    has_token: bool,
    not_before: Instant,
}

impl Server {
    /// `url` may end in the API's own `/v1`.
    pub fn new(url: &str, token: Option<&str>) -> Result<Self> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && url.password().or(url.query()).or(url.fragment()).is_none()
        };
        let mut url = Url::parse(url).ok().filter(is_plain).context(
            "the URL must begin with http:// or https:// and a host, and have no user, `?` or `#`",
        )?;
        let path = url.path().trim_end_matches('/');
        url.set_path(&format!("{}/", path.strip_suffix("/v1").unwrap_or(path)));
        // An old answer from a cache would look like a log that has lost events.
        let mut headers =
            HeaderMap::from_iter([(CACHE_CONTROL, HeaderValue::from_static("no-cache"))]);
        if let Some(token) = token {
            let mut value = HeaderValue::try_from(format!("Bearer {token}"))
                .context("--token has a character that no token has")?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        let client = client_builder().default_headers(headers).redirect(redirect::Policy::none());
        let client = client.connect_timeout(CONNECT_TIMEOUT).timeout(TIMEOUT).build()?;
        Ok(Self { client, url, has_token: token.is_some(), not_before: Instant::now() })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    pub fn pause(&self) -> Duration {
        self.not_before.saturating_duration_since(Instant::now())
    }

    pub async fn keys(&mut self) -> Result<Vec<PublicKey>> {
        #[derive(Deserialize)]
        struct Keys {
            keys: Vec<Key>,
        }
        #[derive(Deserialize)]
        struct Key {
            key: PublicKey,
        }
        Ok(self.read::<Keys>("keys").await?.keys.into_iter().map(|it| it.key).collect())
    }

    /// The token's owner.
    pub async fn player(&mut self) -> Result<Option<PlayerId>> {
        #[derive(Deserialize)]
        struct Me {
            id: PlayerId,
        }
        Ok(if self.has_token { Some(self.read::<Me>("me").await?.id) } else { None })
    }

    pub async fn page(&mut self, cursor: Option<&str>) -> Result<Page> {
        let mut query = url::form_urlencoded::Serializer::new(format!("limit={PAGE_SIZE}"));
        let query = query.extend_pairs(cursor.map(|it| ("cursor", it))).finish();
        let page: Page = self.read(&format!("games?{query}")).await?;
        ensure!(page.games.len() <= PAGE_SIZE, "a page has more than {PAGE_SIZE} games");
        let is_short = page.next_cursor.as_ref().is_none_or(|it| it.len() <= CURSOR_BYTES);
        ensure!(is_short, "a cursor is longer than {CURSOR_BYTES} bytes");
        Ok(page)
    }

    pub async fn game(&mut self, id: GameId) -> Result<Listed> {
        self.read(&format!("games/{id}")).await
    }

    /// Its signature is not checked.
    pub async fn receipt(&mut self, id: GameId) -> Result<Receipt> {
        self.read(&format!("games/{id}/receipt")).await
    }

    /// A receipt for an earlier event, which only a stream gives.
    pub async fn receipt_at(&mut self, id: GameId, seq: Seq) -> Result<Receipt> {
        #[derive(Deserialize)]
        struct Message {
            receipt: Receipt,
        }
        let path = format!("games/{id}/stream?include=receipt{}", starting_at(seq));
        let body = self.get(&path, ANSWER_BYTES, |body| first_message(body).is_some()).await?;
        let message = first_message(&body).context("the stream has no message")?;
        let Message { receipt } = serde_json::from_slice(message)?;
        let is_good = receipt.is_authentic() && (receipt.id, receipt.seq) == (id, seq);
        is_good.then_some(receipt).context("the stream's receipt is not for that event")
    }

    pub async fn event(&mut self, id: GameId, seq: Seq) -> Result<Event> {
        #[derive(Deserialize)]
        struct Events {
            events: [Box<RawValue>; 1],
        }
        let path = format!("games/{id}/events?limit=1{}", starting_at(seq));
        let Events { events: [json] } = self.read(&path).await?;
        let event = serde_json::from_str(json.get()).ok().filter(|it: &Event| it.seq == seq);
        let event = event.with_context(|| format!("the server did not give event {seq}"))?;
        Ok(Event { json: json.get().into(), ..event })
    }

    pub async fn export(&mut self, id: GameId) -> Result<Vec<u8>> {
        self.get(&format!("games/{id}/export"), EXPORT_BYTES, |_| false).await
    }

    async fn read<T: DeserializeOwned>(&mut self, path: &str) -> Result<T> {
        serde_json::from_slice(&self.get(path, ANSWER_BYTES, |_| false).await?).map_err(|error| {
            anyhow!(
                "{}v1/{path} did not answer as Fogwood does: {:.200}",
                self.url,
                error.to_string()
            )
        })
    }

    /// The body of a 200, or as much of it as is `enough`.
    async fn get(
        &mut self,
        path: &str,
        limit: usize,
        enough: fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>> {
        let (url, mut tries) = (self.url.join(&format!("v1/{path}"))?, 0);
        loop {
            let pause = self.pause();
            ensure!(pause <= LONGEST_WAIT, "the server asks for a pause of {} s", pause.as_secs());
            if !pause.is_zero() {
                sleep_until(self.not_before).await;
            }
            let (error, asked) = match self.client.get(url.clone()).send().await {
                Ok(answer) if matches!(answer.status().as_u16(), 429 | 502..=504) => {
                    (anyhow!("{url} answered {}", answer.status()), retry_after(&answer))
                }
                Ok(answer) => match self.take(answer, limit, enough).await {
                    Err(error) if error.is::<reqwest::Error>() => (error, None),
                    taken => return taken,
                },
                Err(error) => (error.into(), None),
            };
            let pause = asked.map_or(FIRST_PAUSE * (1 << tries), |asked| asked.max(FIRST_PAUSE));
            self.not_before = Instant::now() + pause;
            tries += 1;
            if tries >= if asked.is_some() { TRIES_WHEN_ASKED } else { TRIES } {
                return Err(error);
            }
        }
    }

    async fn take(
        &self,
        mut answer: Response,
        limit: usize,
        enough: fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>> {
        let (status, url) = (answer.status(), answer.url().clone());
        if let Some(to) = answer.headers().get(LOCATION).filter(|_| status.is_redirection()) {
            let to = String::from_utf8_lossy(to.as_bytes());
            bail!("{url} redirects to {to:.200}, and a mirror follows no redirect");
        }
        let mut body = Vec::new();
        while !enough(&body)
            && let Some(chunk) = answer.chunk().await?
        {
            let fits = body.len() + chunk.len() <= limit;
            ensure!(fits, "the answer of {url} is larger than the limit of {} MiB", limit >> 20);
            body.extend_from_slice(&chunk);
        }
        if status == 200 {
            return Ok(body);
        }
        match serde_json::from_slice::<Problem>(&body) {
            Ok(problem) if self.has_token && matches!(status.as_u16(), 401 | 403) => {
                Err(Fatal(format!("the server refuses the token: {problem}")).into())
            }
            Ok(problem) => Err(anyhow!(problem).context(format!("{url} answered {status}"))),
            Err(_) => bail!("{url} answered {status}"),
        }
    }
}

fn starting_at(seq: Seq) -> String {
    seq.0.checked_sub(1).map(|after| format!("&after={after}")).unwrap_or_default()
}

fn first_message(stream: &[u8]) -> Option<&[u8]> {
    let mut lines = stream.split_inclusive(|&byte| byte == b'\n');
    lines.find_map(|line| line.strip_prefix(b"data:")?.strip_suffix(b"\n"))
}

fn retry_after(answer: &Response) -> Option<Duration> {
    let text = answer.headers().get(RETRY_AFTER)?.to_str().ok()?;
    let pause = text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = httpdate::parse_http_date(text).ok()?;
        Some(date.duration_since(SystemTime::now()).unwrap_or_default())
    });
    Some(pause?.min(LONGEST_PAUSE))
}
