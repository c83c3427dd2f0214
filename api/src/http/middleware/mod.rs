//! What happens round every request, outermost first: `observe`, `cors`, and then `admit`.

mod admit;
mod cors;
mod observe;

pub(super) use admit::admit;
pub(super) use cors::cors;
pub(super) use observe::{NotAProblem, observe};

/// The methods that a page may use, and that the log and the metrics tell apart.
const METHODS: [&str; 7] = ["GET", "POST", "PATCH", "DELETE", "HEAD", "OPTIONS", "PUT"];

/// Whether a request is for the API. The path is as the router reads it, so `/%761/` counts too.
fn is_api(request: &actix_web::dev::ServiceRequest) -> bool {
    let path = request.match_info().as_str();
    ["/v1/", "/oauth/", "/mail/"].iter().any(|folder| path.starts_with(folder))
}
