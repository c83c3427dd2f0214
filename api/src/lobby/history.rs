//! One player's part in games: every game that names them, and their record in public ones.

use fogwood_engine::{GameId, PlayerId, Seat, TitleId};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Lobby;
use crate::error::Result;

/// A game that a player hosts, plays in or is invited to.
#[derive(Serialize, ToSchema, sqlx::FromRow)]
pub struct Membership {
    #[sqlx(rename = "game_id", try_from = "Uuid")]
    pub id: GameId,
    /// `null` for an organiser.
    #[schema(required, value_type = Option<Seat>)]
    seat: Option<i16>,
    hosts: bool,
    /// The seat is reserved, and was not taken.
    invited: bool,
}

/// A player's finished public games of one title.
#[derive(Serialize, ToSchema)]
pub struct Tally {
    title: TitleId,
    played: u32,
    /// A shared first place counts.
    won: u32,
}

impl Lobby {
    /// Oldest first. With `unfinished`, only the games that are not over.
    pub async fn memberships(&self, player: PlayerId, unfinished: bool) -> Result<Vec<Membership>> {
        let query = sqlx::query_as(
            "SELECT * FROM members WHERE player_id = $1 AND (ended_at = 'infinity' OR NOT $2)
             ORDER BY game_id",
        );
        Ok(self.db.all(query.bind(player.uuid()).bind(unfinished)).await?)
    }

    /// The open games of `host` in which a seat is reserved for `guest`.
    pub async fn invitations(&self, host: PlayerId, guest: PlayerId) -> Result<Vec<GameId>> {
        let query = sqlx::query_as(
            "SELECT game_id FROM members guest JOIN members host USING (game_id)
             WHERE host.player_id = $1 AND host.hosts AND host.ended_at = 'infinity'
                 AND guest.player_id = $2 AND guest.invited",
        );
        let games = self.db.all(query.bind(host.uuid()).bind(guest.uuid())).await?;
        Ok(games.into_iter().map(|(id,): (Uuid,)| id.into()).collect())
    }

    /// One for each title.
    pub async fn tallies(&self, player: PlayerId) -> Result<Vec<Tally>> {
        let query = sqlx::query_as(
            "SELECT tally, count(*), count(*) FILTER (WHERE won) FROM members
             WHERE player_id = $1 AND tally IS NOT NULL GROUP BY tally",
        );
        let rows: Vec<(String, i64, i64)> = self.db.all(query.bind(player.uuid())).await?;
        let tally = |&title: &TitleId| {
            let row = rows.iter().find(|(id, ..)| id == title.as_str());
            let (played, won) = row.map_or((0, 0), |&(_, played, won)| (played as u32, won as u32));
            Tally { title, played, won }
        };
        Ok(TitleId::ALL.iter().map(tally).collect())
    }
}
