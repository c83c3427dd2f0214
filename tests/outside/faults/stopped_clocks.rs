//! A clock counts only the time in which a move could have been stored.

use serde_json::{Value, json};

use super::rig::{Fault, Rig};
use crate::asynchronous::{millis, now};
use crate::harness::{Chooser, Client, Node, Table, eventually};

pub(super) fn timed(node: &Node, seconds: u32) -> Table {
    let clock = json!({"turn_seconds": seconds, "on_timeout": "forfeit"});
    Table::seat(node, json!({"title": "dragonwood", "clock": clock}))
}

pub(super) fn deadline(table: &Table) -> i64 {
    millis(&table.game()["deadlines"][0]["at"])
}

/// A player's next move in a game whose clock is short.
struct Retrier {
    table: Table,
    player: Client,
    body: Value,
    deadline: i64,
}

impl Retrier {
    fn new(node: &Node) -> Self {
        let table = timed(node, 8);
        let (player, body) = table.next_move(&mut Chooser::new(1)).unwrap();
        Self { player: player.with_key("move"), body, deadline: deadline(&table), table }
    }

    fn send(&self) -> u16 {
        self.player.post(&self.table.path("/actions"), self.body.clone()).status
    }

    fn fails_until_after_the_deadline(&self, status: u16) {
        eventually("the deadline has passed", || {
            assert_eq!(self.send(), status);
            (now() > self.deadline + 1000).then_some(())
        });
    }

    /// The move comes only after the clocks' workers have had their chance, as `witness` shows.
    fn succeeds(&self, node: &Node) {
        let witness = timed(node, 1);
        witness.players[0].stream(&witness.path("/stream")).for_each(drop);
        assert_eq!(self.send(), 200);
    }
}

/// Only the first node is sent the move, so the second must stop its pulse on that one's word.
fn time_is_given_back(mut rig: Rig, fault: Fault, cause: &str) {
    let (month, retrier) = (timed(&rig.nodes[0], 30 * 86_400), Retrier::new(&rig.nodes[0]));
    let before = deadline(&month);
    rig.without_appends(fault, |rig| {
        retrier.fails_until_after_the_deadline(503);
        let node = &rig.nodes[0];
        node.anonymous().get("/readyz").problem(503, "unavailable");
        assert_eq!(node.metric("appends_up"), 0);
        let says_why = |line: &str| line.contains("moves cannot be stored") && line.contains(cause);
        eventually("the log says why", || node.stderr().lines().any(says_why).then_some(()));
        assert!(!node.stderr().contains("moves can be stored again"));
    });
    rig.await_readiness(200);
    retrier.succeeds(&rig.nodes[0]);
    assert!(deadline(&month) > before + 1000);
    rig.audit();
}

#[test]
fn clocks_stand_still_while_the_log_is_locked() {
    time_is_given_back(Rig::start(), Fault::EventsLocked, "lock timeout");
}

#[test]
fn clocks_stand_still_while_the_disk_is_full() {
    time_is_given_back(Rig::start(), Fault::DiskFull, "No space left on device");
}

#[test]
fn clocks_stand_still_while_the_standby_is_stalled() {
    time_is_given_back(Rig::with_synchronous_standby(), Fault::StandbyStalled, "standby");
}

#[test]
fn a_game_whose_row_is_locked_gets_its_time_back_and_the_node_stays_ready() {
    let node = Node::start();
    let retrier = Retrier::new(&node);
    let sql = format!("SELECT FROM games WHERE id = '{}' FOR UPDATE", retrier.table.id);
    let lock = node.database().hold(&sql);
    retrier.fails_until_after_the_deadline(503);
    node.anonymous().get("/readyz").ok();
    drop(lock);
    retrier.succeeds(&node);
}

#[test]
fn a_game_gets_back_the_time_in_which_it_was_damaged() {
    let node = Node::start();
    let retrier = Retrier::new(&node);
    let audit_after = |shift: &str| {
        let shift = format!(
            "UPDATE events SET at = timezone('UTC', timezone('UTC', at) + interval '{shift}') WHERE seq = 1"
        );
        node.database().tamper(&shift);
        retrier.player.get(&retrier.table.path("/audit")).ok()["ok"].take()
    };
    assert_eq!(audit_after("1 s"), false);
    retrier.fails_until_after_the_deadline(409);
    assert_eq!(audit_after("-1 s"), true);
    retrier.succeeds(&node);
}

#[test]
fn a_pulse_from_the_future_freezes_no_clock() {
    let node = Node::start();
    let future = "now() + interval '1 day'";
    node.database()
        .execute(&format!("UPDATE pulse SET at = {future}, refused_at = {future}"))
        .unwrap();
    let table = timed(&node, 1);
    table.players[0].stream(&table.path("/stream")).for_each(drop);
    let game = table.game();
    assert_eq!(game["won_by"]["reason"], "time");
    assert!(millis(&game["updated_at"]) <= now());
}

/// The trigger's row is hidden from the beat, as that of another node would be if the beat had waited
/// for it. No later beat succeeds, to learn of it then.
#[test]
fn a_node_learns_of_downtime_that_another_notes_while_it_pulses() {
    let node = Node::start();
    let table = timed(&node, 3600);
    let before = deadline(&table);
    node.database().execute("CREATE TABLE noted (at timestamptz)").unwrap();
    node.database().set_trigger(
        "BEFORE UPDATE ON pulse FOR EACH ROW",
        "IF EXISTS (SELECT FROM noted) THEN RAISE 'no more beats'; END IF;
         IF OLD.at > (SELECT updated_at FROM games) THEN
             INSERT INTO noted VALUES (NEW.at);
             INSERT INTO downtime VALUES (OLD.at, NEW.at - interval '1 ms');
         END IF",
    );
    eventually("the time is given back", || (deadline(&table) > before).then_some(()));
}
