//! Parses a request's body as JSON. Where it is something else, the refusal says what.
//!
//! The bytes decide, and not `Content-Type`: `curl -d` labels JSON as a form.

use serde_json::Value;

use crate::error::{Code, Result};

/// A body that is empty or blank is `{}`.
pub(super) fn parse(bytes: &[u8]) -> Result<Value> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let text = if text.trim_ascii().is_empty() { b"{}" } else { text };
    fogwood_engine::parse_json(text).map_err(|error| {
        Code::MALFORMED_JSON.because(match likely_cause(text.trim_ascii()) {
            Some(cause) => format!("the body {cause}"),
            None => format!("the body is not JSON: {error}"),
        })
    })
}

fn likely_cause(body: &[u8]) -> Option<&'static str> {
    match body {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, _, 0, ..] => {
            Some("is UTF-16: send JSON in UTF-8")
        }
        [0x1f, 0x8b, ..] => Some("is compressed: send plain JSON"),
        [b'-', b'-', ..] => Some("is a multipart form: send a JSON object instead"),
        _ if is_form(body) => Some("is a form (`field=value`): send a JSON object instead"),
        [b'\'', b'{', ..] => Some("is in single quotes, which this shell sends on: leave them out"),
        [b'{', rest @ ..] => match rest.trim_ascii_start().first()? {
            b'\'' => Some("has single quotes, where JSON needs double ones"),
            letter if letter.is_ascii_alphabetic() => {
                Some("has a key without double quotes: a shell may have removed them")
            }
            _ => None,
        },
        _ => None,
    }
}

/// Whether it begins as `name=`, `clock[turn_seconds]=` or the same percent-encoded.
fn is_form(body: &[u8]) -> bool {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.+%[]".contains(byte);
    let length = body.iter().take_while(|byte| in_name(byte)).count();
    length > 0 && body.get(length) == Some(&b'=')
}
