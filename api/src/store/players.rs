//! Players and their tokens.

use chrono::{DateTime, Utc};
use fogwood_engine::{PlayerId, Timestamp};
use uuid::Uuid;

use super::{Names, Result, Store};
use crate::identity::TokenDigest;

/// The owner of a valid token.
#[derive(Clone, Copy)]
pub struct Caller {
    pub id: PlayerId,
    pub token_id: Uuid,
}

pub struct TokenRow {
    pub id: Uuid,
    pub label: Option<String>,
    pub created_at: Timestamp,
}

impl Store {
    pub async fn register(&self, name: &str, token: TokenDigest) -> Result<PlayerId> {
        let id = Uuid::new_v4();
        let query = sqlx::query_as(
            "WITH player AS (INSERT INTO players (id, name) VALUES ($1, $2))
             INSERT INTO tokens (digest, id, player_id) VALUES ($3, gen_random_uuid(), $1)",
        );
        self.run(query.bind(id).bind(name).bind(token.0)).await?;
        Ok(id.into())
    }

    /// The names of those of `players` who exist.
    pub async fn names(&self, players: &[PlayerId]) -> Result<Names> {
        let ids: Vec<_> = players.iter().map(|player| player.uuid()).collect();
        let query = sqlx::query_as("SELECT id, name FROM players WHERE id = ANY ($1)").bind(ids);
        let rows: Vec<(Uuid, String)> = self.all(query).await?;
        Ok(rows.into_iter().map(|(id, name)| (id.into(), name)).collect())
    }

    /// Up to twenty of the players with this name, oldest first, with when each registered.
    pub async fn players_named(&self, name: &str) -> Result<Vec<(PlayerId, Timestamp)>> {
        let query = sqlx::query_as(
            "SELECT id, created_at FROM players WHERE name = $1 ORDER BY created_at LIMIT 20",
        );
        let rows: Vec<(Uuid, DateTime<Utc>)> = self.all(query.bind(name)).await?;
        Ok(rows.into_iter().map(|(id, at)| (id.into(), at.into())).collect())
    }

    pub async fn rename(&self, player: PlayerId, name: &str) -> Result<()> {
        let query = sqlx::query_as("UPDATE players SET name = $2 WHERE id = $1");
        self.run(query.bind(player.uuid()).bind(name)).await
    }

    pub async fn add_token(
        &self,
        player: PlayerId,
        token: TokenDigest,
        label: Option<&str>,
    ) -> Result<Uuid> {
        let id = Uuid::new_v4();
        let query = sqlx::query_as(
            "INSERT INTO tokens (digest, id, player_id, label) VALUES ($1, $2, $3, $4)",
        );
        self.run(query.bind(token.0).bind(id).bind(player.uuid()).bind(label)).await?;
        Ok(id)
    }

    pub async fn tokens(&self, player: PlayerId) -> Result<Vec<TokenRow>> {
        let query = sqlx::query_as(
            "SELECT id, label, created_at FROM tokens WHERE player_id = $1 ORDER BY created_at",
        );
        let rows: Vec<(Uuid, Option<String>, DateTime<Utc>)> =
            self.all(query.bind(player.uuid())).await?;
        Ok(rows
            .into_iter()
            .map(|(id, label, at)| TokenRow { id, label, created_at: at.into() })
            .collect())
    }

    /// Whether the player had this token.
    pub async fn revoke_token(&self, player: PlayerId, id: Uuid) -> Result<bool> {
        let query =
            sqlx::query_as("DELETE FROM tokens WHERE id = $1 AND player_id = $2 RETURNING true");
        Ok(self.first::<()>(query.bind(id).bind(player.uuid())).await?.is_some())
    }
}
