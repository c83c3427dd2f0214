//! Finding players: by name, by handle, and the programs that are online.

use fogwood_engine::PlayerId;
use uuid::Uuid;

use super::{Accounts, Handle, Player, PlayerKind};
use crate::error::Result;
use crate::json::name_of;
use crate::live::Version;

impl Accounts {
    /// Up to twenty of the players with this name, oldest first.
    pub async fn players_named(&self, name: &str) -> Result<Vec<Player>> {
        let query = sqlx::query_as(
            "SELECT * FROM players WHERE name = $1 AND NOT deleted ORDER BY created_at LIMIT 20",
        );
        Ok(self.db.all(query.bind(name)).await?)
    }

    /// Up to `limit` players whose name starts with `start` in any case, in order of name.
    pub async fn names_starting(&self, start: &str, limit: i64) -> Result<Vec<Player>> {
        // Under the C locale, `lower` knows only ASCII. These cover how other names are written.
        let lower = start.to_lowercase();
        let (first, rest) = lower.split_at(lower.chars().next().map_or(0, char::len_utf8));
        let spellings = [start, &lower, &(first.to_uppercase() + rest), &start.to_uppercase()];
        let query = sqlx::query_as(
            r#"SELECT DISTINCT p.* FROM unnest($1::text[]) spelling, LATERAL (
                   SELECT lower(name) COLLATE "C" AS key, * FROM players
                   WHERE lower(name) COLLATE "C" >= lower(spelling)
                     AND lower(name) COLLATE "C" < lower(spelling) || chr(1114111)
                     AND NOT deleted
                   ORDER BY key LIMIT $2
               ) p ORDER BY key, id LIMIT $2"#,
        );
        Ok(self.db.all(query.bind(spellings.map(str::to_owned)).bind(limit)).await?)
    }

    pub async fn owner_of(&self, handle: &Handle) -> Result<Option<PlayerId>> {
        let query = sqlx::query_as("SELECT player_id FROM handles WHERE handle = $1");
        Ok(self.db.first(query.bind(handle.as_str())).await?.map(|(id,): (Uuid,)| id.into()))
    }

    /// Up to `limit` players whose handle starts with `start`, in order of handle.
    pub async fn handles_starting(&self, start: &Handle, limit: i64) -> Result<Vec<Player>> {
        let query = sqlx::query_as(
            "SELECT player_id FROM handles WHERE handle >= $1 AND handle < $1 || '~'
             ORDER BY handle LIMIT $2",
        );
        let ids: Vec<(Uuid,)> = self.db.all(query.bind(start.as_str()).bind(limit)).await?;
        let query = sqlx::query_as(
            r#"SELECT * FROM players WHERE id = ANY ($1) ORDER BY handle COLLATE "C""#,
        );
        Ok(self.db.all(query.bind(Vec::from_iter(ids.into_iter().map(|(id,)| id)))).await?)
    }

    /// Up to `limit` programs, oldest first: those that are `online`, those that are not, or all.
    pub async fn bots(&self, online: Option<bool>, limit: i64) -> Result<Vec<Player>> {
        let query = sqlx::query_as(
            "SELECT players.* FROM players LEFT JOIN presence ON player_id = id AND until > now()
             WHERE kind = 'bot' AND NOT deleted AND NOT banned
                 AND ($1::boolean IS NULL OR $1 = (until IS NOT NULL))
             ORDER BY created_at LIMIT $2",
        );
        Ok(self.db.all(query.bind(online).bind(limit)).await?)
    }

    /// For [`Live::poll`](crate::live::Live::poll), which gives the players who hold a stream.
    pub async fn keep_online(&self, players: Vec<PlayerId>) -> Result<Vec<Version>> {
        self.note_online(&players).await.map(|()| Vec::new())
    }

    /// Counts the programs among `players` as online for a little more than two of
    /// [`Live`](crate::live::Live)'s polls. Whether a person is online is never stored.
    pub async fn note_online(&self, players: &[PlayerId]) -> Result<()> {
        let query = sqlx::query_as(
            "INSERT INTO presence SELECT id, now() + interval '7 s' FROM players
                 WHERE id = ANY ($1) AND kind = $2 AND NOT deleted ORDER BY id
             ON CONFLICT (player_id) DO UPDATE SET until = excluded.until",
        );
        let ids = Vec::from_iter(players.iter().map(|id| id.uuid()));
        Ok(self.db.run(query.bind(ids).bind(name_of(PlayerKind::Bot))).await?)
    }
}
