//! The schema keeps to the rules by which its tables can be distributed, and a node keeps to its
//! part. These need no Citus.
#![cfg(test)]

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Chooser, Node, Table, eventually, together};

/// Each owner, the column that names it, and its tables. A table that owns itself makes something
/// unique across the other owners.
const OWNERS: &[(&str, &str, &[&str])] = &[
    ("game", "id", &["games"]),
    ("game", "subject", &["jobs"]),
    (
        "game",
        "game_id",
        &["events", "listings", "members", "stalls", "shares", "imports", "reviews"],
    ),
    ("game", "game_id", &["talks", "messages", "messages_read"]),
    ("player", "id", &["players"]),
    ("player", "player_id", &["passwords", "apps", "blocks", "presence", "holidays"]),
    ("player", "player_id", &["channels", "deliveries", "held_notices", "mail_links"]),
    ("tournament", "id", &["tournaments"]),
    ("tournament", "tournament_id", &["entrants", "pairings"]),
    ("title", "title", &["ratings", "rating_changes", "rating_counts"]),
    ("itself", "key_digest", &["creation_keys", "tournament_keys"]),
    ("itself", "rematch_of", &["rematches"]),
    ("itself", "handle", &["handles"]),
    ("itself", "digest", &["tokens", "grants"]),
    ("itself", "subject", &["guesses", "mail_allowances"]),
    ("itself", "receiver", &["receiver_pauses"]),
];

/// These do not grow with games or players.
const SMALL: &[&str] = &["_sqlx_migrations", "downtime", "pulse", "push_key", "signing_keys"];

const OURS: &str = "relnamespace = 'public'::regnamespace";

fn owners() -> BTreeMap<&'static str, (&'static str, &'static str)> {
    let each = |&(owner, key, tables): &(_, _, &'static [_])| {
        tables.iter().map(move |&it| (it, (owner, key)))
    };
    OWNERS.iter().flat_map(each).collect()
}

fn text(json: &Value) -> &str {
    json.as_str().unwrap()
}

#[test]
fn every_table_has_an_owner_whose_id_leads_its_unique_indexes_and_foreign_keys() {
    let node = Node::builder().undistributed().start();
    let database = node.database();
    let owners = owners();
    let tables = database
        .query(&format!("SELECT relname FROM pg_class WHERE {OURS} AND relkind = 'r' ORDER BY 1"));
    let mut listed = Vec::from_iter(owners.keys().chain(SMALL).copied());
    listed.sort_unstable();
    assert_eq!(Vec::from_iter(tables.iter().map(|it| text(&it["relname"]))), listed);

    let indexes = database.query(&format!(
        "SELECT relname, pg_get_indexdef(indexrelid, 1, true) AS first
         FROM pg_index JOIN pg_class ON oid = indrelid WHERE {OURS} AND indisunique"
    ));
    assert!(
        indexes.len() >= tables.len(),
        "a table without a key cannot be moved while it is written"
    );
    for index in indexes.iter().filter(|it| !SMALL.contains(&text(&it["relname"]))) {
        assert_eq!(index["first"], owners[text(&index["relname"])].1, "{index}");
    }

    let keys = database.query(
        "SELECT conrelid::regclass AS child, confrelid::regclass AS parent, own.attname AS own, other.attname AS other
         FROM pg_constraint
         JOIN pg_attribute own ON (own.attrelid, own.attnum) = (conrelid, conkey[1])
         JOIN pg_attribute other ON (other.attrelid, other.attnum) = (confrelid, confkey[1])
         WHERE contype = 'f' AND connamespace = 'public'::regnamespace",
    );
    assert!(!keys.is_empty());
    for key in keys {
        let [child, parent] = ["child", "parent"].map(|end| owners[text(&key[end])]);
        assert!(child.0 == parent.0 && child.0 != "itself", "{key}");
        assert_eq!([text(&key["own"]), text(&key["other"])], [child.1, parent.1], "{key}");
    }

    let distribute = include_str!("../../api/src/db/distribute.rs");
    for (table, (_, key)) in owners.iter().filter(|(_, (owner, _))| *owner == "game") {
        assert!(
            distribute.contains(&format!("({table:?}, {key:?})")),
            "`distribute` leaves out {table}"
        );
    }
}

#[test]
fn there_is_no_sequence_and_no_trigger_but_the_logs_guard() {
    let node = Node::builder().undistributed().start();
    let database = node.database();
    assert!(
        database
            .query(&format!("SELECT relname FROM pg_class WHERE {OURS} AND relkind = 'S'"))
            .is_empty()
    );
    let triggers = database.query("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal");
    assert_eq!(triggers, [json!({"tgname": "events_are_append_only"})]);
}

#[test]
fn appends_share_a_commit_only_with_those_for_the_same_worker() {
    let node = Node::builder().undistributed().start();
    let database = node.database();
    database
        .execute(
            "CREATE TABLE asked (game uuid);
             CREATE OR REPLACE FUNCTION worker_of(game uuid) RETURNS integer LANGUAGE sql AS
                 'INSERT INTO asked VALUES (game) RETURNING get_byte(uuid_send(game), 15) % 2'",
        )
        .unwrap();
    // A slow commit lets the others queue up behind it.
    database.set_trigger("AFTER UPDATE ON games", "PERFORM pg_sleep(0.02)");
    eventually("the node has noticed", || database.query("SELECT FROM asked OFFSET 1").pop());
    together(16, |_| {
        let (table, mut chooser) =
            (Table::seat(&node, json!({"title": "dragonwood"})), Chooser::new(1));
        (0..3).for_each(|_| drop(table.step(&mut chooser).unwrap()));
    });
    let commits = database.query(
        "SELECT max(games) > 1 AS shared, max(workers) AS workers FROM (
             SELECT count(DISTINCT game_id) AS games, count(DISTINCT worker_of(game_id)) AS workers
             FROM events GROUP BY xmin::text) commit",
    );
    assert_eq!(commits, [json!({"shared": true, "workers": 1})]);
}

#[test]
fn distribute_says_what_a_plain_postgres_lacks() {
    let node = Node::builder().undistributed().start();
    let refusal = node.run(&["distribute"]);
    assert_eq!(refusal.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&refusal.stderr).contains("CREATE EXTENSION citus"),
        "{refusal:?}"
    );
}
