//! Dealing again what a viewer cannot see. Hidden pieces are sorted before the shuffle, so that the
//! new deal does not depend on the old one.
//!
//! A fork is dealt like this, so it is a stable encoding, specified in `docs/rules/chance.md`.

use tinyvec::ArrayVec;

use super::map::Terrain;
use super::piece::{Piece, Values};
use super::{AdventureLand, Phase, Player};
use crate::pile::Pile;
use crate::seat::PerSeat;
use crate::{Stream, Viewer};

fn reshuffled<T: Copy + Default + Ord, const N: usize>(
    pieces: impl Iterator<Item = T>,
    rng: &mut Stream,
) -> Pile<T, N> {
    let mut pieces: ArrayVec<[T; N]> = pieces.collect();
    pieces.sort_unstable();
    rng.shuffle(&mut pieces);
    Pile::new(&pieces)
}

impl AdventureLand {
    pub(super) fn deal_again(&mut self, viewer: Viewer, rng: &mut Stream) {
        self.terrain_deck = reshuffled(self.terrain_deck.iter(), rng);
        self.stacks[Piece::Creature] = reshuffled(self.stacks[Piece::Creature].iter(), rng);

        // Swords that were seen in a fight stay with their seat.
        let mut shown = PerSeat::from_fn(|seat| self.players[seat].shown_swords);
        if let Phase::Fight(fight) = self.phase {
            shown[fight.seat] = shown[fight.seat].union(fight.swords);
        }
        for seat in self.all_seats() {
            self.players[seat].swords = self.players[seat].swords - shown[seat];
        }
        self.redeal_kind(Terrain::Mountain, |player| &mut player.swords, viewer, rng);
        self.redeal_kind(Terrain::Forest, |player| &mut player.herbs, viewer, rng);
        for seat in self.all_seats() {
            self.players[seat].swords = self.players[seat].swords + shown[seat];
        }
    }

    /// Mixes one kind of piece between the board, other seats and its stack.
    fn redeal_kind(
        &mut self,
        terrain: Terrain,
        held: fn(&mut Player) -> &mut Values,
        viewer: Viewer,
        rng: &mut Stream,
    ) {
        let stack = self.stacks[terrain.piece()];
        let face_down = (self.pieces & self.options.map.cells(terrain)).iter();
        let others = self.all_seats().filter(|&seat| !viewer.knows(seat));
        let on_board = face_down.clone().map(|cell| self.values[cell.index()]);
        let in_hands = others.clone().flat_map(|seat| held(&mut self.players[seat]).iter());
        let mut stack = reshuffled(stack.iter().chain(on_board).chain(in_hands), rng);
        for cell in face_down {
            self.values[cell.index()] = stack.take().unwrap_or_default();
        }
        for seat in others {
            let held = held(&mut self.players[seat]);
            *held = (0..held.len()).filter_map(|_| stack.take()).collect();
        }
        self.stacks[terrain.piece()] = stack;
    }
}
