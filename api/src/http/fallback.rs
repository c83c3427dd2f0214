//! The answer to a request that no route takes.

use actix_web::http::header;
use actix_web::{HttpRequest, HttpResponse};

use crate::error::Code;

pub(super) async fn no_such_route(request: HttpRequest) -> HttpResponse {
    let methods = super::openapi::methods_of(request.path()).join(", ");
    if methods.is_empty() {
        let error = Code::NOT_FOUND.because("there is no such route; /docs lists them");
        return HttpResponse::from_error(error);
    }
    let error = Code::METHOD_NOT_ALLOWED.because(format!("this route takes {methods}"));
    let mut response = HttpResponse::from_error(error);
    if let Ok(methods) = methods.try_into() {
        response.headers_mut().insert(header::ALLOW, methods);
    }
    response
}
