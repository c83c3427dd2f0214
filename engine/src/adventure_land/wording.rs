//! Actions as labels and menu choices.

use super::cell::{Cell, Space};
use super::narration::{bonuses, party};
use super::piece::{Piece, Values};
use super::{Action, AdventureLand, Phase};
use crate::Seat;
use crate::menu::{Choice, Wording};
use crate::prose::count;

pub(super) fn word(game: &AdventureLand, seat: Seat, action: Action) -> Wording {
    match action {
        Action::Move { from, to } => movement(game, seat, from, to),
        Action::EndTurn {} => Wording::single("End the turn without moving further", "End turn"),
        Action::Fight { swords } => fight(swords),
        Action::SpendHerb { value } => Wording::single(
            format!("Spend a herb for +{value} strength"),
            format!("Spend a herb (+{value})"),
        ),
        Action::SpendGold {} => {
            Wording::single("Spend a gold for +1 strength", "Spend a gold (+1)")
        }
        Action::Reroll { die } => {
            let face = match &game.phase {
                Phase::Fight(fight) => fight.dice.get(usize::from(die)).copied(),
                _ => None,
            };
            let (number, face) = (die + 1, face.unwrap_or_default());
            Wording::single(
                format!("Spend a gold to reroll die {number}, which shows {face}"),
                format!("Reroll die {number} (a {face})"),
            )
        }
        Action::GiveUp {} => Wording::single("Give up the fight, and lose the party", "Give up"),
    }
}

/// The party, and then its destination.
fn movement(game: &AdventureLand, seat: Seat, from: Space, to: Cell) -> Wording {
    let mover = game.party(seat, from).unwrap_or_default();
    let mover = party(mover.adventurers, mover.companions);
    let terrain = game.options.map.terrain(to);
    let (result, found) = match terrain.piece() {
        _ if game.party(seat, to).is_some() => {
            (" and merge with the party there".to_owned(), ", your party".to_owned())
        }
        _ if !game.pieces.has(to) => (String::new(), String::new()),
        // Only a creature lies face up, so no other piece's value may be shown.
        Piece::Creature => {
            let creature = format!("creature of strength {}", game.values[to.index()]);
            (format!(" and fight the {creature}"), format!(", {creature}"))
        }
        Piece::Companion => (" and gain the companion".to_owned(), ", companion".to_owned()),
        piece => (format!(" and take the {}", piece.name()), format!(", {}", piece.name())),
    };
    Wording {
        label: format!("Move {mover} from {from} to {to}{result}"),
        choices: vec![
            Choice::new(format!("From {from}: {mover}")),
            Choice::new(format!("To {to}: {}{found}", terrain.name())),
        ],
    }
}

/// A long menu of swords is divided by how many they are.
fn fight(swords: Values) -> Wording {
    if swords.is_empty() {
        return Wording::single("Fight with no sword", "No sword");
    }
    let number = count(swords.len(), "sword");
    let text = format!("{number}: {}", bonuses(swords));
    Wording {
        label: format!("Fight with {text}"),
        choices: vec![Choice::new(text).under([number])],
    }
}
