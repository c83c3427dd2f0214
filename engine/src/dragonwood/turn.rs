//! A turn: the actions, the discards that they can call for, and the end of the game.

use super::action::{CARD_NOT_IN_HAND, DUPLICATE_CARD};
use super::capture::Attempt;
use super::card::Cards;
use super::outcome::DiscardReason;
use super::{Action, Dragonwood, Log, Outcome, Phase};
use crate::refusal::WRONG_ACTION;
use crate::{Chance, Refusal, Ruleset, Seat, Seats, Turn};

/// Keeps endless reloading from holding a game open.
pub(super) const TURN_CAP: u16 = 1000;

impl Dragonwood {
    pub(super) fn play(
        &mut self,
        seat: Seat,
        action: Action,
        chance: &mut Chance,
        log: &mut Log,
    ) -> Result<(), Refusal> {
        let (seats_to_discard, reason) = match (self.phase, action) {
            (Phase::Turn, Action::Reload {}) => {
                self.draw_cards(seat, 1, chance, log);
                (self.seats_holding_more_than(self.version.hand_limit), DiscardReason::HandLimit)
            }
            (Phase::Turn, Action::Capture { target, attack, cards, spend }) => {
                if cards.repeated || spend.repeated {
                    refuse!(DUPLICATE_CARD, "each card can be named once in `cards` and in `use`");
                }
                let attempt = Attempt { target, attack, cards: cards.set, spend: spend.set };
                self.check(seat, attempt)?;
                let hit = self.attempt(seat, attempt, chance, log);
                let pays = !hit && !self.players[seat].hand.is_empty();
                (if pays { seat.into() } else { Seats::NONE }, DiscardReason::Miss)
            }
            (Phase::Discard { seats, reason }, Action::Discard { card }) => {
                self.require_in_hand(seat, card.into())?;
                self.put_on_discard_pile(seat, card.into());
                log.push(Outcome::CardDiscarded { seat, card, reason });
                let again = reason == DiscardReason::HandLimit
                    && self.players[seat].hand.len() > self.version.hand_limit;
                (if again { seats } else { seats.without(seat) }, reason)
            }
            (Phase::Give { seats, picks }, Action::Give { card: Some(card) }) => {
                self.require_in_hand(seat, card.into())?;
                self.pick_gift(seat, card, seats, picks, chance, log);
                return Ok(());
            }
            (Phase::Discard { .. }, _) => refuse!(WRONG_ACTION, "you must `discard` a card now"),
            (Phase::Give { .. }, _) => {
                refuse!(WRONG_ACTION, "you must `give` a card to the wind storm now")
            }
            _ => refuse!(WRONG_ACTION, "a turn is a `reload` or a `capture`"),
        };
        if seats_to_discard.is_empty() {
            self.refill_and_end_turn(chance, log);
        } else {
            self.phase = Phase::Discard { seats: seats_to_discard, reason };
        }
        Ok(())
    }

    pub(super) fn require_in_hand(&self, seat: Seat, cards: Cards) -> Result<(), Refusal> {
        match (cards - self.players[seat].hand).first() {
            Some(card) => refuse!(CARD_NOT_IN_HAND, about card, "{card} is not in your hand"),
            None => Ok(()),
        }
    }

    /// Plays on until someone has a decision to make, in this turn or the next.
    pub(super) fn refill_and_end_turn(&mut self, chance: &mut Chance, log: &mut Log) {
        if self.both_dragons_captured() {
            self.phase = Phase::Over { ending: "dragons" };
        } else if let Some(decisions) = self.refill(chance, log) {
            self.phase = decisions;
        } else if let Some(ending) = self.ending_after_turn() {
            self.phase = Phase::Over { ending };
        } else {
            // Set-up is not a turn, so the first seat still plays turn 1.
            let steps = u8::from(self.turn.number > 0);
            let seat = self.turn.seat.after(steps, self.seats);
            self.turn = Turn { number: self.turn.number + 1, seat };
            self.phase = Phase::Turn;
            log.turn_started(self.turn);
        }
    }

    pub(super) fn both_dragons_captured(&self) -> bool {
        // Only a capture leaves a gap in the Landscape, so skip the count if there is none.
        !self.landscape.is_full()
            && self
                .players
                .0
                .iter()
                .flat_map(|player| &player.creatures)
                .filter(|card| card.is_dragon())
                .count()
                == 2
    }

    fn ending_after_turn(&self) -> Option<&'static str> {
        if self.ruleset == Ruleset::House && self.wood_deck.is_empty() {
            Some("deck")
        } else if self.last_turn == Some(self.turn.number) {
            Some("passes")
        } else {
            (self.turn.number == TURN_CAP).then_some("turn_cap")
        }
    }
}
