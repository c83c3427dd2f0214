//! Finds what a newer OpenAPI document breaks for a client that was written against an older one.
//!
//! Routes, optional parameters, fields and the variants of a tagged union may be added. An enum may
//! grow only where the client sends it, since generated clients refuse a value that they do not know.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use serde_json::Value;

use super::{entries, items};

/// Each break, as a line that says where it is and what happened.
pub fn breaks(old: &Value, new: &Value) -> Vec<String> {
    let mut check = Check { old, new, compared: HashSet::new(), breaks: Vec::new() };
    for (section, sender) in [("paths", Sender::Client), ("webhooks", Sender::Server)] {
        for (path, methods) in entries(&old[section]) {
            for (method, operation) in entries(methods) {
                let at = format!("{method} {path}");
                check.operation(&at, operation, &new[section][path][method], sender);
            }
        }
    }
    // Generators name their types after these.
    for (name, _) in entries(&old["components"]["schemas"]) {
        check.require(new["components"]["schemas"][name].is_object(), name, "the schema is gone");
    }
    check.breaks
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sender {
    Client,
    Server,
}

struct Check<'a> {
    old: &'a Value,
    new: &'a Value,
    /// A schema that many routes share is reported once.
    compared: HashSet<(*const Value, *const Value, Sender)>,
    breaks: Vec<String>,
}

impl<'a> Check<'a> {
    fn require(&mut self, holds: bool, at: &str, otherwise: &str) -> bool {
        if !holds {
            self.breaks.push(format!("{at}: {otherwise}"));
        }
        holds
    }

    fn operation(&mut self, at: &str, old: &'a Value, new: &'a Value, caller: Sender) {
        if !self.require(new.is_object(), at, "the route is gone") {
            return;
        }
        self.require(old["operationId"] == new["operationId"], at, "the operation is renamed");
        self.require(needs_token(old) || !needs_token(new), at, "a token is newly required");
        self.parameters(at, items(&old["parameters"]), items(&new["parameters"]), caller);

        let (old_body, new_body) = (&old["requestBody"], &new["requestBody"]);
        self.require(!newly_required(old_body, new_body), at, "a body is newly required");
        self.content(&format!("{at} body"), old_body, new_body, caller);

        for (status, response) in entries(&old["responses"]) {
            let (at, now) = (format!("{at} {status}"), &new["responses"][status]);
            if self.require(now.is_object(), &at, "the response is gone") {
                let (response, now) = (resolve(self.old, response), resolve(self.new, now));
                self.content(&at, response, now, Sender::Server);
                for (name, _) in entries(&response["headers"]) {
                    let kept = now["headers"][name].is_object();
                    self.require(kept, &format!("{at} {name}"), "the header is gone");
                }
            }
        }
    }

    fn parameters(&mut self, at: &str, old: &'a [Value], new: &'a [Value], sender: Sender) {
        let find = |all: &'a [Value], wanted: &Value| {
            let same = |it: &&Value| it["name"] == wanted["name"] && it["in"] == wanted["in"];
            all.iter().find(same).unwrap_or(&Value::Null)
        };
        for parameter in old {
            let (at, now) = (format!("{at} {}", parameter["name"]), find(new, parameter));
            if self.require(now.is_object(), &at, "the parameter is gone") {
                self.schema(&at, &parameter["schema"], &now["schema"], sender);
            }
        }
        for parameter in new.iter().filter(|_| sender == Sender::Client) {
            let at = format!("{at} {}", parameter["name"]);
            let required = newly_required(find(old, parameter), parameter);
            self.require(!required, &at, "the parameter is newly required");
        }
    }

    fn content(&mut self, at: &str, old: &'a Value, new: &'a Value, sender: Sender) {
        for (media_type, content) in entries(&old["content"]) {
            let now = &new["content"][media_type];
            if self.require(now.is_object(), at, &format!("{media_type} is gone")) {
                for keyword in ["schema", "x-message-schema"] {
                    self.schema(at, &content[keyword], &now[keyword], sender);
                }
            }
        }
    }

    fn schema(&mut self, at: &str, old: &'a Value, new: &'a Value, sender: Sender) {
        if old.is_null() {
            return;
        }
        let (old, new) = (variants(self.old, old), variants(self.new, new));
        let nullable = |all: &[&Value]| all.iter().any(|it| types(it).contains("null"));
        let (was, is) = (nullable(&old), nullable(&new));
        match sender {
            Sender::Client => self.require(is || !was, at, "null is no longer accepted"),
            Sender::Server => self.require(was || !is, at, "it can newly be null"),
        };
        for variant in old.into_iter().filter(|it| it["type"] != "null") {
            let at = tag(variant).map_or(at.to_owned(), |tag| format!("{at}({tag})"));
            match new.iter().find(|it| it["type"] != "null" && tag(it) == tag(variant)) {
                Some(now) => self.variant(&at, variant, now, sender),
                None => self.breaks.push(format!("{at}: the variant is gone")),
            }
        }
    }

    fn variant(&mut self, at: &str, old: &'a Value, new: &'a Value, sender: Sender) {
        if !self.compared.insert((ptr::from_ref(old), ptr::from_ref(new), sender)) {
            return;
        }
        let same_type = types(old).symmetric_difference(&types(new)).all(|&name| name == "null");
        self.require(same_type && old["format"] == new["format"], at, "the type has changed");
        self.require(old["default"] == new["default"], at, "the default has changed");
        self.enum_values(at, &old["enum"], &new["enum"], sender);
        self.fields(at, old, new, sender);
        self.schema(&format!("{at}[]"), &old["items"], &new["items"], sender);
        if sender == Sender::Client {
            self.limits(at, old, new);
        }
    }

    fn enum_values(&mut self, at: &str, old: &Value, new: &Value, sender: Sender) {
        match (old.as_array(), new.as_array(), sender) {
            (Some(old), Some(new), _) => {
                for value in old {
                    self.require(new.contains(value), at, &format!("the value {value} is gone"));
                }
                for value in new.iter().filter(|_| sender == Sender::Server) {
                    self.require(old.contains(value), at, &format!("the value {value} is new"));
                }
            }
            (Some(_), None, Sender::Server) => self.breaks.push(format!("{at}: any value is new")),
            (None, Some(_), Sender::Client) => self.breaks.push(format!("{at}: values are gone")),
            _ => {}
        }
    }

    fn fields(&mut self, at: &str, old: &'a Value, new: &'a Value, sender: Sender) {
        for (name, field) in entries(&old["properties"]) {
            let (at, now) = (format!("{at}.{name}"), &new["properties"][name]);
            if self.require(now.is_object(), &at, "the field is gone") {
                self.schema(&at, field, now, sender);
            }
        }
        // Whatever the receiver counts on, the sender must be bound to send.
        let (receiving, sending, fault) = match sender {
            Sender::Client => (new, old, "is newly required"),
            Sender::Server => (old, new, "can newly be missing"),
        };
        for name in items(&receiving["required"]) {
            let sent = items(&sending["required"]).contains(name);
            self.require(sent, at, &format!("the field {name} {fault}"));
        }
    }

    fn limits(&mut self, at: &str, old: &Value, new: &Value) {
        let upper = ["maximum", "maxLength", "maxItems"].map(|keyword| (keyword, 1.0));
        let lower = ["minimum", "minLength", "minItems"].map(|keyword| (keyword, -1.0));
        for (keyword, sign) in upper.into_iter().chain(lower) {
            let room = |it: &Value| it[keyword].as_f64().map_or(f64::INFINITY, |n| n * sign);
            self.require(room(new) >= room(old), at, &format!("{keyword} is tighter"));
        }
        let same_pattern = new["pattern"].is_null() || new["pattern"] == old["pattern"];
        self.require(same_pattern, at, "the pattern has changed");
    }
}

fn resolve<'a>(document: &'a Value, value: &'a Value) -> &'a Value {
    match value["$ref"].as_str() {
        Some(to) => resolve(document, document.pointer(&to[1..]).unwrap_or(&Value::Null)),
        None => value,
    }
}

/// The schemas that a value may match, with references followed and nested unions flattened.
fn variants<'a>(document: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let schema = resolve(document, schema);
    match schema["oneOf"].as_array() {
        Some(choices) => choices.iter().flat_map(|choice| variants(document, choice)).collect(),
        None => vec![schema],
    }
}

/// What tells a variant from the others of its union.
fn tag(variant: &Value) -> Option<&str> {
    ["type", "title"].iter().find_map(|name| match items(&variant["properties"][name]["enum"]) {
        [only] => only.as_str(),
        _ => None,
    })
}

fn types(schema: &Value) -> BTreeSet<&str> {
    items(&schema["type"]).iter().chain([&schema["type"]]).filter_map(Value::as_str).collect()
}

fn needs_token(operation: &Value) -> bool {
    let choices = items(&operation["security"]);
    !choices.is_empty() && choices.iter().all(|choice| entries(choice).next().is_some())
}

fn newly_required(old: &Value, new: &Value) -> bool {
    new["required"] == true && old["required"] != true
}
