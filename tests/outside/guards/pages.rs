//! What a browser gets: the built-in pages, and leave to call from another origin.

use serde_json::json;
use url::Url;

use super::operations;
use crate::harness::wire::{Wire, request};
use crate::harness::{Client, DOCUMENT, Node, Table};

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
    assert_eq!(browser.get("/docs").header("location"), Some("docs/"));

    for (path, phrase) in [
        ("/", "Fogwood"),
        ("/docs/", "API · Fogwood"),
        ("/docs/index.html", "API · Fogwood"),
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
            let url = Url::parse("http://test").unwrap().join(path).unwrap().join(file).unwrap();
            assert_eq!(browser.get(url.path()).status, 200, "{path} needs {file}");
        }
    }
}

#[test]
fn a_page_of_another_origin_may_send_tokens_and_keys_and_read_answers_and_problems() {
    let node = Node::start();
    let ada = node.register("Ada").with_header("origin", "https://club.example");
    let asking = |method| {
        let headers = "authorization,content-type,idempotency-key,if-none-match,x-fogwood-token";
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
        assert!(allowed.contains("x-fogwood-token"));
    }
    asking("BREW").problem(400, "invalid_header");

    for reply in [ada.post("/v1/games", json!({"title": "dragonwood"})), ada.get("/v1/nothing")] {
        assert_eq!(reply.header("access-control-allow-origin"), Some("*"));
        assert_eq!(reply.header("access-control-allow-credentials"), None);
        let exposed = reply.header("access-control-expose-headers").unwrap();
        assert!(
            ["etag", "location", "retry-after", "www-authenticate"]
                .iter()
                .all(|name| exposed.contains(name))
        );
    }
    // A cache may keep this, and hand it to a page.
    let kept = node.anonymous().get("/openapi.json");
    assert_eq!(kept.header("access-control-allow-origin"), Some("*"));
}

#[test]
fn head_is_answered_as_get_is_on_every_route_and_page() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let ada = &table.players[0];
    let routes =
        operations().filter(|(method, path, _)| method == "GET" && !path.ends_with("stream"));
    for path in routes.map(|(_, path, _)| path).chain(["/", "/docs/", "/rules/chance"]) {
        let path = path.replace("{id}", &table.id).replace("{title}", "dragonwood");
        let path = path.replace("{webhook_id}", "none");
        let (get, head) = (ada.get(&path), ada.send("HEAD", &path, ""));
        assert_eq!((head.status, head.text.as_str()), (get.status, ""), "{path}");
        for name in ["content-type", "etag"] {
            assert_eq!(head.header(name), get.header(name), "{path}");
        }
    }
    assert_eq!(ada.send("PUT", "/v1/titles", "").header("allow"), Some("GET, HEAD"));
    assert_eq!(ada.send("HEAD", &table.path("/resign"), "").status, 405);
}

#[test]
fn head_holds_no_stream_open() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let mut wire = Wire::send(node.address(), "");
    for path in [&table.path("/stream"), "/v1/me/stream"] {
        wire.more(&request(&format!("HEAD {path}"), &table.players[0].token, &[], ""));
        assert_eq!((wire.answer().status, node.metric("followers")), (200, 0), "{path}");
    }
    wire.more(&request("GET /healthz", "", &[], ""));
    assert_eq!(wire.answer().body["status"], "ok");
}
