//! Opens a document as an export or a receipt, or says what else it is.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::export::FORMAT;
use super::strict::{self, shorten, show};
use super::{Document, Label, Receipt, Unreadable};
use crate::game::LOG_FORMAT;
use crate::{GameId, PlayerId, Seed, TitleId, read_object};

/// The most bytes in an event, and in all that stands beside the events. Only such a piece is ever
/// held as a tree, which can take a hundred times the room of its text.
const MOST_PIECE_BYTES: usize = 1 << 20;

/// An export that this engine can check, with its events still as text.
pub(super) struct Envelope<'a> {
    pub id: GameId,
    pub seed: Seed,
    pub names: BTreeMap<PlayerId, String>,
    pub events: Vec<&'a str>,
    pub receipt: Option<Value>,
}

impl<'a> Envelope<'a> {
    /// Opens `text`, which starts on `line` of its file.
    pub fn open(text: &'a str, line: u64) -> Result<Self, Unreadable> {
        let Members { mut fields, events } = Members::of(text, line)?;
        match fields.get("format").and_then(Value::as_str) {
            Some(FORMAT) => {}
            _ if fields.contains_key("signature") => return Err(no_export("it is a receipt")),
            _ => return Err(no_export(format!("its `format` is not `{FORMAT}`"))),
        }
        let events = events.ok_or_else(|| no_export("it has no array of `events`"))?;
        let events: Vec<&str> = events.into_iter().map(RawValue::get).collect();
        for event in &events {
            check_size("an event", event.len())?;
        }
        if let Some(Ok(created)) = events.first().map(|first| strict::parse(first)) {
            require_known(&created)?;
        }
        // Labels prove nothing, so damage to them is no reason to refuse a game.
        let labels: Vec<Label> = field(&fields, "players").unwrap_or_default();
        Ok(Self {
            id: field(&fields, "id")?,
            seed: field(&fields, "seed")?,
            names: labels.into_iter().map(|label| (label.id, label.name)).collect(),
            events,
            receipt: fields.remove("receipt"),
        })
    }
}

impl Document {
    /// Reads the document as a receipt, or as an export for the sake of its receipt. Whether the
    /// receipt is authentic is not asked.
    ///
    /// # Errors
    ///
    /// It is neither.
    pub fn receipt(&self) -> Result<Receipt, Unreadable> {
        let mut fields = Members::of(self.text()?, self.line())?.fields;
        read_object("", &fields.remove("receipt").unwrap_or(fields.into())).map_err(|refusal| {
            let detail = format!("it is not a receipt: {}", shorten(&refusal.to_string()));
            Unreadable::new("not_a_receipt", detail)
        })
    }
}

fn no_export(why: impl fmt::Display) -> Unreadable {
    Unreadable::new("not_an_export", format!("it is not a Fogwood export: {why}"))
}

fn field<T: DeserializeOwned>(fields: &Map<String, Value>, name: &str) -> Result<T, Unreadable> {
    let value = fields.get(name).ok_or_else(|| no_export(format!("it has no `{name}`")))?;
    T::deserialize(value).map_err(|error| no_export(shorten(&format!("`{name}`: {error}"))))
}

fn check_size(what: &str, bytes: usize) -> Result<(), Unreadable> {
    if bytes > MOST_PIECE_BYTES {
        let detail = format!("{what} is larger than the limit of {} MiB", MOST_PIECE_BYTES >> 20);
        return Err(Unreadable::new("too_large", detail));
    }
    Ok(())
}

/// Sets aside the logs that only another release can judge. Any other fault is for the fold.
fn require_known(created: &Value) -> Result<(), Unreadable> {
    let beyond = |name, newest: u16| {
        created[name].as_u64().filter(|version| !(1..=newest.into()).contains(version))
    };
    if let Some(format) = beyond("format", LOG_FORMAT) {
        return Err(Unreadable::unknown("unknown_format", format!("log format {format}")));
    }
    let Some(id) = created["title"].as_str() else { return Ok(()) };
    let Some(title) = TitleId::find(id) else {
        return Err(Unreadable::unknown("unknown_title", format!("the title `{}`", shorten(id))));
    };
    beyond("rules_version", title.rules_version()).map_or(Ok(()), |version| {
        let what = format!("rules version {version} of {}", title.name());
        Err(Unreadable::unknown("unknown_rules_version", what))
    })
}

/// The members of a document's outermost object.
#[derive(Default)]
struct Members<'a> {
    events: Option<Vec<&'a RawValue>>,
    fields: Map<String, Value>,
}

impl<'a> Members<'a> {
    fn of(text: &'a str, line: u64) -> Result<Self, Unreadable> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let mut refusal = None;
        let members = parser.deserialize_map(Opener(&mut refusal));
        let members =
            members.and_then(|members| parser.end().map(|()| members)).map_err(|error| {
                let (line, column) = (line - 1 + error.line() as u64, error.column());
                let what = shorten(&strict::without_position(&error));
                match refusal {
                    Some(refusal) => refusal,
                    None if error.is_eof() => Unreadable::cut_off(),
                    None if error.is_data() => no_export(format!("`events`: {what}")),
                    None => {
                        let detail =
                            format!("it is not JSON: {what} at line {line}, column {column}");
                        Unreadable::new("not_json", detail)
                    }
                }
            })?;
        let has = |name| members.fields.contains_key(name);
        let status = members.fields.get("status").and_then(Value::as_u64);
        if !has("format") && (status.is_some() || has("error") || has("message")) {
            let mut words = ["detail", "message", "error", "title", "status"].into_iter();
            let said = show(words.find_map(|name| members.fields.get(name)));
            let detail = format!("it is a server's error answer, which says {said}");
            return Err(Unreadable::new("error_page", detail));
        }
        Ok(members)
    }

    /// Adds a member other than `events`.
    fn add(&mut self, key: String, json: &str) -> Result<(), Unreadable> {
        let value = strict::parse(json);
        let value = value.map_err(|why| no_export(format!("`{}`: {why}", shorten(&key))))?;
        // This cannot wait, since a newer format may have any shape from here on.
        if let ("format", Some(format)) = (key.as_str(), value.as_str())
            && format != FORMAT
            && format.starts_with("fogwood-game/")
        {
            let what = format!("the export format `{}`", shorten(format));
            return Err(Unreadable::unknown("unknown_format", what));
        }
        self.fields.insert(key, value);
        Ok(())
    }
}

/// Reads [`Members`], and leaves its own reason for refusing them where it is told to.
struct Opener<'a>(&'a mut Option<Unreadable>);

impl<'de> Visitor<'de> for Opener<'_> {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Members<'de>, A::Error> {
        let mut refuse = |refusal| {
            *self.0 = Some(refusal);
            serde::de::Error::custom("refused")
        };
        let (mut members, mut size) = (Members::default(), 0);
        while let Some(key) = access.next_key::<String>()? {
            let is_events = key == "events";
            if members.fields.contains_key(&key) || is_events && members.events.is_some() {
                return Err(refuse(no_export(strict::duplicate(&key))));
            }
            if is_events {
                members.events = Some(access.next_value()?);
                continue;
            }
            let json = access.next_value::<&RawValue>()?.get();
            size += key.len() + json.len();
            check_size("what it holds beside its events", size)
                .and_then(|()| members.add(key, json))
                .map_err(&mut refuse)?;
        }
        Ok(members)
    }
}
