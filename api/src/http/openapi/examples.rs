//! Examples that are too long to write by hand, from a real game of each title.

use fogwood_engine::{
    By, Game, GameId, NewGame, PlayerId, Refusal, Seat, Seed, Timestamp, TitleId, Viewer,
};
use serde_json::{Value, json};

use super::pascal_case;

pub(super) fn apply(document: &mut Value) {
    for &title in TitleId::ALL {
        for (schema, example) in examples(title).expect("the default game of a title can be played")
        {
            document["components"]["schemas"][schema]["examples"] = json!([example]);
        }
    }
}

fn examples(title: TitleId) -> Result<Vec<(String, Value)>, Refusal> {
    let [host, guest] = [[0x11; 16], [0x22; 16]].map(PlayerId::from_bytes);
    let (id, now) = (GameId::from_bytes([0x33; 16]), Timestamp::from_millis(1_800_000_000_000));
    let new = NewGame::read(json!({"title": title, "first_seat": 0}))?;
    let (mut game, mut events) = Game::create(id, host, new, Seed::from_bytes([7; 32]), now)?;
    events.extend(game.record(now, game.join(guest, None, None)?)?);
    let seat: Seat = game.require_seat(host)?;
    if let Some(legal) = game.legal_actions(seat).first() {
        events.extend(game.record(now, game.act(seat, By::Player, legal.action, None)?)?);
    }

    let (name, viewer) = (pascal_case(title.as_str()), Viewer::Seat(seat));
    let mut examples = vec![
        (format!("{name}State"), json!(game.state(viewer))),
        (format!("{name}Options"), json!(game.settings().options)),
    ];
    if Some(&title) == TitleId::ALL.first() {
        for event in events.iter().map(|event| json!(event.seen_by(viewer))) {
            examples.push((
                format!("{}Event", pascal_case(event["type"].as_str().unwrap_or_default())),
                event,
            ));
        }
    }
    Ok(examples)
}
