use super::super::map::{DEFAULT_MAP, Map, Terrain};
use super::*;
use crate::NewGame;

fn read_options(map: impl Serialize) -> Result<Value, Refusal> {
    let new = NewGame::read(json!({"title": "adventure_land", "options": {"map": map}}))?;
    Ok(json!(new.settings().options))
}

/// The default map, with these cells' letters changed.
fn altered(changes: &[(&str, char)]) -> Vec<String> {
    let mut letters: Vec<char> = DEFAULT_MAP.concat().chars().collect();
    for &(cell, letter) in changes {
        letters[read::<Cell>(cell).index()] = letter;
    }
    letters.chunks(11).map(String::from_iter).collect()
}

#[test]
fn a_map_is_stored_in_capitals_without_spaces() {
    let typed = DEFAULT_MAP.map(|row| format!("  {} ", row.to_lowercase()));
    let stored = json!({"title": "adventure_land", "adventure": "fellowship", "map": DEFAULT_MAP});
    assert_eq!(read_options(typed).unwrap(), stored);
    assert_eq!(read_options(Value::Null).unwrap(), stored);
}

#[test]
fn a_bad_map_is_refused_with_the_rule_and_the_row_or_cell() {
    let mut short_row = altered(&[]);
    short_row[3].pop();
    let ring = ["FFFFFFFFFFF", "RRRRRRRRFFF", "RMMMMMMRFFF", "RRRRRRRRFFF", "MMMMMMMMMMM"];
    let rest = ["MMMMMMMMMMM", "CCCCCCCCCCC", "CCCCCCCCCCC", "CCCCCCCCXXX", "XXXXXXXXXXX"];
    let cases = [
        (altered(&[])[..9].to_vec(), "options.map", "has 10 rows, not 9"),
        (short_row, "options.map", "has 11 letters, and row 4 has 10"),
        (altered(&[("C2", 'Q')]), "C2", "C2 is 'Q'"),
        (altered(&[("C2", ' ')]), "C2", "C2 is ' '"),
        (altered(&[("C2", 'é')]), "C2", "C2 is 'é'"),
        (altered(&[("C2", '\u{1b}')]), "C2", r"C2 is '\u{1b}'"),
        (altered(&[("A1", 'M')]), "options.map", "has 20 forest cells (F), not 19"),
        (altered(&[("D1", 'X')]), "options.map", "has 28 mountain cells (M), not 27"),
        (altered(&[("A7", 'C')]), "options.map", "has 18 river cells (R), not 17"),
        (altered(&[("K10", 'X')]), "options.map", "has 30 city cells (C), not 29"),
        (altered(&[("A7", 'F'), ("E10", 'R')]), "E9", "branches at E9"),
        (altered(&[("A7", 'F'), ("A1", 'R')]), "K4", "K4 is not joined to A1"),
        (read([ring, rest].concat()), "A2", "loops through A2"),
    ];
    for (map, subject, detail) in cases {
        let refusal = read_options(&map).unwrap_err();
        assert_eq!((refusal.reason().code, refusal.subject()), ("invalid_map", Some(subject)));
        assert!(refusal.to_string().contains(detail), "{refusal}");
    }
}

#[test]
fn cities_are_joined_edge_to_edge_and_never_round_the_board() {
    let sizes = |rows: &[String]| {
        let map = Map::read(rows).unwrap();
        assert_eq!(map.cities().map(Cells::len).sum::<u8>(), Terrain::City.cells());
        map.cities().map(Cells::len).collect::<Vec<_>>()
    };
    // K8 and A9 are neighbours in cell order, and B6 and C7 would touch only at a corner.
    assert_eq!(sizes(&altered(&[])), [5, 3, 4, 12, 6]);
    assert_eq!(sizes(&altered(&[("C6", 'F'), ("A1", 'C')])), [1, 5, 3, 2, 1, 12, 6]);
}

#[test]
fn the_board_is_drawn_with_everything_on_it() {
    let mut game = bare(Rulebook, "fellowship", 2)
        .with_party(BLACK, "A4", 2)
        .with_party(GREEN, "C4", 0)
        .with_party(GREEN, "west-1", 0)
        .with_piece("F4", 0)
        .with_piece("B4", 3)
        .with_piece("H4", 12)
        .with_piece("K4", 0)
        .with_goods(BLACK, &[1], &[], 0);
    game.sprite = Some(read("K4"));
    let draw = |game: &AdventureLand, viewer| {
        AdventureLand::draw(&game.view(viewer), &Names::new(|_| None))
    };
    let picture = draw(&game, Viewer::Spectator);
    let row = " 4  ^0x3  ^s    ^1x1  ^     ^     #c    ^     :X12  \"     :     ~Wg\n";
    assert!(picture.contains(row), "{picture}");
    assert!(picture.contains("Swords     1 hidden") && picture.contains("Waiting    west-1"));
    assert!(picture.lines().all(|line| line.len() <= 80), "{picture}");
    assert!(draw(&game, Viewer::All).contains("^s3 "));
    game.take(go("A4", "H4"));
    let picture = draw(&game, Viewer::Seat(BLACK));
    assert!(picture.contains("!0x3") && picture.contains("on H4, 3 against 12"), "{picture}");
}
