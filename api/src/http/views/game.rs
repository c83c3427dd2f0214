//! Games as they are served.

use fogwood_engine::{
    Game, GameId, Hash, PlayerId, RatingRange, Seat, SeatResult, Seq, Settings, State, Status,
    Timestamp, TournamentId, WonBy,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::ListedAction;
use crate::accounts::PlayerKind;
use crate::error::{Code, Error, Result};
use crate::games::{LoadedGame, Origin, Roster, viewer};
use crate::leagues::RatingChange;
use crate::lobby::{Deadline, GameSummary, Invitee, Lobby, SeatedPlayer, seating};

/// A game, as the caller may see it.
#[derive(Serialize, ToSchema)]
#[schema(as = Game)]
pub struct GameView {
    id: GameId,
    status: Status,
    /// The head of the log.
    seq: Seq,
    /// The hash of the event at `seq`.
    hash: Hash,
    #[serde(flatten)]
    settings: Settings,
    rules_version: u16,
    /// The SHA-256 of the seed.
    commitment: Hash,
    /// Whether the creator chose the seed, and so can foresee the game.
    seeded: bool,
    #[schema(required)]
    rematch_of: Option<GameId>,
    /// Only for a fork: its parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    fork_of: Option<GameId>,
    /// Only for a fork: the last event of its parent that it keeps.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    fork_at: Option<Seq>,
    /// Only for a game that was imported. Its `host` is then its importer, and its players are not
    /// this server's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    imported: Option<Origin>,
    /// Whether it counts for ratings.
    #[schema(required = false)]
    rated: bool,
    /// Only if it asks for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    rating_range: Option<RatingRange>,
    /// Only for a game of a tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    tournament: Option<TournamentId>,
    /// Only for a game of a tournament, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    round: Option<u16>,
    host: PlayerId,
    created_at: Timestamp,
    updated_at: Timestamp,
    /// The seats that are taken, rising.
    players: Vec<SeatedPlayer>,
    invited: Vec<Invitee>,
    /// The caller's seat.
    #[schema(required)]
    you: Option<Seat>,
    /// The caller's latest action, but for those played from standing orders. The events after it
    /// are what they have missed.
    #[schema(required)]
    last_action_seq: Option<Seq>,
    /// The seats with a decision to make, rising.
    waiting_on: Vec<Seat>,
    /// One for each seat that is waited on, if there is a clock.
    deadlines: Vec<Deadline>,
    /// From when the caller may `nudge`. Only for a player, while the game waits on another person.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    nudge_at: Option<Timestamp>,
    /// From when the caller may `claim`. The same, and only if there is no clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    claim_at: Option<Timestamp>,
    /// `null` until the game starts.
    #[schema(required)]
    state: Option<State>,
    /// Lets others see and join a private game. Only for the host and the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    invite: Option<String>,
    /// The invite of the caller's link to the game, if they have shared it. Only from
    /// `GET /v1/games/{id}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub share: Option<String>,
    /// One of the title's `endings`, or `resignation`. Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    ending: Option<&'static str>,
    /// By seat. Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    results: Option<Vec<SeatResult>>,
    /// By seat. Only for a rated game, from a moment after it has finished, and only from
    /// `GET /v1/games/{id}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_changes: Option<Vec<RatingChange>>,
    /// Why a finished game was won. Only if its scores do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    won_by: Option<WonBy>,
    /// Only once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    seed: Option<Hash>,
    /// What the caller may do now. Only from `GET /v1/games/{id}?include=actions`: everywhere
    /// else `actions` is beside the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub actions: Option<Vec<ListedAction>>,
}

impl GameView {
    /// The game as it stands now.
    pub async fn current(
        lobby: &Lobby,
        loaded: &LoadedGame,
        player: Option<PlayerId>,
    ) -> Result<Self> {
        Self::new(lobby, (&loaded.game, loaded), player, lobby.now()).await
    }

    /// `game` just after its latest event. `loaded` is the same game, then or later.
    pub async fn then(
        lobby: &Lobby,
        (game, loaded): (&Game, &LoadedGame),
        player: Option<PlayerId>,
    ) -> Result<Self> {
        Self::new(lobby, (game, loaded), player, game.updated_at()).await
    }

    /// The answer to a write, and to each repeat of it.
    pub async fn written(lobby: &Lobby, loaded: &LoadedGame, player: PlayerId) -> Result<Self> {
        Self::then(lobby, (&loaded.game, loaded), Some(player)).await.map_err(after_write)
    }

    async fn new(
        lobby: &Lobby,
        (game, loaded): (&Game, &LoadedGame),
        player: Option<PlayerId>,
        as_of: Timestamp,
    ) -> Result<Self> {
        let labels = lobby.labels_in(game, Vec::new()).await?;
        let mut view = Self::offline(game, |id| labels.get(&id).cloned(), player);
        if let Some(import) = &loaded.import {
            view.imported = Some(import.origin);
            view.players.iter_mut().for_each(|player| player.id = None);
            return Ok(view);
        }
        let insider = view.you.is_some() || player == Some(view.host);
        view.invite = insider.then(|| loaded.invite().to_owned());
        view.deadlines = lobby.show_clock_of(game, &mut view.players, as_of).await?;
        if let Some((player, seat)) = player.zip(view.you) {
            view.last_action_seq = loaded.last_action_by_hand(game, seat);
            view.nudge_at = loaded.nudge_time(game, player);
            view.claim_at = lobby.claim_time(game, player, as_of);
        }
        Ok(view)
    }

    /// All that needs no server: the game without its invite, and without any time to come.
    pub fn offline(
        game: &Game,
        about: impl Fn(PlayerId) -> Option<(String, PlayerKind)>,
        player: Option<PlayerId>,
    ) -> Self {
        let (created, roster) = (game.created(), Roster::of(game));
        let (players, invited) = seating(&roster, about);
        let you = player.and_then(|player| game.seat_of(player));
        let mut settings = game.settings().clone();
        settings.reserved.retain(|reserved| {
            roster.find(reserved.player).is_some_and(|held| held.seat == reserved.seat)
        });
        let own_place = game.places().find(|&(seat, _)| Some(seat) == you);
        Self {
            id: created.id,
            status: game.status(),
            seq: game.seq(),
            hash: game.hash(),
            rules_version: created.rules_version,
            commitment: created.commitment,
            seeded: created.seeded,
            rematch_of: created.rematch_of,
            fork_of: created.fork.as_ref().map(|fork| fork.of),
            fork_at: created.fork.as_ref().map(|fork| fork.at),
            imported: None,
            rated: created.rated,
            rating_range: created.rating_range,
            tournament: created.tournament.as_ref().map(|it| it.id),
            round: created.tournament.as_ref().map(|it| it.round),
            host: created.host,
            created_at: game.created_at(),
            updated_at: game.updated_at(),
            players,
            invited,
            you,
            last_action_seq: own_place.and_then(|(_, place)| place.last_action),
            waiting_on: game.waiting_on().iter().collect(),
            deadlines: Vec::new(),
            nudge_at: None,
            claim_at: None,
            settings,
            state: game.state(viewer(game, player)),
            invite: None,
            share: None,
            ending: game.ending(),
            results: game.results().map(<[_]>::to_vec),
            rating_changes: None,
            won_by: game.won_by(),
            seed: game.status().is_over().then(|| game.seed().reveal()),
            actions: None,
        }
    }
}

/// The error for whatever fails once a write is committed. Any other would tell the caller that
/// nothing was stored.
pub fn after_write(_: Error) -> Error {
    Code::UNAVAILABLE.because("the request was stored, but its answer could not be read")
}

/// Some games.
#[derive(Serialize, ToSchema)]
pub struct GameList {
    games: Vec<GameSummary>,
    /// The `cursor` of the next page. `null` on the last.
    #[schema(required)]
    next_cursor: Option<String>,
}

impl<Cursor: ToString> From<(Vec<GameSummary>, Option<Cursor>)> for GameList {
    fn from((games, next): (Vec<GameSummary>, Option<Cursor>)) -> Self {
        Self { games, next_cursor: next.map(|cursor| cursor.to_string()) }
    }
}
