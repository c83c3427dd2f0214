//! The catalogue of titles.

use actix_web::web::Json;
use actix_web::{HttpRequest, get};
use fogwood_engine::{TitleId, TitleInfo};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Code, Result};
use crate::http::extract::NoQuery;

/// The board games that this server plays.
#[derive(Serialize, ToSchema)]
pub struct TitleList {
    titles: Vec<TitleInfo>,
}

/// List the titles
#[utoipa::path(tag = "titles", responses((status = 200, description = "The titles", body = TitleList)))]
#[get("/v1/titles")]
pub async fn list_titles(_: NoQuery) -> Json<TitleList> {
    Json(TitleList { titles: TitleId::ALL.iter().map(|title| title.info()).collect() })
}

/// Get a title
///
/// Its rule sets, options, cards and map: all that a client needs to offer and draw it.
#[utoipa::path(tag = "titles", params(("title" = TitleId, Path, description = "Which title")),
    responses((status = 200, description = "The title", body = TitleInfo)))]
#[get("/v1/titles/{title}")]
pub async fn get_title(request: HttpRequest, _: NoQuery) -> Result<Json<TitleInfo>> {
    Ok(Json(title_in(&request)?.info()))
}

/// The title in a request's path.
pub(super) fn title_in(request: &HttpRequest) -> Result<TitleId> {
    let title = TitleId::find(request.match_info().query("title"));
    title.ok_or_else(|| Code::NOT_FOUND.because("there is no such title; /v1/titles lists them"))
}
