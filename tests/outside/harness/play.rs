//! Plays any title, from its listed actions alone.

use fogwood_engine::Stream;
use serde_json::{Value, json};

use super::{Client, Node};

/// Picks actions that bring a game to its end. The same seed makes the same choices.
pub struct Chooser(Stream);

impl Chooser {
    pub fn new(seed: u64) -> Self {
        Self(Stream::new([0; 32], seed))
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }

    /// From an answer of `GET …/actions`: the best odds if they are even or better, else any action
    /// that takes no chance, else any at all.
    pub fn choose(&mut self, listed: &Value) -> Option<Value> {
        let all: Vec<_> = listed["actions"].as_array().unwrap().iter().collect();
        let odds = |entry: &Value| entry["odds"].as_f64();
        let good =
            all.iter().filter_map(|&entry| Some((odds(entry).filter(|&p| p >= 0.5)?, entry)));
        let best = good.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entry)| entry);
        let certain: Vec<_> = all.iter().copied().filter(|entry| odds(entry).is_none()).collect();
        let rest = if certain.is_empty() { all } else { certain };
        best.or_else(|| self.0.pick(&rest).copied()).map(|entry| entry["action"].clone())
    }
}

/// A game, and a client for each seat that is not a bot's, in seat order.
pub struct Table {
    pub id: String,
    pub players: Vec<Client>,
}

impl Table {
    /// Registers players, has the first create a game with `settings`, and seats the rest.
    #[track_caller]
    pub fn seat(node: &Node, settings: Value) -> Self {
        let bots = settings["bots"].as_array().map_or(0, Vec::len);
        let people = settings["seats"].as_u64().unwrap_or(2) as usize - bots;
        let players = (0..people).map(|seat| node.register(&format!("Player {seat}"))).collect();
        Self::of(players, settings)
    }

    /// The same, for players who are already registered.
    #[track_caller]
    pub fn of(players: Vec<Client>, settings: Value) -> Self {
        let game = players[0].post("/v1/games", settings).expect(201);
        let table = Self { id: game["id"].as_str().unwrap().to_owned(), players };
        let invite = game["invite"].as_str().map_or(json!({}), |invite| json!({"invite": invite}));
        for guest in &table.players[1..] {
            guest.post(&table.path("/join"), invite.clone()).ok();
        }
        table
    }

    /// `/v1/games/{id}` and then `rest`.
    pub fn path(&self, rest: &str) -> String {
        format!("/v1/games/{}{rest}", self.id)
    }

    /// The game as its host sees it.
    #[track_caller]
    pub fn game(&self) -> Value {
        self.players[0].get(&self.path("")).ok()
    }

    /// A player who is waited on, and a body that they may post to `…/actions`. It waits for bots,
    /// and is `None` once the game is over.
    #[track_caller]
    pub fn next_move(&self, chooser: &mut Chooser) -> Option<(&Client, Value)> {
        super::eventually("a player has something to do", || {
            for player in &self.players {
                let listed = player.get(&self.path("/actions")).ok();
                if let Some(action) = chooser.choose(&listed) {
                    let body = json!({"action": action, "expected_seq": listed["seq"]});
                    return Some(Some((player, body)));
                }
                if listed["status"] != "playing" {
                    return Some(None);
                }
            }
            None
        })
    }

    /// Plays one action, and gives its `{event, game}`.
    #[track_caller]
    pub fn step(&self, chooser: &mut Chooser) -> Option<Value> {
        let (player, body) = self.next_move(chooser)?;
        Some(player.post(&self.path("/actions"), body).ok())
    }

    /// Plays to the end, and gives the finished game.
    #[track_caller]
    pub fn play_out(&self, chooser: &mut Chooser) -> Value {
        while self.step(chooser).is_some() {}
        self.game()
    }
}
