//! What a browser gets: the built-in pages, and leave to call from another origin.

use serde_json::json;

use crate::harness::{Client, DOCUMENT, Node};

#[track_caller]
fn page(browser: &Client, path: &str) -> String {
    let reply = browser.get(path);
    assert_eq!(reply.status, 200, "{path}");
    assert!(reply.header("content-type").unwrap().starts_with("text/html"), "{path}");
    reply.text
}

#[test]
fn the_client_the_rules_and_the_explorer_need_nothing_from_another_host() {
    let node = Node::start();
    let browser = node.anonymous();
    assert_eq!(browser.get("/openapi.json").ok(), *DOCUMENT);
    assert_eq!(browser.get("/docs").header("location"), Some("/docs/"));
    assert!(browser.get("/docs/swagger-initializer.js").text.contains("\"/openapi.json\""));

    for (path, phrase) in [
        ("/", "Fogwood"),
        ("/docs/", "swagger-ui"),
        ("/rules/dragonwood", "<h1>Dragonwood"),
        ("/rules/adventure_land", "<h1>Adventure Land"),
        ("/rules/chance", "<h1>Chance"),
    ] {
        let html = page(&browser, path);
        assert!(html.contains(phrase), "{path}");
        let tags =
            html.split('<').filter(|tag| tag.starts_with("script") || tag.starts_with("link"));
        let needed =
            tags.filter_map(|tag| tag.split_once(" src=\"").or(tag.split_once(" href=\"")));
        let files: Vec<_> = needed.map(|(_, rest)| rest.split('"').next().unwrap()).collect();
        assert!(!files.is_empty(), "{path}");
        for file in files {
            assert!(!file.contains("//"), "{path} needs {file}");
            let folder = if file.starts_with('/') { "" } else { path };
            let file = format!("{folder}{}", file.trim_start_matches("./"));
            assert_eq!(browser.get(&file).status, 200, "{path} needs {file}");
        }
    }
}

#[test]
fn a_page_of_another_origin_may_send_tokens_and_keys_and_read_answers_and_problems() {
    let node = Node::start();
    let ada = node.register("Ada").with_header("origin", "https://club.example");
    let asking = |method| {
        let headers = "authorization,content-type,idempotency-key,if-none-match,last-event-id";
        let browser = node.anonymous().with_header("origin", "https://club.example");
        let browser = browser.with_header("access-control-request-headers", headers);
        browser.with_header("access-control-request-method", method).send(
            "OPTIONS",
            "/v1/games",
            "",
        )
    };
    for method in ["GET", "POST", "PATCH", "DELETE"] {
        let leave = asking(method);
        assert_eq!((leave.status, leave.header("access-control-allow-origin")), (200, Some("*")));
        assert!(leave.header("access-control-allow-methods").unwrap().contains(method));
        let allowed = leave.header("access-control-allow-headers").unwrap();
        assert!(allowed.contains("authorization") && allowed.contains("idempotency-key"));
    }
    asking("BREW").problem(400, "invalid_header");

    for reply in [ada.post("/v1/games", json!({"title": "dragonwood"})), ada.get("/v1/nothing")] {
        assert_eq!(reply.header("access-control-allow-origin"), Some("*"));
        assert_eq!(reply.header("access-control-allow-credentials"), None);
        let exposed = reply.header("access-control-expose-headers").unwrap();
        assert!(["etag", "location", "retry-after"].iter().all(|name| exposed.contains(name)));
    }
    // A cache may keep this, and hand it to a page.
    let kept = node.anonymous().get("/openapi.json");
    assert_eq!(kept.header("access-control-allow-origin"), Some("*"));
}

#[test]
fn a_monitor_can_ask_for_the_head_of_a_page_or_of_health() {
    let node = Node::start();
    for path in ["/", "/healthz", "/readyz"] {
        let reply = node.anonymous().send("HEAD", path, "");
        assert_eq!((reply.status, reply.text.as_str()), (200, ""), "{path}");
    }
}
