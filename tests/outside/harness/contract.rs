//! Holds answers against the committed OpenAPI document.

use std::cell::RefCell;
use std::fs;
use std::sync::LazyLock;

use boon::{Compiler, Draft, Schemas};
use serde_json::Value;

const URL: &str = "file:///openapi.json";

pub static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json");
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
});

/// `body` is a JSON answer, or one message of a stream.
pub fn check(
    method: &str,
    path: &str,
    status: u16,
    media_type: Option<&str>,
    body: Option<&Value>,
) -> Result<(), String> {
    let Some(operation) = operation(method, path) else {
        // Pages, files and CORS are outside the document, but an error is a problem anywhere.
        return match (status, media_type, body) {
            (400.., Some("application/problem+json"), Some(body)) => {
                validate("/components/schemas/Problem", body)
            }
            (400.., ..) if method != "HEAD" => Err("the error is no problem document".to_owned()),
            (..400, ..) if path.starts_with("/v1/") && !["HEAD", "OPTIONS"].contains(&method) => {
                Err("the operation is not described".to_owned())
            }
            _ => Ok(()),
        };
    };
    let mut response = format!("{operation}/responses/{status}");
    let described = DOCUMENT.pointer(&response).ok_or("the status is not described")?;
    if let Some(shared) = described["$ref"].as_str() {
        response = shared.trim_start_matches('#').to_owned();
    }
    let content = DOCUMENT.pointer(&format!("{response}/content"));
    match (content, media_type) {
        (None, None) => Ok(()),
        (Some(content), Some(media_type)) if content.get(media_type).is_some() => {
            let is_stream = media_type == "text/event-stream";
            let keyword = if is_stream { "x-message-schema" } else { "schema" };
            let schema = format!("{response}/content/{}/{keyword}", escape(media_type));
            body.map_or(Ok(()), |body| validate(&schema, body))
        }
        _ => Err(format!("the content type {media_type:?} is not described")),
    }
}

/// A JSON pointer to the operation.
fn operation(method: &str, path: &str) -> Option<String> {
    let segments: Vec<_> = path.split('?').next()?.split('/').collect();
    let matches = |template: &&String| {
        template.split('/').count() == segments.len()
            && template.split('/').zip(&segments).all(|(expected, found)| {
                expected == *found || (expected.starts_with('{') && !found.is_empty())
            })
    };
    let templates = DOCUMENT["paths"].as_object()?.keys().filter(matches);
    let template = templates.min_by_key(|template| template.matches('{').count())?;
    let pointer = format!("/paths/{}/{}", escape(template), method.to_lowercase());
    DOCUMENT.pointer(&pointer).is_some().then_some(pointer)
}

fn escape(key: &str) -> String {
    key.replace('/', "~1")
}

/// Holds `body` against the schema at this JSON pointer into the document.
pub fn validate(pointer: &str, body: &Value) -> Result<(), String> {
    thread_local! {
        // A compiler cannot pass between threads. It compiles each schema once, on first use.
        static COMPILED: RefCell<(Compiler, Schemas)> = {
            let mut compiler = Compiler::new();
            compiler.set_default_draft(Draft::V2020_12);
            compiler.enable_format_assertions();
            compiler.add_resource(URL, DOCUMENT.clone()).unwrap();
            RefCell::new((compiler, Schemas::new()))
        };
    }
    let location = format!("{URL}#{}", pointer.replace('{', "%7B").replace('}', "%7D"));
    COMPILED.with_borrow_mut(|(compiler, schemas)| {
        let schema = compiler.compile(&location, schemas).map_err(|error| format!("{error:#}"))?;
        schemas.validate(body, schema).map_err(|error| format!("{error:#}"))
    })
}
