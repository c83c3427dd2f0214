use super::*;
use crate::Holder::{Nobody, Player, ReservedFor};

const RANDOM: Holder = Holder::Bot(Bot::Random);
const GREEDY: Holder = Holder::Bot(Bot::Greedy);

fn reserve(seat: u8, player: PlayerId) -> Value {
    json!([{"seat": seat, "player": player}])
}

#[test]
fn the_host_sits_first_and_bots_take_the_last_seats_that_are_not_reserved() {
    let seated = |settings| holders(&open(settings));
    assert_eq!(seated(json!({})), [Player(HOST), Nobody]);
    assert_eq!(seated(json!({"host_plays": false})), [Nobody, Nobody]);
    assert_eq!(seated(json!({"reserved": reserve(1, HOST)})), [Nobody, Player(HOST)]);
    assert_eq!(
        seated(json!({"seats": 4, "bots": ["random", "greedy"]})),
        [Player(HOST), Nobody, RANDOM, GREEDY]
    );
    assert_eq!(
        seated(json!({"seats": 4, "bots": ["random", "greedy"], "reserved": reserve(2, BEN)})),
        [Player(HOST), RANDOM, ReservedFor(BEN), GREEDY]
    );
}

#[test]
fn a_table_that_cannot_be_seated_is_refused_by_field() {
    let twice = json!([{"seat": 1, "player": BEN}, {"seat": 2, "player": BEN}]);
    let cases = [
        (json!({"seats": 1}), "seats"),
        (json!({"seats": 5}), "seats"),
        (json!({"first_seat": 2}), "first_seat"),
        (json!({"bots": ["random", "random"]}), "bots"),
        (json!({"bots": ["random"], "reserved": reserve(1, BEN)}), "bots"),
        (json!({"reserved": reserve(0, BEN)}), "reserved"),
        (json!({"reserved": reserve(2, BEN)}), "reserved"),
        (json!({"seats": 3, "reserved": twice}), "reserved"),
        (json!({"clock": {"turn_seconds": 0}}), "clock.turn_seconds"),
    ];
    for (settings, field) in cases {
        let refusal = create(settings, 7).err().unwrap();
        assert_eq!((refusal.reason().code, refusal.subject()), ("invalid_field", Some(field)));
    }
}

#[test]
fn a_player_gets_their_reserved_seat_or_the_lowest_free_one() {
    let mut game = open(json!({"seats": 4, "reserved": reserve(1, DEE), "auto_start": false}));
    assert_eq!(code(game.join(HOST, None, None)), "already_joined");
    assert_eq!(code(game.join(BEN, Some(SEAT[0]), None)), "seat_taken");
    assert_eq!(code(game.join(BEN, Some(SEAT[1]), None)), "seat_reserved");
    assert_eq!(code(game.seat_bot(HOST, Bot::Random, SEAT[1])), "seat_reserved");
    assert_eq!(code(game.seat_bots(BEN, None)), "not_host");
    assert_eq!(code(game.join(BEN, None, Some("x".repeat(1025)))), "invalid_field");
    record(&mut game, |game| game.join(BEN, None, None));
    record(&mut game, |game| Ok(game.seat_bots(HOST, Some(&[Bot::Random]))?.remove(0)));
    assert_eq!(code(game.join(CAL, None, None)), "game_full");
    record(&mut game, |game| game.join(DEE, None, None));
    assert_eq!(holders(&game), [Player(HOST), Player(DEE), Player(BEN), RANDOM]);
    assert_eq!(code(open(json!({})).join(BEN, Some(SEAT[2]), None)), "invalid_field");
}

#[test]
fn taking_another_seat_gives_up_a_reservation() {
    let mut game = open(json!({"seats": 3, "reserved": reserve(1, BEN)}));
    record(&mut game, |game| game.join(BEN, Some(SEAT[2]), None));
    assert_eq!(holders(&game), [Player(HOST), Nobody, Player(BEN)]);
}

#[test]
fn a_seat_is_freed_by_leaving_declining_or_the_host() {
    let mut game = open(json!({"seats": 4, "reserved": reserve(2, CAL), "bots": ["random"]}));
    record(&mut game, |game| game.join(BEN, None, None));
    assert_eq!(code(game.leave(HOST, None)), "host_cannot_leave");
    assert_eq!(code(game.leave(HOST, Some(SEAT[0]))), "host_cannot_leave");
    assert_eq!(code(game.leave(DEE, None)), "not_seated");
    assert_eq!(code(game.leave(BEN, Some(SEAT[3]))), "not_host");
    let cases = [
        (BEN, None, 1, LeaveReason::Left, Some(BEN)),
        (CAL, None, 2, LeaveReason::Declined, Some(CAL)),
        (HOST, Some(SEAT[1]), 1, LeaveReason::Removed, Some(BEN)),
        (HOST, Some(SEAT[2]), 2, LeaveReason::Removed, Some(CAL)),
        (HOST, Some(SEAT[3]), 3, LeaveReason::Removed, None),
    ];
    for (caused_by, named, seat, reason, player) in cases {
        let (mut game, seat) = (game.clone(), SEAT[seat]);
        let events = record(&mut game, |game| game.leave(caused_by, named));
        let entries: Vec<_> = events.into_iter().map(|event| event.entry).collect();
        assert_eq!(entries, [Entry::Left(Left { seat, player, reason, caused_by })]);
        assert_eq!(place(&game, seat).holder, Nobody);
        assert!(player.is_none_or(|player| !game.involves(player)));
        assert_eq!(code(game.leave(HOST, Some(seat))), "seat_empty");
    }
    assert_eq!(code(playing(json!({})).leave(BEN, None)), "already_started");
}

#[test]
fn a_game_starts_with_the_entry_that_fills_it() {
    let mut game = open(json!({}));
    assert!(game.state(Viewer::All).is_none() && game.waiting_on().is_empty());
    assert_eq!(kinds(&record(&mut game, |game| game.join(BEN, None, None))), ["joined", "started"]);
    assert_eq!((game.status(), game.waiting_on()), (Status::Playing, SEAT[0].into()));
    assert_eq!(code(game.join(CAL, None, None)), "game_full");

    let (_, events) =
        create(json!({"host_plays": false, "bots": ["greedy", "random"]}), 7).unwrap();
    assert_eq!(kinds(&events), ["created", "joined", "joined", "started"]);
}

#[test]
fn without_auto_start_only_the_host_starts_a_full_game() {
    let game = open(json!({"auto_start": false, "reserved": reserve(1, BEN)}));
    assert_eq!(code(game.start(HOST, None)), "game_not_full");
    let mut game = filled(game);
    assert_eq!(game.status(), Status::Open);
    assert_eq!(code(game.start(BEN, None)), "not_host");
    record(&mut game, |game| game.start(HOST, None));
    assert_eq!(game.status(), Status::Playing);
    assert_eq!(code(game.start(HOST, None)), "already_started");
}

#[test]
fn every_entropy_string_changes_the_deal() {
    let deal = |joining: Option<&str>, starting: Option<&str>| {
        let mut game = open(json!({"auto_start": false}));
        record(&mut game, |game| game.join(BEN, None, joining.map(str::to_owned)));
        record(&mut game, |game| game.start(HOST, starting.map(str::to_owned)));
        json!(game.state(Viewer::All))
    };
    assert_eq!(deal(Some("a"), Some("b")), deal(Some("a"), Some("b")));
    assert_ne!(deal(Some("a"), Some("b")), deal(Some("b"), Some("a")));
    assert_ne!(deal(Some(""), None), deal(None, None));
    assert_ne!(deal(None, Some("")), deal(None, None));
}
