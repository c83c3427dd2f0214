//! The filters of a large archive: what they find, and how many rows they read to find it.

use serde_json::{Value, json};

use super::{each, open, people};
use crate::harness::{Client, Node, eventually};

const GAMES: u64 = 10_000;

/// Each filter on a listing's own columns, as a query and as SQL.
const FILTERS: [(&str, &str); 13] = [
    ("", "true"),
    ("title=adventure_land", "title = 'adventure_land'"),
    ("title=dragonwood", "title = 'dragonwood'"),
    ("status=open", "status = 'open'"),
    ("status=aborted", "status = 'aborted'"),
    ("status=finished", "status = 'finished'"),
    ("status=finished&title=adventure_land", "status = 'finished' AND title = 'adventure_land'"),
    ("ruleset=rulebook", "ruleset = 'rulebook'"),
    ("seats=3", "seats = 3"),
    ("until=2020-01-20", "created_at < '2020-01-21T00:00Z'"),
    ("since=2021-02-01T05:00:00Z", "created_at >= '2021-02-01T05:00Z'"),
    (
        "since=2020-03-01&until=2020-03-02",
        "created_at BETWEEN '2020-03-01T00:00Z' AND '2020-03-02T23:30Z'",
    ),
    ("seats=2&ruleset=house", "seats = 2 AND ruleset = 'house'"),
];

/// Those that a list takes. The inbox has only the first seven.
fn filters_of(path: &str) -> &'static [(&'static str, &'static str)] {
    if path.starts_with("me/") { &FILTERS[..7] } else { &FILTERS }
}

/// The id of one of the players of `archive.sql`.
fn id(player: u32) -> String {
    format!("f0000000-0000-0000-0000-{player:012x}")
}

/// Fills the archive. Gives clients for a player with most of its games, and for one with few.
fn archive(node: &Node) -> [Client; 2] {
    let [mut busy, mut casual] = people(node);
    open(&busy, json!({}));
    let sql = include_str!("archive.sql").replace("$games", &GAMES.to_string());
    node.database().execute(&sql).unwrap();
    for (client, player) in [(&mut busy, id(0)), (&mut casual, id(5))] {
        let sql = format!(
            "INSERT INTO players (id, name) VALUES ('{player}', 'Archived');
             UPDATE tokens SET player_id = '{player}' WHERE player_id = '{}'",
            client.id
        );
        node.database().execute(&sql).unwrap();
        eventually("the token is theirs", || {
            (client.get("/v1/me").ok()["id"] == player).then_some(())
        });
        client.id = player;
    }
    [busy, casual]
}

/// How many rows of the lobby's tables Postgres has read. A session reports its reads as it ends.
fn rows_read(node: &mut Node) -> u64 {
    node.kill();
    let others = "SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
    eventually("the node's sessions end", || {
        node.database().query(others).is_empty().then_some(())
    });
    let read = node.database().query(
        "SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname = ANY (names))
             + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = ANY (names)) AS rows
         FROM CAST('{listings,members,games}' AS name[]) names",
    );
    node.restart();
    read[0]["rows"].as_u64().unwrap()
}

#[test]
fn pages_hold_exactly_the_games_that_a_plain_search_finds() {
    let node = Node::start();
    let ([busy, casual], nobody) = (archive(&node), node.anonymous());
    let member = |player: u32, role: &str| {
        format!(
            "game_id IN (SELECT game_id FROM members WHERE player_id = '{}' AND {role})",
            id(player)
        )
    };
    let visible = |viewer: u32| format!("(public OR {})", member(viewer, "true"));
    let (seated, hosted) = (member(6, "seat IS NOT NULL"), member(5, "hosts"));
    for (viewer, path, condition) in [
        (&nobody, "games?".to_owned(), "public".to_owned()),
        (&busy, "games?".to_owned(), visible(0)),
        (&casual, "games?".to_owned(), visible(5)),
        (&casual, format!("games?player={}&", id(6)), format!("{} AND {seated}", visible(5))),
        (&nobody, format!("games?host={}&", id(5)), format!("public AND {hosted}")),
        (&nobody, format!("games?winner={}&", id(6)), format!("public AND {}", member(6, "won"))),
        (
            &casual,
            format!("games?opponent={}&", id(6)),
            format!("{} AND {seated}", member(5, "true")),
        ),
        (&busy, "me/games?".to_owned(), member(0, "true")),
        (&casual, "me/games?".to_owned(), member(5, "true")),
    ] {
        for (query, filter) in filters_of(&path) {
            let plain = format!(
                "SELECT game_id FROM listings WHERE {condition} AND {filter} ORDER BY 1 DESC LIMIT 10"
            );
            let plain = Value::from(node.database().query(&plain));
            let path = format!("/v1/{path}limit=5&{query}");
            let mut page = viewer.get(&path).ok();
            let mut games = page["games"].as_array().unwrap().clone();
            if let Some(cursor) = page["next_cursor"].as_str() {
                page = viewer.get(&format!("{path}&cursor={cursor}")).ok();
                games.extend_from_slice(page["games"].as_array().unwrap());
            }
            assert_eq!(each(&games.into(), "id"), each(&plain, "game_id"), "{path}");
        }
    }
}

#[test]
fn no_filter_reads_through_the_archive() {
    let mut node = Node::builder().undistributed().start();
    let ([_, casual], nobody) = (archive(&node), node.anonymous());
    let mut before = rows_read(&mut node);
    // One filter that lacked its index would read a fifth of the archive, or more.
    let few = GAMES / 10;
    for (viewer, path, most) in [
        (&nobody, "games?".to_owned(), few),
        (&nobody, format!("games?cursor=00000000-0000-0000-0000-{:012x}&", GAMES / 2), few),
        (&casual, "games?".to_owned(), few),
        (&casual, format!("games?player={}&", id(6)), few),
        (&nobody, format!("games?host={}&", id(5)), few),
        (&nobody, format!("games?winner={}&", id(6)), few),
        // This reads the games of two players.
        (&casual, format!("games?opponent={}&", id(6)), 2 * few),
        (&casual, "me/games?".to_owned(), few),
        // This player hosts nothing. One pass over the games that they play would be too many rows.
        (&nobody, format!("games?host={}&", id(1)), GAMES * 2 / 5),
    ] {
        // The bound is on a sum, which would grow with the number of filters.
        for filters in filters_of(&path).chunks(7) {
            // The client's connections ended with the node.
            let viewer = match viewer.token.as_str() {
                "" => node.anonymous(),
                token => node.anonymous().with_token(token),
            };
            for (query, _) in filters {
                viewer.get(&format!("/v1/{path}limit=10&{query}")).ok();
            }
            let read = rows_read(&mut node) - before;
            assert!((1..most).contains(&read), "{path} read {read} rows for {filters:?}");
            before += read;
        }
    }
}
