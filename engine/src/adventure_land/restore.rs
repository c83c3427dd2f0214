//! A table made again from a view of it.

use std::iter::repeat_n;

use super::cell::CELLS;
use super::dice::{FACES, MAX_DICE};
use super::fight::{Fight, Step};
use super::party::Party;
use super::piece::{HERBS, SWORDS, Stacks, creatures};
use super::turn::{CARDS_PER_TURN, MOVES_PER_TURN};
use super::{
    AdventureLand, Cell, Cells, Collected, FightView, Options, Phase, PhaseView, Piece, Player,
    PlayerView, Space, Terrain, Values, View,
};
use crate::Refusal;
use crate::pile::{Pile, in_order, unseen};
use crate::seat::PerSeat;
use crate::title::{Served, impossible, require_possible};

/// Far more turns than a game can last, since every move uses up ground.
const MAX_TURN: u16 = 10_000;

pub(super) fn from_view(
    view: &View,
    options: Options,
    served: Served,
) -> Result<AdventureLand, Refusal> {
    let Served { ruleset, seats, .. } = served;
    require_possible(
        view.players.len() == usize::from(seats),
        "more or fewer `players` than `seats`",
    )?;
    let possible_turn = view.turn.seat.max(view.first_seat).number() < seats
        && view.turn.number <= MAX_TURN
        && view.cards_left <= CARDS_PER_TURN
        && view.moves_left <= MOVES_PER_TURN;
    require_possible(possible_turn, "this `turn`")?;
    let terrain_deck =
        in_order((Cells::ALL - view.turned).iter().collect(), view.terrain_deck.as_deref())
            .ok_or_else(|| impossible("these terrain cards"))?;
    let mut game = AdventureLand {
        ruleset,
        options,
        seats,
        first_seat: view.first_seat,
        turn: view.turn,
        phase: Phase::Turn,
        cards_left: view.cards_left,
        moves_left: view.moves_left,
        players: PerSeat::default(),
        occupied: Cells::NONE,
        pieces: view.pieces.iter().map(|piece| piece.cell).collect(),
        values: [0; CELLS],
        sprite: view.sprite,
        terrain_deck: Pile::new(&terrain_deck),
        stacks: Stacks::default(),
        out_of_play: view.out_of_play,
    };
    game.restore_parties(view)?;
    game.restore_gold_and_companions(view)?;
    game.restore_creatures(view)?;
    game.restore_swords_and_herbs(view)?;
    game.restore_players(view)?;
    game.phase = game.restored_phase(view, served)?;
    Ok(game)
}

/// Where one kind of face-down piece is.
struct FaceDown<'a> {
    terrain: Terrain,
    all: Values,
    out_of_play: Values,
    stack: Option<&'a [u8]>,
    /// For a seat: the pieces that the view shows it to hold, and how many it holds in all.
    shown: &'a dyn Fn(&PlayerView) -> (Values, u8),
    held: fn(&mut Player) -> &mut Values,
}

impl AdventureLand {
    fn restore_parties(&mut self, view: &View) -> Result<(), Refusal> {
        let each = Space::starts(self.seats).count();
        let placed: usize = view.parties.iter().map(|party| usize::from(party.adventurers)).sum();
        let all = placed + usize::from(view.out_of_play.adventurers);
        require_possible(all == each * usize::from(self.seats), "so many adventurers")?;
        for seen in &view.parties {
            let free = self.party(seen.seat, seen.at).is_none()
                && (self.occupied & seen.at.into()).is_empty();
            let parties = &mut self.players[seen.seat].parties;
            let fits =
                seen.seat.number() < self.seats && seen.adventurers > 0 && parties.len() < each;
            require_possible(free && fits, "these `parties`")?;
            parties.push(Party {
                at: seen.at,
                adventurers: seen.adventurers,
                companions: seen.companions,
            });
            self.occupied = self.occupied | seen.at;
        }
        Ok(())
    }

    fn restore_gold_and_companions(&mut self, view: &View) -> Result<(), Refusal> {
        let gold = view.players.iter().map(|player| player.gold).chain([view.out_of_play.gold]);
        let companions =
            view.parties.iter().map(|party| party.companions).chain([view.out_of_play.companions]);
        for (terrain, taken) in [
            (Terrain::River, gold.fold(0, u8::saturating_add)),
            (Terrain::City, companions.fold(0, u8::saturating_add)),
        ] {
            let placed = self.pieces_on(terrain).len().saturating_add(taken);
            let left = terrain.cells().checked_sub(placed).ok_or_else(|| too_many(terrain))?;
            self.stacks[terrain.piece()] = Pile::new(&repeat_n(0, left.into()).collect::<Vec<_>>());
        }
        Ok(())
    }

    fn restore_creatures(&mut self, view: &View) -> Result<(), Refusal> {
        for piece in &view.pieces {
            if matches!(self.options.map.terrain(piece.cell), Terrain::Fog) {
                self.values[piece.cell.index()] = piece.value.unwrap_or_default();
            }
        }
        let on_board = self.creatures_on_board().iter().map(|cell| self.values[cell.index()]);
        let beaten = view.players.iter().flat_map(|player| player.creatures.iter().copied());
        let stack = unseen(creatures(self.ruleset), on_board.chain(beaten))
            .and_then(|hidden| in_order(hidden, view.creature_stack.as_deref()));
        self.stacks[Piece::Creature] = Pile::new(&stack.ok_or_else(|| too_many(Terrain::Fog))?);
        Ok(())
    }

    fn restore_swords_and_herbs(&mut self, view: &View) -> Result<(), Refusal> {
        // Swords in a fight are on the table, where everyone sees them.
        let public = |player: &PlayerView| {
            let fight = view.fight.as_ref().filter(|fight| fight.seat == player.seat);
            player.shown_swords.union(fight.map_or(Values::NONE, |fight| fight.swords))
        };
        let swords = FaceDown {
            terrain: Terrain::Mountain,
            all: SWORDS,
            out_of_play: view.out_of_play.swords,
            stack: view.sword_stack.as_deref(),
            shown: &|player| (player.swords.unwrap_or(public(player)), player.sword_count),
            held: |player| &mut player.swords,
        };
        let herbs = FaceDown {
            terrain: Terrain::Forest,
            all: HERBS,
            out_of_play: view.out_of_play.herbs,
            stack: view.herb_stack.as_deref(),
            shown: &|player| (player.herbs.unwrap_or_default(), player.herb_count),
            held: |player| &mut player.herbs,
        };
        for kind in [swords, herbs] {
            self.restore_face_down(view, &kind).ok_or_else(|| too_many(kind.terrain))?;
        }
        Ok(())
    }

    /// Gives the values that the view does not show to the board, the seats and the stack, in order.
    fn restore_face_down(&mut self, view: &View, kind: &FaceDown) -> Option<()> {
        let cells = self.pieces_on(kind.terrain);
        let on_board = view.pieces.iter().filter(|piece| cells.has(piece.cell));
        let held = view.players.iter().flat_map(|player| (kind.shown)(player).0.iter());
        let seen = on_board
            .clone()
            .filter_map(|piece| piece.value)
            .chain(held)
            .chain(kind.out_of_play.iter());
        let mut hidden = unseen(kind.all.iter(), seen)?.into_iter();
        for piece in on_board {
            self.values[piece.cell.index()] = piece.value.or_else(|| hidden.next())?;
        }
        for (player, seen) in self.players.0.iter_mut().zip(&view.players) {
            let (shown, count) = (kind.shown)(seen);
            let rest = hidden.by_ref().take(count.checked_sub(shown.len())?.into());
            *(kind.held)(player) = shown + rest.collect();
        }
        self.stacks[kind.terrain.piece()] = Pile::new(&in_order(hidden.collect(), kind.stack)?);
        Some(())
    }

    fn restore_players(&mut self, view: &View) -> Result<(), Refusal> {
        for (player, seen) in self.players.0.iter_mut().zip(&view.players) {
            let Collected { gold, herbs, swords, companions, companion_points } = seen.collected;
            // No piece has more copies than the companions, and each scores at most their number.
            let most = Terrain::City.cells();
            let counted = [gold, herbs, swords, companions].iter().all(|&count| count <= most)
                && companion_points <= u16::from(companions) * u16::from(most);
            require_possible(counted, "so much `collected`")?;
            let stuck = player.parties.iter().all(|party| party.at == Cell::CORNER.into());
            require_possible(stuck || !seen.out, "a seat that is `out` and can move")?;
            require_possible(
                (seen.shown_swords - player.swords).is_empty(),
                "these `shown_swords`",
            )?;
            player.shown_swords = seen.shown_swords;
            player.creatures = seen.creatures.iter().copied().collect();
            (player.gold, player.taken, player.out) = (seen.gold, seen.collected, seen.out);
        }
        Ok(())
    }

    fn restored_phase(&self, view: &View, served: Served) -> Result<Phase, Refusal> {
        let can_move = self.cards_left == 0 && self.moves_left > 0 && self.can_move(self.turn.seat);
        let phase = match (view.phase, &view.fight) {
            (PhaseView::Move, None) => can_move.then_some(Phase::Turn),
            (PhaseView::Swords, Some(fight)) => self.restored_fight(fight, Step::Swords),
            (PhaseView::Spending, Some(fight)) => self.restored_fight(fight, Step::Spending),
            (PhaseView::Over, None) => served.ending.map(|ending| Phase::Over { ending }),
            _ => None,
        };
        phase.ok_or_else(|| impossible("this `phase` and `fight` on this board"))
    }

    fn restored_fight(&self, fight: &FightView, step: Step) -> Option<Phase> {
        let FightView { seat, cell, strength, needed, swords, ref dice } = *fight;
        let most_swords = if step == Step::Swords { 0 } else { MAX_DICE };
        let possible = swords.len() <= most_swords
            && (swords - self.players[seat].swords).is_empty()
            && dice.len() == usize::from(swords.len())
            && dice.iter().all(|face| FACES.contains(face))
            && (self.party(seat, cell)?.figures() + swords.sum() + dice.iter().sum::<u8>()..needed)
                .contains(&strength)
            && self.creatures_on_board().has(cell)
            && self.values[cell.index()] == needed;
        possible.then(|| {
            let dice = dice.iter().copied().collect();
            Phase::Fight(Fight { seat, cell, step, strength, needed, swords, dice })
        })
    }

    fn pieces_on(&self, terrain: Terrain) -> Cells {
        self.pieces & self.options.map.cells(terrain)
    }
}

fn too_many(terrain: Terrain) -> Refusal {
    impossible(&format!("these {} pieces", terrain.piece().name()))
}
