//! What a fight is worth: its prize times its odds, minus what it is expected to use up.

use super::evaluator::Evaluator;
use crate::Ruleset;
use crate::adventure_land::Action;
use crate::adventure_land::dice::{self, FACES, MAX_DICE};
use crate::adventure_land::fight::Fight;
use crate::adventure_land::party::Party;
use crate::adventure_land::piece::Values;

/// The herbs, by their total value, and the gold that a seat can still spend.
#[derive(Clone, Copy)]
struct Reserve {
    herbs: u8,
    gold: u8,
}

impl Evaluator<'_> {
    /// What attacking a creature should gain, for a party that has come to its cell.
    pub fn attack(&self, party: Party, strength: u8) -> f32 {
        let (prize, shortfall) =
            (self.creature(strength), strength.saturating_sub(party.figures()));
        if shortfall == 0 {
            return prize;
        }
        let loss = self.loss_cost(party) + self.position_value(party);
        let (mut held, mut swords) = (self.game.players[self.seat].swords, Values::NONE);
        let mut best = self.value_of_swords(swords, shortfall, prize + loss);
        for _ in 0..MAX_DICE {
            let Some(best_sword) = held.distinct().last().map(Values::one) else { break };
            (held, swords) = (held - best_sword, swords + best_sword);
            best = best.max(self.value_of_swords(swords, shortfall, prize + loss));
        }
        best - loss
    }

    /// How much better than giving up a legal action of a fight is.
    pub fn fight(&self, fight: &Fight, action: Action) -> f32 {
        let party = self.game.party(self.seat, fight.cell).unwrap_or_default();
        let kept = if self.game.ruleset == Ruleset::House { fight.swords } else { Values::NONE };
        let stake = self.creature(fight.needed)
            + self.loss_cost(party)
            + self.position_value(party)
            + self.swords(kept);
        let (shortfall, reserve) = (fight.needed - fight.strength, self.reserve());
        let after_gold = |shortfall| {
            self.value_after_spending(
                shortfall,
                Reserve { gold: reserve.gold - 1, ..reserve },
                stake,
            ) - self.gold()
        };
        match action {
            Action::Fight { swords } => self.value_of_swords(swords, shortfall, stake),
            Action::SpendHerb { value } => {
                let reserve = Reserve { herbs: reserve.herbs - value, ..reserve };
                self.value_after_spending(shortfall.saturating_sub(value), reserve, stake)
                    - self.herb() * f32::from(value)
            }
            Action::SpendGold {} => after_gold(shortfall - 1),
            Action::Reroll { die } => {
                let without = shortfall + fight.dice[usize::from(die)];
                FACES.map(|face| after_gold(without.saturating_sub(face))).iter().sum::<f32>() / 6.0
            }
            _ => 0.0,
        }
    }

    fn reserve(&self) -> Reserve {
        let player = &self.game.players[self.seat];
        Reserve { herbs: player.herbs.sum(), gold: player.gold }
    }

    /// The expected value of committing `swords`, if winning is worth `stake` and the party needs
    /// `shortfall` more strength.
    fn value_of_swords(&self, swords: Values, shortfall: u8, stake: f32) -> f32 {
        let (dice, reserve, price) = (swords.len(), self.reserve(), self.swords(swords));
        let to_roll = shortfall.saturating_sub(swords.sum());
        let outright = dice::odds(dice, to_roll) as f32;
        let at_all = dice::odds(dice, to_roll.saturating_sub(reserve.herbs + reserve.gold)) as f32;
        // The average roll is 3.5 a die, and a roll that fails is lower than that.
        let usual_gap =
            to_roll.saturating_sub(3 * dice).max(dice).min(reserve.herbs + reserve.gold);
        let stake = if self.game.ruleset == Ruleset::House { stake + price } else { stake };
        outright * stake
            + (at_all - outright) * self.value_after_spending(usual_gap, reserve, stake)
            - price
    }

    /// What is left of `stake` after making up `shortfall` with herbs, and then with gold.
    fn value_after_spending(&self, shortfall: u8, reserve: Reserve, stake: f32) -> f32 {
        let herbs = shortfall.min(reserve.herbs);
        let gold = shortfall - herbs;
        if gold > reserve.gold {
            return 0.0;
        }
        // A herb is spent whole, so about a point is wasted.
        let herbs = herbs + u8::from(herbs > 0);
        (stake - self.herb() * f32::from(herbs) - self.gold() * f32::from(gold)).max(0.0)
    }
}
