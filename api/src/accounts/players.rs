//! Players: registering, reading, renaming, banning and erasing them.

use std::collections::BTreeMap;
use std::sync::Arc;

use fogwood_engine::PlayerId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::tokens::{self, Grantee};
use super::{Accounts, Edit, Name, TokenTerms};
use crate::db::{self, Db, Lookup, StoredTime};
use crate::error::{Code, Error, Result};
use crate::json::name_of;

const DELETED_NAME: &str = "Deleted player";

/// Whether a player is a person, or has registered as a program.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlayerKind {
    #[default]
    Person,
    Bot,
}

impl TryFrom<String> for PlayerKind {
    type Error = db::Error;

    fn try_from(name: String) -> db::Result<Self> {
        db::named(name)
    }
}

#[derive(Clone, sqlx::FromRow)]
pub struct Player {
    #[sqlx(try_from = "Uuid")]
    pub id: PlayerId,
    pub name: String,
    /// A guest has none.
    pub handle: Option<String>,
    #[sqlx(try_from = "String")]
    pub kind: PlayerKind,
    pub created_at: StoredTime,
    pub banned: bool,
    pub deleted: bool,
}

pub type Players = BTreeMap<PlayerId, Arc<Player>>;

pub(super) fn lookup(db: Db) -> Lookup<PlayerId, Arc<Player>> {
    Lookup::spawn(move |players: Vec<PlayerId>| {
        let (db, ids) = (db.clone(), Vec::from_iter(players.into_iter().map(PlayerId::uuid)));
        async move {
            let query = sqlx::query_as("SELECT * FROM players WHERE id = ANY ($1)");
            let rows: Vec<Player> = db.all(query.bind(ids)).await?;
            Ok(rows.into_iter().map(|player| (player.id, Arc::new(player))).collect())
        }
    })
}

impl Accounts {
    /// Adds a player, and gives their first token.
    pub async fn register(&self, name: &Name, kind: PlayerKind) -> Result<(PlayerId, String)> {
        let (id, mut transaction) = (Uuid::new_v4(), self.db.begin().await?);
        let query = sqlx::query_as("INSERT INTO players (id, name, kind) VALUES ($1, $2, $3)");
        transaction.run(query.bind(id).bind(&name.0).bind(name_of(kind))).await?;
        let terms = TokenTerms::default();
        let token = tokens::insert(&mut transaction, id.into(), Grantee::Player, &terms, None);
        let token = token.await?.secret;
        transaction.commit().await?;
        Ok((id.into(), token))
    }

    /// Those of `players` who exist or have been deleted.
    pub async fn players(&self, players: impl IntoIterator<Item = PlayerId>) -> Result<Players> {
        Ok(self.players.get(players).await?.into_iter().collect())
    }

    pub async fn player(&self, id: PlayerId) -> Result<Arc<Player>> {
        let found = self.players.get([id]).await?.pop();
        found.map(|(_, player)| player).ok_or_else(Error::no_such_player)
    }

    /// Refuses a guest a place in a rated game.
    pub async fn require_account(&self, id: PlayerId) -> Result<()> {
        if self.player(id).await?.handle.is_none() {
            let detail = format!(
                "rated games are for accounts, and player {id} is a guest: `PUT /v1/me/account` sets a handle and a password"
            );
            return Err(Code::ACCOUNT_REQUIRED.because(detail));
        }
        Ok(())
    }

    /// The same as [`Accounts::players`], with only their names.
    pub async fn names(
        &self,
        players: impl IntoIterator<Item = PlayerId>,
    ) -> Result<BTreeMap<PlayerId, String>> {
        let players = self.players.get(players).await?.into_iter();
        Ok(players.map(|(id, player)| (id, player.name.clone())).collect())
    }
}

impl Edit {
    pub async fn rename(&mut self, Name(name): Name) -> Result<()> {
        let query = sqlx::query_as("UPDATE players SET name = $2 WHERE id = $1");
        self.transaction.run(query.bind(self.player.id.uuid()).bind(&name)).await?;
        self.player.name = name;
        Ok(())
    }

    /// A banned player's tokens are refused but kept, since a guest has nothing else.
    pub async fn set_banned(&mut self, banned: bool) -> Result<()> {
        let id = self.player.id.uuid();
        let query = sqlx::query_as("UPDATE players SET banned = $2 WHERE id = $1");
        self.transaction.run(query.bind(id).bind(banned)).await?;
        let query =
            sqlx::query_as("UPDATE tokens SET suspended = $2 WHERE player_id = $1 RETURNING id");
        let tokens: Vec<(Uuid,)> = self.transaction.all(query.bind(id).bind(banned)).await?;
        self.refused_tokens.extend(tokens.into_iter().map(|(id,)| id).filter(|_| banned));
        self.player.banned = banned;
        Ok(())
    }

    /// Leaves nothing of the player in this folder's tables but their id, kind and date.
    pub async fn erase(&mut self) -> Result<()> {
        self.clear_credentials().await?;
        self.release_handle().await?;
        let id = self.player.id.uuid();
        for sql in [
            "DELETE FROM blocks WHERE player_id = $1",
            "DELETE FROM presence WHERE player_id = $1",
            "DELETE FROM grants WHERE player_id = $1",
        ] {
            self.transaction.run(sqlx::query_as(sql).bind(id)).await?;
        }
        let query = sqlx::query_as(
            "UPDATE players SET name = $2, handle = NULL, deleted = true WHERE id = $1",
        );
        Ok(self.transaction.run(query.bind(id).bind(DELETED_NAME)).await?)
    }
}
