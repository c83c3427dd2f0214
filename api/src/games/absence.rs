//! What a player can do about another who keeps them waiting: nudge them, and at last claim.

use std::sync::Arc;

use fogwood_engine::{Game, GameId, PlayerId, Silence, Timestamp};

use super::clock::Span;
use super::{Clock, Games, IdempotencyKey, LoadedGame, PendingAppend};
use crate::error::{Code, Result};
use crate::jobs::NewJob;

const HOUR_MS: i64 = 60 * 60 * 1000;
const NUDGE_EVERY_MS: i64 = 24 * HOUR_MS;

impl LoadedGame {
    /// When `player` may nudge those who keep them waiting in `then`, which is this game at some event.
    pub fn nudge_time(&self, then: &Game, player: PlayerId) -> Option<Timestamp> {
        let since = then.silences(player).ok()?.first()?.since;
        Some(since).max(self.next_nudge(player))
    }

    pub fn last_nudge(&self, player: PlayerId) -> Option<Timestamp> {
        self.side.of(player)?.nudged_at
    }

    fn next_nudge(&self, player: PlayerId) -> Option<Timestamp> {
        Some(self.last_nudge(player)?.plus(NUDGE_EVERY_MS))
    }
}

impl PendingAppend {
    /// Notes a nudge by `player`. Of the `notices` that were made for each other player, it queues
    /// those for the ones who are waited on.
    pub fn nudge(&mut self, player: PlayerId, notices: &[(PlayerId, Vec<NewJob>)]) -> Result<()> {
        let silences = self.game().silences(player)?;
        if let Some(next) = self.after.next_nudge(player).filter(|&next| next > self.now) {
            let detail = format!("you can nudge once a day in a game, and next at {next}");
            return Err(Code::ALREADY_NUDGED.because(detail));
        }
        self.after.side.of_mut(player).nudged_at = Some(self.now);
        let due = notices.iter().filter(|(to, _)| silences.iter().any(|it| it.player == *to));
        self.jobs.extend(due.flat_map(|(_, jobs)| jobs).cloned());
        Ok(())
    }
}

impl Clock {
    /// When `player` may claim, counting the downtime that had ended by `as_of`.
    pub fn claim_time(&self, game: &Game, player: PlayerId, as_of: Timestamp) -> Option<Timestamp> {
        let silences = game.silences(player).ok().filter(|_| game.settings().clock.is_none())?;
        Some(self.end_of_silence(silences.first()?, as_of, &[]))
    }

    /// Only whole hours of downtime put it off, so that a restart changes no game's view.
    fn end_of_silence(&self, silence: &Silence, as_of: Timestamp, stalls: &[Span]) -> Timestamp {
        let plain = silence.since.plus(Silence::CLAIM_AFTER_MS);
        let exact = self.after(silence.since, Silence::CLAIM_AFTER_MS, as_of, stalls);
        plain.plus((exact.millis() - plain.millis()) / HOUR_MS * HOUR_MS)
    }
}

impl Games {
    /// Has each seat resign that has kept `player` waiting for 30 days in which it could have moved.
    /// `body` is the result of reading the request's body.
    pub async fn claim(
        self: Arc<Self>,
        game: GameId,
        player: PlayerId,
        key: Option<IdempotencyKey>,
        body: Result<()>,
    ) -> Result<Arc<LoadedGame>> {
        let (stalls, clock) = (self.stalls(game).await?, Arc::clone(&self.clock));
        let decide = move |pending: &mut PendingAppend| {
            body.clone()?;
            // Downtime is known only up to the last pulse, so no later time may judge a silence.
            let now = clock.last_pulse();
            for (place, silence) in pending.game().silences(player)?.iter().enumerate() {
                let due = clock.end_of_silence(silence, now, &stalls);
                if place > 0 && (due > now || pending.game().status().is_over()) {
                    break;
                }
                // The engine judges the silence as it would stand without the time that was lost.
                let lost = due.millis() - silence.since.millis() - Silence::CLAIM_AFTER_MS;
                pending.record(pending.game().claim(player, silence.seat, now.plus(-lost))?)?;
            }
            Ok(())
        };
        self.write(game, (player, None), key, decide).await
    }
}
