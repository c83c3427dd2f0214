//! A game as it is served.

use fogwood_engine::{
    GameId, Hash, PlayerId, Seat, SeatResult, Seq, Settings, State, Status, Timestamp,
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::{Deadline, Invitee, SeatedPlayer, Service, Visit};
use crate::store::{Roster, Waiting};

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
    host: PlayerId,
    created_at: Timestamp,
    updated_at: Timestamp,
    /// The seats that are taken, rising.
    players: Vec<SeatedPlayer>,
    invited: Vec<Invitee>,
    /// The caller's seat.
    #[schema(required)]
    you: Option<Seat>,
    /// The caller's latest action. The events after it are what they have missed.
    #[schema(required)]
    last_action_seq: Option<Seq>,
    /// The seats with a decision to make, rising.
    waiting_on: Vec<Seat>,
    /// One for each seat that is waited on, if there is a clock.
    deadlines: Vec<Deadline>,
    /// `null` until the game starts.
    #[schema(required)]
    state: Option<State>,
    /// Lets others see and join a private game. Only for the host and the players.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    invite: Option<String>,
    /// One of the title's `endings`, or `resignation`. Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    ending: Option<&'static str>,
    /// By seat. Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    results: Option<Vec<SeatResult>>,
    /// Only once the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    seed: Option<Hash>,
}

impl GameView {
    /// The game as it stands now.
    pub(super) fn current(service: &Service, visit: &Visit) -> Self {
        Self::new(service, visit, service.clock.now())
    }

    /// The game just after a write, which is the same whenever that write is repeated.
    pub(super) fn written(service: &Service, visit: &Visit) -> Self {
        Self::new(service, visit, visit.game().updated_at())
    }

    fn new(service: &Service, visit: &Visit, as_of: Timestamp) -> Self {
        let (game, you) = (visit.game(), visit.seat());
        let (created, roster) = (game.created(), Roster::of(game));
        let (players, invited) = roster.introduce(&visit.names);
        let mut settings = game.settings().clone();
        settings.reserved.retain(|reserved| {
            roster.find(reserved.player).is_some_and(|held| held.seat == reserved.seat)
        });
        let own_place = game.places().find(|&(seat, _)| Some(seat) == you);
        let insider = you.is_some() || visit.player() == Some(created.host);
        Self {
            id: created.id,
            status: game.status(),
            seq: game.seq(),
            hash: game.hash(),
            rules_version: created.rules_version,
            commitment: created.commitment,
            seeded: created.seeded,
            rematch_of: created.rematch_of,
            host: created.host,
            created_at: game.created_at(),
            updated_at: game.updated_at(),
            players,
            invited,
            you,
            last_action_seq: own_place.and_then(|(_, place)| place.last_action),
            waiting_on: game.waiting_on().iter().collect(),
            deadlines: service.deadlines(settings.clock, &Waiting::all(game), as_of),
            settings,
            state: game.state(visit.viewer()),
            invite: insider.then(|| visit.folded.invite.to_string()),
            ending: game.ending(),
            results: game.results().map(<[_]>::to_vec),
            seed: game.status().is_over().then(|| game.seed().reveal()),
        }
    }
}
