use super::*;

/// The lines that are worth anything, as "kind subject: count for points".
fn lines(game: &AdventureLand, seat: Seat) -> Vec<String> {
    let lines = game.score_lines(seat).into_iter().filter(|line| line.points != 0);
    lines
        .map(|ScoreLine { kind, subject, count, points }| {
            let subject = subject.map_or(String::new(), |subject| format!(" {subject}"));
            format!("{kind}{subject}: {count} for {points}")
        })
        .collect()
}

#[test]
fn fellowship_scores_at_once_and_takes_nothing_back() {
    for (ruleset, herb) in [(House, &["herbs: 1 for 1"][..]), (Rulebook, &[])] {
        let mut game = bare(ruleset, "fellowship", 2)
            .with_party(BLACK, "A5", 2)
            .with_piece("B5", 0)
            .with_piece("D5", 2)
            .with_piece("G5", 16);
        game.moves_left = 4;
        assert_eq!(game.take(go("A5", "B5"))[1]["points"], 3);
        game.take(go("B5", "D5"));
        game.take(go("D5", "G5"));
        let last = json!({"type": "spend_herb", "value": 2});
        assert_eq!(kinds(&game.take(last))[..2], ["herb_spent", "fight_lost"]);
        assert_eq!(lines(&game, BLACK), [&["companions: 1 for 3"], herb].concat());
    }
}

#[test]
fn magnificent_counts_creatures_the_largest_party_and_what_is_held() {
    let mut game = bare(Rulebook, "magnificent", 3)
        .with_party(BLACK, "A1", 3)
        .with_party(BLACK, "B1", 1)
        .with_party(GREEN, "west-1", 0)
        .with_goods(BLACK, &[0, 3], &[2, 4], 2);
    game.players[BLACK].creatures.extend([8, 14]);
    let expected = [
        "creatures: 2 for 22",
        "largest_party: 4 for 12",
        "gold: 2 for 4",
        "herbs: 2 for 6",
        "swords: 2 for 3",
    ];
    assert_eq!(lines(&game, BLACK), expected);
    assert_eq!(lines(&game, GREEN), ["largest_party: 1 for 3"]);
    assert_eq!(game.score(VIOLET, Viewer::All), 0);
    assert_eq!(game.score(BLACK, Viewer::Seat(GREEN)), 22 + 12 + 4);
}

#[test]
fn level_seats_in_escape_share_a_place_and_the_next_places_are_skipped() {
    let places = |gold: [u8; 4]| {
        let seats = [BLACK, GREEN, VIOLET, ORANGE];
        let game = seats.iter().fold(bare(House, "escape", 4), |game, &seat| {
            game.with_goods(seat, &[], &[], gold[seat.index()])
        });
        seats.map(|seat| game.score(seat, Viewer::All) - 2 * i32::from(gold[seat.index()]))
    };
    assert_eq!(places([4, 3, 2, 1]), [7, 3, 1, 0]);
    assert_eq!(places([2, 2, 1, 0]), [7, 7, 1, 0]);
    assert_eq!(places([3, 2, 2, 1]), [7, 3, 3, 0]);
    assert_eq!(places([2, 2, 2, 1]), [7, 7, 7, 0]);
    assert_eq!(places([0, 1, 0, 0]), [0, 7, 0, 0]);
}

#[test]
fn escape_scores_each_city_and_charges_for_every_figure_outside() {
    let mut game = bare(House, "escape", 3)
        .with_party(BLACK, "I2", 1)
        .with_party(GREEN, "J2", 0)
        .with_party(GREEN, "K3", 0)
        .with_party(VIOLET, "K2", 0)
        .with_party(BLACK, "K10", 0)
        .with_party(GREEN, "K7", 2)
        .with_party(VIOLET, "A1", 2)
        .with_party(VIOLET, "west-1", 0)
        .with_piece("H4", 1)
        .with_piece("J4", 4);
    game.players[BLACK].creatures.push(0);
    let black = ["most_creatures: 1 for 7", "city I2: 2 for 5", "city K7: 1 for 6"];
    assert_eq!(lines(&game, BLACK), black);
    assert_eq!(lines(&game, GREEN), ["city I2: 2 for 5", "city K7: 3 for 12"]);
    assert_eq!(lines(&game, VIOLET), ["city I2: 1 for 1", "outside_cities: 4 for -8"]);
    assert_eq!(game.score(VIOLET, Viewer::Spectator), -7);
}
