//! Play on a Citus cluster, while it is made, grown and broken. `docs/citus.md` says how to run these.

use std::process::Stdio;

use serde_json::{Value, json};

use super::crowd::Crowd;
use super::stopped_clocks::{deadline, timed};
use crate::asynchronous::now;
use crate::harness::{Chooser, Database, Node, eventually, fogwood, succeed};
use crate::release::Upgraded;

fn two_nodes(database: &Database) -> [Node; 2] {
    [(); 2].map(|()| Node::builder().database_url(database.url()).start())
}

#[track_caller]
fn distribute(database: &Database, flags: &[&str]) -> String {
    succeed(
        fogwood()
            .args(["distribute", "--shards", "4", "--database-url", database.url()])
            .args(flags),
    )
}

fn count(database: &Database, rows: &str) -> Value {
    database.query(&format!("SELECT count(*) FROM {rows}"))[0]["count"].take()
}

#[track_caller]
fn assert_append_only(database: &Database) {
    for sql in ["UPDATE events SET seq = seq", "DELETE FROM events", "TRUNCATE events"] {
        let refusal = database.execute(sql).unwrap_err().to_string();
        assert!(refusal.contains("append-only"), "{sql}: {refusal}");
    }
}

#[test]
#[ignore = "needs Citus"]
fn play_goes_on_while_the_database_is_distributed_and_then_rebalanced_onto_a_new_worker() {
    let database = Database::new();
    database.install_citus(1);
    let nodes = two_nodes(&database);
    let mut crowd = Crowd::gather(&nodes, 1);
    crowd.add_league(&nodes, 1);
    distribute(&database, &[]);
    crowd.plays_on();
    database.add_worker(1);
    database.execute("SELECT rebalance_table_shards('games')").unwrap();
    crowd.plays_on();
    crowd.settle(&nodes, &database);
    assert_eq!(count(&database, "(SELECT DISTINCT groupid FROM pg_dist_placement) it"), 2);
    assert_append_only(&database);
    let on_each_shard =
        "run_command_on_shards('events', 'DELETE FROM %s') WHERE result LIKE '%append-only%'";
    assert_eq!(count(&database, on_each_shard), 4);
}

#[test]
#[ignore = "needs Citus"]
fn the_first_releases_database_is_distributed_whole_after_an_interruption() {
    let Upgraded { mut node, database, .. } = Upgraded::start();
    node.kill();
    database.install_citus(2);
    let tables = ["games", "events", "listings", "members", "jobs"];
    let before = database.snapshot(&tables);
    let plan = distribute(&database, &["--dry-run"]);
    assert!(plan.contains("Shards: 4") && plan.contains("events         by game_id"), "{plan}");

    // The first stops it before its commit, and the second before it has freed the coordinator's rows.
    for (lock, distributed) in
        [("LOCK jobs IN ROW EXCLUSIVE MODE", 0), ("LOCK events IN ACCESS SHARE MODE", 14)]
    {
        let held = database.hold(lock);
        let mut command = fogwood();
        command.args(["distribute", "--shards", "4", "--database-url", database.url()]);
        let mut running = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let waiting =
            "FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("it waits", || {
            database.query(&format!("SELECT pg_terminate_backend(pid) {waiting}")).pop()
        });
        assert_eq!(running.wait().unwrap().code(), Some(2));
        drop(held);
        assert_eq!(count(&database, "pg_dist_partition"), distributed);
    }
    assert!(distribute(&database, &[]).contains("To delete from the coordinator"));
    assert!(!distribute(&database, &[]).contains("To "));
    assert_eq!(database.snapshot(&tables), before);
    assert_eq!(database.query("SELECT pg_relation_size('events') AS bytes")[0]["bytes"], 0);
    assert_append_only(&database);
    node.restart();
    let audit = node.run(&["audit"]);
    assert!(audit.status.success(), "{audit:?}");
}

#[test]
#[ignore = "needs Citus"]
fn a_migration_applies_to_distributed_tables() {
    let mut node = Node::start();
    let table = timed(&node, 3600);
    table.players[0].post(&table.path("/resign"), json!({})).ok();
    node.kill();
    let before = node.database().snapshot(&["listings", "members"]);
    for undo in [
        "DROP TABLE shares, imports",
        "ALTER TABLE listings DROP ruleset, DROP seats, DROP created_at",
        "ALTER TABLE members DROP won, DROP private, DROP tally",
        "ALTER TYPE new_listing DROP ATTRIBUTE ruleset, DROP ATTRIBUTE seats, DROP ATTRIBUTE created_at",
        "ALTER TYPE new_member DROP ATTRIBUTE won, DROP ATTRIBUTE private, DROP ATTRIBUTE tally",
        "DELETE FROM _sqlx_migrations WHERE description = 'archive'",
    ] {
        node.database().execute(undo).unwrap();
    }
    node.restart();
    assert_eq!(node.database().snapshot(&["listings", "members"]), before);
    assert!(distribute(node.database(), &[]).contains("imports"));
    timed(&node, 3600).step(&mut Chooser::new(1)).unwrap();
}

#[test]
#[ignore = "needs Citus"]
fn moves_commit_on_their_own_worker_without_two_phases() {
    let node = Node::start();
    let database = node.database();
    let function = "SELECT pg_get_functiondef('append'::regproc) AS sql";
    let function = database.query(function)[0]["sql"].take();
    // The coordinator runs the function only if Citus has not handed it to a worker.
    let checked = "BEGIN ASSERT NOT citus_is_coordinator();";
    database.execute(&function.as_str().unwrap().replacen("BEGIN", checked, 1)).unwrap();
    let tables = [(); 12].map(|()| timed(&node, 3600));
    crate::harness::together(tables.len(), |number| {
        let mut chooser = Chooser::new(1);
        (0..5).for_each(|_| drop(tables[number].step(&mut chooser).unwrap()));
    });
    let two_phase =
        "run_command_on_workers('SELECT count(*) FROM pg_dist_transaction') WHERE result <> '0'";
    assert_eq!(count(database, two_phase), 0);
    assert_eq!(
        count(
            database,
            "(SELECT DISTINCT worker_of(id) FROM unnest(ARRAY(SELECT id FROM games)) id) it"
        ),
        2
    );
}

#[test]
#[ignore = "needs Citus"]
fn while_a_worker_is_down_only_its_games_wait_and_every_clock_is_credited() {
    let node = Node::start();
    let database = node.database();
    let on_worker = |group: u32| loop {
        let table = timed(&node, 8);
        let worker = format!(
            "SELECT WHERE worker_of('{}') = (SELECT groupid FROM pg_dist_node WHERE groupid > 0 ORDER BY nodeid OFFSET {group} LIMIT 1)",
            table.id
        );
        if !database.query(&worker).is_empty() {
            break table;
        }
    };
    let (lost, spared, idle) = (on_worker(0), on_worker(1), on_worker(1));
    let (player, action) = lost.next_move(&mut Chooser::new(1)).unwrap();
    let send = || player.with_key("move").post(&lost.path("/actions"), action.clone());
    let due = deadline(&idle);
    database.without_worker(0, || {
        spared.step(&mut Chooser::new(1)).unwrap();
        player.get(&lost.path("")).problem(503, "unavailable");
        player.get("/v1/games").problem(503, "unavailable");
        eventually("the deadlines have passed", || {
            send().problem(503, "unavailable");
            assert_eq!(idle.game()["status"], "playing");
            (now() > due + 1000).then_some(())
        });
    });
    eventually("the move is stored", || (send().status == 200).then_some(()));
    eventually("the time is given back", || (deadline(&idle) > due + 1000).then_some(()));
    assert_eq!(
        [lost, idle].map(|table| table.game()["status"].take()),
        [json!("playing"), json!("playing")]
    );
}

#[test]
#[ignore = "needs Citus"]
fn play_survives_the_loss_of_either_worker() {
    let database = Database::for_node();
    let nodes = two_nodes(&database);
    let mut crowd = Crowd::gather(&nodes, 2);
    crowd.add_league(&nodes, 2);
    for time in 0..6 {
        database.without_worker(time % 2, || {
            eventually("clocks stand still", || (nodes[0].metric("appends_up") == 0).then_some(()));
        });
        crowd.plays_on();
    }
    crowd.settle(&nodes, &database);
}
