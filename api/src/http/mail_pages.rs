//! The pages that links in mail lead to. Scanners open every link, so each page only offers a
//! button, which posts to its own address. A mail program's one-click unsubscribe (RFC 8058) is
//! that same post.

use actix_web::web::{self, Data, Path, ServiceConfig};
use actix_web::{HttpResponse, http::StatusCode};

use super::pages::{Next, message};
use crate::error::{Code, Result};
use crate::notices::Channels;

pub(super) fn configure(config: &mut ServiceConfig) {
    let offer = |title, text: &'static str, button| {
        web::get().to(move || async move { page(StatusCode::OK, title, text, Next::Post(button)) })
    };
    let (confirm_page, unsubscribe_page) = ("/mail/confirm/{token}", "/mail/unsubscribe/{token}");
    let wanted = "Fogwood will send news of your games to this address.";
    let unwanted = "Fogwood will send no more news of your games to this address.";
    config
        .route(confirm_page, offer("Confirm your address", wanted, "Confirm"))
        .route(confirm_page, web::post().to(confirm))
        .route(unsubscribe_page, offer("Stop these mails", unwanted, "Unsubscribe"))
        .route(unsubscribe_page, web::post().to(unsubscribe));
}

fn page(status: StatusCode, title: &'static str, text: &str, next: Next) -> HttpResponse {
    message(status, "../../", title, &[text.to_owned()], next)
}

async fn confirm(channels: Data<Channels>, token: Path<String>) -> Result<HttpResponse> {
    let text = "You can choose what you are sent under Settings.";
    answer(channels.confirm_address(&token).await, "Your address is confirmed", text)
}

async fn unsubscribe(channels: Data<Channels>, token: Path<String>) -> Result<HttpResponse> {
    let text = "You can turn notices on again under Settings.";
    answer(channels.unsubscribe(&token).await, "You are unsubscribed", text)
}

fn answer(outcome: Result<()>, title: &'static str, text: &str) -> Result<HttpResponse> {
    match outcome {
        Ok(()) => Ok(page(StatusCode::OK, title, text, Next::Settings)),
        Err(error) if error.is(Code::NOT_FOUND) => {
            let text = "It has expired, or its address was changed or removed, or a part of it is \
                missing. Your address is under Settings.";
            Ok(page(StatusCode::NOT_FOUND, "This link does not work", text, Next::Settings))
        }
        Err(error) => Err(error),
    }
}
