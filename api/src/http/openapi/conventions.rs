//! What many operations share: path parameters, tokens, `Idempotency-Key`, errors and streams.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{entries, reference};
use crate::accounts::Scope;
use crate::error::Code;
use crate::json::name_of;

pub(super) fn apply(document: &mut Value) {
    for (path, item) in entries(&mut document["paths"]) {
        for (method, operation) in entries(item) {
            add_parameters(path, method, operation);
            if let Some(Value::Array(choices)) = operation.get_mut("security") {
                add_other_schemes(choices);
            }
            for status in error_statuses(path, method, operation) {
                operation["responses"][status.to_string()] =
                    json!({"$ref": format!("#/components/responses/{status}")});
            }
            // A body that may be left out is still never `null`.
            if let Some(schema) =
                operation.pointer_mut("/requestBody/content/application~1json/schema")
                && let Some(present) = schema.pointer("/oneOf/0").cloned()
            {
                *schema = present;
            }
        }
    }
    let mut describe = |path: &str, schema: Value| {
        let content = &mut document["paths"][path]["get"]["responses"]["200"]["content"];
        content["text/event-stream"]["x-message-schema"] = schema;
    };
    let or_end =
        |message| json!([reference(message), reference("StreamClosing"), reference("TalkChange")]);
    describe("/v1/me/stream", json!({"oneOf": or_end("PlayerMessage")}));
    describe(
        "/v1/games/{id}/stream",
        json!({"oneOf": or_end("Event"), "allOf": [reference("Snapshot")]}),
    );
    // Only what is never answered can be closed, since answers may gain fields.
    for (name, schema) in entries(&mut document["components"]["schemas"]) {
        if !["Request", "NewGame", "Choices"].iter().any(|suffix| name.ends_with(suffix)) {
            schema.as_object_mut().map(|schema| schema.remove("additionalProperties"));
        }
    }
    document["components"]["responses"] = error_responses();
    document["components"]["securitySchemes"] = json!({
        "token": {"type": "http", "scheme": "bearer", "description": "From `POST /v1/players` or `POST /v1/sessions`. A route lists the scope that it needs."},
        "token_header": {
            "type": "apiKey", "in": "header", "name": "X-Fogwood-Token",
            "description": "The same token, where a proxy has its own use for `Authorization`.",
        },
        "oauth": {
            "type": "oauth2",
            "description": "With PKCE, and any `client_id`. The token is then sent as any other is.",
            "flows": {"authorizationCode": {
                "authorizationUrl": "oauth/authorize", "tokenUrl": "oauth/token",
                "scopes": Value::from_iter(Scope::OF_APPS.map(|it| (name_of(it), it.meaning()))),
            }},
        },
    });
    // The engine reads only ids, so the server has a wider type for a request's reservations.
    for (name, schema) in entries(&mut document["components"]["schemas"]) {
        if let Some(items) = schema.pointer_mut("/properties/reserved/items")
            && name.ends_with("NewGame")
        {
            *items = reference("ReservationRequest");
        }
    }
    document["webhooks"] = json!({"notice": {"post": webhook()}});
}

/// Wherever a token is taken, it can come in our own header, or from OAuth if an app can have its scope.
fn add_other_schemes(choices: &mut Vec<Value>) {
    for scopes in Vec::from_iter(choices.iter().filter_map(|it| it.get("token").cloned())) {
        choices.push(json!({"token_header": scopes}));
        if scopes[0] != name_of(Scope::Account) {
            choices.push(json!({"oauth": scopes}));
        }
    }
}

fn takes_key(path: &str, method: &str) -> bool {
    let of_game = path.starts_with("/v1/games") && !path.ends_with("/share");
    ["post", "put"].contains(&method) && (of_game || path.starts_with("/v1/tournaments"))
}

fn add_parameters(path: &str, method: &str, operation: &mut Value) {
    let uuid = json!({"type": "string", "format": "uuid"});
    let (id, repeat) = match path.split('/').nth(2) {
        Some("players") => ("PlayerId", ""),
        Some("tournaments") => ("TournamentId", "the tournament as it stands"),
        _ => ("GameId", "the first answer"),
    };
    let own = ["token_id", "webhook_id", "push_id", "app_id"].map(|name| (name, uuid.clone()));
    let ids = Vec::from_iter(
        [
            ("id", reference(id)),
            ("player", reference("PlayerId")),
            ("message_id", json!({"type": "integer", "minimum": 1})),
        ]
        .into_iter()
        .chain(own),
    );
    let mut parameters: Vec<_> = (ids
        .iter()
        .filter(|(name, _)| path.contains(&format!("{{{name}}}"))))
    .map(|(name, schema)| json!({"name": name, "in": "path", "required": true, "schema": schema}))
    .collect();
    parameters.extend(operation["parameters"].as_array().into_iter().flatten().cloned());
    if takes_key(path, method) {
        parameters.push(json!({
            "name": "Idempotency-Key", "in": "header", "required": false,
            "description": format!("Makes a retry safe: a repeat gets {repeat}, and changes nothing."),
            "schema": {"type": "string", "minLength": 1, "maxLength": 255},
        }));
    }
    if !parameters.is_empty() {
        operation["parameters"] = parameters.into();
    }
}

fn error_statuses(path: &str, method: &str, operation: &Value) -> Vec<u16> {
    let of_game = path.starts_with("/v1/games/");
    let is_api = path.starts_with("/v1/");
    let is_limited = is_api || path.starts_with("/oauth/");
    let reads_body = ["post", "put", "patch"].contains(&method);
    let takes_token = operation.get("security").is_some();
    let signs_in = ["/v1/sessions", "/v1/recoveries"].contains(&path);
    let mails = ["/v1/me/email", "/v1/reset-links"].contains(&path);
    let rules = [
        (400, is_api),
        (401, takes_token || signs_in || path == "/v1/resets"),
        (403, takes_token || signs_in || ["/v1/players", "/v1/resets"].contains(&path)),
        (
            404,
            path.contains('{') || ["/v1/me/consents", "/v1/me/email", "/v1/resets"].contains(&path),
        ),
        (408, reads_body),
        (409, of_game || takes_key(path, method) || mails || path == "/v1/me/account"),
        (413, reads_body),
        (422, takes_key(path, method) || (reads_body && path == "/v1/imports")),
        (429, is_limited),
        (503, path == "/readyz" || (is_limited && !path.starts_with("/v1/titles"))),
    ];
    rules.into_iter().filter_map(|(status, applies)| applies.then_some(status)).collect()
}

/// A response for each status, which lists its codes.
fn error_responses() -> Value {
    let mut codes = BTreeMap::<u16, Vec<String>>::new();
    for code in
        Code::all().filter(|code| ![Code::METHOD_NOT_ALLOWED, Code::INTERNAL].contains(&code))
    {
        codes.entry(code.status).or_default().push(format!("`{}`", code.name));
    }
    let response = |(status, mut codes): (u16, Vec<String>)| {
        codes.sort();
        let mut response = json!({
            "description": format!("A problem. Codes with this status: {}.", codes.join(", ")),
            "content": {"application/problem+json": {"schema": reference("Problem")}},
        });
        if [429, 503].contains(&status) {
            response["headers"] = json!({"Retry-After": {
                "description": "Seconds to wait.", "required": true, "schema": {"type": "integer"},
            }});
        }
        if status == 401 {
            response["headers"] = json!({"WWW-Authenticate": {
                "description": "`Bearer`, with `error=\"invalid_token\"` if a token was sent.",
                "required": true, "schema": {"type": "string"},
            }});
        }
        (status.to_string(), response)
    };
    codes.into_iter().map(response).collect()
}

fn webhook() -> Value {
    let headers = [
        ("webhook-id", "The same for every attempt at one delivery."),
        ("webhook-timestamp", "The time of this attempt, in Unix seconds."),
        ("webhook-signature", "`v1,` and the HMAC, as the Standard Webhooks specification has it."),
    ];
    let header = |(name, description)| json!({"name": name, "in": "header", "required": true, "description": description, "schema": {"type": "string"}});
    let pause = json!({
        "description": "With `Retry-After`, pauses all of the webhook's deliveries.",
        "headers": {"Retry-After": {"description": "Seconds, or an HTTP date. Over a day counts as a day.", "schema": {"type": "string"}}},
    });
    // No route may share this tag: openapi-generator would write the webhook over the routes' class.
    json!({
        "operationId": "receive_notice", "tags": ["receiver"], "summary": "Receive a notice",
        "parameters": headers.map(header),
        "requestBody": {"required": true, "content": {"application/json": {"schema": reference("WebhookPayload")}}},
        "responses": {
            "200": {"description": "Any 2xx within 15 seconds. A failure is retried for three days."},
            "410": {"description": "Disables the webhook."},
            "429": pause,
            "503": pause,
        },
    })
}
