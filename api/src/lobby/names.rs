//! What narration calls a game's players.

use std::sync::Arc;

use fogwood_engine::{Entry, Event, Game, Names, PlayerId};

use super::{Lobby, labels, seating};
use crate::error::Result;
use crate::games::{Roster, people};

impl Lobby {
    /// What to call the game's seats, and everyone who comes or goes in `events`.
    pub async fn names(&self, game: &Game, events: &[Arc<Event>]) -> Result<Names> {
        let visitor = |event: &Arc<Event>| -> Option<PlayerId> {
            match &event.entry {
                Entry::Joined(joined) => joined.player,
                Entry::Reserved(reserved) => Some(reserved.player),
                Entry::Left(left) => left.player,
                _ => None,
            }
        };
        let everyone = Vec::from_iter(people(game).chain(events.iter().filter_map(visitor)));
        let known = self.players(everyone.into_iter()).await?;
        let (players, _) = seating(&Roster::of(game), labels(&known));
        let name = |seat| players.iter().find(|it| it.seat == seat).map(|it| it.name.clone());
        Ok(Names::new(name).with_players(known.values().map(|it| (it.id, it.name.clone()))))
    }
}
