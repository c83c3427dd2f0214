//! Dragonwood in words: outcomes as sentences, and the table for a terminal.

use super::card::Card;
use super::outcome::DiscardReason;
use super::view::{PhaseView, PlayerView};
use super::wood::{Kind, WoodCard};
use super::{Outcome, View};
use crate::Names;
use crate::prose::{count, list, row};

pub(super) fn narrate(outcome: &Outcome, names: &Names) -> String {
    let known = |card: Option<Card>| card.map_or("a card".to_owned(), |card| card.to_string());
    match *outcome {
        Outcome::CardDrawn { seat, card } => format!("{} draws {}.", &names[seat], known(card)),
        Outcome::LadybugDrawn { seat, replacements } => {
            format!(
                "{} draws a ladybug, and gets {} in its place.",
                &names[seat],
                count(replacements, "card")
            )
        }
        Outcome::PassEnded { passes } => {
            format!("Pass {passes} through the Adventure deck is over.")
        }
        Outcome::DiscardsShuffled { size } => {
            format!("The {size} discards are shuffled into a new deck.")
        }
        Outcome::LastRoundAnnounced { last_turn } => {
            format!("Everyone has one more turn; turn {last_turn} is the last.")
        }
        Outcome::AttackRolled {
            seat,
            target,
            attack,
            cards,
            spent,
            dice,
            reroll,
            bonus,
            total,
            needed,
            hit,
        } => {
            let played = cards.iter().map(|card| card.to_string());
            let played = list(played.chain(spent.iter().map(|card| format!("the {card}"))));
            let reroll = reroll.map_or(String::new(), |reroll| {
                format!(", then the lowest again for a {}", reroll.face)
            });
            let bonus = if bonus > 0 { format!(", plus {bonus}") } else { String::new() };
            format!(
                "{} tries a {} on the {target} with {played}, and rolls {}{reroll}{bonus}: {total} against {needed}, a {}.",
                &names[seat],
                attack.name(),
                list(dice),
                if hit { "hit" } else { "miss" },
            )
        }
        Outcome::CardCaptured { seat, card, points: 0 } => {
            format!("{} takes the {card}.", &names[seat])
        }
        Outcome::CardCaptured { seat, card, points } => {
            format!("{} captures the {card} for {}.", &names[seat], count(points, "point"))
        }
        Outcome::CardDiscarded { seat, card, reason } => {
            let why = match reason {
                DiscardReason::Miss => "for the miss",
                DiscardReason::HandLimit => "to keep to the hand limit",
                DiscardReason::ThunderStorm => "in the storm",
            };
            format!("{} discards {card} {why}.", &names[seat])
        }
        Outcome::CardRevealed { card } => format!("New in the Landscape: the {card}."),
        Outcome::EventSetAside { card } => format!("{card} turns up, and is shuffled back."),
        Outcome::EventRevealed { card } => format!("{card}! {}", card.face().effect),
        Outcome::CardSunk { card } => format!("The {card} sinks into the quicksand."),
        Outcome::GiftPicked { seat, card } => {
            format!("{} picks {} to give away.", &names[seat], known(card))
        }
        Outcome::GiftPassed { seat, receiver, card } => {
            format!(
                "The wind carries {} from {} to {}.",
                known(card),
                &names[seat],
                &names[receiver]
            )
        }
    }
}

pub(super) fn draw(view: &View, names: &Names) -> String {
    let phase = match view.phase {
        PhaseView::Turn => "to draw a card or to attack",
        PhaseView::Miss => "to discard for a miss",
        PhaseView::HandLimit => "to discard down to the hand limit",
        PhaseView::ThunderStorm => "thunder storm",
        PhaseView::WindStorm => "wind storm",
        PhaseView::Over => "game over",
    };
    let mut lines = vec![
        format!("Turn {}, {}: {phase}", view.turn.number, &names[view.turn.seat]),
        String::new(),
        "Landscape           Points  Strike  Stomp  Scream".to_owned(),
    ];
    lines.extend(view.landscape.iter().map(|&card| landscape_row(card)));
    for player in &view.players {
        lines.push(String::new());
        lines.extend(player_rows(player, names));
    }
    lines.push(String::new());
    lines.push(format!(
        "Dragonwood deck {}, Adventure deck {}, discard pile {}, passes completed {}",
        view.dragonwood_deck_size,
        view.adventure_deck_size,
        view.discard_pile.len(),
        view.passes,
    ));
    lines.join("\n")
}

fn landscape_row(card: WoodCard) -> String {
    let face = card.face();
    let [strike, stomp, scream] = face.values;
    let line = format!("  {:<17} {:>6} {strike:>7} {stomp:>6} {scream:>7}", face.name, face.points);
    if face.kind == Kind::Enhancement { format!("{line}\n    {}", face.effect) } else { line }
}

fn player_rows(player: &PlayerView, names: &Names) -> [String; 4] {
    let hand = player
        .hand
        .map_or_else(|| count(player.hand_size, "hidden card"), |hand| list(hand.iter()));
    let gift = player.gift.map_or(String::new(), |card| format!(" (giving {card})"));
    [
        format!(
            "{} (seat {}): {}",
            names.without_number(player.seat),
            player.seat,
            count(player.score, "point")
        ),
        row("  Hand          ", &format!("{hand}{gift}")),
        row("  Creatures     ", &list(&player.creatures)),
        row("  Enhancements  ", &list(player.enhancements.iter())),
    ]
}
