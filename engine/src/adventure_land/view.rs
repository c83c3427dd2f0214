//! The table as one viewer sees it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cell::{Cell, Cells, Space};
use super::fight::{Fight, Step};
use super::map::Map;
use super::options::Adventure;
use super::party::Party;
use super::piece::{Piece, Values};
use super::scoring::city_points;
use super::{AdventureLand, Collected, OutOfPlay, Phase};
use crate::title::Title;
use crate::{Seat, Turn, Viewer};

/// A game of Adventure Land as one viewer sees it. What they may not know is `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandState)]
#[non_exhaustive]
pub struct View {
    pub turn: Turn,
    /// Who played the first turn. Rounds begin with this seat.
    pub first_seat: Seat,
    pub phase: PhaseView,
    /// Terrain cards still to count in this turn. More than 0 only while one has started a fight.
    pub cards_left: u8,
    /// Moves still open to the seat whose turn it is.
    pub moves_left: u8,
    /// `null` unless a fight is under way.
    #[schema(required)]
    pub fight: Option<FightView>,
    pub adventure: Adventure,
    /// Ten rows of eleven letters, from north to south. The catalogue has the legend.
    #[schema(value_type = Vec<String>)]
    pub map: Map,
    /// In the order of their first cells.
    pub cities: Vec<CityView>,
    /// In cell order.
    pub pieces: Vec<PieceView>,
    /// By seat.
    pub parties: Vec<PartyView>,
    /// Where the water sprite is. `null` before the first river card.
    #[schema(required)]
    pub sprite: Option<Cell>,
    /// By seat.
    pub players: Vec<PlayerView>,
    pub supplies: Supplies,
    pub out_of_play: OutOfPlay,
    /// The terrain cards turned since the deck was shuffled, in cell order.
    #[schema(value_type = Vec<Cell>)]
    pub turned: Cells,
    pub terrain_deck_size: u8,
    /// Top first. `null` until the game is over.
    #[schema(required)]
    pub terrain_deck: Option<Vec<Cell>>,
    /// Strengths, top first. `null` until the game is over.
    #[schema(required, value_type = Option<Vec<u16>>)]
    pub creature_stack: Option<Vec<u8>>,
    /// Bonuses, top first, with the boxed swords last. `null` until the game is over.
    #[schema(required, value_type = Option<Vec<u16>>)]
    pub sword_stack: Option<Vec<u8>>,
    /// Values, top first. `null` until the game is over.
    #[schema(required, value_type = Option<Vec<u16>>)]
    pub herb_stack: Option<Vec<u8>>,
}

/// What the game is waiting for: a `move`; in a fight, the choice of `swords` and then the
/// `spending` of herbs and gold; or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = AdventureLandPhase)]
#[non_exhaustive]
pub enum PhaseView {
    Move,
    Swords,
    Spending,
    Over,
}

/// The fight under way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandFight)]
#[non_exhaustive]
pub struct FightView {
    /// Who fights, which need not be the seat whose turn it is.
    pub seat: Seat,
    pub cell: Cell,
    /// The party's, with all that has been added.
    pub strength: u8,
    /// The creature's strength.
    pub needed: u8,
    /// The bonuses of the swords committed, rising. They still count as held.
    #[schema(value_type = Vec<u16>)]
    pub swords: Values,
    #[schema(value_type = Vec<u16>)]
    pub dice: Vec<u8>,
}

/// City cells that are joined edge to edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandCity)]
#[non_exhaustive]
pub struct CityView {
    /// In cell order. The first is the `subject` of the city's line in a score.
    #[schema(value_type = Vec<Cell>)]
    pub cells: Cells,
    /// What the most, second most and third most figures here score under `escape`.
    #[schema(value_type = Vec<u16>)]
    pub points: Vec<u8>,
}

/// A piece on the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandPiece)]
#[non_exhaustive]
pub struct PieceView {
    pub cell: Cell,
    pub kind: Piece,
    /// A creature's strength or, once the game is over, a herb's value or a sword's bonus.
    /// Otherwise `null`.
    #[schema(required)]
    pub value: Option<u8>,
}

/// A party, on a cell or a start space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandParty)]
#[non_exhaustive]
pub struct PartyView {
    pub seat: Seat,
    pub at: Space,
    pub adventurers: u8,
    pub companions: u8,
}

/// What one seat holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandPlayer)]
#[non_exhaustive]
pub struct PlayerView {
    pub seat: Seat,
    /// Whether its turns are skipped.
    pub out: bool,
    pub gold: u8,
    /// Bonuses, rising. `null` for all but the seat itself.
    #[schema(required, value_type = Option<Vec<u16>>)]
    pub swords: Option<Values>,
    pub sword_count: u8,
    /// The bonuses, rising, of those of its swords that everyone saw in fights that it won.
    #[serde(default)]
    #[schema(value_type = Vec<u16>)]
    pub shown_swords: Values,
    /// Values, rising. `null` for all but the seat itself.
    #[schema(required, value_type = Option<Vec<u16>>)]
    pub herbs: Option<Values>,
    pub herb_count: u8,
    /// The strengths of those beaten, in that order.
    #[schema(value_type = Vec<u16>)]
    pub creatures: Vec<u8>,
    pub collected: Collected,
    /// As if the game ended now, without the swords and herbs whose values the viewer cannot see.
    pub score: i32,
}

/// The pieces yet to be placed. The game draws to its end once `companions` and `swords` are 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = AdventureLandSupplies)]
#[non_exhaustive]
pub struct Supplies {
    pub companions: u8,
    pub swords: u8,
    pub herbs: u8,
    pub gold: u8,
    pub creatures: u8,
    /// Placed only under `rulebook`, once `companions` is 0.
    pub boxed_companions: u8,
    /// Placed only under `rulebook`, once `swords` is 0.
    pub boxed_swords: u8,
}

impl View {
    pub(super) fn new(game: &AdventureLand, viewer: Viewer) -> Self {
        let (map, stacks, open) = (game.options.map, &game.stacks, viewer == Viewer::All);
        let piece = |cell| {
            let kind = map.terrain(cell).piece();
            let shown = match kind {
                Piece::Creature => true,
                Piece::Herb | Piece::Sword => open,
                Piece::Gold | Piece::Companion => false,
            };
            PieceView { cell, kind, value: shown.then(|| game.values[cell.index()]) }
        };
        // Every answer makes a view, so its two long lists start with their room.
        let mut pieces = Vec::with_capacity(game.pieces.len().into());
        pieces.extend(game.pieces.iter().map(piece));
        let mut parties =
            Vec::with_capacity(game.all_seats().map(|seat| game.players[seat].parties.len()).sum());
        for seat in game.all_seats() {
            for Party { at, adventurers, companions } in game.players[seat].parties {
                parties.push(PartyView { seat, at, adventurers, companions });
            }
        }
        let (phase, fight) = match game.phase {
            Phase::Turn => (PhaseView::Move, None),
            Phase::Fight(Fight { seat, cell, step, strength, needed, swords, dice }) => (
                if step == Step::Swords { PhaseView::Swords } else { PhaseView::Spending },
                Some(FightView { seat, cell, strength, needed, swords, dice: dice.to_vec() }),
            ),
            Phase::Over { .. } => (PhaseView::Over, None),
        };
        Self {
            turn: game.turn,
            first_seat: game.first_seat,
            phase,
            cards_left: game.cards_left,
            moves_left: game.moves_left,
            fight,
            adventure: game.options.adventure,
            map,
            cities: map
                .cities()
                .map(|cells| CityView { cells, points: city_points(cells).into() })
                .collect(),
            pieces,
            parties,
            sprite: game.sprite,
            players: game.all_seats().map(|seat| PlayerView::new(game, seat, viewer)).collect(),
            supplies: Supplies::new(game),
            out_of_play: game.out_of_play,
            turned: Cells::ALL - game.terrain_deck.iter().collect::<Cells>(),
            terrain_deck_size: game.terrain_deck.len(),
            terrain_deck: open.then(|| game.terrain_deck.iter().collect()),
            creature_stack: open.then(|| stacks[Piece::Creature].iter().collect()),
            sword_stack: open.then(|| stacks[Piece::Sword].iter().collect()),
            herb_stack: open.then(|| stacks[Piece::Herb].iter().collect()),
        }
    }
}

impl PlayerView {
    fn new(game: &AdventureLand, seat: Seat, viewer: Viewer) -> Self {
        let (player, known) = (&game.players[seat], viewer.knows(seat));
        Self {
            seat,
            out: player.out,
            gold: player.gold,
            swords: known.then_some(player.swords),
            sword_count: player.swords.len(),
            shown_swords: player.shown_swords,
            herbs: known.then_some(player.herbs),
            herb_count: player.herbs.len(),
            creatures: player.creatures.to_vec(),
            collected: player.taken,
            score: game.score(seat, viewer),
        }
    }
}

impl Supplies {
    fn new(game: &AdventureLand) -> Self {
        let (companions, swords) = (game.supply(Piece::Companion), game.supply(Piece::Sword));
        Self {
            companions,
            swords,
            herbs: game.supply(Piece::Herb),
            gold: game.supply(Piece::Gold),
            creatures: game.supply(Piece::Creature),
            boxed_companions: game.stacks[Piece::Companion].len() - companions,
            boxed_swords: game.stacks[Piece::Sword].len() - swords,
        }
    }
}
