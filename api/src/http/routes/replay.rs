//! A game as it stood at any event.

use actix_web::get;
use actix_web::web::{Data, Json};
use fogwood_engine::{Game, Hash, Seat, SeenEvent, Seq, State, Status, Viewer};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Code, Result};
use crate::games::{self, Games};
use crate::http::extract::{self, Auth, GamePath, Invite, Params};
use crate::http::views::seat_names;
use crate::lobby::Lobby;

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
    games: Data<Games>,
    lobby: Data<Lobby>,
    Params(query): Params<ReplayQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<Replay>> {
    let ReplayQuery { at, viewer, narrate, invite } = query;
    let current = games.get(&auth.access(path, invite)).await?;
    let (head, own) = (current.game.seq(), games::viewer(&current.game, auth.player()));
    let at = extract::within("at", at.unwrap_or(head), Seq(0)..=head).map_err(|it| it.at(head))?;
    let viewer = choose_viewer(&current.game, own, viewer).map_err(|error| error.at(head))?;
    let replayed = games.replay_to(&current, at).await?;
    let game = &replayed.game;
    let mut event = replayed.latest().seen_by(game.sight(viewer));
    if narrate == Some(true) {
        let names = seat_names(&lobby, &current.game).await?;
        event.narration = Some(event.narrate(game.settings().title, &names));
    }
    Ok(Json(Replay {
        seq: at,
        hash: game.hash(),
        status: game.status(),
        waiting_on: game.waiting_on().iter().collect(),
        state: game.state(viewer),
        event,
    }))
}

fn choose_viewer(game: &Game, own: Viewer, asked: Option<String>) -> Result<Viewer> {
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
pub async fn list_scores(
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<ScoreHistory>> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let (viewer, mut points) =
        (loaded.game.sight(games::viewer(&loaded.game, auth.player())), Vec::new());
    let note = |game: &Game| {
        points.extend(game.scores(viewer).map(|scores| ScorePoint { seq: game.seq(), scores }));
    };
    games.replay(&loaded, loaded.game.seq(), note).await?;
    Ok(Json(ScoreHistory { points }))
}
