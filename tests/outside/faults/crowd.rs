//! Clients that play game after game on both nodes, and retry each request with its key.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};

use super::rig::Rig;
use crate::harness::wire::{Wire, request};
use crate::harness::{Chooser, eventually};

const TITLES: [&str; 2] = ["dragonwood", "adventure_land"];
const TABLES: usize = 4;

/// For each game that was created, the `seq` and hash of each acknowledged action.
type Ledger = BTreeMap<String, Vec<Value>>;

#[derive(Default)]
struct Shared {
    done: AtomicBool,
    hanging_up: AtomicBool,
    /// The actions that each table has had acknowledged.
    actions: [AtomicUsize; TABLES],
}

pub struct Crowd {
    shared: Arc<Shared>,
    tables: Vec<JoinHandle<Ledger>>,
}

impl Crowd {
    /// A player who takes longer forfeits, and their client then fails on its next move.
    pub const TURN: Duration = Duration::from_secs(12);

    pub fn gather(rig: &Rig, seed: u64) -> Self {
        let shared = Arc::<Shared>::default();
        let tokens = ["Ada", "Bo"].map(|name| rig.nodes[0].register(name).token);
        let seat = |number: usize| {
            let pair = Pair {
                number,
                tokens: tokens.clone(),
                wires: [None, None],
                addresses: rig.nodes.each_ref().map(|node| node.address().to_owned()),
                chooser: Chooser::new(seed.wrapping_mul(TABLES as u64).wrapping_add(number as u64)),
                requests: 0,
                shared: Arc::clone(&shared),
            };
            thread::spawn(move || pair.play())
        };
        let crowd = Self { tables: (0..TABLES).map(seat).collect(), shared };
        crowd.plays_on();
        crowd
    }

    /// Waits until every table has played a few more actions.
    pub fn plays_on(&self) {
        for actions in &self.shared.actions {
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
    pub fn settle(mut self, rig: &Rig) -> usize {
        self.shared.done.store(true, SeqCst);
        let acknowledged: Ledger =
            self.tables.drain(..).flat_map(|table| table.join().unwrap()).collect();
        let games = rig.database.query(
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
        rig.audit();
        acknowledged.values().map(Vec::len).sum()
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.shared.done.store(true, SeqCst);
    }
}

/// The two players of one table.
struct Pair {
    number: usize,
    tokens: [String; 2],
    addresses: [String; 2],
    /// The connection to each node, while it lasts.
    wires: [Option<Wire>; 2],
    chooser: Chooser,
    requests: usize,
    shared: Arc<Shared>,
}

impl Pair {
    fn play(mut self) -> Ledger {
        let mut ledger = Ledger::new();
        while !self.shared.done.load(SeqCst) {
            let title = TITLES[self.number % TITLES.len()];
            // Some games are left early, so that creating and joining meet faults too.
            let clock = json!({"turn_seconds": Crowd::TURN.as_secs(), "on_timeout": "forfeit"});
            let (length, clock) =
                if self.number == 0 { (4, None) } else { (usize::MAX, Some(clock)) };
            let settings = json!({"title": title, "clock": clock}).to_string();
            let game = self.insist(0, "POST", "/v1/games", &settings);
            let id = game["id"].as_str().unwrap();
            let actions = ledger.entry(id.to_owned()).or_default();
            let mut game = self.insist(1, "POST", &format!("/v1/games/{id}/join"), "{}");
            let path = format!("/v1/games/{id}/actions");
            while actions.len() < length
                && !self.shared.done.load(SeqCst)
                && let Some(seat) = game["waiting_on"][0].as_u64()
            {
                let listed = self.insist(seat as usize, "GET", &path, "");
                assert_eq!(
                    listed["seq"], game["seq"],
                    "a node served a stale game, or a seat timed out"
                );
                let action = self.chooser.choose(&listed).unwrap();
                let body = json!({"action": action, "expected_seq": listed["seq"]});
                let mut answer = self.insist(seat as usize, "POST", &path, &body.to_string());
                actions.push(json!([answer["event"]["seq"], answer["event"]["hash"]]));
                game = answer["game"].take();
                self.shared.actions[self.number].fetch_add(1, SeqCst);
                // Leaves the machine to other tests too.
                thread::sleep(Duration::from_millis(5));
            }
        }
        ledger
    }

    /// Tries either node until one answers. A 503 is the only refusal that a fault may cause.
    fn insist(&mut self, seat: usize, method: &str, path: &str, body: &str) -> Value {
        self.requests += 1;
        let key = format!("Idempotency-Key: {}-{}", self.number, self.requests);
        let text = request(&format!("{method} {path}"), &self.tokens[seat], &[&key], body);
        if method == "POST" && self.shared.hanging_up.load(SeqCst) {
            self.hang_up(&text);
        }
        eventually("a node answers", || {
            let node = self.chooser.below(2) as usize;
            let kept = self.wires[node].take();
            let mut wire = kept.or_else(|| Wire::try_send(&self.addresses[node], "").ok())?;
            wire.try_more(&text).ok()?;
            let answer = wire.try_answer()?;
            self.wires[node] = Some(wire);
            if answer.status == 503 {
                assert!(answer.retry_after.is_some(), "{answer:?}");
                return None;
            }
            assert!(answer.status < 300, "{method} {path}: {answer:?}");
            Some(answer.body)
        })
    }

    fn hang_up(&mut self, text: &str) {
        let whole = self.chooser.below(3) > 0;
        let sent = if whole { text.len() } else { self.chooser.below(text.len() as u32) as usize };
        let _wire = Wire::try_send(&self.addresses[self.chooser.below(2) as usize], &text[..sent]);
        thread::sleep(Duration::from_micros(self.chooser.below(4000).into()));
    }
}
