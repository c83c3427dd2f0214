//! In tests, Dragonwood has a second rules version: at most 3 seats, a hand limit of 6, up to 10
//! boxed cards and up to 12 passes. New games still get version 1.

use super::*;

/// The `created` event of a game of Dragonwood as it is stored, with some fields replaced.
fn stored(changes: Value) -> Value {
    let settings = json!({"title": "dragonwood", "ruleset": "rulebook", "host_plays": false,
        "options": {"boxed_cards": 10}, "clock": {"turn_seconds": 60}});
    let mut created = json!(create(settings, 7).unwrap().1[0].entry);
    for (pointer, value) in changes.as_object().unwrap() {
        *created.pointer_mut(pointer).unwrap() = value.clone();
    }
    created
}

fn begin(created: &Value) -> Result<Game, Refusal> {
    let entry = Entry::read(None, created.as_object().unwrap().clone())?;
    Ok(Game::begin(Seed::from_bytes([7; 32]), second(0), entry)?.0)
}

/// The field that `created` is refused for.
fn fault(created: &Value) -> Option<String> {
    begin(created).err().map(|refusal| refusal.subject().unwrap_or_default().to_owned())
}

/// Reloads until a seat must discard, and gives the size of its hand then.
fn hand_at_first_discard(mut game: Game) -> u64 {
    let reload = TitleId::Dragonwood.read_action(&json!({"type": "reload"})).unwrap();
    loop {
        let seat = game.waiting_on().iter().next().unwrap();
        let state = json!(game.state(Viewer::All));
        if state["phase"] == "hand_limit" {
            return state["players"][seat.index()]["hand_size"].as_u64().unwrap();
        }
        record(&mut game, |game| game.act(seat, By::Player, reload, None));
    }
}

#[test]
fn each_game_is_played_by_its_own_version() {
    let hands = [1, 2].map(|version| {
        hand_at_first_discard(filled(begin(&stored(json!({"/rules_version": version}))).unwrap()))
    });
    assert_eq!(hands, [10, 7]);
}

#[test]
fn stored_settings_are_held_to_the_limits_of_their_own_version() {
    for (pointer, value, allowed_by, field) in [
        ("/seats", 4, 1, "seats"),
        ("/options/boxed_cards", 20, 1, "options.boxed_cards"),
        ("/options/deck_passes", 12, 2, "options.deck_passes"),
    ] {
        for version in [1, 2] {
            let created = stored(json!({"/rules_version": version, pointer: value}));
            let expected = (version != allowed_by).then_some(field);
            assert_eq!(fault(&created).as_deref(), expected, "{created}");
        }
    }
}

#[test]
fn a_stored_game_is_not_given_todays_defaults() {
    let dragonwood = stored(json!({}));
    let adventure_land = json!(create(json!({}), 7).unwrap().1[0].entry);
    for (created, parent, fields) in [
        (
            &dragonwood,
            "",
            &["seats", "ruleset", "options", "host_plays", "visibility", "auto_start"][..],
        ),
        (&dragonwood, "/clock", &["on_timeout"]),
        (&dragonwood, "/options", &["dragon_spell", "boxed_cards", "deck_passes"]),
        (&adventure_land, "/options", &["adventure", "map"]),
    ] {
        assert_eq!(fault(created), None);
        for field in fields {
            let mut created = created.clone();
            created.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(*field).unwrap();
            let refusal = begin(&created).err().expect(field).to_string();
            assert!(refusal.contains(field) && refusal.contains("missing"), "{refusal}");
        }
    }
}

#[test]
fn stored_settings_that_no_version_allowed_are_refused() {
    for (pointer, value, field) in [
        ("/rules_version", json!(3), "rules_version"),
        ("/seats", json!(0), "seats"),
        ("/seats", json!(5), "seats"),
        ("/first_seat", json!(2), "first_seat"),
        ("/reserved", json!([{"seat": 3, "player": BEN}]), "reserved"),
        ("/clock/turn_seconds", json!(0), "clock.turn_seconds"),
        ("/ruleset", json!("house"), "options.boxed_cards"),
        ("/options/title", json!("adventure_land"), "options.title"),
        ("/options/boxed_cards", json!(255), "options.boxed_cards"),
        ("/options/deck_passes", json!(0), "options.deck_passes"),
    ] {
        assert_eq!(fault(&stored(json!({pointer: value}))).as_deref(), Some(field));
    }
}

#[test]
fn a_rematch_is_a_new_game_under_todays_version_and_limits() {
    let rematch = |passes: u8| {
        let created = stored(json!({"/rules_version": 2, "/options/deck_passes": passes}));
        let mut game = begin(&created).unwrap();
        record(&mut game, |game| game.abort(HOST));
        game.rematch(HOST).and_then(|(new, host)| create_from(new, host, 8))
    };
    assert_eq!(rematch(9).unwrap().0.created().rules_version, 1);
    assert_eq!(rematch(12).err().unwrap().subject(), Some("options.deck_passes"));
}
