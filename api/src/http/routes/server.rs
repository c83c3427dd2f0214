//! What this server offers.

use actix_web::get;
use actix_web::web::{Data, Json};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Code, Result};
use crate::http::extract::NoQuery;
use crate::notices::Channels;

/// Whether this node was given a mail server.
pub struct HasMail(pub bool);

impl HasMail {
    pub(super) fn require(&self) -> Result<()> {
        let detail = "this server sends no mail: its operator has not set `--smtp-url`";
        if self.0 { Ok(()) } else { Err(Code::MAIL_UNAVAILABLE.because(detail)) }
    }
}

/// What a client needs to know of a server.
#[derive(Serialize, ToSchema)]
pub struct ServerInfo {
    /// Whether it sends mail.
    mail: bool,
    /// The `applicationServerKey` for Web Push, in base64url.
    push_key: String,
}

/// Say what the server offers
#[utoipa::path(tag = "notices",
    responses((status = 200, description = "The server", body = ServerInfo)))]
#[get("/v1/server")]
pub async fn get_server(
    channels: Data<Channels>,
    has_mail: Data<HasMail>,
    _: NoQuery,
) -> Result<Json<ServerInfo>> {
    Ok(Json(ServerInfo { mail: has_mail.0, push_key: channels.push_key().await? }))
}
