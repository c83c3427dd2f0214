//! The apps that a player has let in.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get};
use fogwood_engine::{PlayerId, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::accounts::{self, Accounts, Principal, Scope, Scopes};
use crate::error::{Code, Result};
use crate::http::extract::{NoQuery, path_id};

/// A player's apps, oldest first.
#[derive(Serialize, ToSchema)]
pub struct AppList {
    apps: Vec<App>,
}

/// A program that was let in by OAuth.
#[derive(Serialize, ToSchema)]
pub(super) struct App {
    id: Uuid,
    /// What it calls itself. Nobody has checked that.
    client_id: String,
    /// Where its codes were sent: a host, or its own scheme with a colon. `null` for a device.
    #[schema(required)]
    host: Option<String>,
    /// Those of all its tokens together.
    scopes: Vec<Scope>,
    created_at: Timestamp,
    /// To within a minute.
    #[schema(required)]
    last_used_at: Option<Timestamp>,
}

pub(super) async fn apps_of(accounts: &Accounts, player: PlayerId) -> Result<Vec<App>> {
    let (apps, tokens) = (accounts.apps(player).await?, accounts.tokens(player).await?);
    let view = |accounts::App { id, client_id, host, created_at }| {
        let own = tokens.iter().filter(|token| token.app_id == Some(id));
        let scopes = Scopes::from_iter(own.clone().flat_map(|token| token.scopes.iter()));
        let last_used_at = own.filter_map(|token| token.last_used_at).max().map(Timestamp::from);
        let (scopes, created_at) = (scopes.iter().collect(), created_at.into());
        App { id, client_id, host, scopes, created_at, last_used_at }
    };
    Ok(apps.into_iter().map(view).collect())
}

/// List my apps
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 200, description = "The apps", body = AppList)))]
#[get("/v1/me/apps")]
pub async fn list_apps(
    accounts: Data<Accounts>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<AppList>> {
    Ok(Json(AppList { apps: apps_of(&accounts, principal.player).await? }))
}

/// Revoke an app
///
/// Its tokens are revoked, and the channels that it added are removed.
#[utoipa::path(tag = "accounts", security(("token" = ["account"])),
    responses((status = 204, description = "The app is revoked")))]
#[delete("/v1/me/apps/{app_id}")]
pub async fn revoke_app(
    accounts: Data<Accounts>,
    request: HttpRequest,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    let (id, mut edit) = (path_id(&request, "app_id", "app")?, accounts.edit_as(principal).await?);
    let existed = edit.revoke_app(id).await?;
    edit.commit_everywhere().await?;
    if !existed {
        return Err(Code::NOT_FOUND.because("there is no such app"));
    }
    Ok(HttpResponse::NoContent().finish())
}
