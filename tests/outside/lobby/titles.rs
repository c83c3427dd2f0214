//! The catalogue tells a client all that it needs to offer and draw a title.

use serde_json::{Value, json};

use super::{each, people};
use crate::harness::Node;

#[test]
fn the_catalogue_has_every_card_and_the_board() {
    let node = Node::start();
    let nobody = node.anonymous();
    let titles = nobody.get("/v1/titles").ok()["titles"].take();
    assert_eq!(each(&titles, "id"), json!(["dragonwood", "adventure_land"]));
    assert_eq!(nobody.get("/v1/titles/dragonwood").ok(), titles[0]);
    assert_eq!(nobody.get("/v1/titles/adventure_land").ok(), titles[1]);
    nobody.get("/v1/titles/chess").problem(404, "not_found");

    let cards = titles[0]["components"]["cards"].as_array().unwrap();
    assert_eq!(cards.iter().map(|card| card["copies"].as_u64().unwrap()).sum::<u64>(), 42);
    let board = &titles[1]["components"];
    let cells: String = board["map"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert_eq!((cells.len(), &board["rows"], &board["columns"]), (110, &json!(10), &json!(11)));
    assert_eq!(board["terrains"].as_array().unwrap().len(), 5);
    for terrain in board["terrains"].as_array().unwrap() {
        assert_eq!(terrain["count"], cells.matches(terrain["letter"].as_str().unwrap()).count());
    }
}

/// The ends of an option's range, or all its values.
fn offered(values: &Value) -> Vec<Value> {
    match values["type"].as_str().unwrap() {
        "boolean" => vec![json!(true), json!(false)],
        "integer" => vec![values["min"].clone(), values["max"].clone()],
        "choice" => each(&values["choices"], "id").as_array().unwrap().clone(),
        _ => vec![values["default"].clone()],
    }
}

#[test]
fn every_option_on_offer_makes_a_game_under_its_rule_sets_and_no_other() {
    let node = Node::start();
    let [ada] = people(&node);
    let (mut accepted, mut refused) = (0, 0);
    for title in ada.get("/v1/titles").ok()["titles"].as_array().unwrap() {
        for ruleset in each(&title["rulesets"], "id").as_array().unwrap() {
            let create = |options: Value| {
                let settings =
                    json!({"title": title["id"], "ruleset": ruleset, "options": options});
                ada.post("/v1/games", settings)
            };
            let defaults = create(json!({})).expect(201)["options"].take();
            assert_eq!(create(defaults.clone()).expect(201)["options"], defaults);
            for option in title["options"].as_array().unwrap() {
                let (id, values) = (option["id"].as_str().unwrap(), &option["values"]);
                let applies = option["rulesets"].as_array().unwrap().contains(ruleset);
                let default = values.get("default").unwrap_or(&values["defaults"][0]);
                assert_eq!(defaults.get(id), applies.then_some(default));
                for value in offered(values) {
                    let reply = create(json!({id: value}));
                    if applies {
                        assert_eq!(reply.expect(201)["options"][id], value);
                        accepted += 1;
                    } else {
                        assert_eq!(
                            reply.problem(400, "invalid_field")["subject"],
                            format!("options.{id}")
                        );
                        refused += 1;
                    }
                }
            }
        }
    }
    assert!(accepted > 0 && refused > 0, "{accepted} accepted, {refused} refused");
}
