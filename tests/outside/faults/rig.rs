//! Two nodes on one Postgres, and the faults that can befall them.

use serde_json::Value;

use super::crowd::Crowd;
use crate::harness::{Database, Node, Postgres, Relay, eventually};

/// Found in the statement that stores an action, and in no other.
pub const AN_ACTION: &str = r#""acted""#;

/// While `full_disk` has a row, a new event gets the error that a full disk gives. Rows that are
/// updated in place, as the pulse is, still work.
const FULL_DISK: &str = "CREATE TABLE full_disk ();
    CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (TABLE full_disk) THEN
            RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full';
        END IF;
        RETURN NEW;
    END $$;
    CREATE TRIGGER full_disk BEFORE INSERT ON events FOR EACH ROW EXECUTE FUNCTION full_disk()";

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
    EventsLocked,
    DiskFull,
    StandbyStalled,
}

impl Fault {
    pub const ALL: [Self; 11] = [
        Self::NodeKilled,
        Self::NodeStopped,
        Self::PostgresCrashed,
        Self::ConnectionsCut,
        Self::AnswerLost,
        Self::DatabaseStalled,
        Self::ConnectionsAbandoned,
        Self::ClientsHangUp,
        Self::EventsLocked,
        Self::DiskFull,
        Self::StandbyStalled,
    ];
}

pub struct Rig {
    pub nodes: [Node; 2],
    pub relay: Relay,
    pub database: Database,
    pub postgres: Postgres,
    pub standby: Option<Postgres>,
}

impl Rig {
    pub fn start() -> Self {
        Self::build(&[], |_| None)
    }

    pub fn with_synchronous_standby() -> Self {
        let settings = ["synchronous_standby_names=*", "wal_keep_size=256MB"];
        Self::build(&settings, |postgres| Some(postgres.standby()))
    }

    fn build(settings: &[&str], standby: fn(&Postgres) -> Option<Postgres>) -> Self {
        // With this default, a crash loses commits unless the nodes insist on waiting for them.
        let mut postgres =
            Postgres::prepare(5432, &[&["synchronous_commit=off"], settings].concat());
        postgres.resume();
        let standby = standby(&postgres);
        let (database, relay) = (Database::on(&postgres), Relay::to(&postgres));
        let nodes = [(); 2].map(|()| Node::builder().database_url(&relay.url(&database)).start());
        database.execute(FULL_DISK).unwrap();
        Self { nodes, relay, database, postgres, standby }
    }

    /// Runs `meanwhile` under one of the faults that stop appends but not reads.
    pub fn without_appends(&mut self, fault: Fault, meanwhile: impl FnOnce(&mut Self)) {
        match fault {
            Fault::EventsLocked => {
                let _lock = self.database.hold("LOCK events IN SHARE MODE");
                meanwhile(self);
            }
            Fault::DiskFull => {
                self.database.execute("INSERT INTO full_disk DEFAULT VALUES").unwrap();
                meanwhile(self);
                self.database.execute("DELETE FROM full_disk").unwrap();
            }
            Fault::StandbyStalled => {
                self.standby.as_mut().unwrap().crash();
                meanwhile(self);
                self.standby.as_mut().unwrap().resume();
            }
            other => panic!("{other:?} stops reads too"),
        }
    }

    /// Returns once the fault is over and play has gone on. `victim` is a node, for faults of one.
    /// A `long` fault that stops appends lasts until every clock would have run out.
    pub fn inflict(&mut self, fault: Fault, victim: usize, long: bool, crowd: &Crowd) {
        match fault {
            Fault::EventsLocked | Fault::DiskFull | Fault::StandbyStalled => {
                self.without_appends(fault, |rig| {
                    let is_unready = |node: &Node| node.anonymous().get("/readyz").status == 503;
                    eventually("a node notices", || rig.nodes.iter().find(|node| is_unready(node)));
                    if long {
                        std::thread::sleep(Crowd::TURN);
                    }
                });
            }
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
        audit(&self.nodes, &self.database);
    }
}

/// `fogwood audit` passes, and no node has logged a fault of its own.
pub fn audit(nodes: &[Node; 2], database: &Database) {
    let output = nodes[0].run(&["audit", "--json"]);
    assert!(output.status.success(), "{output:?}");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["events"], database.query("SELECT count(*) FROM events")[0]["count"]);
    for log in nodes.iter().map(Node::stderr) {
        let signs = ["panicked", "internal fault", "damaged"];
        assert_eq!(log.lines().find(|line| signs.iter().any(|sign| line.contains(sign))), None);
    }
}
