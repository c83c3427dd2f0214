//! Lets time pass for one game, by moving all that it has stored into the past.

use fogwood_engine::{Entry, Game, Hash, Seed, Timestamp};
use serde_json::{Value, json};

use crate::asynchronous::millis;
use crate::harness::{Node, Table};

/// Writes the log as it would be if it had all happened `seconds` earlier. The hashes cover the
/// times, so the engine makes them again.
pub fn backdate(node: &Node, table: &Table, seconds: i64) {
    let (database, id) = (node.database(), &table.id);
    let earlier = |time: &Value| Timestamp::from_millis(millis(time) - seconds * 1000);
    let sql = format!(
        "SELECT encode(seed, 'hex') AS seed, side_state::json FROM games WHERE id = '{id}'"
    );
    let mut row = database.query(&sql).remove(0);
    let seed = Seed::from_bytes(serde_json::from_value::<Hash>(row["seed"].take()).unwrap().0);

    let (mut game, mut sql) = (None::<Game>, String::new());
    for stored in
        database.query(&format!("SELECT at, entry FROM events WHERE game_id = '{id}' ORDER BY seq"))
    {
        let (at, title) = (earlier(&stored["at"]), game.as_ref().map(|it| it.settings().title));
        let entry = Entry::read(title, stored["entry"].as_object().unwrap().clone()).unwrap();
        match &mut game {
            Some(game) => drop(game.fold(at, entry).unwrap()),
            None => game = Some(Game::begin(seed, at, entry).unwrap().0),
        }
        let (seq, hash) = game.as_ref().map(|game| (game.seq(), game.hash())).unwrap();
        sql += &format!(
            "UPDATE events SET at = '{at}', hash = '\\x{hash}' WHERE game_id = '{id}' AND seq = {seq};
             UPDATE games SET hash = '\\x{hash}' WHERE id = '{id}';"
        );
    }
    let side_state = &mut row["side_state"];
    if let Some(players) = side_state.get_mut("players").and_then(Value::as_object_mut) {
        for time in players.values_mut().map(|it| &mut it["nudged_at"]).filter(|it| !it.is_null()) {
            *time = json!(earlier(time));
        }
        sql += &format!("UPDATE games SET side_state = '{side_state}' WHERE id = '{id}'");
    }
    database.tamper(&sql);
    let rebuild = node.run(&["rebuild", id]);
    assert!(rebuild.status.success(), "{rebuild:?}");
}
