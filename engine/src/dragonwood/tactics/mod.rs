//! How the bots play Dragonwood: an attempt is worth its odds of the prize, less the cards that it
//! should cost, and is made when that beats drawing another card.

mod hand;
mod worth;

use self::worth::Worth;
use super::capture::{Attempt, SPELL_CARDS};
use super::card::{Card, Cards};
use super::dice::MOST_DICE;
use super::sets::{Attack, Pattern};
use super::wood::{Enhancements, Kind, WoodCard};
use super::{Action, Dragonwood, Phase};
use crate::bots::{Shortlist, Tactics};
use crate::{Chance, Seat};

impl Tactics for Dragonwood {
    const HORIZON: u16 = 10;
    const BUDGET: u32 = 12_000;
    const DOUBT: f32 = 0.8;

    fn seats(&self) -> u8 {
        self.seats
    }

    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Action>) {
        let (worth, hand) = (Worth::new(self), self.players[seat].hand);
        let mut part_with = |action: fn(Card) -> Action| {
            hand.iter().for_each(|card| shortlist.offer(action(card), worth.hand(hand - card)));
        };
        match self.phase {
            Phase::Discard { .. } => part_with(|card| Action::Discard { card }),
            Phase::Give { .. } => part_with(|card| Action::Give { card: Some(card) }),
            Phase::Turn => {
                shortlist.offer(Action::Reload {}, worth.reload(hand, self.turn.number));
                self.rate_attacks(seat, &worth, shortlist);
                if self.options.dragon_spell {
                    self.rate_spells(seat, &worth, shortlist);
                }
            }
            Phase::Over { .. } => {}
        }
    }

    fn prospects(&self, seat: Seat) -> f32 {
        let (worth, player) = (Worth::new(self), &self.players[seat]);
        worth.creatures(&player.creatures)
            + worth.enhancements(player.enhancements)
            + worth.hand(player.hand)
    }

    fn try_out(&mut self, seat: Seat, action: Action, chance: &mut Chance) -> f32 {
        let Some(attempt) = Attempt::of(action) else {
            self.play_unlogged(seat, action, chance);
            return 0.0;
        };
        let (worth, before) = (Worth::new(self), self.players[seat]);
        let odds = self.throw(seat, attempt).odds() as f32;
        let cards = worth.hand(before.hand) - worth.hand(before.hand - attempt.cards);
        let stake = worth.prize(attempt.target) - cards + worth.card();
        self.play_unlogged(seat, action, chance);
        let after = &self.players[seat];
        let hit = after.creatures.len() > before.creatures.len()
            || !after.enhancements.without(before.enhancements).is_empty();
        (f32::from(u8::from(hit)) - odds) * stake
    }
}

impl Dragonwood {
    /// Offers, for each target, attack and number of dice, the set that the hand misses least.
    fn rate_attacks(&self, seat: Seat, worth: &Worth, shortlist: &mut impl Shortlist<Action>) {
        let player = &self.players[seat];
        for spend in [Enhancements::NONE].into_iter().chain(player.enhancements.ways_to_spend()) {
            let potion = spend.has(WoodCard::CharmedPotion);
            let spent = if spend.is_empty() { 0.0 } else { worth.enhancements(spend) };
            for attack in Attack::ORDINARY {
                let pattern = attack.pattern(self.ruleset);
                let longest = pattern.shape(player.hand).longest + u8::from(potion);
                for (place, &target) in self.landscape.iter().enumerate() {
                    let allowed = spend.is_empty() || target.kind() == Kind::Creature;
                    if !allowed || self.landscape[..place].contains(&target) {
                        continue;
                    }
                    let attempt = Attempt { target, attack, cards: Cards::NONE, spend };
                    let (mut throw, prize) = (self.throw(seat, attempt), worth.prize(target));
                    let extra_dice = throw.dice;
                    for size in (u8::from(!potion)..=longest.min(MOST_DICE - extra_dice)).rev() {
                        throw.dice = size + extra_dice;
                        let odds = throw.odds() as f32;
                        if odds == 0.0 {
                            break;
                        }
                        let rating =
                            |cost| odds * (prize - cost) - (1.0 - odds) * worth.card() - spent;
                        if rating(worth.card() * f32::from(size)) > shortlist.bar()
                            && let Some((cards, cost)) =
                                cheapest_set(pattern, player.hand, size, potion, worth)
                        {
                            shortlist.offer(Attempt { cards, ..attempt }.into(), rating(cost));
                        }
                    }
                }
            }
        }
    }

    fn rate_spells(&self, seat: Seat, worth: &Worth, shortlist: &mut impl Shortlist<Action>) {
        let (attack, hand) = (Attack::DragonSpell, self.players[seat].hand);
        for &target in self.landscape.iter().filter(|card| card.is_dragon()) {
            let pattern = attack.pattern(self.ruleset);
            if let Some((cards, cost)) = cheapest_set(pattern, hand, SPELL_CARDS, false, worth) {
                let attempt = Attempt { target, attack, cards, spend: Enhancements::NONE };
                let odds = self.throw(seat, attempt).odds() as f32;
                let rating = odds * worth.prize(target) - cost - (1.0 - odds) * worth.card();
                shortlist.offer(attempt.into(), rating);
            }
        }
    }
}

/// The set of `size` cards that leaves the best hand, and what it takes from the hand's worth.
fn cheapest_set(
    pattern: Pattern,
    hand: Cards,
    size: u8,
    potion: bool,
    worth: &Worth,
) -> Option<(Cards, f32)> {
    let mut best: Option<(Cards, f32)> = None;
    pattern.sets(hand, potion, |cards, _| {
        if cards.len() == size {
            let left = worth.hand(hand - cards);
            if best.is_none_or(|(_, most)| left > most) {
                best = Some((cards, left));
            }
        }
    });
    best.map(|(cards, left)| (cards, worth.hand(hand) - left))
}
