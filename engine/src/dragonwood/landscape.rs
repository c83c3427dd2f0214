//! Refilling the Landscape, and the events that turn up on the way.

use super::card::Card;
use super::outcome::DiscardReason;
use super::wood::{Kind, WoodCard};
use super::{Dragonwood, Log, Outcome, Phase};
use crate::seat::PerSeat;
use crate::{Chance, Seat, Seats};

impl Dragonwood {
    /// Turns cards until the Landscape is full, the deck is empty, or an event calls for decisions.
    pub(super) fn refill(&mut self, chance: &mut Chance, log: &mut Log) -> Option<Phase> {
        while !self.landscape.is_full()
            && let Some(card) = self.wood_deck.take()
        {
            if card.kind() != Kind::Event {
                self.landscape.push(card);
                log.push(Outcome::CardRevealed { card });
                continue;
            }
            self.out_of_play.push(card);
            log.push(Outcome::EventRevealed { card });
            if let Some(decisions) = self.resolve(card, chance, log) {
                return Some(decisions);
            }
        }
        None
    }

    fn resolve(&mut self, event: WoodCard, chance: &mut Chance, log: &mut Log) -> Option<Phase> {
        let holding_more_than = |game: &Self, cards| {
            Some(game.seats_holding_more_than(cards)).filter(|seats| !seats.is_empty())
        };
        match event {
            WoodCard::SunnyDay => {
                for seat in self.turn.seat.round(self.seats) {
                    self.draw_cards(seat, 2, chance, log);
                }
                let seats = holding_more_than(self, self.version.hand_limit)?;
                Some(Phase::Discard { seats, reason: DiscardReason::HandLimit })
            }
            WoodCard::ThunderStorm => {
                let seats = holding_more_than(self, 0)?;
                Some(Phase::Discard { seats, reason: DiscardReason::ThunderStorm })
            }
            WoodCard::WindStorm => {
                Some(Phase::Give { seats: holding_more_than(self, 0)?, picks: PerSeat::default() })
            }
            _ => {
                self.sink_enhancements(log);
                None
            }
        }
    }

    fn sink_enhancements(&mut self, log: &mut Log) {
        for card in std::mem::take(&mut self.landscape) {
            if card.kind() == Kind::Enhancement {
                self.out_of_play.push(card);
                log.push(Outcome::CardSunk { card });
            } else {
                self.landscape.push(card);
            }
        }
    }

    /// Notes a pick for the wind storm. With the last one, every picked card moves.
    pub(super) fn pick_gift(
        &mut self,
        seat: Seat,
        card: Card,
        undecided: Seats,
        mut picks: PerSeat<Option<Card>>,
        chance: &mut Chance,
        log: &mut Log,
    ) {
        picks[seat] = Some(card);
        log.push(Outcome::GiftPicked { seat, card: Some(card) });
        let seats = undecided.without(seat);
        if !seats.is_empty() {
            self.phase = Phase::Give { seats, picks };
            return;
        }
        for giver in self.all_seats() {
            let Some(card) = picks[giver] else { continue };
            let receiver = giver.after(self.seats - 1, self.seats);
            self.players[giver].hand = self.players[giver].hand - card;
            self.memory.pass(giver, receiver, card, self.players[giver].hand);
            self.players[receiver].hand = self.players[receiver].hand | card;
            log.push(Outcome::GiftPassed { seat: giver, receiver, card: Some(card) });
        }
        self.refill_and_end_turn(chance, log);
    }
}
