//! A game's own job: what the server must next do in it unasked. That is a bot's move, a timeout,
//! or the expiry of an open game.

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{Game, GameId, Status, Timestamp};
use uuid::Uuid;

use super::{Games, Timer, bots};
use crate::error::Result;
use crate::jobs::{NewJob, Next, Worker};

const GAME_SLOT: Uuid = Uuid::nil();

const CLOCK: Worker = Worker {
    kind: "clock",
    at_once: 64,
    for_one_owner: 8,
    lease: Duration::from_secs(5),
    poll: Duration::from_millis(250),
};
const EXPIRY: Worker = Worker { kind: "expiry", poll: Duration::from_secs(1), ..CLOCK };

/// It follows from the log alone, so `rebuild` can write it again. Its owner is the game's host.
pub(super) fn job_of(game: &Game) -> Option<NewJob> {
    let waits = || game.places().filter_map(|(_, place)| place.wait);
    let (kind, due_at, ready) = match bots::kind_of_job(game) {
        Some(kind) => (kind, game.updated_at(), true),
        None if game.status() == Status::Open => (EXPIRY.kind, game.updated_at(), false),
        None => {
            let (clock, since) = (game.settings().clock?, waits().map(|wait| wait.since).min()?);
            (CLOCK.kind, since.plus(clock.millis()), false)
        }
    };
    Some(NewJob {
        subject: game.id().uuid(),
        slot: GAME_SLOT,
        kind: kind.to_owned(),
        owner: game.created().host.uuid(),
        payload: String::new(),
        due_at: due_at.into(),
        ready,
    })
}

impl Games {
    /// Runs the games' own jobs on this node. An open game expires when it has been `idle` so long.
    pub fn start_workers(self: &Arc<Self>, idle: Duration) -> anyhow::Result<()> {
        let idle = idle.as_millis() as i64;
        let (games, clock) = (Arc::clone(self), Arc::clone(&self.clock));
        self.jobs.spawn(
            CLOCK,
            move || clock.last_pulse(),
            move |job| Arc::clone(&games).time_out(job.subject.into()),
        );
        // These jobs are due at their game's last event, so their worker's time runs `idle` behind.
        let (games, clock) = (Arc::clone(self), Arc::clone(&self.clock));
        self.jobs.spawn(
            EXPIRY,
            move || clock.now().plus(-idle),
            move |job| Arc::clone(&games).expire(job.subject.into(), idle),
        );
        self.start_bots()
    }

    /// Commits a job's events. That replaces the job with the game's next. If the append loses a
    /// race and the job is still stored, it runs again at `retry`.
    pub(super) async fn commit_job(
        &self,
        pending: super::PendingAppend,
        retry: Timestamp,
    ) -> Result<Next> {
        self.commit(pending).await.map(|_| Next::RunAt(retry))
    }

    async fn time_out(self: Arc<Self>, id: GameId) -> Result<Next> {
        // Downtime is known only up to the last pulse, so no later time may judge a deadline.
        let now = self.clock.last_pulse();
        let Some(loaded) = self.load_if_whole(id, None).await? else { return Ok(Next::Done) };
        let Some(clock) = loaded.game.settings().clock else { return Ok(Next::Done) };
        let stalls = self.stalls(id).await?;
        let mut waits = Vec::new();
        for (seat, place) in loaded.game.places() {
            if let Some(wait) = place.wait.filter(|_| loaded.game.bot_at(seat).is_none()) {
                let timer = self.timer(place.holder.player(), clock, wait, now, &stalls).await?;
                waits.push((timer, seat, wait));
            }
        }
        // The order decides who loses, when several forfeit at once.
        waits.sort_by_key(|(timer, ..)| timer.deadline);
        match waits.iter().map(|(timer, ..)| timer.next_check(timer.deadline)).min() {
            None => return Ok(Next::Done),
            Some(next) if next > now => return Ok(Next::RunAt(next)),
            Some(_) => {}
        }
        let mut pending = self.begin(loaded);
        for (Timer { deadline, .. }, seat, wait) in waits {
            if deadline <= now && !pending.game().status().is_over() {
                let credited = deadline.millis() - wait.since.millis() - clock.millis();
                pending.record(pending.game().time_out(seat, credited.unsigned_abs())?)?;
            }
        }
        self.commit_job(pending, now).await
    }

    async fn expire(self: Arc<Self>, id: GameId, idle: i64) -> Result<Next> {
        let loaded =
            self.load_if_whole(id, None).await?.filter(|it| it.game.status() == Status::Open);
        let Some(loaded) = loaded else { return Ok(Next::Done) };
        let (last_event, mut pending) = (loaded.game.updated_at(), self.begin(loaded));
        if pending.now < last_event.plus(idle) {
            return Ok(Next::RunAt(last_event));
        }
        pending.record(pending.game().expire()?)?;
        self.commit_job(pending, last_event).await
    }
}
