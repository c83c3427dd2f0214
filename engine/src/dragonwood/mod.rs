//! Dragonwood, rules version 1, as `docs/rules/dragonwood.md` gives it.
//!
//! These are the types inside [`crate::Action::Dragonwood`] and [`crate::State::Dragonwood`].

mod action;
mod capture;
mod card;
mod catalogue;
mod dice;
mod drawing;
mod landscape;
mod memory;
mod options;
mod outcome;
mod redeal;
mod restore;
mod scoring;
mod sets;
mod setup;
mod tactics;
#[cfg(test)]
mod tests;
mod text;
mod turn;
mod version;
mod view;
mod wood;
mod wording;

use std::ops::RangeInclusive;

use tinyvec::ArrayVec;

pub use action::{Action, NamedCards, NamedEnhancements};
pub use card::{Card, Cards, Colour};
pub(crate) use catalogue::Components;
pub(crate) use options::Options;
pub(crate) use outcome::Outcome;
pub use sets::Attack;
pub use view::{Clue, PhaseView, PlayerView, View};
pub use wood::{Enhancements, Kind, WoodCard};

use self::capture::Attempt;
use self::memory::Memory;
use self::outcome::DiscardReason;
use self::version::Version;
use crate::catalogue::About;
use crate::menu::Wording;
use crate::outcome::TitleLog;
use crate::pile::Pile;
use crate::seat::PerSeat;
use crate::title::{Roll, Served, Setup, Title};
use crate::{
    Chance, Names, Reason, Refusal, Ruleset, ScoreLine, Seat, Seats, Stream, Turn, Viewer,
};

const LANDSCAPE_SIZE: usize = 5;

type Log<'a> = TitleLog<'a, Outcome>;

/// A game of Dragonwood.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct Dragonwood {
    version: &'static Version,
    ruleset: Ruleset,
    options: Options,
    seats: u8,
    turn: Turn,
    phase: Phase,
    /// Set once the last pass through the Adventure deck is over.
    last_turn: Option<u16>,
    players: PerSeat<Player>,

    adventure_deck: Pile<Card, 64>,
    discards: Cards,
    discarded_ladybugs: u8,
    passes: u16,
    memory: Memory,

    wood_deck: Pile<WoodCard, 42>,
    /// Under `rulebook`, how many cards at the bottom of the deck were shuffled with the dragons.
    lower_part: u8,
    /// Under `rulebook`, the events that all saw go back into the upper part of the deck.
    set_aside: ArrayVec<[WoodCard; 4]>,
    boxed: Pile<WoodCard, 20>,
    landscape: ArrayVec<[WoodCard; LANDSCAPE_SIZE]>,
    /// Events resolved, and enhancements spent or sunk.
    out_of_play: ArrayVec<[WoodCard; 13]>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Player {
    hand: Cards,
    creatures: ArrayVec<[WoodCard; 29]>,
    enhancements: Enhancements,
}

/// What the game is waiting for.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// The active seat reloads or attempts a capture.
    Turn,
    /// These seats have yet to discard.
    Discard {
        seats: Seats,
        reason: DiscardReason,
    },
    /// These seats have yet to pick a card for the wind storm.
    Give {
        seats: Seats,
        picks: PerSeat<Option<Card>>,
    },
    Over {
        ending: &'static str,
    },
}

impl Dragonwood {
    fn all_seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.seats)
    }

    fn seats_holding_more_than(&self, cards: u8) -> Seats {
        self.all_seats().filter(|&seat| self.players[seat].hand.len() > cards).collect()
    }
}

impl Title for Dragonwood {
    const RULES_VERSION: u16 = version::NEWEST.number;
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
        Version::find(rules_version).map(|version| version.seats.clone())
    }

    fn fill_defaults(choices: Self::Choices, ruleset: Ruleset, seats: u8) -> Self::Choices {
        choices.with_defaults(ruleset, seats)
    }

    fn check_options(
        choices: Self::Choices,
        rules_version: u16,
        ruleset: Ruleset,
    ) -> Result<Options, Refusal> {
        choices.check(Version::known(rules_version), ruleset)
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
            Phase::Discard { seats, .. } | Phase::Give { seats, .. } => seats,
            Phase::Over { .. } => Seats::NONE,
        }
    }

    fn legal<A: From<Action>>(&self, seat: Seat, actions: &mut Vec<A>) {
        let mut offer = |action: Action| actions.push(action.into());
        let hand = self.players[seat].hand.iter();
        match self.phase {
            Phase::Turn => {
                offer(Action::Reload {});
                self.attempts(seat, |attempt| offer(attempt.into()));
            }
            Phase::Discard { .. } => hand.for_each(|card| offer(Action::Discard { card })),
            Phase::Give { .. } => hand.for_each(|card| offer(Action::Give { card: Some(card) })),
            Phase::Over { .. } => {}
        }
    }

    fn odds(&self, seat: Seat, action: Action) -> Option<f64> {
        Attempt::of(action).map(|attempt| self.attack_roll(seat, attempt).odds())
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
        match self.phase {
            Phase::Over { ending } => Some(ending),
            _ => None,
        }
    }

    fn score(&self, seat: Seat, _: Viewer) -> i32 {
        self.points(seat) + self.bonus(seat)
    }

    fn score_lines(&self, seat: Seat) -> Vec<ScoreLine> {
        scoring::lines(self, seat)
    }

    fn tie_breaks(&self, seat: Seat) -> [i32; 2] {
        scoring::tie_breaks(self, seat)
    }

    fn tie_break_names(&self) -> &'static [&'static str] {
        scoring::tie_break_names(self.ruleset)
    }

    fn view(&self, viewer: Viewer) -> View {
        View::new(self, viewer)
    }

    fn from_view(view: &View, options: &Options, served: Served) -> Result<Self, Refusal> {
        restore::from_view(view, *options, served)
    }

    fn mask_action(action: Action, actor: Seat, viewer: Viewer) -> Action {
        match action {
            Action::Give { .. } if !viewer.knows(actor) => Action::Give { card: None },
            _ => action,
        }
    }

    fn mask_outcome(outcome: Outcome, viewer: Viewer) -> Outcome {
        outcome.masked(viewer)
    }

    fn redeal(&mut self, viewer: Viewer, rng: &mut Stream) {
        self.redeal_adventure_cards(viewer, rng);
        self.redeal_wood_deck(rng);
    }

    fn roll(outcome: &Outcome) -> Option<Roll> {
        let Outcome::AttackRolled { dice, reroll, hit, .. } = *outcome else { return None };
        let faces = dice.into_iter().chain(reroll.map(|reroll| reroll.face)).collect();
        Some(Roll { faces, success: hit })
    }

    fn narrate(outcome: &Outcome, names: &Names) -> String {
        text::narrate(outcome, names)
    }

    fn draw(view: &View, names: &Names) -> String {
        text::draw(view, names)
    }

    #[cfg(test)]
    fn pieces(&self) -> Vec<String> {
        tests::pieces(self)
    }
}
