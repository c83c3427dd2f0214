//! The server's own types as text.

pub fn json_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the server's types serialise without fail")
}

/// A unit variant's name on the wire, which is also its name in the database.
pub fn name_of(variant: impl serde::Serialize) -> String {
    json_text(&variant).trim_matches('"').to_owned()
}
