//! The quick way through an export whose events have the very bytes that the engine writes, as a
//! true one has until it is reformatted. Its outcomes are compared without ever being parsed.
//!
//! This can only find a log sound. At the least doubt it gives up, and the careful reading decides.

use std::io::Write;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::envelope::Envelope;
use super::refold::{self, Refold};
use crate::{Acted, By, Entry, Seat, Timestamp, TitleId};

const OPENING: &str = r#","events":["#;
const CLOSING: &str = r#"],"receipt":"#;

/// The export in `text` and its whole log, if that is verbatim and sound.
pub(super) fn read(text: &str) -> Option<(Envelope<'_>, Refold)> {
    let (head, rest) = text.split_at(text.find(OPENING)? + OPENING.len());
    let (log, tail) = rest.split_at(rest.rfind(CLOSING)?);
    let (first, mut later) = log.split_at(log.find(r#",{"seq":1,"#)?);

    // Without its later events, the export is small enough to open in the ordinary way. That also
    // shows whether the cut was made in its own `events`, and not in something that looks alike.
    let abridged = [head, first, tail].concat();
    let Envelope { id, seed, names, events, receipt } = Envelope::open(&abridged, 1).ok()?;
    let cut = abridged.get(head.len()..head.len() + first.len())?;
    if !matches!(events[..], [only] if std::ptr::eq(only, cut)) {
        return None;
    }

    let (mut game, created) = refold::begin(seed, first).ok()?;
    let (mut texts, mut events, mut json) = (vec![first], vec![created], Vec::new());
    while let Some(ahead) = later.strip_prefix(',') {
        json.clear();
        write!(json, "{}}}", ahead.split_once(r#","outcomes":"#)?.0).ok()?;
        let (at, entry) = entry(game.settings().title, &json)?;
        let event = game.fold_writing(at, entry, &mut json).ok()?;
        json.pop();
        write!(json, r#","hash":"{}"}}"#, event.hash).ok()?;
        let found;
        (found, later) = ahead.split_at_checked(json.len())?;
        texts.push((found.as_bytes() == json).then_some(found)?);
        events.push(event);
    }
    let sound = later.is_empty() && game.status().is_over();
    let export = Envelope { id, seed, names, events: texts, receipt };
    sound.then_some((export, Refold { events, end: Ok(game) }))
}

/// The entry that `json` seems to hold. It need not be strict, as the event that comes of it is
/// compared byte by byte.
fn entry(title: TitleId, json: &[u8]) -> Option<(Timestamp, Entry)> {
    #[derive(Deserialize)]
    struct Move {
        at: Timestamp,
        seat: Seat,
        by: By,
        action: Value,
    }

    if let Ok(Move { at, seat, by, action }) = serde_json::from_slice(json) {
        let action = title.read_action(&action).ok()?;
        return Some((at, Entry::Acted(Acted { seat, by, action })));
    }
    let mut fields: Map<String, Value> = serde_json::from_slice(json).ok()?;
    fields.remove("seq");
    let at = Timestamp::deserialize(fields.remove("at")?).ok()?;
    Some((at, Entry::read(Some(title), fields).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Export, Game, GameId, NewGame, PlayerId, Seed, Signer};

    /// The export of a game that a bot moves in once, before its organiser aborts it.
    fn export() -> String {
        let proposal =
            r#"{"title": "dragonwood", "host_plays": false, "bots": ["greedy", "random"]}"#;
        let new = NewGame::read(proposal.parse().unwrap()).unwrap();
        let (id, host) = (GameId::from_bytes([1; 16]), PlayerId::from_bytes([2; 16]));
        let (seed, at) = (Seed::from_bytes([3; 32]), Timestamp::from_millis(0));
        let (mut game, mut events) = Game::create(id, host, new, seed, at).unwrap();
        let seat = game.waiting_on().iter().next().unwrap();
        let action = game.bot_at(seat).unwrap().choose(game.perspective(seat, [4; 32]).unwrap());
        events.extend(game.record(at, game.act(seat, By::Bot, action, None).unwrap()).unwrap());
        events.extend(game.record(at, game.abort(host).unwrap()).unwrap());
        let export = Export::new(&game, &events, [].into(), &Signer::from_bytes([5; 32]));
        serde_json::to_string(&export.unwrap()).unwrap()
    }

    #[test]
    fn an_export_as_written_takes_the_quick_way_to_the_same_events() {
        let text = export();
        let (quick, refold) = read(&text).unwrap();
        let careful = Envelope::open(&text, 1).unwrap();
        assert_eq!(quick.events, careful.events);
        assert_eq!(refold.events, Refold::of(careful.seed, &careful.events).events);
    }

    #[test]
    fn a_true_log_in_a_decoy_does_not_vouch_for_the_exports_own() {
        let text = export();
        let (log, created) =
            (&text[text.find(OPENING).unwrap()..], read(&text).unwrap().0.events[0]);
        let decoyed =
            text.replace(log, &format!(r#", "events":[{created}],"decoy":{{"a":0{log}}}"#));
        assert_eq!(Envelope::open(&decoyed, 1).unwrap().events.len(), 1);
        assert!(read(&decoyed).is_none());
    }
}
