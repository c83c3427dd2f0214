use super::*;

fn dragonwood(seed: u8) -> Game {
    filled(create(json!({"title": "dragonwood"}), seed).unwrap().0)
}

fn reloads(count: usize) -> Vec<Value> {
    vec![json!({"type": "reload"}); count]
}

fn stop(orders: &Orders) -> Option<OrdersStop> {
    orders.stopped().map(|(why, _)| why)
}

#[test]
fn an_order_is_the_entry_that_its_player_would_have_made() {
    for game in [dragonwood(8), playing(json!({}))] {
        let action = any_action(&game, SEAT[0]);
        let mut orders = game.read_orders(HOST, &json!({"actions": [action]})).unwrap();
        let stored = serde_json::from_str(&json!(orders).to_string());
        assert_eq!(
            (stored.ok().as_ref(), orders.actions(game.settings().title)),
            (Some(&orders), vec![action])
        );
        assert_eq!(orders.take_next(&game), game.act(SEAT[0], By::Player, action, None).ok());
        assert_eq!((orders.take_next(&game), stop(&orders)), (None, None));
    }
}

#[test]
fn orders_stop_for_good_at_odds_that_equal_their_limit_or_at_an_illegal_action() {
    let game = dragonwood(8);
    let best = game.legal_actions(SEAT[0]).iter().filter_map(|it| it.odds).fold(0.0, f64::max);
    let until =
        |odds: f64| game.read_orders(HOST, &json!({"actions": reloads(1), "until_odds": odds}));
    assert!(until(best + 1e-6).unwrap().take_next(&game).is_some());
    let mut orders = until(best).unwrap();
    assert_eq!(orders.take_next(&game), None);
    assert_eq!(orders.stopped(), Some((OrdersStop::OddsReached, game.seq())));

    let actions = json!([{"type": "discard", "card": "red-4"}, {"type": "reload"}]);
    let mut orders = game.read_orders(HOST, &json!({"actions": actions})).unwrap();
    for _ in 0..2 {
        assert_eq!((orders.take_next(&game), stop(&orders)), (None, Some(OrdersStop::Illegal)));
    }
    assert_eq!(orders.actions(TitleId::Dragonwood).len(), 2);
}

/// Ben orders each move that he could make if it were his turn, and then the host plays a turn.
#[test]
fn a_move_stops_exactly_when_a_piece_has_come_to_its_destination_or_left_it() {
    let piece_on = |game: &Game, cell: &Value| {
        let state = json!(game.state(Viewer::Spectator));
        state["pieces"].as_array().unwrap().iter().find(|it| it["cell"] == *cell).cloned()
    };
    let (mut creatures, mut played) = (0, 0);
    for seed in 0..40 {
        let before = filled(create(json!({}), seed).unwrap().0);
        let mut after = before.clone();
        while after.waiting_on().contains(SEAT[0]) {
            play(&mut after, SEAT[0], second(0));
        }
        for legal in after.legal_actions(SEAT[1]).into_iter().filter(|it| it.odds.is_none()) {
            let to = &json!(legal.action)["to"];
            let mut orders = before.read_orders(BEN, &json!({"actions": [legal.action]})).unwrap();
            if piece_on(&before, to) == piece_on(&after, to) {
                played += usize::from(orders.take_next(&after).is_some());
                assert_eq!(stop(&orders), None);
            } else {
                assert_eq!(orders.take_next(&after), None);
                assert_eq!(stop(&orders), Some(OrdersStop::TargetChanged));
                creatures +=
                    usize::from(piece_on(&after, to).is_some_and(|it| it["kind"] == "creature"));
            }
        }
    }
    assert!(creatures > 0 && played > 1000, "{creatures} creatures, {played} played");
}

#[test]
fn an_order_for_a_fight_is_played_only_in_the_fight_that_it_was_meant_for() {
    let (before, first, game) = (0..=255)
        .find_map(|seed| {
            let mut game = filled(create(json!({}), seed).unwrap().0);
            loop {
                let seat = game.waiting_on().iter().next()?;
                let (before, action) = (game.clone(), any_action(&game, seat));
                play(&mut game, seat, second(0));
                let is_fight = |it: &LegalAction| json!(it.action)["type"] == "fight";
                if game.turn() == before.turn() && game.legal_actions(seat).iter().any(is_fight) {
                    return Some((before, action, game));
                }
            }
        })
        .unwrap();
    let (player, fight) = (game.player_on_turn().unwrap(), json!({"type": "fight", "swords": []}));
    let read =
        |game: &Game, actions| game.read_orders(player, &json!({"actions": actions})).unwrap();

    let mut planned = read(&before, json!([first, fight]));
    assert!(planned.take_next(&before).is_some() && planned.take_next(&game).is_some());
    assert!(read(&game, json!([fight])).take_next(&game).is_some());
    let mut blind = read(&before, json!([fight]));
    assert_eq!((blind.take_next(&game), stop(&blind)), (None, Some(OrdersStop::TargetChanged)));
}

#[test]
fn orders_do_the_same_whatever_their_seat_cannot_see() {
    for title in TitleId::ALL {
        let (mut game, mut given) = (playing(json!({"title": title})), Vec::new());
        while let Some(seat) = game.waiting_on().iter().next() {
            let other = game.with_other_secrets(Viewer::Seat(SEAT[0]), [9; 32]).unwrap();
            if game.player_on_turn() == Some(HOST) {
                let request = json!({"actions": [any_action(&game, SEAT[0])], "until_odds": 0.9});
                let orders = game.read_orders(HOST, &request).unwrap();
                assert_eq!(other.read_orders(HOST, &request).as_ref(), Ok(&orders));
                given.push(orders);
                for orders in given.iter().rev().take(5) {
                    let (mut here, mut there) = (orders.clone(), orders.clone());
                    assert_eq!((here.take_next(&game), here), (there.take_next(&other), there));
                }
            }
            play(&mut game, seat, second(0));
        }
        assert!(given.len() > 20);
    }
}

#[test]
fn bad_orders_are_refused_with_the_field_at_fault() {
    let game = dragonwood(8);
    let capture = |cards: Vec<&str>| json!({"type": "capture", "target": "fire_ants", "attack": "strike", "cards": cards});
    assert!(game.read_orders(BEN, &json!({"actions": reloads(20), "until_odds": 1})).is_ok());
    for (request, field) in [
        (json!({"actions": reloads(21)}), "actions"),
        (json!({"actions": [], "until_odds": 1.5}), "until_odds"),
        (json!({"actions": [{"type": "reload"}, {"type": "end_turn"}]}), "actions[1].type"),
        (json!({"actions": [capture(vec!["red-4"; 2])]}), "actions[0]"),
        (json!({"actions": [capture(vec!["red-4"; 99])]}), "actions[0]"),
    ] {
        let refusal = game.read_orders(BEN, &request).unwrap_err();
        assert_eq!((refusal.reason().code, refusal.subject()), ("invalid_field", Some(field)));
    }
    let none = json!({"actions": []});
    assert_eq!(code(game.read_orders(CAL, &none)), "not_seated");
    assert_eq!(code(open(json!({})).read_orders(HOST, &none)), "not_started");
    assert_eq!(code(game.read_orders(HOST, &json!({"actions": [], "expected_seq": 0}))), "stale");
}
