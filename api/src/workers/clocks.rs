//! What time alone brings about: timeouts, bots' turns that were left lying, and expiry.

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{GameId, Timestamp};
use futures_util::future::join_all;
use tokio::sync::watch;
use tokio::time::sleep;

use crate::error::Result;
use crate::metrics::METRICS;
use crate::service::{Pass, Service};
use crate::store::Waiting;

const PULSE: Duration = Duration::from_millis(250);
/// How long other nodes leave a game to the one that claimed it.
const LEASE: Duration = Duration::from_millis(1500);
const BATCH: usize = 128;

pub(super) async fn keep_time(service: Arc<Service>) {
    // Apart from the pulse, so that a crowd of due games does not look like downtime.
    let (pulses, latest) = watch::channel(service.clock.now());
    tokio::spawn(attend_to_due_games(Arc::clone(&service), latest));
    METRICS.database_up.set(1);
    loop {
        let pulse = service.clock.pulse(&service.store).await;
        // A private Postgres stops with its server, which is no loss to report.
        if pulse.is_err() && service.is_stopping() {
            return;
        }
        match (METRICS.database_up.set(pulse.is_ok().into()), &pulse) {
            (1, Err(error)) => tracing::error!(%error, "lost the database"),
            (0, Ok(_)) => tracing::info!("the database is back"),
            _ => {}
        }
        if let Ok(now) = pulse {
            pulses.send_replace(now);
        }
        sleep(PULSE).await;
    }
}

/// Deadlines are judged by the latest pulse and never by a later time, since only up to then is
/// all downtime known.
async fn attend_to_due_games(service: Arc<Service>, mut pulses: watch::Receiver<Timestamp>) {
    while pulses.changed().await.is_ok() && !service.is_stopping() {
        let now = *pulses.borrow_and_update();
        while let Ok(games) = service.store.claim_due(now, LEASE, BATCH).await {
            // A game that fails comes due again when its lease ends, unless it is damaged.
            join_all(games.iter().map(|&id| attend(&service, id, now))).await;
            if games.len() < BATCH {
                break;
            }
        }
    }
}

async fn attend(service: &Service, id: GameId, now: Timestamp) -> Result<()> {
    let mut draft = service.draft(service.load(&Pass::internal(id)).await?.folded);
    let (mut timed_out, mut next) = (false, None::<Timestamp>);
    if let Some(clock) = draft.game().settings().clock {
        let people = Waiting::all(draft.game()).into_iter().filter(|waiting| !waiting.bot);
        let mut waits: Vec<_> = people
            .map(|waiting| (service.clock.deadline(clock, waiting.wait, now), waiting))
            .collect();
        // The order decides who loses, when several forfeit at once.
        waits.sort_by_key(|&(deadline, _)| deadline);
        for (deadline, Waiting { seat, wait, .. }) in waits {
            if deadline > now {
                next = Some(next.map_or(deadline, |next| next.min(deadline)));
            } else if !draft.game().status().is_over() {
                let credited = deadline.millis() - wait.since.millis() - clock.millis();
                draft.record(draft.game().time_out(seat, credited.unsigned_abs())?)?;
                timed_out = true;
            }
        }
    }
    if timed_out {
        // An action that wins the race sets the game's next due time itself.
        service.commit(draft).await?;
    } else if !service.wake_bots(draft.game()) {
        service.store.reschedule(id, draft.game().hash(), next).await?;
    }
    Ok(())
}

pub(super) async fn expire_open_games(service: Arc<Service>, patience: Duration) {
    loop {
        sleep((patience / 4).min(Duration::from_secs(60))).await;
        let since = service.clock.now().plus(-(patience.as_millis() as i64));
        while let Ok(games) = service.store.idle_open_games(since, BATCH).await {
            let expired = join_all(games.iter().map(|&id| expire(&service, id, since))).await;
            if games.len() < BATCH || !expired.iter().any(|expired| matches!(expired, Ok(true))) {
                break;
            }
        }
    }
}

async fn expire(service: &Service, id: GameId, idle_since: Timestamp) -> Result<bool> {
    let visit = service.load(&Pass::internal(id)).await?;
    if visit.game().updated_at() > idle_since {
        return Ok(false);
    }
    let mut draft = service.draft(visit.folded);
    draft.record(draft.game().expire()?)?;
    Ok(service.commit(draft).await?.is_some())
}
