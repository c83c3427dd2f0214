//! What to call a game's players.

use std::collections::BTreeMap;
use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, Names, PlayerId};

use super::{Lobby, seating};
use crate::accounts::PlayerKind;
use crate::error::Result;
use crate::games::{Roster, is_import, people};

impl Lobby {
    /// The names and kinds of the game's people, and of `visitors`. An imported game has only the
    /// names in its file, whatever players of this server its log may name.
    pub async fn labels_in(
        &self,
        game: &Game,
        visitors: Vec<PlayerId>,
    ) -> Result<BTreeMap<PlayerId, (String, PlayerKind)>> {
        if is_import(game.id()) {
            let names = self.games.imports.names(game.id()).await?.into_iter();
            return Ok(names.map(|(id, name)| (id, (name, PlayerKind::Person))).collect());
        }
        let known = self.players(people(game).chain(visitors)).await?.into_iter();
        Ok(known.map(|(id, player)| (id, (player.name.clone(), player.kind))).collect())
    }

    /// What narration calls the game's seats, and everyone who comes or goes in `events`.
    pub async fn names(&self, game: &Game, events: &[Arc<Event>]) -> Result<Names> {
        let visitor = |event: &Arc<Event>| -> Option<PlayerId> {
            match &event.entry {
                Entry::Joined(joined) => joined.player,
                Entry::Reserved(reserved) => Some(reserved.player),
                Entry::EntropyAdded(added) => Some(added.caused_by),
                Entry::Left(left) => left.player,
                _ => None,
            }
        };
        let known = self.labels_in(game, events.iter().filter_map(visitor).collect()).await?;
        let (players, _) = seating(&Roster::of(game), |id| known.get(&id).cloned());
        let name = |seat| players.iter().find(|it| it.seat == seat).map(|it| it.name.clone());
        Ok(Names::new(name).with_players(known.into_iter().map(|(id, (name, _))| (id, name))))
    }
}
