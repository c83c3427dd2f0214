//! How notices get to a webhook, and where they never go.

use std::io::ErrorKind;
use std::net::TcpListener;

use serde_json::json;

use super::receiver::{ALLOW_PRIVATE, Hook, Receiver, SILENCE, node_with_webhooks};
use super::{TITLES, column, list, millis, settings};
use crate::harness::{Database, Node, Table, eventually};

#[test]
fn a_notice_is_committed_with_its_event_or_neither_is() {
    let node = node_with_webhooks();
    let (host, guest) = (node.register("Host"), node.register("Guest"));
    let hook = Hook::add(&host);
    let table = Table::of(vec![host], settings(TITLES[0], json!({})));
    node.database().set_trigger("BEFORE INSERT ON jobs FOR EACH ROW", "RAISE disk_full");
    guest.post(&table.path("/join"), json!({})).problem(503, "unavailable");
    assert_eq!(table.game()["status"], "open");
    node.database().drop_trigger();
    guest.post(&table.path("/join"), json!({})).ok();
    hook.expect("your_turn");
}

#[test]
fn a_delivery_outlives_kill_9_whether_it_had_failed_or_was_under_way() {
    let mut node = node_with_webhooks();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let hooks = [500, SILENCE].map(|status| {
        let hook = Hook::add(&players[0]);
        hook.receiver.answer_with(status);
        hook
    });
    Table::of(players.to_vec(), settings(TITLES[1], json!({})));
    let first = hooks.each_ref().map(Hook::next);
    let failed = hooks[0].latest_when(|delivery| delivery["last_status"] == 500);
    assert_eq!(failed["status"], "pending");
    node.kill();
    hooks.iter().for_each(|hook| hook.receiver.answer_with(200));
    node.restart();
    for (hook, first) in hooks.iter().zip(first) {
        let again = hook.next();
        assert_eq!(again.headers["webhook-id"], first.headers["webhook-id"]);
        assert_eq!(again.body, first.body);
        let delivered = hook.latest_when(|delivery| delivery["status"] == "delivered");
        assert_eq!(delivered["id"], first.headers["webhook-id"]);
    }
}

#[test]
fn a_failing_delivery_is_retried_ever_more_slowly_for_three_days() {
    let node = node_with_webhooks();
    let player = node.register("Ada");
    let (hook, bell) = (Hook::add(&player), Hook::add(&player));
    hook.receiver.answer_with(503);
    hook.test();
    let mut pauses = Vec::new();
    loop {
        let sent: i64 = hook.next().headers["webhook-timestamp"].parse().unwrap();
        let noted = hook.latest_when(|delivery| delivery["last_status"] == 503);
        if noted["status"] == "failed" {
            break;
        }
        pauses.push(millis(&noted["next_attempt_at"]) / 1000 - sent);
        let hurry = "UPDATE deliveries SET last_status = NULL WHERE last_status = 503;
                     UPDATE jobs SET ready = true WHERE claim IS NULL";
        eventually("the job is given back", || {
            node.database()
                .query("SELECT 1 AS one FROM jobs WHERE claim IS NULL AND NOT ready")
                .pop()
        });
        node.database().execute(hurry).unwrap();
        // Saves waiting for the node to look.
        bell.test();
    }
    assert!(pauses[2..].is_sorted() && pauses[0] < pauses[4], "{pauses:?}");
    assert!(pauses.iter().sum::<i64>() > 3 * 86_400, "{pauses:?}");
}

#[test]
fn a_dead_receiver_delays_no_other() {
    let node = node_with_webhooks();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let [dead, alive] = [(); 2].map(|()| Hook::add(&players[0]));
    dead.receiver.answer_with(SILENCE);
    const GAMES: usize = 40;
    for _ in 0..GAMES {
        Table::of(players.to_vec(), settings(TITLES[0], json!({})));
    }
    (0..GAMES).for_each(|_| drop(alive.expect("your_turn")));
    let untried = list(&dead.deliveries()).iter().filter(|it| it["attempts"] == 0).count();
    assert!(untried > 0, "the live receiver had to wait for all of the dead one's attempts");
}

#[test]
fn two_nodes_send_each_delivery_once() {
    let node = node_with_webhooks();
    let other = Node::builder().database_url(node.database().url()).flags(&ALLOW_PRIVATE).start();
    let players = ["Ada", "Bo"].map(|name| node.register(name));
    let hook = Hook::add(&players[0]);
    for at in [&node, &other].repeat(10) {
        let players = players.iter().map(|player| player.at(at)).collect();
        Table::of(players, settings(TITLES[0], json!({})));
    }
    let ids: std::collections::BTreeSet<_> =
        (0..20).map(|_| hook.next().headers["webhook-id"].clone()).collect();
    assert_eq!((ids.len(), column(&hook.deliveries(), "attempts")), (20, json!(vec![1; 20])));
}

#[test]
fn no_redirect_is_followed_and_no_proxy_is_used() {
    let proxy = Receiver::start();
    let node = Node::builder().flags(&ALLOW_PRIVATE).env("http_proxy", &proxy.url).start();
    let player = node.register("Ada");
    for status in [302, 307, 308] {
        let hook = Hook::add(&player);
        hook.receiver.answer_with(status);
        hook.test();
        let noted = hook.latest_when(|delivery| !delivery["last_error"].is_null());
        assert_eq!((&noted["last_status"], &noted["status"]), (&json!(status), &json!("pending")));
        hook.receiver.answer_with(204);
        hook.test();
        assert_eq!([hook.next().path, hook.next().path], ["/hook"; 2]);
    }
}

#[test]
fn by_default_no_webhook_reaches_loopback_even_one_that_was_once_allowed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, database) = (listener.local_addr().unwrap().port(), Database::new());
    let hosts = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"];
    let urls =
        ["http", "https"].map(|scheme| hosts.map(|host| format!("{scheme}://{host}:{port}")));
    let lax = Node::builder().database_url(database.url()).flags(&ALLOW_PRIVATE).start();
    let player = lax.register("Ada");
    let add = |url| player.post("/v1/me/webhooks", json!({"url": url})).expect(201);
    let allowed: Vec<_> = urls.as_flattened().iter().map(add).collect();
    drop(lax);

    let node = Node::builder().database_url(database.url()).start();
    let player = player.at(&node);
    for webhook in allowed {
        let again = player.post("/v1/me/webhooks", json!({"url": webhook["url"]}));
        again.problem(400, "invalid_webhook_url");
        let path = format!("/v1/me/webhooks/{}", webhook["id"].as_str().unwrap());
        player.post(&format!("{path}/test"), json!({})).expect(202);
        let error = eventually("the attempt is noted", || {
            let deliveries = player.get(&format!("{path}/deliveries")).ok();
            deliveries["deliveries"][0]["last_error"].as_str().map(str::to_owned)
        });
        assert!(error.starts_with("the URL must"), "{error}");
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn only_its_owner_can_see_test_or_remove_a_webhook() {
    let node = node_with_webhooks();
    let (owner, stranger) = (node.register("Ada"), node.register("Bo"));
    let (hook, kept) = (Hook::add(&owner), Hook::with(&owner, json!({"format": "slack"})));
    let listed = owner.get("/v1/me/webhooks");
    assert_eq!(column(&listed.body["webhooks"], "format"), json!(["json", "slack"]));
    assert!(!listed.text.contains("whsec_"));
    assert_eq!(stranger.get("/v1/me/webhooks").ok()["webhooks"], json!([]));
    for (method, rest) in [("POST", "/test"), ("GET", "/deliveries"), ("DELETE", "")] {
        stranger.send(method, &format!("{}{rest}", hook.path), "").problem(404, "not_found");
    }

    hook.receiver.answer_with(500);
    assert_eq!(hook.test(), hook.next().headers["webhook-id"]);
    owner.delete(&hook.path).expect(204);
    Table::of(vec![owner, stranger], settings(TITLES[0], json!({})));
    let sent = kept.next().headers["webhook-id"].clone();
    assert_eq!(node.database().query("SELECT id FROM deliveries"), [json!({"id": sent})]);
    eventually("the removed webhook's jobs are dropped", || {
        node.database().query("SELECT kind FROM jobs").is_empty().then_some(())
    });
}
