use super::*;
use crate::TitleId;

#[test]
fn a_refused_move_names_the_rule_and_the_cell() {
    let mut game = bare(House, "magnificent", 2)
        .with_party(BLACK, "west-5", 0)
        .with_party(BLACK, "B5", 0)
        .with_party(BLACK, "K1", 0)
        .with_party(GREEN, "D5", 0)
        .with_party(GREEN, "west-1", 0)
        .with_piece("C5", 2)
        .with_piece("G5", 1);
    game.sprite = Some(read("B7"));
    let cases = [
        (go("west-5", "F5"), "accepted"),
        (go("west-5", "G5"), "accepted"),
        (go("west-5", "H5"), "path_blocked G5"),
        (go("B5", "B8"), "path_blocked B7"),
        (go("B5", "B7"), "cell_occupied B7"),
        (go("B5", "D5"), "cell_occupied D5"),
        (go("west-5", "B5"), "cell_occupied B5"),
        (go("B5", "A5"), "wrong_direction A5"),
        (go("B5", "B4"), "wrong_direction B4"),
        (go("B5", "C6"), "wrong_direction C6"),
        (go("B5", "B5"), "wrong_direction B5"),
        (go("K1", "A2"), "wrong_direction A2"),
        (go("west-5", "A6"), "wrong_direction A6"),
        (go("D5", "E5"), "no_party_there D5"),
        (go("west-1", "A1"), "no_party_there west-1"),
        (plain("end_turn"), "must_move"),
        (plain("give_up"), "wrong_action"),
    ];
    for (action, expected) in cases {
        assert_eq!(game.verdict(&action), expected, "{action}");
    }
}

#[test]
fn a_name_or_value_that_no_game_has_is_not_read() {
    let malformed = [
        go("A0", "A1"),
        go("A1", "A11"),
        go("A1", "L1"),
        go("a1", "b1"),
        go("A1", "A02"),
        go("A1", "west-1"),
        go("west-6", "A6"),
        go("north-F", "F1"),
        json!({"type": "fight"}),
        json!({"type": "fight", "swords": [4]}),
        json!({"type": "spend_herb", "value": 1}),
        json!({"type": "reroll", "die": -1}),
    ];
    for action in malformed {
        let refusal = TitleId::AdventureLand.read_action(&action).unwrap_err();
        assert_eq!(refusal.reason().code, "invalid_field", "{action}");
    }
}

#[test]
fn own_parties_merge_only_in_a_rulebook_game_of_magnificent() {
    let position = |ruleset, adventure| {
        bare(ruleset, adventure, 2)
            .with_party(BLACK, "A1", 2)
            .with_party(BLACK, "C1", 1)
            .with_party(GREEN, "D1", 0)
    };
    assert_eq!(position(House, "magnificent").verdict(&go("A1", "C1")), "cell_occupied C1");
    assert_eq!(position(Rulebook, "escape").verdict(&go("A1", "C1")), "cell_occupied C1");

    let mut game = position(Rulebook, "magnificent");
    assert_eq!(game.verdict(&go("A1", "D1")), "cell_occupied D1");
    assert_eq!(kinds(&game.take(go("A1", "C1"))), ["party_moved", "parties_merged"]);
    assert_eq!(game.verdict(&go("A1", "B1")), "no_party_there A1");
    assert_eq!(game.score(BLACK, Viewer::Spectator), 15);
    let moved = &game.take(go("C1", "C2"))[0];
    assert_eq!([&moved["adventurers"], &moved["companions"]], [2, 3]);
}

#[test]
fn only_its_seat_learns_the_value_of_a_herb_or_sword() {
    let position = |value| {
        bare(House, "magnificent", 2)
            .with_party(BLACK, "west-1", 0)
            .with_party(GREEN, "west-1", 0)
            .with_piece("A1", value)
            .with_piece("D1", value)
    };
    for to in ["A1", "D1"] {
        let told = |value, viewer| {
            let (mut game, mut outcomes) = (position(value), Vec::<crate::Outcome>::new());
            let (action, mut chance) = (read(go("west-1", to)), Chance::new([2; 32]));
            game.apply(BLACK, action, &mut chance, &mut Log::to(&mut outcomes)).unwrap();
            let outcomes: Vec<_> = outcomes.iter().map(|outcome| outcome.masked(viewer)).collect();
            (json!(outcomes), game.seen_by(viewer), game.score(BLACK, viewer))
        };
        for viewer in [Viewer::Seat(GREEN), Viewer::Spectator] {
            assert_eq!(told(2, viewer), told(3, viewer));
        }
        let [low, high] = [2, 3].map(|value| told(value, Viewer::Seat(BLACK)));
        assert!(low.0 != high.0 && low.1 != high.1);
        assert_eq!((low.2, high.2), (3 + 2, 3 + 3));
    }
}
