use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::drawing::in_card_order;
use super::*;
use crate::tactics::Tactics;

pub(super) fn pieces(game: &Dragonwood) -> Vec<String> {
    let players = game.players.0.iter();
    let adventure = (players.clone().flat_map(|player| player.hand.iter()))
        .chain(game.adventure_deck.iter())
        .chain(in_card_order(game.discards, game.discarded_ladybugs));
    let wood = (players
        .flat_map(|player| player.creatures.into_iter().chain(player.enhancements.iter())))
    .chain(game.wood_deck.iter())
    .chain(game.boxed.iter())
    .chain(game.landscape)
    .chain(game.out_of_play);
    adventure.map(|card| card.to_string()).chain(wood.map(|card| card.to_string())).collect()
}

fn read<T: serde::de::DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// Seat 0 is to play under the house rules, with a known hand, against a known Landscape.
fn position(enhancements: &[WoodCard]) -> Dragonwood {
    let setup =
        Setup { rules_version: 1, ruleset: Ruleset::House, seats: 2, first_seat: Seat::default() };
    let options = Options { dragon_spell: true, boxed_cards: None, deck_passes: None };
    let mut game = Dragonwood::set_up(setup, &options, &mut Chance::new([1; 32]), &mut Log::none());
    game.phase = Phase::Turn;
    game.landscape = read::<Vec<WoodCard>>(json!([
        "fire_ants",
        "blue_dragon",
        "silver_sword",
        "crazy_bats",
        "crazy_bats"
    ]))
    .into_iter()
    .collect();
    let hand = json!([
        "red-1", "red-2", "red-3", "red-4", "red-5", "red-6", "blue-4", "blue-8", "green-12"
    ]);
    game.players.0[0].hand = read::<Vec<Card>>(hand).into_iter().collect();
    game.players.0[0].enhancements =
        enhancements.iter().fold(Enhancements::NONE, |set, &card| set.with(card));
    game
}

fn capture(target: &str, attack: &str, cards: &[&str], spend: &[&str]) -> Action {
    read(
        json!({"type": "capture", "target": target, "attack": attack, "cards": cards, "use": spend}),
    )
}

fn verdict(mut game: Dragonwood, action: Action) -> &'static str {
    let result = game.apply(Seat::default(), action, &mut Chance::new([2; 32]), &mut Log::none());
    result.map_or_else(|refusal| refusal.reason().code, |()| "accepted")
}

#[test]
fn a_refusal_names_the_rule_that_was_broken() {
    let game = position(&[WoodCard::FriendlyBunny, WoodCard::CharmedPotion]);
    let six = ["red-1", "red-2", "red-3", "red-4", "red-5", "red-6"];
    let (bunny, potion) = (["friendly_bunny"], ["charmed_potion"]);
    let cases = [
        (capture("fire_ants", "strike", &["blue-4", "red-4"], &[]), "accepted"),
        (capture("fire_ants", "stomp", &six, &[]), "accepted"),
        (capture("fire_ants", "stomp", &six, &bunny), "too_many_dice"),
        (capture("fire_ants", "scream", &["red-6", "blue-8"], &potion), "accepted"),
        (capture("fire_ants", "stomp", &["red-6", "blue-8"], &potion), "not_a_set"),
        (capture("fire_ants", "scream", &["red-6", "blue-8"], &[]), "not_a_set"),
        (capture("fire_ants", "scream", &["green-12", "red-1"], &[]), "not_a_set"),
        (capture("fire_ants", "scream", &["red-4", "blue-4"], &potion), "not_a_set"),
        (capture("fire_ants", "strike", &[], &potion), "accepted"),
        (capture("fire_ants", "strike", &[], &bunny), "no_cards"),
        (capture("fire_ants", "strike", &["red-4", "red-4"], &[]), "duplicate_card"),
        (capture("fire_ants", "strike", &["red-4"], &[bunny[0]; 2]), "duplicate_card"),
        (capture("fire_ants", "strike", &["green-4"], &[]), "card_not_in_hand"),
        (capture("fire_ants", "strike", &["ladybug"], &[]), "card_not_in_hand"),
        (capture("fire_ants", "strike", &["red-4"], &["lightning_bolt"]), "enhancement_not_held"),
        (capture("silver_sword", "strike", &["red-4"], &bunny), "enhancement_not_allowed"),
        (capture("wild_boar", "strike", &["red-4"], &[]), "target_not_in_landscape"),
        (capture("blue_dragon", "dragon_spell", &six[..3], &[]), "accepted"),
        (capture("blue_dragon", "dragon_spell", &six[..4], &[]), "not_a_set"),
        (capture("blue_dragon", "dragon_spell", &six[..2], &potion), "enhancement_not_allowed"),
        (capture("fire_ants", "dragon_spell", &six[..3], &[]), "not_a_dragon"),
        (read(json!({"type": "discard", "card": "red-4"})), "wrong_action"),
    ];
    for (action, expected) in cases {
        assert_eq!(verdict(game, action), expected, "{action:?}");
    }
    let plain = Dragonwood { options: Options { dragon_spell: false, ..game.options }, ..game };
    assert_eq!(
        verdict(plain, capture("blue_dragon", "dragon_spell", &six[..3], &[])),
        "spell_not_enabled"
    );
}

#[test]
fn enhancements_help_against_creatures_but_not_against_enhancements_or_with_spells() {
    let game = position(&[WoodCard::MagicalUnicorn, WoodCard::LuckyMushroom]);
    let odds = |action| game.odds(Seat::default(), action).unwrap();
    assert_eq!(odds(capture("fire_ants", "strike", &["red-4", "blue-4"], &[])), 11.0 / 18.0);
    assert_eq!(odds(capture("silver_sword", "stomp", &["red-1", "red-2"], &[])), 13.0 / 36.0);
    assert_eq!(
        odds(capture("blue_dragon", "dragon_spell", &["red-1", "red-2", "red-3"], &[])),
        13.0 / 36.0
    );
}

#[test]
fn a_gift_is_known_only_to_its_giver_and_then_its_receiver() {
    let [giver, receiver, third] = [1, 0, 2].map(|seat| Seat::new(seat).unwrap());
    let card = Some(read(json!("red-4")));
    let knows = |viewer| {
        let picked = Outcome::GiftPicked { seat: giver, card };
        let passed = Outcome::GiftPassed { seat: giver, receiver, card };
        let action = Dragonwood::mask_action(Action::Give { card }, giver, viewer);
        [json!(action), json!(picked.masked(viewer)), json!(passed.masked(viewer))]
            .map(|seen| seen["card"] == "red-4")
    };
    assert_eq!(knows(Viewer::Seat(giver)), [true; 3]);
    assert_eq!(knows(Viewer::Seat(receiver)), [false, false, true]);
    assert_eq!(knows(Viewer::Seat(third)), [false; 3]);
    assert_eq!(knows(Viewer::Spectator), [false; 3]);
}

fn labelled(game: Dragonwood, action: Action) -> (String, Vec<String>) {
    let actions = crate::Table::Dragonwood(game).labelled_actions(Seat::default());
    crate::conformance::menus::assert_makes_menus(&actions);
    let found = actions.into_iter().find(|listed| listed.action == action.into()).unwrap();
    (found.label, found.steps)
}

#[test]
fn a_capture_is_chosen_by_target_attack_enhancements_and_cards() {
    let (label, steps) =
        labelled(position(&[]), capture("fire_ants", "stomp", &["red-4", "red-5"], &[]));
    assert_eq!(label, "Stomp on the Fire Ants with red 4 and red 5 (86%)");
    assert_eq!(steps, ["Fire Ants", "Stomp", "red 4, red 5"]);

    let action = capture("fire_ants", "strike", &["red-4"], &["friendly_bunny"]);
    let (label, steps) = labelled(position(&[WoodCard::FriendlyBunny]), action);
    assert_eq!(label, "Strike the Fire Ants with red 4 and the Friendly Bunny (14%)");
    assert_eq!(steps, ["Fire Ants", "Strike", "Spend the Friendly Bunny", "red 4"]);
}

#[test]
fn the_hand_with_the_most_sets_still_makes_short_menus() {
    use WoodCard::{CharmedPotion, FriendlyBunny, LightningBolt};
    let mut game = position(&[FriendlyBunny, LightningBolt, CharmedPotion]);
    game.ruleset = Ruleset::Rulebook;
    game.players.0[0].hand = Cards::NUMBERED.iter().take(9).collect();
    let action = capture("crazy_bats", "scream", &["red-1", "red-2", "red-5", "red-9"], &[]);
    assert_eq!(
        labelled(game, action).1[2..],
        ["Spend nothing", "4 cards", "red 1, …", "red 1, red 2, …", "red 1, red 2, red 5, red 9"]
    );
}

/// What one viewer can tell from the outcomes that they are shown, kept the plain way.
#[derive(Default)]
struct Notes {
    /// The cards in hands, with their holders if those are certain.
    held: BTreeMap<Card, Option<Seat>>,
    discards: Cards,
    reshuffled: Cards,
}

impl Notes {
    fn add(&mut self, outcomes: &[Outcome]) {
        let before = self.held.clone();
        let mut gifts = Vec::new();
        for outcome in outcomes {
            match *outcome {
                Outcome::AttackRolled { seat, attack, cards, hit: false, .. }
                    if attack != Attack::DragonSpell =>
                {
                    self.held.extend(cards.iter().map(|card| (card, Some(seat))));
                }
                Outcome::AttackRolled { cards, .. } => self.discards = self.discards | cards,
                Outcome::CardDiscarded { card, .. } => self.discards = self.discards | card,
                Outcome::DiscardsShuffled { .. } => {
                    self.held.retain(|&card, _| !self.discards.has(card));
                    self.reshuffled = std::mem::take(&mut self.discards);
                }
                Outcome::GiftPassed { seat, receiver, card } => gifts.push((seat, receiver, card)),
                _ => {}
            }
        }
        for (giver, receiver, card) in gifts {
            if let Some(card) = card {
                self.held.insert(card, Some(receiver));
            } else {
                let unsure = before.iter().filter(|&(_, &holder)| holder == Some(giver));
                self.held.extend(unsure.map(|(&card, _)| (card, None)));
            }
        }
        self.held.retain(|&card, _| !self.discards.has(card));
    }
}

#[test]
fn a_view_recalls_exactly_what_its_viewer_was_shown_and_a_redeal_keeps_it() {
    let mut rng = Stream::new([3; 32], 0);
    let (mut private, mut unplaced, mut reshuffled) = (0, 0, 0);
    for (deal, seats) in (0..60).zip([2, 3, 4].into_iter().cycle()) {
        let setup =
            Setup { rules_version: 1, ruleset: Ruleset::House, seats, first_seat: Seat::default() };
        let options = Options { dragon_spell: true, boxed_cards: None, deck_passes: None };
        let mut chance = Chance::new([deal; 32]);
        let mut game = Dragonwood::set_up(setup, &options, &mut chance, &mut Log::none());
        let viewers = game.all_seats().map(Viewer::Seat).chain([Viewer::Spectator]);
        let mut notes: Vec<_> = viewers.map(|viewer| (viewer, Notes::default())).collect();
        while let Some(seat) = game.waiting_on().iter().next() {
            let mut legal = Vec::<Action>::new();
            game.legal(seat, &mut legal);
            let action =
                if rng.below(4) == 0 { rng.pick(&legal).copied() } else { game.best_action(seat) };
            let mut outcomes = Vec::<crate::Outcome>::new();
            game.apply(seat, action.unwrap(), &mut chance, &mut Log::to(&mut outcomes)).unwrap();
            for (viewer, notes) in &mut notes {
                let seen = outcomes.iter().filter_map(|outcome| match outcome {
                    crate::Outcome::Dragonwood(outcome) => Some(outcome.masked(*viewer)),
                    _ => None,
                });
                notes.add(&seen.collect::<Vec<_>>());
                let own = |card| {
                    game.all_seats().any(|it| viewer.knows(it) && game.players[it].hand.has(card))
                };
                let view = game.view(*viewer);
                // A seat's own clue comes after the public one, and so replaces it.
                let clues = view.clues.iter().map(|clue| (clue.card, clue.holder));
                let clues: BTreeMap<_, _> = clues.filter(|&(card, _)| !own(card)).collect();
                let mut noted = notes.held.clone();
                noted.retain(|&card, _| !own(card));
                assert_eq!((&clues, view.reshuffled), (&noted, notes.reshuffled), "{viewer:?}");

                let mut other = game;
                other.redeal(*viewer, &mut rng);
                for (card, holder) in noted {
                    let found = other.all_seats().find(|&it| other.players[it].hand.has(card));
                    assert!(found.is_some() && holder.is_none_or(|_| holder == found));
                }
                let deck = other.adventure_deck.iter().collect::<Cards>() & Cards::NUMBERED;
                assert!(notes.reshuffled.is_empty() || (deck - notes.reshuffled).is_empty());
                private += view.clues.iter().filter(|clue| clue.known_to.is_some()).count();
                unplaced += clues.values().filter(|holder| holder.is_none()).count();
                reshuffled += usize::from(!notes.reshuffled.is_empty());
            }
        }
    }
    assert!(private.min(unplaced).min(reshuffled) > 100, "{private} {unplaced} {reshuffled}");
}
