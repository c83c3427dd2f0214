//! What is said of one export. It claims no more than was proved.

use std::cmp::Reverse;

use fogwood_engine::{
    Failure, Fork, Game, Holder, PlayerId, Receipt, Seat, Trust, Unreadable, Verification,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::Verdict;
use super::files::Source;
use super::printable::printable;

/// The most characters of a label that are shown, which is the most that a server allows.
const MOST_NAME: usize = 64;

pub(super) struct Findings<'a> {
    pub source: &'a Source,
    pub trust: &'a Trust,
    pub outcome: Result<&'a Verification, &'a Unreadable>,
}

/// The JSON report. Its lists have an item for each kept receipt, and stay out of the `Value`, which
/// would take many times their memory.
#[derive(Serialize)]
struct JsonReport<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    failures: Option<&'a [Failure]>,
    #[serde(flatten)]
    fields: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    receipts_contained: Option<&'a [Receipt]>,
}

impl Findings<'_> {
    /// There is none on what could not be read.
    pub fn verdict(&self) -> Option<Verdict> {
        let passed = self.outcome.ok()?.failures.is_empty();
        Some(if passed { Verdict::Passed } else { Verdict::Failed })
    }

    /// One line of JSON.
    pub fn json(&self) -> String {
        let mut report = match self.outcome {
            Err(why) => json!({"unreadable": {"cause": why.cause(), "detail": why.to_string()}}),
            Ok(checked) => json!({
                "id": checked.id,
                "key": checked.key,
                "key_trusted": checked.key.is_some_and(|key| self.trust.keys.contains(&key)),
                "game": checked.game.as_ref().map(|game| json!({
                    "title": game.settings().title,
                    "ruleset": game.settings().ruleset,
                    "rules_version": game.created().rules_version,
                    "status": game.status(),
                    "seq": game.seq(),
                    "hash": game.hash(),
                    "commitment": game.created().commitment,
                    "seeded": game.created().seeded,
                    "last_entropy": checked.last_entropy(),
                    "results": game.results(),
                })),
            }),
        };
        report["ok"] = (self.verdict() == Some(Verdict::Passed)).into();
        report["file"] = self.source.file.as_str().into();
        report["line"] = self.source.document.line().into();
        let report = JsonReport {
            failures: self.outcome.ok().map(|checked| &*checked.failures),
            fields: report,
            receipts_contained: self.outcome.ok().map(|checked| &*checked.contained),
        };
        printable(&serde_json::to_string(&report).expect("a report is JSON")) + "\n"
    }

    /// A heading, and indented lines.
    pub fn text(&self) -> String {
        let place = self.source.place();
        let (heading, lines) = match self.outcome {
            Err(why) => (format!("{place}: cannot be read: {why}"), Vec::new()),
            Ok(checked @ Verification { game: Some(game), failures, .. })
                if failures.is_empty() =>
            {
                (format!("{place}: verified"), self.facts(checked, game))
            }
            Ok(checked) => {
                let failures = checked.failures.iter().flat_map(failure);
                (format!("{place}: FAILED"), failures.chain(contained(checked)).collect())
            }
        };
        let indented = lines.iter().map(|line| format!("  {}\n", printable(line)));
        format!("{}\n{}", printable(&heading), indented.collect::<String>())
    }

    fn facts(&self, checked: &Verification, game: &Game) -> Vec<String> {
        let (created, settings) = (game.created(), game.settings());
        let mut lines = vec![format!(
            "Game        {}: {}, {} rules, version {}",
            game.id(),
            settings.title.name(),
            json!(settings.ruleset).as_str().unwrap_or_default(),
            created.rules_version
        )];
        lines.push(format!(
            "Log         {} events, whole; every move, shuffle, die and hash holds",
            checked.events.len()
        ));
        lines.extend(created.fork.as_ref().map(|Fork { of, at, .. }| {
            format!(
                "Fork        of {of} after event {at}, says the log; only that game can show it"
            )
        }));
        match game.results() {
            None => lines.push("Result      none: the game was aborted".to_owned()),
            Some(results) => lines.extend(results.iter().map(|result| {
                let (seat, rank, score) = (result.seat, result.rank, result.score);
                let name = seat_name(checked, game, seat).map(|name| format!(" ({name})"));
                let name = name.unwrap_or_default();
                let resigned = if result.resigned { ", resigned" } else { "" };
                format!("Result      seat {seat}{name}: rank {rank}, score {score}{resigned}")
            })),
        }
        lines.push(format!("Commitment  {}", created.commitment));
        lines.push(match created.seeded {
            true => "Seed        chosen by the game's creator, who could foresee the game".into(),
            false => "Seed        not chosen by the game's creator, says the log".into(),
        });
        lines.push(match checked.last_entropy() {
            None if created.seeded => "Entropy     none".to_owned(),
            None => "Entropy     none, so the server could have picked the deal".to_owned(),
            Some(last) => {
                let name = label(checked, last.player).map(|name| format!(" ({name})"));
                let (text, name) = (json!(last.text), name.unwrap_or_default());
                format!(
                    "Entropy     {text}, added last, at seq {}, by {}{name}",
                    last.seq, last.player
                )
            }
        });
        lines.extend(checked.key.map(|key| match self.trust.keys.contains(&key) {
            true => format!("Signed by   {key}, which you trust"),
            false => format!("Signed by   {key}"),
        }));
        lines.extend(contained(checked));
        if self.trust.keys.is_empty() {
            lines.push(match checked.contained.iter().map(|receipt| receipt.seq).max() {
                None => {
                    "With no --key or --receipt, it is only shown to be consistent with itself."
                        .to_owned()
                }
                Some(seq) if seq < game.seq() => format!(
                    "With no --key, what follows seq {seq} is only shown to be consistent with it."
                ),
                Some(_) => "The kept receipt covers the whole log.".to_owned(),
            });
        }
        lines.push("Names are unchecked labels, and nothing proves who chose a move.".to_owned());
        lines
    }
}

fn failure(failure: &Failure) -> impl Iterator<Item = String> {
    let Failure { seq, detail, path, expected, found, .. } = failure;
    let heading = seq.map_or(detail.clone(), |seq| format!("seq {seq}: {detail}"));
    let path = path.as_ref().map(|path| format!("  at        {path}"));
    let sides = [format!("  expected  {expected}"), format!("  found     {found}")];
    [heading].into_iter().chain(path).chain(sides)
}

/// A line for each key, with its latest receipt. A program may have kept one for every move.
fn contained(checked: &Verification) -> impl Iterator<Item = String> {
    let mut latest = checked.contained.clone();
    latest.sort_by_key(|receipt| (receipt.key.0, Reverse(receipt.seq)));
    latest.dedup_by_key(|receipt| receipt.key);
    latest.into_iter().map(|receipt| {
        format!("Receipt     events 0 to {} are as {} signed them", receipt.seq, receipt.key)
    })
}

/// What to call `player`, safe to print.
pub(super) fn label(checked: &Verification, player: PlayerId) -> Option<String> {
    let name: String = checked.names.get(&player)?.chars().take(MOST_NAME).collect();
    (!name.trim().is_empty()).then(|| printable(&name))
}

/// What to call whoever has `seat`, safe to print.
pub(super) fn seat_name(checked: &Verification, game: &Game, seat: Seat) -> Option<String> {
    match game.places().find(|(each, _)| *each == seat)?.1.holder {
        Holder::Bot(bot) => Some(format!("{bot} bot")),
        holder => label(checked, holder.player()?),
    }
}
