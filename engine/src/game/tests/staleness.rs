use super::*;

#[test]
fn a_double_click_plays_once() {
    let mut game = playing(json!({}));
    let (seen, action) = (game.seq(), any_action(&game, SEAT[0]));
    let click = |game: &Game, seq| game.act(SEAT[0], By::Player, action, Some(seq));
    assert_eq!(code(click(&game, Seq(seen.0 - 1))), "stale");
    assert_eq!(code(click(&game, seen.next())), "stale");
    record(&mut game, |game| click(game, seen));
    assert_eq!(game.waiting_on(), SEAT[0].into());
    assert_eq!(code(click(&game, seen)), "stale");
    assert_eq!(place(&game, SEAT[0]).last_action, Some(game.seq()));
}

#[test]
fn stale_is_checked_before_not_your_turn() {
    let mut game = playing(json!({}));
    play(&mut game, SEAT[0], second(0));
    let (seen, action) = (game.seq(), any_action(&game, SEAT[0]));
    play(&mut game, SEAT[0], second(0));
    let verdict = |seq| code(game.act(SEAT[0], By::Player, action, seq));
    assert_eq!(verdict(Some(seen)), "stale");
    assert_eq!(verdict(Some(game.seq())), "not_your_turn");
    assert_eq!(verdict(None), "not_your_turn");
    assert!(game.legal_actions(SEAT[0]).is_empty());
}

#[test]
fn seats_that_decide_side_by_side_do_not_make_each_other_stale() {
    let mut game = stormy(Value::Null);
    let seen = game.seq();
    let choices = [2, 0, 1].map(|seat| (SEAT[seat], any_action(&game, SEAT[seat])));
    for (seat, action) in choices {
        record(&mut game, |game| game.act(seat, By::Player, action, Some(seen)));
        assert_eq!(code(game.act(seat, By::Player, action, Some(seen))), "stale");
    }
    // Seat 0's next decision opened with the last of the three, and not with its own.
    let action = any_action(&game, SEAT[0]);
    let verdict = |seq| code(game.act(SEAT[0], By::Player, action, Some(seq)));
    assert_eq!((verdict(Seq(seen.0 + 2)), verdict(Seq(seen.0 + 3))), ("stale", "accepted"));
}

#[test]
fn another_seats_resignation_makes_nobody_stale() {
    let mut game = playing(json!({"seats": 3}));
    let (seen, action) = (game.seq(), any_action(&game, SEAT[0]));
    record(&mut game, |game| game.resign(CAL));
    assert_eq!(code(game.act(SEAT[0], By::Player, action, Some(seen))), "accepted");
}

#[test]
fn an_action_against_the_rules_leaves_the_game_as_it_was() {
    let mut game = playing(json!({}));
    let mut untouched = game.clone();
    let west = json!({"type": "move", "from": "west-1", "to": "A2"});
    let action = TitleId::AdventureLand.read_action(&west).unwrap();
    let entry = game.act(SEAT[0], By::Player, action, None).unwrap();
    assert_eq!(code(game.record(second(9), entry)), "wrong_direction");
    assert_eq!(code(open(json!({})).act(SEAT[0], By::Player, action, None)), "not_started");
    for game in [&mut game, &mut untouched] {
        play(game, SEAT[0], second(1));
    }
    assert_eq!((game.seq(), game.hash()), (untouched.seq(), untouched.hash()));
}
