//! The lobby and the archive: games by the page, and all of a player's at once.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, get};
use chrono::{DateTime, NaiveDate, NaiveTime};
use fogwood_engine::{GameId, PlayerId, Ruleset, Seat, Status, Timestamp, TitleId};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::accounts::Accounts;
use crate::budget::charged;
use crate::error::Result;
use crate::http::exports::{Exports, PAGE};
use crate::http::extract::{self, Auth, Params, invalid_query, path_id};
use crate::http::views::GameList;
use crate::lobby::{Filter, Lobby};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

/// A query with the archive's filters, after its own fields. Serde cannot flatten a strict struct.
macro_rules! filtered_query {
    ($name:ident { $($own:tt)* }) => {
        #[derive(Deserialize, IntoParams)]
        #[serde(deny_unknown_fields)]
        #[into_params(parameter_in = Query)]
        pub struct $name {
            $($own)*
            title: Option<TitleId>,
            /// Only games that this player hosts.
            host: Option<PlayerId>,
            /// Only games that this player played against the other: `player`, or else the caller.
            opponent: Option<PlayerId>,
            /// Only games that this player won, alone or level with others.
            winner: Option<PlayerId>,
            ruleset: Option<Ruleset>,
            #[param(minimum = 2, maximum = 4)]
            seats: Option<u8>,
            /// Only games created at or after this RFC 3339 time, or from the start of this date in UTC.
            #[param(example = "2026-01-01")]
            since: Option<String>,
            /// Only games created at or before this RFC 3339 time, or until the end of this date in UTC.
            #[param(example = "2099-12-31")]
            until: Option<String>,
        }

        impl $name {
            fn filter(&self, player: Option<PlayerId>, auth: Auth) -> Result<Filter> {
                let Self { title, host, opponent, winner, ruleset, .. } = *self;
                let unnamed = || invalid_query("opponent", "needs `player`, or else a token");
                let caller = || auth.player().ok_or_else(unnamed);
                let player = opponent.map(|_| player.map_or_else(caller, Ok)).transpose()?.or(player);
                let seats = self.seats.map(|it| extract::within("seats", it, 2..=Seat::MOST));
                let since = self.since.as_deref().map(|text| span("since", text));
                let until = self.until.as_deref().map(|text| span("until", text));
                Ok(Filter {
                    viewer: auth.player(),
                    seats: seats.transpose()?,
                    since: since.transpose()?.map(|(first, _)| first),
                    until: until.transpose()?.map(|(_, last)| last),
                    title, player, host, opponent, winner, ruleset,
                    ..Filter::default()
                })
            }
        }
    };
}

/// The first and the last millisecond of a date or a time.
fn span(name: &str, text: &str) -> Result<(Timestamp, Timestamp)> {
    if let Some(date) = text.parse::<NaiveDate>().ok().filter(|_| text.len() == "2026-01-31".len())
    {
        let first = Timestamp::from(date.and_time(NaiveTime::MIN).and_utc());
        return Ok((first, first.plus(DAY_MS - 1)));
    }
    // An offset's `+` arrives as a space unless it was escaped.
    let time = match text.rsplit_once(' ') {
        Some((time, offset)) if offset.len() == "01:00".len() => format!("{time}+{offset}"),
        _ => text.to_owned(),
    };
    let fault =
        "expected a date, as in 2026-01-31, or a time with its zone, as in 2026-01-31T09:30:00Z";
    let time = DateTime::parse_from_rfc3339(&time).map_err(|_| invalid_query(name, fault))?;
    Ok((time.to_utc().into(), time.to_utc().into()))
}

filtered_query!(ListQuery {
    status: Option<Status>,
    /// Only games in which this player has a seat.
    player: Option<PlayerId>,
    /// 50 by default.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
    /// The `next_cursor` of the page before.
    #[param(value_type = Option<String>)]
    cursor: Option<GameId>,
});

/// List games
///
/// The lobby and the archive, newest first: public games, and the caller's own private ones.
#[utoipa::path(tag = "games", security((), ("token" = ["read"])), params(ListQuery),
    responses((status = 200, description = "A page of games", body = GameList)))]
#[get("/v1/games")]
pub async fn list_games(
    lobby: Data<Lobby>,
    Params(query): Params<ListQuery>,
    auth: Auth,
) -> Result<Json<GameList>> {
    let ListQuery { status, player, limit, cursor: before, .. } = query;
    let filter = Filter { status, before, ..query.filter(player, auth)? };
    Ok(Json(charged(lobby.page(filter, extract::page_size(limit)?)).await?.into()))
}

filtered_query!(ExportQuery {
    /// `finished`, which is the default, or `aborted`.
    status: Option<Status>,
});

/// Export a player's games
///
/// The finished games in which they had a seat and that the caller may see, newest first. Each line
/// is an `Export`.
#[utoipa::path(tag = "record", security((), ("token" = ["read"])), params(ExportQuery),
    responses((status = 200, description = "JSON Lines", content_type = "application/jsonl", body = String)))]
#[get("/v1/players/{id}/export")]
pub async fn export_games_of_player(
    accounts: Data<Accounts>,
    lobby: Data<Lobby>,
    request: HttpRequest,
    Params(query): Params<ExportQuery>,
    auth: Auth,
    exports: Exports,
) -> Result<HttpResponse> {
    let player = path_id(&request, "id", "player")?;
    let status = query.status.unwrap_or(Status::Finished);
    if !status.is_over() {
        return Err(invalid_query("status", "only a game that is over can be exported"));
    }
    let filter = Filter { status: Some(status), ..query.filter(Some(player), auth)? };
    accounts.player(player).await?;
    let page = async move |before| lobby.ids(&Filter { before, ..filter.clone() }, PAGE).await;
    exports.stream(&format!("games-of-{player}"), page).await
}
