//! Set-up: the two decks, the opening hands and the Landscape.

use tinyvec::ArrayVec;

use super::card::{Cards, LADYBUGS};
use super::version::Version;
use super::wood::{Kind, WoodCard};
use super::{Dragonwood, LANDSCAPE_SIZE, Log, Options, Outcome, Phase};
use crate::pile::Pile;
use crate::title::Setup;
use crate::{Chance, Ruleset, Turn};

const OPENING_HAND: u8 = 5;

pub(super) type WoodCards = ArrayVec<[WoodCard; 42]>;

pub(super) fn set_up(
    setup: Setup,
    options: Options,
    chance: &mut Chance,
    log: &mut Log,
) -> Dragonwood {
    let Setup { rules_version, ruleset, seats, first_seat } = setup;
    let mut game = Dragonwood {
        version: Version::known(rules_version),
        ruleset,
        options,
        seats,
        turn: Turn { number: 0, seat: first_seat },
        phase: Phase::Turn,
        last_turn: None,
        players: Default::default(),
        adventure_deck: Pile::default(),
        discards: Cards::NUMBERED,
        discarded_ladybugs: LADYBUGS,
        passes: 0,
        memory: Default::default(),
        wood_deck: Pile::default(),
        lower_part: 0,
        set_aside: ArrayVec::new(),
        boxed: Pile::default(),
        landscape: ArrayVec::new(),
        out_of_play: ArrayVec::new(),
    };
    match ruleset {
        Ruleset::House => {
            let mut cards: WoodCards = WoodCard::deck().collect();
            chance.shuffle(&mut cards);
            game.wood_deck = Pile::new(&cards);
        }
        Ruleset::Rulebook => game.stack_rulebook_deck(chance, log),
    }
    game.shuffle_discards(chance);
    let ladybug_replacements = if ruleset == Ruleset::House { 1 } else { 2 };
    for seat in first_seat.round(seats) {
        game.deal(seat, OPENING_HAND, ladybug_replacements, chance, log);
    }
    game.refill_and_end_turn(chance, log);
    game
}

/// How many cards at the bottom of a `rulebook` deck are shuffled with the dragons, themselves
/// included.
pub(super) fn lower_part(boxed_cards: u8) -> u8 {
    let dragons = WoodCard::DRAGONS.len() as u8;
    (WoodCard::deck().count() as u8 - dragons - boxed_cards).div_ceil(2) + dragons
}

impl Dragonwood {
    /// Boxes some cards, buries the dragons in the lower half, and turns a Landscape without events.
    fn stack_rulebook_deck(&mut self, chance: &mut Chance, log: &mut Log) {
        let mut cards: WoodCards = WoodCard::deck().filter(|card| !card.is_dragon()).collect();
        chance.shuffle(&mut cards);
        let (boxed, rest) = cards.split_at(self.options.boxed_cards.unwrap_or(0).into());
        let (upper, lower) = rest.split_at(rest.len() / 2);
        let mut lower: WoodCards = lower.iter().copied().chain(WoodCard::DRAGONS).collect();
        chance.shuffle(&mut lower);

        let mut upper = upper.iter().copied();
        while self.landscape.len() < LANDSCAPE_SIZE
            && let Some(card) = upper.next()
        {
            if card.kind() == Kind::Event {
                self.set_aside.push(card);
                log.push(Outcome::EventSetAside { card });
            } else {
                self.landscape.push(card);
                log.push(Outcome::CardRevealed { card });
            }
        }
        let mut deck: WoodCards = upper.chain(self.set_aside).collect();
        if !self.set_aside.is_empty() {
            chance.shuffle(&mut deck);
        }
        deck.extend_from_slice(&lower);
        self.wood_deck = Pile::new(&deck);
        self.lower_part = lower_part(boxed.len() as u8);
        self.boxed = Pile::new(boxed);
    }
}
