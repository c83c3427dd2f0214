//! Many games' exports as one answer, in JSON Lines. One game is in memory at a time.

use std::collections::VecDeque;
use std::future::{Ready, ready};
use std::time::Duration;

use actix_web::dev::Payload;
use actix_web::web::{Bytes, Data};
use actix_web::{FromRequest, HttpRequest, HttpResponse};
use fogwood_engine::GameId;
use futures_util::stream;

use super::extract::{Auth, feature};
use super::limits::{FollowerPlace, Limits};
use crate::accounts::Accounts;
use crate::budget::{self, charged};
use crate::error::{Code, Error, Result};
use crate::games::Games;
use crate::record::{self, Keys};

/// How many ids to read at a time.
pub(super) const PAGE: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(500);

/// A request for many exports. It counts as one of its caller's streams.
pub struct Exports {
    games: Data<Games>,
    accounts: Data<Accounts>,
    keys: Data<Keys>,
    auth: Auth,
    _place: FollowerPlace,
}

impl FromRequest for Exports {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Auth::extract(request).into_inner().and_then(|auth| {
            Ok(Self {
                games: Data::clone(feature(request)),
                accounts: Data::clone(feature(request)),
                keys: Data::clone(feature(request)),
                auth,
                _place: feature::<Limits>(request).follower(request, auth.player())?,
            })
        }))
    }
}

impl Exports {
    /// Answers with the games that `page` lists, which the caller must be allowed to see. It is given
    /// the last id so far, and ends the answer by listing none.
    ///
    /// A damaged game is left out. Any other failure breaks the connection, so that a part of the
    /// games is never taken for the whole.
    pub async fn stream(
        self,
        file_name: &str,
        page: impl AsyncFn(Option<GameId>) -> Result<Vec<GameId>> + 'static,
    ) -> Result<HttpResponse> {
        let (ids, payer) = (VecDeque::from(charged(page(None)).await?), budget::payer());
        let lines = stream::try_unfold((self, page, ids), move |(exports, page, mut ids)| {
            budget::paid_by(payer.clone(), async move {
                let Some(id) = ids.pop_front() else { return Ok(None) };
                let line = patiently(async || exports.line(id).await).await?;
                if ids.is_empty() {
                    ids = patiently(async || page(Some(id)).await).await?.into();
                }
                Ok::<_, Error>(Some((line, (exports, page, ids))))
            })
        });
        Ok(HttpResponse::Ok()
            .content_type("application/jsonl")
            .insert_header((
                "content-disposition",
                format!("attachment; filename=\"{file_name}.jsonl\""),
            ))
            .streaming(lines))
    }

    async fn line(&self, id: GameId) -> Result<Bytes> {
        let Some(loaded) = self.games.load_if_whole(id, None).await? else {
            return Ok(Bytes::new());
        };
        let mut line =
            record::export_json(&self.games, &self.accounts, &self.keys.signer, &loaded).await?;
        if let Some(principal) = self.auth.0 {
            self.accounts.authenticate(principal.token).await?;
        }
        line.push(b'\n');
        Ok(line.into())
    }
}

/// An answer that has begun cannot become a 429, so it waits for its caller's turn.
async fn patiently<T>(work: impl AsyncFn() -> Result<T>) -> Result<T> {
    loop {
        match charged(work()).await {
            Err(error) if error.is(Code::RATE_LIMITED) => tokio::time::sleep(BUSY_PAUSE).await,
            outcome => return outcome,
        }
    }
}
