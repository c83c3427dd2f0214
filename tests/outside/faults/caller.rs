//! A client that calls either node, and retries each request with its key.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::harness::wire::{Wire, request};
use crate::harness::{Chooser, Node, eventually};

pub struct Caller {
    /// Keeps its keys apart from those of other callers.
    pub number: usize,
    pub chooser: Chooser,
    tokens: Vec<String>,
    addresses: [String; 2],
    /// The connection to each node, while it lasts.
    wires: [Option<Wire>; 2],
    requests: usize,
    hanging_up: Arc<AtomicBool>,
}

impl Caller {
    pub fn new(
        nodes: &[Node; 2],
        number: usize,
        seed: u64,
        tokens: &[String],
        hanging_up: &Arc<AtomicBool>,
    ) -> Self {
        Self {
            number,
            chooser: Chooser::new(seed.wrapping_mul(16).wrapping_add(number as u64)),
            tokens: tokens.to_vec(),
            addresses: nodes.each_ref().map(|node| node.address().to_owned()),
            wires: [None, None],
            requests: 0,
            hanging_up: Arc::clone(hanging_up),
        }
    }

    /// Tries either node until one answers. A 503 is the only refusal that a fault may cause.
    pub fn insist(&mut self, player: usize, method: &str, path: &str, body: &str) -> Value {
        self.requests += 1;
        let key = format!("Idempotency-Key: {}-{}", self.number, self.requests);
        let text = request(&format!("{method} {path}"), &self.tokens[player], &[&key], body);
        if method == "POST" && self.hanging_up.load(SeqCst) {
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
