//! Nothing that was acknowledged is lost, nothing is stored twice and nobody is forfeited, whatever
//! breaks.
#![cfg(test)]

mod caller;
mod citus;
mod crowd;
mod league;
mod outages;
mod races;
mod rig;
mod standby;
mod stopped_clocks;

use std::env;

use self::crowd::Crowd;
use self::rig::{Fault, Rig};
use crate::harness::Chooser;

fn survives(fault: Fault, times: usize) {
    let mut rig = Rig::start();
    let crowd = Crowd::gather(&rig.nodes, fault as u64);
    (0..times).for_each(|time| rig.inflict(fault, time % 2, true, &crowd));
    crowd.settle(&rig.nodes, &rig.database);
}

#[test]
fn play_survives_kill_9_of_either_node() {
    survives(Fault::NodeKilled, 2);
}

#[test]
fn play_survives_a_rolling_restart() {
    survives(Fault::NodeStopped, 2);
}

#[test]
fn play_survives_a_postgres_crash() {
    survives(Fault::PostgresCrashed, 2);
}

#[test]
fn play_survives_cut_connections() {
    survives(Fault::ConnectionsCut, 4);
}

#[test]
fn play_survives_answers_that_are_lost_after_their_commit() {
    survives(Fault::AnswerLost, 4);
}

#[test]
fn play_survives_a_database_that_stops_answering() {
    survives(Fault::DatabaseStalled, 1);
}

#[test]
fn play_survives_connections_that_die_without_a_word() {
    survives(Fault::ConnectionsAbandoned, 1);
}

#[test]
fn play_survives_clients_that_hang_up() {
    survives(Fault::ClientsHangUp, 4);
}

#[test]
fn play_survives_a_full_disk() {
    survives(Fault::DiskFull, 1);
}

/// `docs/operations.md` gives the command for a long run.
#[test]
fn play_survives_a_seeded_mix_of_faults() {
    let setting =
        |name, default: u64| env::var(name).map_or(default, |text| text.parse().expect(name));
    let (seed, count) = (setting("FAULTS_SEED", 2), setting("FAULTS_COUNT", 6));
    let (mut rig, mut chooser) = (Rig::with_synchronous_standby(), Chooser::new(seed));
    let mut crowd = Crowd::gather(&rig.nodes, seed);
    crowd.add_league(&rig.nodes, seed);
    for number in 1..=count {
        let fault = Fault::ALL[chooser.below(Fault::ALL.len() as u32) as usize];
        println!("seed {seed}, fault {number} of {count}: {fault:?}");
        rig.inflict(fault, chooser.below(2) as usize, chooser.below(8) == 0, &crowd);
    }
    println!(
        "{} actions were acknowledged, and each is stored once",
        crowd.settle(&rig.nodes, &rig.database)
    );
}
