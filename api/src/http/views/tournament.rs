//! Tournaments as they are served.

use std::collections::BTreeSet;

use fogwood_engine::{GameId, PlayerId, Status, Timestamp, TournamentId, Visibility};
use serde::Serialize;
use utoipa::ToSchema;

use crate::accounts::{Accounts, PlayerKind};
use crate::error::Result;
use crate::leagues::{Listed, Standing, Tournament, TournamentFormat, TournamentGame, points};

/// A tournament in a list.
#[derive(Serialize, ToSchema)]
pub struct TournamentSummary {
    pub id: TournamentId,
    name: String,
    format: TournamentFormat,
    status: Status,
    /// 1 for a round robin.
    rounds: u16,
    /// The latest that has been paired. 0 until it starts.
    round: u16,
    visibility: Visibility,
    host: PlayerId,
    game: TournamentGame,
    player_count: usize,
    max_players: usize,
    /// Whether the caller is one of its players.
    joined: bool,
    /// Rises with every change.
    version: u32,
    created_at: Timestamp,
    updated_at: Timestamp,
}

impl TournamentSummary {
    fn new(tournament: &Tournament, player_count: usize, joined: bool) -> Self {
        let Tournament { id, host, status, round, version, created_at, updated_at, .. } =
            *tournament;
        let settings = tournament.settings.clone();
        Self {
            id,
            name: settings.name,
            format: settings.format,
            status,
            rounds: settings.rounds,
            round,
            visibility: settings.visibility,
            host,
            game: settings.game,
            player_count,
            max_players: settings.format.most_players(),
            joined,
            version,
            created_at,
            updated_at,
        }
    }
}

impl From<Listed> for TournamentSummary {
    fn from(listed: Listed) -> Self {
        Self::new(&listed.tournament, listed.players, listed.joined)
    }
}

/// A tournament, with its players, its games and its standings.
#[derive(Serialize, ToSchema)]
#[schema(as = Tournament)]
pub struct TournamentView {
    #[serde(flatten)]
    summary: TournamentSummary,
    /// Lets others see and join a private tournament, and see its games. Only for its host and its
    /// players.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    invite: Option<String>,
    /// In order of joining.
    pub(super) players: Vec<TournamentPlayer>,
    /// By round.
    games: Vec<TournamentPairing>,
    /// By round.
    byes: Vec<TournamentBye>,
    /// By rank.
    pub(super) standings: Vec<Standing>,
}

/// Someone who has joined a tournament.
#[derive(Serialize, ToSchema)]
pub(super) struct TournamentPlayer {
    pub id: PlayerId,
    pub name: String,
    kind: PlayerKind,
    /// They have forfeited what was left, and keep their points.
    pub withdrawn: bool,
}

/// A game of a tournament.
#[derive(Serialize, ToSchema)]
struct TournamentPairing {
    id: GameId,
    round: u16,
    status: Status,
    /// By seat. The first of them plays first.
    players: Vec<PlayerId>,
    /// By seat. Only once the game has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    points: Option<Vec<f64>>,
}

/// A round that a player sits out.
#[derive(Serialize, ToSchema)]
struct TournamentBye {
    round: u16,
    player: PlayerId,
    /// They count from when a game of that round is over.
    points: f64,
}

impl TournamentView {
    pub async fn of(
        accounts: &Accounts,
        tournament: &Tournament,
        viewer: Option<PlayerId>,
    ) -> Result<Self> {
        let known = accounts.players(tournament.players().map(|it| it.player)).await?;
        let players = Vec::from_iter(tournament.players().map(|entrant| {
            let about = known.get(&entrant.player).map(|it| (it.name.clone(), it.kind));
            let (name, kind) = about.unwrap_or_default();
            TournamentPlayer { id: entrant.player, name, kind, withdrawn: entrant.withdrawn }
        }));
        let joined = players.iter().any(|player| Some(player.id) == viewer);
        let created = || tournament.pairings.iter().filter(|it| it.status != Status::Open);
        let games = created().map(|pairing| TournamentPairing {
            id: pairing.game,
            round: pairing.round,
            status: pairing.status,
            players: pairing.players.clone(),
            points: (pairing.status == Status::Finished).then(|| points(&pairing.ranks)),
        });
        let byes = created().flat_map(|it| it.byes.iter().map(|&player| (it.round, player)));
        let bye =
            |(round, player)| TournamentBye { round, player, points: tournament.bye_points() };
        Ok(Self {
            summary: TournamentSummary::new(tournament, players.len(), joined),
            invite: (joined || viewer == Some(tournament.host)).then(|| tournament.invite.clone()),
            players,
            games: games.collect(),
            byes: BTreeSet::from_iter(byes).into_iter().map(bye).collect(),
            standings: tournament.standings(),
        })
    }
}
