//! Requests and nodes that arrive at the same moment.

use std::thread;

use serde_json::json;

use super::rig::Rig;
use crate::harness::wire::{Answer, Wire, all_at_once, request};
use crate::harness::{Chooser, Database, Node, Postgres, Relay, Table, eventually};

/// Sends each of a game's first decisions many times at once, to both nodes.
fn race(key: fn(usize) -> usize, check: fn(&[Answer])) {
    let rig = Rig::start();
    let table = Table::seat(&rig.nodes[0], json!({"title": "adventure_land"}));
    let (mut chooser, line) = (Chooser::new(1), format!("POST {}", table.path("/actions")));
    for round in 0..6 {
        let (player, body) = table.next_move(&mut chooser).unwrap();
        check(&all_at_once((0..24).map(|racer| {
            let key = format!("Idempotency-Key: {round}-{}", key(racer));
            let text = request(&line, &player.token, &[&key], &body.to_string());
            (rig.nodes[racer % 2].address(), text)
        })));
        assert_eq!(table.game()["seq"], body["expected_seq"].as_u64().unwrap() + 1);
    }
    rig.audit();
}

#[test]
fn of_many_requests_for_one_decision_one_wins_and_the_rest_are_stale() {
    race(
        |racer| racer,
        |answers| {
            let (won, lost): (Vec<_>, Vec<_>) = answers.iter().partition(|one| one.status == 200);
            assert_eq!(won.len(), 1, "{answers:?}");
            assert!(lost.iter().all(|answer| answer.body["code"] == "stale"), "{lost:?}");
        },
    );
}

#[test]
fn many_copies_of_one_request_all_get_the_same_answer() {
    race(
        |_| 0,
        |answers| {
            for answer in answers {
                assert_eq!((answer.status, &answer.body), (200, &answers[0].body));
            }
        },
    );
}

#[test]
fn two_nodes_can_migrate_one_database_at_once() {
    let postgres = Postgres::start();
    let (database, relay) = (Database::on(&postgres), Relay::to(&postgres));
    let url = relay.url(&database);
    relay.stall();
    let nodes = thread::scope(|scope| {
        let starting = [(); 2].map(|()| scope.spawn(|| Node::builder().database_url(&url).start()));
        eventually("both have connected", || (relay.connections() == 2).then_some(()));
        relay.resume();
        starting.map(|node| node.join().unwrap())
    });
    let ada = nodes[0].register("Ada");
    assert_eq!(ada.at(&nodes[1]).get("/v1/me").ok()["id"], ada.id);
}

#[test]
fn one_bad_append_does_not_fail_its_batch() {
    let node = Node::builder().undistributed().start();
    let tables = [(); 4].map(|()| Table::seat(&node, json!({"title": "adventure_land"})));
    // The first game holds the writer up, so that the others gather into one batch. A sequence
    // counts the tries of a good game, since it is not rolled back.
    let trap = format!(
        "IF NEW.game_id = '{}' THEN PERFORM pg_sleep(0.4); END IF;
         IF NEW.game_id = '{}' THEN PERFORM nextval('tries'); END IF;
         IF NEW.game_id = '{}' THEN RAISE 'bad row'; END IF",
        tables[0].id, tables[1].id, tables[2].id
    );
    node.database().execute("CREATE SEQUENCE tries").unwrap();
    node.database().set_trigger("BEFORE INSERT ON events FOR EACH ROW", &trap);
    let (mut chooser, mut rounds) = (Chooser::new(1), 0);
    eventually("a good append has shared a batch with the bad one, and was tried again", || {
        let requests = tables.each_ref().map(|table| {
            let (player, body) = table.next_move(&mut chooser).unwrap();
            request(
                &format!("POST {}", table.path("/actions")),
                &player.token,
                &[],
                &body.to_string(),
            )
        });
        let wires = requests.map(|text| Wire::send(node.address(), &text));
        assert_eq!(wires.map(|mut wire| wire.answer().status), [200, 200, 500, 200]);
        rounds += 1;
        let tries = node.database().query("SELECT last_value FROM tries");
        (tries[0]["last_value"].as_u64().unwrap() > rounds).then_some(())
    });
    node.database().drop_trigger();
    tables[2].step(&mut chooser).unwrap();
    assert!(node.run(&["audit"]).status.success());
}

#[test]
fn a_game_whose_rows_are_locked_holds_up_no_other_and_goes_on_afterwards() {
    let node = Node::start();
    let [locked, free] = [(); 2].map(|()| Table::seat(&node, json!({"title": "adventure_land"})));
    let mut chooser = Chooser::new(1);
    let lock =
        node.database().hold(&format!("SELECT FROM games WHERE id = '{}' FOR UPDATE", locked.id));
    let (player, body) = locked.next_move(&mut chooser).unwrap();
    let text = request(
        &format!("POST {}", locked.path("/actions")),
        &player.token,
        &[],
        &body.to_string(),
    );
    let mut refused = Wire::send(node.address(), &text);
    free.step(&mut chooser).unwrap();
    // An append that had waited for the lock, with its batch, would have got `unavailable`.
    assert_eq!(refused.answer().body["code"], "overloaded");
    drop(lock);
    player.post(&locked.path("/actions"), body).ok();
}
