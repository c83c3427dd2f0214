//! Clients that play game after game on both nodes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};

use super::caller::Caller;
use super::league;
use super::rig::audit;
use crate::harness::{Database, Node, eventually};
use crate::leagues::account;

const TITLES: [&str; 2] = ["dragonwood", "adventure_land"];
const TABLES: usize = 4;

/// For each game that was created, the `seq` and hash of each acknowledged action.
type Ledger = BTreeMap<String, Vec<Value>>;

#[derive(Default)]
struct Shared {
    done: AtomicBool,
    hanging_up: Arc<AtomicBool>,
    /// The actions that each table has had acknowledged, and then the games that a league has ended.
    actions: [AtomicUsize; TABLES + 1],
}

pub struct Crowd {
    shared: Arc<Shared>,
    tables: Vec<JoinHandle<Ledger>>,
}

impl Crowd {
    /// A player who takes longer forfeits, and their client then fails on its next move.
    pub const TURN: Duration = Duration::from_secs(12);

    pub fn gather(nodes: &[Node; 2], seed: u64) -> Self {
        let shared = Arc::<Shared>::default();
        let tokens = ["Ada", "Bo"].map(|name| nodes[0].register(name).token);
        let seat = |number: usize| {
            let caller = Caller::new(nodes, number, seed, &tokens, &shared.hanging_up);
            let shared = Arc::clone(&shared);
            thread::spawn(move || play(caller, &shared))
        };
        let crowd = Self { tables: (0..TABLES).map(seat).collect(), shared };
        crowd.plays_on();
        crowd
    }

    /// Adds players of one rated tournament after another.
    pub fn add_league(&mut self, nodes: &[Node; 2], seed: u64) {
        let players = ["Cyd", "Dee", "Eve", "Fay"].map(|name| account(&nodes[0], name));
        let tokens = players.each_ref().map(|player| player.token.clone());
        let mut caller = Caller::new(nodes, TABLES, seed, &tokens, &self.shared.hanging_up);
        let shared = Arc::clone(&self.shared);
        self.tables.push(thread::spawn(move || {
            let mut games = Vec::new();
            while !shared.done.load(SeqCst) {
                games.extend(league::play_swiss(&mut caller, &players, &shared.actions[TABLES]));
            }
            league::assert_counted_once(&mut caller, games.len());
            games.into_iter().map(|id| (id, Vec::new())).collect()
        }));
    }

    /// Waits until every table has played a few more actions.
    pub fn plays_on(&self) {
        for actions in &self.shared.actions[..self.tables.len()] {
            let goal = actions.load(SeqCst) + 3;
            eventually("every table plays on", || {
                assert!(!self.tables.iter().any(JoinHandle::is_finished), "a client has failed");
                (actions.load(SeqCst) >= goal).then_some(())
            });
        }
    }

    /// Has the clients drop each write, at some point of sending it, before they send it again.
    pub fn hang_up_for_a_while(&self) {
        self.shared.hanging_up.store(true, SeqCst);
        self.plays_on();
        self.shared.hanging_up.store(false, SeqCst);
    }

    /// Each client retries until it has an answer, so the log must hold what was acknowledged and
    /// nothing else. Gives the number of actions.
    pub fn settle(mut self, nodes: &[Node; 2], database: &Database) -> usize {
        self.shared.done.store(true, SeqCst);
        let acknowledged: Ledger =
            self.tables.drain(..).flat_map(|table| table.join().unwrap()).collect();
        let games = database.query(
            "SELECT id, ARRAY(
                 SELECT json_build_array(seq, encode(hash, 'hex')) FROM events
                 WHERE game_id = games.id AND entry->>'type' = 'acted' ORDER BY seq
             ) AS actions FROM games",
        );
        assert_eq!(games.len(), acknowledged.len(), "a game was lost, or created twice");
        for game in games {
            let id = game["id"].as_str().unwrap();
            assert_eq!(game["actions"], json!(acknowledged[id]), "the actions of {id}");
        }
        audit(nodes, database);
        acknowledged.values().map(Vec::len).sum()
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.shared.done.store(true, SeqCst);
    }
}

/// Plays game after game, as the two players of one table.
fn play(mut caller: Caller, shared: &Shared) -> Ledger {
    let mut ledger = Ledger::new();
    while !shared.done.load(SeqCst) {
        let title = TITLES[caller.number % TITLES.len()];
        // Some games are left early, so that creating and joining meet faults too.
        let clock = json!({"turn_seconds": Crowd::TURN.as_secs(), "on_timeout": "forfeit"});
        let (length, clock) =
            if caller.number == 0 { (4, None) } else { (usize::MAX, Some(clock)) };
        let settings = json!({"title": title, "clock": clock}).to_string();
        let game = caller.insist(0, "POST", "/v1/games", &settings);
        let id = game["id"].as_str().unwrap();
        let actions = ledger.entry(id.to_owned()).or_default();
        let mut game = caller.insist(1, "POST", &format!("/v1/games/{id}/join"), "{}");
        let path = format!("/v1/games/{id}/actions");
        while actions.len() < length
            && !shared.done.load(SeqCst)
            && let Some(seat) = game["waiting_on"][0].as_u64()
        {
            let listed = caller.insist(seat as usize, "GET", &path, "");
            assert_eq!(
                listed["seq"], game["seq"],
                "a node served a stale game, or a seat timed out"
            );
            let action = caller.chooser.choose(&listed).unwrap();
            let body = json!({"action": action, "expected_seq": listed["seq"]});
            let mut answer = caller.insist(seat as usize, "POST", &path, &body.to_string());
            actions.push(json!([answer["event"]["seq"], answer["event"]["hash"]]));
            game = answer["game"].take();
            shared.actions[caller.number].fetch_add(1, SeqCst);
            // Leaves the machine to other tests too.
            thread::sleep(Duration::from_millis(5));
        }
    }
    ledger
}
