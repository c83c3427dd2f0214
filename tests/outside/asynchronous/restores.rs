//! Streams that are open while the database goes back to a backup.

use serde_json::json;

use super::{assert_audit_passes, seq, settings};
use crate::harness::{Chooser, Node, Table};

#[test]
fn a_stream_ends_rather_than_skip_the_events_that_replace_those_it_sent() {
    // After the restore the log is first shorter than what was sent, and then as long.
    for lost in [3, 1] {
        let node = Node::start();
        let table = Table::seat(&node, settings("adventure_land", json!({})));
        let (ada, database, mut chooser) = (&table.players[0], node.database(), Chooser::new(1));
        database.execute("CREATE TABLE backup AS TABLE games").unwrap();
        let head = (0..lost).map(|_| seq(&table.step(&mut chooser).unwrap()["game"])).last();
        let mut game = ada.stream(&table.path("/stream"));
        let mut mine = ada.stream("/v1/me/stream?include=events");
        assert!(game.any(|message| message.id == head));
        assert_eq!(mine.next().unwrap().data["type"], "inbox");

        let restore = "DELETE FROM events WHERE seq > (SELECT seq FROM backup);
            DELETE FROM games; INSERT INTO games TABLE backup";
        database.tamper(restore);
        table.step(&mut chooser).unwrap();

        for (mut stream, reason) in [(game, "log_damaged"), (mine, "restarting")] {
            let last = stream.next().unwrap().data;
            assert_eq!(last["reason"], reason, "{last}");
            assert!(last["detail"].as_str().unwrap().contains("restored"));
        }
        assert_audit_passes(&table);
    }
}
