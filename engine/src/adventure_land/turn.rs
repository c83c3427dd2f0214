//! A turn: its terrain cards, its moves, and then perhaps the end of the game.

use super::action::MUST_MOVE;
use super::cell::Cell;
use super::piece::Piece;
use super::{Action, AdventureLand, Log, Outcome, Phase};
use crate::refusal::WRONG_ACTION;
use crate::{Chance, Refusal, Ruleset, Seat, Turn};

pub(super) const CARDS_PER_TURN: u8 = 2;
pub(super) const MOVES_PER_TURN: u8 = 2;

impl AdventureLand {
    pub(super) fn play(
        &mut self,
        seat: Seat,
        action: Action,
        chance: &mut Chance,
        log: &mut Log,
    ) -> Result<(), Refusal> {
        match (self.phase, action) {
            (Phase::Fight(fight), _) => self.play_fight_action(fight, action, chance, log)?,
            (Phase::Turn, Action::Move { from, to }) => {
                let party = self.check_move(seat, from, to)?;
                self.moves_left -= 1;
                self.make_move(seat, party, to, log);
            }
            (Phase::Turn, Action::EndTurn {}) => match self.ruleset {
                Ruleset::House => refuse!(MUST_MOVE, "under `house` you must move while you can"),
                Ruleset::Rulebook => self.pass_moves(true, log),
            },
            _ => refuse!(WRONG_ACTION, "no fight is under way: the turn calls for a `move`"),
        }
        self.advance(chance, log);
        Ok(())
    }

    /// Plays on until someone has a decision to make, in this turn or a later one.
    pub(super) fn advance(&mut self, chance: &mut Chance, log: &mut Log) {
        while matches!(self.phase, Phase::Turn) {
            if self.cards_left > 0 {
                self.turn_card(chance, log);
            } else if self.moves_left == 0 {
                self.end_turn(log);
            } else if self.can_move(self.turn.seat) {
                return;
            } else {
                self.pass_moves(false, log);
            }
        }
    }

    fn pass_moves(&mut self, by_choice: bool, log: &mut Log) {
        let moves = std::mem::take(&mut self.moves_left);
        log.push(Outcome::MovesPassed { seat: self.turn.seat, moves, by_choice });
    }

    fn end_turn(&mut self, log: &mut Log) {
        for seat in self.all_seats() {
            let player = &mut self.players[seat];
            if !player.out && player.parties.iter().all(|party| party.at == Cell::CORNER.into()) {
                player.out = true;
                log.push(Outcome::SeatOut { seat });
            }
        }
        // A seat that is out has no move, so if any seat can move, there is one to play next.
        let mut later = self.turn.seat.after(1, self.seats).round(self.seats);
        let next = later.find(|&seat| !self.players[seat].out);
        match next.filter(|_| self.all_seats().any(|seat| self.can_move(seat))) {
            None => self.phase = Phase::Over { ending: "no_moves" },
            Some(seat) if self.supplies_are_empty() && self.opens_a_round(seat) => {
                self.phase = Phase::Over { ending: "supplies" };
            }
            Some(seat) => self.begin_turn(seat, log),
        }
    }

    pub(super) fn begin_turn(&mut self, seat: Seat, log: &mut Log) {
        self.turn = Turn { number: self.turn.number + 1, seat };
        (self.cards_left, self.moves_left) = (CARDS_PER_TURN, MOVES_PER_TURN);
        log.turn_started(self.turn);
    }

    fn supplies_are_empty(&self) -> bool {
        self.supply(Piece::Companion) == 0 && self.supply(Piece::Sword) == 0
    }

    /// Whether a turn of `next`, after the one under way, would belong to a new round.
    pub(super) fn opens_a_round(&self, next: Seat) -> bool {
        let place = |seat| self.first_seat.round(self.seats).position(|other| other == seat);
        place(next) <= place(self.turn.seat)
    }
}
