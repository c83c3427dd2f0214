//! The register of titles, and the unions that let everything else ignore which one is in play.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa::openapi::{RefOr, Schema};

use crate::catalogue::About;
use crate::json::read_object;
use crate::menu::Wording;
use crate::outcome::{CommonOutcome, TitleLog};
use crate::title::{Roll, Served, Setup, Title, impossible};
use crate::{Chance, Names, Reason, Refusal, Ruleset, Seat, Viewer, WonBy};

/// Each title's folder exports its state type under the title's name, and the types `Action`,
/// `Components`, `Options`, `Outcome` and `View`. The id is a `tt` because utoipa does not read a
/// `rename` that reaches it as a `literal`.
macro_rules! titles {
    ($($title:ident in $folder:ident as $id:tt),* $(,)?) => {
        $(use crate::$folder::{self, $title};)*

        /// Which board game.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
        #[non_exhaustive]
        pub enum TitleId { $(#[serde(rename = $id)] $title),* }

        /// A game's options, with their defaults filled in.
        #[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
        #[serde(tag = "title")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a game has one")]
        pub enum Options { $(#[doc(hidden)] #[serde(rename = $id)] $title($folder::Options)),* }

        /// The table as one viewer sees it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
        #[serde(tag = "title")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "one is made at a time, and written at once")]
        pub enum State { $(#[serde(rename = $id)] $title($folder::View)),* }

        /// A title's cards, map and pieces.
        #[derive(Debug, Serialize, ToSchema)]
        #[serde(tag = "title")]
        enum Components { $(#[serde(rename = $id)] $title($folder::Components)),* }

        /// Something that a seat does.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Action { $($title($folder::Action)),* }

        /// Something that the engine made of an event.
        #[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Outcome {
            #[doc(hidden)]
            Common(CommonOutcome),
            $(#[doc(hidden)] $title($folder::Outcome)),*
        }

        $(impl From<$folder::Action> for Action {
            fn from(action: $folder::Action) -> Self {
                Self::$title(action)
            }
        })*

        $(impl From<$folder::Outcome> for Outcome {
            fn from(outcome: $folder::Outcome) -> Self {
                Self::$title(outcome)
            }
        })*

        /// A game's board and cards, secrets included, without its log or its players.
        #[derive(Clone, Copy, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a table is `Copy`, so it cannot hold a box")]
        pub enum Table { $(#[doc(hidden)] $title($title)),* }

        /// Evaluates `$body` with `$state` bound to the title's own state.
        macro_rules! with_title {
            ($table:expr, $state:ident => $body:expr) => {
                match $table { $($crate::Table::$title($state) => $body),* }
            };
        }

        impl TitleId {
            /// Every title.
            pub const ALL: &[Self] = &[$(Self::$title),*];

            /// The id as it is written on the wire.
            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$title => $id),* }
            }

            /// The newest rules version. Every earlier one is still known.
            pub const fn rules_version(self) -> u16 {
                match self { $(Self::$title => $title::RULES_VERSION),* }
            }

            /// Reads an action of this title.
            ///
            /// # Errors
            ///
            /// `invalid_field`, if it is not well formed. Whether it is legal is not asked.
            pub fn read_action(self, json: &Value) -> Result<Action, Refusal> {
                self.read_action_at("action", json)
            }

            /// The same, for an action in the request's `field`.
            pub(crate) fn read_action_at(self, field: &str, json: &Value) -> Result<Action, Refusal> {
                match self { $(Self::$title => read_object(field, json).map(Action::$title)),* }
            }

            /// The schemas of the options that a creator can give: their own, then those it uses.
            pub fn choices_schemas(self) -> Vec<(String, RefOr<Schema>)> {
                match self { $(Self::$title => schemas::<<$title as Title>::Choices>()),* }
            }

            pub(crate) const fn die(self) -> [u8; 6] {
                match self { $(Self::$title => $title::DIE),* }
            }

            pub(crate) fn about(self) -> About {
                match self { $(Self::$title => $title::about()),* }
            }

            pub(crate) fn reasons(self) -> &'static [&'static Reason] {
                match self { $(Self::$title => $title::REASONS),* }
            }

            fn components(self) -> Components {
                match self { $(Self::$title => Components::$title($title::components())),* }
            }

            /// The numbers of seats that a rules version allows, if there is such a version.
            pub(crate) fn seat_range(self, rules_version: u16) -> Option<RangeInclusive<u8>> {
                match self { $(Self::$title => $title::seat_range(rules_version)),* }
            }

            /// Reads the options of a new game: today's defaults, and the newest version's limits.
            pub(crate) fn new_options(
                self,
                json: &Value,
                ruleset: Ruleset,
                seats: u8,
            ) -> Result<Options, Refusal> {
                match self {
                    $(Self::$title => {
                        let choices = $title::fill_defaults(read_object("options", json)?, ruleset, seats);
                        $title::check_options(choices, $title::RULES_VERSION, ruleset).map(Options::$title)
                    }),*
                }
            }

            /// Reads the options of an existing game: no defaults, and its own version's limits.
            pub(crate) fn stored_options(
                self,
                json: &Value,
                rules_version: u16,
                ruleset: Ruleset,
            ) -> Result<Options, Refusal> {
                match self {
                    $(Self::$title => $title::check_options(read_object("options", json)?, rules_version, ruleset)
                        .map(Options::$title)),*
                }
            }
        }

        impl Action {
            pub(crate) fn masked(self, actor: Seat, viewer: Viewer) -> Self {
                match self {
                    $(Self::$title(action) => Self::$title($title::mask_action(action, actor, viewer))),*
                }
            }
        }

        impl Outcome {
            pub(crate) fn masked(&self, viewer: Viewer) -> Self {
                match self {
                    Self::Common(_) => self.clone(),
                    $(Self::$title(outcome) => $title::mask_outcome(*outcome, viewer).into()),*
                }
            }

            pub(crate) fn roll(&self) -> Option<Roll> {
                match self {
                    Self::Common(_) => None,
                    $(Self::$title(outcome) => $title::roll(outcome)),*
                }
            }

            pub(crate) fn narrate(&self, title: TitleId, names: &Names, won_by: Option<WonBy>) -> String {
                match self {
                    Self::Common(outcome) => outcome.narrate(|| title.about(), names, won_by),
                    $(Self::$title(outcome) => $title::narrate(outcome, names)),*
                }
            }
        }

        impl State {
            /// The table in plain text, for a terminal.
            pub fn draw(&self, names: &Names) -> String {
                match self { $(Self::$title(view) => $title::draw(view, names)),* }
            }
        }

        impl Table {
            pub(crate) fn set_up(
                setup: Setup,
                options: &Options,
                chance: &mut Chance,
                log: &mut Log,
            ) -> Self {
                match options {
                    $(Options::$title(options) => Self::$title($title::set_up(setup, options, chance, &mut log.for_title()))),*
                }
            }

            /// A table that has the view `state`, and the viewer to whom it looks like that.
            pub(crate) fn from_view(
                state: &Value,
                options: &Options,
                served: Served,
            ) -> Result<(Self, Viewer), Refusal> {
                match options {
                    $(Options::$title(options) => from_view::<$title>(state, options, served)
                        .map(|(state, viewer)| (Self::$title(state), viewer))),*
                }
            }

            /// Replaces the contents of `actions` with all that `seat` may do now.
            pub fn legal(&self, seat: Seat, actions: &mut Vec<Action>) {
                actions.clear();
                if self.waiting_on().contains(seat) {
                    match self {
                        $(Self::$title(state) => state.legal(seat, actions)),*
                    }
                }
            }

            /// The exact chance that a legal action's roll succeeds, if it has one.
            pub(crate) fn odds(&self, seat: Seat, action: Action) -> Option<f64> {
                match (self, action) {
                    $((Self::$title(state), Action::$title(action)) => state.odds(seat, action),)*
                    #[allow(unreachable_patterns)]
                    _ => None,
                }
            }

            /// What an action aims at, if it follows the `earlier` ones.
            pub(crate) fn target(&self, action: Action, earlier: &[Action]) -> u16 {
                match (self, action) {
                    $((Self::$title(state), Action::$title(action)) => {
                        let earlier = earlier.iter().filter_map(|action| match *action {
                            Action::$title(action) => Some(action),
                            #[allow(unreachable_patterns)]
                            _ => None,
                        });
                        state.target(action, earlier)
                    })*
                    #[allow(unreachable_patterns)]
                    _ => 0,
                }
            }

            /// A legal action in words. `None` for an action of another title.
            pub(crate) fn word(&self, seat: Seat, action: Action) -> Option<Wording> {
                match (self, action) {
                    $((Self::$title(state), Action::$title(action)) => Some(state.word(seat, action)),)*
                    #[allow(unreachable_patterns)]
                    _ => None,
                }
            }

            /// Plays an action, up to the next decision.
            ///
            /// # Errors
            ///
            /// The rule that it breaks, exactly when [`Table::legal`] does not list it. Nothing
            /// has then changed.
            pub fn apply(
                &mut self,
                seat: Seat,
                action: Action,
                chance: &mut Chance,
                log: &mut Log,
            ) -> Result<(), Refusal> {
                if !self.waiting_on().contains(seat) {
                    refuse!(crate::refusal::NOT_YOUR_TURN, "the game is not waiting on seat {seat}");
                }
                match (self, action) {
                    $((Self::$title(state), Action::$title(action)) => state.apply(seat, action, chance, &mut log.for_title()),)*
                    #[allow(unreachable_patterns)]
                    _ => refuse!(crate::refusal::WRONG_ACTION, "that action belongs to another title"),
                }
            }

            /// The table as `viewer` sees it.
            pub fn view(&self, viewer: Viewer) -> State {
                match self { $(Self::$title(state) => State::$title(state.view(viewer))),* }
            }
        }
    };
}

titles! {
    Dragonwood in dragonwood as "dragonwood",
    AdventureLand in adventure_land as "adventure_land",
}

/// All that a client needs to offer and draw a title.
#[derive(Debug, Serialize, ToSchema)]
pub struct TitleInfo {
    id: TitleId,
    /// The rules version that new games get.
    rules_version: u16,
    #[serde(flatten)]
    #[schema(inline)]
    about: About,
    /// The faces of the title's dice, rising.
    #[schema(value_type = Vec<u16>)]
    die: [u8; 6],
    components: Components,
}

/// Where a table reports what happened. A bot's playouts keep no record, which makes them cheaper.
pub struct Log<'a>(Option<&'a mut Vec<Outcome>>);

impl<'a> Log<'a> {
    /// A log that appends to `outcomes`.
    pub fn to(outcomes: &'a mut Vec<Outcome>) -> Self {
        Self(Some(outcomes))
    }

    /// A log that drops everything.
    pub fn none() -> Self {
        Self(None)
    }

    pub(crate) fn push(&mut self, outcome: CommonOutcome) {
        if let Some(outcomes) = &mut self.0 {
            outcomes.push(outcome.into());
        }
    }

    fn for_title<O>(&mut self) -> TitleLog<'_, O>
    where
        Outcome: From<O>,
    {
        self.0.as_deref_mut().map_or(TitleLog::none(), TitleLog::to)
    }
}

impl TitleId {
    /// The title's name, as on its box.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// The title's entry in the catalogue.
    pub fn info(self) -> TitleInfo {
        TitleInfo {
            id: self,
            rules_version: self.rules_version(),
            about: self.about(),
            die: self.die(),
            components: self.components(),
        }
    }

    /// The title with this id.
    pub fn find(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|title| title.as_str() == id)
    }
}

impl fmt::Display for TitleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl From<CommonOutcome> for Outcome {
    fn from(outcome: CommonOutcome) -> Self {
        Self::Common(outcome)
    }
}

/// Every reason that the engine can give, the titles' included.
pub fn reasons() -> impl Iterator<Item = &'static Reason> {
    let of_titles = TitleId::ALL.iter().flat_map(|title| title.reasons());
    crate::refusal::REASONS.iter().chain(of_titles).copied()
}

fn from_view<T: Title>(
    state: &Value,
    options: &T::Options,
    served: Served,
) -> Result<(T, Viewer), Refusal> {
    let view = read_object("state", state)?;
    let table = T::from_view(&view, options, served)?;
    let mut viewers =
        Seat::all(served.seats).map(Viewer::Seat).chain([Viewer::Spectator, Viewer::All]);
    let viewer = viewers.find(|&viewer| table.view(viewer) == view);
    Ok((table, viewer.ok_or_else(|| impossible("these scores, counts and pieces together"))?))
}

fn schemas<T: ToSchema>() -> Vec<(String, RefOr<Schema>)> {
    let mut schemas = vec![(T::name().into_owned(), T::schema())];
    T::schemas(&mut schemas);
    schemas
}
