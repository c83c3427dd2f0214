//! Verifying an export: its log, its receipt, and the receipts that were kept of it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::envelope::Envelope;
use super::export::Format;
use super::replay::Replay;
use super::strict::{self, show};
use super::{Check, Document, Failure, PublicKey, Receipt, Unreadable};
use crate::{Entry, Event, Game, GameId, PlayerId, Seed, Seq, read_object};

/// What a verifier knows from elsewhere. With none of it, an export can only be shown to be
/// consistent with itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Trust {
    /// If there are any, one of them must have signed the export.
    pub keys: Vec<PublicKey>,
    /// Receipts kept from earlier. The export must contain what each of them signed.
    pub receipts: Vec<Receipt>,
}

/// The result of verifying an export.
#[non_exhaustive]
pub struct Verification {
    /// The id that the export gives.
    pub id: GameId,
    /// The players' names, unchecked and unescaped.
    pub names: BTreeMap<PlayerId, String>,
    /// The events before the first bad one.
    pub events: Vec<Event>,
    /// The game at its end, if every event is valid.
    pub game: Option<Game>,
    /// The key that signed this log, if one did and every event is valid.
    pub key: Option<PublicKey>,
    /// The kept receipts whose events the export was proved to contain.
    pub contained: Vec<Receipt>,
    /// Empty if every check passed. The first bad event, if there is one, comes first.
    pub failures: Vec<Failure>,
    seed: Seed,
}

/// A string that a player added to a game's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entropy<'a> {
    pub seq: Seq,
    pub player: PlayerId,
    /// Unescaped.
    pub text: &'a str,
}

impl Document {
    /// Verifies the document as an export.
    ///
    /// # Errors
    ///
    /// The document is not an export that this engine can check. A failed check is not an error: it
    /// is listed in [`Verification::failures`].
    pub fn verify(&self, trust: &Trust) -> Result<Verification, Unreadable> {
        let export = Envelope::parse(self.text()?, self.line())?;
        let Replay { events, end } = Replay::run(export.seed, &export.events.texts);
        let mut failures = Vec::new();
        let mut note = |failure: Box<Failure>| failures.push(*failure);
        let game = end.and_then(|game| same_game(game, export.id)).map_err(&mut note).ok();
        let needed = Format::needed_for(&events);
        if export.format < needed {
            let detail = "the log holds something that the export's format does not have";
            note(Check::Form.failed(detail, needed.name(), export.format.name()).at(".format"));
        }
        let key = signer(&export).map_err(&mut note).ok();
        if let Some(key) = key.filter(|key| !trust.keys.is_empty() && !trust.keys.contains(key)) {
            let trusted: Vec<String> = trust.keys.iter().map(ToString::to_string).collect();
            let failure = Check::Key.failed("another key signed it", trusted.join(" or "), key);
            note(failure.at(".receipt.key"));
        }
        let is_contained = |kept: &&Receipt| {
            let is_server_key = key == Some(kept.key) || trust.keys.contains(&kept.key);
            contains(&export, &events, kept, is_server_key).map_err(&mut note).is_ok()
        };
        let contained = trust.receipts.iter().filter(is_contained).copied().collect();
        let Envelope { id, seed, names, .. } = export;
        let key = key.filter(|_| game.is_some());
        Ok(Verification { id, names, events, game, key, contained, failures, seed })
    }
}

impl Verification {
    /// The last entropy string in the valid events. Only its author can know that nobody chose
    /// the deal.
    pub fn last_entropy(&self) -> Option<Entropy<'_>> {
        self.events.iter().rev().find_map(|event| {
            let (player, text) = match &event.entry {
                Entry::Joined(joined) => (joined.caused_by, joined.entropy.as_ref()?),
                Entry::Started(started) => (started.caused_by?, started.entropy.as_ref()?),
                Entry::EntropyAdded(added) => (added.caused_by, &added.entropy),
                _ => return None,
            };
            Some(Entropy { seq: event.seq, player, text })
        })
    }

    /// The game as it stood at `seq`, if the events are valid that far.
    pub fn game_at(&self, seq: Seq) -> Option<Game> {
        let (first, rest) = self.events.get(..=seq.0 as usize)?.split_first()?;
        let (mut game, _) = Game::begin(self.seed, first.at, first.entry.clone()).ok()?;
        for event in rest {
            game.fold(event.at, event.entry.clone()).ok()?;
        }
        Some(game)
    }
}

fn same_game(game: Game, id: GameId) -> Result<Game, Box<Failure>> {
    if game.id() != id {
        return Err(Check::Whole.failed("the log is another game's", game.id(), id).at(".id"));
    }
    Ok(game)
}

/// Checks that the export's receipt is authentic and names its last event, and returns its key.
fn signer(export: &Envelope) -> Result<PublicKey, Box<Failure>> {
    let unsigned = |detail: String| {
        let found = show(export.receipt.as_ref());
        Check::Signature.failed(detail, "a receipt", found).at(".receipt")
    };
    let json = export.receipt.as_ref().ok_or_else(|| unsigned("the export is unsigned".into()))?;
    let receipt: Receipt = read_object("", json)
        .map_err(|why| unsigned(format!("the receipt is malformed: {why}")))?;
    if !receipt.is_authentic() {
        let failure = bad_signature(Check::Signature, "the receipt's signature is bad", &receipt);
        return Err(failure.at(".receipt.signature"));
    }
    let last = export.events.last.and_then(|last| strict::parse_part(last).ok());
    let last = last.unwrap_or_default();
    let claims: [(_, &Value, _); 3] = [
        ("id", &json!(export.id), json!(receipt.id)),
        ("seq", &last["seq"], json!(receipt.seq)),
        ("hash", &last["hash"], json!(receipt.hash)),
    ];
    match claims.into_iter().find(|(_, in_log, signed)| *in_log != signed) {
        None => Ok(receipt.key),
        Some((name, in_log, signed)) => {
            let detail = "the receipt does not sign this log's last event";
            Err(Check::Whole.failed(detail, in_log, signed).at(&format!(".receipt.{name}")))
        }
    }
}

fn bad_signature(check: Check, detail: &str, receipt: &Receipt) -> Box<Failure> {
    let expected = format!("a signature by {} on its id, seq and hash", receipt.key);
    check.failed(detail, expected, hex::encode(receipt.signature.0))
}

/// Checks that `events`, the valid events of `export`, include the one that `kept` signed.
///
/// Anyone can sign a receipt, so a mismatch proves a rewrite only if `is_server_key`.
fn contains(
    export: &Envelope,
    events: &[Event],
    kept: &Receipt,
    is_server_key: bool,
) -> Result<(), Box<Failure>> {
    if !kept.is_authentic() {
        let detail = "the kept receipt's signature is bad, so it proves nothing";
        return Err(bad_signature(Check::Receipt, detail, kept));
    }
    if kept.id != export.id {
        let detail = "the kept receipt is for another game, so it proves nothing about this one";
        return Err(Check::Receipt.failed(detail, export.id, kept.id));
    }
    let (detail, found) = match events.get(kept.seq.0 as usize) {
        Some(event) if event.hash == kept.hash => return Ok(()),
        Some(event) if is_server_key => {
            ("history was rewritten at or before this event", event.hash.to_string())
        }
        Some(event) => (
            "the kept receipt signs another history, but with a key that did not sign the export: \
             this is a rewrite only if both keys are the server's",
            event.hash.to_string(),
        ),
        None if events.len() < export.events.texts.len() => {
            ("the log does not hold as far as the kept receipt", "a bad event".to_owned())
        }
        None => ("the log ends before the event that the kept receipt signed", "nothing".into()),
    };
    let expected = format!("{}, as signed by {}", kept.hash, kept.key);
    Err(Check::History.failed(detail, expected, found).at(".hash").in_event(kept.seq))
}
