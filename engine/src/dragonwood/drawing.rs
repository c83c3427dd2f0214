//! Drawing Adventure cards: ladybugs, reshuffles and passes.

use tinyvec::ArrayVec;

use super::card::{Card, Cards};
use super::{Dragonwood, Log, Outcome};
use crate::pile::Pile;
use crate::{Chance, Seat};

pub(super) type AdventureCards = ArrayVec<[Card; 64]>;

/// `cards` and then `ladybugs` ladybugs, in card order.
pub(super) fn in_card_order(cards: Cards, ladybugs: u8) -> impl Iterator<Item = Card> {
    cards.iter().chain(std::iter::repeat_n(Card::LADYBUG, ladybugs.into()))
}

impl Dragonwood {
    /// Draws in play, where a ladybug is replaced by two cards.
    pub(super) fn draw_cards(&mut self, seat: Seat, owed: u8, chance: &mut Chance, log: &mut Log) {
        self.deal(seat, owed, 2, chance, log);
    }

    pub(super) fn deal(
        &mut self,
        seat: Seat,
        mut owed: u8,
        replacements: u8,
        chance: &mut Chance,
        log: &mut Log,
    ) {
        while owed > 0 {
            if self.adventure_deck.is_empty() {
                self.memory.reshuffled = self.discards;
                self.shuffle_discards(chance);
                log.push(Outcome::DiscardsShuffled { size: self.adventure_deck.len() });
            }
            // The hand limit keeps a third of the cards out of all hands, so there is always one.
            let Some(card) = self.adventure_deck.take() else { return };
            owed -= 1;
            if card == Card::LADYBUG {
                self.discarded_ladybugs += 1;
                owed += replacements;
                log.push(Outcome::LadybugDrawn { seat, replacements });
            } else {
                self.players[seat].hand = self.players[seat].hand | card;
                log.push(Outcome::CardDrawn { seat, card: Some(card) });
            }
            if self.adventure_deck.is_empty() {
                self.end_pass(log);
            }
        }
    }

    pub(super) fn shuffle_discards(&mut self, chance: &mut Chance) {
        let mut cards: AdventureCards =
            in_card_order(self.discards, self.discarded_ladybugs).collect();
        chance.shuffle(&mut cards);
        self.adventure_deck = Pile::new(&cards);
        (self.discards, self.discarded_ladybugs) = (Cards::NONE, 0);
    }

    pub(super) fn put_on_discard_pile(&mut self, seat: Seat, cards: Cards) {
        self.players[seat].hand = self.players[seat].hand - cards;
        self.discards = self.discards | cards;
        self.memory.discard(cards);
    }

    fn end_pass(&mut self, log: &mut Log) {
        self.passes += 1;
        log.push(Outcome::PassEnded { passes: self.passes });
        if self.options.deck_passes.map(u16::from) == Some(self.passes) {
            let last_turn = self.turn.number + u16::from(self.seats);
            self.last_turn = Some(last_turn);
            log.push(Outcome::LastRoundAnnounced { last_turn });
        }
    }
}
