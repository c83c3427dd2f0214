//! The signed record of a game that is over.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Export, Seq, Signer};

use crate::accounts::Accounts;
use crate::budget::charged;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame, people};
use crate::threads::compute;

async fn export(
    games: &Games,
    accounts: &Accounts,
    signer: &Signer,
    loaded: &Arc<LoadedGame>,
) -> Result<Export> {
    let game = &loaded.game;
    game.require_over().map_err(|refusal| Error::from(refusal).at(game.seq()))?;
    let events = games.events(loaded, Seq(0), u32::MAX).await?;
    let events: Vec<Event> = events.into_iter().map(Arc::unwrap_or_clone).collect();
    let leavers = events.iter().filter_map(|event| match &event.entry {
        Entry::Left(left) => left.player,
        _ => None,
    });
    let names = accounts.names(Vec::from_iter(people(game).chain(leavers))).await?;
    Ok(Export::new(game, &events, names, signer)?)
}

/// A game's export, as JSON on one line. An imported game keeps the id and the signature that it came with.
pub async fn export_json(
    games: &Games,
    accounts: &Accounts,
    signer: &Signer,
    loaded: &Arc<LoadedGame>,
) -> Result<Vec<u8>> {
    if let Some(import) = &loaded.import {
        return Ok(import.export.clone().into());
    }
    charged(async {
        let record = export(games, accounts, signer, loaded).await?;
        compute(move || serde_json::to_vec(&record)).await?.map_err(Error::internal)
    })
    .await
}
