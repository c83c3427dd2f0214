//! The laws of [`crate::title::Title::from_view`].

use serde_json::{Value, json};

use super::samples::*;
use crate::title::Served;
use crate::{Bot, Position, Seed, Settings, Stream, Table, Viewer};

#[test]
fn a_view_holds_every_public_fact() {
    let ends = PLAYOUTS.iter().map(|playout| (playout, &playout.end));
    let tables = positions().map(|(playout, decision)| (playout, &decision.table)).chain(ends);
    for (i, (Playout { settings, .. }, table)) in tables.enumerate() {
        let Settings { title, seats, ruleset, .. } = *settings;
        let viewer = viewers(settings).nth(i % (usize::from(seats) + 2)).unwrap_or(Viewer::All);
        let (waiting_on, ending) = (table.waiting_on(), table.ending());
        let served =
            Served { rules_version: title.rules_version(), ruleset, seats, waiting_on, ending };
        let state = json!(table.view(viewer));
        let made = Table::from_view(&state, &settings.options, served);
        let (made, seen_by) = made.unwrap_or_else(|refusal| panic!("{refusal}: {state}"));
        assert_eq!(seen_by, viewer);
        assert!(redealt(&made, viewer, 1) == redealt(table, viewer, 1), "{state}");
    }
}

/// The pointers to every value within `json`.
fn pointers(json: &Value, at: String, found: &mut Vec<String>) {
    match json {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(i, item)| pointers(item, format!("{at}/{i}"), found));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| pointers(field, format!("{at}/{name}"), found));
        }
        _ => {}
    }
    found.push(at);
}

/// Changes one value of `document`: to an extreme, by a little, or to the same value of `donor`.
fn damage(document: &mut Value, donor: &Value, rng: &mut Stream) {
    let mut found = Vec::new();
    for field in ["state", "waiting_on"] {
        pointers(&document[field], format!("/{field}"), &mut found);
    }
    let pointer = rng.pick(&found).unwrap();
    let value = document.pointer_mut(pointer).unwrap();
    match (&mut *value, rng.below(3)) {
        (Value::Number(_), 0) => *value = json!(rng.pick(&[0, 1, 3, 255, 65_535])),
        (Value::Number(number), 1) => *value = json!(number.as_i64().unwrap() + 1),
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::Array(items), 0) => items.extend(rng.pick(&items.clone()).cloned()),
        (Value::Array(items), 1) => drop(items.pop()),
        _ => *value = donor.pointer(pointer).cloned().unwrap_or_default(),
    }
}

#[test]
fn a_damaged_view_is_refused_or_can_be_played_to_the_end() {
    let mut rng = Stream::new([8; 32], 0);
    let (mut accepted, mut refused) = (0, 0);
    for (playout, decision) in positions() {
        let [mut document, donor] = [decision, rng.pick(&playout.positions).unwrap()].map(|it| {
            let mut document = json!(playout.settings);
            document["rules_version"] = json!(playout.settings.title.rules_version());
            document["status"] = json!("playing");
            document["waiting_on"] = json!(it.table.waiting_on());
            document["state"] = json!(it.table.view(Viewer::Seat(decision.seat)));
            document
        });
        damage(&mut document, &donor, &mut rng);
        let seed = Seed::from_bytes(rng.key());
        match Position::from_view(&document, seed) {
            Ok(mut position) => {
                position.play_out(*rng.pick(&[Bot::Random, Bot::Greedy]).unwrap(), seed);
                accepted += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(accepted > 1_000 && refused > 1_000, "{accepted} accepted, {refused} refused");
}
