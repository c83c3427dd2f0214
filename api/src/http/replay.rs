//! A game as it stood at any event.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, get};
use fogwood_engine::{Hash, Seat, SeenEvent, Seq, State, Status, Viewer};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Node;
use super::extract::{self, AnyPass, Invite, Params};
use crate::error::{Code, Result};
use crate::service::Visit;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ReplayQuery {
    /// The last event to fold. By default the head.
    at: Option<Seq>,
    /// A seat's number, `spectator` or `all`. By default the caller.
    #[serde(rename = "as")]
    #[param(pattern = "^([0-3]|spectator|all)$")]
    viewer: Option<String>,
    /// Adds `narration` to the event.
    narrate: Option<bool>,
    /// Shows a private game while it is open.
    invite: Option<String>,
}

/// A game just after one of its events.
#[derive(Serialize, ToSchema)]
pub struct Replay {
    seq: Seq,
    hash: Hash,
    status: Status,
    waiting_on: Vec<Seat>,
    /// What that viewer was served then. `null` before the start.
    #[schema(required)]
    state: Option<State>,
    event: SeenEvent,
}

/// Replay a game
///
/// Folds the stored log up to `at`. Until the game is over, the caller can be only themselves or a
/// spectator.
#[utoipa::path(tag = "record", security((), ("token" = [])), params(ReplayQuery),
    responses((status = 200, description = "The game at that event", body = Replay)))]
#[get("/v1/games/{id}/replay")]
pub async fn replay(
    node: Data<Node>,
    request: HttpRequest,
    query: Params<ReplayQuery>,
) -> Result<Json<Replay>> {
    let ReplayQuery { at, viewer, narrate, invite } = query.0;
    let visit = node.service.visit(&extract::pass(&request, invite)?).await?;
    let head = visit.game().seq();
    let asked = extract::within("at", at.unwrap_or(head), Seq(0)..=head)
        .and_then(|at| Ok((at, eyes(&visit, viewer)?)));
    let (at, viewer) = asked.map_err(|error| error.at(head))?;
    let folded = node.service.replay_to(&visit, at).await?;
    let game = &folded.game;
    let mut event = folded.latest().seen_by(game.sight(viewer));
    event.narration =
        (narrate == Some(true)).then(|| event.narrate(game.settings().title, &visit.seat_names()));
    Ok(Json(Replay {
        seq: at,
        hash: game.hash(),
        status: game.status(),
        waiting_on: game.waiting_on().iter().collect(),
        state: game.state(viewer),
        event,
    }))
}

fn eyes(visit: &Visit, asked: Option<String>) -> Result<Viewer> {
    let (game, own) = (visit.game(), visit.viewer());
    let viewer = match asked.as_deref() {
        None => own,
        Some("spectator") => Viewer::Spectator,
        Some("all") => Viewer::All,
        Some(number) => {
            let seats = game.settings().seats;
            let fault = || {
                extract::invalid_query(
                    "as",
                    format_args!("must be a seat from 0 to {}, `spectator` or `all`", seats - 1),
                )
            };
            Viewer::Seat(
                Seat::all(seats).find(|seat| seat.to_string() == number).ok_or_else(fault)?,
            )
        }
    };
    if game.status().is_over() || viewer == own || viewer == Viewer::Spectator {
        return Ok(viewer);
    }
    Err(Code::VIEW_FORBIDDEN
        .because("until the game is over, `as` can be only your own seat or `spectator`")
        .about("as"))
}

/// The running scores, for a chart.
#[derive(Serialize, ToSchema)]
pub struct ScoreHistory {
    /// One for each event from the start on.
    points: Vec<ScorePoint>,
}

/// The scores just after one event.
#[derive(Serialize, ToSchema)]
pub struct ScorePoint {
    seq: Seq,
    /// By seat, as if the game had ended there, less what the caller may not know.
    scores: Vec<i32>,
}

/// Get the scores over time
#[utoipa::path(tag = "record", security((), ("token" = [])), params(Invite),
    responses((status = 200, description = "The running scores", body = ScoreHistory)))]
#[get("/v1/games/{id}/scores")]
pub async fn list_scores(node: Data<Node>, pass: AnyPass) -> Result<Json<ScoreHistory>> {
    let visit = node.service.visit(&pass.0).await?;
    let (viewer, mut points) = (visit.game().sight(visit.viewer()), Vec::new());
    let note = |game: &fogwood_engine::Game, _: &_| {
        points.extend(game.scores(viewer).map(|scores| ScorePoint { seq: game.seq(), scores }));
    };
    node.service.replay(&visit, visit.game().seq(), note).await?;
    Ok(Json(ScoreHistory { points }))
}
