//! Dealing again what a viewer cannot see. Hidden cards are sorted before the shuffle, so that the
//! new deal does not depend on the old one.

use super::card::{Card, Cards};
use super::drawing::{AdventureCards, in_card_order};
use super::setup::WoodCards;
use super::wood::WoodCard;
use super::{Dragonwood, Phase};
use crate::pile::Pile;
use crate::{Ruleset, Stream, Viewer};

impl Dragonwood {
    pub(super) fn redeal_adventure_cards(&mut self, viewer: Viewer, rng: &mut Stream) {
        let others = self.all_seats().filter(|&seat| !viewer.knows(seat));
        let in_deck: Cards = self.adventure_deck.iter().collect();
        let hidden = others
            .clone()
            .fold(in_deck & Cards::NUMBERED, |all, seat| all | self.players[seat].hand);
        let mut cards: AdventureCards = hidden.iter().collect();
        rng.shuffle(&mut cards);

        let mut rest = cards.as_slice();
        for seat in others {
            let hand;
            (hand, rest) = rest.split_at(self.players[seat].hand.len().into());
            self.players[seat].hand = hand.iter().copied().collect();
            if let Phase::Give { picks, .. } = &mut self.phase {
                picks[seat] = picks[seat].and(hand.first().copied());
            }
        }
        // A ladybug is never in a hand.
        let ladybugs = self.adventure_deck.iter().filter(|&card| card == Card::LADYBUG).count();
        let mut deck: AdventureCards =
            in_card_order(rest.iter().copied().collect(), ladybugs as u8).collect();
        rng.shuffle(&mut deck);
        self.adventure_deck = Pile::new(&deck);
    }

    /// Keeps what all know of a `rulebook` deck: the dragons are in its lower part, and the events
    /// that were set aside are in its upper part.
    pub(super) fn redeal_wood_deck(&mut self, rng: &mut Stream) {
        let mut hidden: WoodCards = self.wood_deck.iter().chain(self.boxed.iter()).collect();
        hidden.sort_unstable();
        let (mut upper, mut lower, mut free) =
            (WoodCards::new(), WoodCards::new(), WoodCards::new());
        for card in hidden {
            let buried = self.ruleset == Ruleset::Rulebook && WoodCard::is_dragon(card);
            match (buried, self.set_aside.contains(&card)) {
                (true, _) => lower.push(card),
                (_, true) => upper.push(card),
                _ => free.push(card),
            }
        }
        rng.shuffle(&mut free);
        let lower_size = self.lower_part.min(self.wood_deck.len());
        let upper_size = self.wood_deck.len() - lower_size;
        for (part, size) in [(&mut upper, upper_size), (&mut lower, lower_size)] {
            part.extend(free.drain(..usize::from(size) - part.len()));
            rng.shuffle(part);
        }
        upper.extend_from_slice(&lower);
        self.wood_deck = Pile::new(&upper);
        self.boxed = Pile::new(&free);
    }
}
