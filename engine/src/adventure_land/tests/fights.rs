use super::*;

fn fight(swords: &[u8]) -> Value {
    json!({"type": "fight", "swords": swords})
}

fn herb(value: u8) -> Value {
    json!({"type": "spend_herb", "value": value})
}

fn reroll(die: u8) -> Value {
    json!({"type": "reroll", "die": die})
}

/// Black's party of two is about to move from A4 on to a creature.
fn before(ruleset: Ruleset, creature: u8) -> AdventureLand {
    bare(ruleset, "fellowship", 2)
        .with_party(BLACK, "A4", 1)
        .with_party(BLACK, "west-1", 0)
        .with_party(GREEN, "west-1", 0)
        .with_piece("H4", creature)
}

fn fighting(creature: u8, swords: &[u8], herbs: &[u8], gold: u8) -> AdventureLand {
    let mut game = before(Rulebook, creature).with_goods(BLACK, swords, herbs, gold);
    game.take(go("A4", "H4"));
    game
}

#[test]
fn a_refusal_in_a_fight_names_what_is_missing() {
    let mut game = fighting(16, &[0, 1, 1, 2], &[3], 1);
    let cases = [
        (fight(&[2, 1, 1]), "accepted"),
        (fight(&[3]), "sword_not_held"),
        (fight(&[2, 2]), "sword_not_held"),
        (fight(&[0, 1, 1, 2]), "too_many_swords"),
        (fight(&[1; 300]), "too_many_swords"),
        (plain("give_up"), "wrong_action H4"),
        (herb(3), "wrong_action H4"),
        (go("west-1", "A1"), "wrong_action H4"),
    ];
    for (action, expected) in cases {
        assert_eq!(game.verdict(&action), expected, "{action}");
    }
    game.take(fight(&[0]));
    assert_eq!(game.verdict(&fight(&[1])), "wrong_action H4");
    assert_eq!(game.verdict(&plain("end_turn")), "wrong_action H4");
    assert_eq!(game.verdict(&herb(4)), "herb_not_held");
    assert_eq!(game.verdict(&reroll(1)), "no_such_die");
    game.take(reroll(0));
    assert_eq!(game.verdict(&reroll(0)), "no_gold");
    assert_eq!(game.verdict(&plain("spend_gold")), "no_gold");
}

#[test]
fn each_distinct_choice_is_listed_once_with_the_odds_of_its_roll() {
    let mut game = fighting(12, &[1, 1, 3], &[2, 2, 4], 2);
    let sets: [&[u8]; 6] = [&[], &[1], &[1, 1], &[1, 1, 3], &[1, 3], &[3]];
    assert_eq!(game.listed(), sets.map(fight));
    let odds = |game: &AdventureLand, action| game.odds(BLACK, read(action));
    assert_eq!(odds(&game, fight(&[])), Some(0.0));
    assert_eq!(odds(&game, fight(&[3])), Some(0.0));
    assert_eq!(odds(&game, fight(&[1, 3])), Some(26.0 / 36.0));

    game.take(fight(&[3]));
    assert_eq!(game.listed(), [herb(2), herb(4), plain("spend_gold"), reroll(0), plain("give_up")]);
    let Phase::Fight(fight) = game.phase else { panic!("one die cannot have won") };
    game.phase = Phase::Fight(Fight { strength: 9, dice: [2].into_iter().collect(), ..fight });
    assert_eq!(odds(&game, reroll(0)), Some(2.0 / 6.0));
    assert_eq!(odds(&game, herb(4)), None);
}

#[test]
fn a_fight_with_nothing_to_decide_ends_at_once() {
    let won = before(House, 2).with_goods(BLACK, &[3], &[], 0).take(go("A4", "H4"));
    assert_eq!(kinds(&won), ["party_moved", "fight_started", "fight_won"]);
    let lost = before(House, 3).take(go("A4", "H4"));
    assert_eq!(kinds(&lost), ["party_moved", "fight_started", "fight_lost"]);
}

#[test]
fn the_swords_of_a_won_fight_are_spent_only_under_the_rulebook() {
    for (ruleset, left) in [(House, json!([0, 3])), (Rulebook, json!([0]))] {
        let mut game = before(ruleset, 4).with_goods(BLACK, &[0, 3], &[], 0);
        game.take(go("A4", "H4"));
        assert_eq!(kinds(&game.take(fight(&[3]))), ["swords_committed", "fight_won"]);
        assert_eq!(game.seen_by(Viewer::All)["players"][0]["swords"], left);
    }
}

#[test]
fn giving_up_costs_the_party_its_swords_and_what_was_spent() {
    let mut game = fighting(16, &[0, 2], &[2, 4], 0);
    game.take(fight(&[0]));
    game.take(herb(2));
    assert_eq!(game.take(plain("give_up"))[0]["gave_up"], true);
    let view = game.seen_by(Viewer::Spectator);
    let gone = json!({"adventurers": 1, "companions": 1, "gold": 0, "swords": [0], "herbs": [2]});
    assert_eq!(view["out_of_play"], gone);
    assert_eq!(view["pieces"], json!([{"cell": "H4", "kind": "creature", "value": 16}]));
    assert_eq!((&view["phase"], &view["moves_left"]), (&json!("move"), &json!(1)));
}

#[test]
fn a_fog_card_holds_up_the_turn_for_another_seats_fight() {
    let mut game = bare(Rulebook, "fellowship", 2)
        .with_party(BLACK, "H4", 0)
        .with_party(BLACK, "west-1", 0)
        .with_party(GREEN, "west-2", 0)
        .with_goods(BLACK, &[], &[2], 0)
        .with_cards(&["A1", "H4", "B1", "C1"]);
    let outcomes = game.take(plain("end_turn"));
    assert_eq!(kinds(&outcomes)[5..], ["creature_appeared", "fight_started"]);
    assert_eq!((game.turn.seat, game.waiting_on()), (GREEN, BLACK.into()));

    let outcomes = game.take(plain("give_up"));
    assert_eq!(kinds(&outcomes), ["fight_lost", "terrain_card_turned", "piece_placed"]);
    assert_eq!((game.waiting_on(), game.moves_left, game.terrain_deck.len()), (GREEN.into(), 2, 1));
}

#[test]
fn a_redeal_leaves_committed_swords_with_their_seat_and_mixes_the_rest() {
    let mut game = fighting(16, &[0, 3], &[2], 0);
    game.take(fight(&[3]));
    let hands = (0..20).map(|rng| {
        let mut game = game;
        game.redeal(Viewer::Seat(GREEN), &mut Stream::new([rng; 32], 0));
        game.players[BLACK].swords
    });
    assert!(hands.clone().all(|swords| swords.len() == 2 && swords.copies(3) > 0));
    assert!(hands.clone().any(|swords| swords.copies(0) == 0));
}

#[test]
fn a_sword_that_won_a_fight_is_never_dealt_again_until_it_is_lost() {
    let mut game = before(House, 4).with_goods(BLACK, &[0, 3, 3], &[], 0);
    game.take(go("A4", "H4"));
    game.take(fight(&[3]));
    let shown =
        |game: &AdventureLand| game.seen_by(Viewer::Spectator)["players"][0]["shown_swords"].take();
    assert_eq!(shown(&game), json!([3]));
    let threes = (0..40).map(|key| {
        let mut other = game;
        other.redeal(Viewer::Seat(GREEN), &mut Stream::new([key; 32], 0));
        other.players[BLACK].swords.copies(3)
    });
    assert_eq!(threes.min(), Some(1));

    // Nobody else knows of the second 3.
    let mut game = game.with_party(BLACK, "A5", 0).with_piece("H5", 16);
    game.take(go("A5", "H5"));
    assert!(kinds(&game.take(fight(&[3]))).contains(&"fight_lost"));
    assert_eq!(shown(&game), json!([]));
}
