//! The OpenAPI document. The routes and their types give nearly all of it.

mod conventions;
mod examples;
mod lookup;
mod unions;

use std::sync::LazyLock;

use fogwood_engine::{NewGame, TitleId};
use serde_json::{Value, json};
use utoipa::OpenApi;
use utoipa_actix_web::AppExt;

pub(super) use self::lookup::{methods_of, scopes_of};
use super::follow::StreamClosing;
use super::routes::{self, PlayerMessage};
use super::views::{Problem, Snapshot};
use crate::chat::TalkChange;
use crate::games::ReservationRequest;
use crate::notices::push::PushPayload;
use crate::notices::webhook::WebhookPayload;

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Fogwood",
        description = "Play Dragonwood and Adventure Land over REST. Register, create a game, list \
            your legal actions and post one back.\n\nThe API grows only by addition. Ignore fields, \
            event and outcome types, titles and error codes that you do not know.\n\nEvery GET route \
            also takes HEAD. A boolean in a query can be `true`, `1`, `yes` or `on`, or their \
            opposites, in any case.",
    ),
    tags(
        (name = "players", description = "Who is calling, and finding others"),
        (name = "accounts", description = "Passwords, apps, blocks, and a player's own data"),
        (name = "oauth", description = "Signing in with Fogwood, from another program"),
        (name = "titles", description = "The board games"),
        (name = "games", description = "Creating and finding games, and their seats, start and end"),
        (name = "play", description = "Legal actions, and taking one"),
        (name = "following", description = "The inbox, events, long polls and streams"),
        (name = "talk", description = "Messages at a table"),
        (name = "notices", description = "Notices by mail and by push"),
        (name = "webhooks", description = "Notices that are posted to a URL"),
        (name = "receiver", description = "What a webhook's receiver is sent"),
        (name = "record", description = "Replaying and checking games"),
        (name = "ratings", description = "Leaderboards, and the games that they follow from"),
        (name = "tournaments", description = "Round robins and Swiss tournaments"),
        (name = "operations", description = "Health and metrics"),
    ),
    components(schemas(NewGame, PlayerMessage, Problem, PushPayload, ReservationRequest, Snapshot, StreamClosing, TalkChange, WebhookPayload)),
)]
struct Frame;

static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let app = actix_web::App::new().into_utoipa_app().openapi(Frame::openapi());
    let (_, mut api) = app.configure(routes::describe).split_for_parts();
    let schemas = &mut api.components.get_or_insert_default().schemas;
    schemas.extend(TitleId::ALL.iter().flat_map(|title| title.choices_schemas()));
    let mut document = serde_json::to_value(api).expect("the document serialises without fail");
    unions::apply(&mut document);
    conventions::apply(&mut document);
    examples::apply(&mut document);
    document
});

/// The document as it is printed and committed.
pub fn text() -> String {
    text_under("")
}

/// The document of a server whose routes are below `base_path`. Without `servers`, OpenAPI takes
/// them to be at the root.
pub(super) fn text_under(base_path: &str) -> String {
    let mut document = DOCUMENT.clone();
    if !base_path.is_empty() {
        document["servers"] = json!([{"url": base_path}]);
    }
    format!("{document:#}\n")
}

const SCHEMAS: &str = "#/components/schemas/";

fn reference(schema: &str) -> Value {
    json!({"$ref": format!("{SCHEMAS}{schema}")})
}

fn entries(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}

fn pascal_case(snake: &str) -> String {
    snake
        .split('_')
        .filter_map(|word| word.split_at_checked(1))
        .map(|(first, rest)| first.to_uppercase() + rest)
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use utoipa::ToSchema;

    use super::*;

    /// utoipa would keep one of the two, and say nothing.
    #[test]
    fn no_two_types_share_a_schema_name() {
        let mut all: Vec<_> = Frame::openapi().components.unwrap().schemas.into_iter().collect();
        let roots = [
            NewGame::schemas,
            PlayerMessage::schemas,
            Problem::schemas,
            ReservationRequest::schemas,
            Snapshot::schemas,
            StreamClosing::schemas,
            TalkChange::schemas,
            WebhookPayload::schemas,
        ];
        roots.iter().for_each(|schemas| schemas(&mut all));
        all.extend(TitleId::ALL.iter().flat_map(|title| title.choices_schemas()));
        routes::OPERATIONS.iter().for_each(|operation| operation.schemas(&mut all));

        let mut named = BTreeMap::new();
        for (name, schema) in &all {
            let first = named.entry(name.as_str()).or_insert(schema);
            assert_eq!(json!(first), json!(schema), "two types are named `{name}`");
        }
        assert!(named.contains_key("DragonwoodAction") && all.len() > named.len());
    }
}
