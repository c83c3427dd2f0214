//! Outcomes as sentences.

use super::Outcome;
use super::piece::Values;
use crate::Names;
use crate::prose::{count, list};

pub(super) fn narrate(outcome: &Outcome, names: &Names) -> String {
    match *outcome {
        Outcome::TerrainCardTurned { cell, terrain } => {
            format!("The terrain card is {cell}, {}.", terrain.name())
        }
        Outcome::TerrainDeckShuffled {} => {
            "The terrain cards are shuffled into a new deck, with nothing left to place.".to_owned()
        }
        Outcome::PiecePlaced { cell, piece } => format!("A {} appears on {cell}.", piece.name()),
        Outcome::CreatureAppeared { cell, strength } => {
            format!("A creature of strength {strength} comes out of the fog on {cell}.")
        }
        Outcome::SpriteMoved { from: None, to, .. } => {
            format!("The water sprite surfaces on {to}.")
        }
        Outcome::SpriteMoved { from: Some(from), to, .. } => {
            format!("The water sprite swims from {from} to {to}.")
        }
        Outcome::PartySweptAway { seat, cell, adventurers, companions } => {
            let party = party(adventurers, companions);
            format!("{} loses {party} to the water sprite on {cell}.", &names[seat])
        }
        Outcome::PartyMoved { seat, from, to, adventurers, companions } => {
            format!(
                "{} moves {} from {from} to {to}.",
                &names[seat],
                party(adventurers, companions)
            )
        }
        Outcome::PartiesMerged { seat, cell, adventurers, companions } => {
            let party = party(adventurers, companions);
            format!("{} merges two parties on {cell} into one of {party}.", &names[seat])
        }
        Outcome::MovesPassed { seat, moves, by_choice: true } => {
            format!("{} passes up {}.", &names[seat], count(moves, "move"))
        }
        Outcome::MovesPassed { seat, .. } => format!("{} cannot move.", &names[seat]),
        Outcome::GoldTaken { seat, cell, points } => {
            format!("{} takes the gold on {cell}{}.", &names[seat], scoring(points))
        }
        Outcome::HerbTaken { seat, cell, value, points } => {
            format!("{} takes the herb{} on {cell}{}.", &names[seat], known(value), scoring(points))
        }
        Outcome::SwordTaken { seat, cell, bonus, points } => {
            let (bonus, points) = (known(bonus), scoring(points));
            format!("{} takes the sword{bonus} on {cell}{points}.", &names[seat])
        }
        Outcome::CompanionJoined { seat, cell, points, .. } => {
            format!("{} gains the companion on {cell}{}.", &names[seat], scoring(points))
        }
        Outcome::FightStarted { seat, cell, strength, needed } => {
            format!("{} fights the creature on {cell}: {strength} against {needed}.", &names[seat])
        }
        Outcome::SwordsCommitted { seat, swords, .. } if swords.is_empty() => {
            format!("{} uses no sword.", &names[seat])
        }
        Outcome::SwordsCommitted { seat, swords, dice, strength, needed } => format!(
            "{} uses {} ({}) and rolls {}: {strength} against {needed}.",
            &names[seat],
            count(swords.len(), "sword"),
            bonuses(swords),
            list(dice),
        ),
        Outcome::HerbSpent { seat, value, strength, needed } => {
            format!("{} spends a herb (+{value}): {strength} against {needed}.", &names[seat])
        }
        Outcome::GoldSpent { seat, strength, needed } => {
            format!("{} spends a gold: {strength} against {needed}.", &names[seat])
        }
        Outcome::DieRerolled { seat, was, face, strength, needed, .. } => format!(
            "{} pays a gold to roll a {was} again, and gets a {face}: {strength} against {needed}.",
            &names[seat],
        ),
        Outcome::FightWon { seat, cell, swords_spent, points, .. } => {
            let (points, cost) = (scoring(points), swords_used_up(swords_spent));
            format!("{} beats the creature on {cell}{points}{cost}.", &names[seat])
        }
        Outcome::FightLost {
            seat, cell, swords_spent, adventurers, companions, gave_up, ..
        } => {
            format!(
                "{} {} on {cell} and loses {}{}.",
                &names[seat],
                if gave_up { "gives up" } else { "is beaten" },
                party(adventurers, companions),
                swords_used_up(swords_spent),
            )
        }
        Outcome::SeatOut { seat } => format!("{} is out, and takes no more turns.", &names[seat]),
    }
}

/// "+1 and +3".
pub(super) fn bonuses(values: Values) -> String {
    list(values.iter().map(|value| format!("+{value}")))
}

/// "an adventurer with 2 companions".
pub(super) fn party(adventurers: u8, companions: u8) -> String {
    let leaders = match adventurers {
        1 => "an adventurer".to_owned(),
        _ => count(adventurers, "adventurer"),
    };
    match companions {
        0 => leaders,
        _ => format!("{leaders} with {}", count(companions, "companion")),
    }
}

fn known(value: Option<u8>) -> String {
    value.map_or(String::new(), |value| format!(" (+{value})"))
}

fn scoring(points: u8) -> String {
    if points == 0 { String::new() } else { format!(" for {}", count(points, "point")) }
}

fn swords_used_up(swords: Values) -> String {
    match swords.len() {
        0 => String::new(),
        spent => format!(", using up {}", count(spent, "sword")),
    }
}
