use super::*;

const DAY: i64 = 24 * 60 * 60;

#[test]
fn a_seat_can_be_claimed_after_30_days_in_which_it_has_not_acted() {
    let mut game = playing(json!({}));
    assert_eq!(code(game.claim(BEN, SEAT[0], second(30 * DAY).plus(-1))), "claim_too_early");
    assert_eq!(code(game.claim(BEN, SEAT[0], second(30 * DAY))), "accepted");

    // Half a turn does not end the wait, but it breaks the silence.
    play(&mut game, SEAT[0], second(29 * DAY));
    assert_eq!(place(&game, SEAT[0]).wait.unwrap().since, second(0));
    assert_eq!(code(game.claim(BEN, SEAT[0], second(58 * DAY))), "claim_too_early");
    let at = second(59 * DAY);
    let event = game.record(at, game.claim(BEN, SEAT[0], at).unwrap()).unwrap().remove(0);
    let expected = json!({"type": "resigned", "seat": 0, "caused_by": BEN, "claimed": true});
    assert_eq!(json!(event.entry), expected);
    assert_eq!(
        game.won_by().map(|it| (it.reason, it.over)),
        Some((WinReason::Resignation, SEAT[0]))
    );

    let names = Names::new(|_| None).with_players([(BEN, "Ben")]);
    let told = event.seen_by(Viewer::All).narrate(game.settings().title, &names);
    assert_eq!(told[0], "Ben claims that Seat 0 has been silent for 30 days, so Seat 0 resigns.");
}

#[test]
fn only_a_player_claims_and_only_a_person_who_is_waited_on_in_a_game_with_no_clock() {
    let (late, mut game) = (second(99 * DAY), playing(json!({"seats": 3})));
    assert_eq!(code(game.claim(DEE, SEAT[0], late)), "not_seated");
    assert_eq!(code(game.claim(HOST, SEAT[0], late)), "nobody_awaited");
    assert_eq!(code(game.claim(BEN, SEAT[2], late)), "nobody_awaited");
    record(&mut game, |game| game.resign(CAL));
    assert_eq!(code(game.claim(CAL, SEAT[0], late)), "already_resigned");

    let timed = playing(json!({"clock": {"turn_seconds": 60}}));
    assert_eq!(code(timed.claim(BEN, SEAT[0], late)), "game_has_clock");
    let with_bot = playing(json!({"bots": ["greedy"], "first_seat": 1}));
    assert_eq!(code(with_bot.claim(HOST, SEAT[1], late)), "nobody_awaited");
    assert_eq!(code(open(json!({})).claim(HOST, SEAT[1], late)), "not_started");
}

#[test]
fn a_claim_is_exported_in_format_2_and_the_verifier_counts_its_days() {
    let (mut game, mut events) = create(json!({}), 7).unwrap();
    events.extend(record(&mut game, |game| game.join(BEN, None, None)));
    let at = second(30 * DAY);
    events.extend(game.record(at, game.claim(BEN, SEAT[0], at).unwrap()).unwrap());
    let genuine = export_of(&game, &events);
    assert_needs_format_2(genuine.clone());

    for (field, value) in [("at", json!(at.plus(-1))), ("claimed", json!(false))] {
        let mut forged = genuine.clone();
        forged["events"][4][field] = value;
        assert_eq!(failures(&forged)[0].0, Check::Rules, "{field}");
    }
}
