//! Standing orders: actions that a player chooses ahead of their turn. They are no part of the log
//! until they are played, and they are judged only by what their seat can see.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Acted, By, Entry, Game};
use crate::json::read_object;
use crate::refusal::INVALID_FIELD;
use crate::{Action, PlayerId, Refusal, Seat, Seq, TitleId};

const MOST_ORDERS: usize = 20;
/// Twice the JSON of the longest legal action.
const MOST_ORDER_BYTES: usize = 500;
/// Odds that have been written in decimal and read back still match themselves.
const ROUNDING: f64 = 1e-12;

/// One seat's standing orders. A server stores their serialised form, which must stay readable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    left: VecDeque<Order>,
    until_odds: Option<f64>,
    stopped: Option<(OrdersStop, Seq)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Order {
    /// As JSON, since an action can be read only with its title.
    action: Value,
    /// What it aimed at when it was ordered, as the title's `target` has it.
    target: u16,
}

/// Why standing orders stopped before they ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OrdersStop {
    /// The next action was not legal.
    Illegal,
    /// What the next action aimed at had changed.
    TargetChanged,
    /// Some legal action had odds of at least `until_odds`.
    OddsReached,
}

/// Standing orders to give, in place of any that stand.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"actions": [{"type": "reload"}, {"type": "reload"}], "until_odds": 0.6})))]
pub struct OrdersRequest {
    /// To play in this order. Each is at most 500 bytes of JSON.
    #[schema(value_type = Vec<Action>, max_items = 20)]
    actions: Vec<Value>,
    /// Stops the orders when any legal action has at least these odds.
    #[schema(minimum = 0, maximum = 1)]
    until_odds: Option<f64>,
    /// The `seq` at which the orders were chosen. With it, they are `stale` if the seat has acted,
    /// or has begun to be waited on, since then.
    expected_seq: Option<Seq>,
}

impl Game {
    /// Reads an [`OrdersRequest`] of `player`, and notes what each action aims at now.
    ///
    /// # Errors
    ///
    /// The player has no seat or has resigned, the game is not in play, the request is stale, or a
    /// field is malformed or out of range. Whether an action is legal is asked when its turn comes.
    pub fn read_orders(&self, player: PlayerId, request: &Value) -> Result<Orders, Refusal> {
        let OrdersRequest { actions, until_odds, expected_seq } = read_object("", request)?;
        if actions.len() > MOST_ORDERS {
            let count = actions.len();
            refuse!(INVALID_FIELD, about "actions", "`actions` has at most {MOST_ORDERS} actions, not {count}");
        }
        if let Some(odds) = until_odds.filter(|odds| !(0.0..=1.0).contains(odds)) {
            refuse!(INVALID_FIELD, about "until_odds", "`until_odds` is from 0 to 1, not {odds}");
        }
        let seat = self.require_playing_seat(player)?;
        self.require_fresh(seat, expected_seq)?;
        let (mut earlier, mut left) = (Vec::new(), VecDeque::new());
        for (index, json) in actions.iter().enumerate() {
            let action = read_order(self.settings().title, &format!("actions[{index}]"), json)?;
            let target = self.table().map_or(0, |table| table.target(action, &earlier));
            left.push_back(Order { action: json!(action), target });
            earlier.push(action);
        }
        Ok(Orders { left, until_odds, stopped: None })
    }

    /// The player whose orders apply now: the game waits on them in their own turn.
    pub fn player_on_turn(&self) -> Option<PlayerId> {
        self.places[self.seat_on_turn()?].holder.player()
    }

    fn seat_on_turn(&self) -> Option<Seat> {
        let seat = self.turn()?.seat;
        (self.waiting_on().contains(seat) && self.bot_at(seat).is_none()).then_some(seat)
    }
}

fn read_order(title: TitleId, field: &str, json: &Value) -> Result<Action, Refusal> {
    if json.to_string().len() > MOST_ORDER_BYTES {
        refuse!(INVALID_FIELD, about field, "`{field}` is over {MOST_ORDER_BYTES} bytes of JSON");
    }
    let action = title.read_action_at(field, json)?;
    // A repeat is lost when an action is written, which would turn an illegal one into a legal one.
    if title.read_action(&json!(action)) != Ok(action) {
        refuse!(INVALID_FIELD, about field, "`{field}` names something twice");
    }
    Ok(action)
}

impl Orders {
    /// The actions that have not been played.
    pub fn actions(&self, title: TitleId) -> Vec<Action> {
        self.left.iter().map_while(|order| title.read_action(&order.action).ok()).collect()
    }

    /// The odds at which they stop.
    pub fn until_odds(&self) -> Option<f64> {
        self.until_odds
    }

    /// Why they stopped, and at which event. Orders that have stopped never go on.
    pub fn stopped(&self) -> Option<(OrdersStop, Seq)> {
        self.stopped
    }

    /// Whether any of them may yet be played.
    pub fn stand(&self) -> bool {
        self.stopped.is_none() && !self.left.is_empty()
    }

    /// Takes the next of the orders of [`Game::player_on_turn`], as an entry that `game` accepts.
    /// If it must not be played, they stop.
    pub fn take_next(&mut self, game: &Game) -> Option<Entry> {
        let next = self.left.front().filter(|_| self.stopped.is_none())?;
        let (seat, table) = (game.seat_on_turn()?, game.table()?);
        let legal = table.legal_actions(seat);
        let action = game.settings().title.read_action(&next.action).ok();
        let best = legal.iter().filter_map(|it| it.odds).max_by(f64::total_cmp);
        let reached = best.zip(self.until_odds).is_some_and(|(best, odds)| best + ROUNDING >= odds);
        let stop = match action.filter(|&action| legal.iter().any(|it| it.action == action)) {
            None => OrdersStop::Illegal,
            Some(action) if table.target(action, &[]) != next.target => OrdersStop::TargetChanged,
            Some(_) if reached => OrdersStop::OddsReached,
            Some(action) => {
                self.left.pop_front();
                return Some(Entry::Acted(Acted { seat, by: By::Player, action }));
            }
        };
        self.stopped = Some((stop, game.seq()));
        None
    }
}
