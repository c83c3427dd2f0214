//! Parses a document as an export or a receipt, or says what else it is.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::export::Format;
use super::strict::{self, shorten, show};
use super::{Document, Label, Receipt, Unreadable};
use crate::game::LOG_FORMAT;
use crate::{GameId, PlayerId, Seed, TitleId, read_object};

/// The most bytes in one event, and in all the other fields of a document together.
const MAX_PART_BYTES: usize = 1 << 20;
/// No true event is shorter than the digits of its hash.
const MIN_EVENT_BYTES: usize = 64;

/// An export that this engine can check, with its events still as text.
pub(super) struct Envelope<'a> {
    pub format: Format,
    pub id: GameId,
    pub seed: Seed,
    pub names: BTreeMap<PlayerId, String>,
    pub events: RawEvents<'a>,
    pub receipt: Option<Value>,
}

impl<'a> Envelope<'a> {
    /// Parses `text`, which starts on `line` of its file.
    pub fn parse(text: &'a str, line: u64) -> Result<Self, Unreadable> {
        let mut members = Members::parse(text, line)?;
        let format = match members.get("format").and_then(|name| Format::find(name.as_str()?)) {
            Some(format) => format,
            None if members.has("signature") => return Err(not_an_export("it is a receipt")),
            None => return Err(not_an_export("its `format` does not begin with `fogwood-game/`")),
        };
        let events = members.events.take();
        let events = events.ok_or_else(|| not_an_export("it has no array of `events`"))?;
        check_size("an event", events.max_bytes)?;
        if let Some(Ok(created)) = events.texts.first().map(|first| strict::parse_part(first)) {
            require_known(&created)?;
        }
        // Labels prove nothing, so damage to them is no reason to refuse a game.
        let players = members.fields.get("players");
        let labels: Vec<Label> =
            players.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        Ok(Self {
            format,
            id: members.require("id")?,
            seed: members.require("seed")?,
            names: labels.into_iter().map(|label| (label.id, label.name)).collect(),
            events,
            receipt: members.get("receipt"),
        })
    }
}

impl Document {
    /// Reads the document as a receipt, or takes the receipt from an export. It does not check the
    /// signature.
    ///
    /// # Errors
    ///
    /// The document is neither a receipt nor an export.
    pub fn receipt(&self) -> Result<Receipt, Unreadable> {
        let members = Members::parse(self.text()?, self.line())?;
        let receipt = members.get("receipt").unwrap_or_else(|| {
            let names = ["id", "seq", "hash", "key", "signature"].into_iter();
            names.filter_map(|name| Some((name, members.get(name)?))).collect()
        });
        read_object("", &receipt).map_err(|refusal| {
            let detail = format!("it is not a receipt: {}", shorten(&refusal.to_string()));
            Unreadable::new("not_a_receipt", detail)
        })
    }
}

fn not_an_export(why: impl fmt::Display) -> Unreadable {
    Unreadable::new("not_an_export", format!("it is not a Fogwood export: {why}"))
}

fn check_size(what: &str, bytes: usize) -> Result<(), Unreadable> {
    if bytes > MAX_PART_BYTES {
        let detail = format!("{what} is larger than the limit of {} MiB", MAX_PART_BYTES >> 20);
        return Err(Unreadable::new("too_large", detail));
    }
    Ok(())
}

/// Refuses a log whose format, title or rules version this release does not know. The replay finds
/// any other fault.
fn require_known(created: &Value) -> Result<(), Unreadable> {
    let unknown_version = |name, newest: u16| {
        created[name].as_u64().filter(|version| !(1..=newest.into()).contains(version))
    };
    if let Some(format) = unknown_version("format", LOG_FORMAT) {
        return Err(Unreadable::unknown("unknown_format", format!("log format {format}")));
    }
    let Some(id) = created["title"].as_str() else { return Ok(()) };
    let Some(title) = TitleId::find(id) else {
        return Err(Unreadable::unknown("unknown_title", format!("the title `{}`", shorten(id))));
    };
    unknown_version("rules_version", title.rules_version()).map_or(Ok(()), |version| {
        let what = format!("rules version {version} of {}", title.name());
        Err(Unreadable::unknown("unknown_rules_version", what))
    })
}

/// The members of a document's outermost object.
#[derive(Default)]
struct Members<'a> {
    events: Option<RawEvents<'a>>,
    /// The other members, as JSON text.
    fields: BTreeMap<String, &'a str>,
}

impl<'a> Members<'a> {
    fn parse(text: &'a str, line: u64) -> Result<Self, Unreadable> {
        let mut parser = serde_json::Deserializer::from_str(text);
        let mut refusal = None;
        let members = parser.deserialize_map(MembersVisitor(&mut refusal));
        let members =
            members.and_then(|members| parser.end().map(|()| members)).map_err(|error| {
                let (line, column) = (line - 1 + error.line() as u64, error.column());
                let what = shorten(&strict::without_position(&error));
                match refusal {
                    Some(refusal) => refusal,
                    None if error.is_eof() => Unreadable::cut_off(),
                    None if error.is_data() => not_an_export(format!("`events`: {what}")),
                    None => {
                        let detail =
                            format!("it is not JSON: {what} at line {line}, column {column}");
                        Unreadable::new("not_json", detail)
                    }
                }
            })?;
        let has_status = members.get("status").is_some_and(|status| status.is_u64());
        if !members.has("format") && (has_status || members.has("error") || members.has("message"))
        {
            let mut names = ["detail", "message", "error", "title", "status"].into_iter();
            let message = show(names.find_map(|name| members.get(name)).as_ref());
            let detail = format!("it is a server's error answer, which says {message}");
            return Err(Unreadable::new("error_page", detail));
        }
        Ok(members)
    }

    fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    fn get(&self, name: &str) -> Option<Value> {
        strict::parse_part(self.fields.get(name)?).ok()
    }

    fn require<T: DeserializeOwned>(&self, name: &str) -> Result<T, Unreadable> {
        let value = self.get(name).ok_or_else(|| not_an_export(format!("it has no `{name}`")))?;
        T::deserialize(value).map_err(|error| not_an_export(shorten(&format!("`{name}`: {error}"))))
    }

    /// Checks and adds a member other than `events`.
    fn add(&mut self, key: String, json: &'a str) -> Result<(), Unreadable> {
        let value = strict::parse_part(json);
        let value = value.map_err(|why| not_an_export(format!("`{}`: {why}", shorten(&key))))?;
        // Check the format at once: the rest of a newer format may not parse.
        if let ("format", Some(format)) = (key.as_str(), value.as_str())
            && Format::find(format).is_none()
            && format.starts_with("fogwood-game/")
        {
            let what = format!("the export format `{}`", shorten(format));
            return Err(Unreadable::unknown("unknown_format", what));
        }
        self.fields.insert(key, json);
        Ok(())
    }
}

/// Reads [`Members`]. A serde error cannot carry an [`Unreadable`], so the visitor stores it here.
struct MembersVisitor<'a>(&'a mut Option<Unreadable>);

impl<'de> Visitor<'de> for MembersVisitor<'_> {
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
            if members.has(&key) || is_events && members.events.is_some() {
                return Err(refuse(not_an_export(strict::duplicate(&key))));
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

/// An export's `events`, as JSON text.
#[derive(Default)]
pub(super) struct RawEvents<'a> {
    /// The events up to and including the first that is too short to be true. The replay cannot get
    /// past that one, and a list of millions of tiny events would be far larger than their text.
    pub texts: Vec<&'a str>,
    /// The last event of the whole array.
    pub last: Option<&'a str>,
    /// The size of the largest event of the whole array.
    max_bytes: usize,
}

impl<'de> Deserialize<'de> for RawEvents<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for RawEvents<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Self, A::Error> {
        while let Some(text) = access.next_element()?.map(RawValue::get) {
            if self.texts.last().is_none_or(|previous| previous.len() >= MIN_EVENT_BYTES) {
                self.texts.push(text);
            }
            self.last = Some(text);
            self.max_bytes = self.max_bytes.max(text.len());
        }
        Ok(self)
    }
}
