use super::*;

fn clock(on_timeout: &str) -> Value {
    json!({"turn_seconds": 60, "on_timeout": on_timeout})
}

fn since(game: &Game) -> Vec<Option<Timestamp>> {
    game.places().map(|(_, place)| place.wait.map(|wait| wait.since)).collect()
}

fn time_out(game: &mut Game, seat: Seat, credited_ms: u64, at: Timestamp) -> &'static str {
    code(game.time_out(seat, credited_ms).and_then(|entry| game.record(at, entry)))
}

#[test]
fn one_wait_runs_through_all_the_decisions_of_a_turn() {
    let mut game = playing(json!({}));
    play(&mut game, SEAT[0], second(10));
    assert_eq!(since(&game), [Some(second(0)), None]);
    play(&mut game, SEAT[0], second(20));
    assert_eq!(since(&game), [None, Some(second(20))]);
    assert_eq!(place(&game, SEAT[1]).wait.unwrap().seq, game.seq());
}

#[test]
fn each_seat_in_a_storm_has_a_wait_of_its_own() {
    let mut game = stormy(clock("autoplay"));
    play(&mut game, SEAT[1], second(30));
    assert_eq!(since(&game), [Some(second(0)), None, Some(second(0))]);
    assert_eq!(time_out(&mut game, SEAT[1], 0, second(60)), "out_of_order");
    assert_eq!(time_out(&mut game, SEAT[2], 0, second(60)), "accepted");
    assert_eq!((game.bot_at(SEAT[0]), game.bot_at(SEAT[2])), (None, Some(Bot::Greedy)));
    play(&mut game, SEAT[2], second(60));
    play(&mut game, SEAT[0], second(61));
    assert_eq!(since(&game)[0], Some(second(61)));
}

#[test]
fn each_decision_of_a_fight_in_another_seats_turn_gets_the_full_time() {
    let mut decisions = 0;
    for seed in 0..40 {
        let mut game = filled(create(json!({"seats": 4, "ruleset": "rulebook"}), seed).unwrap().0);
        while let Some(seat) = game.waiting_on().iter().next() {
            if json!(game.state(Viewer::Spectator))["turn"]["seat"] != json!(seat) {
                assert_eq!(place(&game, seat).wait.unwrap().seq, game.seq());
                decisions += 1;
            }
            // Random play, unlike sensible play, leaves parties standing in the fog.
            let rng = [game.seq().0 as u8; 32];
            let action = Bot::Random.choose(game.perspective(seat, rng).unwrap());
            record(&mut game, |game| game.act(seat, By::Player, action, None));
        }
        if decisions >= 20 {
            return;
        }
    }
    panic!("only {decisions} decisions fell outside a turn");
}

#[test]
fn a_timeout_needs_a_clock_and_a_deadline_that_has_passed_with_its_credit() {
    assert_eq!(time_out(&mut playing(json!({})), SEAT[0], 0, second(99)), "out_of_order");
    let mut game = playing(json!({"clock": clock("autoplay")}));
    assert_eq!(time_out(&mut game, SEAT[1], 0, second(99)), "out_of_order");
    assert_eq!(time_out(&mut game, SEAT[0], 0, second(60).plus(-1)), "out_of_order");
    assert_eq!(time_out(&mut game, SEAT[0], 5_000, second(64)), "out_of_order");
    assert_eq!(time_out(&mut game, SEAT[0], u64::MAX, second(64)), "out_of_order");
    assert_eq!(json!(game.time_out(SEAT[0], 5_000).unwrap())["deadline"], json!(second(65)));
    assert_eq!(time_out(&mut game, SEAT[0], 5_000, second(65)), "accepted");
    assert_eq!(time_out(&mut game, SEAT[0], 0, second(999)), "out_of_order");
}

#[test]
fn autoplay_lasts_for_the_rest_of_the_turn() {
    let mut game = playing(json!({"clock": clock("autoplay")}));
    assert_eq!(time_out(&mut game, SEAT[0], 0, second(60)), "accepted");
    for _ in 0..2 {
        let action = any_action(&game, SEAT[0]);
        assert_eq!(code(game.act(SEAT[0], By::Player, action, None)), "bot_is_playing");
        assert!(game.legal_actions(SEAT[0]).is_empty());
        play(&mut game, SEAT[0], second(60));
    }
    assert_eq!((game.waiting_on(), game.bot_at(SEAT[0])), (SEAT[1].into(), None));
    assert_eq!(place(&game, SEAT[0]).last_action, None);
}

#[test]
fn a_forfeit_resigns_the_seat() {
    let mut game = playing(json!({"clock": clock("forfeit")}));
    assert_eq!(time_out(&mut game, SEAT[0], 0, second(60)), "accepted");
    assert_eq!(game.ending(), Some("resignation"));
    let results = game.results().unwrap().iter().map(|result| (result.rank, result.resigned));
    assert_eq!(results.collect::<Vec<_>>(), [(2, true), (1, false)]);
    assert_eq!(since(&game), [None, None]);
}

#[test]
fn no_clock_runs_for_a_bot() {
    let mut game = open(json!({"clock": clock("forfeit"), "bots": ["greedy"], "first_seat": 1}));
    assert_eq!(time_out(&mut game, SEAT[1], 0, second(999)), "out_of_order");
}

#[test]
fn a_clock_that_steps_back_never_takes_the_log_with_it() {
    let mut game = playing(json!({}));
    play(&mut game, SEAT[0], second(10));
    play(&mut game, SEAT[0], second(5));
    assert_eq!(game.updated_at(), second(10));
}

#[test]
fn holidays_are_logged_only_if_they_are_allowed_and_then_need_format_2() {
    let with = |holidays: bool| {
        export(json!({"clock": {"turn_seconds": 60, "holidays": holidays}}), Game::expire)
    };
    let mut plain = with(false);
    assert_eq!(plain, export(json!({"clock": {"turn_seconds": 60}}), Game::expire));
    assert_eq!(plain["format"], "fogwood-game/1");
    assert_eq!(plain["events"][0]["clock"], json!({"turn_seconds": 60, "on_timeout": "autoplay"}));
    plain["events"][0]["clock"]["holidays"] = json!(false);
    assert_eq!(failures(&plain)[0].0, Check::Form);
    assert_needs_format_2(with(true));
}
