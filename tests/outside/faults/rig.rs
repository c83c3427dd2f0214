//! Two nodes on one Postgres, and the faults that can befall them.

use serde_json::Value;

use super::crowd::Crowd;
use crate::harness::{Database, Node, Postgres, Relay, eventually};

/// Found in the statement that stores an action, and in no other.
pub const AN_ACTION: &str = r#""acted""#;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    NodeKilled,
    NodeStopped,
    PostgresCrashed,
    ConnectionsCut,
    AnswerLost,
    DatabaseStalled,
    ConnectionsAbandoned,
    ClientsHangUp,
}

impl Fault {
    pub const ALL: [Self; 8] = [
        Self::NodeKilled,
        Self::NodeStopped,
        Self::PostgresCrashed,
        Self::ConnectionsCut,
        Self::AnswerLost,
        Self::DatabaseStalled,
        Self::ConnectionsAbandoned,
        Self::ClientsHangUp,
    ];
}

pub struct Rig {
    pub nodes: [Node; 2],
    pub relay: Relay,
    pub database: Database,
    pub postgres: Postgres,
}

impl Rig {
    pub fn start() -> Self {
        // With this default, a crash loses commits unless the nodes insist on waiting for them.
        let mut postgres = Postgres::prepare(5432, &["synchronous_commit=off"]);
        postgres.resume();
        let (database, relay) = (Database::on(&postgres), Relay::to(&postgres));
        let nodes = [(); 2].map(|()| Node::builder().database_url(&relay.url(&database)).start());
        Self { nodes, relay, database, postgres }
    }

    /// Returns once the fault is over and play has gone on. `victim` is a node, for faults of one.
    pub fn inflict(&mut self, fault: Fault, victim: usize, crowd: &Crowd) {
        match fault {
            Fault::NodeKilled => {
                self.nodes[victim].kill();
                crowd.plays_on();
                self.nodes[victim].restart();
            }
            Fault::NodeStopped => {
                assert_eq!(self.nodes[victim].terminate().code(), Some(0));
                self.nodes[victim].restart();
            }
            Fault::PostgresCrashed => {
                self.postgres.crash();
                self.await_readiness(503);
                self.postgres.resume();
            }
            Fault::ConnectionsCut => self.relay.cut(),
            Fault::AnswerLost => {
                let before = self.relay.lost_answers();
                self.relay.lose_answer_to(AN_ACTION);
                eventually("an answer is lost", || {
                    (self.relay.lost_answers() > before).then_some(())
                });
            }
            Fault::DatabaseStalled => {
                self.relay.stall();
                self.nodes[victim].anonymous().get("/readyz").problem(503, "unavailable");
                self.relay.resume();
            }
            Fault::ConnectionsAbandoned => self.relay.abandon(),
            Fault::ClientsHangUp => crowd.hang_up_for_a_while(),
        }
        self.await_readiness(200);
        crowd.plays_on();
    }

    pub fn await_readiness(&self, status: u16) {
        for node in &self.nodes {
            let is_there = || node.anonymous().get("/readyz").status == status;
            eventually(&format!("/readyz gives {status}"), || is_there().then_some(()));
        }
    }

    /// Every log folds, every listing agrees with its log, and neither node met a fault of its own.
    pub fn audit(&self) {
        let output = self.nodes[0].run(&["audit", "--json"]);
        assert!(output.status.success(), "{output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            report["events"],
            self.database.query("SELECT count(*) FROM events")[0]["count"]
        );
        for log in self.nodes.iter().map(Node::stderr) {
            let signs = ["panicked", "internal fault", "damaged"];
            assert_eq!(log.lines().find(|line| signs.iter().any(|sign| line.contains(sign))), None);
        }
    }
}
