//! What the seats have been shown of the hidden Adventure cards. No rule depends on it.

use super::Dragonwood;
use super::card::{Card, Cards};
use super::view::Clue;
use crate::seat::PerSeat;
use crate::{Seat, Viewer};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Memory {
    /// The discards that last became the deck.
    pub reshuffled: Cards,
    /// The cards in hands that all saw in a missed attempt.
    shown: Cards,
    /// Those of `shown` that no wind storm can have moved since.
    placed: Cards,
    /// For each seat, the cards of other hands whose holder it knows, beside `placed`.
    recalled: PerSeat<Cards>,
}

impl Memory {
    /// The memory that gives a view these fields, if any does.
    pub fn new(reshuffled: Cards, clues: &[Clue]) -> Self {
        let mut memory = Self { reshuffled: reshuffled & Cards::NUMBERED, ..Self::default() };
        for &Clue { card, holder, known_to } in clues {
            match (holder, known_to) {
                (_, Some(seat)) => memory.recalled[seat] = memory.recalled[seat] | card,
                (Some(_), None) => memory.show(card.into()),
                (None, None) => memory.shown = memory.shown | card,
            }
        }
        memory
    }

    pub fn show(&mut self, cards: Cards) {
        (self.shown, self.placed) = (self.shown | cards, self.placed | cards);
        self.recalled.0 = self.recalled.0.map(|recalled| recalled - cards);
    }

    pub fn discard(&mut self, cards: Cards) {
        (self.shown, self.placed) = (self.shown - cards, self.placed - cards);
        self.recalled.0 = self.recalled.0.map(|recalled| recalled - cards);
    }

    /// Notes a gift, from a hand that is left with `kept`. Only its two seats know which card moved.
    pub fn pass(&mut self, giver: Seat, receiver: Seat, gift: Card, kept: Cards) {
        self.recalled[giver] = self.recalled[giver] | gift;
        self.recalled[receiver] = self.recalled[receiver] | self.placed & kept;
        self.placed = self.placed - kept - gift;
    }

    /// Forgets what other seats know and `viewer` does not.
    pub fn keep_only(&mut self, viewer: Viewer) {
        self.recalled = PerSeat::from_fn(|seat| self.recalled_by(seat, viewer));
    }

    /// The cards whose holder some seat knows, beside its own.
    pub fn located(&self) -> Cards {
        self.recalled.0.into_iter().fold(self.placed, |all, recalled| all | recalled)
    }

    /// The cards of other hands whose holder `seat` knows.
    pub fn located_by(&self, seat: Seat) -> Cards {
        self.placed | self.recalled[seat]
    }

    /// The cards that all know not to be in the deck, beside the discards.
    pub fn out_of_deck(&self) -> Cards {
        if self.reshuffled.is_empty() {
            self.shown
        } else {
            (Cards::NUMBERED - self.reshuffled) | self.shown
        }
    }

    fn recalled_by(&self, seat: Seat, viewer: Viewer) -> Cards {
        if viewer.knows(seat) { self.recalled[seat] } else { Cards::NONE }
    }
}

impl Dragonwood {
    /// First what everyone knows, and then each seat's own clues, in card order.
    pub(super) fn clues(&self, viewer: Viewer) -> Vec<Clue> {
        let Memory { shown, placed, .. } = self.memory;
        let holder = |card| self.all_seats().find(|&seat| self.players[seat].hand.has(card));
        let public = shown.iter().map(|card| Clue {
            card,
            holder: holder(card).filter(|_| placed.has(card)),
            known_to: None,
        });
        let private = self.all_seats().flat_map(|seat| {
            let cards = self.memory.recalled_by(seat, viewer).iter();
            cards.map(move |card| Clue { card, holder: holder(card), known_to: Some(seat) })
        });
        public.chain(private).collect()
    }
}
