//! Attempting a capture: which attempts are legal, what they roll, and what a hit takes.

use tinyvec::ArrayVec;

use super::action::*;
use super::card::Cards;
use super::dice::{self, FACES, MAX_DICE};
use super::outcome::Reroll;
use super::sets::{Attack, Fit, Pattern};
use super::wood::WoodCard::{
    BucketOfSpinach, CharmedPotion, CloakOfDarkness, FriendlyBunny, GhostDisguise, LightningBolt,
    LuckyMushroom, MagicalUnicorn, SilverSword,
};
use super::wood::{Enhancements, Kind, WoodCard};
use super::{Dragonwood, LANDSCAPE_SIZE, Log, Outcome};
use crate::prose::list;
use crate::{Chance, Refusal, Seat};

pub(super) const SPELL_CARDS: u8 = 3;
const SPELL_ROLL: AttackRoll = AttackRoll { dice: 2, bonus: 0, needed: 6, mushroom: false };

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub target: WoodCard,
    pub attack: Attack,
    pub cards: Cards,
    pub spend: Enhancements,
}

impl Attempt {
    pub fn of(action: Action) -> Option<Self> {
        let Action::Capture { target, attack, cards, spend } = action else { return None };
        Some(Self { target, attack, cards: cards.set, spend: spend.set })
    }
}

impl From<Attempt> for Action {
    fn from(Attempt { target, attack, cards, spend }: Attempt) -> Self {
        Self::Capture { target, attack, cards: cards.into(), spend: spend.into() }
    }
}

/// What an attempt rolls, and against what.
#[derive(Clone, Copy)]
pub(super) struct AttackRoll {
    pub dice: u8,
    pub bonus: u8,
    pub needed: u8,
    pub mushroom: bool,
}

impl AttackRoll {
    pub fn odds(self) -> f64 {
        dice::odds(self.dice, self.needed.saturating_sub(self.bonus), self.mushroom)
    }
}

fn dice_for(cards: Cards, spend: Enhancements) -> u8 {
    cards.len() + u8::from(spend.has(CharmedPotion)) + u8::from(spend.has(FriendlyBunny))
}

impl Dragonwood {
    /// Offers each attempt that [`Self::check`] allows, once.
    #[inline]
    pub(super) fn attempts(&self, seat: Seat, mut offer: impl FnMut(Attempt)) {
        let player = &self.players[seat];
        let mut targets = ArrayVec::<[WoodCard; LANDSCAPE_SIZE]>::new();
        for &card in &self.landscape {
            if !targets.contains(&card) {
                targets.push(card);
            }
        }
        let creatures = || targets.iter().filter(|target| target.kind() == Kind::Creature);
        let potion = player.enhancements.has(CharmedPotion);
        for attack in Attack::ORDINARY {
            attack.pattern(self.ruleset).sets(player.hand, potion, |cards, fit| {
                if fit == Fit::Whole {
                    for &target in &targets {
                        offer(Attempt { target, attack, cards, spend: Enhancements::NONE });
                    }
                }
                for spend in player.enhancements.ways_to_spend() {
                    let is_set = fit == Fit::Whole || spend.has(CharmedPotion);
                    if is_set && dice_for(cards, spend) <= MAX_DICE {
                        creatures()
                            .for_each(|&target| offer(Attempt { target, attack, cards, spend }));
                    }
                }
            });
        }
        for &target in
            targets.iter().filter(|target| self.options.dragon_spell && target.is_dragon())
        {
            Pattern::RunInOneColour.sets(player.hand, false, |cards, _| {
                if cards.len() == SPELL_CARDS {
                    let (attack, spend) = (Attack::DragonSpell, Enhancements::NONE);
                    offer(Attempt { target, attack, cards, spend });
                }
            });
        }
    }

    pub(super) fn check(&self, seat: Seat, attempt: Attempt) -> Result<(), Refusal> {
        let Attempt { target, attack, cards, spend } = attempt;
        let (id, spell) = (target.face().id, attack == Attack::DragonSpell);
        if spell && !self.options.dragon_spell {
            refuse!(SPELL_NOT_ENABLED, "this game was created without the `dragon_spell` option");
        }
        if !self.landscape.contains(&target) {
            refuse!(TARGET_NOT_IN_LANDSCAPE, about id, "{id} is not in the Landscape");
        }
        if spell && !target.is_dragon() {
            refuse!(NOT_A_DRAGON, about id, "a dragon spell works only on a dragon, not on {id}");
        }
        self.require_in_hand(seat, cards)?;
        if !spend.is_empty() {
            if let Some(card) = spend.without(self.players[seat].enhancements).iter().next() {
                let id = card.face().id;
                refuse!(ENHANCEMENT_NOT_HELD, about id, "you do not hold {id}");
            }
            if spell {
                refuse!(ENHANCEMENT_NOT_ALLOWED, "`use` must be empty for a dragon spell");
            }
            if target.kind() == Kind::Enhancement {
                refuse!(ENHANCEMENT_NOT_ALLOWED, "`use` must be empty against an enhancement");
            }
        }
        let (pattern, potion) = (attack.pattern(self.ruleset), spend.has(CharmedPotion));
        if cards.is_empty() && !potion {
            refuse!(NO_CARDS, "an attempt needs at least one card, or the potion");
        }
        let is_set = pattern.fit(cards).is_some_and(|fit| fit == Fit::Whole || potion);
        if spell && !(is_set && cards.len() == SPELL_CARDS) {
            refuse!(NOT_A_SET, "a dragon spell takes a run of exactly three cards in one colour");
        }
        if !is_set {
            let (name, wanted) = (attack.name(), pattern.describe());
            refuse!(NOT_A_SET, "a {name} takes {wanted}, not {}", list(cards.iter()));
        }
        match dice_for(cards, spend) {
            ..=MAX_DICE => Ok(()),
            dice => {
                refuse!(TOO_MANY_DICE, "that would roll {dice} dice, and there are {MAX_DICE}")
            }
        }
    }

    #[inline]
    pub(super) fn attack_roll(&self, seat: Seat, attempt: Attempt) -> AttackRoll {
        let Attempt { target, attack, cards, spend } = attempt;
        let (value, weapon) = match attack {
            Attack::Strike => (0, SilverSword),
            Attack::Stomp => (1, BucketOfSpinach),
            Attack::Scream => (2, GhostDisguise),
            Attack::DragonSpell => return SPELL_ROLL,
        };
        let lasting = match target.kind() {
            Kind::Creature => self.players[seat].enhancements,
            _ => Enhancements::NONE,
        };
        let bonuses = [
            (lasting.has(weapon), 2),
            (lasting.has(MagicalUnicorn), 1),
            (lasting.has(CloakOfDarkness), 2),
            (spend.has(LightningBolt), 4),
        ];
        AttackRoll {
            dice: dice_for(cards, spend),
            bonus: bonuses.iter().map(|&(applies, bonus)| u8::from(applies) * bonus).sum(),
            needed: target.face().values[value],
            mushroom: lasting.has(LuckyMushroom),
        }
    }

    /// Rolls for a legal attempt, and says whether it hit.
    pub(super) fn attempt(
        &mut self,
        seat: Seat,
        attempt: Attempt,
        chance: &mut Chance,
        log: &mut Log,
    ) -> bool {
        let Attempt { target, attack, cards, spend } = attempt;
        let AttackRoll { dice, bonus, needed, mushroom } = self.attack_roll(seat, attempt);
        let dice: ArrayVec<[u8; 6]> = (0..dice).map(|_| chance.roll(FACES)).collect();
        let mut total = bonus + dice.iter().sum::<u8>();
        let mut reroll = None;
        if mushroom
            && total < needed
            && let Some((die, lowest)) = (0..).zip(dice).min_by_key(|&(_, face)| face)
        {
            let face = chance.roll(FACES);
            total = total - lowest + face;
            reroll = Some(Reroll { die, face });
        }
        let hit = total >= needed;
        log.push(Outcome::AttackRolled {
            seat,
            target,
            attack,
            cards,
            spent: spend,
            dice,
            reroll,
            bonus,
            total,
            needed,
            hit,
        });
        self.settle(seat, attempt, hit, log);
        hit
    }

    /// Moves the cards of an attempt whose roll is known.
    pub(super) fn settle(&mut self, seat: Seat, attempt: Attempt, hit: bool, log: &mut Log) {
        let Attempt { target, attack, cards, spend } = attempt;
        if !spend.is_empty() {
            self.players[seat].enhancements = self.players[seat].enhancements.without(spend);
            self.out_of_play.extend(spend.iter());
        }
        if hit || attack == Attack::DragonSpell {
            self.put_on_discard_pile(seat, cards);
        } else {
            self.memory.show(cards);
        }
        if hit {
            self.take(seat, target, log);
        }
    }

    fn take(&mut self, seat: Seat, card: WoodCard, log: &mut Log) {
        if let Some(first) = self.landscape.iter().position(|&copy| copy == card) {
            self.landscape.remove(first);
        }
        let player = &mut self.players[seat];
        match card.kind() {
            Kind::Creature => player.creatures.push(card),
            _ => player.enhancements = player.enhancements.with(card),
        }
        log.push(Outcome::CardCaptured { seat, card, points: card.face().points });
    }
}
