//! Answers that a client may keep, and ask for again with `If-None-Match`.

use actix_web::body::MessageBody;
use actix_web::http::header::{self, EntityTag, Header, IfNoneMatch};
use actix_web::{HttpRequest, HttpResponse};
use sha2::{Digest, Sha256};

/// `body` with an `ETag` made from it, or 304 if the client has it already.
pub(super) fn tagged<B>(request: &HttpRequest, content_type: &str, body: B) -> HttpResponse
where
    B: AsRef<[u8]> + MessageBody + 'static,
{
    let tag = EntityTag::new_strong(hex::encode(&Sha256::digest(&body)[..16]));
    let unchanged = match IfNoneMatch::parse(request) {
        Ok(IfNoneMatch::Any) => true,
        Ok(IfNoneMatch::Items(known)) => known.iter().any(|known| known.weak_eq(&tag)),
        Err(_) => false,
    };
    let mut response = if unchanged { HttpResponse::NotModified() } else { HttpResponse::Ok() };
    response.insert_header(header::ETag(tag)).insert_header((header::CACHE_CONTROL, "no-cache"));
    // A cache can hand a page the answer that a request without an `Origin` was given.
    response.insert_header((header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"));
    if unchanged { response.finish() } else { response.content_type(content_type).body(body) }
}
