//! What a fight is worth: its prize by its odds, less what it should use up.

use super::outlook::Outlook;
use crate::Ruleset;
use crate::adventure_land::Action;
use crate::adventure_land::dice::{self, FACES, MOST_DICE};
use crate::adventure_land::fight::Fight;
use crate::adventure_land::party::Party;
use crate::adventure_land::piece::Values;

/// The herbs, by their total value, and the gold that a seat can still spend.
#[derive(Clone, Copy)]
struct Reserve {
    herbs: u8,
    gold: u8,
}

impl Outlook<'_> {
    /// What attacking a creature should gain, for a party that has come to its cell.
    pub fn attack(&self, party: Party, strength: u8) -> f32 {
        let (prize, short) = (self.creature(strength), strength.saturating_sub(party.figures()));
        if short == 0 {
            return prize;
        }
        let loss = self.life(party) + self.footing(party);
        let (mut held, mut swords) = (self.game.players[self.seat].swords, Values::NONE);
        let mut best = self.commit(swords, short, prize + loss);
        for _ in 0..MOST_DICE {
            let Some(sharpest) = held.distinct().last().map(Values::one) else { break };
            (held, swords) = (held - sharpest, swords + sharpest);
            best = best.max(self.commit(swords, short, prize + loss));
        }
        best - loss
    }

    /// How much better than giving up a legal action of a fight is.
    pub fn fight(&self, fight: &Fight, action: Action) -> f32 {
        let party = self.game.party(self.seat, fight.cell).unwrap_or_default();
        let kept = if self.game.ruleset == Ruleset::House { fight.swords } else { Values::NONE };
        let stake = self.creature(fight.needed)
            + self.life(party)
            + self.footing(party)
            + self.swords(kept);
        let (short, reserve) = (fight.needed - fight.strength, self.reserve());
        let after_gold = |short| {
            self.finish(short, Reserve { gold: reserve.gold - 1, ..reserve }, stake) - self.gold()
        };
        match action {
            Action::Fight { swords } => self.commit(swords, short, stake),
            Action::SpendHerb { value } => {
                let reserve = Reserve { herbs: reserve.herbs - value, ..reserve };
                self.finish(short.saturating_sub(value), reserve, stake)
                    - self.herb() * f32::from(value)
            }
            Action::SpendGold {} => after_gold(short - 1),
            Action::Reroll { die } => {
                let without = short + fight.dice[usize::from(die)];
                FACES.map(|face| after_gold(without.saturating_sub(face))).iter().sum::<f32>() / 6.0
            }
            _ => 0.0,
        }
    }

    fn reserve(&self) -> Reserve {
        let player = &self.game.players[self.seat];
        Reserve { herbs: player.herbs.sum(), gold: player.gold }
    }

    /// What committing `swords` should save of `stake`, when the party is `short`.
    fn commit(&self, swords: Values, short: u8, stake: f32) -> f32 {
        let (dice, reserve, price) = (swords.len(), self.reserve(), self.swords(swords));
        let to_roll = short.saturating_sub(swords.sum());
        let outright = dice::odds(dice, to_roll) as f32;
        let at_all = dice::odds(dice, to_roll.saturating_sub(reserve.herbs + reserve.gold)) as f32;
        // The average roll is 3.5 a die, and a roll that fails is lower than that.
        let usual_gap =
            to_roll.saturating_sub(3 * dice).max(dice).min(reserve.herbs + reserve.gold);
        let stake = if self.game.ruleset == Ruleset::House { stake + price } else { stake };
        outright * stake + (at_all - outright) * self.finish(usual_gap, reserve, stake) - price
    }

    /// What is left of `stake` after making up `short` with herbs, and then with gold.
    fn finish(&self, short: u8, reserve: Reserve, stake: f32) -> f32 {
        let herbs = short.min(reserve.herbs);
        let gold = short - herbs;
        if gold > reserve.gold {
            return 0.0;
        }
        // Herbs give no change, so about a point goes to waste.
        let herbs = herbs + u8::from(herbs > 0);
        (stake - self.herb() * f32::from(herbs) - self.gold() * f32::from(gold)).max(0.0)
    }
}
