//! A copy of another server's game, which must not be taken for one of this server's.

use std::sync::Arc;

use uuid::Uuid;

use super::{Game, Holder, Visibility};
use crate::{GameId, PlayerId, Seat};

impl Game {
    /// The same table as a private game with this `id` and `host`, and no tie to any other game or
    /// player. Each player's id becomes a placeholder, which is the number of their seat plus one.
    ///
    /// It is for showing: its log and its receipts stay those of the original.
    #[must_use]
    pub fn imported(mut self, id: GameId, host: PlayerId) -> Self {
        let created = Arc::make_mut(&mut self.created);
        (created.id, created.host, created.rematch_of, created.fork) = (id, host, None, None);
        (created.rated, created.rating_range, created.tournament) = (false, None, None);
        created.settings.visibility = Visibility::Private;
        created.settings.reserved.clear();
        for seat in Seat::all(created.settings.seats) {
            let holder = &mut self.places[seat].holder;
            *holder = match *holder {
                Holder::Player(_) => {
                    Holder::Player(Uuid::from_u128(seat.index() as u128 + 1).into())
                }
                Holder::ReservedFor(_) => Holder::Nobody,
                other => other,
            };
        }
        self
    }
}
