//! The programs that a player has let in by OAuth. Nobody registers, so an app is the name that it
//! gives together with the host that its codes go to.

use fogwood_engine::PlayerId;
use uuid::Uuid;

use super::tokens::Grantee;
use super::{Accounts, Edit, IssuedToken, Scopes, TokenTerms};
use crate::db::StoredTime;
use crate::error::Result;

/// There are no refresh tokens, and a game can last months.
const TOKEN_SECONDS: u32 = 365 * 24 * 60 * 60;

#[derive(sqlx::FromRow)]
pub struct App {
    pub id: Uuid,
    pub client_id: String,
    /// `None` after the device flow.
    pub host: Option<String>,
    pub created_at: StoredTime,
}

impl Accounts {
    /// Oldest first.
    pub async fn apps(&self, player: PlayerId) -> Result<Vec<App>> {
        let query = sqlx::query_as("SELECT * FROM apps WHERE player_id = $1 ORDER BY created_at");
        Ok(self.db.all(query.bind(player.uuid())).await?)
    }
}

impl Edit {
    /// Gives an app a token, and lists the app if it is new. Any device can give any name, so each
    /// is a new app.
    pub(super) async fn admit_app(
        &mut self,
        client_id: &str,
        host: Option<&str>,
        scopes: Scopes,
    ) -> Result<IssuedToken> {
        let player = self.player.id.uuid();
        let query = sqlx::query_as(
            "SELECT id FROM apps WHERE player_id = $1 AND client_id = $2 AND host = $3",
        );
        let known = self.transaction.first(query.bind(player).bind(client_id).bind(host)).await?;
        let (id,) = known.unwrap_or((Uuid::new_v4(),));
        let query = sqlx::query_as(
            "INSERT INTO apps (player_id, id, client_id, host) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
        );
        self.transaction.run(query.bind(player).bind(id).bind(client_id).bind(host)).await?;
        let terms = TokenTerms { label: None, scopes, seconds: Some(TOKEN_SECONDS) };
        self.issue_token(Grantee::App(id), &terms).await
    }

    /// Says whether the player had this app. Foreign keys end the channels that it added.
    pub async fn revoke_app(&mut self, id: Uuid) -> Result<bool> {
        let player = self.player.id.uuid();
        let query =
            sqlx::query_as("DELETE FROM tokens WHERE player_id = $1 AND app_id = $2 RETURNING id");
        let tokens: Vec<(Uuid,)> = self.transaction.all(query.bind(player).bind(id)).await?;
        self.refused_tokens.extend(tokens.into_iter().map(|(id,)| id));
        let query =
            sqlx::query_as("DELETE FROM apps WHERE player_id = $1 AND id = $2 RETURNING true");
        Ok(self.transaction.first::<()>(query.bind(player).bind(id)).await?.is_some())
    }
}
