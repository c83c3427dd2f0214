//! Why a game went as it did.

use actix_web::http::header::RETRY_AFTER;
use actix_web::web::Data;
use actix_web::{HttpResponse, get};
use fogwood_engine::Review;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::Result;
use crate::games::Games;
use crate::http::extract::{Auth, GamePath, Invite, Params};
use crate::record::{ReviewState, Reviews};

/// A review that is not done yet.
#[derive(Serialize, ToSchema)]
pub struct ReviewProgress {
    /// How much is done. It is 0 while the review waits for its turn.
    #[schema(minimum = 0, maximum = 1)]
    progress: f64,
}

/// Review a game
///
/// What each choice gave up, and what luck gave, in a game that is over. The first request starts the
/// work, which takes seconds and is done once. Ask again until the answer is 200.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite), responses(
    (status = 200, description = "The review", body = Review),
    (status = 202, description = "It is being computed", body = ReviewProgress,
        headers(("Retry-After" = u32, description = "Seconds to wait."))),
))]
#[get("/v1/games/{id}/review")]
pub async fn get_review(
    games: Data<Games>,
    reviews: Data<Reviews>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<HttpResponse> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    Ok(match reviews.into_inner().get(&loaded, auth.player()).await? {
        ReviewState::Done(json) => HttpResponse::Ok().content_type("application/json").body(json),
        ReviewState::Pending(progress) => HttpResponse::Accepted()
            .insert_header((RETRY_AFTER, 1))
            .json(ReviewProgress { progress }),
    })
}
