//! Plays the bots' seats, one decision to a job, on threads that yield to everything else.

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{By, Game, GameId};

use super::Games;
use crate::error::Result;
use crate::jobs::{Next, Worker};
use crate::random::random;
use crate::threads::{ThreadPool, cores};

/// Games of bots alone queue and think apart, so that no number of them keeps a person waiting.
const WITH_PEOPLE: &str = "bot";
const ALONE: &str = "bots_alone";

/// The kind of job that `game` needs, if it waits on a bot.
pub(super) fn kind_of_job(game: &Game) -> Option<&'static str> {
    game.waiting_on().iter().find_map(|seat| game.bot_at(seat))?;
    let with_people = game.places().any(|(_, place)| place.holder.player().is_some());
    Some(if with_people { WITH_PEOPLE } else { ALONE })
}

impl Games {
    pub(super) fn start_bots(self: &Arc<Self>) -> anyhow::Result<()> {
        for (kind, jobs_per_core, niceness) in [(WITH_PEOPLE, 8, 5), (ALONE, 2, 12)] {
            let worker = Worker {
                kind,
                at_once: cores() * jobs_per_core,
                // One host's bots leave threads free for everyone else's.
                for_one_owner: cores().div_ceil(2),
                lease: Duration::from_secs(5),
                poll: Duration::from_secs(1),
            };
            let threads = Arc::new(ThreadPool::new(kind, niceness)?);
            let (games, clock) = (Arc::clone(self), Arc::clone(&self.clock));
            self.jobs.spawn(
                worker,
                move || clock.now(),
                move |job| Arc::clone(&games).play_bot(job.subject.into(), Arc::clone(&threads)),
            );
        }
        Ok(())
    }

    async fn play_bot(self: Arc<Self>, id: GameId, threads: Arc<ThreadPool>) -> Result<Next> {
        let Some(loaded) = self.load_if_whole(id, None).await? else { return Ok(Next::Done) };
        let game = &loaded.game;
        let turn = |seat| Some((seat, game.bot_at(seat)?, game.perspective(seat, random())?));
        let Some((seat, bot, perspective)) = game.waiting_on().iter().find_map(turn) else {
            return Ok(Next::Done);
        };
        let action = threads.run(move || bot.choose(perspective)).await?;
        let mut pending = self.begin(loaded);
        pending.record(pending.game().act(seat, By::Bot, action, None)?)?;
        self.commit_job(pending, self.clock.now()).await
    }
}
