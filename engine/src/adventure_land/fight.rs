//! Fights: swords and their dice first, then herbs and gold.

use super::action::{HERB_NOT_HELD, NO_GOLD, NO_SUCH_DIE, SWORD_NOT_HELD, TOO_MANY_SWORDS};
use super::cell::Cell;
use super::dice::{self, Dice, FACES, MAX_DICE};
use super::party::Party;
use super::piece::{Values, creature_points};
use super::{Action, AdventureLand, Log, Outcome, Phase};
use crate::prose::count;
use crate::refusal::WRONG_ACTION;
use crate::{Chance, Refusal, Ruleset, Seat};

/// A fight that the party has not yet won or lost.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fight {
    pub seat: Seat,
    pub cell: Cell,
    pub step: Step,
    /// The party's strength, with its swords, dice, herbs and gold.
    pub strength: u8,
    /// The creature's strength.
    pub needed: u8,
    /// The swords committed. They still count as held.
    pub swords: Values,
    pub dice: Dice,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Swords,
    Spending,
}

impl Fight {
    /// The chance that the roll of a legal action wins.
    pub fn odds(&self, action: Action) -> Option<f64> {
        let short = self.needed - self.strength;
        match action {
            Action::Fight { swords } => {
                Some(dice::odds(swords.len(), short.saturating_sub(swords.sum())))
            }
            Action::Reroll { die } => {
                self.dice.get(usize::from(die)).map(|face| dice::odds(1, short + face))
            }
            _ => None,
        }
    }
}

/// Offers `chosen`, and each way to add swords of `held` to it that have a bonus of `least` or more.
fn sword_sets(held: Values, chosen: Values, least: u8, offer: &mut impl FnMut(Action)) {
    offer(Action::Fight { swords: chosen });
    if chosen.len() < MAX_DICE {
        for bonus in (held - chosen).distinct().filter(|&bonus| bonus >= least) {
            sword_sets(held, chosen + Values::one(bonus), bonus, offer);
        }
    }
}

impl AdventureLand {
    pub(super) fn start_fight(&mut self, seat: Seat, cell: Cell, log: &mut Log) {
        let strength = self.party(seat, cell).map_or(0, Party::figures);
        let needed = self.values[cell.index()];
        log.push(Outcome::FightStarted { seat, cell, strength, needed });
        let step = if self.players[seat].swords.is_empty() { Step::Spending } else { Step::Swords };
        let (swords, dice) = (Values::NONE, Dice::new());
        self.resolve_fight(Fight { seat, cell, step, strength, needed, swords, dice }, log);
    }

    /// Offers each action that [`Self::play_fight_action`] allows, once.
    pub(super) fn fight_actions(&self, fight: &Fight, mut offer: impl FnMut(Action)) {
        let player = &self.players[fight.seat];
        if fight.step == Step::Swords {
            return sword_sets(player.swords, Values::NONE, 0, &mut offer);
        }
        player.herbs.distinct().for_each(|value| offer(Action::SpendHerb { value }));
        if player.gold > 0 {
            offer(Action::SpendGold {});
            (0..fight.swords.len()).for_each(|die| offer(Action::Reroll { die }));
        }
        offer(Action::GiveUp {});
    }

    pub(super) fn play_fight_action(
        &mut self,
        mut fight: Fight,
        action: Action,
        chance: &mut Chance,
        log: &mut Log,
    ) -> Result<(), Refusal> {
        let Fight { seat, cell, needed, .. } = fight;
        match (fight.step, action) {
            (Step::Swords, Action::Fight { swords }) => {
                self.check_swords(seat, swords)?;
                let dice: Dice = (0..swords.len()).map(|_| chance.roll(FACES)).collect();
                let strength = fight.strength + swords.sum() + dice.iter().sum::<u8>();
                fight = Fight { step: Step::Spending, strength, swords, dice, ..fight };
                log.push(Outcome::SwordsCommitted { seat, swords, dice, strength, needed });
            }
            (Step::Spending, Action::SpendHerb { value }) => {
                self.pay_herb(seat, value)?;
                fight.strength += value;
                log.push(Outcome::HerbSpent { seat, value, strength: fight.strength, needed });
            }
            (Step::Spending, Action::SpendGold {}) => {
                self.pay_gold(seat)?;
                fight.strength += 1;
                log.push(Outcome::GoldSpent { seat, strength: fight.strength, needed });
            }
            (Step::Spending, Action::Reroll { die }) => {
                let Some(shown) = fight.dice.get_mut(usize::from(die)) else {
                    refuse!(
                        NO_SUCH_DIE,
                        "there is no die {die}: the fight has one for each of \
                        its {}, counted from 0",
                        count(fight.swords.len(), "sword")
                    );
                };
                self.pay_gold(seat)?;
                let face = chance.roll(FACES);
                let was = std::mem::replace(shown, face);
                let strength = fight.strength + face - was;
                fight.strength = strength;
                log.push(Outcome::DieRerolled { seat, die, was, face, strength, needed });
            }
            (Step::Spending, Action::GiveUp {}) => {
                self.lose(fight, true, log);
                return Ok(());
            }
            (Step::Swords, _) => refuse!(WRONG_ACTION, about cell,
                "you must `fight` on {cell} now, with up to {MAX_DICE} swords"),
            (Step::Spending, _) => refuse!(WRONG_ACTION, about cell,
                "the fight on {cell} calls for `spend_herb`, `spend_gold`, `reroll` or `give_up`"),
        }
        self.resolve_fight(fight, log);
        Ok(())
    }

    fn check_swords(&self, seat: Seat, swords: Values) -> Result<(), Refusal> {
        if swords.len() > MAX_DICE {
            refuse!(TOO_MANY_SWORDS, "a fight takes at most {MAX_DICE} swords");
        }
        let held = self.players[seat].swords;
        match (swords - held).distinct().next() {
            Some(bonus) => refuse!(
                SWORD_NOT_HELD,
                "you hold {} with a bonus of {bonus}, not {}",
                count(held.copies(bonus), "sword"),
                swords.copies(bonus)
            ),
            None => Ok(()),
        }
    }

    fn pay_herb(&mut self, seat: Seat, value: u8) -> Result<(), Refusal> {
        let herbs = &mut self.players[seat].herbs;
        if herbs.copies(value) == 0 {
            refuse!(HERB_NOT_HELD, "you hold no herb of value {value}");
        }
        *herbs = *herbs - Values::one(value);
        self.out_of_play.herbs = self.out_of_play.herbs + Values::one(value);
        Ok(())
    }

    fn pay_gold(&mut self, seat: Seat) -> Result<(), Refusal> {
        if self.players[seat].gold == 0 {
            refuse!(NO_GOLD, "you have no gold");
        }
        self.players[seat].gold -= 1;
        self.out_of_play.gold += 1;
        Ok(())
    }

    fn pay_swords(&mut self, seat: Seat, swords: Values) {
        let player = &mut self.players[seat];
        (player.swords, player.shown_swords) =
            (player.swords - swords, player.shown_swords - swords);
        self.out_of_play.swords = self.out_of_play.swords + swords;
    }

    /// Ends the fight if it is won or lost, and otherwise waits on its seat.
    fn resolve_fight(&mut self, fight: Fight, log: &mut Log) {
        let player = &self.players[fight.seat];
        if fight.strength >= fight.needed {
            self.win(fight, log);
        } else if fight.step == Step::Spending && player.herbs.is_empty() && player.gold == 0 {
            self.lose(fight, false, log);
        } else {
            self.phase = Phase::Fight(fight);
        }
    }

    fn win(&mut self, fight: Fight, log: &mut Log) {
        let Fight { seat, cell, needed: creature, swords, .. } = fight;
        let swords_spent = if self.ruleset == Ruleset::Rulebook { swords } else { Values::NONE };
        self.players[seat].shown_swords = self.players[seat].shown_swords.union(swords);
        self.pay_swords(seat, swords_spent);
        self.remove_piece(cell);
        self.players[seat].creatures.push(creature);
        self.phase = Phase::Turn;
        let points = self.scored_at_once(creature_points(creature, self.ruleset));
        log.push(Outcome::FightWon { seat, cell, creature, swords_spent, points });
    }

    fn lose(&mut self, fight: Fight, gave_up: bool, log: &mut Log) {
        let Fight { seat, cell, needed: creature, swords: swords_spent, .. } = fight;
        self.pay_swords(seat, swords_spent);
        let Party { adventurers, companions, .. } = self.remove_party(seat, cell);
        self.phase = Phase::Turn;
        log.push(Outcome::FightLost {
            seat,
            cell,
            creature,
            swords_spent,
            adventurers,
            companions,
            gave_up,
        });
    }
}
