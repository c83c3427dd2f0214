//! The contract that a title implements. `conformance` tests the laws stated here.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;

use crate::catalogue::About;
use crate::menu::Wording;
use crate::outcome::TitleLog;
use crate::refusal::INVALID_FIELD;
use crate::{
    Chance, Names, Reason, Refusal, Ruleset, ScoreLine, Seat, Seats, Stream, Turn, Viewer,
};

/// What every title needs to know to set up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// A version for which [`Title::seat_range`] gives a range.
    pub rules_version: u16,
    pub ruleset: Ruleset,
    pub seats: u8,
    pub first_seat: Seat,
}

/// What a game document says of a table, beside its view and its options.
#[derive(Clone, Copy)]
pub(crate) struct Served {
    /// A version for which [`Title::seat_range`] gives a range that holds `seats`.
    pub rules_version: u16,
    pub ruleset: Ruleset,
    pub seats: u8,
    /// Empty if the game is over, even by a resignation or an abort.
    pub waiting_on: Seats,
    /// One of the title's own endings.
    pub ending: Option<&'static str>,
}

/// The dice that one action rolled, and whether the roll succeeded.
pub(crate) struct Roll {
    pub faces: Vec<u8>,
    pub success: bool,
}

/// A board game. The implementing type is its whole state, secrets included, so it is
/// deliberately not `Serialize`.
///
/// The serialised forms of `Options`, `Action` and `Outcome` are hashed into logs: for a released
/// rules version they never change, hold no fractions, and leave unset fields out.
pub(crate) trait Title: Copy + PartialEq {
    /// The newest rules version, which new games get.
    const RULES_VERSION: u16;
    /// The faces of the title's dice, rising.
    const DIE: [u8; 6];
    /// The refusals that are the title's own.
    const REASONS: &[&Reason];

    /// Options as a creator gives them: all optional, with unknown ones refused.
    type Choices: DeserializeOwned + ToSchema;
    /// Options with their defaults filled in. Read back as `Choices`, they pass
    /// [`Title::check_options`] unchanged.
    type Options: Serialize + ToSchema;
    /// Tagged by `type`. Equal actions serialise alike, whatever order their arrays came in.
    type Action: Copy + Debug + PartialEq + Serialize + DeserializeOwned + ToSchema;
    /// Tagged by `type`, and rich enough to narrate the game without knowing the rules.
    type Outcome: Copy + Serialize + ToSchema;
    /// The table as one viewer sees it.
    type View: PartialEq + Serialize + DeserializeOwned + ToSchema;
    /// The cards, map and dice: what a client needs to draw any game.
    type Components: Serialize + ToSchema;

    /// The title's entry in the catalogue.
    fn about() -> About;

    fn components() -> Self::Components;

    /// The numbers of seats that a rules version allows, or `None` if there is no such version.
    /// For a released version the answer never changes.
    fn seat_range(rules_version: u16) -> Option<RangeInclusive<u8>>;

    /// Gives today's default to each option that a creator left out. Only new games call this.
    fn fill_defaults(choices: Self::Choices, ruleset: Ruleset, seats: u8) -> Self::Choices;

    /// Checks a full set of options, new or stored, against the limits of a rules version. It fills
    /// in nothing, and for a released version it accepts the same options for ever.
    fn check_options(
        choices: Self::Choices,
        rules_version: u16,
        ruleset: Ruleset,
    ) -> Result<Self::Options, Refusal>;

    /// Sets up, and plays on to the first decision.
    fn set_up(
        setup: Setup,
        options: &Self::Options,
        chance: &mut Chance,
        log: &mut TitleLog<Self::Outcome>,
    ) -> Self;

    fn turn(&self) -> Turn;

    /// The seats with a decision to make. Empty exactly when there is an ending.
    fn waiting_on(&self) -> Seats;

    /// Adds each legal action of a seat that is waited on, once. There is at least one, and
    /// neither they nor their order depend on anything that the seat cannot see.
    fn legal<A: From<Self::Action>>(&self, seat: Seat, actions: &mut Vec<A>);

    /// The exact chance that a legal action's roll succeeds, if it has one.
    fn odds(&self, seat: Seat, action: Self::Action) -> Option<f64>;

    /// A number for what an action aims at, if the same seat first takes the `earlier` ones. A standing
    /// order stops if this has changed by its turn. The action need not be legal, and the number
    /// depends only on what a spectator sees.
    ///
    /// The default suits a title whose actions are legal only while their target is unchanged.
    fn target(&self, _action: Self::Action, _earlier: impl Iterator<Item = Self::Action>) -> u16 {
        0
    }

    /// A legal action in words, which depend on nothing that the seat cannot see.
    ///
    /// Within one list of legal actions, labels differ, and no action's choices begin another's. A
    /// choice that can have more than 24 alternatives has headings that divide them.
    fn word(&self, seat: Seat, action: Self::Action) -> Wording;

    /// Plays an action of a seat that is waited on, up to the next decision.
    ///
    /// It is accepted exactly when [`Title::legal`] offers it. A refusal touches neither the
    /// state, `chance` nor `log`, and reveals nothing that the seat cannot see.
    fn apply(
        &mut self,
        seat: Seat,
        action: Self::Action,
        chance: &mut Chance,
        log: &mut TitleLog<Self::Outcome>,
    ) -> Result<(), Refusal>;

    /// Which of the catalogue's endings the game has reached.
    fn ending(&self) -> Option<&'static str>;

    /// A seat's score if the game ended now, without the points that `viewer` cannot see.
    fn score(&self, seat: Seat, viewer: Viewer) -> i32;

    /// The lines that add up to the seat's whole score.
    fn score_lines(&self, seat: Seat) -> Vec<ScoreLine>;

    /// What ranks seats with equal scores, most important first. More is better.
    fn tie_breaks(&self, seat: Seat) -> [i32; 2];

    /// For each tie-break in use, what its winner has, in words such as "more creatures".
    fn tie_break_names(&self) -> &'static [&'static str];

    fn view(&self, viewer: Viewer) -> Self::View;

    /// A table that has this view, with what is hidden put anywhere that [`Title::redeal`] accepts.
    ///
    /// The view holds every public fact, so after the same redeal this table equals the one that the
    /// view was made from. The view is untrusted: one that could not be played on is refused.
    fn from_view(
        view: &Self::View,
        options: &Self::Options,
        served: Served,
    ) -> Result<Self, Refusal>;

    /// `actor`'s action, with what `viewer` may not know set to `None`.
    fn mask_action(action: Self::Action, actor: Seat, viewer: Viewer) -> Self::Action;

    /// An outcome, with what `viewer` may not know set to `None`.
    fn mask_outcome(outcome: Self::Outcome, viewer: Viewer) -> Self::Outcome;

    /// Deals again all that `viewer` cannot see, leaving their view and legal actions as they are.
    ///
    /// The result depends only on that view and on `rng`: two states that look alike to the
    /// viewer become equal. That is what keeps a bot from cheating.
    ///
    /// Here [`Viewer::All`] sees what any seat does, so only what no seat can see is dealt again.
    fn redeal(&mut self, viewer: Viewer, rng: &mut Stream);

    /// The roll that an outcome reports. An action that rolls dice has odds, and one such outcome.
    fn roll(outcome: &Self::Outcome) -> Option<Roll>;

    /// An outcome in a plain sentence.
    fn narrate(outcome: &Self::Outcome, names: &Names) -> String;

    /// A view in plain text, for a terminal.
    fn draw(view: &Self::View, names: &Names) -> String;

    /// A name for every piece, wherever it is. The names never change during a game.
    #[cfg(test)]
    fn pieces(&self) -> Vec<String>;
}

/// The value of an option that [`Title::check_options`] cannot do without.
pub(crate) fn required<T>(id: &str, value: Option<T>) -> Result<T, Refusal> {
    let field = format!("options.{id}");
    value.ok_or_else(|| INVALID_FIELD.because(format!("`{field}` is missing")).about(&field))
}

/// Refuses a view that no game can have, because of `what` in it.
pub(crate) fn impossible(what: &str) -> Refusal {
    INVALID_FIELD.because(format!("`state`: no game can have {what}")).about("state")
}

/// Refuses a view with `what` in it, unless it is `possible`.
pub(crate) fn require_possible(possible: bool, what: &str) -> Result<(), Refusal> {
    if possible { Ok(()) } else { Err(impossible(what)) }
}
