//! A table made again from a view of it.

use super::card::{Card, Cards, LADYBUGS};
use super::drawing::in_card_order;
use super::memory::Memory;
use super::outcome::DiscardReason;
use super::setup::lower_part;
use super::turn::TURN_CAP;
use super::version::Version;
use super::{Dragonwood, Kind, LANDSCAPE_SIZE, Options, Phase, PhaseView, Player, View, WoodCard};
use crate::pile::{Pile, in_order, unseen};
use crate::seat::PerSeat;
use crate::title::{Served, impossible, require_possible};
use crate::{Refusal, Ruleset, Seat};

pub(super) fn from_view(
    view: &View,
    options: Options,
    served: Served,
) -> Result<Dragonwood, Refusal> {
    let Served { rules_version, ruleset, seats, .. } = served;
    require_possible(
        view.players.len() == usize::from(seats),
        "more or fewer `players` than `seats`",
    )?;
    let last = view.turn.number.max(view.passes);
    require_possible(view.turn.seat.number() < seats && last <= TURN_CAP, "this `turn`")?;
    let (wood_deck, boxed) = hidden_wood_cards(view, options)?;
    let memory = Memory::new(view.reshuffled, &view.clues);
    let (hands, adventure_deck) = adventure_cards(view, &memory)?;
    let mut players = PerSeat::<Player>::default();
    for (seat, seen) in Seat::all(seats).zip(&view.players) {
        let creatures = seen.creatures.iter().copied().collect();
        players[seat] = Player { hand: hands[seat], creatures, enhancements: seen.enhancements };
    }
    let is_ladybug = |card: &Card| *card == Card::LADYBUG;
    let mut game = Dragonwood {
        version: Version::known(rules_version),
        ruleset,
        options,
        seats,
        turn: view.turn,
        phase: Phase::Turn,
        last_turn: view.last_turn,
        players,
        adventure_deck: Pile::new(&adventure_deck),
        discards: view.discard_pile.iter().copied().collect::<Cards>() & Cards::NUMBERED,
        discarded_ladybugs: view.discard_pile.iter().copied().filter(is_ladybug).count() as u8,
        passes: view.passes,
        memory,
        wood_deck: Pile::new(&wood_deck),
        lower_part: options.boxed_cards.map_or(0, lower_part),
        set_aside: view.set_aside.iter().copied().collect(),
        boxed: Pile::new(&boxed),
        landscape: view.landscape.iter().copied().collect(),
        out_of_play: view.out_of_play.iter().copied().collect(),
    };
    game.phase = phase(&game, view, served)?;
    require_possible(fits_a_stacked_deck(&game), "this `dragonwood_deck_size`")?;
    Ok(game)
}

/// The Dragonwood deck and the box. It also checks the cards that are face up, so that each list
/// fits its place in a table.
fn hidden_wood_cards(
    view: &View,
    options: Options,
) -> Result<(Vec<WoodCard>, Vec<WoodCard>), Refusal> {
    let creatures = view.players.iter().flat_map(|player| &player.creatures);
    let events = WoodCard::deck().filter(|card| card.kind() == Kind::Event);
    let in_place = creatures.clone().all(|card| card.kind() == Kind::Creature)
        && view.landscape.len() <= LANDSCAPE_SIZE
        && view.landscape.iter().all(|card| card.kind() != Kind::Event)
        && view.out_of_play.iter().all(|card| card.kind() != Kind::Creature)
        && unseen(events, view.set_aside.iter().copied()).is_some();
    require_possible(in_place, "a Dragonwood card in the wrong place")?;

    let held = view.players.iter().flat_map(|player| player.enhancements.iter());
    let seen = creatures.chain(&view.landscape).chain(&view.out_of_play).copied().chain(held);
    let order = view.dragonwood_deck.as_ref().zip(view.boxed.as_ref());
    let order = order.map(|(deck, boxed)| [deck.as_slice(), boxed].concat());
    let deck_size = usize::from(view.dragonwood_deck_size);
    let mut deck = unseen(WoodCard::deck(), seen)
        .and_then(|hidden| in_order(hidden, order.as_deref()))
        .filter(|hidden| hidden.len() == deck_size + usize::from(options.boxed_cards.unwrap_or(0)))
        .ok_or_else(|| impossible("these Dragonwood cards"))?;
    let boxed = deck.split_off(deck_size);
    Ok((deck, boxed))
}

/// The hands and the Adventure deck.
fn adventure_cards(view: &View, memory: &Memory) -> Result<(PerSeat<Cards>, Vec<Card>), Refusal> {
    let wrong = || impossible("these Adventure cards");
    let mut hands = PerSeat::<Cards>::default();
    for (hand, player) in hands.0.iter_mut().zip(&view.players) {
        let clues = view.clues.iter().filter(|clue| clue.holder == Some(player.seat));
        *hand = player.hand.unwrap_or_else(|| clues.map(|clue| clue.card).collect());
    }
    let seen = hands.0.into_iter().flat_map(Cards::iter).chain(view.discard_pile.iter().copied());
    let mut hidden = unseen(in_card_order(Cards::NUMBERED, LADYBUGS), seen).ok_or_else(wrong)?;
    hidden.sort_by_key(|&card| !memory.out_of_deck().has(card));
    let mut hidden = hidden.into_iter();
    let mut held = Cards::NONE;
    for (hand, player) in hands.0.iter_mut().zip(&view.players) {
        if player.hand.is_none() {
            let missing = player.hand_size.saturating_sub(hand.len());
            *hand = *hand | hidden.by_ref().take(missing.into()).collect::<Cards>();
        }
        held = held | *hand;
    }
    require_possible((held - Cards::NUMBERED).is_empty(), "these Adventure cards")?;
    require_possible(view.clues.iter().all(|clue| held.has(clue.card)), "these `clues`")?;
    let deck = in_order(hidden.collect(), view.adventure_deck.as_deref()).ok_or_else(wrong)?;
    let fits = deck.iter().all(|&card| !memory.out_of_deck().has(card));
    require_possible(fits, "so few `reshuffled` cards")?;
    Ok((hands, deck))
}

fn phase(game: &Dragonwood, view: &View, served: Served) -> Result<Phase, Refusal> {
    let seats = served.waiting_on;
    let with_cards = game.seats_holding_more_than(0);
    require_possible(seats.iter().all(|seat| seat.number() < game.seats), "this `waiting_on`")?;
    let can_choose =
        view.phase == PhaseView::Turn || seats.iter().all(|seat| with_cards.contains(seat));
    let over_limit = game.seats_holding_more_than(game.version.hand_limit);
    let within_limit = match view.phase {
        PhaseView::HandLimit => seats.is_empty() || seats == over_limit,
        _ => over_limit.is_empty(),
    };
    require_possible(can_choose && within_limit, "hands of these sizes in this `phase`")?;
    Ok(match view.phase {
        PhaseView::Turn => Phase::Turn,
        PhaseView::Miss => Phase::Discard { seats, reason: DiscardReason::Miss },
        PhaseView::HandLimit => Phase::Discard { seats, reason: DiscardReason::HandLimit },
        PhaseView::ThunderStorm => Phase::Discard { seats, reason: DiscardReason::ThunderStorm },
        PhaseView::WindStorm => {
            let mut picks = PerSeat::default();
            for (seat, player) in game.all_seats().zip(&view.players) {
                let hand = game.players[seat].hand;
                picks[seat] = match player.hand {
                    Some(_) => player.gift.filter(|&gift| hand | gift == hand),
                    // A seat that is no longer waited on has picked one of its cards.
                    None => hand.first().filter(|_| !seats.contains(seat)),
                };
                let decided = seats.contains(seat) != picks[seat].is_some();
                require_possible(decided || hand.is_empty() || seats.is_empty(), "this `gift`")?;
            }
            Phase::Give { seats, picks }
        }
        PhaseView::Over => Phase::Over {
            ending: served.ending.ok_or_else(|| impossible("an end with no `ending`"))?,
        },
    })
}

/// Whether the hidden dragons fit the lower part of the deck, and the set-aside events the upper.
fn fits_a_stacked_deck(game: &Dragonwood) -> bool {
    let hidden = || game.wood_deck.iter().chain(game.boxed.iter());
    let dragons = hidden().filter(|card| game.ruleset == Ruleset::Rulebook && card.is_dragon());
    let events = hidden().filter(|card| game.set_aside.contains(card));
    let lower = game.lower_part.min(game.wood_deck.len());
    dragons.count() <= lower.into() && events.count() <= (game.wood_deck.len() - lower).into()
}
