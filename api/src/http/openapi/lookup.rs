//! What the document says of the route that a request is for.

use std::sync::LazyLock;

use actix_web::dev::ResourceDef;
use serde::Deserialize;
use serde_json::Value;

use super::DOCUMENT;
use crate::accounts::Scope;

struct Operation {
    method: String,
    /// `None` if it takes no token.
    scopes: Option<Vec<Scope>>,
}

static ROUTES: LazyLock<Vec<(ResourceDef, Vec<Operation>)>> = LazyLock::new(|| {
    let operation = |(method, operation): (&String, &Value)| {
        let choices = operation["security"].as_array();
        let scopes = choices.map(|choices| {
            let names = choices.iter().filter_map(|choice| choice["token"].get(0));
            names.map(|name| Scope::deserialize(name).expect("a route names a scope")).collect()
        });
        Operation { method: method.to_uppercase(), scopes }
    };
    let mut paths = Vec::from_iter(DOCUMENT["paths"].as_object().into_iter().flatten());
    // As in the router, a fixed segment wins over a parameter.
    paths.sort_by_key(|(pattern, _)| pattern.matches('{').count());
    let route = |(pattern, item): (&String, &Value)| {
        (ResourceDef::new(pattern), item.as_object().into_iter().flatten().map(operation).collect())
    };
    paths.into_iter().map(route).collect()
});

fn operations_at(path: &str) -> &'static [Operation] {
    ROUTES.iter().find(|(route, _)| route.is_match(path)).map_or(&[], |(_, operations)| operations)
}

/// The methods that some route takes at `path`.
pub fn methods_of(path: &str) -> Vec<&'static str> {
    let mut methods = Vec::from_iter(operations_at(path).iter().map(|it| it.method.as_str()));
    methods.extend(methods.contains(&"GET").then_some("HEAD"));
    methods
}

/// The scopes of which a route needs one. With none, any token will do. `None` if it takes no token.
pub fn scopes_of(method: &str, path: &str) -> Option<&'static [Scope]> {
    operations_at(path).iter().find(|it| it.method == method)?.scopes.as_deref()
}
