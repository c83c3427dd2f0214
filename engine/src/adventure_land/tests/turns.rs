use super::super::piece::boxed;
use super::*;

fn two_parties(ruleset: Ruleset) -> AdventureLand {
    bare(ruleset, "fellowship", 2).with_party(BLACK, "west-1", 0).with_party(GREEN, "west-2", 0)
}

fn empty_the_supplies(game: &mut AdventureLand) {
    let boxed = boxed(game.seats);
    game.stacks[Piece::Companion] = Pile::new(&vec![0; boxed.into()]);
    game.stacks[Piece::Sword] = Pile::new(&vec![1; boxed.into()]);
}

#[test]
fn an_empty_house_deck_is_shuffled_and_then_places_nothing() {
    // No party is on the grid, so the cards can be turned with no fight to decide.
    let mut game = dealt(House, "fellowship", 4);
    let (mut chance, mut outcomes) = (Chance::new([3; 32]), Vec::<crate::Outcome>::new());
    while !game.terrain_deck.is_empty() {
        game.cards_left = 2;
        game.turn_card(&mut chance, &mut Log::none());
    }
    let before = game;
    game.cards_left = 110 - 14;
    while game.cards_left > 0 {
        game.turn_card(&mut chance, &mut Log::to(&mut outcomes));
    }
    let outcomes: Vec<Value> = read(outcomes);
    assert_eq!(outcomes[0], plain("terrain_deck_shuffled"));
    assert!(kinds(&outcomes[1..]).iter().all(|&kind| kind == "terrain_card_turned"));
    assert!(outcomes.len() > 100, "fog cards do not count");
    assert_eq!(outcomes.len() - 1 + usize::from(game.terrain_deck.len()), 110);
    assert_eq!((game.pieces, game.sprite), (before.pieces, before.sprite));
}

#[test]
fn an_empty_rulebook_deck_turns_no_more_cards() {
    let mut game = two_parties(Rulebook).with_cards(&["C1"]);
    let outcomes = game.take(go("west-1", "A1"));
    assert_eq!(kinds(&outcomes)[1..], ["turn_started", "terrain_card_turned", "piece_placed"]);
    assert_eq!(kinds(&game.take(plain("end_turn"))), ["moves_passed", "turn_started"]);
    assert_eq!((game.waiting_on(), game.moves_left), (BLACK.into(), 2));
}

#[test]
fn boxed_pieces_are_placed_only_under_the_rulebook() {
    for (ruleset, placed) in [(House, 0), (Rulebook, 2)] {
        let mut game = two_parties(ruleset).with_cards(&["D1", "I2", "A3"]);
        empty_the_supplies(&mut game);
        game.take(go("west-1", "A1"));
        assert_eq!((game.pieces.len(), game.terrain_deck.len()), (placed, 1));
        let supplies = &game.seen_by(Viewer::Spectator)["supplies"];
        assert_eq!([&supplies["swords"], &supplies["boxed_swords"]], [0, 8 - placed / 2]);
    }
}

#[test]
fn the_sprite_takes_every_party_that_it_passes_or_reaches_and_leaves_the_gold() {
    let mut game = two_parties(House)
        .with_party(BLACK, "K5", 2)
        .with_party(GREEN, "I5", 0)
        .with_party(GREEN, "I6", 0)
        .with_piece("J5", 0)
        .with_cards(&["K4", "I5"]);
    let outcomes = game.take(go("west-1", "A1"));
    let sprite: Vec<_> = outcomes.iter().filter(|told| told["type"] == "sprite_moved").collect();
    assert_eq!(*sprite[0], json!({"type": "sprite_moved", "to": "K4", "path": ["K4"]}));
    assert_eq!(sprite[1]["path"], json!(["K5", "J5", "I5"]));
    let last = ["gold_taken", "sprite_moved", "party_swept_away", "party_swept_away"];
    assert!(kinds(&outcomes).ends_with(&last));
    assert_eq!(json!(game.occupied), json!(["A1", "I6"]));
    assert_eq!(json!(game.pieces), json!(["K4", "J5"]));
    assert_eq!(game.score(GREEN, Viewer::All), 2);
}

#[test]
fn a_seat_that_is_out_is_skipped_but_still_meets_what_comes_to_the_corner() {
    let mut game = bare(House, "fellowship", 3)
        .with_party(BLACK, "west-1", 0)
        .with_party(GREEN, "K10", 0)
        .with_party(VIOLET, "west-1", 0)
        .with_cards(&["K10", "C1", "A3"]);
    let outcomes = game.take(go("west-1", "A1"));
    assert_eq!(outcomes[1], json!({"type": "seat_out", "seat": 1}));
    assert_eq!(outcomes[2], json!({"type": "turn_started", "seat": 2, "turn": 2}));
    assert_eq!((game.score(GREEN, Viewer::All), game.terrain_deck.len()), (1, 1));
    assert_eq!(game.seen_by(Viewer::Spectator)["players"][1]["out"], true);
}

#[test]
fn a_seat_that_is_hemmed_in_turns_its_cards_and_is_not_out() {
    let mut game = bare(House, "fellowship", 2)
        .with_party(BLACK, "west-1", 0)
        .with_party(BLACK, "K10", 0)
        .with_party(GREEN, "K9", 0)
        .with_cards(&["A2", "B2", "A3", "B3"]);
    let outcomes = game.take(go("west-1", "A1"));
    let passed = json!({"type": "moves_passed", "seat": 1, "moves": 2, "by_choice": false});
    assert!(outcomes.contains(&passed) && !kinds(&outcomes).contains(&"seat_out"));
    assert_eq!((game.turn, game.pieces.len()), (Turn { number: 3, seat: BLACK }, 4));
}

#[test]
fn the_game_ends_for_want_of_moves_before_it_ends_for_want_of_supplies() {
    let mut game =
        bare(House, "fellowship", 2).with_party(BLACK, "K8", 0).with_party(GREEN, "K9", 0);
    empty_the_supplies(&mut game);
    game.take(go("K8", "K10"));
    assert_eq!((game.ending(), game.waiting_on()), (Some("no_moves"), Seats::NONE));
}

#[test]
fn empty_supplies_end_the_game_when_the_round_from_the_first_seat_is_complete() {
    let ending = |first_seat, playing: &[Seat]| {
        let start = AdventureLand { first_seat, ..bare(Rulebook, "escape", 4) };
        let mut game = playing.iter().fold(start, |game, &seat| game.with_party(seat, "west-1", 0));
        empty_the_supplies(&mut game);
        game.take(plain("end_turn"));
        game.ending()
    };
    assert_eq!(ending(BLACK, &[BLACK, ORANGE]), None);
    assert_eq!(ending(BLACK, &[BLACK]), Some("supplies"));
    assert_eq!(ending(GREEN, &[BLACK, GREEN]), Some("supplies"));
    assert_eq!(ending(GREEN, &[BLACK, VIOLET]), Some("supplies"));
    assert_eq!(ending(VIOLET, &[BLACK, GREEN]), None);
    assert_eq!(ending(VIOLET, &[BLACK, ORANGE]), Some("supplies"));
}
