//! Leave for pages of any origin to call. Tokens travel in a header and never in a cookie, so a
//! page can do only what its own token allows.

use actix_web::HttpResponse;
use actix_web::dev::RequestHead;
use actix_web::http::Method;
use actix_web::http::header::{self, HeaderMap, HeaderValue};

use super::METHODS;
use crate::error::{Code, Result};

/// The answer to a browser that asks what it may send, if this is one.
pub(super) fn preflight(request: &RequestHead) -> Option<Result<HttpResponse>> {
    if request.method != Method::OPTIONS {
        return None;
    }
    let method = request.headers.get(header::ACCESS_CONTROL_REQUEST_METHOD)?;
    let methods = METHODS.join(", ");
    if !METHODS.iter().any(|known| method == known) {
        let name = "Access-Control-Request-Method";
        let fault = format!("`{name}` must be one of {methods}");
        return Some(Err(Code::INVALID_HEADER.because(fault).about(name)));
    }
    let mut answer = HttpResponse::Ok();
    answer.insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, methods));
    answer.insert_header((header::ACCESS_CONTROL_MAX_AGE, 7200));
    // They are named, since `*` does not cover `Authorization`.
    for names in request.headers.get_all(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        answer.append_header((header::ACCESS_CONTROL_ALLOW_HEADERS, names));
    }
    Some(Ok(answer.finish()))
}

/// Lets any page read the answer that has these headers.
pub(super) fn allow(headers: &mut HeaderMap) {
    let exposed = HeaderValue::from_static("etag, location, retry-after, x-request-id");
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
}
