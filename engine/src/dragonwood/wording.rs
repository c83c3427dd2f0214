//! Actions as labels and menu choices.

use super::capture::Attempt;
use super::card::{Card, Cards};
use super::sets::Attack;
use super::wood::Kind;
use super::{Action, Dragonwood};
use crate::Seat;
use crate::menu::{Choice, Wording};
use crate::prose::{count, list};

pub(super) fn word(game: &Dragonwood, seat: Seat, action: Action) -> Wording {
    match action {
        Action::Reload {} => Wording::single("Reload: draw a card", "Reload"),
        Action::Capture { target, attack, cards, spend } => {
            attempt(game, seat, Attempt { target, attack, cards: cards.set, spend: spend.set })
        }
        Action::Discard { card } => {
            let text = format!("Discard {}", name(card));
            Wording::single(&text, &text)
        }
        Action::Give { card } => {
            let card = card.map_or("a card".to_owned(), name);
            Wording::single(format!("Give {card} to the wind storm"), format!("Give {card}"))
        }
    }
}

/// The target, the attack, any enhancements that could be spent, and then the cards.
fn attempt(game: &Dragonwood, seat: Seat, attempt: Attempt) -> Wording {
    let Attempt { target, attack, cards, spend } = attempt;
    let (attack_step, verb) = match attack {
        Attack::Strike => ("Strike", "Strike"),
        Attack::Stomp => ("Stomp", "Stomp on"),
        Attack::Scream => ("Scream", "Scream at"),
        Attack::DragonSpell => ("Dragon spell", "Cast a dragon spell on"),
    };
    let cards = names_by_number(cards);
    let spent = || spend.iter().map(|card| format!("the {card}"));
    let label = format!("{verb} the {target} with {}", list(cards.iter().cloned().chain(spent())));

    let mut choices = vec![Choice::new(target.to_string()), Choice::new(attack_step)];
    let can_spend = game.players[seat].enhancements.ways_to_spend().next().is_some();
    if can_spend && target.kind() == Kind::Creature && attack != Attack::DragonSpell {
        choices.push(Choice::new(format!("Spend {}", list(spent()))));
    }
    choices.push(cards_choice(&cards));
    Wording { label, choices }
}

/// A long menu of sets is divided by their size, and then card by card.
fn cards_choice(cards: &[String]) -> Choice {
    if cards.is_empty() {
        return Choice::new("No cards");
    }
    let starts = (1..cards.len()).map(|length| format!("{}, …", cards[..length].join(", ")));
    let size = count(cards.len() as u8, "card");
    Choice::new(cards.join(", ")).under(std::iter::once(size).chain(starts))
}

/// In order of number, so that a run reads as one.
fn names_by_number(cards: Cards) -> Vec<String> {
    let mut cards: Vec<Card> = cards.iter().collect();
    cards.sort_by_key(|card| card.number());
    cards.into_iter().map(name).collect()
}

/// "red 4".
fn name(card: Card) -> String {
    card.to_string().replace('-', " ")
}
