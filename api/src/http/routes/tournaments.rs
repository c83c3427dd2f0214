//! Tournaments: creating, finding, joining and following them.

use actix_web::http::header;
use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{PlayerId, Status, TitleId, TournamentId};
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use utoipa::{IntoParams, ToSchema};

use crate::accounts::{Accounts, Principal, Scope};
use crate::budget::charged;
use crate::error::{Error, Result};
use crate::http::exports::{Exports, PAGE};
use crate::http::extract::{self, Auth, Body, Nothing, Params, feature};
use crate::http::follow::Follower;
use crate::http::views::{TournamentSummary, TournamentView, after_write, standings_csv};
use crate::leagues::{
    NewTournament, Tournament, TournamentAccess, TournamentFilter, Tournaments, Write,
};
use crate::live::Topic;

type Answer = Result<Json<TournamentView>>;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct InviteQuery {
    /// Shows a private tournament.
    invite: Option<String>,
}

/// The caller's request to see the tournament in the path.
fn access(request: &HttpRequest, auth: Auth, invite: Option<String>) -> Result<TournamentAccess> {
    let id = request.match_info().query("id").parse().map_err(|_| Error::no_such_tournament())?;
    Ok(TournamentAccess { id, player: auth.player(), invite })
}

/// Create a tournament
///
/// The caller is its host, and joins it like anyone else if they want to play.
#[utoipa::path(tag = "tournaments", security(("token" = ["host"])), request_body = NewTournament,
    responses((status = 201, description = "The new tournament", body = TournamentView)))]
#[post("/v1/tournaments")]
pub async fn create_tournament(
    accounts: Data<Accounts>,
    tournaments: Data<Tournaments>,
    principal: Principal,
    mut body: Body<Nothing>,
) -> Result<HttpResponse> {
    let new = tournaments.create(principal, body.key("tournament")?, body.read()).await?;
    let view =
        TournamentView::of(&accounts, &new, Some(principal.player)).await.map_err(after_write)?;
    let location = format!("/v1/tournaments/{}", new.id);
    Ok(HttpResponse::Created().insert_header((header::LOCATION, location)).json(view))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    status: Option<Status>,
    title: Option<TitleId>,
    /// Only those that this player hosts or has joined.
    player: Option<PlayerId>,
    /// 50 by default.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>)]
    cursor: Option<TournamentId>,
}

/// Some tournaments.
#[derive(Serialize, ToSchema)]
pub struct TournamentList {
    tournaments: Vec<TournamentSummary>,
    /// The `cursor` of the next page. `null` on the last.
    #[schema(required)]
    next_cursor: Option<String>,
}

/// List tournaments
///
/// Newest first: public ones, and the caller's own private ones.
#[utoipa::path(tag = "tournaments", security((), ("token" = ["read"])), params(ListQuery),
    responses((status = 200, description = "A page of tournaments", body = TournamentList)))]
#[get("/v1/tournaments")]
pub async fn list_tournaments(
    tournaments: Data<Tournaments>,
    Params(ListQuery { status, title, player, limit, cursor }): Params<ListQuery>,
    auth: Auth,
) -> Result<Json<TournamentList>> {
    let filter = TournamentFilter { viewer: auth.player(), player, status, title, before: cursor };
    let size = extract::page_size(limit)?;
    let mut page = charged(tournaments.list(filter, size + 1)).await?;
    let has_more = page.len() > size as usize;
    page.truncate(size as usize);
    let tournaments = Vec::from_iter(page.into_iter().map(TournamentSummary::from));
    let next_cursor = tournaments.last().filter(|_| has_more).map(|last| last.id.to_string());
    Ok(Json(TournamentList { tournaments, next_cursor }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TournamentQuery {
    /// The `version` that the caller has. By default, the present one.
    after: Option<u32>,
    /// Seconds to wait until there is another, or nothing more can change.
    #[param(minimum = 0, maximum = 120)]
    wait: Option<f64>,
    /// Shows a private tournament.
    invite: Option<String>,
}

/// Get a tournament
///
/// With `after` and `wait` it is a long poll, by which a page follows it live.
#[utoipa::path(tag = "tournaments", security((), ("token" = ["read"])), params(TournamentQuery),
    responses((status = 200, description = "The tournament", body = TournamentView)))]
#[get("/v1/tournaments/{id}")]
pub async fn get_tournament(
    accounts: Data<Accounts>,
    tournaments: Data<Tournaments>,
    request: HttpRequest,
    Params(TournamentQuery { after, wait, invite }): Params<TournamentQuery>,
    auth: Auth,
) -> Answer {
    let (wait, access) = (extract::wait(wait)?, access(&request, auth, invite)?);
    let read = async || charged(tournaments.get(&access)).await;
    let mut tournament = read().await?;
    let known = after.unwrap_or(tournament.version);
    let ready = |it: &Tournament| it.version != known || it.is_settled();
    if !wait.is_zero() && !ready(&tournament) {
        drop(tournament);
        let follower = Follower::new(&request, auth.0, Topic::Tournament(access.id))?;
        tournament = follower.wait_until(Instant::now() + wait, read, ready).await?;
    }
    TournamentView::of(&accounts, &tournament, auth.player()).await.map(Json)
}

/// Makes a change to the tournament in the path, and answers with it.
async fn change(
    (request, principal): (HttpRequest, Principal),
    mut body: Body<InviteQuery>,
    operation: &str,
    write: Result<Write>,
) -> Answer {
    let invite = body.json["invite"].as_str().map(str::to_owned).or(body.query.invite.take());
    let TournamentAccess { id, invite, .. } = access(&request, Auth(Some(principal)), invite)?;
    let tournaments = Data::<Tournaments>::clone(feature(&request)).into_inner();
    let tournament =
        tournaments.write(id, (principal.player, invite), body.key(operation)?, write).await?;
    let view =
        TournamentView::of(feature::<Accounts>(&request), &tournament, Some(principal.player));
    view.await.map(Json).map_err(after_write)
}

/// How to join a tournament.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TournamentJoinRequest {
    /// Needed for a private tournament.
    #[serde(rename = "invite")]
    _invite: Option<String>,
}

/// Join a tournament
///
/// While it is open. Its games then start with the caller seated. A repeat changes nothing.
#[utoipa::path(tag = "tournaments", security(("token" = ["play"])), params(InviteQuery), request_body = Option<TournamentJoinRequest>,
    responses((status = 200, description = "The tournament", body = TournamentView)))]
#[post("/v1/tournaments/{id}/join")]
pub async fn join_tournament(caller: (HttpRequest, Principal), body: Body<InviteQuery>) -> Answer {
    let write = body.read().map(|TournamentJoinRequest { .. }| Write::Join);
    change(caller, body, "join", write).await
}

/// Who leaves. By default the caller.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct TournamentLeaveRequest {
    /// For the host: the player to withdraw.
    player: Option<PlayerId>,
}

/// Leave a tournament
///
/// Once it has started this is for good: the player resigns their games, keeps their points and is
/// not paired again. Leaving needs the scope `play`, and withdrawing another `host`.
#[utoipa::path(tag = "tournaments", security(("token" = ["play"]), ("token" = ["host"])), request_body = Option<TournamentLeaveRequest>,
    responses((status = 200, description = "The tournament", body = TournamentView)))]
#[post("/v1/tournaments/{id}/leave")]
pub async fn leave_tournament(caller: (HttpRequest, Principal), body: Body<InviteQuery>) -> Answer {
    let principal = caller.1;
    let leaver =
        body.read().map(|TournamentLeaveRequest { player }| player.unwrap_or(principal.player));
    if let Ok(leaver) = leaver {
        principal.require(if leaver == principal.player { Scope::Play } else { Scope::Host })?;
    }
    change(caller, body, "leave", leaver.map(Write::Leave)).await
}

/// Start a tournament
///
/// For its host. The answer has the games of the first round, which are in play. A repeat changes
/// nothing.
#[utoipa::path(tag = "tournaments", security(("token" = ["host"])),
    responses((status = 200, description = "The tournament", body = TournamentView)))]
#[post("/v1/tournaments/{id}/start")]
pub async fn start_tournament(caller: (HttpRequest, Principal), body: Body<InviteQuery>) -> Answer {
    let write = body.read().map(|Nothing {}| Write::Start);
    change(caller, body, "start", write).await
}

/// Abort a tournament
///
/// For its host. No more rounds are paired, and its games in play are aborted unless they are rated.
/// A repeat changes nothing.
#[utoipa::path(tag = "tournaments", security(("token" = ["host"])),
    responses((status = 200, description = "The tournament", body = TournamentView)))]
#[post("/v1/tournaments/{id}/abort")]
pub async fn abort_tournament(caller: (HttpRequest, Principal), body: Body<InviteQuery>) -> Answer {
    let write = body.read().map(|Nothing {}| Write::Abort);
    change(caller, body, "abort", write).await
}

/// Export a tournament's games
///
/// Those that are over, by round. Each line is an `Export`, and the standings follow from them.
#[utoipa::path(tag = "tournaments", security((), ("token" = ["read"])), params(InviteQuery),
    responses((status = 200, description = "JSON Lines", content_type = "application/jsonl", body = String)))]
#[get("/v1/tournaments/{id}/export")]
pub async fn export_tournament(
    tournaments: Data<Tournaments>,
    request: HttpRequest,
    Params(InviteQuery { invite }): Params<InviteQuery>,
    auth: Auth,
    exports: Exports,
) -> Result<HttpResponse> {
    let Tournament { id, pairings, .. } =
        charged(tournaments.get(&access(&request, auth, invite)?)).await?;
    let over =
        Vec::from_iter(pairings.into_iter().filter(|it| it.status.is_over()).map(|it| it.game));
    let page = async move |last| {
        let next = over.iter().position(|&game| Some(game) == last).map_or(0, |at| at + 1);
        Ok(over[next..].iter().copied().take(PAGE as usize).collect())
    };
    exports.stream(&format!("tournament-{id}"), page).await
}

/// Get the standings for a spreadsheet
///
/// UTF-8 with a byte order mark. A name that would be read as a formula, a number or a date has an
/// apostrophe before it.
#[utoipa::path(tag = "tournaments", security((), ("token" = ["read"])), params(InviteQuery),
    responses((status = 200, description = "CSV", content_type = "text/csv", body = String)))]
#[get("/v1/tournaments/{id}/standings.csv")]
pub async fn get_standings(
    accounts: Data<Accounts>,
    tournaments: Data<Tournaments>,
    request: HttpRequest,
    Params(InviteQuery { invite }): Params<InviteQuery>,
    auth: Auth,
) -> Result<HttpResponse> {
    let tournament = charged(tournaments.get(&access(&request, auth, invite)?)).await?;
    let file = standings_csv(&TournamentView::of(&accounts, &tournament, None).await?)?;
    let disposition = format!("attachment; filename=\"standings-{}.csv\"", tournament.id);
    Ok(HttpResponse::Ok()
        .content_type("text/csv; charset=utf-8")
        .insert_header((header::CONTENT_DISPOSITION, disposition))
        .body(file))
}
