//! Delivers queued notices to webhooks, each in a task of its own, so that none delays another.

mod guard;
mod message;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use fogwood_engine::Timestamp;
use tokio::time::{sleep, timeout};
use uuid::Uuid;

pub use guard::check_url;
pub use message::{WebhookPayload, shown_secret};

use self::message::GameNotice;
use crate::metrics::METRICS;
use crate::service::{GameSummary, Service, reminder_time};
use crate::store::{self, Delivery, Filter, NoticeKind};

const RECEIVER_TIMEOUT: Duration = Duration::from_secs(5);
/// An attempt that its node died in is made again after this long.
const LEASE: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(500);
const PRUNE: Duration = Duration::from_secs(3600);
const MOST_IN_FLIGHT: usize = 1024;
const MOST_FOR_ONE_WEBHOOK: usize = 4;
/// The pauses between attempts, in seconds: over 27 hours in all.
const BACKOFF: [u64; 11] = [2, 5, 15, 60, 300, 1800, 3600, 7200, 14_400, 28_800, 43_200];

pub(super) struct Courier {
    service: Arc<Service>,
    client: reqwest::Client,
    public_url: String,
    allow_private: bool,
    in_flight: Mutex<HashMap<Uuid, usize>>,
}

impl Courier {
    pub fn new(
        service: Arc<Service>,
        public_url: &str,
        allow_private: bool,
    ) -> anyhow::Result<Arc<Self>> {
        // A proxy would resolve names itself, past the guard.
        let mut client = crate::outbound::client_builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(RECEIVER_TIMEOUT)
            .pool_max_idle_per_host(0);
        if !allow_private {
            client = client.dns_resolver(Arc::new(guard::PublicOnly));
        }
        let public_url = public_url.trim_end_matches('/').to_owned();
        Ok(Arc::new(Self {
            service,
            client: client.build()?,
            public_url,
            allow_private,
            in_flight: Mutex::default(),
        }))
    }

    pub async fn run(self: Arc<Self>) {
        let mut pruned = Instant::now();
        while !self.service.is_stopping() {
            if !matches!(self.claim().await, Ok(1..)) {
                let _ = timeout(POLL, self.service.deliveries_due.notified()).await;
            }
            if pruned.elapsed() > PRUNE
                && !matches!(self.service.store.prune_deliveries().await, Ok(true))
            {
                pruned = Instant::now();
            }
            // Lets a burst of notices share a claim.
            sleep(Duration::from_millis(2)).await;
        }
    }

    fn in_flight(&self) -> MutexGuard<'_, HashMap<Uuid, usize>> {
        self.in_flight.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn claim(self: &Arc<Self>) -> store::Result<usize> {
        let (busy, room) = {
            let in_flight = self.in_flight();
            let busy = in_flight.iter().filter(|&(_, &count)| count >= MOST_FOR_ONE_WEBHOOK);
            (
                busy.map(|(&webhook, _)| webhook).collect::<Vec<_>>(),
                MOST_IN_FLIGHT.saturating_sub(in_flight.values().sum()),
            )
        };
        let deliveries = self.service.store.claim_deliveries(&busy, LEASE, room).await?;
        let count = deliveries.len();
        for delivery in deliveries {
            *self.in_flight().entry(delivery.webhook).or_default() += 1;
            let courier = Arc::clone(self);
            tokio::spawn(async move {
                // Where the database fails, the delivery comes due again when its lease ends.
                let _ = courier.attempt(&delivery).await;
                courier.in_flight().retain(|webhook, count| {
                    *count -= usize::from(*webhook == delivery.webhook);
                    *count > 0
                });
                courier.service.deliveries_due.notify_one();
            });
        }
        Ok(count)
    }

    async fn attempt(&self, delivery: &Delivery) -> store::Result<()> {
        let store = &self.service.store;
        let notice = self.notice(delivery).await?;
        if notice.is_none() && delivery.kind != NoticeKind::Test {
            return store.withdraw_delivery(delivery.id).await;
        }
        if let Some(due_at) = notice.as_ref().and_then(|notice| put_off_to(delivery, &notice.game))
        {
            return store.put_off_delivery(delivery.id, due_at).await;
        }
        let body = message::body(delivery.format, delivery.kind, delivery.created_at, notice);
        let (status, error) = match self.post(delivery, body).await {
            Ok(status) if status.is_success() => (Some(status.as_u16()), None),
            Ok(status) => (Some(status.as_u16()), Some(format!("the receiver answered {status}"))),
            Err(error) => (None, Some(error)),
        };
        let result = if error.is_none() { "delivered" } else { "failed" };
        METRICS.deliveries.get_or_create(&[("result", result)]).inc();
        let pause = error.as_ref().and(BACKOFF.get(delivery.attempts.saturating_sub(1) as usize));
        store
            .note_attempt(
                delivery.id,
                status,
                error.as_deref(),
                pause.copied().map(Duration::from_secs),
            )
            .await
    }

    /// Nothing, if the player can no longer see the game or a reminder's wait is over.
    async fn notice(&self, delivery: &Delivery) -> store::Result<Option<GameNotice>> {
        let Some((id, seq)) = delivery.game else { return Ok(None) };
        let player = delivery.player;
        let filter = Filter { viewer: Some(player), id: Some(id), ..Filter::default() };
        let listed = self.service.store.list(&filter).await?.pop().filter(|listed| {
            delivery.kind != NoticeKind::TimeRunningOut
                || listed.wait_on(player).is_some_and(|waiting| waiting.wait.seq == seq)
        });
        let url = format!("{}/#/games/{id}", self.public_url);
        Ok(listed.map(|listed| GameNotice {
            player,
            seq,
            url,
            game: self.service.summarise(listed, Some(player)),
        }))
    }

    async fn post(
        &self,
        delivery: &Delivery,
        body: Vec<u8>,
    ) -> Result<reqwest::StatusCode, String> {
        // Again, since the webhook may have been added under another setting.
        let url = check_url(&delivery.url, self.allow_private)
            .map_err(|fault| format!("the URL {fault}"))?;
        let (id, seconds) = (delivery.id.to_string(), self.service.clock.now().millis() / 1000);
        let request = self
            .client
            .post(url)
            .header("content-type", "application/json")
            .header("webhook-signature", message::signature(&delivery.secret, &id, seconds, &body))
            .header("webhook-timestamp", seconds)
            .header("webhook-id", id);
        request.body(body).send().await.map(|response| response.status()).map_err(|error| {
            let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
            cause.chars().filter(|character| !character.is_control()).take(200).collect()
        })
    }
}

/// When a reminder is due, if downtime has moved its deadline since it was queued.
fn put_off_to(delivery: &Delivery, game: &GameSummary) -> Option<Timestamp> {
    let deadline = game.deadlines.iter().find(|deadline| Some(deadline.seat) == game.you)?;
    let due_at = reminder_time(game.clock?, deadline.at);
    let untried = delivery.kind == NoticeKind::TimeRunningOut && delivery.attempts == 1;
    (untried && due_at > delivery.created_at).then_some(due_at)
}
