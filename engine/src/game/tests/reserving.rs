use super::*;

#[test]
fn the_host_reserves_a_free_seat_for_one_player_who_has_none() {
    let mut game = open(json!({"seats": 3}));
    assert_eq!(code(game.reserve(BEN, BEN, None)), "not_host");
    assert_eq!(code(game.reserve(HOST, HOST, None)), "already_joined");
    assert_eq!(code(game.reserve(HOST, BEN, Some(SEAT[0]))), "seat_taken");
    assert_eq!(code(game.reserve(HOST, BEN, Some(SEAT[3]))), "invalid_field");

    let event = record(&mut game, |game| game.reserve(HOST, BEN, None)).remove(0);
    let expected = json!({"type": "reserved", "seat": 1, "player": BEN, "caused_by": HOST});
    assert_eq!(json!(event.entry), expected);
    let names = Names::new(|_| None).with_players([(BEN, "Ben")]);
    let told = event.seen_by(Viewer::All).narrate(game.settings().title, &names);
    assert_eq!(told, ["The host reserves seat 1 for Ben."]);

    assert_eq!(code(game.reserve(HOST, BEN, None)), "already_joined");
    assert_eq!(code(game.reserve(HOST, CAL, Some(SEAT[1]))), "seat_reserved");
    assert_eq!(code(game.join(CAL, Some(SEAT[1]), None)), "seat_reserved");
    record(&mut game, |game| game.reserve(HOST, CAL, None));
    assert_eq!(code(game.reserve(HOST, DEE, None)), "game_full");
    let game = filled(game);
    assert_eq!(holders(&game), [HOST, BEN, CAL].map(Holder::Player));
    assert_eq!(code(game.reserve(HOST, DEE, None)), "already_started");
}

#[test]
fn a_game_with_a_later_reservation_is_exported_in_format_2() {
    let (mut game, mut events) = create(json!({}), 7).unwrap();
    events.extend(record(&mut game, |game| game.reserve(HOST, BEN, None)));
    events.extend(record(&mut game, Game::expire));
    let mut export = export_of(&game, &events);
    assert_needs_format_2(export.clone());
    export["events"][2]["caused_by"] = json!(BEN);
    assert_eq!(failures(&export)[0].0, Check::Rules);
}
