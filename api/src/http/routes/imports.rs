//! Games that were played elsewhere, from their exports.

use std::time::Duration;

use actix_web::http::header::ContentLength;
use actix_web::web::{self, Data, Json};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, delete, get, post};
use fogwood_engine::{Export, PlayerId};
use serde::Serialize;
use tokio::sync::{Semaphore, SemaphorePermit};
use utoipa::ToSchema;

use super::games::created;
use crate::accounts::{Accounts, Principal};
use crate::budget::charged;
use crate::error::{Code, Error, Result};
use crate::games::{Games, ListedImport};
use crate::http::extract::{GamePath, NoQuery, read_at_most};
use crate::http::views::{GameView, after_write};
use crate::lobby::Lobby;
use crate::locks::KeyedLocks;
use crate::record::{Keys, Reviews, read_import};
use crate::threads::compute;

const MOST_BYTES: usize = 32 << 20;
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// An export is smaller than this unless its game was very long.
const SMALL_BYTES: usize = 1 << 20;
const LARGE_AT_ONCE: usize = 4;

/// Bounds the memory that uploads hold. A player's take turns, and a node takes only a few large
/// ones at a time.
pub struct Uploads {
    turns: KeyedLocks<PlayerId>,
    large: Semaphore,
}

impl Default for Uploads {
    fn default() -> Self {
        Self { turns: KeyedLocks::default(), large: Semaphore::new(LARGE_AT_ONCE) }
    }
}

impl Uploads {
    /// A place for the request's body, unless that is known to be small.
    fn place_for(&self, request: &HttpRequest) -> Result<Option<SemaphorePermit<'_>>> {
        if request.get_header::<ContentLength>().is_some_and(|length| length <= SMALL_BYTES) {
            return Ok(None);
        }
        let full = |_| Code::OVERLOADED.because("too many large files are being imported");
        self.large.try_acquire().map(Some).map_err(full)
    }
}

/// Import a game
///
/// The body is an export of up to 32 MiB, as it was saved. If it verifies, it becomes a private game
/// with a new id, which can be replayed, reviewed, forked and shared, and counts for nothing. The
/// same file again gives the same game.
#[utoipa::path(tag = "record", security(("token" = ["host"])), request_body = Export,
    responses((status = 201, description = "The game", body = GameView)))]
#[post("/v1/imports")]
pub async fn import_game(
    (accounts, games, lobby): (Data<Accounts>, Data<Games>, Data<Lobby>),
    (keys, uploads): (Data<Keys>, Data<Uploads>),
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
    payload: web::Payload,
) -> Result<HttpResponse> {
    let _turn = uploads.turns.lock(principal.player).await;
    let _place = uploads.place_for(&request)?;
    let file = read_at_most(payload, MOST_BYTES, UPLOAD_TIME).await?;
    let own_keys = Vec::from_iter(keys.all().await?.into_iter().map(|(key, _)| key));
    let new = charged(compute(move || read_import(&file, &own_keys))).await??;
    let mut edit = accounts.edit_as(principal).await?;
    let id = games.imports.add(&mut edit, &new).await?;
    edit.commit().await?;
    let loaded = games.load(id).await.map_err(after_write)?;
    created(&lobby, &loaded, principal.player).await
}

/// The caller's imported games.
#[derive(Serialize, ToSchema)]
pub struct ImportList {
    /// Newest first.
    imports: Vec<ListedImport>,
}

/// List my imports
#[utoipa::path(tag = "record", security(("token" = ["read"])),
    responses((status = 200, description = "The imports", body = ImportList)))]
#[get("/v1/imports")]
pub async fn list_imports(
    games: Data<Games>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<ImportList>> {
    Ok(Json(ImportList { imports: games.imports.list(principal.player).await? }))
}

/// Delete an import
#[utoipa::path(tag = "record", security(("token" = ["host"])),
    responses((status = 204, description = "It is deleted")))]
#[delete("/v1/imports/{id}")]
pub async fn delete_import(
    accounts: Data<Accounts>,
    games: Data<Games>,
    reviews: Data<Reviews>,
    principal: Principal,
    GamePath(id): GamePath,
    _: NoQuery,
) -> Result<HttpResponse> {
    let mut edit = accounts.edit_as(principal).await?;
    if games.imports.remove(&mut edit, Some(id)).await?.is_empty() {
        return Err(Error::no_such_game());
    }
    reviews.remove(&mut edit, &[id]).await?;
    edit.commit().await?;
    Ok(HttpResponse::NoContent().finish())
}
