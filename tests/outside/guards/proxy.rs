//! Behind a proxy that strips a sub-path, or that has its own use for `Authorization`.

use serde_json::json;
use url::Url;

use super::operations;
use crate::harness::{Client, DOCUMENT, Node, Reply, Table};

const PUBLIC_URL: &str = "https://example.org/games";
const BASIC: &str = "Basic Y2x1YjpvcGVu";

/// Asks for `url` as the proxy would pass it on.
#[track_caller]
fn through_proxy(client: &Client, url: &Url) -> Reply {
    let path = url.as_str().strip_prefix(PUBLIC_URL).filter(|path| path.starts_with('/'));
    client.get(path.unwrap_or_else(|| panic!("{url} is outside the sub-path")))
}

fn public(path: &str) -> Url {
    format!("{PUBLIC_URL}{path}").parse().unwrap()
}

#[test]
fn under_a_sub_path_the_rules_and_the_explorer_link_only_within_it() {
    let node = Node::builder().flags(&["--public-url", PUBLIC_URL]).start();
    let browser = node.anonymous();
    let redirect = through_proxy(&browser, &public("/docs"));
    let explorer = public("/docs").join(redirect.header("location").unwrap()).unwrap();
    assert_eq!(explorer, public("/docs/"));

    for page in [public("/rules/dragonwood"), public("/rules/chance"), explorer.clone()] {
        let html = through_proxy(&browser, &page).text;
        let links = [" href=\"", " src=\""].map(|attribute| html.split(attribute).skip(1));
        let links: Vec<_> =
            links.into_iter().flatten().flat_map(|it| it.split('"').next()).collect();
        assert!(links.len() > 1, "{page}");
        for link in links.into_iter().filter(|link| !link.starts_with("https://")) {
            let reply = through_proxy(&browser, &page.join(link).unwrap());
            assert_eq!(reply.status, 200, "{page} links to {link}");
        }
    }
}

#[test]
fn under_a_sub_path_the_document_and_a_new_games_location_name_it() {
    for flag in [PUBLIC_URL, &format!("{PUBLIC_URL}/")] {
        let node = Node::builder().flags(&["--public-url", flag]).start();
        let ada = node.register("Ada");
        let mut document = DOCUMENT.clone();
        document["servers"] = json!([{"url": "/games"}]);
        assert!(ada.get("/openapi.json").ok() == document);

        let created = ada.post("/v1/games", json!({"title": "dragonwood"}));
        let location = public("/v1/games").join(created.header("location").unwrap()).unwrap();
        assert_eq!(through_proxy(&ada, &location).ok()["id"], created.body["id"]);
    }
}

#[test]
fn a_proxys_own_credentials_are_ignored() {
    let node = Node::start();
    for credentials in [BASIC, "Negotiate", ""] {
        let visitor = node.anonymous().with_header("authorization", credentials);
        visitor.get("/v1/games").ok();
        let refusal = visitor.get("/v1/me");
        assert_eq!(refusal.header("www-authenticate"), Some(r#"Bearer realm="fogwood""#));
        refusal.problem(401, "unauthorized");
    }
}

#[test]
fn a_token_in_its_own_header_counts_whatever_authorization_holds() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let own = node.anonymous().with_header("x-fogwood-token", &table.players[1].token);
    let proxied = [BASIC, "Bearer the.proxys.own"].map(|it| own.with_header("authorization", it));
    for client in proxied.iter().chain([&own]) {
        let reply = client.get(&table.path(""));
        assert_eq!(reply.header("vary"), Some("authorization, x-fogwood-token"));
        assert_eq!(reply.ok()["you"], 1);
    }
    let refusal = table.players[0].with_header("x-fogwood-token", "fw_none").get("/v1/games");
    assert!(refusal.header("www-authenticate").unwrap().contains(r#"error="invalid_token""#));
    refusal.problem(401, "unauthorized");

    for (method, path, operation) in operations() {
        let offers = |scheme| operation["security"].to_string().contains(scheme);
        assert_eq!(offers("\"token\""), offers("\"token_header\""), "{method} {path}");
    }
}
