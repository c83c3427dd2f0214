//! How often a token or an address may ask.

use std::time::Instant;

use super::{assert_refusal, limited};
use crate::harness::wire::{Answer, Wire, request};
use crate::harness::{Node, PATIENCE, eventually};

/// Repeats a request as fast as the node takes it. Gives how many passed, up to `most`, and the
/// first refusal.
fn hammer(node: &Node, text: &str, most: usize) -> (usize, Option<Answer>) {
    let (mut wire, began) = (Wire::send(node.address(), ""), Instant::now());
    for passed in 0..most {
        if passed % 50 == 0 {
            assert!(began.elapsed() < PATIENCE, "{passed} requests have passed");
            wire.more(&text.repeat(50));
        }
        let answer = wire.answer();
        if answer.status == 429 {
            return (passed, Some(answer));
        }
    }
    (most, None)
}

/// `text` passes at least `burst` times and is then refused, but not by a node without limits.
#[track_caller]
fn assert_rate(node: &Node, text: &str, burst: usize, detail: &str) {
    let (passed, refusal) = hammer(node, text, usize::MAX);
    assert!(passed >= burst, "only {passed} passed");
    assert_refusal(&refusal.unwrap(), "rate_limited", detail);
    assert!(hammer(&node.sibling(), text, passed + 50).1.is_none());
}

#[test]
fn a_token_has_a_rate_however_the_path_is_spelled_and_others_are_not_held_to_it() {
    let node = limited(&[]);
    let (ada, bo) = (node.register("Ada"), node.register("Bo"));
    assert_rate(&node, &request("GET /%761/games/none", &ada.token, &[], ""), 1000, "this token");
    bo.get("/v1/me").ok();
    eventually("the allowance comes back", || (ada.get("/v1/me").status == 200).then_some(()));
}

fn registration(forwarded_for: &str) -> String {
    let header = format!("X-Forwarded-For: {forwarded_for}");
    request("POST /v1/players", "", &[&header], r#"{"name": "Ada"}"#)
}

/// Whether a client that names itself so can still register. One place may have come free.
fn can_register(node: &Node, forwarded_for: &str) -> bool {
    hammer(node, &registration(forwarded_for), 5).1.is_none()
}

#[test]
fn registrations_have_a_rate_that_a_forwarded_address_does_not_escape() {
    let node = limited(&[]);
    assert_rate(&node, &registration("192.0.2.1"), 60, "registrations");
    assert!(!can_register(&node, "192.0.2.2"));
}

#[test]
fn behind_a_trusted_proxy_each_client_has_its_own_rate() {
    let node = limited(&["--trusted-proxy", "127.0.0.0/8"]);
    assert!(hammer(&node, &registration("192.0.2.1"), 100).1.is_some());
    assert!(!can_register(&node, "192.0.2.2, 192.0.2.1"), "only the proxy's own word counts");
    assert!(can_register(&node, "192.0.2.2"));
}

#[test]
fn a_forwarded_address_is_read_with_a_port_in_brackets_or_over_several_lines() {
    let node = limited(&["--trusted-proxy", "127.0.0.0/8"]);
    for spent in ["192.0.2.1:51234", "[2001:db8::1]:51234"] {
        assert!(hammer(&node, &registration(spent), 100).1.is_some());
    }
    let lines = "192.0.2.2\r\nX-Forwarded-For: 192.0.2.1:7\r\nX-Forwarded-For: 127.0.0.2:80";
    for same in ["192.0.2.1", "2001:db8::1", "[2001:db8::2]", "é, 192.0.2.1", lines] {
        assert!(!can_register(&node, same), "{same}");
    }
    for other in ["192.0.2.2:51234", "[2001:db8:1::1]:51234"] {
        assert!(can_register(&node, other), "{other}");
    }
}
