//! Dealing again what a viewer cannot see. Hidden cards are sorted before the shuffle, so that the
//! new deal does not depend on the old one.
//!
//! A fork is dealt like this, so it is a stable encoding, specified in `docs/rules/chance.md`.

use super::card::{Card, Cards};
use super::drawing::{AdventureCards, in_card_order};
use super::setup::WoodCards;
use super::wood::WoodCard;
use super::{Dragonwood, Phase};
use crate::pile::Pile;
use crate::{Ruleset, Stream, Viewer};

impl Dragonwood {
    pub(super) fn redeal_adventure_cards(&mut self, viewer: Viewer, rng: &mut Stream) {
        self.memory.keep_only(viewer);
        let others = self.all_seats().filter(|&seat| !viewer.knows(seat));
        let located = self.memory.located();
        let held =
            others.clone().fold(Cards::NONE, |all, seat| all | self.players[seat].hand) - located;
        let hidden = held | self.adventure_deck.iter().collect::<Cards>() & Cards::NUMBERED;
        let surely_held = hidden & self.memory.out_of_deck();
        let mut free: AdventureCards = (hidden - surely_held).iter().collect();
        rng.shuffle(&mut free);
        let (drawn, rest) = free.split_at((held.len() - surely_held.len()).into());
        let mut cards: AdventureCards = surely_held.iter().chain(drawn.iter().copied()).collect();
        rng.shuffle(&mut cards);

        let mut cards = cards.into_iter();
        for seat in others {
            let hand = &mut self.players[seat].hand;
            let dealt: Cards = cards.by_ref().take((*hand - located).len().into()).collect();
            *hand = *hand & located | dealt;
            if let Phase::Give { picks, .. } = &mut self.phase
                && picks[seat].is_some()
            {
                picks[seat] = hand.iter().nth(rng.below(hand.len().into()) as usize);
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
