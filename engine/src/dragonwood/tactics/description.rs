//! What the network is told of one seat's position. Of its rivals' hands it learns only the size,
//! and the cards that the seat has been shown.

use std::iter::zip;

use tinyvec::ArrayVec;

use super::evaluator::{self, Evaluator};
use crate::dragonwood::capture::{AttackRoll, Attempt};
use crate::dragonwood::card::Cards;
use crate::dragonwood::dice::MAX_DICE;
use crate::dragonwood::sets::Attack;
use crate::dragonwood::wood::WoodCard::{
    CharmedPotion, FriendlyBunny, LightningBolt, LuckyMushroom,
};
use crate::dragonwood::wood::{Enhancements, Kind, WoodCard};
use crate::dragonwood::{Action, Dragonwood, LANDSCAPE_SIZE};
use crate::network::{Inputs, flag};
use crate::tactics::Description;
use crate::{Ruleset, Seat, Seats};

/// How many dice each card of an unseen hand tends to add to a Strike, a Stomp and a Scream, under
/// `house` and `rulebook`.
const DICE_PER_CARD: [[f32; 3]; 2] = [[0.15, 0.12, 0.3], [0.3, 0.15, 0.3]];

/// A seat's largest set for one attack: its size, and the chance that it has, or will draw, one more.
#[derive(Clone, Copy, Default)]
struct Set {
    dice: u8,
    one_more: f32,
}

/// What one card of the Landscape offers.
#[derive(Clone, Copy, Default)]
struct Target {
    prize: f32,
    /// The best odds of the seat now and after a draw, and those of its rival.
    odds: f32,
    later_odds: f32,
    rival_odds: f32,
    /// What the seat's best attempt would gain now, and after a draw.
    now: f32,
    later: f32,
}

pub(super) fn describe(
    game: &Dragonwood,
    seat: Seat,
    action: Action,
    rivals: Seats,
) -> Description {
    let evaluator = Evaluator::new(game);
    let standing = |other: Seat| {
        let player = &game.players[other];
        game.points(other) as f32
            + evaluator.enhancements(player.enhancements)
            + evaluator.card() * f32::from(player.hand.len())
    };
    let mut ranked: ArrayVec<[(Seat, f32); 3]> =
        rivals.iter().map(|other| (other, standing(other))).collect();
    ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let (rival, closest) = ranked.first().copied().unwrap_or_default();
    let (own, other) = (&game.players[seat], &game.players[rival]);
    let more_creatures = own.creatures.len() as f32 - other.creatures.len() as f32;
    let draws = matches!(action, Action::Reload {});
    let sets_value = evaluator.hand(own.hand) - evaluator.card() * f32::from(own.hand.len());
    let lead = standing(seat) - closest
        + sets_value
        + evaluator.bonus(more_creatures)
        + flag(draws) * evaluator.reload(own.hand);
    let scale = (2.0 + 0.55 * evaluator::turns_left(game)).sqrt();
    let more_points = (game.points(seat) - game.points(rival)) as f32;
    let behind_closest = ranked.iter().skip(1).map(|it| 1.0 / (1.0 + (closest - it.1) / scale));

    let mut inputs = Inputs::new();
    inputs.extend([
        lead / 10.0,
        lead / (lead.abs() + scale),
        more_points / (more_points.abs() + 3.0),
        more_creatures / (more_creatures.abs() + 2.0),
        f32::from(game.seats - 2) / 2.0,
        behind_closest.sum(),
        flag(draws),
        flag(matches!(action, Action::Give { .. })),
        flag(game.turn.seat != seat),
        flag(own.hand.len() + u8::from(draws) > game.version.hand_limit),
        f32::from(own.hand.len()) / 4.0 - 1.0,
        f32::from(other.hand.len()) / 4.0 - 1.0,
        sets_value - 0.8,
    ]);
    describe_decks(game, &evaluator, &mut inputs);
    for holder in [seat, rival] {
        describe_enhancements(game, holder, &evaluator, &mut inputs);
    }
    let sets = describe_hand(game, own.hand, draws, &mut inputs);
    let rival_sets = guess_sets(game, other.hand.len(), other.hand & game.memory.located_by(seat));
    let sides = [(seat, sets), (rival, rival_sets)];
    let targets = targets(game, &evaluator, sides, draws);
    describe_landscape(&targets, &mut inputs);
    describe_endings(game, &targets, more_points + more_creatures / 100.0, &mut inputs);
    Description { lead, scale, inputs }
}

/// How soon the game may end, and what is still to be turned.
fn describe_decks(game: &Dragonwood, evaluator: &Evaluator, inputs: &mut Inputs) {
    let (mut points, mut enhancements, mut dragons) = (0, 0, 0);
    for card in game.wood_deck.iter().chain(game.boxed.iter()) {
        points += card.points();
        enhancements += u8::from(card.kind() == Kind::Enhancement);
        dragons += u8::from(card.is_dragon());
    }
    let unseen = f32::from(game.wood_deck.len() + game.boxed.len()).max(1.0);
    let face_up = game.landscape.iter().filter(|card| card.is_dragon()).count() as u8;
    inputs.extend([
        evaluator.turns_left / 30.0 - 1.0,
        1.0 - evaluator.hand_discount,
        3.0 / (3.0 + evaluator.turns_left),
        flag(game.last_turn.is_some()),
        (evaluator.stall_bonus / 2.0).min(2.0),
        f32::from(points) / unseen - 1.8,
        f32::from(enhancements) / 6.0,
        f32::from(dragons) / 2.0,
        f32::from(face_up),
        flag(dragons == 0),
        flag(!game.landscape.is_full()),
    ]);
}

fn describe_enhancements(
    game: &Dragonwood,
    seat: Seat,
    evaluator: &Evaluator,
    inputs: &mut Inputs,
) {
    let held = game.players[seat].enhancements;
    let bonuses = Attack::ORDINARY.map(|it| bare_roll(game, seat, WoodCard::FireAnts, it).bonus);
    inputs.extend(bonuses.map(|bonus| f32::from(bonus) / 3.0));
    inputs.extend(
        [LuckyMushroom, FriendlyBunny, LightningBolt, CharmedPotion].map(|it| flag(held.has(it))),
    );
    inputs.push(evaluator.enhancements(held) / 8.0);
}

fn describe_hand(game: &Dragonwood, hand: Cards, draws: bool, inputs: &mut Inputs) -> [Set; 3] {
    let mut to_draw = Cards::NUMBERED - game.discards - game.memory.out_of_deck();
    if game.adventure_deck.len() < 3 {
        to_draw = to_draw | game.discards;
    }
    let to_draw = to_draw - hand;
    Attack::ORDINARY.map(|attack| {
        let pattern = attack.pattern(game.ruleset);
        let shape = pattern.shape(hand);
        let outs = pattern.outs(hand, shape.longest) & to_draw;
        let one_more = f32::from(outs.len()) / f32::from(to_draw.len().max(1));
        inputs.extend([
            f32::from(shape.longest) / 2.0 - 1.0,
            f32::from(shape.links) / 3.0 - 0.5,
            3.0 * one_more - 0.7,
            3.0 * one_more * flag(draws),
        ]);
        Set { dice: shape.longest.min(MAX_DICE), one_more }
    })
}

/// The likely sets of a hand of `size` cards, of which `shown` are known.
fn guess_sets(game: &Dragonwood, size: u8, shown: Cards) -> [Set; 3] {
    let per_card = DICE_PER_CARD[usize::from(game.ruleset == Ruleset::Rulebook)];
    std::array::from_fn(|i| {
        let pattern = Attack::ORDINARY[i].pattern(game.ruleset);
        let known = if shown.is_empty() { 0 } else { pattern.shape(shown).longest };
        let (size, known) = (f32::from(size), f32::from(known));
        let dice = (1.0 + per_card[i] * (size - 1.0)).max(known + 0.2).min(size);
        Set { dice: dice as u8, one_more: dice - f32::from(dice as u8) }
    })
}

/// The Landscape, as the seat and then its rival can attack it. A gap offers nothing.
fn targets(
    game: &Dragonwood,
    evaluator: &Evaluator,
    sides: [(Seat, [Set; 3]); 2],
    draws: bool,
) -> [Target; LANDSCAPE_SIZE] {
    let mut targets = [Target::default(); LANDSCAPE_SIZE];
    for (target, &card) in zip(&mut targets, &game.landscape) {
        *target = Target::new(game, evaluator, card, sides);
        if draws {
            (target.now, target.odds) = (target.later, target.later_odds);
        }
    }
    targets
}

/// The odds of the captures that would end the game, for a seat that is `ahead` by so many points.
fn describe_endings(game: &Dragonwood, targets: &[Target], ahead: f32, inputs: &mut Inputs) {
    let cards_left = usize::from(game.wood_deck.len()) + game.landscape.len();
    let [last_card, last_but_one] =
        [1, 2].map(|left| game.ruleset == Ruleset::House && cards_left == LANDSCAPE_SIZE + left);
    let captured = game.players.0.iter().flat_map(|player| &player.creatures);
    let last_dragon = captured.copied().any(WoodCard::is_dragon);
    let mut facts = [0.0f32; 7];
    for (target, card) in zip(targets, &game.landscape) {
        let (dragon, points) = (flag(card.is_dragon()), f32::from(card.points()));
        let ends = flag(last_card || last_dragon && card.is_dragon());
        let (wins, rival_wins) = (flag(ahead + points > 0.0), flag(points > ahead));
        let each = [
            dragon * target.odds,
            dragon * target.rival_odds,
            ends * wins,
            ends * wins * target.odds,
            ends * rival_wins,
            ends * rival_wins * target.rival_odds,
            ends * (1.0 - rival_wins) * target.rival_odds,
        ];
        zip(&mut facts, each).for_each(|(most, fact)| *most = most.max(fact));
    }
    inputs.extend(facts);
    inputs.extend([last_card, last_but_one, last_dragon].map(flag));
}

fn describe_landscape(targets: &[Target], inputs: &mut Inputs) {
    let sum = |value: fn(&Target) -> f32| targets.iter().map(value).sum::<f32>();
    let most = |value: fn(&Target) -> f32| targets.iter().map(value).fold(0.0, f32::max);
    inputs.extend([
        sum(|it| it.prize) / 8.0 - 2.0,
        most(|it| it.prize) / 3.0 - 1.5,
        sum(|it| it.now) / 3.0,
        sum(|it| it.later) / 3.0,
        most(|it| it.now) / 1.5,
        most(|it| it.later) / 1.5,
        most(|it| it.now * (1.0 - it.rival_odds)) / 1.5,
        sum(|it| it.later * it.rival_odds),
        most(|it| it.odds),
        sum(|it| it.prize * it.odds) / 5.0,
        most(|it| it.prize * it.odds) / 2.0,
        sum(|it| it.prize * it.rival_odds) / 5.0,
        most(|it| it.prize * it.rival_odds) / 2.0,
        most(|it| (it.prize - 1.5) * it.rival_odds),
        most(|it| it.prize * it.later_odds) / 2.0,
        most(|it| (it.prize - 2.5) * it.later_odds),
    ]);
}

impl Target {
    fn new(
        game: &Dragonwood,
        evaluator: &Evaluator,
        card: WoodCard,
        [(seat, sets), (rival, rival_sets)]: [(Seat, [Set; 3]); 2],
    ) -> Self {
        let (prize, cost) = (evaluator.prize(card), evaluator.card());
        let mut target = Self { prize, ..Self::default() };
        let mut with_one_more = [(0.0, 0.0); 3];
        for (i, attack) in Attack::ORDINARY.into_iter().enumerate() {
            let odds = |roll: AttackRoll, cards: u8| {
                AttackRoll { dice: (roll.dice + cards).min(MAX_DICE), ..roll }.odds() as f32
            };
            let (roll, Set { dice, .. }) = (bare_roll(game, seat, card, attack), sets[i]);
            let gain = |dice| odds(roll, dice) * (prize + cost - cost * f32::from(dice)) - cost;
            target.now = target.now.max(gain(dice)).max(gain(dice.saturating_sub(1)));
            let all_in = all_in_roll(game, seat, card, attack);
            target.odds = target.odds.max(odds(all_in, dice));
            with_one_more[i] = (gain(dice + 1), odds(all_in, dice + 1));

            let (roll, Set { dice, one_more }) =
                (all_in_roll(game, rival, card, attack), rival_sets[i]);
            let rival_odds = (1.0 - one_more) * odds(roll, dice) + one_more * odds(roll, dice + 1);
            target.rival_odds = target.rival_odds.max(rival_odds);
        }
        (target.later, target.later_odds) = (target.now, target.odds);
        for (set, (gain, odds)) in zip(sets, with_one_more) {
            target.later += set.one_more * (gain - target.now).max(0.0);
            target.later_odds += set.one_more * (odds - target.odds).max(0.0);
        }
        target
    }
}

/// [`bare_roll`], but it spends all that the seat may.
#[inline(always)]
fn all_in_roll(game: &Dragonwood, seat: Seat, target: WoodCard, attack: Attack) -> AttackRoll {
    let spend = match target.kind() {
        Kind::Creature => game.players[seat].enhancements.once_only(),
        _ => Enhancements::NONE,
    };
    game.attack_roll(seat, Attempt { target, attack, cards: Cards::NONE, spend })
}

/// The roll of an attempt that has no cards yet.
#[inline(always)]
fn bare_roll(game: &Dragonwood, seat: Seat, target: WoodCard, attack: Attack) -> AttackRoll {
    game.attack_roll(
        seat,
        Attempt { target, attack, cards: Cards::NONE, spend: Enhancements::NONE },
    )
}
