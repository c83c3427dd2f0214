//! Imported games, as they are stored and loaded. One is an export that has been verified, kept under
//! an id of its own and shown only to its importer. It has no row in the log or the listings.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use fogwood_engine::{
    Documents, Game, GameId, PlayerId, PublicKey, Receipt, Seq, Timestamp, TitleId, Trust,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::LoadedGame;
use crate::accounts::{Edit, Quota};
use crate::budget::charged;
use crate::db::{Db, StoredTime};
use crate::error::{Code, Error, Result};
use crate::json::json_text;
use crate::random::random;
use crate::threads::compute;

const COUNT: Quota = Quota { most: 100, what: "imports" };
const SIZE: Quota = Quota { most: 64, what: "MiB of imports" };

/// This server's own games have version 7 ids.
pub fn is_import(id: GameId) -> bool {
    id.uuid().get_version() == Some(uuid::Version::Custom)
}

/// Where an imported game came from.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Origin {
    /// The id that its file gives.
    pub id: GameId,
    /// The key that signed the file. Anyone can make a key.
    pub signer: PublicKey,
    /// Whether that is one of this server's keys.
    pub trusted: bool,
}

/// What is stored for lists.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportSummary {
    pub title: TitleId,
    /// By seat, as the file names them.
    pub players: Vec<String>,
    pub signer: PublicKey,
    /// Whether that is one of this server's keys.
    pub trusted: bool,
}

/// An imported game, in a list.
#[derive(Serialize, ToSchema)]
pub struct ListedImport {
    id: GameId,
    #[serde(flatten)]
    summary: ImportSummary,
    imported_at: Timestamp,
}

pub struct NewImport {
    pub receipt: Receipt,
    pub summary: ImportSummary,
    pub names: BTreeMap<PlayerId, String>,
    pub export: String,
}

/// What a loaded game has if it was imported.
pub struct Import {
    pub origin: Origin,
    pub receipt: Receipt,
    pub export: String,
}

pub struct Imports {
    pub(super) db: Db,
}

impl Imports {
    /// Stores an import of the edit's player and gives its id, or else the id that it already has.
    pub async fn add(&self, edit: &mut Edit, new: &NewImport) -> Result<GameId> {
        let (player, signature) = (edit.player.id.uuid(), new.receipt.signature.0);
        let query = sqlx::query_as(
            "SELECT count(*), coalesce(sum(octet_length(export)), 0),
                 (array_agg(game_id) FILTER (WHERE signature = $2))[1]
             FROM imports WHERE player_id = $1",
        );
        let held = edit.transaction.first(query.bind(player).bind(signature)).await?;
        let (count, bytes, same): (i64, i64, Option<Uuid>) = held.unwrap_or_default();
        if let Some(id) = same {
            return Ok(id.into());
        }
        edit.check_quota(COUNT, count)?;
        edit.check_quota(SIZE, (bytes + new.export.len() as i64) >> 20)?;
        let id = uuid::Builder::from_custom_bytes(random()).into_uuid();
        let query = sqlx::query_as("INSERT INTO imports VALUES ($1, $2, $3, $4, $5, $6)");
        let query = query.bind(id).bind(player).bind(signature).bind(json_text(&new.summary));
        edit.transaction.run(query.bind(json_text(&new.names)).bind(&new.export)).await?;
        Ok(id.into())
    }

    /// Newest first.
    pub async fn list(&self, player: PlayerId) -> Result<Vec<ListedImport>> {
        let query = sqlx::query_as(
            "SELECT game_id, summary, imported_at FROM imports WHERE player_id = $1 ORDER BY 3 DESC",
        );
        let listed = |(id, summary, at): (Uuid, String, StoredTime)| {
            let summary = serde_json::from_str(&summary).map_err(Error::internal)?;
            Ok(ListedImport { id: id.into(), summary, imported_at: at.into() })
        };
        self.db.all(query.bind(player.uuid())).await?.into_iter().map(listed).collect()
    }

    /// Deletes one of the player's imports, or all of them, and gives their ids.
    pub async fn remove(&self, edit: &mut Edit, only: Option<GameId>) -> Result<Vec<GameId>> {
        let player = edit.player.id.uuid();
        let query = sqlx::query_as(
            "DELETE FROM imports WHERE player_id = $1 AND (game_id = $2 OR $2 IS NULL) RETURNING game_id",
        );
        let rows = edit.transaction.all(query.bind(player).bind(only.map(GameId::uuid))).await?;
        let ids = Vec::from_iter(rows.into_iter().map(|(id,): (Uuid,)| id));
        let query = sqlx::query_as("DELETE FROM shares WHERE game_id = ANY ($1)");
        edit.transaction.run(query.bind(&ids)).await?;
        Ok(ids.into_iter().map(GameId::from).collect())
    }

    pub async fn names(&self, id: GameId) -> Result<BTreeMap<PlayerId, String>> {
        let query = sqlx::query_as("SELECT names FROM imports WHERE game_id = $1").bind(id.uuid());
        let (names,): (String,) = self.db.first(query).await?.ok_or_else(Error::no_such_game)?;
        serde_json::from_str(&names).map_err(Error::internal)
    }

    /// The game, with all its events in memory. It is never cached, since it can be deleted.
    pub(super) async fn load(&self, id: GameId) -> Result<Arc<LoadedGame>> {
        let query =
            sqlx::query_as("SELECT player_id, summary, export FROM imports WHERE game_id = $1");
        charged(async {
            let row = self.db.first(query.bind(id.uuid())).await?;
            let row = row.ok_or_else(Error::no_such_game)?;
            let loaded = compute(move || read(id, row)).await?;
            loaded.map(Arc::new).ok_or_else(|| Error::internal(format!("import {id} is damaged")))
        })
        .await
    }
}

fn read(id: GameId, (importer, summary, export): (Uuid, String, String)) -> Option<LoadedGame> {
    let ImportSummary { signer, trusted, .. } = serde_json::from_str(&summary).ok()?;
    let document = Documents::new(export.as_bytes()).next()?;
    let (checked, receipt) = (document.verify(&Trust::default()).ok()?, document.receipt().ok()?);
    let mut loaded = LoadedGame::new(checked.game?.imported(id, importer.into()), "".into());
    checked.events.into_iter().for_each(|event| loaded.push(event, None, false));
    let origin = Origin { id: checked.id, signer, trusted };
    loaded.import = Some(Arc::new(Import { origin, receipt, export }));
    Some(loaded)
}

impl LoadedGame {
    /// Refuses to change or to follow up a game that was imported.
    pub fn require_own(&self) -> Result<()> {
        if self.import.is_some() {
            let detail =
                "an imported game can be replayed, reviewed, forked and shared, but no more";
            return Err(Code::GAME_IMPORTED.because(detail).at(self.game.seq()));
        }
        Ok(())
    }

    /// How `original`, which is this game at some event as its log has it, is shown.
    pub fn as_shown<'a>(&self, original: &'a Game) -> Cow<'a, Game> {
        match self.import {
            Some(_) => {
                Cow::Owned(original.clone().imported(self.game.id(), self.game.created().host))
            }
            None => Cow::Borrowed(original),
        }
    }

    /// An import's original, just after event `last`. `each` is shown it after every event.
    pub(super) async fn replay_original(
        &self,
        last: Seq,
        mut each: impl FnMut(&Game) + Send + 'static,
    ) -> Result<Self> {
        let import = self.clone();
        let fold = move || {
            let mut events = import.events_from(Seq(0))?.take_while(|event| event.seq <= last);
            let first = events.next()?;
            let (game, event) =
                Game::begin(*import.game.seed(), first.at, first.entry.clone()).ok()?;
            let mut then = Self::new(game, "".into());
            then.push(event, None, false);
            each(&then.game);
            for event in events {
                let event = then.game.fold(event.at, event.entry.clone()).ok()?;
                then.push(event, None, false);
                each(&then.game);
            }
            Some(then)
        };
        let then = charged(compute(fold)).await?;
        then.ok_or_else(|| Error::internal("an import that has verified did not fold"))
    }
}
