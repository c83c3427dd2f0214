//! Three players who each learn of their turn in another way, on two nodes that each go down.

use std::thread;

use serde_json::{Value, json};

use super::receiver::{ALLOW_PRIVATE, Hook, node_with_webhooks};
use super::{assert_audit_passes, events, game_when, seq};
use crate::harness::{Chooser, Client, Node, Table, eventually};

/// A player who asks again whenever their node is away.
struct Player<'a> {
    client: Client,
    table: &'a Table,
    chooser: Chooser,
    /// The hash of each action that was acknowledged.
    played: Vec<Value>,
}

impl Player<'_> {
    fn list(&self, wait: u32) -> Value {
        let path = self.table.path(&format!("/actions?wait={wait}"));
        insist(&self.client, "GET", &path, "")
    }

    /// Takes one of the `listed` actions, if there is any.
    fn act(&mut self, listed: &Value) -> bool {
        let Some(action) = self.chooser.choose(listed) else { return false };
        let body = json!({"action": action, "expected_seq": listed["seq"]}).to_string();
        let client = self.client.with_key(&self.played.len().to_string());
        let mut answer = insist(&client, "POST", &self.table.path("/actions"), &body);
        self.played.push(answer["event"]["hash"].take());
        true
    }

    fn take_turn(&mut self) {
        while self.act(&self.list(0)) {}
    }

    /// Gives the hash of each event heard.
    fn by_stream(&mut self) -> Vec<Value> {
        let mut heard = Vec::new();
        loop {
            let last = heard.len().checked_sub(1).map_or(String::new(), |seq| seq.to_string());
            let client = self.client.with_header("last-event-id", &last);
            let path = self.table.path("/stream");
            let stream = eventually("the stream opens", || client.try_stream(&path).ok());
            let until = heard.len() + 40;
            for mut message in stream {
                if message.data["reason"] == "game_over" {
                    return heard;
                }
                if message.id.is_some() {
                    heard.push(message.data["hash"].take());
                    self.take_turn();
                }
                // A test's stream must not stay open for long.
                if heard.len() == until && self.list(0)["status"] == "playing" {
                    break;
                }
            }
        }
    }

    fn by_long_polls(&mut self) {
        loop {
            let listed = self.list(120);
            if !self.act(&listed) && listed["status"] == "finished" {
                return;
            }
        }
    }

    fn by_webhook(&mut self, hook: &Hook) {
        while hook.next().body["type"] != "game_over" {
            self.take_turn();
        }
    }
}

fn insist(client: &Client, method: &str, path: &str, body: &str) -> Value {
    let attempt = || client.try_send(method, path, body).ok().filter(|reply| reply.status != 503);
    eventually("the node answers", attempt).ok()
}

fn play_through_restarts(title: &str) {
    let mut first = node_with_webhooks();
    let mut second =
        Node::builder().database_url(first.database().url()).flags(&ALLOW_PRIVATE).start();
    let people = [first.register("Stream"), second.register("Polls"), second.register("Hooks")];
    let hook = Hook::add(&people[2]);
    let table = Table::of(people.to_vec(), json!({"title": title, "seats": 3}));
    let mut players = people.map(|client| Player {
        client,
        table: &table,
        chooser: Chooser::new(1),
        played: vec![],
    });

    let heard = thread::scope(|scope| {
        let [streamer, poller, hooked] = &mut players;
        let heard = scope.spawn(|| streamer.by_stream());
        scope.spawn(|| poller.by_long_polls());
        scope.spawn(move || hooked.by_webhook(&hook));

        game_when(&table, "the game is under way", |game| seq(game) >= 12);
        first.restart();
        let reached = seq(&table.game());
        game_when(&table, "the game goes on", |game| seq(game) >= reached + 12);
        second.kill();
        assert_eq!(table.game()["status"], "playing");
        second.restart();
        heard.join().unwrap()
    });

    let (over, log) = (table.game(), events(&table));
    assert_eq!(over["status"], "finished");
    assert_eq!(heard, log.iter().map(|event| event["hash"].clone()).collect::<Vec<_>>());
    for (seat, player) in players.iter().enumerate() {
        let own = log.iter().filter(|event| event["type"] == "acted" && event["seat"] == seat);
        assert_eq!(player.played, own.map(|event| event["hash"].clone()).collect::<Vec<_>>());
    }
    assert_audit_passes(&table);
}

#[test]
fn dragonwood_is_played_by_stream_long_polls_and_webhooks_through_a_restart_of_each_node() {
    play_through_restarts("dragonwood");
}

#[test]
fn adventure_land_is_played_by_stream_long_polls_and_webhooks_through_a_restart_of_each_node() {
    play_through_restarts("adventure_land");
}
