//! Runs the jobs that deliver notices.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fogwood_engine::Timestamp;
use quick_cache::sync::Cache;
use uuid::Uuid;

use super::deliveries::{DELIVERY, Delivery, MAIL, REMINDER, SLOW_DELIVERY};
use super::digests::{self, DIGEST};
use super::mail::Mailer;
use super::news::{News, wait_of};
use super::outcome::Outcome;
use super::pauses::{LONGEST_WAIT, Pauses};
use super::webhook::Format;
use super::{Channel, Channels, Medium, NoticeKind, guard, reminder_time};
use crate::chat::Chat;
use crate::db::Db;
use crate::error::{Error, Result};
use crate::games::Games;
use crate::jobs::{Job, Next, Worker};
use crate::lobby::Lobby;
use crate::metrics::METRICS;

const RECEIVER_TIMEOUT: Duration = Duration::from_secs(15);
/// How often a busy channel's backlog is held to its cap.
const TRIM_EVERY: Duration = Duration::from_secs(1);
/// After a longer wait for its turn, a job checks that its channel is still wanted.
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
/// Mail servers allow a client few connections.
const MAILS: Worker = Worker {
    kind: MAIL,
    at_once: 4,
    for_one_owner: 1,
    lease: Duration::from_secs(60),
    ..DELIVERIES
};
const REMINDERS: Worker =
    Worker { kind: REMINDER, at_once: 64, lease: Duration::from_secs(10), ..DELIVERIES };
const DIGESTS: Worker = Worker { kind: DIGEST, poll: Duration::from_secs(1), ..REMINDERS };

pub struct Sender {
    /// Its own, so that a burst of deliveries holds up no request.
    pub(super) db: Db,
    pub(super) channels: Arc<Channels>,
    pub(super) games: Arc<Games>,
    pub(super) lobby: Arc<Lobby>,
    pub(super) chat: Arc<Chat>,
    pub(super) client: reqwest::Client,
    pub(super) mailer: Option<Mailer>,
    /// Without a last slash.
    pub(super) public_url: String,
    pauses: Pauses,
    /// When this node last trimmed each channel's backlog.
    trimmed: Cache<Uuid, Instant>,
}

impl Sender {
    /// Delivers notices from this node. Their links start with `public_url`.
    pub fn start(
        channels: Arc<Channels>,
        (games, lobby, chat): (Arc<Games>, Arc<Lobby>, Arc<Chat>),
        mailer: Option<Mailer>,
        public_url: &str,
    ) -> anyhow::Result<()> {
        // A proxy would resolve names itself, past the guard.
        let mut client = crate::outbound::client_builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(RECEIVER_TIMEOUT)
            .pool_max_idle_per_host(0);
        if !channels.allow_private {
            client = client.dns_resolver(Arc::new(guard::PublicOnly));
        }
        let (jobs, clock) = (Arc::clone(&channels.jobs), Arc::clone(&games.clock));
        let db =
            channels.db.separate_pool(2, "SET synchronous_commit = off").without_queue_timeout();
        let mails = mailer.is_some().then_some(MAILS);
        let sender = Arc::new(Self {
            pauses: Pauses::new(db.clone()),
            trimmed: Cache::new(DELIVERIES.at_once),
            client: client.build()?,
            public_url: public_url.trim_end_matches('/').to_owned(),
            db,
            channels,
            games,
            lobby,
            chat,
            mailer,
        });
        let (own, time) = (Arc::clone(&sender), Arc::clone(&clock));
        jobs.spawn(REMINDERS, move || time.last_pulse(), move |job| Arc::clone(&own).remind(job));
        let (own, time) = (Arc::clone(&sender), Arc::clone(&clock));
        jobs.spawn(
            DIGESTS,
            move || time.last_pulse(),
            move |job| Arc::clone(&own).start_digest(job),
        );
        for worker in [DELIVERIES, SLOW_DELIVERIES].into_iter().chain(mails) {
            let (sender, clock) = (Arc::clone(&sender), Arc::clone(&clock));
            let deliver = move |job| Arc::clone(&sender).deliver(worker.kind, job);
            jobs.spawn(worker, move || clock.now(), deliver);
        }
        Ok(())
    }

    /// Turns a reminder into a delivery, unless its wait is over or it has been put off.
    async fn remind(self: Arc<Self>, job: Job) -> Result<Next> {
        let mut delivery: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let now = self.games.clock.last_pulse();
        let Some(loaded) = self.game_of(delivery.notice).await? else { return Ok(Next::Done) };
        let timed = loaded.game.settings().clock.zip(wait_of(&loaded.game, delivery.notice));
        let Some((clock, wait)) = timed else { return Ok(Next::Done) };
        let timer = self.games.timer(Some(delivery.notice.player), clock, wait, now, &[]).await?;
        let due_at = reminder_time(clock, timer.deadline);
        if due_at > now {
            return Ok(Next::RunAt(timer.next_check(due_at)));
        }
        delivery.notice.created_at = due_at;
        if let Some(channel) = self.channel(delivery.channel).await? {
            self.channels.jobs.add(delivery.job(channel.medium.job_kind(), delivery.id)).await?;
        }
        Ok(Next::Done)
    }

    /// Makes an attempt, if the channel can take one now from a job of this `kind`.
    async fn deliver(self: Arc<Self>, kind: &str, job: Job) -> Result<Next> {
        let delivery: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let Some(mut channel) = self.channel_for(&delivery).await? else { return Ok(Next::Done) };
        if self.hold_back(&channel, delivery.notice).await? {
            return Ok(delivery.withdraw(&self.db).await.map(|()| Next::Done)?);
        }
        if self.trimmed.get(&channel.id).is_none_or(|at| at.elapsed() > TRIM_EVERY) {
            self.trimmed.insert(channel.id, Instant::now());
            self.channels.trim_backlog(&self.db, channel.id).await?;
        }
        if channel.slow && kind == DELIVERY {
            return Ok(Next::MoveTo(SLOW_DELIVERY));
        }
        let read = Instant::now();
        let pause = self.pauses.take_turn(&channel).await?;
        if read.elapsed() > TRUSTED_READ {
            let Some(fresh) = self.channel_for(&delivery).await? else { return Ok(Next::Done) };
            channel = fresh;
        }
        let Some(pause) = pause else { return Box::pin(self.attempt(&channel, &delivery)).await };
        let until = self.after(pause);
        delivery.put_off(&self.db, until).await?;
        Ok(Next::RunAt(until))
    }

    pub(super) async fn channel(&self, id: Uuid) -> Result<Option<Channel>> {
        match self.db.first(sqlx::query_as("SELECT * FROM channels WHERE id = $1").bind(id)).await?
        {
            Some(channel) => self.channels.unless_signed_out(channel).await,
            None => Ok(None),
        }
    }

    /// The delivery's channel, unless it is removed, or is disabled, which fails the delivery.
    async fn channel_for(&self, delivery: &Delivery) -> Result<Option<Channel>> {
        let channel = self.channel(delivery.channel).await?;
        if channel.as_ref().is_some_and(|it| it.disabled_reason.is_some()) {
            delivery.count(&self.db, 0).await?;
            delivery.note(&self.db, None, Some("the webhook is disabled"), None).await?;
            return Ok(None);
        }
        Ok(channel)
    }

    async fn attempt(&self, channel: &Channel, delivery: &Delivery) -> Result<Next> {
        let (kind, mut held, mut news) = (delivery.notice.kind, Vec::new(), Vec::new());
        let is_digest = kind == NoticeKind::Digest;
        if is_digest {
            held = digests::held(&self.db, channel).await?;
        }
        // A program may count on every notice. A person wants none that they have dealt with.
        let only_fresh = is_digest || channel.medium != Medium::Webhook;
        let notices = held.iter().flat_map(|it| serde_json::from_str(it)).chain([delivery.notice]);
        for notice in notices.filter(|it| channel.kinds().has(it.kind)) {
            news.extend(self.news(notice, only_fresh).await?);
        }
        if news.is_empty() && (is_digest || delivery.notice.event.is_some()) {
            digests::release(&self.db, channel, &held).await?;
            return Ok(delivery.withdraw(&self.db).await.map(|()| Next::Done)?);
        }

        let attempts = delivery.count(&self.db, 1).await?;
        let outcome = match channel.medium {
            Medium::Mail => self.mail(channel, delivery, &news).await?,
            Medium::Webhook | Medium::Push => self.post(channel, delivery, news).await?,
        };
        let result = if outcome.error.is_none() { "delivered" } else { "failed" };
        let counter = match channel.medium {
            Medium::Webhook => &METRICS.deliveries,
            Medium::Mail => &METRICS.mails,
            Medium::Push => &METRICS.pushes,
        };
        counter.get_or_create(&[("result", result)]).inc();
        if outcome.error.is_none() {
            digests::release(&self.db, channel, &held).await?;
        }
        self.pauses.after_attempt(channel, outcome.pause).await?;
        match channel.medium {
            Medium::Push if outcome.gone => self.channels.remove(channel).await?,
            Medium::Webhook | Medium::Push => channel.note(&self.db, &outcome).await?,
            // The operator's mail server is no fault of the address.
            Medium::Mail => {}
        }
        let retry_at = outcome.retry_in(attempts as usize).map(|pause| self.after(pause));
        delivery.note(&self.db, outcome.status, outcome.error.as_deref(), retry_at).await?;
        Ok(retry_at.map_or(Next::Done, Next::RunAt))
    }

    fn after(&self, pause: Duration) -> Timestamp {
        self.games.clock.now().plus(pause.as_millis() as i64)
    }

    async fn post(
        &self,
        channel: &Channel,
        delivery: &Delivery,
        news: Vec<News>,
    ) -> Result<Outcome> {
        // Check the URL again, since the channel may have been added under another setting.
        let url = match guard::check_url(&channel.address, self.channels.allow_private) {
            Ok(url) => url,
            Err(fault) => {
                return Ok(Outcome::unanswered(format!("the URL {fault}"), Duration::ZERO));
            }
        };
        let is_push = channel.medium == Medium::Push;
        let request = if is_push {
            self.push_request((channel, url), delivery.notice.kind, &news).await?
        } else {
            self.webhook_request((channel, url), delivery, news)
        };
        let (began, gone_at_404) = (Instant::now(), is_push || channel.format == Format::Discord);
        Ok(match request.send().await {
            Ok(it) => Outcome::answered(gone_at_404, it.status(), it.headers(), began.elapsed()),
            Err(error) => Outcome::unanswered(cause_of(error), began.elapsed()),
        })
    }
}

fn cause_of(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return format!("timed out after {} seconds", RECEIVER_TIMEOUT.as_secs());
    }
    let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
    cause.chars().filter(|character| !character.is_control()).take(200).collect()
}
