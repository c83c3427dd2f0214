//! CORS: any origin may call the API. Tokens travel in a header and never in a cookie, so a page
//! can do only what its own token allows.

use actix_cors::Cors;

use super::METHODS;

pub fn cors() -> Cors {
    Cors::default()
        .allow_any_origin()
        .send_wildcard()
        .disable_vary_header()
        .allowed_methods(METHODS)
        .allow_any_header()
        .expose_headers(["etag", "location", "retry-after", "www-authenticate", "x-request-id"])
        .max_age(7200)
}
