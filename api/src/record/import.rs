//! Turns an uploaded file into an import: verifies it, and keeps only what it has proved.

use std::collections::BTreeMap;

use fogwood_engine::{Documents, Export, Game, PlayerId, PublicKey, Signer, Trust, Verification};

use crate::accounts::{Label, Name};
use crate::error::{Code, Error, Result};
use crate::games::{ImportSummary, NewImport, Roster};
use crate::json::json_text;

/// Several times more than any server lets a game have. It bounds the cost of each later read.
const MOST_EVENTS: usize = 20_000;
const UNNAMED: &str = "Unnamed player";

/// `own_keys` are this server's.
pub fn read_import(file: &[u8], own_keys: &[PublicKey]) -> Result<NewImport> {
    let refuse = |why: &dyn std::fmt::Display| {
        Code::INVALID_EXPORT.because(format!("the file cannot be imported: {why}"))
    };
    let mut documents = Documents::new(file);
    let document = documents.next().ok_or_else(|| refuse(&"it is empty"))?;
    let checked = document.verify(&Trust::default()).map_err(|why| refuse(&why))?;
    if documents.next().is_some() {
        return Err(refuse(&"more follows its first export, and an import is one game"));
    }
    if let Some(failure) = checked.failures.first() {
        let place = failure.path.as_ref().map_or(String::new(), |path| format!(", at {path}"));
        return Err(refuse(&format_args!("it does not verify: {}{place}", failure.detail)));
    }
    if checked.events.len() > MOST_EVENTS {
        return Err(refuse(&format_args!("it has more than {MOST_EVENTS} events")));
    }
    let receipt = document.receipt().map_err(|why| refuse(&why))?;
    let game = checked.game.as_ref().ok_or_else(|| Error::internal("verified, with no game"))?;

    let mut names = usable_names(&checked);
    // The export keeps its own receipt, so it does not matter who signs this one.
    let mut export =
        Export::new(game, &checked.events, names.clone(), &Signer::from_bytes([0; 32]))?;
    export.receipt = receipt;
    let seats = seat_names(game, &names);
    names.extend(seats.iter().filter_map(|(id, name)| Some(((*id)?, name.clone()))));
    let summary = ImportSummary {
        title: game.settings().title,
        players: seats.into_iter().map(|(_, name)| name).collect(),
        signer: receipt.key,
        trusted: own_keys.contains(&receipt.key),
    };
    Ok(NewImport { receipt, summary, names, export: json_text(&export) })
}

/// No signature covers the names, so they are held to the rules for a player's own.
fn usable_names(checked: &Verification) -> BTreeMap<PlayerId, String> {
    let usable = |name: &String| Name::try_from(Label::try_from(name.clone()).ok()?).ok();
    checked.names.iter().filter_map(|(&id, name)| Some((id, usable(name)?.0))).collect()
}

/// What each taken seat is called, with the placeholder that its player has once imported.
fn seat_names(game: &Game, names: &BTreeMap<PlayerId, String>) -> Vec<(Option<PlayerId>, String)> {
    let shown = Roster::of(&game.clone().imported(game.id(), game.created().host));
    let taken = Roster::of(game).0.into_iter().filter(|occupant| !occupant.invited);
    Vec::from_iter(taken.zip(shown.0).map(|(occupant, shown)| {
        let name = occupant.player.and_then(|id| names.get(&id).cloned());
        (shown.player, name.or_else(|| occupant.bot_name()).unwrap_or_else(|| UNNAMED.to_owned()))
    }))
}
