//! Every route, as nobody, a stranger, another seat and the owner.

use std::collections::BTreeSet;
use std::net::TcpListener;

use serde_json::{Value, json};

use self::Stage::{Full, Open, Over, Playing};
use super::operations;
use crate::correspondence::in_seconds;
use crate::harness::{Client, Node, Reply, Table};

/// How far a game has got when a route is tried on it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Open,
    Full,
    Playing,
    Over,
}

/// The statuses for nobody, a stranger, another seat and the owner, who is the host and is on turn.
type Statuses = [u16; 4];

const ANYONE: Statuses = [200; 4];
const INSIDERS: Statuses = [404, 404, 200, 200];
const SIGNED_IN: Statuses = [401, 200, 200, 200];

/// Each route under `/v1/games/{id}`, with its statuses for a public and for a private game.
const OF_A_GAME: &[(&str, &str, Stage, Statuses, Statuses)] = &[
    ("GET", "", Playing, ANYONE, INSIDERS),
    ("GET", "/events", Playing, ANYONE, INSIDERS),
    ("GET", "/stream", Over, ANYONE, INSIDERS),
    ("GET", "/replay", Playing, ANYONE, INSIDERS),
    ("GET", "/replay?as=0", Playing, [403, 403, 403, 200], [404, 404, 403, 200]),
    ("GET", "/replay?as=all", Playing, [403; 4], [404, 404, 403, 403]),
    ("GET", "/replay?as=all", Over, ANYONE, INSIDERS),
    ("GET", "/scores", Playing, ANYONE, INSIDERS),
    ("GET", "/picture", Playing, ANYONE, INSIDERS),
    ("GET", "/picture?as=0", Playing, [403, 403, 403, 200], [404, 404, 403, 200]),
    ("GET", "/picture?as=all", Playing, [403; 4], [404, 404, 403, 403]),
    ("GET", "/audit", Playing, ANYONE, INSIDERS),
    ("GET", "/receipt", Playing, ANYONE, INSIDERS),
    ("GET", "/luck", Playing, ANYONE, INSIDERS),
    ("GET", "/export", Playing, [409; 4], [404, 404, 409, 409]),
    ("GET", "/export", Over, ANYONE, INSIDERS),
    ("GET", "/review", Playing, [409; 4], [404, 404, 409, 409]),
    ("POST", "/fork", Playing, [401, 409, 409, 409], [401, 404, 409, 409]),
    ("POST", "/fork", Over, [401, 201, 201, 201], [401, 404, 201, 201]),
    ("POST", "/share", Playing, [401, 403, 409, 409], [401, 404, 409, 409]),
    ("POST", "/share", Over, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("DELETE", "/share", Over, [401, 403, 204, 204], [401, 404, 204, 204]),
    ("POST", "/entropy", Open, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("GET", "/actions", Playing, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("POST", "/actions", Playing, [401, 403, 409, 200], [401, 404, 409, 200]),
    ("POST", "/join", Open, [401, 200, 409, 409], [401, 404, 409, 409]),
    ("POST", "/leave", Open, [401, 403, 200, 409], [401, 404, 200, 409]),
    ("POST", "/bots", Open, [401, 403, 403, 200], [401, 404, 403, 200]),
    ("POST", "/start", Full, [401, 403, 403, 200], [401, 404, 403, 200]),
    ("POST", "/abort", Open, [401, 403, 403, 200], [401, 404, 403, 200]),
    ("POST", "/abort", Playing, [401, 403, 403, 403], [401, 404, 403, 403]),
    ("POST", "/resign", Playing, [401, 403, 200, 409], [401, 404, 200, 409]),
    ("GET", "/messages", Playing, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("POST", "/messages", Over, [401, 403, 201, 201], [401, 404, 201, 201]),
    ("DELETE", "/messages/{message_id}", Playing, [401, 403, 403, 204], [401, 404, 403, 204]),
    ("POST", "/reserve", Open, [401, 403, 403, 200], [401, 404, 403, 200]),
    ("POST", "/invite", Open, [401, 403, 403, 200], [401, 404, 403, 200]),
    ("POST", "/nudge", Playing, [401, 403, 200, 409], [401, 404, 200, 409]),
    ("POST", "/claim", Playing, [401, 403, 409, 409], [401, 404, 409, 409]),
    ("PUT", "/orders", Playing, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("GET", "/orders", Playing, [401, 403, 200, 200], [401, 404, 200, 200]),
    ("DELETE", "/orders", Playing, [401, 403, 204, 204], [401, 404, 204, 204]),
    ("POST", "/rematch", Over, [401, 403, 201, 200], [401, 404, 201, 200]),
];

/// The other routes. Whatever is in the path is the owner's.
const OTHERS: &[(&str, &str, Statuses)] = &[
    ("GET", "/healthz", ANYONE),
    ("GET", "/readyz", ANYONE),
    ("GET", "/metrics", ANYONE),
    ("GET", "/v1/keys", ANYONE),
    ("GET", "/v1/titles", ANYONE),
    ("GET", "/v1/titles/{title}", ANYONE),
    ("GET", "/v1/games", ANYONE),
    ("POST", "/v1/games", [401, 201, 201, 201]),
    ("GET", "/v1/players", ANYONE),
    ("POST", "/v1/players", [201; 4]),
    ("GET", "/v1/me", SIGNED_IN),
    ("PATCH", "/v1/me", SIGNED_IN),
    ("GET", "/v1/me/games", SIGNED_IN),
    ("PUT", "/v1/me/holiday", SIGNED_IN),
    ("GET", "/v1/me/holiday", SIGNED_IN),
    ("DELETE", "/v1/me/holiday", [401, 204, 204, 204]),
    ("GET", "/v1/me/stream", SIGNED_IN),
    ("GET", "/v1/me/tokens", SIGNED_IN),
    ("POST", "/v1/me/tokens", [401, 201, 201, 201]),
    ("DELETE", "/v1/me/tokens/{token_id}", [401, 404, 404, 204]),
    ("GET", "/v1/me/webhooks", SIGNED_IN),
    ("POST", "/v1/me/webhooks", [401, 201, 201, 201]),
    ("POST", "/v1/me/webhooks/{webhook_id}/test", [401, 404, 404, 202]),
    ("POST", "/v1/me/webhooks/{webhook_id}/enable", [401, 404, 404, 200]),
    ("GET", "/v1/me/webhooks/{webhook_id}/deliveries", [401, 404, 404, 200]),
    ("PATCH", "/v1/me/webhooks/{webhook_id}", [401, 404, 404, 200]),
    ("DELETE", "/v1/me/webhooks/{webhook_id}", [401, 404, 404, 204]),
    ("GET", "/v1/server", ANYONE),
    ("GET", "/v1/me/push", SIGNED_IN),
    ("POST", "/v1/me/push", [401, 201, 201, 201]),
    ("PATCH", "/v1/me/push/{push_id}", [401, 404, 404, 200]),
    ("POST", "/v1/me/push/{push_id}/test", [401, 404, 404, 202]),
    ("DELETE", "/v1/me/push/{push_id}", [401, 404, 404, 204]),
    ("GET", "/v1/players/{id}", ANYONE),
    ("GET", "/v1/players/{id}/export", ANYONE),
    ("POST", "/v1/imports", [401, 201, 201, 201]),
    ("GET", "/v1/imports", SIGNED_IN),
    ("DELETE", "/v1/imports/{id}", [401, 404, 404, 204]),
    ("GET", "/v1/leaderboards/{title}", ANYONE),
    ("GET", "/v1/leaderboards/{title}/export", ANYONE),
    ("GET", "/v1/tournaments", ANYONE),
    ("POST", "/v1/tournaments", [401, 201, 201, 201]),
    ("GET", "/v1/tournaments/{id}", INSIDERS),
    ("GET", "/v1/tournaments/{id}/export", INSIDERS),
    ("GET", "/v1/tournaments/{id}/standings.csv", INSIDERS),
    ("POST", "/v1/tournaments/{id}/join", [401, 404, 200, 200]),
    ("POST", "/v1/tournaments/{id}/start", [401, 404, 403, 200]),
    ("POST", "/v1/tournaments/{id}/leave", [401, 404, 200, 200]),
    ("POST", "/v1/tournaments/{id}/abort", [401, 404, 403, 200]),
    ("GET", "/v1/me/data", SIGNED_IN),
    ("GET", "/v1/me/apps", SIGNED_IN),
    ("GET", "/v1/me/blocks", SIGNED_IN),
    ("PUT", "/v1/me/blocks/{player}", [401, 204, 204, 400]),
    ("DELETE", "/v1/me/blocks/{player}", [401, 204, 204, 204]),
    ("GET", "/v1/me/email", SIGNED_IN),
    ("DELETE", "/v1/me/email", [401, 204, 204, 204]),
    ("GET", "/.well-known/oauth-authorization-server", ANYONE),
    ("DELETE", "/v1/me", [401, 204, 204, 204]),
];

/// These need a password, a code or a mail server. `accounts/` and the tests of mail try them.
const NEED_MORE: &[&str] = &[
    "DELETE /v1/me/apps/{app_id}",
    "GET /oauth/authorize",
    "GET /v1/me/consents",
    "PATCH /v1/me/email",
    "POST /oauth/device_authorization",
    "POST /oauth/revoke",
    "POST /oauth/token",
    "POST /v1/me/consents",
    "POST /v1/recoveries",
    "POST /v1/reset-links",
    "POST /v1/resets",
    "POST /v1/sessions",
    "PUT /v1/me/account",
    "PUT /v1/me/email",
];

/// The generator of P-256, which is as good a public key as any.
const PUSH_KEY: &str =
    "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";

fn callers(node: &Node) -> [Client; 4] {
    [node.anonymous(), node.register("Stranger"), node.register("Other"), node.register("Owner")]
}

fn game_at(stage: Stage, visibility: &str, [.., other, owner]: &[Client; 4]) -> Table {
    let settings = json!({
        "title": "dragonwood", "ruleset": "rulebook", "first_seat": 0, "visibility": visibility,
        "seats": if stage == Open { 4 } else { 2 }, "auto_start": stage > Full,
    });
    let table = Table::of(vec![owner.clone(), other.clone()], settings);
    if stage == Over {
        other.post(&table.path("/resign"), json!({})).ok();
    }
    table
}

fn call(caller: &Client, method: &str, path: &str, body: Option<&Value>) -> Reply {
    caller.send(method, path, body.map(Value::to_string).unwrap_or_default())
}

#[test]
fn the_tables_have_every_route_of_the_openapi_document() {
    let of_a_game = OF_A_GAME.iter().map(|(method, route, ..)| {
        format!("{method} /v1/games/{{id}}{}", route.split('?').next().unwrap())
    });
    let others = OTHERS.iter().map(|(method, path, _)| format!("{method} {path}"));
    let others = others.chain(NEED_MORE.iter().map(|&route| route.to_owned()));
    let described = operations().map(|(method, path, _)| format!("{method} {path}"));
    assert_eq!(of_a_game.chain(others).collect::<BTreeSet<_>>(), described.collect());
}

#[test]
fn each_route_of_a_game_admits_only_those_it_should_and_a_private_one_seems_not_to_exist() {
    let node = Node::start();
    let callers = callers(&node);
    for &(method, route, stage, public, private) in OF_A_GAME {
        let body = match (method, route) {
            ("POST", "/actions") => Some(json!({"action": {"type": "reload"}})),
            ("POST", "/reserve") => Some(json!({"player": callers[1].id})),
            ("POST", "/messages") => Some(json!({"text": "Good game"})),
            ("POST", "/fork") => Some(json!({"at": 3, "seat": 0})),
            ("POST", "/entropy") => Some(json!({"entropy": "dice"})),
            ("PUT", "/orders") => Some(json!({"actions": []})),
            _ => None,
        };
        let (body, route) = (body.as_ref(), &route.replace("{message_id}", "1"));
        for (visibility, statuses) in [("public", public), ("private", private)] {
            let table = game_at(stage, visibility, &callers);
            callers[3].post(&table.path("/messages"), json!({"text": "The owner's"})).expect(201);
            for (number, (caller, status)) in callers.iter().zip(statuses).enumerate() {
                let before = table.game();
                let reply = call(caller, method, &table.path(route), body);
                let case =
                    format!("{method} {route}, {visibility}, caller {number}: {}", reply.text);
                assert_eq!(reply.status, status, "{case}");
                if status >= 400 {
                    assert_eq!(table.game(), before, "{case}");
                }
                if [401, 404].contains(&status) {
                    let missing = format!("/v1/games/00000000-0000-7000-8000-000000000000{route}");
                    assert_eq!(reply.text, call(caller, method, &missing, body).text, "{case}");
                }
            }
        }
    }
}

#[test]
fn each_other_route_admits_only_those_it_should_and_shows_nothing_of_anothers() {
    let receiver = TcpListener::bind("127.0.0.1:0").unwrap();
    let hook = json!({"url": format!("http://{}/", receiver.local_addr().unwrap())});
    let node = Node::builder().flags(&["--allow-private-webhooks"]).start();
    let callers = callers(&node);
    let (owner, private) = (&callers[3], game_at(Playing, "private", &callers));
    let id = |reply: Reply| reply.expect(201)["id"].as_str().unwrap().to_owned();
    let token = id(owner.post("/v1/me/tokens", json!({})));
    let webhook = id(owner.post("/v1/me/webhooks", hook.clone()));
    let keys = json!({"p256dh": PUSH_KEY, "auth": "A".repeat(22)});
    let subscription = json!({"endpoint": hook["url"], "keys": keys});
    let push = id(owner.post("/v1/me/push", subscription.clone()));
    let export = owner.get(&game_at(Over, "private", &callers).path("/export")).ok();
    let import = id(owner.post("/v1/imports", export.clone()));
    let game = json!({"title": "dragonwood", "clock": {"turn_seconds": 3600}});
    let cup = json!({"name": "Cup", "format": "swiss", "rounds": 2, "visibility": "private", "game": game});
    let tournament = owner.post("/v1/tournaments", cup.clone()).expect(201);
    let (invite, tournament) = (&tournament["invite"], tournament["id"].as_str().unwrap());
    callers[2].post(&format!("/v1/tournaments/{tournament}/join"), json!({"invite": invite})).ok();
    // These keep it in play once the callers have left.
    for name in ["Third", "Fourth"] {
        node.register(name)
            .post(&format!("/v1/tournaments/{tournament}/join"), json!({"invite": invite}))
            .ok();
    }

    for &(method, template, statuses) in OTHERS {
        let path = template.replace("{title}", "dragonwood");
        let path = path.replace("{token_id}", &token).replace("{webhook_id}", &webhook);
        let path = path.replace("imports/{id}", &format!("imports/{import}"));
        let path = path.replace("tournaments/{id}", &format!("tournaments/{tournament}"));
        let path = path.replace("{push_id}", &push).replace("{id}", &owner.id);
        let path = path.replace("{player}", &owner.id);
        let path =
            if (method, template) == ("GET", "/v1/players") { path + "?name=A" } else { path };
        let body = match (method, template) {
            ("POST", "/v1/games") => Some(json!({"title": "dragonwood"})),
            ("POST", "/v1/players") | ("PATCH", "/v1/me") => Some(json!({"name": "Ada"})),
            ("PUT", "/v1/me/holiday") => Some(json!({"until": in_seconds(60)})),
            ("POST", "/v1/me/push") => Some(subscription.clone()),
            ("POST", "/v1/tournaments") => Some(cup.clone()),
            ("POST", "/v1/imports") => Some(export.clone()),
            ("POST", "/v1/me/webhooks") => Some(hook.clone()),
            _ => None,
        };
        for (number, (caller, status)) in callers.iter().zip(statuses).enumerate() {
            let text = if (template, status) == ("/v1/me/stream", 200) {
                caller.stream(&path).next().unwrap().data.to_string()
            } else {
                let reply = call(caller, method, &path, body.as_ref());
                assert_eq!(
                    reply.status, status,
                    "{method} {path}, caller {number}: {}",
                    reply.text
                );
                reply.text
            };
            let is_shown = |id: &str| text.contains(id);
            assert!(
                number >= 2 || !(is_shown(&private.id) || is_shown(tournament)),
                "{path}: {text}"
            );
            assert!(
                number == 3
                    || ![&token, &webhook, &push, &import].iter().any(|id| text.contains(*id)),
                "{path}: {text}"
            );
        }
    }
}
