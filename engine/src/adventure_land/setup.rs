//! Set-up: the deck, the stacks, the adventurers and the first terrain cards.

use tinyvec::ArrayVec;

use super::cell::{CELLS, Cells, Space};
use super::map::Terrain;
use super::party::Party;
use super::piece::{HERBS, Piece, SWORDS, Stacks, creatures};
use super::{AdventureLand, Log, Options, OutOfPlay, Phase, Player};
use crate::pile::Pile;
use crate::seat::PerSeat;
use crate::title::Setup;
use crate::{Chance, Seat, Turn};

const OPENING_CARDS: u8 = 8;

pub(super) fn set_up(
    setup: Setup,
    options: Options,
    chance: &mut Chance,
    log: &mut Log,
) -> AdventureLand {
    let Setup { ruleset, seats, first_seat, .. } = setup;
    let mut players = PerSeat::<Player>::default();
    for seat in Seat::all(seats) {
        let adventurer = |at| Party { at, adventurers: 1, companions: 0 };
        players[seat].parties = Space::starts(seats).map(adventurer).collect();
    }
    let mut game = AdventureLand {
        ruleset,
        options,
        seats,
        first_seat,
        turn: Turn { number: 0, seat: first_seat },
        phase: Phase::Turn,
        cards_left: OPENING_CARDS,
        moves_left: 0,
        players,
        occupied: Cells::NONE,
        pieces: Cells::NONE,
        values: [0; CELLS],
        sprite: None,
        terrain_deck: Pile::default(),
        stacks: Stacks::default(),
        out_of_play: OutOfPlay::default(),
    };
    game.shuffle_terrain_deck(chance);
    game.stacks[Piece::Creature] = shuffled(creatures(ruleset), chance);
    game.stacks[Piece::Sword] = shuffled(SWORDS.iter(), chance);
    game.stacks[Piece::Herb] = shuffled(HERBS.iter(), chance);
    for terrain in [Terrain::River, Terrain::City] {
        game.stacks[terrain.piece()] = Pile::new(&[0; CELLS][..terrain.cells().into()]);
    }
    // No party is on the grid yet, so no card starts a fight.
    while game.cards_left > 0 {
        game.turn_card(chance, log);
    }
    game.begin_turn(first_seat, log);
    game.advance(chance, log);
    game
}

fn shuffled<const N: usize>(
    values: impl IntoIterator<Item = u8>,
    chance: &mut Chance,
) -> Pile<u8, N> {
    let mut values: ArrayVec<[u8; N]> = values.into_iter().collect();
    chance.shuffle(&mut values);
    Pile::new(&values)
}
