//! Standing orders. They are played in the append that makes the game wait on their seat, and that
//! append also takes them off the list. So none is played twice, and nobody is told of a turn that
//! they took care of.

use fogwood_engine::{By, Entry, Event, Game, Orders, PlayerId, Seat, Seq};
use serde_json::Value;

use super::{LoadedGame, PendingAppend};
use crate::error::Result;

impl LoadedGame {
    pub fn orders(&self, player: PlayerId) -> Option<&Orders> {
        self.side.of(player)?.orders.as_ref()
    }

    /// The last action that `seat` made by hand, in this game as it stood at `then`.
    pub fn last_action_by_hand(&self, then: &Game, seat: Seat) -> Option<Seq> {
        let (_, place) = then.places().find(|&(other, _)| other == seat)?;
        self.hand_actions.at_or_before(place.last_action?)
    }
}

impl PendingAppend {
    /// Replaces the player's orders with those of `request`.
    pub fn give_orders(&mut self, player: PlayerId, request: &Value) -> Result<()> {
        self.after.side.of_mut(player).orders = Some(self.game().read_orders(player, request)?);
        Ok(())
    }

    pub fn cancel_orders(&mut self, player: PlayerId) -> Result<()> {
        self.game().require_seat(player)?;
        if self.after.orders(player).is_some() {
            self.after.side.of_mut(player).orders = None;
        }
        Ok(())
    }

    /// Plays everyone's orders as far as they go. If any was played, it gives the game before that.
    pub(super) fn play_orders(&mut self) -> Result<Option<Game>> {
        let (after, mut before) = (&mut self.after, None);
        while let Some(player) = after.game.player_on_turn()
            && after.orders(player).is_some_and(Orders::stand)
            && let Some(orders) = &mut after.side.of_mut(player).orders
            && let Some(entry) = orders.take_next(&after.game)
        {
            before.get_or_insert_with(|| after.game.clone());
            self.ordered.extend(after.game.record(self.now, entry)?);
        }
        Ok(before)
    }
}

/// Tells the actions that players made by hand from those that they ordered, which the engine cannot.
#[derive(Clone, Default)]
pub(super) struct HandActions {
    latest: [Option<Seq>; Seat::MOST as usize],
    /// Each ordered action, rising, with the last that its seat had made by hand.
    ordered: Vec<(Seq, Option<Seq>)>,
}

impl HandActions {
    pub fn note(&mut self, event: &Event, ordered: bool) {
        match &event.entry {
            Entry::Acted(acted) if ordered => {
                self.ordered.push((event.seq, self.latest[acted.seat.index()]));
            }
            Entry::Acted(acted) if acted.by == By::Player => {
                self.latest[acted.seat.index()] = Some(event.seq);
            }
            _ => {}
        }
    }

    fn at_or_before(&self, action: Seq) -> Option<Seq> {
        let found = self.ordered.binary_search_by_key(&action, |&(seq, _)| seq);
        found.map_or(Some(action), |index| self.ordered[index].1)
    }

    pub fn bytes(&self) -> usize {
        self.ordered.capacity() * size_of::<(Seq, Option<Seq>)>()
    }
}
