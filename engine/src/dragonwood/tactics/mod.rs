//! How the bots play Dragonwood: an attempt is worth its prize times its odds, minus the cards that
//! it is expected to cost. A bot makes the attempt if that beats drawing a card.

mod description;
mod evaluator;
mod hand;

use std::iter::once;

use tinyvec::ArrayVec;

use self::evaluator::Evaluator;
use self::hand::Sets;
use super::capture::{AttackRoll, Attempt, SPELL_CARDS};
use super::card::{Card, Cards};
use super::dice::MAX_DICE;
use super::sets::Attack;
use super::wood::{Enhancements, Kind, WoodCard};
use super::{Action, Dragonwood, LANDSCAPE_SIZE, Log, Phase};
use crate::network::Network;
use crate::tactics::{Description, Shortlist, Tactics};
use crate::{Ruleset, Seat, Seats};

/// Under `house` and `rulebook`.
static NETWORKS: [Network; 2] = [
    Network::read(include_bytes!("networks/house.bin")),
    Network::read(include_bytes!("networks/rulebook.bin")),
];

impl Tactics for Dragonwood {
    const BUDGET: u32 = 30_000;
    const WIDTH: usize = 5;
    const MARGIN: f32 = 3.0;

    fn seats(&self) -> u8 {
        self.seats
    }

    fn rate(&self, seat: Seat, shortlist: &mut impl Shortlist<Action>) {
        let (evaluator, hand) = (Evaluator::new(self), self.players[seat].hand);
        let mut rate_each_card = |action: fn(Card) -> Action| {
            hand.iter().for_each(|card| shortlist.offer(action(card), evaluator.hand(hand - card)));
        };
        match self.phase {
            Phase::Discard { .. } => rate_each_card(|card| Action::Discard { card }),
            Phase::Give { .. } => rate_each_card(|card| Action::Give { card: Some(card) }),
            Phase::Turn => {
                shortlist.offer(Action::Reload {}, evaluator.reload(hand));
                // Waiting can be right whatever is on offer, as when a capture would end a lost game.
                if evaluator.stall_bonus == 0.0 {
                    shortlist.keep(Action::Reload {});
                }
                self.rate_attacks(seat, &evaluator, shortlist);
                if self.options.dragon_spell {
                    self.rate_spells(seat, &evaluator, shortlist);
                }
            }
            Phase::Over { .. } => {}
        }
    }

    fn foresee(&self, seat: Seat, action: Action, hit: bool) -> Option<Self> {
        let mut after = *self;
        match action {
            Action::Capture { .. } => after.foresee_attempt(seat, Attempt::of(action)?, hit),
            Action::Discard { card } | Action::Give { card: Some(card) } => {
                after.put_on_discard_pile(seat, card.into());
            }
            _ => {}
        }
        Some(after)
    }

    fn was_hit(&self, before: &Self, seat: Seat) -> bool {
        let (before, after) = (&before.players[seat], &self.players[seat]);
        after.creatures.len() > before.creatures.len()
            || !after.enhancements.without(before.enhancements).is_empty()
    }

    fn describe(&self, seat: Seat, action: Action, rivals: Seats) -> Description {
        description::describe(self, seat, action, rivals)
    }

    fn network(&self) -> &'static Network {
        &NETWORKS[usize::from(self.ruleset == Ruleset::Rulebook)]
    }
}

impl Dragonwood {
    /// Settles an attempt without rolling. A miss discards the card that the hand needs least.
    fn foresee_attempt(&mut self, seat: Seat, attempt: Attempt, hit: bool) {
        self.settle(seat, attempt, hit, &mut Log::none());
        if !hit {
            let (evaluator, hand) = (Evaluator::new(self), self.players[seat].hand);
            let left = hand.iter().map(|card| (card, evaluator.hand(hand - card)));
            if let Some((card, _)) = left.max_by(|a, b| a.1.total_cmp(&b.1)) {
                self.put_on_discard_pile(seat, card.into());
            }
        } else if attempt.target.is_dragon() && self.both_dragons_captured() {
            self.phase = Phase::Over { ending: "dragons" };
        } else if self.ruleset == Ruleset::House && self.wood_deck.len() <= 1 {
            self.phase = Phase::Over { ending: "deck" };
        }
    }

    /// Offers, for each target, attack and number of dice, the set that is cheapest to give up.
    fn rate_attacks(
        &self,
        seat: Seat,
        evaluator: &Evaluator,
        shortlist: &mut impl Shortlist<Action>,
    ) {
        let player = &self.players[seat];
        let mut targets = ArrayVec::<[(WoodCard, f32); LANDSCAPE_SIZE]>::new();
        for &card in &self.landscape {
            if targets.iter().all(|&(other, _)| other != card) {
                targets.push((card, evaluator.prize(card)));
            }
        }
        for attack in Attack::ORDINARY {
            let mut sets = Sets::new(attack.pattern(self.ruleset), player.hand, evaluator);
            for spend in once(Enhancements::NONE).chain(player.enhancements.ways_to_spend()) {
                let allowed = |card: WoodCard| spend.is_empty() || card.kind() == Kind::Creature;
                let spent = if spend.is_empty() { 0.0 } else { evaluator.enhancements(spend) };
                for &(target, prize) in &targets {
                    if prize - spent > shortlist.threshold() && allowed(target) {
                        let attempt = Attempt { target, attack, cards: Cards::NONE, spend };
                        let stakes = Stakes { prize, miss: evaluator.card(), spent };
                        self.rate_sizes(seat, attempt, stakes, &mut sets, shortlist);
                    }
                }
            }
        }
    }

    /// Offers an attempt that has no cards yet with a set of each size.
    #[inline]
    fn rate_sizes(
        &self,
        seat: Seat,
        attempt: Attempt,
        stakes: Stakes,
        sets: &mut Sets,
        shortlist: &mut impl Shortlist<Action>,
    ) {
        let (bare, potion) =
            (self.attack_roll(seat, attempt), attempt.spend.has(WoodCard::CharmedPotion));
        // The potion can be played alone, or can join two runs into a longer one.
        let most = (sets.longest + u8::from(potion)).min(MAX_DICE - bare.dice);
        for size in (u8::from(!potion)..most + 1).rev() {
            let odds = AttackRoll { dice: bare.dice + size, ..bare }.odds() as f32;
            if stakes.rating(odds, 0.0) <= shortlist.threshold() || odds == 0.0 {
                break;
            }
            if stakes.rating(odds, stakes.miss * f32::from(size)) > shortlist.threshold()
                && let Some((cards, cost)) = sets.cheapest(size, potion)
            {
                shortlist.offer(Attempt { cards, ..attempt }.into(), stakes.rating(odds, cost));
            }
        }
    }

    fn rate_spells(
        &self,
        seat: Seat,
        evaluator: &Evaluator,
        shortlist: &mut impl Shortlist<Action>,
    ) {
        let attack = Attack::DragonSpell;
        let mut sets = Sets::new(attack.pattern(self.ruleset), self.players[seat].hand, evaluator);
        for &target in self.landscape.iter().filter(|card| card.is_dragon()) {
            if let Some((cards, spent)) = sets.cheapest(SPELL_CARDS, false) {
                let attempt = Attempt { target, attack, cards, spend: Enhancements::NONE };
                let stakes =
                    Stakes { prize: evaluator.prize(target), miss: evaluator.card(), spent };
                let odds = self.attack_roll(seat, attempt).odds() as f32;
                shortlist.offer(attempt.into(), stakes.rating(odds, 0.0));
            }
        }
    }
}

/// What an attempt stands to gain and to lose.
#[derive(Clone, Copy)]
struct Stakes {
    prize: f32,
    /// The card that a miss discards.
    miss: f32,
    /// What is spent whether the attempt hits or misses.
    spent: f32,
}

impl Stakes {
    /// `cards` is what the set costs on a hit.
    fn rating(self, odds: f32, cards: f32) -> f32 {
        odds * (self.prize - cards) - (1.0 - odds) * self.miss - self.spent
    }
}
