//! Bad input gets a problem that names its cause, and changes nothing. The routes come from the
//! OpenAPI document, so a new one is tried too.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::operations;
use crate::harness::{Client, Node, Table};

/// A player on turn, who has something for each parameter of a path.
struct Scene {
    player: Client,
    parameters: [(&'static str, String); 8],
    tournament: String,
    hook_url: String,
    stored: Vec<Value>,
    node: Node,
    _receiver: TcpListener,
}

impl Scene {
    fn new() -> Self {
        let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
        let hook_url = format!("http://{}/", receiver.local_addr().unwrap());
        let node = Node::builder().flags(&["--allow-private-webhooks"]).start();
        let settings = json!({"title": "dragonwood", "ruleset": "rulebook", "first_seat": 0});
        let table = Table::seat(&node, settings);
        let player = table.players[0].clone();
        let add =
            |path, body| player.post(path, body).expect(201)["id"].as_str().unwrap().to_owned();
        let parameters = [
            ("{id}", table.id.clone()),
            ("{player}", table.players[1].id.clone()),
            (
                "{message_id}",
                player.post(&table.path("/messages"), json!({"text": "Hi"})).expect(201)["id"]
                    .to_string(),
            ),
            ("{app_id}", "00000000-0000-7000-8000-000000000000".to_owned()),
            ("{push_id}", "00000000-0000-7000-8000-000000000000".to_owned()),
            ("{title}", "dragonwood".to_owned()),
            ("{token_id}", add("/v1/me/tokens", json!({}))),
            ("{webhook_id}", add("/v1/me/webhooks", json!({"url": hook_url}))),
        ];
        let game = json!({"title": "dragonwood", "clock": {"turn_seconds": 3600}});
        let tournament =
            add("/v1/tournaments", json!({"name": "Cup", "format": "round_robin", "game": game}));
        Self {
            player,
            parameters,
            tournament,
            hook_url,
            stored: stored(&node),
            node,
            _receiver: receiver,
        }
    }

    fn path(&self, template: &str) -> String {
        let parameters = self.parameters.iter();
        let template =
            template.replace("tournaments/{id}", &format!("tournaments/{}", self.tournament));
        parameters.fold(template, |path, (name, value)| path.replace(name, value))
    }

    /// Checks that the request gets this problem, with `cause` in its detail.
    #[track_caller]
    fn refuses(
        &self,
        method: &str,
        path: &str,
        body: impl AsRef<[u8]>,
        problem: (u16, &str),
        cause: &str,
    ) {
        let reply = self.player.send(method, &self.path(path), &body);
        let sent: String = String::from_utf8_lossy(body.as_ref()).chars().take(80).collect();
        let case = format!("{method} {path} {sent}: {}", reply.text);
        assert_eq!(
            (reply.status, reply.body["code"].as_str()),
            (problem.0, Some(problem.1)),
            "{case}"
        );
        assert!(reply.body["detail"].as_str().unwrap().contains(cause), "{case}");
        assert_eq!(reply.body["status"], problem.0);
    }

    #[track_caller]
    fn assert_unchanged(self) {
        assert_eq!(stored(&self.node), self.stored);
    }
}

fn stored(node: &Node) -> Vec<Value> {
    let tokens = "(SELECT digest, scopes, expires_at FROM tokens)";
    let of_games = ["games", "events", "listings", "members", "messages", "shares", "imports"];
    let of_players = ["players", tokens, "passwords", "blocks", "channels", "deliveries"];
    let tables = [&of_games[..], &of_players, &["tournaments", "entrants"]].concat();
    node.database().snapshot(&tables)
}

const MALFORMED: (u16, &str) = (400, "malformed_json");
const BAD_FIELD: (u16, &str) = (400, "invalid_field");
const BAD_QUERY: (u16, &str) = (400, "invalid_query");
const NOT_FOUND: (u16, &str) = (404, "not_found");

#[test]
fn every_route_with_a_body_refuses_one_that_is_malformed_unknown_or_too_large() {
    let scene = Scene::new();
    let deep = format!(r#"{{"name":{}{}}}"#, "[".repeat(20_000), "]".repeat(20_000));
    let large = json!({"name": "x".repeat(64 << 10)}).to_string();
    let cases: [(&[u8], _, _); 16] = [
        (b"{", MALFORMED, "EOF"),
        (b"name=Ada", MALFORMED, "is a form"),
        (b"{} {}", MALFORMED, "trailing"),
        (b"{\"name\":\"\xff\"}", MALFORMED, "unicode"),
        (b"{\"name\":\"a\0b\"}", MALFORMED, "control character"),
        (br#"{"name":"\ud800"}"#, MALFORMED, "escape"),
        (br#"{"\udc00":1}"#, MALFORMED, "surrogate"),
        (br#"{"seat":1e999}"#, MALFORMED, "out of range"),
        (br#"{"name":"Ada","name":"Ben"}"#, MALFORMED, "duplicate key `name`"),
        (br#"{"action":{"type":"give","\u0074ype":"reload"}}"#, MALFORMED, "duplicate key `type`"),
        (deep.as_bytes(), MALFORMED, "recursion"),
        (b"null", BAD_FIELD, "object"),
        (br#"["dragonwood"]"#, BAD_FIELD, "object"),
        (br#"{"colour":"red"}"#, BAD_FIELD, "`colour`"),
        (br#"{"\u0000":1}"#, BAD_FIELD, "unknown field"),
        (large.as_bytes(), (413, "too_large"), "65536 bytes"),
    ];
    // OAuth's routes take forms, and an import takes a file.
    let takes_json = |method: &str, path: &str| {
        method.starts_with('P') && path.starts_with("/v1/") && path != "/v1/imports"
    };
    for (body, ..) in cases {
        scene.refuses("POST", "/v1/imports", body, (422, "invalid_export"), "cannot be imported");
    }
    for (method, path, _) in operations().filter(|(method, path, _)| takes_json(method, path)) {
        for (body, problem, cause) in cases {
            scene.refuses(&method, path, body, problem, cause);
        }
    }
    scene.assert_unchanged();
}

#[test]
fn a_field_of_the_wrong_type_or_size_is_named() {
    let scene = Scene::new();
    let with_nul = json!({"url": format!("{}a\0b", scene.hook_url)}).to_string();
    scene.refuses("POST", "/v1/me/webhooks", with_nul, (400, "invalid_webhook_url"), "`url`");
    for (path, body, cause) in [
        ("/v1/players", "", "`name`"),
        ("/v1/players", r#"{"name":7}"#, "`name`"),
        ("/v1/me/tokens", r#"{"label":"a\u0000b"}"#, "U+0000"),
        ("/v1/games", r#"{"title":"dragonwood\u0000"}"#, "`title`"),
        ("/v1/games", r#"{"title":"dragonwood","seats":258}"#, "`seats`"),
        ("/v1/games", r#"{"title":"dragonwood","seats":99999999999999999999999}"#, "`seats`"),
        ("/v1/games", r#"{"title":"dragonwood","clock":[60]}"#, "`clock`"),
        ("/v1/games/{id}/join", r#"{"seat":-1}"#, "`seat`"),
        ("/v1/games/{id}/leave", r#"{"seat":256}"#, "`seat`"),
        ("/v1/games/{id}/entropy", "{}", "`entropy`"),
        ("/v1/games/{id}/fork", r#"{"at":-1,"seat":0}"#, "`at`"),
        ("/v1/games/{id}/fork", r#"{"at":3,"seat":0,"bots":["clever"]}"#, "`bots"),
        ("/v1/games/{id}/actions", "{}", "`action`"),
        ("/v1/games/{id}/actions", r#"{"action":"reload"}"#, "`action`"),
        ("/v1/games/{id}/actions", r#"{"action":{"type":0}}"#, "`action"),
        ("/v1/games/{id}/actions", r#"{"action":{"type":"reload","twice":true}}"#, "`twice`"),
        ("/v1/games/{id}/actions", r#"{"action":{"type":"discard","card":"red-13"}}"#, "red-13"),
        ("/v1/games/{id}/actions", r#"{"action":{"type":"give","card":null}}"#, "null"),
        (
            "/v1/games/{id}/actions",
            r#"{"action":{"type":"reload"},"expected_seq":-1}"#,
            "`expected_seq`",
        ),
        (
            "/v1/games/{id}/actions",
            r#"{"action":{"type":"reload"},"expected_seq":4294967299}"#,
            "`expected_seq`",
        ),
    ] {
        scene.refuses("POST", path, body, BAD_FIELD, cause);
    }
    scene.assert_unchanged();
}

#[test]
fn a_query_parameter_that_is_unknown_malformed_or_out_of_range_is_never_ignored_or_clamped() {
    let scene = Scene::new();
    let (mut names_tried, mut bounds_tried) = (0, 0);
    for (method, path, operation) in operations().filter(|(_, path, _)| path.starts_with("/v1/")) {
        let refuses = |name: &str, value: &str| {
            scene.refuses(&method, &format!("{path}?{name}={value}"), "", BAD_QUERY, name);
        };
        refuses("colour", "red");
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let free_text = |it: &Value| {
            ["invite", "name", "handle", "request", "user_code"]
                .iter()
                .any(|name| it["name"] == *name)
        };
        for parameter in parameters.filter(|it| it["in"] == "query" && !free_text(it)) {
            let (name, schema) = (parameter["name"].as_str().unwrap(), &parameter["schema"]);
            names_tried += 1;
            for value in ["", "-1", "x", "NaN", "inf", "%00", "%ff", "99999999999999999999999"] {
                refuses(name, value);
            }
            for (bound, step) in [("minimum", -1), ("maximum", 1)] {
                if let Some(bound) = schema[bound].as_i64() {
                    refuses(name, &(bound + step).to_string());
                    bounds_tried += 1;
                }
            }
        }
    }
    assert!(names_tried > 0 && bounds_tried > 0, "{names_tried} names, {bounds_tried} bounds");
    for (path, cause) in [
        ("/v1/games/{id}/replay?at=4", "from 0 to 3"),
        ("/v1/games/{id}/replay?as=2", "from 0 to 1"),
        ("/v1/games/{id}/replay?at=1&at=2", "duplicate"),
        ("/v1/games/{id}/events?after=4", "from 0 to 3"),
    ] {
        scene.refuses("GET", path, "", BAD_QUERY, cause);
    }
    scene.assert_unchanged();
}

#[test]
fn an_unknown_route_id_or_method_gets_a_problem() {
    let scene = Scene::new();
    for (method, path, _) in operations() {
        let reply = scene.player.send("TRACE", &scene.path(path), "");
        assert!(reply.header("allow").unwrap().contains(&method));
        reply.problem(405, "method_not_allowed");
        scene.refuses(&method, &format!("{path}/more/still"), "", NOT_FOUND, "no such route");
        for (name, _) in scene.parameters.iter().filter(|(name, _)| path.contains(name)) {
            for id in ["7", "%00", "%ff", "%F0%9F%90%89", "00000000-0000-0000-0000-000000000000"] {
                scene.refuses(&method, &path.replace(name, id), "", NOT_FOUND, "no such");
            }
        }
    }
    for path in
        ["/v2/games", "/docs/missing.js", "/rules/chess", "/assets/missing.js", "/assets/%00"]
    {
        scene.refuses("GET", path, "", NOT_FOUND, "no such");
    }
    scene.refuses("POST", "/docs/", "", NOT_FOUND, "no such");
    scene.assert_unchanged();
}
