//! Requests as common tools send them: what is unambiguous is accepted, and otherwise the cause is
//! named.

use serde_json::json;

use super::operations;
use crate::harness::{Node, Table};

#[test]
fn every_boolean_parameter_takes_the_usual_spellings() {
    let node = Node::start();
    let table = Table::seat(&node, json!({"title": "dragonwood"}));
    let ada = &table.players[0];
    // Once the game is over, its stream ends, and it is no longer in the inbox.
    ada.post(&table.path("/resign"), json!({})).ok();
    let mut with_an_effect = 0;
    let routes =
        operations().filter(|(method, path, _)| method == "GET" && *path != "/v1/me/stream");
    for (_, path, operation) in routes {
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        for parameter in parameters.filter(|it| it["schema"]["type"] == "boolean") {
            let (path, name) =
                (path.replace("{id}", &table.id), parameter["name"].as_str().unwrap());
            let ask = |value| ada.get(&format!("{path}?{name}={value}"));
            let (yes, no) = (ask("true").text, ask("false").text);
            with_an_effect += usize::from(yes != no);
            for (on, off) in [("True", "False"), ("1", "0"), ("YES", "no"), ("on", "Off")] {
                assert_eq!((&ask(on).text, &ask(off).text), (&yes, &no), "{path} {name}={on}");
            }
            let refusal = ask("None").problem(400, "invalid_query");
            assert_eq!(refusal["detail"], format!("`{name}`: expected `true` or `false`"));
        }
    }
    assert!(with_an_effect >= 4, "{with_an_effect}");
}

#[test]
fn json_is_accepted_under_any_content_type() {
    let node = Node::start();
    for label in ["application/x-www-form-urlencoded", "text/plain;charset=UTF-8"] {
        let curl = node.anonymous().with_header("content-type", label);
        for body in [r#"{"name":"A=da"}"#, "\u{feff}{\"name\": \"A=da\"}\r\n"] {
            assert_eq!(curl.send("POST", "/v1/players", body).expect(201)["name"], "A=da");
        }
    }
    node.register("Ada").send("POST", "/v1/me/tokens", "\n").expect(201);
}

#[test]
fn a_body_that_is_not_json_is_named_for_what_it_is() {
    let node = Node::start();
    let sender = node.anonymous().with_header("content-type", "application/x-www-form-urlencoded");
    let cases: [(&[u8], _); 9] = [
        (b"name=Ada", "is a form"),
        (b"clock%5Bturn_seconds%5D=60&title=dragonwood", "is a form"),
        (b"--x\r\nContent-Disposition: form-data; name=\"name\"\r\n\r\nAda\r\n--x--", "form"),
        (b"{'name': 'Ada'}", "single quotes"),
        (b"'{name:Ada}'", "single quotes"),
        (b"{name:Ada}", "a shell may have removed them"),
        (b"\xff\xfe{\0}\0", "UTF-16"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (br#"{"name": "A=da",}"#, "trailing comma"),
    ];
    for (body, cause) in cases {
        let refusal = sender.send("POST", "/v1/players", body).problem(400, "malformed_json");
        assert!(refusal["detail"].as_str().unwrap().contains(cause), "{refusal}");
    }
    let twice = sender.post("/v1/players", json!(r#"{"name": "Ada"}"#));
    assert!(twice.problem(400, "invalid_field")["detail"].to_string().contains("encoded twice"));
}
