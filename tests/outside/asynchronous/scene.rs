//! Finds, with the engine, a short way to a decision outside a seat's own turn.

use fogwood_engine::{Bot, By, Game, NewGame, Seed, Timestamp};
use serde_json::{Value, json};
use uuid::Uuid;

use super::settings;
use crate::harness::{Client, Node, Table};

const MOST_MOVES: usize = 24;

/// A game of two that has just come, in a turn of its first seat, to a storm in Dragonwood or to the
/// other seat's fight in Adventure Land.
pub struct Scene {
    pub table: Table,
    /// The seat that is waited on although the turn is not its own.
    pub outsider: usize,
    /// The answer to each action on the way.
    pub answers: Vec<Value>,
}

impl Scene {
    pub fn reach(node: &Node, title: &str, more: Value) -> Self {
        Self::reach_with(vec![node.register("Ada"), node.register("Bo")], title, more)
    }

    pub fn reach_with(players: Vec<Client>, title: &str, more: Value) -> Self {
        let mut settings = settings(title, more);
        let found = (0..10_000).find_map(|seed| {
            settings["seed"] = format!("{seed:064x}").into();
            rehearse(&settings)
        });
        let (moves, outsider) = found.expect("some seed comes to such a decision");
        let table = Table::of(players, settings);
        let play = |(seat, body): (usize, Value)| {
            table.players[seat].post(&table.path("/actions"), body).ok()
        };
        Self { answers: moves.into_iter().map(play).collect(), table, outsider }
    }
}

fn rehearse(settings: &Value) -> Option<(Vec<(usize, Value)>, usize)> {
    let (new, at) = (NewGame::read(settings.clone()).unwrap(), Timestamp::from_millis(0));
    let [id, host, guest] = [1, 2, 3].map(Uuid::from_u128);
    let unused = Seed::from_bytes([0; 32]);
    let (mut game, _) = Game::create(id.into(), host.into(), new, unused, at).unwrap();
    game.record(at, game.join(guest.into(), None, None).unwrap()).unwrap();
    let mut moves = Vec::new();
    while moves.len() < MOST_MOVES {
        let (waiting, active) = (game.waiting_on(), game.turn()?.seat);
        if let Some(outsider) = waiting.iter().find(|&seat| seat != active) {
            let side_by_side = waiting.contains(active);
            let suits = !moves.is_empty()
                && side_by_side == (settings["title"] == "dragonwood")
                && settings["first_seat"] == active.number();
            return suits.then_some((moves, outsider.number().into()));
        }
        let action = Bot::Random.choose(game.perspective(active, [moves.len() as u8; 32])?);
        game.record(at, game.act(active, By::Player, action, None).unwrap()).unwrap();
        moves.push((active.number().into(), json!({"action": action})));
    }
    None
}
