//! A player's mail address, and resetting a password by it.

use actix_web::web::{Data, Json};
use actix_web::{HttpRequest, HttpResponse, delete, get, patch, post, put};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::HasMail;
use super::account::{Recovery, recovered};
use crate::accounts::{Password, Principal};
use crate::error::{Error, Result};
use crate::http::extract::{Body, NoQuery, Nothing};
use crate::http::limits::Limits;
use crate::http::views::{PreferencesRequest, preferences};
use crate::notices::mail::MailAddress;
use crate::notices::{Channel, Channels, Digest, Kinds, Medium};
use crate::people::People;

/// A player's mail address.
#[derive(Serialize, ToSchema)]
pub struct Email {
    /// `null` if there is none.
    #[schema(required)]
    address: Option<String>,
    /// Until it is, it is sent nothing but the link that confirms it.
    confirmed: bool,
    /// None, once it has unsubscribed.
    #[schema(value_type = Vec<String>)]
    kinds: Vec<String>,
    #[schema(required)]
    digest: Option<Digest>,
}

impl From<Option<Channel>> for Email {
    fn from(row: Option<Channel>) -> Self {
        Self {
            confirmed: row.as_ref().is_some_and(|it| it.confirmed),
            kinds: row.as_ref().map(|it| it.kinds().into()).unwrap_or_default(),
            digest: row.as_ref().and_then(Channel::digest),
            address: row.map(|it| it.address),
        }
    }
}

/// Get my mail address
#[utoipa::path(tag = "notices", security(("token" = ["account"])),
    responses((status = 200, description = "The address", body = Email)))]
#[get("/v1/me/email")]
pub async fn get_email(
    channels: Data<Channels>,
    principal: Principal,
    _: NoQuery,
) -> Result<Json<Email>> {
    Ok(Json(channels.list(principal, Medium::Mail).await?.pop().into()))
}

/// Where to send mail.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct EmailRequest {
    #[schema(value_type = String, max_length = 254, example = "ada@example.org")]
    address: MailAddress,
    /// Needed if the caller has a password.
    #[schema(value_type = Option<String>, format = Password)]
    current_password: Option<Password>,
    /// As `PreferencesRequest` lists them. By default those of the address before, or else all.
    #[schema(value_type = Option<Vec<String>>)]
    kinds: Option<Kinds>,
    /// By default that of the address before, or else each notice at once.
    digest: Option<Digest>,
}

/// Set my mail address
///
/// It replaces any other, and is sent a link. It is sent nothing else until that is confirmed. The
/// same address again gets another link, unless it is confirmed.
#[utoipa::path(tag = "notices", security(("token" = ["account"])), request_body = EmailRequest,
    responses((status = 200, description = "The address", body = Email)))]
#[put("/v1/me/email")]
pub async fn set_email(
    channels: Data<Channels>,
    has_mail: Data<HasMail>,
    limits: Data<Limits>,
    request: HttpRequest,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<Email>> {
    let EmailRequest { address, current_password, kinds, digest } = body.read()?;
    has_mail.require()?;
    let caller = (principal, current_password, limits.admit_mail(&request)?);
    let set = channels.set_address(caller, address, preferences(&body, kinds, digest)).await?;
    Ok(Json(Some(set).into()))
}

/// Choose what is mailed
#[utoipa::path(tag = "notices", security(("token" = ["account"])), request_body = PreferencesRequest,
    responses((status = 200, description = "The address", body = Email)))]
#[patch("/v1/me/email")]
pub async fn change_email(
    channels: Data<Channels>,
    principal: Principal,
    body: Body<Nothing>,
) -> Result<Json<Email>> {
    let PreferencesRequest { kinds, digest } = body.read()?;
    let channel = channels.list(principal, Medium::Mail).await?.pop();
    let channel = channel.ok_or_else(|| Medium::Mail.not_found())?;
    let set =
        channels.set_preferences(principal, channel, preferences(&body, kinds, digest)).await?;
    Ok(Json(Some(set).into()))
}

/// Remove my mail address
#[utoipa::path(tag = "notices", security(("token" = ["account"])),
    responses((status = 204, description = "There is no address")))]
#[delete("/v1/me/email")]
pub async fn remove_email(
    channels: Data<Channels>,
    principal: Principal,
    _: NoQuery,
) -> Result<HttpResponse> {
    for channel in channels.list(principal, Medium::Mail).await? {
        channels.remove(&channel).await?;
    }
    Ok(HttpResponse::NoContent().finish())
}

/// Whose password is forgotten: by `handle` or by `address`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ResetLinkRequest {
    handle: Option<String>,
    #[schema(value_type = Option<String>, max_length = 254)]
    address: Option<MailAddress>,
}

/// Ask for a link that resets a password
///
/// It is mailed if there is such an account, and its address is confirmed. The answer does not say
/// whether there is.
#[utoipa::path(tag = "accounts", request_body = ResetLinkRequest,
    responses((status = 202, description = "Any link is on its way")))]
#[post("/v1/reset-links")]
pub async fn ask_for_reset(
    channels: Data<Channels>,
    has_mail: Data<HasMail>,
    limits: Data<Limits>,
    request: HttpRequest,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    let ResetLinkRequest { handle, address } = body.read()?;
    if handle.is_some() == address.is_some() {
        return Err(Error::invalid_field("handle", "give either `handle` or `address`"));
    }
    has_mail.require()?;
    limits.admit_mail(&request)?;
    // The answer does not wait, so that its time tells nothing either.
    tokio::spawn(async move {
        if let Err(error) = channels.offer_reset(handle, address).await {
            tracing::warn!(cause = error.for_operator(), "a password's reset was not queued");
        }
    });
    Ok(HttpResponse::Accepted().finish())
}

/// A link's token, and the new password.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ResetRequest {
    /// What follows `token=` in the link.
    token: String,
    #[schema(value_type = String, format = Password, min_length = 15, max_length = 256)]
    password: Password,
}

/// Reset a password by a mailed link
///
/// It does all that a recovery does, but keeps the mail address. A link works once, for an hour.
#[utoipa::path(tag = "accounts", request_body = ResetRequest,
    responses((status = 201, description = "The player, and their new credentials", body = Recovery)))]
#[post("/v1/resets")]
pub async fn reset_password(
    people: Data<People>,
    channels: Data<Channels>,
    limits: Data<Limits>,
    request: HttpRequest,
    body: Body<Nothing>,
) -> Result<HttpResponse> {
    let ResetRequest { token, password } = body.read()?;
    let from = limits.admit_sign_in(&request)?;
    let (begun, address) = channels.reset_password(&token, password, from).await?;
    Ok(recovered(people.finish_recovery(begun, Some(address)).await?))
}
