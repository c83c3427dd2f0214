use super::*;

fn ranks(game: &Game) -> Vec<u8> {
    game.results().unwrap().iter().map(|result| result.rank).collect()
}

fn resigned(mut game: Game, players: &[PlayerId]) -> Game {
    for &player in players {
        record(&mut game, |game| game.resign(player));
    }
    game
}

#[test]
fn once_a_game_has_started_only_an_organiser_can_abort_it() {
    assert_eq!(code(open(json!({})).abort(HOST)), "accepted");
    assert_eq!(code(open(json!({})).abort(BEN)), "not_host");
    assert_eq!(code(playing(json!({})).abort(HOST)), "not_organiser");

    let mut seated_after_all = open(json!({"host_plays": false}));
    record(&mut seated_after_all, |game| game.join(HOST, None, None));
    assert_eq!(code(filled(seated_after_all).abort(HOST)), "not_organiser");

    let mut game = playing(json!({"host_plays": false}));
    let action = any_action(&game, SEAT[0]);
    assert_eq!(game.sight(Viewer::Spectator), Viewer::Spectator);
    record(&mut game, |game| game.abort(HOST));
    assert_eq!((game.status(), game.results()), (Status::Aborted, None));
    assert_eq!((game.sight(Viewer::Spectator), game.waiting_on()), (Viewer::All, Seats::NONE));
    let attempts = [
        game.abort(HOST),
        game.resign(BEN),
        game.join(DEE, None, None),
        game.leave(BEN, None),
        game.act(SEAT[0], By::Player, action, None),
    ];
    assert_eq!(attempts.map(code), ["game_over"; 5]);
}

#[test]
fn only_an_open_game_expires() {
    let mut game = open(json!({}));
    let events = record(&mut game, Game::expire);
    assert_eq!(json!(events[0].entry), json!({"type": "aborted", "reason": "expired"}));
    assert_eq!(game.status(), Status::Aborted);
    assert_eq!(code(playing(json!({})).expire()), "already_started");
}

#[test]
fn a_seat_that_resigns_ranks_below_those_that_resign_later() {
    assert_eq!(code(open(json!({})).resign(HOST)), "not_started");
    assert_eq!(code(playing(json!({})).resign(CAL)), "not_seated");
    let game = resigned(playing(json!({"seats": 4})), &[CAL, HOST]);
    assert_eq!((game.status(), code(game.resign(CAL))), (Status::Playing, "already_resigned"));
    let game = resigned(game, &[DEE]);
    assert_eq!((game.ending(), ranks(&game)), (Some("resignation"), vec![3, 1, 4, 2]));
}

#[test]
fn a_game_ends_when_no_person_is_left_playing() {
    let game = resigned(playing(json!({"seats": 4, "bots": ["greedy", "random"]})), &[HOST]);
    assert_eq!(game.status(), Status::Playing);
    let game = resigned(game, &[BEN]);
    assert_eq!((game.ending(), ranks(&game)), (Some("resignation"), vec![4, 3, 1, 1]));
}

#[test]
fn a_bot_plays_on_for_a_seat_that_resigned_but_cannot_save_its_rank() {
    let mut game = resigned(playing(json!({"seats": 3})), &[HOST]);
    let action = any_action(&game, SEAT[0]);
    assert_eq!(code(game.act(SEAT[0], By::Player, action, None)), "already_resigned");
    while let Some(seat) = game.waiting_on().iter().next() {
        if seat == SEAT[0] {
            play(&mut game, seat, second(0));
        } else {
            let action = Bot::Random.choose(game.perspective(seat, [1; 32]).unwrap());
            record(&mut game, |game| game.act(seat, By::Player, action, None));
        }
    }
    let results = game.results().unwrap();
    assert_ne!(game.ending(), Some("resignation"));
    assert!(results[0].score > results[1].score.max(results[2].score));
    assert_eq!((results[0].rank, results[0].resigned), (3, true));
}

#[test]
fn a_rematch_keeps_the_settings_and_the_seats_but_not_the_seed() {
    let mut game = open(json!({"seats": 3, "ruleset": "rulebook", "seed": "ab".repeat(32)}));
    record(&mut game, |game| game.seat_bot(HOST, Bot::Search, SEAT[1]));
    let game = filled(game);
    assert_eq!(code(game.rematch(BEN)), "game_not_over");
    let game = resigned(game, &[HOST, BEN]);
    assert_eq!(code(game.rematch(DEE)), "not_seated");

    let (new, host) = game.rematch(BEN).unwrap();
    let (next, _) = create_from(new, host, 8).unwrap();
    let seats = [Holder::ReservedFor(HOST), Holder::Bot(Bot::Search), Holder::Player(BEN)];
    assert_eq!((holders(&next), next.status()), (seats.into(), Status::Open));
    let (old, new) = (game.created(), next.created());
    assert_eq!((new.host, new.rematch_of), (BEN, Some(old.id)));
    assert_eq!(
        (new.settings.ruleset, &new.settings.options),
        (Ruleset::Rulebook, &old.settings.options)
    );
    assert!(old.seeded && !new.seeded && new.commitment != old.commitment);
}

#[test]
fn an_organiser_hosts_the_rematch_whoever_asks() {
    let game = resigned(playing(json!({"host_plays": false})), &[BEN]);
    let (new, host) = game.rematch(CAL).unwrap();
    let (next, _) = create_from(new, host, 8).unwrap();
    assert_eq!(host, HOST);
    assert_eq!(holders(&next), [Holder::ReservedFor(BEN), Holder::ReservedFor(CAL)]);
}
