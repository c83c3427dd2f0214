use super::*;

fn names() -> Names {
    Names::new(|seat| Some(["Ada", "Ben", "Cal", "Dee"][seat.index()].to_owned()))
}

fn last_sentence(game: &Game, events: &[Event], names: &Names) -> String {
    let event = events.last().unwrap().seen_by(Viewer::Spectator);
    event.narrate(game.settings().title, names).pop().unwrap()
}

/// Lets `greedy` make every decision, and gives the last sentence of the game.
fn finish(game: &mut Game) -> String {
    let mut events = Vec::new();
    while let Some(seat) = game.waiting_on().iter().next() {
        let by = if game.bot_at(seat).is_some() { By::Bot } else { By::Player };
        events = record(game, |game| game.act(seat, by, any_action(game, seat), None));
    }
    last_sentence(game, &events, &names())
}

#[test]
fn whoever_took_a_seat_is_named_even_after_it_changes_hands() {
    let mut game = open(json!({"seats": 3}));
    let joined = record(&mut game, |game| game.join(DEE, None, None));
    let left = record(&mut game, |game| game.leave(DEE, None));
    let known = names().with_players([(BEN, "Ben"), (DEE, "Dee\u{202e}")]);
    assert_eq!(last_sentence(&game, &joined, &known), "Dee takes seat 1.");
    assert_eq!(last_sentence(&game, &left, &known), "Dee leaves seat 1.");
    assert_eq!(last_sentence(&game, &joined, &names()), "A player takes seat 1.");
}

#[test]
fn the_end_says_that_the_last_opponent_resigned_or_ran_out_of_time() {
    let mut game =
        playing(json!({"seats": 3, "clock": {"turn_seconds": 1, "on_timeout": "forfeit"}}));
    record(&mut game, |game| game.resign(CAL));
    assert_eq!(game.won_by(), None);

    let mut resigned = game.clone();
    let events = record(&mut resigned, |game| game.resign(BEN));
    assert_eq!(json!(resigned.won_by()), json!({"reason": "resignation", "over": 1}));
    assert!(last_sentence(&game, &events, &names()).contains(" Ada wins because Ben resigned: "));

    let events = game.record(second(1), game.time_out(SEAT[0], 0).unwrap()).unwrap();
    assert_eq!(json!(game.won_by()), json!({"reason": "time", "over": 0}));
    let sentence = last_sentence(&game, &events, &names());
    assert!(sentence.contains(" Ben wins because Ada ran out of time: "), "{sentence}");
}

#[test]
fn a_resignation_explains_a_played_out_game_only_if_that_seat_scored_enough_to_win() {
    let mut explained = Vec::new();
    for seed in 0..12 {
        let mut game = filled(create(json!({"title": "dragonwood", "seats": 3}), seed).unwrap().0);
        record(&mut game, |game| game.resign(CAL));
        let sentence = finish(&mut game);
        let scores = game.scores(Viewer::All).unwrap();
        if scores[0] != scores[1] {
            let enough = scores[2] >= scores[0].max(scores[1]);
            assert_eq!(game.won_by().is_some(), enough);
            assert_eq!(sentence.contains("because Cal resigned"), enough, "{sentence}");
            explained.push(enough);
        }
    }
    assert!(explained.contains(&true) && explained.contains(&false));
}

#[test]
fn the_end_names_the_tie_break_that_decided_the_game() {
    for (ruleset, expected) in [("house", "more creatures"), ("rulebook", "the Orange Dragon")] {
        let settings = json!({"title": "dragonwood", "ruleset": ruleset});
        let decided = (0..=255).find_map(|seed| {
            let mut game = filled(create(settings.clone(), seed).unwrap().0);
            let sentence = finish(&mut game);
            let [first, second] = game.results().unwrap() else { panic!("there are two seats") };
            let tie_broken = first.score == second.score && first.rank != second.rank;
            assert_eq!(game.won_by().is_some(), tie_broken, "{sentence}");
            (game.won_by()?.tie_break == Some(expected)).then_some((game, sentence))
        });
        let (game, sentence) = decided.expect("some game is decided by the first tie-break");
        assert!(
            sentence.contains(&format!(" wins on a tie-break, with {expected}: ")),
            "{sentence}"
        );
        let (loser, state) = (game.won_by().unwrap().over.index(), json!(game.state(Viewer::All)));
        let [won, lost] =
            [1 - loser, loser].map(|seat| state["players"][seat]["creatures"].as_array().unwrap());
        let dragon = won.contains(&json!("orange_dragon"));
        assert!(if ruleset == "house" { won.len() > lost.len() } else { dragon });
    }
}

#[test]
fn a_picture_shows_a_hand_only_to_its_seat() {
    let settings = json!({"title": "dragonwood"});
    assert_eq!(open(settings.clone()).picture(Viewer::All, &names()), "The table is not set up.");
    let game = playing(settings);
    let state = json!(game.state(Viewer::All));
    let card = state["players"][0]["hand"][0].as_str().unwrap();
    let shows = |viewer| game.picture(viewer, &names()).contains(&format!("{card},"));
    let viewers = [Viewer::Seat(SEAT[0]), Viewer::Seat(SEAT[1]), Viewer::Spectator];
    assert_eq!(viewers.map(shows), [true, false, false]);
}
