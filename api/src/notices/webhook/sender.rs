//! Runs the jobs that deliver notices to webhooks.

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{Game, Visibility, Wait};

use super::deliveries::{DELIVERY, Delivery, REMINDER};
use super::message::{self, GameNotice};
use super::{Webhook, Webhooks, guard};
use crate::db::Db;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame};
use crate::jobs::{Job, Next, Worker};
use crate::lobby::Lobby;
use crate::metrics::METRICS;
use crate::notices::{Notice, NoticeKind, reminder_time};

const RECEIVER_TIMEOUT: Duration = Duration::from_secs(5);
/// The pauses between attempts, in seconds: over 27 hours in all.
const BACKOFF: [i64; 11] = [2, 5, 15, 60, 300, 1800, 3600, 7200, 14_400, 28_800, 43_200];

const DELIVERIES: Worker = Worker {
    kind: DELIVERY,
    at_once: 4096,
    for_one_owner: 2,
    lease: RECEIVER_TIMEOUT.saturating_add(Duration::from_secs(5)),
    poll: Duration::from_millis(500),
};
const REMINDERS: Worker = Worker { kind: REMINDER, at_once: 64, ..DELIVERIES };

pub struct Sender {
    /// Its own, so that a burst of deliveries holds up no request.
    db: Db,
    webhooks: Arc<Webhooks>,
    games: Arc<Games>,
    lobby: Arc<Lobby>,
    client: reqwest::Client,
    public_url: String,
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
        let sender = Arc::new(Self {
            db: webhooks.db.separate_pool(2, "SET synchronous_commit = off"),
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
        jobs.spawn(DELIVERIES, move || clock.now(), move |job| Arc::clone(&sender).deliver(job));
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

    async fn deliver(self: Arc<Self>, job: Job) -> Result<Next> {
        let delivery: Delivery = serde_json::from_str(&job.payload).map_err(Error::internal)?;
        let Notice { player, kind, event, created_at } = delivery.notice;
        let query = sqlx::query_as("SELECT * FROM webhooks WHERE id = $1").bind(delivery.webhook);
        let Some(webhook) = self.db.first::<Webhook>(query).await? else { return Ok(Next::Done) };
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
        let (status, error) = match self.post(&webhook, &delivery, body).await {
            Ok(status) if status.is_success() => (Some(status.as_u16()), None),
            Ok(status) => (Some(status.as_u16()), Some(format!("the receiver answered {status}"))),
            Err(error) => (None, Some(error)),
        };
        let result = if error.is_none() { "delivered" } else { "failed" };
        METRICS.deliveries.get_or_create(&[("result", result)]).inc();
        let pause = error.as_ref().and(BACKOFF.get(attempts as usize - 1));
        let retry_at = pause.map(|seconds| self.games.clock.now().plus(seconds * 1000));
        delivery.note(&self.db, status, error.as_deref(), retry_at).await?;
        Ok(retry_at.map_or(Next::Done, Next::RunAt))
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
    ) -> Result<reqwest::StatusCode, String> {
        // Check the URL again, since the webhook may have been added under another setting.
        let url = guard::check_url(&webhook.url, self.webhooks.allow_private)
            .map_err(|fault| format!("the URL {fault}"))?;
        let (id, seconds) = (delivery.id.to_string(), self.games.clock.now().millis() / 1000);
        let request = self
            .client
            .post(url)
            .header("content-type", "application/json")
            .header("webhook-signature", message::signature(&webhook.secret, &id, seconds, &body))
            .header("webhook-timestamp", seconds)
            .header("webhook-id", id);
        request.body(body).send().await.map(|response| response.status()).map_err(|error| {
            let cause = anyhow::Error::from(error.without_url()).root_cause().to_string();
            cause.chars().filter(|character| !character.is_control()).take(200).collect()
        })
    }
}

/// The wait that a reminder is about, while it lasts and is the player's own to end.
fn wait_of(game: &Game, notice: Notice) -> Option<Wait> {
    let seat = game.seat_of(notice.player).filter(|&seat| game.bot_at(seat).is_none())?;
    let wait = game.places().find(|&(other, _)| other == seat)?.1.wait?;
    (Some((game.id(), wait.seq)) == notice.event).then_some(wait)
}
