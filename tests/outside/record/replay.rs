//! Telling a game from its export.

use fogwood_engine::{Bot, Seat, Viewer};
use serde_json::json;

use super::{EXPORT, export, run, start};

#[test]
fn a_replay_tells_the_whole_game_by_name() {
    let phrases = ["   0  A game of", "Turn 1: ", "Ada", "Bén 🐉", "The game is over."];
    run(&["replay", "-"], &*EXPORT).assert_says(0, &phrases);
    run(&["replay", "--at", "1", "-"], &*EXPORT).assert_says(0, &["The table is not set up."]);
    let namesakes = EXPORT.replace("Bén 🐉", "Ada");
    run(&["replay", "-"], namesakes).assert_says(0, &["Ada (seat 0)", "Ada (seat 1)"]);
}

#[test]
fn a_replay_shows_a_viewer_what_they_saw_then() {
    let then = start().play(Bot::Greedy, 20);
    let seat = Viewer::Seat(Seat::new(1).unwrap());
    let mut texts = Vec::new();
    for (name, viewer) in [("1", seat), ("spectator", Viewer::Spectator), ("all", Viewer::All)] {
        let args = ["replay", "-", "--at", "23", "--as", name, "--json"];
        let mut replay = run(&args, &*EXPORT).report(0);
        assert_eq!(replay["state"], json!(then.game.state(viewer)));
        for event in super::events(&mut replay) {
            event.as_object_mut().unwrap().remove("narration").unwrap();
        }
        let seen: Vec<_> = then.events.iter().map(|event| event.seen_by(viewer)).collect();
        assert_eq!(replay["events"], json!(seen));
        let text = run(&args[..6], &*EXPORT).out;
        assert!(!texts.contains(&text) && text.contains("\n  23  ") && !text.contains("\n  24  "));
        texts.push(text);
    }
}

#[test]
fn a_replay_stops_at_the_first_bad_event_and_fails() {
    let mut export = export();
    export["events"][9]["outcomes"] = json!([]);
    let run = run(&["replay", "-"], export.to_string());
    run.assert_says(1, &["\n   8  ", "FAILED", "seq 9: "]);
    assert!(!run.out.contains("\n   9  "));
}

#[test]
fn a_replay_refuses_what_the_game_does_not_have() {
    run(&["replay", "--at", "9999", "-"], &*EXPORT).assert_says(2, &["the log ends at seq"]);
    run(&["replay", "--as", "2", "-"], &*EXPORT).assert_says(2, &["seats are 0 to 1"]);
    run(&["replay", "--as", "me", "-"], &*EXPORT).assert_says(2, &["`spectator` or `all`"]);
    run(&["replay", "-"], EXPORT.repeat(2)).assert_says(2, &["takes only one"]);
}
