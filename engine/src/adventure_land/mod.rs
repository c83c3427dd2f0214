//! Adventure Land, rules version 1, as `docs/rules/adventure_land.md` gives it.
//!
//! These are the types inside [`crate::Action::AdventureLand`] and [`crate::State::AdventureLand`].

mod action;
mod catalogue;
mod cell;
mod dice;
mod fight;
mod map;
mod movement;
mod narration;
mod options;
mod outcome;
mod party;
mod picture;
mod piece;
mod redeal;
mod restore;
mod scoring;
mod setup;
mod sprite;
mod tactics;
mod tally;
mod terrain_card;
#[cfg(test)]
mod tests;
mod turn;
mod view;
mod wording;

use std::ops::RangeInclusive;

use tinyvec::ArrayVec;

pub use action::Action;
pub(crate) use catalogue::Components;
pub use cell::{Cell, Cells, Space};
pub use map::{Map, Terrain};
pub use options::Adventure;
pub(crate) use options::Options;
pub(crate) use outcome::Outcome;
pub use piece::{Piece, Values};
pub use tally::{Collected, OutOfPlay};
pub use view::{CityView, FightView, PartyView, PhaseView, PieceView, PlayerView, Supplies, View};

use self::cell::CELLS;
use self::fight::Fight;
use self::party::Party;
use self::piece::Stacks;
use crate::catalogue::About;
use crate::menu::Wording;
use crate::outcome::TitleLog;
use crate::pile::Pile;
use crate::seat::PerSeat;
use crate::title::{Roll, Served, Setup, Title};
use crate::{
    Chance, Names, Reason, Refusal, Ruleset, ScoreLine, Seat, Seats, Stream, Turn, Viewer,
};

type Log<'a> = TitleLog<'a, Outcome>;

/// A game of Adventure Land.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct AdventureLand {
    ruleset: Ruleset,
    options: Options,
    seats: u8,
    first_seat: Seat,
    turn: Turn,
    phase: Phase,
    /// Terrain cards still to be turned in this turn. Fog cards do not count.
    cards_left: u8,
    moves_left: u8,
    players: PerSeat<Player>,

    /// The cells that any party stands on.
    occupied: Cells,
    /// The cells that hold a piece. The terrain says of which kind.
    pieces: Cells,
    /// The value, bonus or strength of each cell's piece, and otherwise 0.
    values: [u8; CELLS],
    sprite: Option<Cell>,

    terrain_deck: Pile<Cell, CELLS>,
    stacks: Stacks,
    out_of_play: OutOfPlay,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Player {
    parties: ArrayVec<[Party; 10]>,
    swords: Values,
    /// Those of `swords` that all saw in a fight that is over. No rule depends on it.
    shown_swords: Values,
    herbs: Values,
    gold: u8,
    /// The strengths of the creatures that the seat has beaten.
    creatures: ArrayVec<[u8; 14]>,
    taken: Collected,
    out: bool,
}

/// What the game is waiting for.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The active seat moves.
    Turn,
    /// The turn is held up until this is won or lost.
    Fight(Fight),
    Over {
        ending: &'static str,
    },
}

impl AdventureLand {
    fn all_seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.seats)
    }
}

impl Title for AdventureLand {
    const RULES_VERSION: u16 = 1;
    const DIE: [u8; 6] = dice::FACES;
    const REASONS: &[&Reason] = action::REASONS;

    type Choices = options::Choices;
    type Options = Options;
    type Action = Action;
    type Outcome = Outcome;
    type View = View;
    type Components = Components;

    fn about() -> About {
        catalogue::about()
    }

    fn components() -> Components {
        Components::new()
    }

    fn seat_range(rules_version: u16) -> Option<RangeInclusive<u8>> {
        (rules_version == 1).then_some(2..=4)
    }

    fn fill_defaults(choices: Self::Choices, _: Ruleset, _: u8) -> Self::Choices {
        choices.with_defaults()
    }

    fn check_options(choices: Self::Choices, _: u16, _: Ruleset) -> Result<Options, Refusal> {
        choices.check()
    }

    fn set_up(setup: Setup, options: &Options, chance: &mut Chance, log: &mut Log) -> Self {
        setup::set_up(setup, *options, chance, log)
    }

    fn turn(&self) -> Turn {
        self.turn
    }

    fn waiting_on(&self) -> Seats {
        match self.phase {
            Phase::Turn => self.turn.seat.into(),
            Phase::Fight(fight) => fight.seat.into(),
            Phase::Over { .. } => Seats::NONE,
        }
    }

    #[inline]
    fn legal<A: From<Action>>(&self, seat: Seat, actions: &mut Vec<A>) {
        match &self.phase {
            Phase::Turn => {
                self.list_moves(seat, actions);
                if self.ruleset == Ruleset::Rulebook {
                    actions.push(Action::EndTurn {}.into());
                }
            }
            Phase::Fight(fight) => self.fight_actions(fight, |action| actions.push(action.into())),
            Phase::Over { .. } => {}
        }
    }

    fn odds(&self, _: Seat, action: Action) -> Option<f64> {
        let Phase::Fight(fight) = &self.phase else { return None };
        fight.odds(action)
    }

    /// A move aims at the piece on its destination. A cell only ever holds one piece, so it is enough
    /// to know whether that is there. An action in a fight aims at the creature on one cell.
    fn target(&self, action: Action, earlier: impl Iterator<Item = Action>) -> u16 {
        let destination =
            |action| if let Action::Move { to, .. } = action { Some(to) } else { None };
        match action {
            Action::Move { to, .. } => self.pieces.has(to).into(),
            Action::EndTurn {} => 0,
            _ => {
                let under_way =
                    if let Phase::Fight(it) = self.phase { Some(it.cell) } else { None };
                let cell = earlier.filter_map(destination).last().or(under_way);
                cell.map_or(0, |cell| 1 + cell.index() as u16)
            }
        }
    }

    fn word(&self, seat: Seat, action: Action) -> Wording {
        wording::word(self, seat, action)
    }

    fn apply(
        &mut self,
        seat: Seat,
        action: Action,
        chance: &mut Chance,
        log: &mut Log,
    ) -> Result<(), Refusal> {
        self.play(seat, action, chance, log)
    }

    fn ending(&self) -> Option<&'static str> {
        let Phase::Over { ending } = self.phase else { return None };
        Some(ending)
    }

    fn score(&self, seat: Seat, viewer: Viewer) -> i32 {
        let mut score = 0;
        self.for_each_score_line(seat, viewer, |line| score += line.points);
        score
    }

    fn score_lines(&self, seat: Seat) -> Vec<ScoreLine> {
        let mut lines = Vec::new();
        self.for_each_score_line(seat, Viewer::All, |line| lines.push(line.into()));
        lines
    }

    fn tie_breaks(&self, _: Seat) -> [i32; 2] {
        [0; 2]
    }

    fn tie_break_names(&self) -> &'static [&'static str] {
        &[]
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn from_view(view: &View, options: &Options, served: Served) -> Result<Self, Refusal> {
        restore::from_view(view, *options, served)
    }

    /// Every action is played in the open.
    fn mask_action(action: Action, _: Seat, _: Viewer) -> Action {
        action
    }

    fn mask_outcome(outcome: Outcome, viewer: Viewer) -> Outcome {
        outcome.masked(viewer)
    }

    fn redeal(&mut self, viewer: Viewer, rng: &mut Stream) {
        self.deal_again(viewer, rng);
    }

    fn roll(outcome: &Outcome) -> Option<Roll> {
        match *outcome {
            Outcome::SwordsCommitted { dice, strength, needed, .. } if !dice.is_empty() => {
                Some(Roll { faces: dice.to_vec(), success: strength >= needed })
            }
            Outcome::DieRerolled { face, strength, needed, .. } => {
                Some(Roll { faces: vec![face], success: strength >= needed })
            }
            _ => None,
        }
    }

    fn narrate(outcome: &Outcome, names: &Names) -> String {
        narration::narrate(outcome, names)
    }

    fn draw(view: &View, names: &Names) -> String {
        picture::draw(view, names)
    }

    #[cfg(test)]
    fn pieces(&self) -> Vec<String> {
        tests::pieces(self)
    }
}
