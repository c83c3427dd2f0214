use super::*;

fn entry(json: &Value) -> Entry {
    Entry::read(Some(TitleId::AdventureLand), json.as_object().unwrap().clone()).unwrap()
}

fn assert_refused(game: &Game, forgeries: &[(Value, &str)]) {
    for (forgery, expected) in forgeries {
        let mut folded = game.clone();
        assert_eq!(code(folded.fold(second(100), entry(forgery))), *expected, "{forgery}");
        assert_eq!((folded.hash(), holders(&folded)), (game.hash(), holders(game)));
        assert_eq!((folded.updated_at(), folded.status()), (game.updated_at(), game.status()));
    }
}

#[test]
fn a_log_begins_with_a_known_creation_that_commits_to_the_seed() {
    let (game, events) = create(json!({}), 7).unwrap();
    let begin = |seed, entry| Game::begin(seed, second(0), entry);
    assert_eq!(begin(*game.seed(), events[0].entry.clone()).unwrap().1, events[0]);
    assert_eq!(code(begin(*game.seed(), events[1].entry.clone())), "out_of_order");
    let forgeries = [
        ("format", json!(0)),
        ("format", json!(2)),
        ("rules_version", json!(0)),
        ("rules_version", json!(99)),
        ("commitment", json!(Seed::from_bytes([8; 32]).commitment())),
    ];
    for (field, value) in forgeries {
        let mut created = json!(events[0].entry);
        created[field] = value;
        let read = Entry::read(None, created.as_object().unwrap().clone());
        let refusal = read.and_then(|entry| begin(*game.seed(), entry)).err().unwrap();
        assert_eq!(refusal.subject(), Some(field));
    }
    assert_refused(&game, &[(json!(events[0].entry), "out_of_order")]);
}

#[test]
fn nothing_comes_before_an_entry_that_the_settings_call_for() {
    let (game, events) = create(json!({"bots": ["greedy"]}), 7).unwrap();
    let (mut game, _) = Game::begin(*game.seed(), second(0), events[0].entry.clone()).unwrap();
    let intruder = json!({"type": "joined", "seat": 1, "player": BEN, "caused_by": BEN});
    let abort = json!({"type": "aborted", "reason": "host", "caused_by": HOST});
    let loaded_start = json!({"type": "started", "entropy": "chosen"});
    let forgeries = [intruder, abort, loaded_start].map(|forgery| (forgery, "out_of_order"));
    for event in &events[1..] {
        assert_refused(&game, &forgeries);
        assert_eq!(game.fold(event.at, event.entry.clone()).as_ref(), Ok(event));
    }
}

#[test]
fn a_lobby_entry_must_be_one_that_a_request_could_have_made() {
    let mut game = open(json!({"seats": 3, "auto_start": false}));
    record(&mut game, |game| game.join(BEN, None, None));
    let left = |player, reason, caused_by| {
        json!({"type": "left", "seat": 1, "player": player, "reason": reason,
            "caused_by": caused_by})
    };
    let forgeries = [
        (json!({"type": "joined", "seat": 2, "player": DEE, "caused_by": CAL}), "out_of_order"),
        (json!({"type": "joined", "seat": 2, "caused_by": CAL}), "out_of_order"),
        (json!({"type": "joined", "seat": 1, "player": CAL, "caused_by": CAL}), "seat_taken"),
        (json!({"type": "joined", "seat": 2, "bot": "random", "caused_by": BEN}), "not_host"),
        (left(BEN, "removed", CAL), "not_host"),
        (left(BEN, "left", HOST), "out_of_order"),
        (left(CAL, "left", BEN), "out_of_order"),
        (json!({"type": "started", "caused_by": HOST}), "game_not_full"),
        (json!({"type": "aborted", "reason": "host", "caused_by": BEN}), "not_host"),
        (json!({"type": "aborted", "reason": "host"}), "out_of_order"),
    ];
    assert_refused(&game, &forgeries);
    let starts = [json!({"type": "started"}), json!({"type": "started", "caused_by": BEN})];
    assert_refused(&filled(game), &starts.map(|start| (start, "out_of_order")));
}

#[test]
fn an_entry_in_play_must_be_one_that_a_request_could_have_made() {
    let mut game = playing(json!({"clock": {"turn_seconds": 60}}));
    let action = any_action(&game, SEAT[0]);
    let acted = |seat, by| json!({"type": "acted", "seat": seat, "by": by, "action": action});
    let timed_out = |deadline, credited_ms, on_timeout| {
        json!({"type": "timed_out", "seat": 0, "deadline": second(deadline),
            "credited_ms": credited_ms, "on_timeout": on_timeout})
    };
    let forgeries = [
        (acted(1, "player"), "not_your_turn"),
        (acted(3, "player"), "not_your_turn"),
        (acted(0, "bot"), "out_of_order"),
        (timed_out(30, 0, "autoplay"), "out_of_order"),
        (timed_out(60, 1000, "autoplay"), "out_of_order"),
        (timed_out(60, u64::MAX, "autoplay"), "out_of_order"),
        (timed_out(60, 0, "forfeit"), "out_of_order"),
        (json!({"type": "resigned", "seat": 0, "caused_by": BEN}), "out_of_order"),
        (json!({"type": "resigned", "seat": 0, "caused_by": CAL}), "not_seated"),
        (json!({"type": "aborted", "reason": "expired"}), "already_started"),
        (json!({"type": "started", "caused_by": HOST}), "already_started"),
    ];
    assert_refused(&game, &forgeries);
    assert_eq!(code(game.fold(second(-1), entry(&acted(0, "player")))), "out_of_order");
    assert_eq!(code(game.fold(second(100), entry(&timed_out(60, 0, "autoplay")))), "accepted");
    record(&mut game, |game| game.resign(BEN));
    assert_refused(&game, &[(acted(0, "bot"), "game_over")]);
}
