//! The signed record of a game that is over.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Export, Seq, Signer};

use crate::accounts::Accounts;
use crate::error::{Error, Result};
use crate::games::{Games, LoadedGame, people};

pub async fn export(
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
