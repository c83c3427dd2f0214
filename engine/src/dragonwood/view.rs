//! The table as one viewer sees it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::card::{Card, Cards};
use super::drawing::in_card_order;
use super::outcome::DiscardReason;
use super::wood::{Enhancements, WoodCard};
use super::{Dragonwood, Phase};
use crate::title::Title;
use crate::{Seat, Turn, Viewer};

/// A game of Dragonwood as one viewer sees it. What they may not know is `null`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = DragonwoodState)]
#[non_exhaustive]
pub struct View {
    pub turn: Turn,
    pub phase: PhaseView,
    /// The cards that can be captured, oldest first.
    pub landscape: Vec<WoodCard>,
    /// By seat.
    pub players: Vec<PlayerView>,
    pub adventure_deck_size: u8,
    pub dragonwood_deck_size: u8,
    /// In card order.
    pub discard_pile: Vec<Card>,
    /// The numbered cards of the discard pile when it last became the deck, in card order. Any other
    /// card is in a hand or has been discarded since. Empty until the first such shuffle.
    #[serde(default)]
    #[schema(value_type = Vec<Card>)]
    pub reshuffled: Cards,
    /// What the viewer has been shown of the cards that are now in hands: first what everyone knows,
    /// and then each seat's own clues, in card order.
    #[serde(default)]
    pub clues: Vec<Clue>,
    /// Events resolved, and enhancements spent or sunk.
    pub out_of_play: Vec<WoodCard>,
    /// Under `rulebook`, the events that turned up during set-up. They went back into the deck, above
    /// the part that holds the dragons, and stay listed here once they are resolved.
    pub set_aside: Vec<WoodCard>,
    /// How many passes through the Adventure deck are over.
    pub passes: u16,
    /// The number of the game's last turn, once the last pass is over.
    #[schema(required)]
    pub last_turn: Option<u16>,
    /// Top first. `null` until the game is over.
    #[schema(required)]
    pub adventure_deck: Option<Vec<Card>>,
    /// Top first. `null` until the game is over.
    #[schema(required)]
    pub dragonwood_deck: Option<Vec<WoodCard>>,
    /// `null` until the game is over.
    #[schema(required)]
    pub boxed: Option<Vec<WoodCard>>,
}

/// What the game is waiting for: a `turn`; a `discard` after a miss, over the hand limit or in a
/// thunder storm; a `give` in a wind storm; or nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = DragonwoodPhase)]
#[non_exhaustive]
pub enum PhaseView {
    Turn,
    Miss,
    HandLimit,
    ThunderStorm,
    WindStorm,
    Over,
}

/// A card that is known to be in a hand, since it was played in a missed attempt or given away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = DragonwoodClue)]
#[non_exhaustive]
pub struct Clue {
    pub card: Card,
    /// Whose hand it is in. `null` if a wind storm may have moved it.
    #[schema(required)]
    pub holder: Option<Seat>,
    /// The seat that learnt this in a wind storm, and alone is shown the clue. `null` if all know it.
    #[schema(required)]
    pub known_to: Option<Seat>,
}

/// One seat's cards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = DragonwoodPlayer)]
#[non_exhaustive]
pub struct PlayerView {
    pub seat: Seat,
    /// In card order. `null` for all but the seat itself.
    #[schema(required, value_type = Option<Vec<Card>>)]
    pub hand: Option<Cards>,
    pub hand_size: u8,
    /// The card picked in the wind storm under way. `null` for all but the seat itself.
    #[schema(required)]
    pub gift: Option<Card>,
    /// In the order captured.
    pub creatures: Vec<WoodCard>,
    #[schema(value_type = Vec<WoodCard>)]
    pub enhancements: Enhancements,
    /// As if the game ended now.
    pub score: i32,
}

impl View {
    pub(super) fn new(game: &Dragonwood, viewer: Viewer) -> Self {
        let player = |seat| {
            let (player, known) = (&game.players[seat], viewer.knows(seat));
            PlayerView {
                seat,
                hand: known.then_some(player.hand),
                hand_size: player.hand.len(),
                gift: match game.phase {
                    Phase::Give { picks, .. } if known => picks[seat],
                    _ => None,
                },
                creatures: player.creatures.to_vec(),
                enhancements: player.enhancements,
                score: game.score(seat, viewer),
            }
        };
        let open = viewer == Viewer::All;
        Self {
            turn: game.turn,
            phase: match game.phase {
                Phase::Turn => PhaseView::Turn,
                Phase::Discard { reason: DiscardReason::Miss, .. } => PhaseView::Miss,
                Phase::Discard { reason: DiscardReason::HandLimit, .. } => PhaseView::HandLimit,
                Phase::Discard { reason: DiscardReason::ThunderStorm, .. } => {
                    PhaseView::ThunderStorm
                }
                Phase::Give { .. } => PhaseView::WindStorm,
                Phase::Over { .. } => PhaseView::Over,
            },
            landscape: game.landscape.to_vec(),
            players: game.all_seats().map(player).collect(),
            adventure_deck_size: game.adventure_deck.len(),
            dragonwood_deck_size: game.wood_deck.len(),
            discard_pile: in_card_order(game.discards, game.discarded_ladybugs).collect(),
            reshuffled: game.memory.reshuffled,
            clues: game.clues(viewer),
            out_of_play: game.out_of_play.to_vec(),
            set_aside: game.set_aside.to_vec(),
            passes: game.passes,
            last_turn: game.last_turn,
            adventure_deck: open.then(|| game.adventure_deck.iter().collect()),
            dragonwood_deck: open.then(|| game.wood_deck.iter().collect()),
            boxed: open.then(|| game.boxed.iter().collect()),
        }
    }
}
