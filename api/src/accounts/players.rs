//! Players and their names.

use std::collections::BTreeMap;

use fogwood_engine::{PlayerId, Timestamp};
use serde::Deserialize;
use uuid::Uuid;

use super::{Accounts, tokens};
use crate::db::{Db, Lookup, StoredTime, lease};
use crate::error::Result;

pub type Names = BTreeMap<PlayerId, String>;

/// A token's label: 1 to 64 characters, none a control character.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Label(pub String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let length = text.chars().count();
        if !(1..=64).contains(&length) {
            return Err(format!("must have 1 to 64 characters, not {length}"));
        }
        match text.chars().find(|character| character.is_control()) {
            Some(control) => Err(format!("has the control character U+{:04X}", u32::from(control))),
            None => Ok(Self(text)),
        }
    }
}

/// A player's new name: a label that shows as something.
#[derive(Deserialize)]
#[serde(try_from = "Label")]
pub struct Name(pub String);

impl TryFrom<Label> for Name {
    type Error = &'static str;

    fn try_from(Label(text): Label) -> Result<Self, Self::Error> {
        if fogwood_engine::Names::is_blank(&text) {
            return Err("shows as nothing: it has only spaces and invisible characters");
        }
        Ok(Self(text))
    }
}

pub(super) fn lookup(db: Db) -> Lookup<PlayerId, String> {
    Lookup::spawn(move |players: Vec<PlayerId>| {
        let (db, ids) = (db.clone(), Vec::from_iter(players.into_iter().map(PlayerId::uuid)));
        async move {
            let query = sqlx::query_as("SELECT id, name FROM players WHERE id = ANY ($1)");
            let rows: Vec<(Uuid, String)> = db.all(query.bind(ids)).await?;
            Ok(rows.into_iter().map(|(id, name)| (id.into(), name)).collect())
        }
    })
}

impl Accounts {
    /// Adds a player, and gives their first token.
    pub async fn register(&self, name: &str) -> Result<(PlayerId, String)> {
        let (id, (token, digest)) = (Uuid::new_v4(), tokens::generate());
        let query = sqlx::query_as(
            "WITH player AS (INSERT INTO players (id, name) VALUES ($1, $2))
             INSERT INTO tokens (digest, id, player_id) VALUES ($3, gen_random_uuid(), $1)",
        );
        self.db.run(query.bind(id).bind(name).bind(digest.0)).await?;
        Ok((id.into(), token))
    }

    /// The names of those of `players` who exist.
    pub async fn names(&self, players: impl IntoIterator<Item = PlayerId>) -> Result<Names> {
        Ok(self.names.get(players).await?.into_iter().collect())
    }

    /// Up to twenty of the players with this name, oldest first, with when each registered.
    pub async fn players_named(&self, name: &str) -> Result<Vec<(PlayerId, Timestamp)>> {
        let query = sqlx::query_as(
            "SELECT id, created_at FROM players WHERE name = $1 ORDER BY created_at LIMIT 20",
        );
        let rows: Vec<(Uuid, StoredTime)> = self.db.all(query.bind(name)).await?;
        Ok(rows.into_iter().map(|(id, at)| (id.into(), at.into())).collect())
    }

    /// Up to `limit` players whose name starts with `start` in any case, in order of name.
    pub async fn names_starting(&self, start: &str, limit: i64) -> Result<Vec<(PlayerId, String)>> {
        // Under the C locale, `lower` knows only ASCII. These cover how other names are written.
        let lower = start.to_lowercase();
        let (first, rest) = lower.split_at(lower.chars().next().map_or(0, char::len_utf8));
        let spellings = [start, &lower, &(first.to_uppercase() + rest), &start.to_uppercase()];
        let query = sqlx::query_as(
            r#"SELECT DISTINCT p.* FROM unnest($1::text[]) spelling, LATERAL (
                   SELECT lower(name) COLLATE "C" AS key, id, name FROM players
                   WHERE lower(name) COLLATE "C" >= lower(spelling)
                     AND lower(name) COLLATE "C" < lower(spelling) || chr(1114111)
                   ORDER BY key LIMIT $2
               ) p ORDER BY key, id LIMIT $2"#,
        );
        let query = query.bind(spellings.map(str::to_owned)).bind(limit);
        let rows: Vec<(String, Uuid, String)> = self.db.all(query).await?;
        Ok(rows.into_iter().map(|(_, id, name)| (id.into(), name)).collect())
    }

    /// Returns once every node uses the new name.
    pub async fn rename(&self, player: PlayerId, name: &str) -> Result<()> {
        let query = sqlx::query_as("UPDATE players SET name = $2 WHERE id = $1");
        self.db.run(query.bind(player.uuid()).bind(name)).await?;
        lease::wait_out().await;
        Ok(())
    }
}
