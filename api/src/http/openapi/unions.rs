//! Gives every union the one shape that client generators agree on: a `oneOf` of named, flat
//! objects, with a `discriminator`. utoipa writes them as nested, anonymous `allOf`s and `oneOf`s.

use std::collections::BTreeSet;

use fogwood_engine::TitleId;
use serde_json::{Map, Value, json};

use super::{SCHEMAS, entries, pascal_case, reference};

type Schemas = Map<String, Value>;

pub(super) fn apply(document: &mut Value) {
    let Some(schemas) = document["components"]["schemas"].as_object_mut() else { return };
    split_new_game(schemas);
    let written = schemas.clone();
    let mut parts = BTreeSet::new();
    let composed =
        written.iter().filter(|(_, schema)| schema.get("allOf").or(schema.get("oneOf")).is_some());
    let flat: Vec<_> = composed
        .map(|(name, schema)| (name, schema, flatten(&written, name, schema, &mut parts)))
        .collect();
    // Such as `Settings`. The titles' states come back under the same names, with their tags.
    schemas.retain(|name, _| !parts.contains(name));
    for (name, schema, mut variants) in flat.into_iter().filter(|(name, ..)| !parts.contains(*name))
    {
        let mut shaped = match variants.as_mut_slice() {
            [only] => only.object.take(),
            _ => union(schemas, variants),
        };
        if let Some(description) = schema.get("description") {
            shaped["description"] = description.clone();
        }
        schemas.insert(name.clone(), shaped);
    }
    // A part that is also used alone stays.
    let text = json!(schemas).to_string();
    for name in parts.into_iter().filter(|name| text.contains(&format!("\"{SCHEMAS}{name}\""))) {
        schemas.entry(&name).or_insert_with(|| written[&name].clone());
    }
}

/// A new game's `options` depend on its `title`.
fn split_new_game(schemas: &mut Schemas) {
    let Some(new_game) = schemas.get_mut("NewGame") else { return };
    let variant = |title: &TitleId| {
        let mut variant = new_game.clone();
        variant["description"] =
            format!("A game of {} to create. Only `title` is required.", title.name()).into();
        variant["examples"] = json!([{"title": title, "bots": ["greedy"]}]);
        variant["properties"]["title"] = json!({"type": "string", "enum": [title]});
        let choices = reference(&format!("{}Choices", pascal_case(title.as_str())));
        variant["properties"]["options"] = json!({"oneOf": [choices, {"type": "null"}]});
        variant
    };
    let variants: Vec<_> = TitleId::ALL.iter().map(variant).collect();
    *new_game =
        json!({"description": "A game to create. Only `title` is required.", "oneOf": variants});
}

/// A flat object, and the union that it was written in.
#[derive(Clone)]
struct Variant {
    family: String,
    object: Value,
}

/// The flat objects of which a value of `schema` is exactly one. Notes the named `parts` that
/// were merged into them.
fn flatten(
    written: &Schemas,
    family: &str,
    schema: &Value,
    parts: &mut BTreeSet<String>,
) -> Vec<Variant> {
    let named =
        |schema: &Value| written.get_key_value(schema["$ref"].as_str()?.strip_prefix(SCHEMAS)?);
    if let Some(choices) = schema["oneOf"].as_array() {
        let variants = choices.iter().flat_map(|choice| match named(choice) {
            Some((name, union)) => flatten(written, name, union, parts),
            None => flatten(written, family, choice, parts),
        });
        return variants.collect();
    }
    let Some(all) = schema["allOf"].as_array() else {
        return vec![Variant { family: family.to_owned(), object: schema.clone() }];
    };
    all.iter().fold(
        vec![Variant { family: family.to_owned(), object: json!({}) }],
        |so_far, part| {
            let part = named(part).map_or(part, |(name, part)| {
                parts.insert(name.clone());
                part
            });
            let choices = flatten(written, family, part, parts);
            so_far
                .iter()
                .flat_map(|base| choices.iter().map(|choice| base.with(&choice.object)))
                .collect()
        },
    )
}

impl Variant {
    fn with(&self, part: &Value) -> Self {
        let mut merged = self.clone();
        for (keyword, value) in entries(&mut part.clone()) {
            match (&mut merged.object[keyword], value.take()) {
                (Value::Object(properties), Value::Object(more)) => properties.extend(more),
                (Value::Array(required), Value::Array(more)) => required.extend(more),
                (unset @ Value::Null, value) => *unset = value,
                _ => {}
            }
        }
        merged
    }

    /// The property that has only one value, and that value.
    fn tag(&self) -> (&'static str, &str) {
        let tag = ["type", "title"].into_iter().find_map(|property| {
            Some((property, self.object["properties"][property]["enum"][0].as_str()?))
        });
        tag.expect("every variant of a union has a `type` or a `title`")
    }

    /// Such as `DragonwoodReloadAction`, `JoinedEvent` or `AdventureLandState`.
    fn name(&self) -> String {
        let mut titles = TitleId::ALL.iter().map(|title| pascal_case(title.as_str()));
        let title = titles.find(|title| self.family.starts_with(title)).unwrap_or_default();
        let noun = self.family[title.len()..].trim_start_matches("Common");
        format!("{title}{}{noun}", pascal_case(self.tag().1))
    }
}

fn union(schemas: &mut Schemas, variants: Vec<Variant>) -> Value {
    let (mut choices, mut mapping, mut property) = (Vec::new(), Map::new(), "type");
    for variant in variants {
        let (name, tag) = (variant.name(), variant.tag());
        property = tag.0;
        let earlier = mapping.insert(tag.1.to_owned(), format!("{SCHEMAS}{name}").into());
        assert!(earlier.is_none(), "two variants of one union are tagged `{}`", tag.1);
        choices.push(reference(&name));
        let named = schemas.entry(&name).or_insert_with(|| variant.object.clone());
        assert!(*named == variant.object, "two schemas are named `{name}`");
    }
    json!({"oneOf": choices, "discriminator": {"propertyName": property, "mapping": mapping}})
}
