//! A review is computed once, in its asker's turn, and is the same wherever it is computed.

use serde_json::{Value, json};

use super::{await_review, export, played, review};
use crate::asynchronous::{TITLES, column, events_of_type, list, resign, seq, settings};
use crate::harness::{Chooser, Client, Node, Table, eventually, together};
use crate::record::run;

fn jobs(node: &Node) -> Vec<Value> {
    node.database().query("SELECT * FROM jobs WHERE kind = 'review'")
}

/// Has Postgres run `body` whenever `table` is written and `condition` holds.
fn on_write(node: &Node, table: &str, condition: &str, body: &str) {
    let event = format!("BEFORE INSERT OR UPDATE ON {table} FOR EACH ROW WHEN ({condition})");
    node.database().set_trigger(&event, body);
}

#[test]
fn two_nodes_compute_a_review_once_and_the_command_gives_the_same() {
    let node = Node::builder().undistributed().start();
    let sibling = node.sibling();
    node.database().execute("CREATE TABLE computed (game_id uuid)").unwrap();
    let note = "IF TG_OP = 'INSERT' THEN INSERT INTO computed VALUES (NEW.game_id); END IF";
    on_write(&node, "reviews", "NEW.review IS NOT NULL", note);
    let (mut files, mut reviews) = (Vec::new(), Vec::new());
    for title in TITLES {
        let table = played(&node, title, json!({}), 4);
        let (path, nodes) = (table.path("/review"), [&node, &sibling]);
        let firsts = together(4, |racer| table.players[racer / 2].at(nodes[racer % 2]).get(&path));
        let pending = firsts.iter().find(|reply| reply.status == 202).unwrap();
        assert_eq!(pending.header("retry-after"), Some("1"));

        let review = await_review(&sibling.anonymous(), &path);
        assert_eq!(node.anonymous().get(&path).ok(), review);
        let acted = Value::from(events_of_type(&table, "acted"));
        assert_eq!(column(&review["decisions"], "seq"), column(&acted, "seq"));
        assert_eq!(column(&review["decisions"], "played"), column(&acted, "action"));
        let end = json!({"seq": seq(&table.game()), "chances": [1.0, 0.0]});
        assert_eq!(list(&review["chances"]).last(), Some(&end));
        files.push(export(&table));
        reviews.push(review);
    }
    eventually("no job is left", || jobs(&node).is_empty().then_some(()));
    assert_eq!(node.database().snapshot(&["computed"]).len(), 2);
    assert_eq!(run(&["review", "--json", "-"], format!("{:#}", json!(files))).reports(), reviews);
}

#[test]
fn the_command_tells_a_review_in_words_and_reviews_only_what_verifies() {
    let node = Node::start();
    let mut file = export(&played(&node, "dragonwood", json!({}), 2));
    file["players"][0]["name"] = "\u{1b}[2J".into();
    let summary =
        run(&["review", "--json", "-"], file.to_string()).report(0)["seats"][1]["summary"].take();
    let phrases = [
        "Dragonwood, 2 decisions",
        r"(\u001b[2J)",
        "Turning points",
        "resigns",
        summary.as_str().unwrap(),
    ];
    run(&["review", "-"], file.to_string()).assert_says(0, &phrases);

    let never_started = include_str!("../../frozen/dragonwood-house-expired.json");
    run(&["review", "-"], never_started).assert_says(0, &["nothing to review"]);
    file["events"][4]["by"] = "bot".into();
    let mixed = run(&["review", "--json", "-"], format!("{file}\n{never_started}"));
    mixed.assert_says(1, &["standard input: FAILED"]);
    let lines = mixed.reports();
    assert_eq!((&lines[0]["ok"], &lines[1]["decisions"]), (&json!(false), &json!([])));
    run(&["review", "-"], "<html>").assert_says(2, &["HTML"]);
    run(&["review", "missing.json"], "").assert_says(2, &["missing.json"]);
}

#[test]
fn a_review_from_another_release_is_computed_again() {
    let node = Node::start();
    let table = played(&node, "dragonwood", json!({}), 1);
    let first = review(&table);
    node.database().execute("UPDATE reviews SET basis = '0.0.1', review = '{}'").unwrap();
    assert_eq!(review(&table), first);
}

#[test]
fn a_running_review_extends_its_lease_and_a_killed_nodes_is_taken_over() {
    let mut node = Node::start();
    let table = Table::seat(&node, settings("dragonwood", json!({"auto_start": false})));
    // A node keeps only a game's latest events in memory, and these are quick to review.
    for route in ["/leave", "/join"].repeat(8) {
        table.players[1].post(&table.path(route), json!({})).ok();
    }
    table.players[0].post(&table.path("/start"), json!({})).ok();
    table.step(&mut Chooser::new(1));
    resign(&table, 1);
    let (player, path) = (&table.players[0], table.path("/review"));
    // The job waits for the log, and so runs for as long as the test needs.
    let log = node.database().hold("LOCK events");
    player.get(&path).expect(202);
    let claimed = || jobs(&node).pop().filter(|job| !job["claim"].is_null());
    let mut last = eventually("the job is claimed", claimed);
    eventually("its lease is extended", || {
        let before = std::mem::replace(&mut last, claimed()?);
        (last["claim"] == before["claim"] && last["due_at"] != before["due_at"]).then_some(())
    });
    node.kill();
    drop(log);
    let sibling = node.sibling();
    assert_eq!(list(&await_review(&player.at(&sibling), &path)["decisions"]).len(), 1);
}

#[test]
fn a_review_that_keeps_failing_is_an_error_until_it_succeeds() {
    let node = Node::start();
    let table = played(&node, "dragonwood", json!({}), 0);
    on_write(&node, "reviews", "true", "PERFORM 1 / 0");
    let ask = || table.players[0].get(&table.path("/review"));
    let refusal = eventually("it has failed", || Some(ask()).filter(|it| it.status != 202));
    refusal.problem(409, "review_failed");
    node.database().drop_trigger();
    eventually("it is tried again", || (ask().status == 200).then_some(()));
}

#[test]
fn a_players_queue_is_bounded_and_holds_up_nobody_else() {
    let node = Node::builder().rate_limited().start();
    let [ada, ben] = ["Ada", "Ben"].map(|name| node.register(name));
    let paths = Vec::from_iter((0..21).map(|_| {
        let table = Table::of(vec![ada.clone()], json!({"title": "dragonwood"}));
        ada.post(&table.path("/abort"), json!({})).ok();
        table.path("/review")
    }));
    // No node can claim Ada's jobs, as if each were busy with a long one of hers.
    on_write(
        &node,
        "jobs",
        &format!("NEW.claim IS NOT NULL AND NEW.owner = '{}'", ada.id),
        "RETURN NULL",
    );
    let ask = |player: &Client, game: usize| player.get(&paths[game]);
    (0..20).for_each(|game| assert_eq!(ask(&ada, game).expect(202), json!({"progress": 0.0})));
    ask(&ada, 20).problem(429, "quota_exceeded");
    ask(&ada, 0).expect(202);

    await_review(&ben, &paths[20]);
    await_review(&ben, &paths[19]);
    await_review(&node.anonymous(), &paths[18]);
    ask(&ada, 20).ok();
}
