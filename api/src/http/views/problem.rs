//! Errors as RFC 9457 problem documents.

use actix_web::http::{StatusCode, header};
use actix_web::{HttpResponse, ResponseError};
use fogwood_engine::Seq;
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Challenge, Code, Error};
use crate::json::name_of;

pub const PROBLEM_TYPE: &str = "application/problem+json";

/// Why a request failed, as RFC 9457 has it.
#[derive(Serialize, ToSchema)]
#[schema(examples(json!({
    "type": "urn:fogwood:error:card_not_in_hand", "title": "Unprocessable Entity", "status": 422,
    "code": "card_not_in_hand", "detail": "red-4 is not in your hand", "subject": "red-4", "seq": 12
})))]
pub struct Problem<'a> {
    /// `urn:fogwood:error:` and the code.
    #[serde(rename = "type")]
    kind: String,
    title: &'a str,
    status: u16,
    code: &'a str,
    /// The rule or field at fault, for people. Its wording can change.
    detail: &'a str,
    /// The field, card or cell at fault, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    subject: Option<&'a str>,
    /// The head of the game's log, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    seq: Option<Seq>,
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let status = self.status_code();
        let mut response = HttpResponse::build(status);
        if let Some(seconds) = self.retry_after {
            response.insert_header((header::RETRY_AFTER, seconds));
        }
        let scope_error = r#", error="insufficient_scope""#;
        let error = match self.challenge {
            Challenge::InvalidToken => Some(r#", error="invalid_token""#.to_owned()),
            Challenge::Scope(it) => Some(format!(r#"{scope_error}, scope="{}""#, name_of(it))),
            Challenge::Bare if self.is(Code::INSUFFICIENT_SCOPE) => Some(scope_error.to_owned()),
            // RFC 6750 gives no `error` to a request that had no token.
            Challenge::Bare => (status == StatusCode::UNAUTHORIZED).then(String::new),
        };
        if let Some(error) = error {
            let challenge = format!(r#"Bearer realm="fogwood"{error}"#);
            response.insert_header((header::WWW_AUTHENTICATE, challenge));
        }
        response.content_type(PROBLEM_TYPE).json(Problem {
            kind: format!("urn:fogwood:error:{}", self.code),
            title: status.canonical_reason().unwrap_or_default(),
            status: self.status,
            code: self.code,
            detail: &self.detail,
            subject: self.subject.as_deref(),
            seq: self.seq,
        })
    }
}
