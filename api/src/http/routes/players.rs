//! Registering, and finding other players.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get, post};
use fogwood_engine::{PlayerId, Timestamp};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use utoipa::{IntoParams, ToSchema};

use crate::accounts::{self, Accounts, Handle, Label, Name, PlayerKind, Scope};
use crate::budget::charged;
use crate::error::{Code, Result};
use crate::http::extract::{Auth, Body, NoQuery, Params, invalid_query, path_id};
use crate::http::limits::Limits;
use crate::leagues::{Ratings, TitleRating};
use crate::lobby::{Lobby, Tally};

const MOST_BY_HANDLE: i64 = 20;
const MOST_BOTS: i64 = 100;

/// The digest of the code that a newcomer must give. Comparing digests takes the same time however
/// much of a code is right.
#[derive(Clone, Copy, PartialEq)]
pub struct RegistrationCode([u8; 32]);

impl RegistrationCode {
    pub fn read(text: &str) -> Result<Self, &'static str> {
        match text.trim() {
            "" => Err("a registration code cannot be blank"),
            code => Ok(Self(Sha256::digest(code).into())),
        }
    }
}

/// What to call a player. Only registering takes more than `name`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"name": "Ada"})))]
pub(super) struct NameRequest {
    /// It has something visible, and no control character. It need not be unique.
    #[schema(value_type = String, min_length = 1, max_length = 64)]
    name: Name,
    /// `person` by default. It cannot be changed.
    kind: Option<PlayerKind>,
    /// Needed only on a server whose operator has set one.
    registration_code: Option<String>,
}

/// A player, and a token that has just been made for them.
#[derive(Serialize, ToSchema)]
pub(super) struct Registration {
    pub id: PlayerId,
    pub name: String,
    /// Send it as `Authorization: Bearer TOKEN` or in `X-Fogwood-Token`. It is shown only this once.
    pub token: String,
}

/// Register
///
/// `Idempotency-Key` is ignored, so a repeat makes another player.
#[utoipa::path(tag = "players", request_body = NameRequest,
    responses((status = 201, description = "The player, and their first token", body = Registration)))]
#[post("/v1/players")]
pub async fn register(
    accounts: Data<Accounts>,
    limits: Data<Limits>,
    needed: Data<Option<RegistrationCode>>,
    request: HttpRequest,
    body: Body,
) -> Result<HttpResponse> {
    let NameRequest { name, kind, registration_code } = body.read()?;
    limits.admit_registration(&request)?;
    let given = registration_code.and_then(|code| RegistrationCode::read(&code).ok());
    if needed.is_some() && given != **needed {
        let fault = if given.is_some() { "is wrong" } else { "is needed on this server" };
        let detail = format!("`registration_code` {fault}: ask whoever runs it");
        return Err(Code::WRONG_REGISTRATION_CODE.because(detail).about("registration_code"));
    }
    let (id, token) = accounts.register(&name, kind.unwrap_or_default()).await?;
    Ok(HttpResponse::Created().json(Registration { id, name: name.0, token }))
}

/// Someone who plays or hosts games.
#[derive(Serialize, ToSchema)]
#[schema(as = PublicPlayer)]
pub struct Player {
    id: PlayerId,
    name: String,
    /// `null` for a guest.
    #[schema(required)]
    handle: Option<String>,
    kind: PlayerKind,
}

impl From<&accounts::Player> for Player {
    fn from(player: &accounts::Player) -> Self {
        let (name, handle) = (player.name.clone(), player.handle.clone());
        Self { id: player.id, name, handle, kind: player.kind }
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FindQuery {
    /// A name or the start of one, in any case.
    #[param(value_type = Option<String>, min_length = 1, max_length = 64)]
    name: Option<Label>,
    /// A handle or the start of one, in any case.
    #[param(pattern = "^[a-zA-Z0-9_-]{2,24}$")]
    handle: Option<String>,
    /// `bot` lists programs. People cannot be listed.
    kind: Option<PlayerKind>,
    /// With `kind=bot`: whether they hold `GET /v1/me/stream`.
    online: Option<bool>,
}

/// Some players.
#[derive(Serialize, ToSchema)]
pub struct PlayerList {
    players: Vec<Player>,
}

/// Find players
///
/// By one of `handle`, `kind` and `name`. `handle` gives up to 20, in order of handle, and `kind` up
/// to 100, oldest first. `name` gives up to ten of those with a seat in a game that `GET /v1/games`
/// lists for the caller: whole names first, and then whoever has the newest game.
#[utoipa::path(tag = "players", security((), ("token" = [])), params(FindQuery),
    responses((status = 200, description = "The players", body = PlayerList)))]
#[get("/v1/players")]
pub async fn find_players(
    accounts: Data<Accounts>,
    lobby: Data<Lobby>,
    Params(FindQuery { name, handle, kind, online }): Params<FindQuery>,
    auth: Auth,
) -> Result<Json<PlayerList>> {
    let found = match (name, handle, kind, online) {
        (Some(Label(name)), None, None, None) => {
            let reader = auth.0.filter(|principal| principal.scopes.allow(Scope::Read));
            charged(lobby.find_players(&name, Auth(reader).player())).await?
        }
        (None, Some(start), None, None) => {
            let start = Handle::start(&start).map_err(|fault| invalid_query("handle", fault))?;
            accounts.handles_starting(&start, MOST_BY_HANDLE).await?
        }
        (None, None, Some(PlayerKind::Bot), _) => charged(accounts.bots(online, MOST_BOTS)).await?,
        _ => {
            let fault = "give one of `name`, `handle` and `kind=bot`; only the last takes `online`";
            return Err(invalid_query(".", fault));
        }
    };
    Ok(Json(PlayerList { players: found.iter().map(Player::from).collect() }))
}

/// What anyone may know of a player.
#[derive(Serialize, ToSchema)]
pub struct Profile {
    id: PlayerId,
    /// `Deleted player`, once they are `deleted`.
    name: String,
    /// `null` for a guest.
    #[schema(required)]
    handle: Option<String>,
    kind: PlayerKind,
    created_at: Timestamp,
    deleted: bool,
    /// One for each title.
    games: Vec<Tally>,
    /// One for each title in which they have finished a rated game.
    ratings: Vec<TitleRating>,
}

/// Get a player's profile
#[utoipa::path(tag = "players",
    responses((status = 200, description = "The profile", body = Profile)))]
#[get("/v1/players/{id}")]
pub async fn get_profile(
    accounts: Data<Accounts>,
    lobby: Data<Lobby>,
    ratings: Data<Ratings>,
    request: HttpRequest,
    _: NoQuery,
) -> Result<Json<Profile>> {
    let player = accounts.player(path_id(&request, "id", "player")?).await?;
    let (Player { id, name, handle, kind }, deleted) = (Player::from(&*player), player.deleted);
    let (created_at, games) = (player.created_at.into(), charged(lobby.tallies(id)).await?);
    let ratings = charged(ratings.of_player(id)).await?;
    Ok(Json(Profile { id, name, handle, kind, created_at, deleted, games, ratings }))
}
