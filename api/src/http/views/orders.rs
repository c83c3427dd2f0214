//! Standing orders as their player is served them.

use fogwood_engine::{Action, Orders, OrdersStop, PlayerId, Seq};
use serde::Serialize;
use utoipa::ToSchema;

use crate::games::LoadedGame;

/// A player's standing orders in one game.
#[derive(Serialize, ToSchema)]
#[schema(as = Orders)]
pub struct OrdersView {
    /// Those that have not been played. Once they have `stopped`, they never will be.
    actions: Vec<Action>,
    #[schema(required, minimum = 0, maximum = 1)]
    until_odds: Option<f64>,
    /// `null` if they stand, or have run out.
    #[schema(required)]
    stopped: Option<OrdersStop>,
    /// The head of the log when they stopped. Only with `stopped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    stopped_seq: Option<Seq>,
    /// The head of the log.
    seq: Seq,
}

impl OrdersView {
    pub fn of(loaded: &LoadedGame, player: PlayerId) -> Self {
        let (game, orders) = (&loaded.game, loaded.orders(player));
        let (stopped, stopped_seq) = orders.and_then(Orders::stopped).unzip();
        Self {
            actions: orders.map_or(Vec::new(), |orders| orders.actions(game.settings().title)),
            until_odds: orders.and_then(Orders::until_odds),
            stopped,
            stopped_seq,
            seq: game.seq(),
        }
    }
}
