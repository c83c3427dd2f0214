//! A node of the release cannot run on today's schema, so the migration waits for it to be stopped.

use super::frozen;
use crate::harness::{Database, Node, eventually};

#[test]
fn the_migration_changes_nothing_while_a_node_of_the_release_is_connected() {
    let database = Database::new();
    database.execute(&frozen("database.sql")).unwrap();
    let before = database.snapshot(&["epoch", "games", "deliveries", "_sqlx_migrations"]);
    let start = || Node::builder().database_url(database.url()).try_start();

    let old_node = database.hold("SET application_name = 'fogwood'");
    let refusal = start().err().expect("the node refuses to start");
    assert_eq!(refusal.code, Some(2));
    assert!(refusal.stderr.contains("stop those nodes"), "{refusal:?}");
    assert_eq!(database.snapshot(&["epoch", "games", "deliveries", "_sqlx_migrations"]), before);

    drop(old_node);
    let node = eventually("Postgres sees the old node leave", || start().ok());
    node.anonymous().get("/v1/games").ok();
}
