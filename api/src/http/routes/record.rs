//! What lets anyone check a game: its audit, export, receipt and luck, and the servers' keys.

use std::sync::Arc;

use actix_web::web::{Data, Json};
use actix_web::{HttpResponse, get};
use fogwood_engine::{Export, Hash, Luck, PublicKey, Receipt, Seq, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use crate::accounts::Accounts;
use crate::budget::charged;
use crate::error::{Code, Result};
use crate::games::{Flaw, Games};
use crate::http::extract::{Auth, GamePath, Invite, NoQuery, Params};
use crate::record::{self, Keys};
use crate::threads::compute;

/// What reading a game's stored log again found.
#[derive(Serialize, ToSchema)]
pub struct AuditReport {
    ok: bool,
    /// The last event if all is well, and otherwise the first bad one.
    seq: Seq,
    /// The last event's hash, if all is well.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    hash: Option<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    flaw: Option<Flaw>,
    /// The flaw in words. It never says what was expected, which could be a secret.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    detail: Option<String>,
}

/// Audit a game
///
/// Reads and folds the stored log again, checking every rule and hash. A game that fails answers
/// `log_damaged` on its other routes until it passes again.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite),
    responses((status = 200, description = "The verdict", body = AuditReport)))]
#[get("/v1/games/{id}/audit")]
pub async fn audit(
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<AuditReport>> {
    let audit = match games.get(&auth.access(path, query.invite)).await {
        Err(error) if !error.is(Code::LOG_DAMAGED) => return Err(error),
        // Loading an import has verified it.
        Ok(loaded) if loaded.import.is_some() => Ok(loaded.game.clone()),
        _ => record::audit::audit(&games, path.0).await?,
    };
    Ok(Json(match audit {
        Ok(game) => AuditReport {
            ok: true,
            seq: game.seq(),
            hash: Some(game.hash()),
            flaw: None,
            detail: None,
        },
        Err(damage) => AuditReport {
            ok: false,
            seq: damage.seq,
            hash: None,
            flaw: Some(damage.flaw),
            detail: Some(damage.to_string()),
        },
    }))
}

/// Export a game
///
/// The whole signed record of a game that is over, which `fogwood verify` checks offline.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite),
    responses((status = 200, description = "The record", body = Export)))]
#[get("/v1/games/{id}/export")]
pub async fn export(
    accounts: Data<Accounts>,
    keys: Data<Keys>,
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let body = record::export_json(&games, &accounts, &keys.signer, &loaded).await?;
    let disposition = ("content-disposition", format!("attachment; filename=\"{}.json\"", path.0));
    Ok(HttpResponse::Ok().insert_header(disposition).content_type("application/json").body(body))
}

/// Get a receipt
///
/// The server's signature on the head of the log. Keep it, to prove later that history was rewritten.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite),
    responses((status = 200, description = "The signed head", body = Receipt)))]
#[get("/v1/games/{id}/receipt")]
pub async fn get_receipt(
    keys: Data<Keys>,
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<Receipt>> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    Ok(Json(keys.receipt(&loaded)))
}

/// Get the luck report
///
/// Each seat's expected against actual successes and dice so far, and how unusual they are.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite),
    responses((status = 200, description = "The report", body = Luck)))]
#[get("/v1/games/{id}/luck")]
pub async fn get_luck(
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<Luck>> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let luck = charged(async {
        let events = games.events(&loaded, Seq(0), u32::MAX).await?;
        let events: Vec<_> = events.into_iter().map(Arc::unwrap_or_clone).collect();
        compute(move || Luck::of(&loaded.game, &events)).await
    });
    luck.await.map(Json)
}

/// The keys that this server's nodes have signed with.
#[derive(Serialize, ToSchema)]
pub struct KeyList {
    /// Oldest first. A retired key stays.
    keys: Vec<SigningKey>,
}

/// One node's public key.
#[derive(Serialize, ToSchema)]
pub struct SigningKey {
    key: PublicKey,
    /// When it was first used.
    created_at: Timestamp,
}

/// List the public keys
#[utoipa::path(tag = "record", responses((status = 200, description = "The keys", body = KeyList)))]
#[get("/v1/keys")]
pub async fn list_keys(keys: Data<Keys>, _: NoQuery) -> Result<Json<KeyList>> {
    let keys = keys.all().await?;
    Ok(Json(KeyList {
        keys: keys.into_iter().map(|(key, created_at)| SigningKey { key, created_at }).collect(),
    }))
}
