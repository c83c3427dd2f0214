//! Runs the jobs that deliver notices to webhooks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fogwood_engine::{Game, Timestamp, Visibility, Wait};
use quick_cache::sync::Cache;
use url::Url;
use uuid::Uuid;

use super::deliveries::{DELIVERY, Delivery, REMINDER, SLOW_DELIVERY};
use super::message::{self, GameNotice};
use super::outcome::Outcome;
use super::pauses::{LONGEST_WAIT, Pauses};
use super::{Format, Webhook, Webhooks, guard};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame};
use crate::jobs::{Job, Next, Worker};
use crate::lobby::Lobby;
use crate::metrics::METRICS;
use crate::notices::{Notice, NoticeKind, reminder_time};

const RECEIVER_TIMEOUT: Duration = Duration::from_secs(15);
/// How often a busy webhook's backlog is held to its cap.
const TRIM_EVERY: Duration = Duration::from_secs(1);
/// After a longer wait for its turn, a job checks that its webhook is still wanted.
const TRUSTED_READ: Duration = Duration::from_millis(100);

const DELIVERIES: Worker = Worker {
    kind: DELIVERY,
    at_once: 4096,
    for_one_owner: 2,
    lease: Duration::from_secs(LONGEST_WAIT.as_secs() + RECEIVER_TIMEOUT.as_secs() + 5),
    poll: Duration::from_millis(500),
};
const SLOW_DELIVERIES: Worker =
    Worker { kind: SLOW_DELIVERY, at_once: 1024, for_one_owner: 1, ..DELIVERIES };
const REMINDERS: Worker =
    Worker { kind: REMINDER, at_once: 64, lease: Duration::from_secs(10), ..DELIVERIES };

pub struct Sender {
    /// Its own, so that a burst of deliveries holds up no request.
    db: Db,
    webhooks: Arc<Webhooks>,
    games: Arc<Games>,
    lobby: Arc<Lobby>,
    client: reqwest::Client,
    public_url: String,
    pauses: Pauses,
    /// When this node last trimmed each webhook's backlog.
    trimmed: Cache<Uuid, Instant>,
}

impl Sender {
    /// Delivers notices from this node. Their links start with `public_url`.
    pub fn start(
        webhooks: Arc<Webhooks>,
        games: Arc<Games>,
        lobby: Arc<Lobby>,
        public_url: &str,
    ) -> anyhow::Result<()> {
        // A proxy would resolve names itself, past the guard.
        let mut client = crate::outbound::client_builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(RECEIVER_TIMEOUT)
            .pool_max_idle_per_host(0);
        if !webhooks.allow_private {
            client = client.dns_resolver(Arc::new(guard::PublicOnly));
        }
        let (jobs, clock) = (Arc::clone(&webhooks.jobs), Arc::clone(&games.clock));
        let db = webhooks.db.separate_pool(2, "SET synchronous_commit = off").patient();
        let sender = Arc::new(Self {
            pauses: Pauses::new(db.clone()),
            trimmed: Cache::new(DELIVERIES.at_once),
            db,
            client: client.build()?,
            public_url: public_url.trim_end_matches('/').to_owned(),
            webhooks,
            games,
            lobby,
        });
        let (reminder, time) = (Arc::clone(&sender), Arc::clone(&clock));
        jobs.spawn(
            REMINDERS,
            move || time.last_pulse(),
            move |job| Arc::clone(&reminder).remind(job),
        );
        for worker in [DELIVERIES, SLOW_DELIVERIES] {
            let (sender, clock) = (Arc::clone(&sender), Arc::clone(&clock));
            let deliver = move |job| Arc::clone(&sender).deliver(worker.kind, job);
            jobs.spawn(worker, move || clock.now(), deliver);
        }
        Ok(())
    }

    /// Turns a reminder into a delivery, unless its wait is over or downtime has put it off.
    async fn remind(self: Arc<Self>, job: Job) -> Result<Next> {
        let mut delivery: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let now = self.games.clock.last_pulse();
        let Some(loaded) = self.game_of(delivery.notice).await? else { return Ok(Next::Done) };
        let timed = loaded.game.settings().clock.zip(wait_of(&loaded.game, delivery.notice));
        let Some((clock, wait)) = timed else { return Ok(Next::Done) };
        let due_at = reminder_time(clock, self.games.clock.deadline(clock, wait, now));
        if due_at > now {
            return Ok(Next::RunAt(due_at));
        }
        delivery.notice.created_at = due_at;
        self.webhooks.jobs.add(delivery.job(DELIVERY, delivery.id)).await?;
        Ok(Next::Done)
    }

    /// Makes an attempt, if the webhook can take one now from a job of this `kind`.
    async fn deliver(self: Arc<Self>, kind: &str, job: Job) -> Result<Next> {
        let delivery: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let Some(mut webhook) = self.webhook_of(&delivery).await? else { return Ok(Next::Done) };
        if self.trimmed.get(&webhook.id).is_none_or(|at| at.elapsed() > TRIM_EVERY) {
            self.trimmed.insert(webhook.id, Instant::now());
            self.webhooks.trim_backlog(&self.db, webhook.id).await?;
        }
        if webhook.slow && kind != SLOW_DELIVERY {
            return Ok(Next::MoveTo(SLOW_DELIVERY));
        }
        let read = Instant::now();
        let pause = self.pauses.take_turn(&webhook).await?;
        if read.elapsed() > TRUSTED_READ {
            let Some(fresh) = self.webhook_of(&delivery).await? else { return Ok(Next::Done) };
            webhook = fresh;
        }
        let Some(pause) = pause else { return self.attempt(&webhook, &delivery).await };
        let until = self.after(pause);
        delivery.put_off(&self.db, until).await?;
        Ok(Next::RunAt(until))
    }

    /// The delivery's webhook, unless it is removed, or is disabled, which fails the delivery.
    async fn webhook_of(&self, delivery: &Delivery) -> Result<Option<Webhook>> {
        let query = sqlx::query_as("SELECT * FROM webhooks WHERE id = $1").bind(delivery.webhook);
        let webhook = self.db.first::<Webhook>(query).await?;
        if webhook.as_ref().is_some_and(|it| it.disabled_reason.is_some()) {
            delivery.count(&self.db, 0).await?;
            delivery.note(&self.db, None, Some("the webhook is disabled"), None).await?;
            return Ok(None);
        }
        Ok(webhook)
    }

    async fn attempt(&self, webhook: &Webhook, delivery: &Delivery) -> Result<Next> {
        let Notice { player, kind, event, created_at } = delivery.notice;
        let about = match (event, self.game_of(delivery.notice).await?) {
            (None, _) => None,
            (Some((id, seq)), Some(loaded)) => Some(GameNotice {
                player,
                seq,
                url: format!("{}/#/games/{id}", self.public_url),
                game: self.lobby.summary_of(&loaded.game, player).await?,
            }),
            (Some(_), None) => {
                return Ok(delivery.withdraw(&self.db).await.map(|()| Next::Done)?);
            }
        };
        let attempts = delivery.count(&self.db, 1).await?;
        let body = message::body(webhook.format, kind, created_at, about);
        let began = Instant::now();
        let outcome = match self.post(webhook, delivery, body).await {
            Ok(answer) => Outcome::answered(
                webhook.format,
                answer.status(),
                answer.headers(),
                began.elapsed(),
            ),
            Err(error) => Outcome::unanswered(error, began.elapsed()),
        };
        let result = if outcome.error.is_none() { "delivered" } else { "failed" };
        METRICS.deliveries.get_or_create(&[("result", result)]).inc();
        self.pauses.after_attempt(webhook, outcome.pause).await?;
        webhook.note(&self.db, &outcome).await?;
        let retry_at = outcome.retry_in(attempts as usize).map(|pause| self.after(pause));
        delivery.note(&self.db, outcome.status, outcome.error.as_deref(), retry_at).await?;
        Ok(retry_at.map_or(Next::Done, Next::RunAt))
    }

    fn after(&self, pause: Duration) -> Timestamp {
        self.games.clock.now().plus(pause.as_millis() as i64)
    }

    /// The notice's game, unless the player can no longer see it or a reminder's wait is over.
    async fn game_of(&self, notice: Notice) -> Result<Option<Arc<LoadedGame>>> {
        let Some((id, _)) = notice.event else { return Ok(None) };
        Ok(self.games.load_if_whole(id, None).await?.filter(|loaded| {
            let game = &loaded.game;
            (game.settings().visibility == Visibility::Public || game.involves(notice.player))
                && (notice.kind != NoticeKind::TimeRunningOut || wait_of(game, notice).is_some())
        }))
    }

    async fn post(
        &self,
        webhook: &Webhook,
        delivery: &Delivery,
        body: Vec<u8>,
    ) -> Result<reqwest::Response, String> {
        // Check the URL again, since the webhook may have been added under another setting.
        let url = guard::check_url(&webhook.url, self.webhooks.allow_private)
            .map_err(|fault| format!("the URL {fault}"))?;
        let (id, seconds) = (delivery.id.to_string(), self.games.clock.now().millis() / 1000);
        let request = self
            .request_to(webhook.format, url)
            .header("content-type", "application/json")
            .header("webhook-signature", message::signature(&webhook.secret, &id, seconds, &body))
            .header("webhook-timestamp", seconds)
            .header("webhook-id", id);
        request.body(body).send().await.map_err(|error| {
            if error.is_timeout() {
                return format!("timed out after {} seconds", RECEIVER_TIMEOUT.as_secs());
            }
            let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
            cause.chars().filter(|character| !character.is_control()).take(200).collect()
        })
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

/// The wait that a reminder is about, while it lasts and is the player's own to end.
fn wait_of(game: &Game, notice: Notice) -> Option<Wait> {
    let seat = game.seat_of(notice.player).filter(|&seat| game.bot_at(seat).is_none())?;
    let wait = game.places().find(|&(other, _)| other == seat)?.1.wait?;
    (Some((game.id(), wait.seq)) == notice.event).then_some(wait)
}
