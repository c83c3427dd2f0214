//! A game as it stood at any event.

use std::sync::{Arc, mpsc};

use actix_web::get;
use actix_web::web::{Data, Json};
use fogwood_engine::{Game, Hash, Seat, SeenEvent, Seq, State, Status, Viewer};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Code, Result};
use crate::games::{self, Games, LoadedGame};
use crate::http::extract::{self, Auth, GamePath, Invite, Params};
use crate::http::views::{Include, ListedAction};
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
    /// `actions` adds what that viewer could do then.
    #[param(example = "actions")]
    include: Option<String>,
    /// Adds `narration` to the event, and `label` and `steps` to each action.
    narrate: Option<bool>,
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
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
    /// With `include=actions`: what that viewer could do then. Only a seat can do anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    actions: Option<Vec<ListedAction>>,
}

/// Replay a game
///
/// Folds the stored log up to `at`. Until the game is over, the caller can be only themselves or a
/// spectator.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(ReplayQuery),
    responses((status = 200, description = "The game at that event", body = Replay)))]
#[get("/v1/games/{id}/replay")]
pub async fn replay(
    games: Data<Games>,
    lobby: Data<Lobby>,
    Params(query): Params<ReplayQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<Replay>> {
    let ReplayQuery { at, viewer, include, narrate, invite } = query;
    let include = Include::read(include.as_deref(), &["actions"], narrate)?;
    let current = games.get(&auth.access(path, invite)).await?;
    let (then, viewer) = rewind(&games, &current, auth, at, viewer).await?;
    let (game, latest) = (&then.game, then.latest());
    let mut event = latest.seen_by(game.sight(viewer));
    if include.narration {
        let names = lobby.names(&current.game, std::slice::from_ref(latest)).await?;
        event.narration = Some(event.narrate(game.settings().title, &names));
    }
    Ok(Json(Replay {
        seq: game.seq(),
        hash: game.hash(),
        status: game.status(),
        waiting_on: game.waiting_on().iter().collect(),
        state: game.state(viewer),
        event,
        actions: include.actions.then(|| include.list_actions(game, viewer)),
    }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct PictureQuery {
    /// The last event to fold. By default the head.
    at: Option<Seq>,
    /// A seat's number, `spectator` or `all`. By default the caller.
    #[serde(rename = "as")]
    #[param(pattern = "^([0-3]|spectator|all)$")]
    viewer: Option<String>,
    /// Shows a private game: its own `invite` while it is open, and a share link's once it is over.
    invite: Option<String>,
}

/// A table, drawn in plain text.
#[derive(Serialize, ToSchema)]
pub struct Picture {
    /// For a fixed-width font. It is for people to read, and its layout may change.
    text: String,
}

/// Draw the table
///
/// As `fogwood replay` draws it. Until the game is over, the caller can be only themselves or a
/// spectator.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(PictureQuery),
    responses((status = 200, description = "The table at that event", body = Picture)))]
#[get("/v1/games/{id}/picture")]
pub async fn get_picture(
    games: Data<Games>,
    lobby: Data<Lobby>,
    Params(PictureQuery { at, viewer, invite }): Params<PictureQuery>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<Picture>> {
    let current = games.get(&auth.access(path, invite)).await?;
    let (then, viewer) = rewind(&games, &current, auth, at, viewer).await?;
    let names = lobby.names(&current.game, &[]).await?;
    Ok(Json(Picture { text: then.game.picture(viewer, &names) }))
}

/// The game and the viewer that a query's `at` and `as` ask for.
async fn rewind(
    games: &Games,
    current: &Arc<LoadedGame>,
    auth: Auth,
    at: Option<Seq>,
    viewer: Option<String>,
) -> Result<(Arc<LoadedGame>, Viewer)> {
    let (head, own) = (current.game.seq(), games::viewer(&current.game, auth.player()));
    let at = extract::within("at", at.unwrap_or(head), Seq(0)..=head).map_err(|it| it.at(head))?;
    let viewer = choose_viewer(&current.game, own, viewer).map_err(|error| error.at(head))?;
    Ok((games.rewind(current, at).await?, viewer))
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
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(Invite),
    responses((status = 200, description = "The running scores", body = ScoreHistory)))]
#[get("/v1/games/{id}/scores")]
pub async fn list_scores(
    games: Data<Games>,
    Params(query): Params<Invite>,
    auth: Auth,
    path: GamePath,
) -> Result<Json<ScoreHistory>> {
    let loaded = games.get(&auth.access(path, query.invite)).await?;
    let viewer = loaded.game.sight(games::viewer(&loaded.game, auth.player()));
    let (sender, points) = mpsc::channel();
    let note = move |game: &Game| {
        if let Some(scores) = game.scores(viewer) {
            let _ = sender.send(ScorePoint { seq: game.seq(), scores });
        }
    };
    games.replay(&loaded, loaded.game.seq(), note).await?;
    Ok(Json(ScoreHistory { points: points.try_iter().collect() }))
}
