//! Guessing is limited on all nodes together, and does not shut the owner out.

use std::thread;

use serde_json::json;

use super::*;
use crate::harness::wire::{Wire, request};
use crate::harness::{Builder, eventually, together};

fn limited() -> Builder {
    Node::builder().rate_limited().flags(&["--trusted-proxy", "127.0.0.1"])
}

fn two_nodes() -> [Node; 2] {
    let first = limited().start();
    let second = limited().database_url(first.database().url()).start();
    [first, second]
}

/// The client, as the proxy would show it from this address.
fn from(client: &Client, address: &str) -> Client {
    client.with_header("x-forwarded-for", address)
}

/// Ada, at home, and her recovery code.
fn owner(node: &Node) -> (Client, String) {
    let ada = from(&node.register("Ada"), "198.51.100.1");
    let code = make_account(&ada, "ada");
    (ada, code)
}

/// Guesses on each node in turn until it is refused, and says how many guesses were heard.
fn guess_until_refused(nodes: &[Node], address: &str, handle: &str) -> usize {
    let is_heard = |node: &&Node| {
        let reply = sign_in(&from(&node.anonymous(), address), handle, "a wrong guess");
        assert!(reply.status == 401 || reply.header("retry-after").is_some(), "{reply:?}");
        reply.status == 401
    };
    nodes.iter().cycle().take(30).take_while(is_heard).count()
}

#[test]
fn a_network_has_ten_guesses_on_all_nodes_together_and_the_owner_signs_in_from_elsewhere() {
    let nodes = two_nodes();
    owner(&nodes[0]);
    let attempt = |address| sign_in(&from(&nodes[1].anonymous(), address), "ADA", PASSWORD);
    for handle in ["ada", "nobody"] {
        assert_eq!(guess_until_refused(&nodes, "192.0.2.1", handle), 10);
    }
    attempt("192.0.2.1").problem(429, "rate_limited");
    attempt("203.0.113.1").expect(201);

    let pass_time = "UPDATE guesses SET forgiven_at = forgiven_at - interval '15 min'";
    nodes[0].database().execute(pass_time).unwrap();
    assert_eq!(guess_until_refused(&nodes, "192.0.2.1", "ada"), 1);
}

#[test]
fn guesses_that_arrive_together_from_one_ipv6_site_all_count() {
    let nodes = two_nodes();
    owner(&nodes[0]);
    let statuses = together(16, |i| {
        let guesser = from(&nodes[i % 2].anonymous(), &format!("2001:db8:1:{i:x}::1"));
        sign_in(&guesser, "ada", "a wrong guess").status
    });
    let count = |status| statuses.iter().filter(|&&it| it == status).count();
    assert_eq!((count(401), count(429)), (10, 6), "{statuses:?}");
}

#[test]
fn many_networks_share_a_hundred_guesses_and_the_owner_still_signs_in_at_home_or_recovers() {
    let nodes = two_nodes();
    let (ada, code) = owner(&nodes[0]);
    let heard = (1..=200).map(|i| guess_until_refused(&nodes, &format!("192.0.2.{i}"), "ada"));
    assert_eq!(heard.take_while(|&count| count > 0).sum::<usize>(), 100);

    sign_in(&ada.at(&nodes[1]), "ada", PASSWORD).expect(201);
    let away = from(&nodes[1].anonymous(), "203.0.113.1");
    sign_in(&away, "ada", PASSWORD).problem(429, "rate_limited");
    recover(&away, "ada", &code).expect(201);
    sign_in(&away, "ada", NEW_PASSWORD).expect(201);
}

#[test]
fn right_passwords_use_up_no_guesses() {
    let nodes = [limited().start()];
    let (ada, _) = owner(&nodes[0]);
    for _ in 0..3 {
        sign_in(&ada, "ada", PASSWORD).expect(201);
    }
    assert_eq!(guess_until_refused(&nodes, "198.51.100.1", "ada"), 10);
}

#[test]
fn a_password_that_the_server_fails_to_check_uses_up_no_guess() {
    let nodes = [limited().start()];
    owner(&nodes[0]);
    let rewrite = |to| nodes[0].database().execute(&format!("UPDATE passwords SET hash = {to}"));
    rewrite("'?' || hash").unwrap();
    let body = json!({"handle": "ada", "password": PASSWORD}).to_string();
    let attempt = request("POST /v1/sessions", "", &["X-Forwarded-For: 192.0.2.1"], &body);
    assert_eq!(Wire::send(nodes[0].address(), &attempt).answer().status, 500);
    rewrite("substr(hash, 2)").unwrap();
    assert_eq!(nodes[0].database().query("SELECT known FROM guesses WHERE known").len(), 1);
    assert_eq!(guess_until_refused(&nodes, "192.0.2.1", "ada"), 10);
}

#[test]
fn a_token_gives_only_ten_guesses_at_the_current_password() {
    let node = limited().start();
    let thief = from(&owner(&node).0, "192.0.2.1");
    for _ in 0..10 {
        change_account(&thief, "ada", "a wrong guess").problem(403, "wrong_password");
    }
    change_account(&thief, "ada", PASSWORD).problem(429, "rate_limited");
}

#[test]
fn signing_in_with_a_players_id_does_not_stop_them_changing_their_password() {
    let node = limited().start();
    let (ada, _) = owner(&node);
    let neighbour = from(&node.anonymous(), "198.51.100.1");
    for _ in 0..10 {
        sign_in(&neighbour, &ada.id, "a wrong guess").expect(401);
    }
    change_account(&ada, "ada", PASSWORD).ok();
}

#[test]
fn a_password_that_is_typed_as_the_handle_leaves_not_even_a_digest() {
    let node = limited().start();
    sign_in(&node.anonymous(), PASSWORD, "ada").expect(401);
    assert!(node.database().snapshot(&["guesses"]).is_empty());
}

/// A guess locks the strangers' row and then its network's, so the other order would deadlock.
#[test]
fn a_recovery_that_waits_for_a_guess_holds_no_row_that_the_guess_needs() {
    let node = limited().start();
    let ((ada, code), database) = (owner(&node), node.database());
    sign_in(&from(&node.anonymous(), "192.0.2.1"), "ada", "a wrong guess").expect(401);
    // A scan of a table this small is in the order of writing, which has the owner's row first.
    database.execute("ANALYZE guesses").unwrap();
    let guess = database.hold("SELECT FROM guesses WHERE network = '' FOR UPDATE");
    thread::scope(|scope| {
        let recovery = scope.spawn(|| recover(&ada, "ada", &code));
        let waiting = "SELECT pid FROM pg_stat_activity
            WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("the recovery waits", || database.query(waiting).pop());
        let free = database.query("SELECT known FROM guesses FOR UPDATE SKIP LOCKED");
        drop(guess);
        assert_eq!(free.len(), 2);
        recovery.join().unwrap().expect(201);
    });
}

#[test]
fn a_network_has_ten_guesses_at_the_codes_of_devices() {
    let node = limited().start();
    let look_up = |name, address| {
        from(&node.register(name), address).get("/v1/me/consents?user_code=BBBB-BBBB")
    };
    for _ in 0..10 {
        look_up("Eve", "192.0.2.1").problem(404, "not_found");
    }
    look_up("Eve", "192.0.2.1").problem(429, "rate_limited");
    look_up("Ada", "198.51.100.1").problem(404, "not_found");
}
