//! What happens in a tournament unasked: its games are created, forfeited, aborted and recorded.

use std::sync::Arc;
use std::time::Duration;

use fogwood_engine::{Game, GameId, Status, Timestamp, TournamentId};
use futures_util::{StreamExt, stream};
use uuid::Uuid;

use super::rules::GameResult;
use super::{Pairing, Tournament, Tournaments};
use crate::error::{Code, Result};
use crate::jobs::{Job, NewJob, Next, Worker};

const SLOT: Uuid = Uuid::from_bytes(*b"for a tournament");
/// The payload of a job whose subject is a game. Any other's is a tournament.
const GAME_ENDED: &str = "game_ended";
/// Each job holds a connection of the main pool, so these leave some for requests.
const WORKER: Worker = Worker {
    kind: "tournament",
    at_once: 3,
    for_one_owner: 1,
    lease: Duration::from_secs(5),
    poll: Duration::from_secs(1),
};
/// Their appends share commits.
const GAMES_AT_ONCE: usize = 16;

fn job(subject: Uuid, id: TournamentId, payload: &str, due_at: Timestamp) -> NewJob {
    let (kind, payload, due_at) = (WORKER.kind.to_owned(), payload.to_owned(), due_at.into());
    NewJob { subject, slot: SLOT, kind, owner: id.uuid(), payload, due_at, ready: true }
}

pub fn job_after(game: &Game) -> Option<NewJob> {
    let round = game.created().tournament.as_ref().filter(|_| game.status().is_over())?;
    Some(job(game.id().uuid(), round.id, GAME_ENDED, game.updated_at()))
}

/// The job that a change needs, if it has games to create, to forfeit or to abort.
pub(super) fn reconcile_job(old: &Tournament, new: &Tournament) -> Option<NewJob> {
    let aborted = new.status == Status::Aborted && old.status != new.status;
    let needed =
        new.round > old.round || (new.round > 0 && (aborted || new.entrants != old.entrants));
    needed.then(|| job(new.id.uuid(), new.id, "", old.updated_at))
}

impl Tournaments {
    pub fn start_worker(self: &Arc<Self>) {
        let (tournaments, clock) = (Arc::clone(self), Arc::clone(&self.games.clock));
        self.jobs.spawn(WORKER, move || clock.now(), move |job| Arc::clone(&tournaments).run(job));
    }

    async fn run(self: Arc<Self>, job: Job) -> Result<Next> {
        if job.payload == GAME_ENDED {
            self.record(&self.games.load(job.subject.into()).await?.game).await?;
        } else {
            self.reconcile(job.subject.into()).await?;
        }
        Ok(Next::Done)
    }

    /// Notes how a game stands, if it is a tournament's.
    pub async fn record(&self, game: &Game) -> Result<()> {
        match &game.created().tournament {
            Some(round) => self.record_all(round.id, vec![GameResult::of(game)]).await,
            None => Ok(()),
        }
    }

    /// Counts a damaged game as aborted, so that its tournament can go on.
    pub async fn record_as_aborted(&self, game: GameId) -> Result<()> {
        let Some(id) = self.of_game(game).await? else { return Ok(()) };
        let abort = move |tournament: &mut Tournament| {
            if tournament.pairings.iter().any(|it| it.game == game && !it.status.is_over()) {
                tournament.record(GameResult::unranked(game, Status::Aborted));
            }
            Ok(())
        };
        self.change(id, None, abort).await
    }

    async fn record_all(&self, id: TournamentId, outcomes: Vec<GameResult>) -> Result<()> {
        let record = |tournament: &mut Tournament| {
            outcomes.into_iter().for_each(|outcome| tournament.record(outcome));
            Ok(())
        };
        self.change(id, None, record).await
    }

    /// Brings the tournament's games into line with it. Any number of these can run at once.
    pub(super) async fn reconcile(&self, id: TournamentId) -> Result<()> {
        let tournament = self.load(id).await?;
        let needs_work = |pairing: &&Pairing| match pairing.status {
            Status::Open => true,
            Status::Playing => {
                tournament.status == Status::Aborted
                    || pairing.players.iter().any(|&player| !tournament.is_active(player))
            }
            Status::Finished | Status::Aborted => false,
        };
        let due = tournament.pairings.iter().filter(needs_work);
        let work = Vec::from_iter(due.map(|pairing| self.reconcile_game(&tournament, pairing)));
        // A game that fails must not cut the others short.
        let results: Vec<_> = stream::iter(work).buffered(GAMES_AT_ONCE).collect().await;
        let outcomes = Vec::from_iter(results.iter().flatten().cloned());
        if !outcomes.is_empty() {
            self.record_all(id, outcomes).await?;
        }
        results.into_iter().try_for_each(|result| result.map(drop))
    }

    async fn reconcile_game(
        &self,
        tournament: &Tournament,
        pairing: &Pairing,
    ) -> Result<GameResult> {
        let Pairing { game: id, ref players, .. } = *pairing;
        let reconcile = async {
            if pairing.status == Status::Open {
                let new = tournament.settings.game.new_game(tournament.id, pairing)?;
                self.games.create_if_missing(id, tournament.host, new, &tournament.invite).await?;
            }
            if tournament.status == Status::Aborted {
                self.games.abort_for_host(id).await?;
            }
            for &player in players.iter().filter(|&&player| !tournament.is_active(player)) {
                self.games.withdraw(id, player).await?;
            }
            self.games.load(id).await
        };
        match reconcile.await {
            Ok(loaded) => Ok(GameResult::of(&loaded.game)),
            // It waits for the operator, and must not hold up the others.
            Err(error) if error.is(Code::LOG_DAMAGED) => {
                Ok(GameResult::unranked(id, Status::Playing))
            }
            Err(error) => Err(error),
        }
    }
}
