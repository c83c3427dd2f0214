//! The server under a sub-path, such as `https://example.org/games`.
//!
//! The proxy strips that path, so routes never see it. Pages use relative links, and need nothing
//! from here. What names a route by its absolute path gets the sub-path put back.

use std::sync::OnceLock;

use actix_web::http::header::{self, HeaderMap};
use actix_web::web::Bytes;
use url::Url;

use super::openapi;

/// The path of the public URL.
pub(super) struct BasePath {
    /// Without its last slash, which at the root leaves nothing.
    path: String,
    document: OnceLock<Bytes>,
}

impl BasePath {
    pub fn of(public_url: &Url) -> Self {
        let segments = public_url.path_segments().into_iter().flatten();
        let path = segments.filter(|it| !it.is_empty()).flat_map(|it| ["/", it]).collect();
        Self { path, document: OnceLock::new() }
    }

    /// The OpenAPI document, for a client that reaches the server there.
    pub fn document(&self) -> Bytes {
        self.document.get_or_init(|| openapi::text_under(&self.path).into()).clone()
    }

    pub fn prefix_location(&self, headers: &mut HeaderMap) {
        if let Some(location) = headers.get_mut(header::LOCATION)
            && location.as_bytes().starts_with(b"/")
            && let Ok(whole) = [self.path.as_bytes(), location.as_bytes()].concat().try_into()
        {
            *location = whole;
        }
    }
}
