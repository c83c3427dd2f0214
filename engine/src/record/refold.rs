//! Plays an export's log again, and holds each event against the one that the engine makes.
//!
//! Only entries are taken from the export. Outcomes and hashes are made afresh, so recomputing the
//! hashes gains a forger nothing.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::strict::{self, Difference, show};
use super::{Check, Failure};
use crate::game::Unhashed;
use crate::{Entry, Event, Game, Hash, Refusal, Seed, Seq, Timestamp};

/// The fields of an event that the engine derives.
const DERIVED: &[&str] = &["outcomes", "hash"];

/// As much of a log as holds.
pub(super) struct Refold {
    pub events: Vec<Event>,
    /// The game at its last event, or else the fault in the first event that does not hold.
    pub end: Result<Game, Box<Failure>>,
}

impl Refold {
    pub fn of(seed: Seed, log: &[&RawValue]) -> Self {
        let mut events = Vec::new();
        let end = fold(seed, log, &mut events);
        let end = end.map_err(|failure| failure.in_event(Seq(events.len() as u32)));
        Self { events, end }
    }
}

fn fold(seed: Seed, log: &[&RawValue], events: &mut Vec<Event>) -> Result<Game, Box<Failure>> {
    let mut game: Option<Game> = None;
    let mut scratch = Vec::new();
    for text in log.iter().map(|event| event.get()) {
        let (at, entry) = read(game.as_ref(), text)?;
        let event = match &mut game {
            Some(game) => game.fold(at, entry).map_err(|why| refused(Check::Rules, &why, text))?,
            None => begin(seed, at, entry, text).map(|(begun, event)| {
                game = Some(begun);
                event
            })?,
        };
        compare(&event, text, &mut scratch)?;
        events.push(event);
    }
    game.filter(|game| game.status().is_over()).ok_or_else(|| {
        Check::Whole.failed("the log stops before the game is over", "another event", "nothing")
    })
}

fn begin(
    seed: Seed,
    at: Timestamp,
    entry: Entry,
    text: &str,
) -> Result<(Game, Event), Box<Failure>> {
    if let Entry::Created(created) = &entry
        && created.commitment != seed.commitment()
    {
        let detail = "the export's seed is not the one that the game committed to";
        let expected = format!("{}, the SHA-256 of the seed", seed.commitment());
        return Err(Check::Commitment
            .failed(detail, expected, created.commitment)
            .at(".commitment"));
    }
    Game::begin(seed, at, entry).map_err(|why| refused(Check::Rules, &why, text))
}

/// The entry in `text`, which should be the next event of `game`.
fn read(game: Option<&Game>, text: &str) -> Result<(Timestamp, Entry), Box<Failure>> {
    let Value::Object(mut fields) = parse(text, DERIVED)? else {
        return Err(Check::Form.failed("this is no event", "an object", text));
    };
    let (due, seq) = (game.map_or(Seq(0), |game| game.seq().next()), fields.remove("seq"));
    if seq.as_ref().and_then(Value::as_u64) != Some(due.0.into()) {
        let detail = "an event is missing, repeated or out of order";
        return Err(Check::Form.failed(detail, due, show(seq.as_ref())).at(".seq"));
    }
    let at = fields.remove("at");
    let Some(Ok(at)) = at.as_ref().map(Timestamp::deserialize) else {
        let found = show(at.as_ref());
        return Err(Check::Form
            .failed("the event has no time", "an RFC 3339 time", found)
            .at(".at"));
    };
    let entry = Entry::read(game.map(|game| game.settings().title), fields);
    Ok((at, entry.map_err(|why| refused(Check::Form, &why, text))?))
}

fn parse(text: &str, skip: &[&str]) -> Result<Value, Box<Failure>> {
    strict::parse(text, skip).map_err(|why| {
        Check::Form.failed("the event is ambiguous", "JSON that has one meaning", why)
    })
}

#[cold]
fn refused(check: Check, refusal: &Refusal, text: &str) -> Box<Failure> {
    let entry = strict::parse(text, DERIVED).unwrap_or_default();
    let (detail, expected) = match check {
        Check::Rules => ("the rules do not allow it", "a legal event"),
        _ => ("the event is malformed", "the fields of its type"),
    };
    // A refusal's subject may also be a card or a cell.
    let field = refusal.subject().and_then(|subject| {
        Some((format!(".{subject}"), entry.pointer(&format!("/{}", subject.replace('.', "/")))?))
    });
    let (path, found) = field.unwrap_or((String::new(), &entry));
    check.failed(format_args!("{detail}: {refusal}"), expected, found).at(&path)
}

/// Checks that `text` is, as JSON, exactly `event`.
fn compare(event: &Event, text: &str, scratch: &mut Vec<u8>) -> Result<(), Box<Failure>> {
    #[derive(Serialize)]
    struct Hashed<'a> {
        #[serde(flatten)]
        event: Unhashed<'a>,
        hash: Hash,
    }

    let Event { seq, at, ref entry, ref outcomes, hash, .. } = *event;
    let expected = Hashed { event: Unhashed { seq, at, entry, outcomes }, hash };
    // A file as Fogwood wrote it has the very bytes, which saves building two trees.
    scratch.clear();
    if serde_json::to_writer(&mut *scratch, &expected).is_ok() && scratch == text.as_bytes() {
        return Ok(());
    }
    let (mut expected, mut found) = (json!(expected), parse(text, &[])?);
    if expected == found {
        return Ok(());
    }
    // Causes come before their effects: the entry, then its outcomes, then the hash of both.
    let mut take = |name| [&mut expected, &mut found].map(|it| it.as_object_mut()?.remove(name));
    let (outcomes, hashes) = (take("outcomes"), take("hash"));
    // Two accidents look like tampering, and are worth naming.
    let form = if expected["at"] == found["at"] {
        "the event is not written as the log writes it"
    } else {
        "the time is spelt another way, as happens when a program reads it as a date and saves it"
    };
    let chain = if found["entropy"].as_str().is_none_or(str::is_ascii) {
        "the hash does not follow from the log up to here"
    } else {
        "the hash does not follow from the log up to here; if a program re-encoded the file's \
         text, that alone may have changed the entropy string"
    };
    let parts = [
        (Check::Form, "", [Some(expected), Some(found)], form),
        (Check::Outcomes, ".outcomes", outcomes, "the seed and the rules give another outcome"),
        (Check::Chain, ".hash", hashes, chain),
    ];
    parts.iter().try_for_each(|(check, part, [expected, found], detail)| {
        Difference::between(expected.as_ref(), found.as_ref()).map_or(Ok(()), |difference| {
            let Difference { path, expected, found } = difference;
            Err(check.failed(detail, show(expected), show(found)).at(&format!("{part}{path}")))
        })
    })
}
