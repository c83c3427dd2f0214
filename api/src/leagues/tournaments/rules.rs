//! A tournament, and what each request and each result does to it. Nothing here is stored or sent.

use fogwood_engine::{Game, GameId, PlayerId, Status, Timestamp, TournamentId};
use serde::Deserialize;
use uuid::Uuid;

use super::settings::Settings;
use super::{TournamentFormat, pairing};
use crate::error::{Code, Error, Result};
use crate::random::random;

#[derive(Clone, PartialEq)]
pub struct Tournament {
    pub id: TournamentId,
    pub host: PlayerId,
    pub settings: Settings,
    pub invite: String,
    pub status: Status,
    /// The latest that has been paired, from 1.
    pub round: u16,
    pub version: u32,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// In order of joining. While it is open, those who have left stay here as withdrawn, so that
    /// they can repeat the request.
    pub(super) entrants: Vec<Entrant>,
    /// In the order in which they were made.
    pub pairings: Vec<Pairing>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Entrant {
    #[serde(rename = "player_id")]
    pub player: PlayerId,
    pub(super) lot: i32,
    pub withdrawn: bool,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Pairing {
    #[serde(rename = "game_id")]
    pub game: GameId,
    pub round: u16,
    /// By seat.
    pub players: Vec<PlayerId>,
    /// Of the whole round.
    pub byes: Vec<PlayerId>,
    /// `Open` until the game is known to exist.
    pub status: Status,
    /// By seat. Empty unless the game has finished.
    pub ranks: Vec<u8>,
}

impl Tournament {
    /// Those who take part, or did so until they withdrew.
    pub fn players(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| !entrant.withdrawn || self.round > 0)
    }

    pub(super) fn active(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants.iter().filter(|entrant| !entrant.withdrawn)
    }

    pub(super) fn is_active(&self, player: PlayerId) -> bool {
        self.active().any(|entrant| entrant.player == player)
    }

    /// Whether `player` hosts it, or has joined it.
    pub fn involves(&self, player: PlayerId) -> bool {
        self.host == player || self.entrants.iter().any(|entrant| entrant.player == player)
    }

    /// Whether nothing more will happen in it. Rated games play on in one that was aborted.
    pub fn is_settled(&self) -> bool {
        self.status.is_over() && self.pairings.iter().all(|pairing| pairing.status.is_over())
    }

    pub(super) fn seats(&self) -> usize {
        self.settings.game.seats.into()
    }

    /// `eligibility` is the result of checking the player's account and rating.
    pub(super) fn join(&mut self, player: PlayerId, eligibility: Result<()>) -> Result<()> {
        if self.is_active(player) {
            return Ok(());
        }
        self.require_not_over()?;
        if self.status != Status::Open {
            return Err(Code::TOURNAMENT_STARTED.because("the tournament has started"));
        }
        eligibility?;
        let most = self.settings.format.most_players();
        if self.active().count() >= most {
            return Err(
                Code::TOURNAMENT_FULL.because(format!("it has {most} players, which is the most"))
            );
        }
        if self.entrants.len() >= 2 * most {
            self.forget_leavers();
        }
        match self.entrants.iter_mut().find(|entrant| entrant.player == player) {
            Some(returning) => returning.withdrawn = false,
            None => self.entrants.push(Entrant {
                player,
                lot: i32::from_ne_bytes(random()),
                withdrawn: false,
            }),
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, caller: PlayerId, player: PlayerId) -> Result<()> {
        if caller != player {
            self.require_host(caller, "withdraw another player")?;
        }
        let Some(at) = self.entrants.iter().position(|entrant| entrant.player == player) else {
            return Err(
                Code::NOT_ENTERED.because(format!("player {player} is not in this tournament"))
            );
        };
        if !self.entrants[at].withdrawn {
            self.require_not_over()?;
            self.entrants[at].withdrawn = true;
        }
        Ok(())
    }

    pub(super) fn start(&mut self, caller: PlayerId) -> Result<()> {
        self.require_host(caller, "start the tournament")?;
        if self.round > 0 && self.status != Status::Aborted {
            return Ok(());
        }
        self.require_not_over()?;
        let (players, seats) = (self.active().count(), self.seats());
        if players < seats {
            let detail =
                format!("a game has {seats} seats, and the number of players is {players}");
            return Err(Code::TOO_FEW_PLAYERS.because(detail));
        }
        self.forget_leavers();
        self.status = Status::Playing;
        self.pair_round();
        Ok(())
    }

    pub(super) fn abort(&mut self, caller: PlayerId) -> Result<()> {
        self.require_host(caller, "abort the tournament")?;
        if self.status == Status::Open {
            self.forget_leavers();
        }
        if self.status != Status::Aborted {
            self.require_not_over()?;
            self.status = Status::Aborted;
        }
        Ok(())
    }

    /// Notes how one of its games stands. The end of a round pairs the next, or ends the tournament.
    pub(super) fn record(&mut self, GameResult { game, status, ranks }: GameResult) {
        let Some(pairing) = self.pairings.iter_mut().find(|it| it.game == game) else { return };
        // News that a game is in play can be older than news of its end.
        if status.is_over() || pairing.status == Status::Open {
            (pairing.status, pairing.ranks) = (status, ranks);
        }
        if self.status != Status::Playing || self.pairings.iter().any(|it| !it.status.is_over()) {
            return;
        }
        if self.round < self.settings.rounds && self.active().count() >= self.seats() {
            self.pair_round();
        } else {
            self.status = Status::Finished;
        }
    }

    fn pair_round(&mut self) {
        let (tables, byes) = match self.settings.format {
            TournamentFormat::RoundRobin => {
                (pairing::round_robin(&self.ranked(), self.seats()), vec![])
            }
            TournamentFormat::Swiss => {
                let rounds_left = usize::from(self.settings.rounds - self.round);
                pairing::swiss(&self.ranked(), self.seats(), &self.pairings, rounds_left)
            }
        };
        self.round += 1;
        self.pairings.extend(tables.into_iter().map(|players| Pairing {
            game: Uuid::now_v7().into(),
            round: self.round,
            players,
            byes: byes.clone(),
            status: Status::Open,
            ranks: Vec::new(),
        }));
    }

    /// Those who are still in it, by rank and then by lot.
    fn ranked(&self) -> Vec<PlayerId> {
        let (standings, mut active) = (self.standings(), Vec::from_iter(self.active()));
        active.sort_by_cached_key(|entrant| {
            (standings.iter().find(|it| it.player == entrant.player).map(|it| it.rank), entrant.lot)
        });
        active.into_iter().map(|entrant| entrant.player).collect()
    }

    fn forget_leavers(&mut self) {
        self.entrants.retain(|entrant| !entrant.withdrawn);
    }

    fn require_host(&self, caller: PlayerId, what: &str) -> Result<()> {
        if caller == self.host { Ok(()) } else { Err(Error::not_host(what)) }
    }

    fn require_not_over(&self) -> Result<()> {
        match self.status {
            Status::Finished => Err(Code::TOURNAMENT_OVER.because("the tournament has finished")),
            Status::Aborted => Err(Code::TOURNAMENT_OVER.because("the tournament was aborted")),
            Status::Open | Status::Playing => Ok(()),
        }
    }
}

/// How a game stands.
#[derive(Clone)]
pub(super) struct GameResult {
    game: GameId,
    status: Status,
    ranks: Vec<u8>,
}

impl GameResult {
    pub fn of(game: &Game) -> Self {
        let ranks = game.results().into_iter().flatten().map(|result| result.rank).collect();
        Self { game: game.id(), status: game.status(), ranks }
    }

    /// For a game whose log cannot be read.
    pub fn unranked(game: GameId, status: Status) -> Self {
        Self { game, status, ranks: Vec::new() }
    }
}
