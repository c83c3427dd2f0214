//! Who is best at a title, and the games that say so.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use fogwood_engine::TitleId;
use serde::Deserialize;
use utoipa::IntoParams;

use super::titles::title_in;
use crate::budget::charged;
use crate::error::Result;
use crate::http::exports::{Exports, PAGE};
use crate::http::extract::{self, NoQuery, Params};
use crate::leagues::{Leaderboard, Ratings};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LeaderboardQuery {
    /// How many to put in each list. 100 by default.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
}

/// Get a leaderboard
///
/// People and programs are rated on one scale, and listed apart.
#[utoipa::path(tag = "ratings", params(("title" = TitleId, Path, description = "Which title"), LeaderboardQuery),
    responses((status = 200, description = "The leaderboard", body = Leaderboard)))]
#[get("/v1/leaderboards/{title}")]
pub async fn get_leaderboard(
    ratings: Data<Ratings>,
    request: HttpRequest,
    Params(LeaderboardQuery { limit }): Params<LeaderboardQuery>,
) -> Result<Json<Leaderboard>> {
    let most = extract::within("limit", limit.unwrap_or(100), 1..=1000)?;
    charged(ratings.leaderboard(title_in(&request)?, most)).await.map(Json)
}

/// Export a title's rated games
///
/// Every finished one, in the order in which they count. Each line is an `Export`, and
/// `fogwood ratings` works the leaderboard out from them.
#[utoipa::path(tag = "ratings", security((), ("token" = ["read"])), params(("title" = TitleId, Path, description = "Which title")),
    responses((status = 200, description = "JSON Lines", content_type = "application/jsonl", body = String)))]
#[get("/v1/leaderboards/{title}/export")]
pub async fn export_rated_games(
    ratings: Data<Ratings>,
    request: HttpRequest,
    _: NoQuery,
    exports: Exports,
) -> Result<HttpResponse> {
    let title = title_in(&request)?;
    let page = async move |last| ratings.games_after(title, last, PAGE).await;
    exports.stream(&format!("rated-{}", title.as_str()), page).await
}
