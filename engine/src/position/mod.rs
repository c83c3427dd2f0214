//! A game without its log or its players, for bots and searches.

mod document;
#[cfg(test)]
mod tests;

use crate::chance::Key;
use crate::outcome::CommonOutcome;
use crate::refusal::{GAME_OVER, INVALID_FIELD, NOT_STARTED, NOT_YOUR_TURN};
use crate::seat::PerSeat;
use crate::{
    Action, Bot, Chance, Game, LegalAction, Log, Outcome, Perspective, Refusal, Seat, SeatResult,
    Seats, Seed, Seq, Settings, State, Status, Stream, Table, TitleId, Viewer,
};

/// A table and the dice to come, to play on freely. It keeps no log, and a clone is cheap.
///
/// Like a [`Game`], it holds every secret. A bot that must not know them gets a position from
/// [`Position::from_view`] or [`Position::redeal`].
///
/// ```
/// use fogwood_engine::{Action, Bot, NewGame, Position, Seed, State, Viewer, dragonwood};
///
/// let new = NewGame::read(serde_json::json!({"title": "dragonwood", "ruleset": "rulebook"}))?;
/// let position = Position::deal(new.settings(), Seed::from_bytes([7; 32]));
/// let seat = position.waiting_on().iter().next().expect("a new game waits on someone");
///
/// if let State::Dragonwood(view) = position.view(Viewer::Seat(seat)) {
///     println!("{} cards against {:?}", view.players[seat.index()].hand_size, view.landscape);
/// }
/// for legal in position.legal_actions(seat) {
///     let Action::Dragonwood(dragonwood::Action::Capture { target, .. }) = legal.action else {
///         continue;
///     };
///     // Try the attack on another deal of the cards that the seat cannot see.
///     let (mut sample, seed) = (position.clone(), Seed::from_bytes([8; 32]));
///     sample.redeal(Viewer::Seat(seat), seed);
///     sample.apply(seat, legal.action)?;
///     sample.play_out(Bot::Greedy, seed);
///     let results = sample.results().expect("a game that was played out has results");
///     println!("after attacking the {target}: rank {}", results[seat.index()].rank);
/// }
/// # Ok::<(), fogwood_engine::Refusal>(())
/// ```
#[derive(Clone)]
pub struct Position {
    title: TitleId,
    seats: u8,
    table: Table,
    chance: Chance,
    /// Never `Open`.
    status: Status,
    /// Orders the seats that resigned: a later one ranks higher.
    resigned: PerSeat<Option<Seq>>,
}

impl Game {
    /// The game as it stands, with its secrets and its dice to come.
    ///
    /// # Errors
    ///
    /// The game has not started.
    pub fn position(&self) -> Result<Position, Refusal> {
        let Some((table, chance)) = self.dealt().cloned() else {
            refuse!(NOT_STARTED, "the game has not started");
        };
        let mut resigned = PerSeat::default();
        self.places().for_each(|(seat, place)| resigned[seat] = place.resigned);
        let Settings { title, seats, .. } = *self.settings();
        Ok(Position { title, seats, table, chance, status: self.status(), resigned })
    }
}

impl Position {
    /// The start of the game that has these settings and this seed, if nobody adds entropy.
    pub fn deal(settings: &Settings, seed: Seed) -> Self {
        let mut chance = Chance::new(Key::new(&seed).finish());
        let table = settings.deal(&mut chance, &mut Log::none());
        let Settings { title, seats, .. } = *settings;
        Self { title, seats, table, chance, status: Status::Playing, resigned: PerSeat::default() }
    }

    /// Which board game it is.
    pub fn title(&self) -> TitleId {
        self.title
    }

    /// The seat with this number.
    ///
    /// # Errors
    ///
    /// The game has no such seat.
    pub fn seat(&self, number: i64) -> Result<Seat, Refusal> {
        Seat::all(self.seats).find(|seat| i64::from(seat.number()) == number).ok_or_else(|| {
            let detail = format!("`seat`: the seats are 0 to {}, not {number}", self.seats - 1);
            INVALID_FIELD.because(detail).about("seat")
        })
    }

    /// The seats with a decision to make.
    pub fn waiting_on(&self) -> Seats {
        if self.is_over() { Seats::NONE } else { self.table.waiting_on() }
    }

    /// Whether the game has finished or was aborted.
    pub fn is_over(&self) -> bool {
        self.status.is_over()
    }

    /// All that `seat` may do now.
    pub fn legal_actions(&self, seat: Seat) -> Vec<LegalAction> {
        if self.is_over() { Vec::new() } else { self.table.legal_actions(seat) }
    }

    /// The table as `viewer` sees it. Once the game is over, everyone sees everything.
    pub fn view(&self, viewer: Viewer) -> State {
        self.table.view(self.sight(viewer))
    }

    /// Each seat's score if the game ended now, hidden points included.
    pub fn scores(&self) -> Vec<i32> {
        Seat::all(self.seats).map(|seat| self.table.score(seat, Viewer::All)).collect()
    }

    /// A finished game's results, by seat.
    pub fn results(&self) -> Option<Vec<SeatResult>> {
        let rank = || self.table.rank(self.seats, |seat| self.resigned[seat]);
        (self.status == Status::Finished).then(rank)
    }

    /// Plays an action, and gives its outcomes as a log would hold them, with nothing masked.
    ///
    /// # Errors
    ///
    /// The rule that it breaks. Nothing has then changed.
    pub fn apply(&mut self, seat: Seat, action: Action) -> Result<Vec<Outcome>, Refusal> {
        self.require_playing()?;
        let mut outcomes = Vec::new();
        self.table.apply(seat, action, &mut self.chance, &mut Log::to(&mut outcomes))?;
        if let Some(ending) = self.table.ending() {
            self.status = Status::Finished;
            let results = self.results().unwrap_or_default();
            outcomes.push(CommonOutcome::GameEnded { ending, results }.into());
        }
        Ok(outcomes)
    }

    /// Deals again all that `viewer` cannot see, and replaces the dice to come. The result depends
    /// only on their view and on `seed`.
    pub fn redeal(&mut self, viewer: Viewer, seed: Seed) {
        let mut rng = Stream::new(seed.reveal().0, 0);
        self.table.redeal(self.sight(viewer), &mut rng);
        self.chance = Chance::new(rng.key());
    }

    /// What `bot` would do for `seat`, knowing only what that seat sees. `seed` is its randomness.
    ///
    /// # Errors
    ///
    /// The game is over, or is not waiting on `seat`.
    pub fn bot_action(&self, bot: Bot, seat: Seat, seed: Seed) -> Result<Action, Refusal> {
        self.require_playing()?;
        let Some(perspective) = Perspective::new(&self.table, seat, seed.reveal().0) else {
            refuse!(NOT_YOUR_TURN, "the game is not waiting on seat {seat}");
        };
        Ok(bot.choose(perspective))
    }

    /// Lets `bot` play every seat to the end. `seed` gives its randomness, the dice and any later
    /// shuffles. The cards that are already dealt or stacked stay as they are.
    pub fn play_out(&mut self, bot: Bot, seed: Seed) {
        self.play_turns(bot, u16::MAX, seed);
    }

    /// [`Position::play_out`], but it stops once `turns` turns have ended, counting all seats' turns
    /// and the one under way. A short playout is cheaper, and its scores vary less.
    pub fn play_turns(&mut self, bot: Bot, turns: u16, seed: Seed) {
        if self.is_over() {
            return;
        }
        // Another stream than a redeal's, so that one seed can serve both.
        let (mut rng, mut scratch) = (Stream::new(seed.reveal().0, 1), Vec::new());
        self.chance = Chance::new(rng.key());
        let horizon = self.table.turn().number.saturating_add(turns);
        while let Some(seat) = self.table.waiting_on().iter().next() {
            if self.table.turn().number >= horizon {
                return;
            }
            let action = bot.choose_at(&self.table, seat, &mut rng, &mut scratch);
            let played = self.table.apply(seat, action, &mut self.chance, &mut Log::none());
            played.expect("a bot chooses a legal action");
        }
        self.status = Status::Finished;
    }

    fn sight(&self, viewer: Viewer) -> Viewer {
        if self.is_over() { Viewer::All } else { viewer }
    }

    fn require_playing(&self) -> Result<(), Refusal> {
        if self.is_over() {
            refuse!(GAME_OVER, "the game is over");
        }
        Ok(())
    }
}
