//! Plays an export's log again, and compares each event with the one that the engine makes.
//!
//! Only entries are taken from the export. The engine computes the outcomes and hashes again, so a
//! forger gains nothing by recomputing the hashes.

use serde::Deserialize;
use serde_json::{Value, json};

use super::strict::{self, Difference, show};
use super::{Check, Failure};
use crate::{Entry, Event, Game, Refusal, Seed, Seq, Timestamp, Viewer};

/// Far more than any true event has. One with more is refused before its fields are copied.
const MAX_FIELDS: usize = 1000;

pub(super) struct Replay {
    /// The events before the first bad one.
    pub events: Vec<Event>,
    /// The game at its last event, or else what is wrong with the first bad event.
    pub end: Result<Game, Box<Failure>>,
}

impl Replay {
    pub fn run(seed: Seed, log: &[&str]) -> Self {
        let mut events = Vec::new();
        let end = fold(seed, log, &mut events);
        let end = end.map_err(|failure| failure.in_event(Seq(events.len() as u32)));
        Self { events, end }
    }
}

fn fold(seed: Seed, log: &[&str], events: &mut Vec<Event>) -> Result<Game, Box<Failure>> {
    let unfinished =
        || Check::Whole.failed("the log stops before the game is over", "another event", "nothing");
    let (first, rest) = log.split_first().ok_or_else(unfinished)?;
    let (mut game, created) = begin(seed, first)?;
    events.push(created);
    for text in rest {
        let found = ExportedEvent::parse(Some(&game), text)?;
        let event = game.fold(found.at, found.entry.clone());
        events.push(found.compare(event.map_err(|why| found.illegal(&why))?)?);
    }
    if game.status().is_over() { Ok(game) } else { Err(unfinished()) }
}

/// Begins a game from `text`, which should be its first event.
fn begin(seed: Seed, text: &str) -> Result<(Game, Event), Box<Failure>> {
    let found = ExportedEvent::parse(None, text)?;
    if let Entry::Created(created) = &found.entry
        && created.commitment != seed.commitment()
    {
        let detail = "the export's seed is not the one that the game committed to";
        let expected = format!("{}, the SHA-256 of the seed", seed.commitment());
        return Err(Check::Commitment
            .failed(detail, expected, created.commitment)
            .at(".commitment"));
    }
    let begun = Game::begin(seed, found.at, found.entry.clone());
    let (game, event) = begun.map_err(|why| found.illegal(&why))?;
    Ok((game, found.compare(event)?))
}

/// An event as an export gives it.
struct ExportedEvent {
    at: Timestamp,
    entry: Entry,
    parts: Parts,
}

/// An event's JSON, split into the parts that are compared, in that order.
struct Parts {
    entry: Value,
    outcomes: Option<Value>,
    hash: Option<Value>,
}

impl From<Value> for Parts {
    fn from(mut entry: Value) -> Self {
        let [outcomes, hash] = ["outcomes", "hash"].map(|name| entry.as_object_mut()?.remove(name));
        Self { entry, outcomes, hash }
    }
}

impl ExportedEvent {
    /// Reads `text`, which should be the next event of `game`.
    fn parse(game: Option<&Game>, text: &str) -> Result<Self, Box<Failure>> {
        let parts = Parts::from(strict::parse_part(text).map_err(|why| {
            Check::Form.failed("the event is ambiguous", "JSON that has one meaning", why)
        })?);
        let Some(fields) = parts.entry.as_object() else {
            return Err(Check::Form.failed("this is no event", "an object", text));
        };
        if fields.len() > MAX_FIELDS {
            let found = format!("{} fields", fields.len());
            return Err(Check::Form.failed(
                "the event is malformed",
                "the fields of its type",
                found,
            ));
        }
        let mut fields = fields.clone();
        let (next_seq, seq) = (game.map_or(Seq(0), |game| game.seq().next()), fields.remove("seq"));
        if seq.as_ref().and_then(Value::as_u64) != Some(next_seq.0.into()) {
            let detail = "an event is missing, repeated or out of order";
            return Err(Check::Form.failed(detail, next_seq, show(seq.as_ref())).at(".seq"));
        }
        let at = fields.remove("at");
        let Some(Ok(at)) = at.as_ref().map(Timestamp::deserialize) else {
            let found = show(at.as_ref());
            return Err(Check::Form
                .failed("the event has no time", "an RFC 3339 time", found)
                .at(".at"));
        };
        match Entry::read(game.map(|game| game.settings().title), fields) {
            Ok(entry) => Ok(Self { at, entry, parts }),
            Err(why) => {
                let (path, found) = parts.locate(&why);
                let detail = format!("the event is malformed: {why}");
                Err(Check::Form.failed(detail, "the fields of its type", found).at(&path))
            }
        }
    }

    fn illegal(&self, refusal: &Refusal) -> Box<Failure> {
        let (path, found) = self.parts.locate(refusal);
        let detail = format!("the rules do not allow it: {refusal}");
        Check::Rules.failed(detail, "a legal event", found).at(&path)
    }

    /// Returns the engine's `event` if its JSON equals the exported event's.
    fn compare(&self, event: Event) -> Result<Event, Box<Failure>> {
        let (expected, found) = (Parts::from(json!(event.seen_by(Viewer::All))), &self.parts);
        let form = "the event is not written as the log writes it";
        // Re-encoded text looks like tampering, so the message names it.
        let chain = if found.entry["entropy"].as_str().is_none_or(str::is_ascii) {
            "the hash does not follow from the log up to here"
        } else {
            "the hash does not follow from the log up to here; if a program re-encoded the file's \
             text, that alone may have changed the entropy string"
        };
        let outcomes = "the seed and the rules give another outcome";
        for (check, detail, part, expected, found) in [
            (Check::Form, form, "", Some(&expected.entry), Some(&found.entry)),
            (
                Check::Outcomes,
                outcomes,
                ".outcomes",
                expected.outcomes.as_ref(),
                found.outcomes.as_ref(),
            ),
            (Check::Chain, chain, ".hash", expected.hash.as_ref(), found.hash.as_ref()),
        ] {
            if let Some(Difference { path, expected, found }) = Difference::between(expected, found)
            {
                return Err(check
                    .failed(detail, show(expected), show(found))
                    .at(&format!("{part}{path}")));
            }
        }
        Ok(event)
    }
}

impl Parts {
    /// The path and the value that `refusal` is about: a field of the entry, or else all of it.
    fn locate(&self, refusal: &Refusal) -> (String, &Value) {
        let field = refusal.subject().and_then(|subject| {
            let value = subject.split('.').try_fold(&self.entry, |value, key| value.get(key))?;
            Some((format!(".{subject}"), value))
        });
        field.unwrap_or((String::new(), &self.entry))
    }
}
