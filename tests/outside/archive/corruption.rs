//! Pages of the database's files that Postgres cannot read.

use std::fs::File;
use std::os::unix::fs::FileExt;

use serde_json::{Value, json};

use super::{finished, printed, report};
use crate::harness::{Database, Node, Postgres, Table};

/// A server that has stopped, and its games, which fill more than one page of `events`.
struct Archive {
    node: Node,
    database: Database,
    postgres: Postgres,
    /// Rising. The first is open, and the others have finished.
    ids: Vec<String>,
}

impl Archive {
    fn new() -> Self {
        let postgres = Postgres::start();
        let database = Database::on(&postgres);
        let mut node = Node::builder().database_url(database.url()).start();
        let open = Table::of(vec![node.register("Ada")], json!({"title": "dragonwood"}));
        let ids = [open.id].into_iter().chain((0..8).map(|_| finished(&node).id)).collect();
        node.kill();
        Self { node, database, postgres, ids }
    }

    /// Overwrites the first page of a table or an index.
    fn corrupt(&mut self, relation: &str) {
        let path = self.database.query(&format!("SELECT pg_relation_filepath('{relation}') path"));
        self.database.execute("CHECKPOINT").unwrap();
        self.postgres.crash();
        let path = self.postgres.dir().join(path[0]["path"].as_str().unwrap());
        File::options().write(true).open(path).unwrap().write_all_at(&[0xAB; 8192], 0).unwrap();
        self.postgres.resume();
    }

    /// The games that `audit` or `rebuild` names as unreadable, each with its cause.
    #[track_caller]
    fn unreadable(&self, command: &str) -> Vec<String> {
        let report = report(&self.node, command, 1);
        assert_eq!((&report["games"], &report["damaged"]), (&json!(self.ids.len()), &json!([])));
        let id = |game: &Value| {
            assert!(game["cause"].as_str().unwrap().contains("invalid page"), "{game}");
            game["id"].as_str().unwrap().to_owned()
        };
        report["unreadable"].as_array().unwrap().iter().map(id).collect()
    }
}

#[test]
fn the_commands_name_the_games_on_a_corrupt_page_and_go_on() {
    let mut archive = Archive::new();
    let sql = "SELECT DISTINCT game_id FROM events WHERE ctid < '(1,0)' ORDER BY 1";
    let rows = archive.database.query(sql);
    let lost: Vec<_> = rows.iter().map(|row| row["game_id"].as_str().unwrap()).collect();
    assert!((2..archive.ids.len()).contains(&lost.len()));
    archive.corrupt("events");

    assert_eq!(archive.unreadable("audit"), lost);
    assert_eq!(archive.unreadable("rebuild"), lost);
    let text = printed(archive.node.run(&["audit"]), 1).0;
    assert!(text.starts_with(&format!("{}: UNREADABLE: ", lost[0])), "{text}");
    assert!(text.ends_with(&format!("{} damaged, 0 stale.\n", lost.len())), "{text}");
    let (out, err) = printed(archive.node.run(&["export", "--all"]), 1);
    assert!(err.contains("invalid page"), "{err}");
    for id in &archive.ids {
        let is_lost = lost.contains(&id.as_str());
        assert_eq!((err.contains(id), out.contains(id)), (is_lost, !is_lost), "{err}");
    }

    let said = printed(archive.node.run(&["abort", &archive.ids[0]]), 0).0;
    assert!(said.contains("listed as aborted") && said.contains("invalid page"), "{said}");
}

#[test]
fn games_are_named_even_if_the_indexes_that_list_them_are_corrupt() {
    let mut archive = Archive::new();
    for index in ["games_pkey", "events_pkey"] {
        archive.corrupt(index);
        assert_eq!(archive.unreadable("audit"), archive.ids, "{index}");
    }
    archive.corrupt("listings_pkey");
    archive.corrupt("listings");
    assert!(printed(archive.node.run(&["audit"]), 2).1.contains("invalid page"));
}

#[test]
fn a_corrupt_listing_costs_no_export_and_is_mended_as_the_manual_says() {
    let mut archive = Archive::new();
    archive.corrupt("listings");
    assert!(archive.unreadable("audit").contains(&archive.ids[0]));
    assert_eq!(printed(archive.node.run(&["export", "--all"]), 0).0.lines().count(), 8);
    archive.database.execute("TRUNCATE listings, members").unwrap();
    report(&archive.node, "rebuild", 0);
    report(&archive.node, "audit", 0);
}
